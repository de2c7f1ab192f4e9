"""The parts of a screen. Each shows a piece of the neutral document."""
