"""`kmtrace assign`: from a recipe and a roster to a folder with each student's exercise.

Start at assigning.py.
"""
