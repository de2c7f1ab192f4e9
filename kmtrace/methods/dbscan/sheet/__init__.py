"""Exercises on DBSCAN: questions, known mistakes and fresh problems.

Start at questions.py.
"""
