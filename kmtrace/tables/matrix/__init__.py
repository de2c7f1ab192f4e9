"""Tables with a number for each pair of items: their distances, or their similarities.

Start at `as_matrix` in square.py.

block.py    the numbers without the labels at their edges, in each way that could be meant
forms.py    a square or a triangle: how to know one, and where its numbers belong
lists.py    a list of pairs, or SciPy's condensed list
square.py   the whole n × n table, with its names
"""

from kmtrace.tables.matrix.square import as_matrix

__all__ = ["as_matrix"]
