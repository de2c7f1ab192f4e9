"""The table of distances between clusters, and how a merge changes it, in exact fractions.

A run uses fast/rules.py, which overrides these rules and gets the same answers sooner. The
students' mistakes in sheet/mistakes.py are subclasses too.
"""

from copy import copy
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Self

from kmtrace.engine.exact import square_root, typed
from kmtrace.engine.metrics import METRICS, smallest, squared_euclidean
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.steps import Pair, Start


class Rules:
    """The current clusters and their table of distances, with the operations that merge them.

    An entry of the table is what the linkage's formula works on. That is a distance, or its square,
    or a negated similarity, so that the least entry always belongs to the closest pair. A height is
    the same quantity as the user sees it: a plain distance or similarity.
    """

    def __init__(self, start: Start) -> None:
        self.start, self.linkage = start, LINKAGES[start.linkage]
        self.members = {row: [row] for row in range(len(start.points))}

    @cached_property
    def entries(self) -> dict[Pair, Fraction]:
        """The table: one entry for each pair of current clusters."""
        return {(a, b): self.between_points(a, b) for a, b in combinations(self.members, 2)}

    def between_points(self, a: int, b: int) -> Fraction:
        """Return the table's entry for two single points."""
        points, metric = self.start.points, self.start.metric
        if metric is None:
            return self.entry_for(typed(points.values[a, b]))
        measure = squared_euclidean if self.linkage.squared else METRICS[metric]
        return measure(points.point(a), points.point(b))

    def closest(self) -> tuple[float, list[Pair]]:
        """Return the height of the next merge, and all pairs that close, lowest ids first."""
        pairs = sorted(self.entries)
        tied = [pairs[i] for i in smallest([self.entries[pair] for pair in pairs])]
        return float(self.height(*tied[0])), tied

    def merge(self, a: int, b: int) -> int:
        """Merge cluster b into a, update the table, and return the size of the new cluster."""
        entries = self.entries
        sizes = {c: len(rows) for c, rows in self.members.items()}
        ab = entries.pop((a, b))
        for c in self.members.keys() - {a, b}:
            ac = entries[pair_of(a, c)]
            bc = entries.pop(pair_of(b, c))
            entries[pair_of(a, c)] = self.linkage.rule(ac, bc, ab, sizes[a], sizes[b], sizes[c])
        self.members[a] = sorted(self.members[a] + self.members.pop(b))
        return len(self.members[a])

    def height(self, a: int, b: int) -> Fraction:
        """Return the distance between two clusters, or their similarity."""
        entry = self.entries[pair_of(a, b)]
        if self.linkage.squared:
            return square_root(max(entry, Fraction(0)))
        return self.start.sign * entry

    def entry_for(self, height: Fraction) -> Fraction:
        """Convert a distance or similarity to a table entry, squared or negated as needed."""
        return height**2 if self.linkage.squared else self.start.sign * height

    def merged(self, a: int, b: int) -> Self:
        """Return a copy in which clusters a and b have merged."""
        after = self.rewritten({})
        after.merge(a, b)
        return after

    def rewritten(self, heights: dict[Pair, Fraction]) -> Self:
        """Return a copy in which some pairs of clusters have new distances, or similarities."""
        other = copy(self)
        other.entries = self.entries | {pair: self.entry_for(x) for pair, x in heights.items()}
        other.members = self.members.copy()
        return other


def pair_of(one: int, other: int) -> Pair:
    """Return two cluster ids as a key of the distance table, the smaller first."""
    return min(one, other), max(one, other)
