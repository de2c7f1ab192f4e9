"""Exact arithmetic on numbers as the user typed them, recovered from their doubles.

In doubles 0.2 is nearer to 0.3 than to 0.1. As typed it lies midway, and that is what a student
sees on paper. This module recovers the typed numbers and does arithmetic on them without rounding.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import isqrt, lcm, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.blocks import blocks
from kmtrace.engine.frozen import Floats, Ints

DIGITS = 15  # a double gives back any decimal of this many digits
ROOT_DIGITS = 80


@lru_cache(4096)
def typed(value: float) -> Fraction:
    """Return the fraction that a user most likely typed to get this double.

    That is 1/10 for 0.1, and 1/3 for 0.3333333333333333.
    """
    text = repr(float(value))
    decimal = Fraction(text)
    if len(text) < 13:
        return decimal
    # Fractions this simple lie so far apart that a double meets one by chance once in a million.
    simple = decimal.limit_denominator(max(1, isqrt(int(1e10 / max(1.0, abs(value))))))
    return simple if float(simple) == value else decimal


all_typed = np.vectorize(typed, otypes=[object])


def typed_square(value: float) -> Fraction | None:
    """Return x if the value looks like the double for an irrational sqrt(x), and otherwise None.

    For 3.1622776601683795 that is 10. The square may have up to ten digits.
    """
    square = f"{value**2:.10g}" if abs(value) < 1e100 else "0"
    text = repr(float(value))
    is_long = len(text) > 13 and typed(value) == Fraction(text)
    return Fraction(square) if is_long and sqrt(float(square)) == value else None


def typed_constant(value: float) -> Fraction:
    """Return an option's value as a fraction, to 80 digits if it was typed as a square root."""
    square = typed_square(value)
    return typed(value) if square is None else square_root(square)


def rational_root(square: Fraction) -> Fraction | None:
    """Return the square root of a fraction, or None if it is irrational."""
    root = Fraction(isqrt(square.numerator), isqrt(square.denominator))
    return root if root * root == square else None


def square_root(square: Fraction) -> Fraction:
    """Return the square root: exact if it is rational, and otherwise to ROOT_DIGITS digits."""
    numerator, denominator = square.numerator, square.denominator
    scale = 10**ROOT_DIGITS
    return Fraction(isqrt(numerator * denominator * scale**2), denominator * scale)


@dataclass(frozen=True)
class Exact:
    """A table of fractions, held as whole numbers over one denominator so that numpy can work."""

    numerators: NDArray[Any]  # n × d, of numpy's integers or of Python's unbounded ones
    denominator: int
    weights: "Exact | None" = None  # one row: what each column counts for in a squared distance

    @staticmethod
    def row(numbers: Sequence[Fraction]) -> "Exact":
        """Return a table of one row that holds these fractions."""
        denominator = lcm(*{number.denominator for number in numbers})
        numerators = [number.numerator * (denominator // number.denominator) for number in numbers]
        return Exact(np.array([numerators], dtype=object), denominator)

    @staticmethod
    def of(values: Floats) -> "Exact":
        """Return the exact table of the numbers that were typed to give these doubles.

        It works for any table, but converts one distinct number at a time.
        """
        distinct, which = np.unique(values, return_inverse=True)
        row = Exact.row([typed(value) for value in distinct.tolist()])
        return Exact(row.numerators[0, which].reshape(values.shape), row.denominator)

    @staticmethod
    def of_decimals(values: Floats) -> "Exact | None":
        """Convert a table of short decimals to an exact table all at once, or return None.

        The numbers must fit in DIGITS digits with their decimal points lined up.
        """
        sample = values.ravel()[:: max(1, values.size // 997)]
        for places in range(23):  # the powers of ten that are exact doubles
            scale = 10.0**places
            if np.abs(sample).max() * scale >= 10**DIGITS:
                break
            if (np.rint(sample * scale) / scale == sample).all():
                largest = max(values.max(), -values.min()) * scale
                if largest >= 10**DIGITS:
                    break
                numerators = np.empty(values.shape, np.int32 if largest < 2**29 else np.int64)
                for rows in blocks(*values.shape):
                    numerators[rows] = whole = np.rint(values[rows] * scale)
                    sample = values[rows][whole / scale != values[rows]]
                    if sample.size:
                        break  # these need more places
                else:
                    return Exact(numerators, 10**places)
        return None

    def __getitem__(self, rows: Ints | list[int]) -> "Exact":
        """Return a table of these rows, with integers of at least 64 bits."""
        wide = np.result_type(self.numerators, np.int64)
        return replace(self, numerators=self.numerators[rows].astype(wide, copy=False))

    def fractions(self, row: int = 0) -> tuple[Fraction, ...]:
        """Return one row of the table as fractions."""
        return tuple(
            Fraction(numerator, self.denominator) for numerator in self.numerators[row].tolist()
        )

    def rounded(self) -> Floats:
        """Return the table as an array of the nearest doubles."""
        return np.array(self.numerators.astype(object) / self.denominator, dtype=np.float64)

    def total(self) -> NDArray[Any]:
        """Return the numerators of the sum of all rows, as one row of unbounded integers."""
        parts = (  # 9,000 numbers of DIGITS digits cannot overflow an int64
            self.numerators[first : first + 9000].sum(axis=0, keepdims=True).astype(object)
            for first in range(0, len(self.numerators), 9000)
        )
        return np.asarray(sum(parts))

    def mean(self) -> "Exact":
        """Return the mean of the rows, as a table of one row."""
        return Exact(self.total(), self.denominator * len(self.numerators), self.weights)

    def minus(self, point: "Exact") -> "Exact":
        """Subtract `point`, a table of one row, from every row, and return the differences.

        They are held in numpy's integers if their squares cannot overflow, and else in Python's.
        """
        denominator = lcm(self.denominator, point.denominator)
        factor = denominator // self.denominator
        rows = self.numerators
        row = point.numerators.astype(object) * (denominator // point.denominator)
        is_small = rows.dtype != object and (
            (int(np.abs(rows).max()) + 1) * factor + np.abs(row).max() < isqrt(2**62 // row.size)
        )
        dtype = np.int64 if is_small else object
        return Exact(rows.astype(dtype) * factor - row.astype(dtype), denominator, self.weights)

    def squared_lengths(self) -> "Exact":
        """Return each row's squared length, with any column `weights`, as a flat exact table."""
        squares = self.numerators * self.numerators
        denominator = self.denominator**2
        if self.weights is None:
            return Exact(squares.sum(axis=1).astype(object), denominator)
        return Exact(squares @ self.weights.numerators[0], denominator * self.weights.denominator)
