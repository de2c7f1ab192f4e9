"""The base class for k-means with a mistake in it, and a way to run such a version safely.

mistakes.py subclasses `Variation` once for each mistake. If a run with that mistake gives a
student's answer, it explains the answer.
"""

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
MOST_CACHED = 20_000_000  # labels or distances

Result = TypeVar("Result")


class Printed(NamedTuple):
    """The output of a k-means homework program, as tables with one row for each printed line.

    The program prints its centroids for the flag 1, its labels for 2, and its distortions for 3.
    """

    centroids: Floats
    labels: Floats
    distortions: Floats


class NoResultError(Exception):
    """Raised when k-means with a mistake would never end, or its numbers stop being finite."""


class CachedRules(FastRules):
    """The correct rules of k-means, with a cache that the mistaken variations of a run share.

    Most variations repeat most of the same steps, so each result is computed only once.
    """

    def __init__(self, points: Points, conventions: Conventions = USUAL) -> None:
        super().__init__(points, conventions)
        self._cache: dict[object, Any] = {}

    def memoized(self, work: Callable[[], Result], name: object, *arrays: Floats | Ints) -> Result:
        """Return the result of `work()`, cached under `name` and the contents of the `arrays`."""
        key = (name, *(array.tobytes() for array in arrays))
        if key not in self._cache:
            if len(self._cache) * len(self.points) > MOST_CACHED:
                self._cache.clear()
            self._cache[key] = work()
        result: Result = self._cache[key]
        return result

    def with_conventions(self, **changes: str) -> "CachedRules":
        """Return cached rules for the same points, but with other conventions, such as a metric."""
        conventions = replace(self.conventions, **changes)
        return self.memoized(lambda: CachedRules(self.points, conventions), tuple(changes.items()))


class Variation(FastRules):
    """The base class of k-means with a mistake: each subclass overrides a part of these rules.

    As it stands it is correct, but it can also go on with an empty cluster or a centroid that is
    NaN, as a faulty program would.
    """

    empty: float | None = np.nan  # where an empty cluster's centroid goes; None leaves it
    nan_wins = "never"  # never, first (as the best so far) or always (as in numpy's argmin)
    by_hand = True  # whether someone with a pencil might do this

    def __init__(self, cached_rules: CachedRules) -> None:
        self.use(cached_rules)

    def use(self, cached_rules: CachedRules) -> None:
        """Take the points, the conventions and the cache from these correct rules."""
        self.cached_rules, self.points, self.conventions = (
            cached_rules,
            cached_rules.points,
            cached_rules.conventions,
        )

    def nearest(self, placement: Placement) -> Nearest:
        """Return each point's nearest centroid and the ties, treating NaN as `nan_wins` says."""
        is_nan = np.isnan(placement.values[:, 0])
        if not is_nan.any():
            return self.nearest_of_finite(placement)
        if self.nan_wins == "always" or (self.nan_wins == "first" and is_nan[0]):
            return np.full(len(self.points), is_nan.argmax()), ()
        labels, _ = self.nearest_of_finite(Placement.at(placement.values[~is_nan]))
        return np.flatnonzero(~is_nan)[labels], ()

    def nearest_of_finite(self, placement: Placement) -> Nearest:
        """Return each point's nearest centroid and the ties, where no centroid is NaN."""
        cached_rules = self.cached_rules
        return cached_rules.memoized(
            lambda: cached_rules.nearest(placement), "nearest", placement.values
        )

    def orphans(self, step: Assign) -> tuple[int, ...]:
        """Return the centroids with no point that must be moved, by the plain rule."""
        return Rules.orphans(self, step)  # a variation keeps no sums of its own to ask

    def farthest(self, orphan: int, step: Assign) -> tuple[int, ...]:
        """Return the points that an empty centroid may move onto, or raise NoResultError on NaN."""
        if np.isnan(step.centroids[step.labels, 0]).any():  # no point is farthest from NaN
            raise NoResultError
        return super().farthest(orphan, step)

    def update(self, step: Assign) -> Updated:
        """Return the moved centroids, their costs and the distortion, or raise if one is NaN."""
        placement = self.moved(step)
        sums = self.sums(step, placement)
        if not np.isfinite(sums).all():
            raise NoResultError
        return placement, sums, total(list(map(Fraction, sums.tolist())))

    def moved(self, step: Assign) -> Placement:
        """Return the centroids after the update. An empty cluster's goes where `empty` says."""
        cached_rules, labels = self.cached_rules, step.labels
        if not step.orphans:
            return cached_rules.memoized(
                lambda: cached_rules.centres(labels, step.placement), "centres", labels
            )
        values = cached_rules.centres(labels, step.placement).values.copy()
        if self.empty is not None and self.conventions.empty == "repair":
            values[list(step.orphans)] = self.empty
        return Placement.at(values)

    def sums(self, step: Assign, moved: Placement) -> Floats:
        """Return each cluster's part of the distortion, measured to the `moved` centroids."""
        costs = self.parts(self.squares(moved.values, step.labels))
        return np.bincount(step.labels, costs, len(moved)).astype(float)

    def parts(self, squares: Floats) -> Floats:
        """Return what each point adds to the distortion, given its squared distance."""
        return squares if self.conventions.squares else np.sqrt(squares)

    def squares(self, centroids: Floats, labels: Ints) -> Floats:
        """Return each point's squared distance to the centroid that it is labelled with."""

        def measure() -> Floats:
            """Compute the squared distances, when they are not in the cache."""
            if not self.conventions.is_euclidean:
                return self.cached_rules.estimator.own_distances(centroids, labels) ** 2
            gaps = self.points.values - centroids[labels]
            return np.asarray(np.einsum("ij,ij->i", gaps, gaps))

        return self.cached_rules.memoized(measure, "squares", centroids, labels)

    def printed(self, trace: KMeansTrace) -> Printed:
        """Return what a program with these rules would print for the finished run."""
        return printed_by(trace)


def printed_by(trace: KMeansTrace) -> Printed:
    """Return what a correct program prints for a run: its centroids, labels and distortions."""
    distortions = np.array([[update.distortion] for update in trace.updates])
    return Printed(trace.end.centroids, trace.end.labels[:, None].astype(float), distortions)


def steps_under(rules: Variation, start: Start) -> Iterator[KMeansStep]:
    """Yield the steps of k-means under mistaken rules; raise NoResultError if it would not end."""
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
