"""Exercises on choosing k. questions.py has their one question."""
