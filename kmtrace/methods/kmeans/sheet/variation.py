"""The rules of k-means, made ready to be broken, and a run under broken rules."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.metrics import total
from kmtrace.engine.points import Points
from kmtrace.methods.kmeans.algorithm import kmeans
from kmtrace.methods.kmeans.conventions import USUAL, Conventions
from kmtrace.methods.kmeans.fast.rules import FastRules
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.rules import Nearest, Rules, Updated
from kmtrace.methods.kmeans.steps import Assign, KMeansStep, KMeansTrace, Start

MOST_STEPS = 3000
MOST_REMEMBERED = 20_000_000  # labels or distances

Result = TypeVar("Result")


class Printed(NamedTuple):
    """What a program prints for the flags 1, 2 and 3, one row a line."""

    centroids: Floats
    labels: Floats
    distortions: Floats


class NoResultError(Exception):
    """A program with these rules would never end, or would lose its numbers."""


class Kernels(FastRules):
    """The right rules, with a memory: most variations walk most of the same path."""

    def __init__(self, points: Points, conventions: Conventions = USUAL) -> None:
        super().__init__(points, conventions)
        self._known: dict[object, Any] = {}

    def once(self, work: Callable[[], Result], name: object, *arrays: Floats | Ints) -> Result:
        key = (name, *(array.tobytes() for array in arrays))
        if key not in self._known:
            if len(self._known) * len(self.points) > MOST_REMEMBERED:
                self._known.clear()
            self._known[key] = work()
        result: Result = self._known[key]
        return result

    def but(self, **changes: str) -> "Kernels":
        """Those of someone who follows other conventions."""
        conventions = replace(self.conventions, **changes)
        return self.once(lambda: Kernels(self.points, conventions), tuple(changes.items()))


class Variation(FastRules):
    """Right as it stands, but able to go on with an empty cluster or a centroid that is NaN."""

    empty: float | None = np.nan  # where an empty cluster's centroid goes; None leaves it
    nan_wins = "never"  # never, first (as the best so far) or always (as in numpy's argmin)
    by_hand = True  # whether someone with a pencil might do this

    def __init__(self, kernels: Kernels) -> None:
        self.use(kernels)

    def use(self, kernels: Kernels) -> None:
        self.kernels, self.points, self.conventions = kernels, kernels.points, kernels.conventions

    def nearest(self, placement: Placement) -> Nearest:
        lost = np.isnan(placement.values[:, 0])
        if not lost.any():
            return self.nearest_of_finite(placement)
        if self.nan_wins == "always" or (self.nan_wins == "first" and lost[0]):
            return np.full(len(self.points), lost.argmax()), ()
        labels, _ = self.nearest_of_finite(Placement.at(placement.values[~lost]))
        return np.flatnonzero(~lost)[labels], ()

    def nearest_of_finite(self, placement: Placement) -> Nearest:
        kernels = self.kernels
        return kernels.once(lambda: kernels.nearest(placement), "nearest", placement.values)

    def orphans(self, step: Assign) -> tuple[int, ...]:
        return Rules.orphans(self, step)  # a variation keeps no sums of its own to ask

    def farthest(self, orphan: int, step: Assign) -> tuple[int, ...]:
        if np.isnan(step.centroids[step.labels, 0]).any():  # no point is farthest from NaN
            raise NoResultError
        return super().farthest(orphan, step)

    def update(self, step: Assign) -> Updated:
        placement = self.moved(step)
        sums = self.sums(step, placement)
        if not np.isfinite(sums).all():
            raise NoResultError
        return placement, sums, total(list(map(Fraction, sums.tolist())))

    def moved(self, step: Assign) -> Placement:
        """The centroids after the update."""
        kernels, labels = self.kernels, step.labels
        if not step.orphans:
            return kernels.once(lambda: kernels.centres(labels, step.placement), "centres", labels)
        values = kernels.centres(labels, step.placement).values.copy()
        if self.empty is not None and self.conventions.empty == "repair":
            values[list(step.orphans)] = self.empty
        return Placement.at(values)

    def sums(self, step: Assign, moved: Placement) -> Floats:
        """Each cluster's part of the distortion."""
        costs = self.parts(self.squares(moved.values, step.labels))
        return np.bincount(step.labels, costs, len(moved)).astype(float)

    def parts(self, squares: Floats) -> Floats:
        """What each point adds to the distortion."""
        return squares if self.conventions.squares else np.sqrt(squares)

    def squares(self, centroids: Floats, labels: Ints) -> Floats:
        """Each point's squared distance to the centroid that it is labelled with."""

        def measure() -> Floats:
            if not self.conventions.is_euclidean:
                return self.kernels.estimator.own_distances(centroids, labels) ** 2
            gaps = self.points.values - centroids[labels]
            return np.asarray(np.einsum("ij,ij->i", gaps, gaps))

        return self.kernels.once(measure, "squares", centroids, labels)

    def printed(self, trace: KMeansTrace) -> Printed:
        return printed_by(trace)


def printed_by(trace: KMeansTrace) -> Printed:
    distortions = np.array([[update.distortion] for update in trace.updates])
    return Printed(trace.end.centroids, trace.end.labels[:, None].astype(float), distortions)


def steps_under(rules: Variation, start: Start) -> Iterator[KMeansStep]:
    """The engine's own loop. Broken rules can go round in circles, so it is watched."""
    seen: Counter[object] = Counter()
    steps = kmeans(start, rules)
    for step in islice(steps, MOST_STEPS):
        state = step.kind, step.centroids.tobytes()
        seen[state] += 1
        if seen[state] > 4:
            raise NoResultError
        yield step
    if next(steps, None):
        raise NoResultError
