"""Probabilities of events on fair dice, counted exactly."""
