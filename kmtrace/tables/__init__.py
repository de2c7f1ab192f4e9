"""Reads every table that a user gives us. Start at reader.py, which calls the stages in order.

    formats/      bytes or a literal  ->  a Grid of cells, by one small adapter for each format
    regions.py    which rows are the header and the body, and which are titles or footnotes
    roles.py      which columns are coordinates, and which one names the rows
    numbers.py    the body's cells as an array, with a mark for each gap and each bad cell
    evidence.py   which columns of numbers measure nothing, by their headings and their values
    totals.py     the numbers without the rows that sum up the others
    matrix/       a Dataset of distances or similarities, if the numbers have that form
    points.py     or else a Dataset of points

Every number is used, or is set aside for a `Reason` that the user is shown. A stage that cannot
tell raises a `Doubt`. questions.py tries its answers, and asks about all the doubts in one message.
"""

from kmtrace.tables.lists import read_list
from kmtrace.tables.reader import read_table
from kmtrace.tables.table import Dataset, Need, ReadOptions

__all__ = ["Dataset", "Need", "ReadOptions", "read_list", "read_table"]
