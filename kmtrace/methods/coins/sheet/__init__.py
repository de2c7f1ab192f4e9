"""Exercises on EM for coins: questions, known mistakes and fresh problems.

Start at questions.py.
"""
