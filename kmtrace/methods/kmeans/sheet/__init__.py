"""Exercises on k-means: questions, known mistakes and fresh problems.

Start at questions.py, which asks and marks each question in turn. lines.py has their wording, and
start_questions.py those on the start. mistakes.py lists the known mistakes, each as a subclass of
the rules in variation.py. generate.py searches for fresh exercises.
"""
