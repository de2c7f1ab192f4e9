"""The table of distances between clusters, and how a merge changes it, plainly and in fractions.

A run uses fast/rules.py, which overrides these rules and gets the same answers sooner. A student's
mistake is one of these, changed.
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
    """An entry of the table is what the linkage's rule works on. That is a distance, or its square,
    or a similarity with its sign changed, so that the least entry is always the closest pair's."""

    def __init__(self, start: Start) -> None:
        self.start, self.linkage = start, LINKAGES[start.linkage]
        self.members = {row: [row] for row in range(len(start.points))}

    @cached_property
    def entries(self) -> dict[Pair, Fraction]:
        return {(a, b): self.between_points(a, b) for a, b in combinations(self.members, 2)}

    def between_points(self, a: int, b: int) -> Fraction:
        points, metric = self.start.points, self.start.metric
        if metric is None:
            return self.entry_for(typed(points.values[a, b]))
        measure = squared_euclidean if self.linkage.squared else METRICS[metric]
        return measure(points.point(a), points.point(b))

    def closest(self) -> tuple[float, list[Pair]]:
        """The height of the next merge, and all the pairs that are that close, lowest first."""
        pairs = sorted(self.entries)
        tied = [pairs[i] for i in smallest([self.entries[pair] for pair in pairs])]
        return float(self.height(*tied[0])), tied

    def merge(self, a: int, b: int) -> int:
        """Merge b into a. Returns the size of the new cluster."""
        entries, sizes = self.entries, {c: len(rows) for c, rows in self.members.items()}
        between = entries.pop((a, b))
        for c in self.members.keys() - {a, b}:
            old = entries[pair_of(a, c)], entries.pop(pair_of(b, c)), between
            entries[pair_of(a, c)] = self.linkage.rule(*old, sizes[a], sizes[b], sizes[c])
        self.members[a] = sorted(self.members[a] + self.members.pop(b))
        return len(self.members[a])

    def height(self, a: int, b: int) -> Fraction:
        """The distance between two clusters, or their similarity."""
        entry = self.entries[pair_of(a, b)]
        if self.linkage.squared:
            return square_root(max(entry, Fraction(0)))
        return self.start.sign * entry

    def entry_for(self, height: Fraction) -> Fraction:
        return height**2 if self.linkage.squared else self.start.sign * height

    def merged(self, a: int, b: int) -> Self:
        """A copy in which two clusters have merged."""
        after = self.rewritten({})
        after.merge(a, b)
        return after

    def rewritten(self, heights: dict[Pair, Fraction]) -> Self:
        """A copy with some distances, or similarities, changed."""
        other = copy(self)
        other.entries = self.entries | {pair: self.entry_for(x) for pair, x in heights.items()}
        other.members = self.members.copy()
        return other


def pair_of(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)
