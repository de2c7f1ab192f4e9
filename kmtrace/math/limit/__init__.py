"""Finding the limit of a function, explaining it, and marking a student's answer.

Start at solving.py. values.py finds the value, trend.py checks it numerically, and working.py
explains it by the methods of a calculus course.
"""
