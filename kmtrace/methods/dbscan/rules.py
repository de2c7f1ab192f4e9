"""DBSCAN's rules for neighbours and core points, in exact fractions.

A run uses fast.py, which overrides these rules and gets the same answers sooner. The students'
mistakes in sheet/mistakes.py are subclasses too.
"""

from fractions import Fraction

import numpy as np

from kmtrace.engine.frozen import Flags, Ints
from kmtrace.engine.metrics import SAME
from kmtrace.methods.dbscan.steps import Start


class Rules:
    """DBSCAN's definitions: which points are neighbours, which are core, and how clusters grow."""

    def __init__(self, start: Start) -> None:
        self.start, self.rows = start, range(len(start.space))

    def distance(self, a: int, b: int) -> Fraction:
        return self.start.space.distance(a, b)

    def is_near(self, distance: Fraction) -> bool:
        """Return whether points this far apart are neighbours. Exactly the radius counts."""
        return distance <= self.start.radius * (1 + SAME)

    def neighbours(self, row: int) -> list[int]:
        """Return the rows within the radius of a point, including the point itself."""
        return [other for other in self.rows if self.is_near(self.distance(row, other))]

    def counts(self) -> Ints:
        """Return how many neighbours each point has, counting itself."""
        return np.array([len(self.neighbours(row)) for row in self.rows], dtype=np.int32)

    def are_core(self, counts: Ints) -> Flags:
        """Return, for each count of neighbours, whether it is enough for a core point."""
        return counts >= self.start.min_points

    def newly_reached(self, sources: Ints, is_open: Flags) -> Ints:
        """Return the neighbours of the `sources` among the points that are flagged as open."""
        near = {row for source in sources.tolist() for row in self.neighbours(source)}
        return np.array([row for row in sorted(near) if is_open[row]], dtype=int)

    def grows_from(self, are_core: Flags) -> Flags:
        """Return which of its new points a cluster goes on growing from: only the core points."""
        return are_core
