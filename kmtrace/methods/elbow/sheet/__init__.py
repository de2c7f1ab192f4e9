"""Exercises on choosing k: the one question of its sheet."""
