"""Entering a class's marks in a copy of the gradebook that Canvas or Moodle exported.

Start at entering.py. It reads the file with export.py, and finds the cell of each mark with
column.py and rows.py.
"""
