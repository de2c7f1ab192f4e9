"""The TUI. Its state is a story and a position; every panel is drawn from those two."""
