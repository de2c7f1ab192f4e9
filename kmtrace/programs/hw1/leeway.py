"""The ways in which a right program may differ from the exact run.

A program works in doubles, where 0.2 is not midway between 0.1 and 0.3. Such a close call may
go either way, and all that follows it then differs too.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np

from kmtrace.engine.exact import typed
from kmtrace.engine.frozen import Floats
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.rules import Nearest
from kmtrace.methods.kmeans.sheet.variation import CachedRules, Variation
from kmtrace.methods.kmeans.steps import Assign, KMeansStep, Start

MOST_RUNS = 200
SMALL = 20_000  # numbers in a table that can be run hundreds of times


class InDoubles(Variation):
    """The k-means rules as a correct program's plain loops compute them, rounding included."""

    def __init__(self, cached_rules: CachedRules, takes_root: bool, divides_first: bool) -> None:
        """Choose whether distances are square-rooted, and whether a mean divides, then adds."""
        super().__init__(cached_rules)
        self._takes_root, self._divides_first = takes_root, divides_first

    def _distances(self, centroids: Floats) -> Floats:
        """Return each point's distance, or its square, to a centroid, added from left to right."""
        squares = np.cumsum((self.points.values - centroids) ** 2, axis=1)[:, -1]
        return np.sqrt(squares) if self._takes_root else squares

    def nearest_of_finite(self, placement: Placement) -> Nearest:
        """Return each point's nearest centroid by floating-point distance, and no ties."""
        return np.argmin([self._distances(c) for c in placement.values], axis=0), ()

    def farthest(self, orphan: int, step: Assign) -> tuple[int, ...]:
        """Return the one point that is farthest from its centroid by floating-point distance."""
        return (int(self._distances(step.centroids[step.labels]).argmax()),)

    def moved(self, step: Assign) -> Placement:
        """Return the new centroids: the means of the clusters, computed in floating point."""
        clusters = (self.points.values[step.members(c)] for c in range(len(step.centroids)))
        return Placement.at(np.array([self._mean(members) for members in clusters]))

    def _mean(self, members: Floats) -> Floats:
        """Return the mean of some points, added one by one as a plain loop would."""
        if self._divides_first:
            return np.asarray(np.cumsum(members / len(members), axis=0)[-1])
        return np.asarray(np.cumsum(members, axis=0)[-1] / len(members))


class CloseCalls(Variation):
    """The k-means rules, with each tie that rounding could decide settled by a script.

    The script lists the option to take at each such call. Past its end, the usual rule decides.
    """

    def __init__(
        self, cached_rules: CachedRules, threshold: float, script: tuple[int, ...]
    ) -> None:
        super().__init__(cached_rules)
        self._threshold, self._script = typed(threshold), script
        self.calls: list[int] = []  # how many options each had

    def _choose(self, options: int) -> int:
        """Record a close call with this many options, and return the one that the script picks."""
        if options == 1:
            return 0
        self.calls.append(options)
        return self._script[len(self.calls) - 1] if len(self.calls) <= len(self._script) else 0

    def _settle(self, ids: tuple[int, ...], points: Floats, centroids: Floats) -> int:
        """Return the tied id that wins: the first, or the script's if rounding matters.

        Doubles see a tie as a tie if its numbers are short in binary, or are the very same.
        """
        is_data_short = self.cached_rules.memoized(
            lambda: _is_short_in_binary(self.points.values), "short"
        )
        if (
            is_data_short
            and _is_short_in_binary(centroids)
            and np.abs(points - centroids).max() < 2**14
        ):
            return ids[0]
        pairs = np.hstack(np.broadcast_arrays(points, centroids))
        firsts = np.sort(np.unique(pairs, axis=0, return_index=True)[1])
        return ids[int(firsts[self._choose(len(firsts))])]

    def assign(self, iteration: int, before: KMeansStep) -> Assign:
        """Assign each point to its nearest centroid, and let the script settle the close calls."""
        step = super().assign(iteration, before)
        labels = step.labels.copy()
        for point, tied in step.ties:
            tied_centroids = step.centroids[list(tied)]
            labels[point] = self._settle(tied, self.points.values[point], tied_centroids)
        return replace(step, labels=labels)

    def farthest(self, orphan: int, step: Assign) -> tuple[int, ...]:
        """Return the one point farthest from its centroid, letting the script settle a tie."""
        tied = super().farthest(orphan, step)
        rows = list(tied)
        return (self._settle(tied, self.points.values[rows], step.centroids[step.labels[rows]]),)

    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        """Return the distortion's relative change, letting the script settle a borderline stop."""
        change = super().change(before, now)
        if now == 0 and before != 0 and self._choose(2):  # the assignment is silent on 0/0
            return Fraction(0)
        if change and abs(change - self._threshold) < self._threshold / 10**9:
            return Fraction(0) if self._choose(2) else self._threshold
        return change


def _is_short_in_binary(values: Floats) -> bool:
    """Return whether all values are multiples of 1/256 below 2³², and so exact as doubles."""
    return bool((values * 256 == np.rint(values * 256)).all() and np.abs(values).max() < 2**32)


class RightPrograms:
    """An iterable of the k-means rules that correct programs may follow, given rounding.

    Run each before asking for the next: the close calls that it meets decide what is tried later.
    """

    def __init__(self, cached_rules: CachedRules, start: Start) -> None:
        self._cached_rules = cached_rules
        self._threshold = start.rule.threshold or 0.0
        self._scripts: list[tuple[int, ...]] = [()]

    @property
    def all_tried(self) -> bool:
        """Whether every way of deciding the close calls has been tried."""
        return not self._scripts

    def __iter__(self) -> Iterator[Variation]:
        is_small = self._cached_rules.points.values.size <= SMALL
        runs = 0
        while self._scripts and runs < (MOST_RUNS if is_small else 10):
            script = self._scripts.pop(0)
            runs += 1
            rules = CloseCalls(self._cached_rules, self._threshold, script)
            yield rules
            self._scripts += [
                (*script, *[0] * skipped, option)
                for skipped, options in enumerate(rules.calls[len(script) :][:MOST_RUNS])
                for option in range(1, options)
            ]
        if is_small or runs > 1:
            for takes_root, divides_first in product((True, False), (False, True)):
                yield InDoubles(self._cached_rules, takes_root, divides_first)
