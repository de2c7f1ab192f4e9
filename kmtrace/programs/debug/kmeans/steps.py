"""One right step of k-means from a program's own centroids, under each lawful variant."""

from collections.abc import Callable, Hashable, Iterator
from itertools import islice, pairwise, product
from typing import NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.programs.debug.seen import KnownPoints, Seen, renumbered, rounding

MOST_CLUSTERS = 8
MOST_WAYS = 256  # to break the ties of one assignment
CLOSE_CALL = 0.011  # distances this near may have been rounded to a tie


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True))


# Each gives an n × k table from the points and the centroids.
METRICS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "Euclidean": lambda x, c: np.linalg.norm(x[:, None] - c, axis=2),
    "Manhattan": lambda x, c: np.abs(x[:, None] - c).sum(axis=2),
    "Chebyshev": lambda x, c: np.abs(x[:, None] - c).max(axis=2),
    "cosine": lambda x, c: np.linalg.norm(_unit(x)[:, None] - _unit(c), axis=2),
    "standardized": lambda x, c: np.linalg.norm((x[:, None] - c) / x.std(axis=0), axis=2),
    "rescaled": lambda x, c: np.linalg.norm((x[:, None] - c) / np.ptp(x, axis=0), axis=2),
    "last left out": lambda x, c: np.linalg.norm((x[:, None] - c)[:, :, :-1], axis=2),
    "first left out": lambda x, c: np.linalg.norm((x[:, None] - c)[:, :, 1:], axis=2),
}
CENTRES: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda members: members.sum(axis=0) / len(members),
    "median": lambda members: np.median(members, axis=0),
    "direction": lambda members: _unit(members.sum(axis=0)),
}


class Variant(NamedTuple):
    """A lawful way to do k-means."""

    metric: str = "Euclidean"
    centre: str = "mean"
    is_rounded: bool = False
    first_round: int = 0  # or 1, where the centroids mean nothing until a round has run

    @property
    def in_words(self) -> str:
        """Its distance and its centre as a phrase, or '' if they are the textbook's."""
        if (self.metric, self.centre) == (TEXTBOOK.metric, TEXTBOOK.centre):
            return ""
        is_partial = "left out" in self.metric
        distance = (
            "a distance that leaves out a column" if is_partial else f"{self.metric} distance"
        )
        return f"{distance} and each cluster's {self.centre}"


TEXTBOOK = Variant()


class Stepper:
    """Reads a program's values as centroids and clusters of some points, and steps from them."""

    def __init__(self, points: Floats, variant: Variant = TEXTBOOK) -> None:
        self.points, self.variant = points, variant
        self._slack = 1e-4 * float(np.abs(points).max())
        self._most_clusters = min(len(points) - 2, max(MOST_CLUSTERS, len(points) // 3))

    def centroids_in(self, value: Seen) -> dict[Hashable, Floats]:
        """Return each part of a value that has the shape of some centroids."""
        return value.tables(self.points.shape[1], self._most_clusters)

    def clusters_in(self, value: Seen, rows: KnownPoints) -> dict[Hashable, Ints]:
        """Return each part of a value that puts the points into a few clusters, as labels."""
        groupings = value.groupings(rows)
        return {path: x for path, x in groupings.items() if 0 < x.max() < self._most_clusters}

    def nearest(self, centroids: Floats) -> Ints:
        """Return each point's nearest centroid."""
        return np.asarray(METRICS[self.variant.metric](self.points, centroids).argmin(axis=1))

    def centres(self, labels: Ints) -> Floats:
        """Return the centre of each cluster that has points."""
        centre = CENTRES[self.variant.centre]
        return np.array([centre(self.points[labels == j]) for j in sorted(set(labels.tolist()))])

    def step(self, centroids: Floats) -> Floats:
        """Return the centroids after one right step, with each tie going to the first."""
        return self.centres(self.nearest(centroids))

    def may_empty(self, centroids: Floats) -> bool:
        """Return whether a cluster may get no point, after which a program may do as it likes."""
        choices = self._choices(centroids)
        return not choices[choices.sum(axis=1) == 1].any(axis=0).all()

    def follows(self, before: Floats, after: Floats) -> bool | None:
        """Return whether `after` is one right step from `before`, or None if that is left open."""
        if self.holds(after, first := self.step(before)) and len(first) > 1:
            return True
        if self.may_empty(before):
            return None
        ways = list(islice(self._assignments(before), MOST_WAYS + 1))
        if any(self.holds(after, self.centres(labels)) for labels in ways[1:MOST_WAYS]):
            return True
        return None if len(ways) > MOST_WAYS else False

    def holds(self, centroids: Floats, wanted: Floats) -> bool:
        """Return whether each of the wanted places is among the centroids, in any order."""
        gaps = np.fmin.reduce(np.abs(wanted[:, None] - centroids).max(axis=2), axis=1)  # skips NaN
        leeway = rounding(centroids) if self.variant.is_rounded else 0
        return bool(gaps.max() <= self._slack + leeway)

    def keep_swapping(self, track: list[Floats]) -> bool:
        """Return whether two centroids change places at every step.

        They do if each point goes to the farthest, which with only two gives the right clusters.
        """
        steps = [(a, b) for a, b in pairwise(track) if len(a) == len(b) == 2]
        return len(steps) > 1 and all(self.holds(b[1:], self.step(a)[:1]) for a, b in steps)

    def is_fixed(self, centroids: Floats) -> bool:
        """Return whether a right step would leave these centroids where they are."""
        return bool(self.follows(centroids, centroids))

    def is_nearest(self, labels: Ints, centroids: Floats) -> bool:
        """Return whether these labels, numbered in any way, are those of the nearest centroids."""
        return np.array_equal(renumbered(self.nearest(centroids)), labels)

    def _choices(self, centroids: Floats) -> Floats:
        """Return an n × k table that is true for each point's nearest centroids."""
        table = METRICS[self.variant.metric](self.points, centroids)
        leeway = min(CLOSE_CALL, 1e-3 * float(np.fmax.reduce(table, axis=None)))
        return np.asarray(table <= table.min(axis=1, keepdims=True) + leeway)

    def _assignments(self, centroids: Floats) -> Iterator[Ints]:
        """Yield the labels for each way to break the ties."""
        yield self.nearest(centroids)
        choices = self._choices(centroids)
        if choices.sum() > len(choices):
            yield from map(np.array, product(*map(np.flatnonzero, choices)))
