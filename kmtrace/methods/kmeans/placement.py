"""Where the centroids are: in doubles for speed, and exactly when a comparison is close."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.exact import Exact
from kmtrace.engine.frozen import EPSILON, Floats, Ints, Record
from kmtrace.engine.points import Points

Size = TypeVar("Size", float, Floats)


@dataclass(frozen=True, eq=False)
class Placement(Record):
    """The positions of k centroids, and how each got there, from which its exact position follows.

    A centroid sits on a point, or else is the centre of some points, or else was typed in.
    """

    values: Floats  # k × d
    on_point: tuple[int | None, ...]  # k; the row that each centroid sits on, if any
    means_of: Ints | None  # the labels whose means, or medians, were taken
    drift: Floats  # k; how far rounding in a long sum can have moved each mean
    kept: tuple[tuple[int, tuple[int, ...]], ...] = ()  # an empty centroid, and its last members

    @staticmethod
    def at(values: Floats) -> "Placement":
        """Return centroids at these k × d coordinates."""
        return Placement(values, (None,) * len(values), None, np.zeros(len(values)))

    @staticmethod
    def on(rows: Sequence[int], points: Points) -> "Placement":
        """Return centroids that sit on the points with these ids."""
        return Placement(points.values[list(rows)], tuple(rows), None, np.zeros(len(rows)))

    def __len__(self) -> int:
        return len(self.values)

    def with_centroids_on(self, rows: Mapping[int, int], points: Points) -> "Placement":
        """Return a copy with some centroids moved onto points. `rows` maps centroid to row."""
        values, on_point = self.values.copy(), list(self.on_point)
        for centroid, row in rows.items():
            values[centroid] = points.values[row]
            on_point[centroid] = row
        return replace(self, values=values, on_point=tuple(on_point))

    def centred(self, labels: Ints, centres: ArrayLike, drifts: ArrayLike = 0.0) -> "Placement":
        """Return a copy in which the centroids that have members move to `centres`, in order.

        A centroid with no member under these `labels` stays. `drifts` bounds each centre's rounding
        error.
        """
        is_used = np.bincount(labels, minlength=len(self)) > 0
        values, drift = self.values.copy(), self.drift.copy()
        values[is_used], drift[is_used] = centres, drifts
        on_point = tuple(None if is_used[j] else row for j, row in enumerate(self.on_point))
        empty = np.flatnonzero(~is_used).tolist()
        last_members = {j: tuple(self.centre_of(j)) for j in empty}
        kept = tuple((j, rows) for j, rows in last_members.items() if rows)
        return Placement(values, on_point, labels, drift, kept)

    def reversed(self) -> "Placement":
        """Return the same centroids, numbered from the other end."""
        last = len(self) - 1
        means_of = None if self.means_of is None else last - self.means_of
        kept = tuple((last - j, rows) for j, rows in self.kept)
        return Placement(self.values[::-1], self.on_point[::-1], means_of, self.drift[::-1], kept)

    def centre_of(self, centroid: int) -> list[int]:
        """Return the ids of the points whose mean or median a centroid is; [] if it is neither."""
        if self.means_of is None or self.on_point[centroid] is not None:
            return []
        members: list[int] = np.flatnonzero(self.means_of == centroid).tolist()
        return members or list(dict(self.kept).get(centroid, ()))

    def exact(self, centroid: int, points: Points) -> Exact:
        """Return a centroid's exact position, in the user's own units, as a table of one row.

        Do not use it on a median: the centre of some points is taken to be their mean.
        """
        if (row := self.on_point[centroid]) is not None:
            return points.exact([row])
        if members := self.centre_of(centroid):
            return points.exact(members).mean()
        position = self.values[centroid]
        return Exact.of((points.scaling.unscaled(position) if points.scaling else position)[None])

    def twins(self, points: Points) -> dict[int, tuple[int, ...]]:
        """Return each group of centroids that were put on one spot, keyed by its smallest id."""
        is_typed = self.means_of is None
        if not is_typed and self.on_point.count(None) == len(self):
            return {}
        spots: dict[tuple[bool, bytes], list[int]] = {}
        for centroid, row in enumerate(self.on_point):
            if row is not None or is_typed:
                spot = self.values[centroid] if row is None else points.numbers[row]
                spots.setdefault((row is None, spot.tobytes()), []).append(centroid)
        return {ids[0]: tuple(ids) for ids in spots.values() if len(ids) > 1}

    def errors(self, points: Points) -> Floats:
        """Return, for each centroid, the most that rounding can alter a distance to it."""
        sizes: Floats = np.sqrt(np.vecdot(self.values, self.values))
        return self.drift + _rounding_error(points, sizes)

    def most_error(self, points: Points, size: float) -> float:
        """Return one bound on the rounding error in a distance to any of the centroids.

        No centroid may be farther than `size` from the origin.
        """
        return float(max(self.drift.tolist()) + _rounding_error(points, size))


def _rounding_error(points: Points, size: Size) -> Size:
    """Return the most that rounding can alter a distance to a centroid of length `size`."""
    underflow = 1e-155  # below this, a difference has no square
    return (2 * EPSILON + points.error) * size + (points.error + underflow)
