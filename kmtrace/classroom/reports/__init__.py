"""A class's marks as a summary, a CSV, feedback for each student, or Gradescope's results.

sheets.py, grade.py and debug.py do this for `check`, `grade` and `debug`. The rest is shared.
"""
