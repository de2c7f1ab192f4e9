"""Z-scores: each column less its mean, over its standard deviation (the one that divides by n).

A z-score is irrational, but a squared distance between z-scores is not: it is Σ (x − y)² / variance
in the numbers as typed. So doubles hold the z-scores, and close calls go back to those numbers.
"""

from fractions import Fraction
from functools import cached_property

import numpy as np

from kmtrace.engine.exact import Exact, square_root
from kmtrace.engine.frozen import EPSILON, LAST_BITS, Floats

MOST_NUMBERS = 20_000  # up to this many different numbers, over all columns, become fractions
PAIRWISE = 64  # the most roundings that a number goes through when a column is added up in pairs
NARROW = 1e-8  # a column with a range this small beside its size loses half its digits to rounding


class Scaling:
    """The conversion between a table's own units and its z-scores, in doubles and exactly.

    A constant column is only shifted. One that varies just by rounding counts as constant.
    """

    def __init__(self, raw: Floats) -> None:
        low, high = raw.min(axis=0), raw.max(axis=0)
        ranges, sizes = high - low, np.maximum(high, -low)
        nearly_constant = np.flatnonzero((ranges > 0) & (ranges <= LAST_BITS * sizes)).tolist()
        # The columns that are treated as constant. Whole numbers that differ are meant to.
        self.constant_columns = [j for j in nearly_constant if (raw[:, j] % 1).any()]
        # The n × d numbers that the z-scores stand for.
        self.numbers = raw.copy() if self.constant_columns else raw
        for j in self.constant_columns:
            self.numbers[:, j] = raw[0, j]
            ranges[j] = 0
        self._narrow = np.flatnonzero((ranges > 0) & (ranges < NARROW * sizes)).tolist()
        self._mean, self._deviation = _mean_and_deviation(self._shifted(self.numbers))

        # The most that rounding in the z-scores can alter a distance between two of the points.
        sizes[self._narrow] = ranges[self._narrow]
        relative = EPSILON * (PAIRWISE + 4 * (sizes / self._deviation)[ranges > 0].max(initial=0))
        self.error = float(relative * 2 * np.linalg.norm(ranges / self._deviation))

    def z_scores(self, table: Floats) -> Floats:
        """Return the z-scores, in doubles, of any rows that are in the data's own units."""
        scores = (self._shifted(table) - self._mean) / self._deviation
        for j in self.constant_columns:
            scores[np.abs(scores[:, j]) <= LAST_BITS * abs(self._mean[j]), j] = 0
        return scores

    def exact_scores(self, row: Exact) -> tuple[Fraction, ...]:
        """Return the z-scores of a table of one row, as fractions that are right to 80 digits."""
        gaps = row.minus(self.moments[0]).fractions()
        return tuple(gap * scale for gap, scale in zip(gaps, self._scales, strict=True))

    @cached_property
    def _scales(self) -> list[Fraction]:
        """One over each column's standard deviation, to 80 digits."""
        return [square_root(weight) for weight in self.moments[1].fractions()]

    def unscaled(self, scores: Floats) -> Floats:
        """Return the row, in the data's own units, that has these z-scores.

        Several doubles can round to one z-score. The data's own numbers are preferred, and then the
        simplest.
        """
        estimate = self._mean + scores * self._deviation
        estimate[self._narrow] += self.numbers[0, self._narrow]
        simple = [float(Fraction(x).limit_denominator(10**4)) for x in estimate]
        short = [[float(f"{x:.{digits}g}") for x in estimate] for digits in range(1, 16)]
        candidates = np.vstack([self.numbers, np.zeros(len(estimate)), simple, short])
        fits = self.z_scores(candidates) == scores
        return np.where(
            fits.any(axis=0), candidates[fits.argmax(axis=0), range(len(estimate))], estimate
        )

    @cached_property
    def moments(self) -> tuple[Exact, Exact]:
        """The columns' means, and their weights 1 / variance, each as a table of one row."""
        means, variances = zip(*map(self._moments_of, range(len(self._mean))), strict=True)
        return Exact.row(means), Exact.row([1 / (v or Fraction(1)) for v in variances])

    def _moments_of(self, j: int) -> tuple[Fraction, Fraction]:
        """Return column j's mean and variance: exact, unless it has very many long numbers."""
        values, counts = np.unique(self.numbers[:, j], return_counts=True)
        is_quick = len(values) * len(self._mean) <= MOST_NUMBERS or j in self._narrow
        exact = Exact.of(values) if is_quick else Exact.of_decimals(values[:, None])
        if exact is None:
            return Fraction(self._mean[j]), Fraction(self._deviation[j]) ** 2
        numerators = exact.numerators.ravel().astype(object)
        n = len(self.numbers)
        mean = Fraction(numerators @ counts, n * exact.denominator)
        return mean, Fraction(numerators**2 @ counts, n * exact.denominator**2) - mean**2

    def _shifted(self, table: Floats) -> Floats:
        """Return the table with the data's first number subtracted, exactly, in narrow columns.

        A column is narrow if its range is tiny compared with the size of its numbers.
        """
        shifted = table.copy() if self._narrow else table
        for j in self._narrow:
            column = np.append(self.numbers[0, j], table[:, j])[:, None]
            exact = Exact.of_decimals(column) or Exact.of(column)
            gaps = Exact(exact.numerators[1:, 0] - exact.numerators[0, 0], exact.denominator)
            shifted[:, j] = gaps.rounded()
        return shifted


def _mean_and_deviation(table: Floats) -> tuple[Floats, Floats]:
    """Return each column's mean and standard deviation. A constant column gets a deviation of 1."""
    # This makes a constant column exactly zero. Stored by columns, numpy adds it up in pairs.
    shifted = np.subtract(table, table[0], order="F")
    largest = np.abs(shifted).max(axis=0)
    largest[largest == 0] = 1
    deviation = (shifted / largest).std(axis=0) * largest
    return table[0] + shifted.mean(axis=0), np.where(deviation > 0, deviation, 1.0)
