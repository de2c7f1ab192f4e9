"""Exercises on PAM: questions, known mistakes and fresh problems.

Start at questions.py.
"""
