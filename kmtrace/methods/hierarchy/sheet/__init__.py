"""Exercises on hierarchical clustering: questions, known mistakes and fresh problems.

Start at questions.py.
"""
