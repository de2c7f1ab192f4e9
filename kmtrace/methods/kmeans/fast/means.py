"""The update step at speed: each cluster's mean and sum of squares, from running sums.

Both follow from a count, Σx and Σ|x|². Few points change cluster in an iteration, so those three
are kept up to date from the points that did: exactly if the data allows, and else in doubles.
"""

from fractions import Fraction
from math import fsum, lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.blocks import blocks
from kmtrace.engine.frozen import EPSILON, Floats, Ints, frozen
from kmtrace.engine.points import Points

Summary = tuple[Floats, Floats, Floats, Fraction]  # means, drifts, sums of squares, and their total

# A sum of squares in doubles has lost too many digits once it is this many times smaller than all
# the terms that were added to it or taken from it.
CANCELLATION = 16


class Means:
    """A cache of the clusters' running sums, from which their means follow as the labels change."""

    def __init__(self, points: Points) -> None:
        self._points = points
        self._labels: Ints = np.empty(0, dtype=np.int32)
        self._sums: ExactSums | RoundedSums | None = None

    def sums(self, labels: Ints, k: int) -> "ExactSums | RoundedSums":
        """Bring the clusters' running sums up to date with these labels, and return them."""
        if self._sums is None or k != len(self._sums.counts):
            kind = ExactSums if self._points.is_exact else RoundedSums
            self._sums = kind(self._points, labels, k)
        elif labels is not self._labels:
            (moved,) = (labels != self._labels).nonzero()
            self._sums.move(moved, self._labels.take(moved), labels.take(moved))
        self._labels = frozen(labels)
        return self._sums


class ExactSums:
    """Each cluster's count, Σx and Σ|x|², kept exactly as sums of the data's integer numerators.

    Doubles add up whole numbers exactly, as long as the sums stay below 2⁵³. Python's unbounded
    integers take over if they might not.
    """

    def __init__(self, points: Points, labels: Ints, k: int) -> None:
        assert points.exact_table
        table, self._denominator = points.exact_table.numerators, points.exact_table.denominator
        n, d = table.shape
        largest = max(int(table.max()), -int(table.min()))
        if table.dtype != object and largest**2 * d < 2**63:
            squares = np.einsum("ij,ij->i", table, table, dtype=np.int64)
        else:
            squares = np.array(_squared_lengths(table), dtype=object)
        self._bits = 53 - n.bit_length()  # n numbers of so many bits add up exactly
        highs, lows = squares >> self._bits, squares & (2**self._bits - 1)
        fits = max(largest, self._denominator, highs.max()) < 2**self._bits
        self._integer_type, dtype = (np.int64, float) if fits else (object, object)
        self._table = table.astype(dtype) if table.dtype == object else table
        # Three more columns to add up: 1 for the count, and |x|² in its high and low bits.
        self._extra_columns = np.ones((n, 3), dtype=dtype)
        self._extra_columns[:, 1], self._extra_columns[:, 2] = highs, lows
        with_spare = np.zeros((k + 1, d + 3), dtype=dtype)  # a last row, for cluster −1
        self._flat = with_spare.ravel()
        self._cells = np.arange(with_spare.size).reshape(k + 1, -1)  # indices into `_flat`
        self._sums = with_spare[:k]
        self._totals = with_spare[:k, :d]
        self.counts = with_spare[:k, d]
        self._ids = np.arange(k, dtype=np.int32)[:, None]
        self._no_drift = frozen(np.zeros(k))
        self._is_wide = fits and d > max(5, k / 4)
        self.move(np.arange(n), np.full(n, -1, dtype=np.int32), labels)

    def move(self, rows: Ints, old: Ints, new: Ints) -> None:
        """Move these rows between the clusters' running sums. An old label of −1 means none."""
        for some in blocks(len(rows), self._sums.shape[1]):
            parts = (
                self._table.take(rows[some], axis=0),
                self._extra_columns.take(rows[some], axis=0),
            )
            moving = np.concatenate(parts, axis=1, dtype=self._sums.dtype)
            if self._is_wide:  # then one product is quicker
                joins, leaves = new[some] == self._ids, old[some] == self._ids
                self._sums += (joins.view(np.int8) - leaves.view(np.int8)).astype(float) @ moving
            else:
                for operation, clusters in ((np.add, new[some]), (np.subtract, old[some])):
                    cells = self._cells.take(clusters, axis=0)
                    operation.at(self._flat, cells.ravel(), moving.ravel())

    def summary(self, labels: Ints) -> Summary:
        """Return the clusters' means, their error bounds (0), sums of squares, and the distortion.

        A sum of squares is Σ|x|² − |Σx|² / n. Only their total is made a fraction.
        """
        sizes = np.maximum(self.counts, 1)
        scale = self._denominator**2
        means = self._totals / (sizes * self._denominator)[:, None]
        counts, highs, lows = self._sums[:, -3:].astype(self._integer_type).T.tolist()
        columns = zip(counts, highs, lows, _squared_lengths(self._totals), strict=True)
        base = 2**self._bits
        ratios = [((high * base + low) * n - length, n or 1) for n, high, low, length in columns]
        costs = np.array([numerator / (n * scale) for numerator, n in ratios])
        common = lcm(*filter(None, counts))
        distortion = Fraction(
            sum([numerator * (common // n) for numerator, n in ratios]), common * scale
        )
        return np.asarray(means, dtype=float), self._no_drift, costs, distortion


def _squared_lengths(rows: NDArray[Any]) -> list[int]:
    """Return the exact squared length of each row of whole numbers.

    Where a sum overflows 64 bits, an estimate in doubles tells how often it wrapped round.
    """
    if rows.dtype == object:
        return list((rows * rows).sum(axis=1))
    rough = np.vecdot(rows, rows, dtype=float).tolist()
    if max(rough) < 2**53:
        return list(map(int, rough))
    whole = rows.astype(np.int64)
    if max(rough) * rows.shape[1] > 2**110:  # too rough to tell
        return _squared_lengths(whole.astype(object))
    wrapped: list[int] = np.vecdot(whole, whole).tolist()
    return [x + (round((about - x) / 2**64) << 64) for x, about in zip(wrapped, rough, strict=True)]


class RoundedSums:
    """Each cluster's count, Σx and Σ|x|², kept in doubles for data too long to sum exactly.

    Points are measured from an anchor near their mean, so the numbers are small wherever a cluster
    is.
    """

    def __init__(self, points: Points, labels: Ints, k: int) -> None:
        self._values = points.values
        self._anchors, self._totals = np.zeros((2, k, points.dimensions))
        self.counts, self._squares = np.zeros((2, k))
        self._terms, self._gross_squares = np.zeros((2, k))  # all that was ever added or taken away
        self._lacks_anchor = np.zeros(k, dtype=bool)  # it had no point to take an anchor from
        for cluster in range(k):
            self._recompute(cluster, labels)

    def _recompute(self, j: int, labels: Ints) -> None:
        """Work out cluster j's anchor and running sums afresh from its members."""
        offsets = self._values[np.flatnonzero(labels == j)]
        if len(offsets):
            self._anchors[j] = offsets[0] + (offsets[:16] - offsets[0]).mean(axis=0)
        offsets -= self._anchors[j]
        self._totals[j] = np.einsum("ij->j", offsets)
        self.counts[j] = self._terms[j] = len(offsets)
        self._squares[j] = self._gross_squares[j] = np.einsum("ij,ij->", offsets, offsets)
        self._lacks_anchor[j] = not len(offsets)

    def move(self, rows: Ints, old: Ints, new: Ints) -> None:
        """Move these rows from the running sums of their `old` clusters to those of their `new`."""
        self._accumulate(rows, old, -1)
        self._accumulate(rows, new, 1)

    def _accumulate(self, rows: Ints, clusters: Ints, sign: int) -> None:
        """Add these rows to their clusters' running sums (`sign` 1), or take them out (−1)."""
        for some in blocks(len(rows), max(self._totals.shape)):
            offsets = self._values[rows[some]]
            offsets -= self._anchors[clusters[some]]
            belongs = (clusters[some] == np.arange(len(self.counts))[:, None]).astype(float)
            counts, squares = belongs.sum(axis=1), belongs @ np.einsum("ij,ij->i", offsets, offsets)
            self._totals += sign * (belongs @ offsets)
            self.counts += sign * counts
            self._squares += sign * squares
            self._terms += counts
            self._gross_squares += squares

    def summary(self, labels: Ints) -> Summary:
        """Return the clusters' means, their error bounds, sums of squares, and the distortion.

        A cluster whose running sums have lost too many digits is first added up afresh.
        """
        for cluster in np.flatnonzero(
            self._gross_squares > CANCELLATION * self._sums_of_squares()
        ).tolist():
            if self._terms[cluster] > self.counts[cluster] or self._lacks_anchor[cluster]:
                self._recompute(cluster, labels)  # too many digits have cancelled
        counts = np.maximum(self.counts, 1)
        means = self._anchors + self._totals / counts[:, None]
        drifts = EPSILON * self._terms * np.sqrt(self._terms * self._gross_squares) / counts
        costs = self._sums_of_squares()
        return means, drifts, costs, Fraction(fsum(costs.tolist()))

    def _sums_of_squares(self) -> Floats:
        """Return each cluster's sum of squared distances to its mean."""
        to_means = np.einsum("ij,ij->i", self._totals, self._totals) / np.maximum(self.counts, 1)
        return np.where(self.counts > 0, np.maximum(0.0, self._squares - to_means), 0.0)
