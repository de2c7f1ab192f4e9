"""Exercises on the measures of a clustering: questions, known mistakes and fresh problems.

Start at questions.py.
"""
