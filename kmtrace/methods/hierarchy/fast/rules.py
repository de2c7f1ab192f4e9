"""Two faster versions of the rules of hierarchical clustering, with the same answers."""

from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np

from kmtrace.methods.hierarchy.fast.closest import ClosestPairs
from kmtrace.methods.hierarchy.fast.table import DistanceTable
from kmtrace.methods.hierarchy.rules import Rules
from kmtrace.methods.hierarchy.steps import Pair, Start


class ExactRules(Rules):
    """The rules of merging in exact fractions, with all pairs of points measured at once.

    This suits a few points, however many columns they have.
    """

    @cached_property
    def entries(self) -> dict[Pair, Fraction]:
        """The table of distances: one exact entry for each pair of current clusters."""
        measure, rows = self.start.measure(), np.arange(len(self.start.points))
        keys, which = measure.keys(rows, rows)
        exact = [measure.exact(key, self.linkage.squared) for key in keys]
        return {(a, b): exact[which[a * len(rows) + b]] for a, b in combinations(self.members, 2)}


class FastRules(Rules):
    """The rules of merging for large tables: distances in doubles, near ties decided exactly."""

    def __init__(self, start: Start) -> None:
        super().__init__(start)
        measure = start.measure()
        self._table = DistanceTable(measure, self.linkage)
        cut = None if start.cut_height is None else start.sign * start.cut_height
        self._search = ClosestPairs(self._table, measure, cut)

    def closest(self) -> tuple[float, list[Pair]]:
        least, pairs = self._search.closest()
        return self.start.sign * least + 0.0, pairs  # -0.0 + 0.0 is 0.0

    def merge(self, a: int, b: int) -> int:
        self._search.after_merge(self._table.merge(a, b))
        return int(self._table.sizes[a])
