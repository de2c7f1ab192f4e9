"""Tables that are full of ties, or of numbers that differ only in their last digit."""

from fractions import Fraction

import numpy as np


def computed(draw, rows):
    """0.3 beside 0.30000000000000004."""
    tenths = draw.integers(1, 4, (2, rows, draw.integers(1, 3))) / 10
    return tenths[0] + tenths[1]


def copies(draw, rows):
    return draw.normal(size=(4, 3))[draw.permutation(rows) % 4]


def binary(draw, rows):
    """None is all zeros, which would have no cosine."""
    table = draw.integers(0, 2, (rows, 6))
    table[range(rows), draw.integers(0, 6, rows)] = 1
    return table


def scores(draw, rows):
    return draw.integers(1, 6, (rows, draw.integers(2, 4)))


def grid(draw, rows):
    places = np.column_stack(np.divmod(np.arange(rows), draw.integers(2, 5))) + 1
    return places * draw.choice([1, 0.1])


def identity(draw, rows):
    return np.eye(rows)[draw.permutation(rows)] * draw.choice([1, 0.1 + 0.2])


def narrow(draw, rows):
    """One column is far from 0 and varies little."""
    return draw.integers(1, 6, (rows, 2)) / 100 + [0, 10**7]


KINDS = [computed, copies, binary, scores, grid, identity, narrow]


def as_typed(table):
    return [[Fraction(repr(float(x))) for x in row] for row in table]
