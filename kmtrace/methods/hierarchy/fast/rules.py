"""The rules of hierarchical clustering at speed."""

from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np

from kmtrace.methods.hierarchy.fast.closest import ClosestPairs
from kmtrace.methods.hierarchy.fast.table import DistanceTable
from kmtrace.methods.hierarchy.rules import Rules
from kmtrace.methods.hierarchy.steps import Pair, Start


class ExactRules(Rules):
    """Measures all pairs of points at once, in whole numbers: for a few points, however wide."""

    @cached_property
    def entries(self) -> dict[Pair, Fraction]:
        measure, rows = self.start.measure(), np.arange(len(self.start.points))
        keys, which = measure.keys(rows, rows)
        exact = [measure.exact(key, self.linkage.squared) for key in keys]
        return {(a, b): exact[which[a * len(rows) + b]] for a, b in combinations(self.members, 2)}


class FastRules(Rules):
    """Keeps the table in doubles, and settles close calls exactly."""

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
        self._search.notice(self._table.merge(a, b))
        return int(self._table.sizes[a])
