"""Exercises on k-means: questions, known mistakes and fresh problems.

Start at questions.py.
"""
