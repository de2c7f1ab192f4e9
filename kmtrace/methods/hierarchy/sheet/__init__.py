"""Exercises on hierarchical clustering: questions, known mistakes and fresh problems.

Start at questions.py, which asks and marks. answers.py parses what the student typed.
"""
