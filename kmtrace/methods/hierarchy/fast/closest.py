"""The kernel of a merge: find the closest pair without reading the whole table each time.

Each row remembers a lower bound on its entries right of the diagonal, and is read again only when
that bound comes up as the smallest. Pairs that doubles cannot tell apart go to the referee.
"""

from collections.abc import Callable
from fractions import Fraction
from math import isclose

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.exact import square_root
from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.measures import Measure
from kmtrace.methods.hierarchy.fast.doubt import Doubt
from kmtrace.methods.hierarchy.fast.referee import UNKNOWN, Referee
from kmtrace.methods.hierarchy.fast.table import Change, DistanceTable
from kmtrace.methods.hierarchy.steps import MOST_TIES, Pair

Ids = Ints | list[int]

FEW_POINTS = 40  # up to here every height is worked out exactly, and rounded once
MOST_PAIRS = 1 + MOST_TIES
NOISY = 0.001  # a height that rounding could alter by this part of itself is worked out exactly


class ClosestPairs:
    def __init__(self, table: DistanceTable, measure: Measure, cut: float | None) -> None:
        """A height near the `cut` is worked out exactly, since its last digit decides its side."""
        self._table, self._measure, self._cut = table, measure, cut
        self._doubt = Doubt(measure, table.linkage)
        self._referee = Referee(measure, table, self._doubt)
        self._has_true_zeros = measure.keeps_order and measure.noise == 0
        size = len(table.entries)
        self._retired = np.zeros(size)  # infinite for an id that has been merged away
        self._least = np.array([*(self._row(i).min() for i in range(size - 1)), np.inf])
        self._is_fresh = np.ones(size, dtype=bool)  # its bound is its true minimum
        self._limit = self._doubt.limit(self._least.copy())  # entries up to this rival the minimum

        self._with_copies: list[int] = []  # the rows that have a copy in a later row
        if not measure.keeps_order and self._least.min() <= self._doubt.limit(0.0):
            originals = measure.originals.tolist()
            lasts = {original: row for row, original in enumerate(originals)}
            self._with_copies = [row for row in range(size) if row < lasts[originals[row]]]

        # The referee's verdict on each row's smallest entry, and the first columns that have it.
        self._verdict = np.full(size, UNKNOWN)
        self._columns: dict[int, list[int]] = {}

    def closest(self) -> tuple[float, list[Pair]]:
        """The smallest distance, and the pairs that have it, lowest first."""
        if self._with_copies:
            return 0.0, self._pairs_of_copies()
        rows, least = self._lowest_rows()
        is_sure = self._doubt.is_none or (least == 0 and self._has_true_zeros)
        limit = least if is_sure else self._doubt.limit(least)
        if len(self._least) > FEW_POINTS and (is_sure or len(rows) == 1):
            pairs = _first_pairs(rows, lambda row: self._columns_within(row, limit))
            if is_sure or (len(pairs) == 1 and limit - least < NOISY * abs(least)):
                height = least**0.5 if self._table.linkage.squared else least
                height /= self._measure.unit.denominator
                if self._cut is None or not isclose(height, self._cut, rel_tol=NOISY):
                    return height, pairs
        distance, pairs = self._settle(rows)
        return float(square_root(distance) if self._table.linkage.squared else distance), pairs

    def notice(self, change: Change) -> None:
        """After a merge, distrust the rows whose smallest entries it may have touched."""
        a, b, old_row = change
        entries = self._table.entries
        nearest = entries[b, :b].copy()
        nearest[:a] = np.minimum(nearest[:a], np.minimum(old_row[:a], entries[a, :a]))
        touched = (nearest <= self._limit[:b]).nonzero()[0]
        self._is_fresh[touched], self._verdict[touched] = False, UNKNOWN

        self._retired[b] = np.inf
        self._least[b] = self._limit[b] = np.nan  # which compares with nothing
        np.minimum(self._least[:a], entries[a, :a], out=self._least[:a])
        self._refresh(a)
        if self._with_copies:  # if b had a later copy, a still has one
            self._with_copies.remove(b if b in self._with_copies else a)
        self._referee.notice(change)

    def _row(self, row: int) -> Floats:
        entries: Floats = self._table.entries[row, row + 1 :] + self._retired[row + 1 :]
        return entries

    def _columns_where(self, row: int, is_wanted: NDArray[np.bool_]) -> Ints:
        """The ids in use that a mask picks, of those right of the diagonal."""
        return (is_wanted & self._table.is_active[row + 1 :]).nonzero()[0] + (row + 1)

    def _columns_within(self, row: int, limit: float) -> Ints:
        return self._columns_where(row, self._table.entries[row, row + 1 :] <= limit)

    def _refresh(self, row: int) -> None:
        self._least[row] = least = float(self._row(row).min())
        self._limit[row] = self._doubt.limit(least)
        self._is_fresh[row], self._verdict[row] = True, UNKNOWN

    def _lowest_rows(self) -> tuple[Ints, float]:
        """The rows that could hold the smallest entry, and that entry."""
        while True:
            least = float(np.fmin.reduce(self._least))
            rows = (self._least <= self._doubt.limit(least)).nonzero()[0]
            stale = rows[~self._is_fresh[rows]]
            if not stale.size:
                return rows, least
            for row in stale.tolist():
                self._refresh(row)

    def _pairs_of_copies(self) -> list[Pair]:
        """Copies are at distance 0, and nothing else is. So they merge first, unmeasured."""
        originals = self._measure.originals
        return _first_pairs(
            self._with_copies,
            lambda row: self._columns_where(row, originals[row + 1 :] == originals[row]),
        )

    def _settle(self, rows: Ints) -> tuple[Fraction, list[Pair]]:
        for row in rows[self._verdict[rows] == UNKNOWN].tolist():
            columns = self._columns_within(row, self._limit[row])
            verdicts = self._referee.verdicts(row, columns)
            self._verdict[row] = best = self._referee.smallest(verdicts)
            self._columns[row] = columns[verdicts == best][:MOST_PAIRS].tolist()
        best = self._referee.smallest(verdicts := self._verdict[rows])
        pairs = _first_pairs(rows[verdicts == best], self._columns.__getitem__)
        return Fraction(self._referee.distances[best]), pairs


def _first_pairs(rows: Ids, columns_of: Callable[[int], Ids]) -> list[Pair]:
    """The lowest MOST_PAIRS of the pairs that some rows make with their columns."""
    pairs: list[Pair] = []
    for row in map(int, rows[:MOST_PAIRS]):
        pairs += [(row, int(column)) for column in columns_of(row)[:MOST_PAIRS]]
        if len(pairs) >= MOST_PAIRS:
            break
    return pairs[:MOST_PAIRS]
