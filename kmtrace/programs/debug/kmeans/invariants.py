"""What a program's values must satisfy, whatever its start and its rule for stopping."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.points import as_points
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.sheet.variation import CachedRules, Variation
from kmtrace.methods.kmeans.steps import Assign
from kmtrace.programs.debug.run import Run, distinct
from kmtrace.programs.debug.seen import KnownPoints, Path, Seen, renumbered, rounding

MOST_CLUSTERS = 8
CLOSE_CALL = 0.011  # distances this near may have been rounded to a tie
MOST_ROUNDING = 0.5  # to whole numbers

Track = list[Floats]


class Sight:
    """One run, with its values read as centroids and clusters of some points."""

    def __init__(self, run: Run, points: Floats) -> None:
        self.run, self.points, self.rows = run, points, KnownPoints(points)
        self.cached_rules = CachedRules(as_points(points))
        self._slack = 1e-4 * float(np.abs(points).max())
        self._steps: dict[bytes, tuple[Ints, Floats, bool]] = {}

    def centroids_in(self, value: Seen) -> dict[Path, Floats]:
        (n, d), found = self.points.shape, {}
        for path, array in value.arrays.items():
            table = array[:, None] if array.ndim == 1 and d == 1 else array
            for way in (table, table.T, table[:, :-1]) if table.ndim == 2 else ():
                is_shaped = way.shape[1] == d and 2 <= len(way) <= min(
                    n - 1, max(MOST_CLUSTERS, self.run.sample.k)
                )
                if is_shaped and np.isfinite(way).all() and np.ptp(way, axis=0).any():
                    found[*path, way.strides, way.shape[1] < table.shape[1]] = way
        return found

    def clusters_in(self, value: Seen) -> dict[Path, Ints]:
        most = min(len(self.points) - 1, max(MOST_CLUSTERS, self.run.sample.k))
        return {
            p: labels for p, labels in value.groupings(self.rows).items() if 0 < labels.max() < most
        }

    @cached_property
    def centroids(self) -> list[Floats]:
        """All that might be, in the order in which they came."""
        return distinct(x for value in self.run.values for x in self.centroids_in(value).values())

    @cached_property
    def clusters(self) -> set[bytes]:
        return {x.tobytes() for value in self.run.values for x in self.clusters_in(value).values()}

    @cached_property
    def tracks(self) -> list[Track]:
        return [track for track in self.run.tracks(self.centroids_in) if len(track) > 1]

    @cached_property
    def tracks_of_means(self) -> list[Track]:
        """For a program whose centroids are in no one variable."""
        tracks = self.run.tracks(self.clusters_in)
        return [list(map(self.means, track)) for track in tracks if len(track) > 1]

    def means(self, labels: Ints) -> Floats:
        """Of the clusters that have points."""
        return np.array([self.points[labels == j].mean(axis=0) for j in np.unique(labels)])

    def step(self, centroids: Floats) -> tuple[Ints, Floats, bool]:
        """The right labels and means, and whether a tie or an empty cluster allows others."""
        if (key := centroids.tobytes()) not in self._steps:
            table = np.linalg.norm(self.points[:, None] - centroids, axis=2)
            labels, (nearest, second) = table.argmin(axis=1), np.sort(table)[:, :2].T
            has_tie = (second - nearest < min(CLOSE_CALL, 10 * self._slack)).any()
            self._steps[key] = (
                labels,
                self.means(labels),
                has_tie or len(set(labels)) < len(centroids),
            )
        return self._steps[key]

    def holds(self, centroids: Floats, means: Floats) -> bool:
        """Whether each of the means is among them, in any order and perhaps rounded."""
        gap = np.abs(means[:, None] - centroids).max(axis=2).min(axis=1).max(initial=0)
        if self._slack < gap <= self._slack + MOST_ROUNDING:  # only here can rounding matter
            return bool(gap <= self._slack + rounding(centroids))
        return bool(gap <= self._slack)

    def follows(self, before: Floats, after: Floats) -> bool:
        means = self.step(before)[1]
        return len(means) > 1 and len(after) <= len(before) and self.holds(after, means)

    def is_fixed(self, centroids: Floats) -> bool:
        return self.follows(centroids, centroids)

    def is_open(self, centroids: Floats) -> bool:
        return self.step(centroids)[2]

    def is_assigned(self, centroids: Floats) -> bool:
        """Whether the right clusters for them were seen."""
        return renumbered(self.step(centroids)[0]).tobytes() in self.clusters

    def is_on_points(self, centroids: Floats) -> bool:
        return self.holds(self.points, centroids)

    def moves(self, track: Track) -> int:
        """How many right steps it makes; 0 if one is wrong. A new start ends the count."""
        moves = 0
        for before, after in pairwise(track):
            if self.follows(before, after):
                moves += not self.holds(before, after)
            elif moves and (self.is_fixed(before) or self.is_on_points(after)):
                break
            elif not self.is_open(before):
                return 0
        return moves

    def steps_by(self, rules: Variation, track: Track) -> Iterator[tuple[Ints, Floats]]:
        """The labels and centroids that some rules give, from each of the program's own in turn."""
        for iteration, centroids in enumerate(track[:-1], 1):
            placement = Placement.at(np.ascontiguousarray(centroids))
            labels = rules.nearest(placement)[0]
            moved = rules.moved(
                Assign(self.cached_rules.points, iteration, placement, labels, (), None)
            )
            yield labels, moved.values[np.isfinite(moved.values).all(axis=1)]
