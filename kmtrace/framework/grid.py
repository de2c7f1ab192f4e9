"""Distances between points with small whole coordinates, for the search for an exercise.

One candidate differs from the last in one point, so nearly every distance is known already.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from kmtrace.engine.metrics import METRICS
from kmtrace.engine.points import Points
from kmtrace.engine.space import Space
from kmtrace.framework.random_search import Faults, Rows, repeats

Spot = tuple[int, ...]

TIED = 1e-9  # among small whole points, distances that are this close in doubles are equal


@lru_cache(50_000)
def grid_distance(metric: str, one: Spot, other: Spot) -> Any:
    """Return the exact distance between two points: a fraction, or an int if it is whole."""
    distance = METRICS[metric](one, other)  # type: ignore[arg-type]
    return distance.numerator if distance.denominator == 1 else distance


def spots(points: Points) -> list[Spot]:
    """Return whole-numbered points as tuples of ints."""
    return list(map(tuple, points.values.astype(int).tolist()))


@dataclass(frozen=True, eq=False)
class Grid(Space):
    """A space of whole-numbered points, which shares its distances with every other such space."""

    @staticmethod
    def of(rows: Rows, metric: str) -> "Grid":
        """Return the space of these points under this metric."""
        return Grid(Points(np.array(rows, dtype=float)), metric)

    @cached_property
    def spots(self) -> list[Spot]:
        """The points, as tuples of ints."""
        return spots(self.points)

    def distance(self, a: int, b: int) -> Any:
        return grid_distance(self.metric, self.spots[a], self.spots[b])


def least(numbers: Sequence[float]) -> list[int]:
    """Return the indices of the smallest double and of all that tie with it, in order."""
    limit = min(numbers) + TIED
    return [place for place, number in enumerate(numbers) if number < limit]


def unusable(rows: Rows, metric: str) -> Faults:
    """Return the first stage of a search: points must differ, and some metrics bar the origin."""
    origins = sum(not any(row) for row in rows) if metric in ("cosine", "jaccard") else 0
    return {"distinct points": repeats(rows), "points off the origin": origins}
