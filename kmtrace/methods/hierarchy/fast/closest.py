"""Find the closest pair of clusters without reading the whole table at each merge.

Each row remembers a lower bound on its entries right of the diagonal, and is read again only when
that bound comes up as the smallest. Pairs that doubles cannot tell apart are compared exactly, by
`ExactDistances`.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import isclose

import numpy as np

from kmtrace.engine.exact import square_root
from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.measures import Measure
from kmtrace.methods.hierarchy.fast.copies import merges_of_copies
from kmtrace.methods.hierarchy.fast.error_bound import ErrorBound
from kmtrace.methods.hierarchy.fast.exact_distances import UNKNOWN, ExactDistances
from kmtrace.methods.hierarchy.fast.table import Change, DistanceTable
from kmtrace.methods.hierarchy.steps import MOST_PAIRS, Pair

Ids = Ints | list[int]
Closest = tuple[float, list[Pair]]  # a height, and the first few pairs of clusters that have it

FEW_POINTS = 40  # up to here every height is worked out exactly, and rounded once
HEIGHT_TOLERANCE = 0.001  # a height with a larger relative error is worked out exactly


class ClosestPairs:
    """The search for the closest pair of clusters, kept up to date from merge to merge."""

    def __init__(self, table: DistanceTable, measure: Measure, cut: float | None) -> None:
        """Find the minimum of each row of the table.

        `cut` is the height at which the tree will be cut, if any. A height near it is worked out
        exactly, since its last digit decides which side it falls on.
        """
        self._table, self._measure, self._cut = table, measure, cut
        self._error_bound = ErrorBound(measure, table.linkage)
        self._exact = ExactDistances(measure, table, self._error_bound)
        self._has_true_zeros = measure.keeps_order and measure.noise == 0
        size = len(table.entries)
        self._retired = np.zeros(size)  # infinite for an id that has been merged away
        self._least = np.array([*(self._row(i).min() for i in range(size - 1)), np.inf])
        self._is_fresh = np.ones(size, dtype=bool)  # its bound is its true minimum
        # For each row, the largest entry that rounding could confuse with its minimum.
        self._limit = self._error_bound.limit(self._least.copy())

        self._copies: Iterator[list[Pair]] | None = None  # they merge first, unmeasured
        if not measure.keeps_order and self._least.min() <= self._error_bound.limit(0.0):
            self._copies = merges_of_copies(measure.originals)

        # The code of each row's smallest exact distance, and the first columns that have it.
        self._least_code = np.full(size, UNKNOWN)
        self._columns: dict[int, list[int]] = {}

    def closest(self) -> Closest:
        """Return the smallest distance between clusters, and the first few pairs that have it."""
        if self._copies and (pairs := next(self._copies, [])):
            return 0.0, pairs
        rows, least = self._lowest_rows()
        is_sure = self._error_bound.is_zero or (least == 0 and self._has_true_zeros)
        limit = least if is_sure else self._error_bound.limit(least)
        if len(self._least) > FEW_POINTS and (is_sure or len(rows) == 1):
            pairs = _first_pairs(rows, lambda row: self._columns_within(row, limit))
            if is_sure or (len(pairs) == 1 and limit - least < HEIGHT_TOLERANCE * abs(least)):
                height = least**0.5 if self._table.linkage.squared else least
                height /= self._measure.unit.denominator
                if not _is_near_cut(height, self._cut):
                    return height, pairs
        distance, pairs = self._closest_exactly(rows)
        return float(square_root(distance) if self._table.linkage.squared else distance), pairs

    def after_merge(self, change: Change) -> None:
        """Update the search after a merge, marking stale each row whose minimum may be wrong."""
        a, b, old_row = change
        entries = self._table.entries
        nearest = entries[b, :b].copy()
        nearest[:a] = np.minimum(nearest[:a], np.minimum(old_row[:a], entries[a, :a]))
        touched = (nearest <= self._limit[:b]).nonzero()[0]
        self._is_fresh[touched] = False
        self._least_code[touched] = UNKNOWN

        self._retired[b] = np.inf
        self._least[b] = self._limit[b] = np.nan  # every comparison with NaN is false
        np.minimum(self._least[:a], entries[a, :a], out=self._least[:a])
        self._refresh(a)
        self._exact.after_merge(change)

    def _row(self, row: int) -> Floats:
        """Return a row's entries right of the diagonal, with infinity for clusters merged away."""
        entries: Floats = self._table.entries[row, row + 1 :] + self._retired[row + 1 :]
        return entries

    def _columns_within(self, row: int, limit: float) -> Ints:
        """Return the current clusters, right of a row's diagonal, with entries up to `limit`."""
        is_within = self._table.entries[row, row + 1 :] <= limit
        return (is_within & self._table.is_active[row + 1 :]).nonzero()[0] + (row + 1)

    def _refresh(self, row: int) -> None:
        """Read a row of the table again, and store its true minimum."""
        self._least[row] = least = float(self._row(row).min())
        self._limit[row] = self._error_bound.limit(least)
        self._is_fresh[row] = True
        self._least_code[row] = UNKNOWN

    def _lowest_rows(self) -> tuple[Ints, float]:
        """Return the rows that could hold the table's smallest entry, and that entry."""
        while True:
            least = float(np.fmin.reduce(self._least))
            rows = (self._least <= self._error_bound.limit(least)).nonzero()[0]
            stale = rows[~self._is_fresh[rows]]
            if not stale.size:
                return rows, least
            for row in stale.tolist():
                self._refresh(row)

    def _closest_exactly(self, rows: Ints) -> tuple[Fraction, list[Pair]]:
        """Return the exact least distance in these rows, and the first few pairs that have it."""
        for row in rows[self._least_code[rows] == UNKNOWN].tolist():
            columns = self._columns_within(row, self._limit[row])
            codes = self._exact.codes(row, columns)
            self._least_code[row] = best = self._exact.smallest(codes)
            self._columns[row] = columns[codes == best][:MOST_PAIRS].tolist()
        codes = self._least_code[rows]
        best = self._exact.smallest(codes)
        pairs = _first_pairs(rows[codes == best], self._columns.__getitem__)
        return Fraction(self._exact.distances[best]), pairs


def is_good_height(height: float, error: float, cut: float | None) -> bool:
    """Return whether a height in doubles, with this error, need not be worked out exactly."""
    return error < HEIGHT_TOLERANCE * height and not _is_near_cut(height, cut)


def _is_near_cut(height: float, cut: float | None) -> bool:
    """Return whether a height is so near the tree's cut that rounding might change its side."""
    return cut is not None and isclose(height, cut, rel_tol=HEIGHT_TOLERANCE)


def _first_pairs(rows: Ids, columns_of: Callable[[int], Ids]) -> list[Pair]:
    """Return the first MOST_PAIRS (row, column) pairs, given the rows and each one's columns."""
    pairs: list[Pair] = []
    for row in map(int, rows[:MOST_PAIRS]):
        pairs += [(row, int(column)) for column in columns_of(row)[:MOST_PAIRS]]
        if len(pairs) >= MOST_PAIRS:
            break
    return pairs[:MOST_PAIRS]
