"""Exercises on k-means: questions, known mistakes and fresh problems.

Start at questions.py, which goes through a run in order. The files named …_questions.py ask and
mark each kind of step, and lines.py has their wording. mistakes.py lists the known mistakes, each
as a subclass of the rules in variation.py. generate.py searches for fresh exercises.
"""
