"""A rough run of k-means on a few whole points, with which the generator rejects candidates.

It keeps no snapshots and works in doubles, so it is some ten times quicker than a real run. A
candidate that passes is then worked by the real rules. A test holds the two equal.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import repeat
from math import dist, hypot
from operator import mul, ne, sub
from statistics import median

from kmtrace.framework.grid import TIED, least
from kmtrace.framework.random_search import Rows
from kmtrace.methods.kmeans.conventions import Conventions
from kmtrace.methods.kmeans.stopping import StopRule, relative_change

Point = Sequence[float]

DISTANCES: dict[str, Callable[[Point, Point], float]] = {
    "euclidean": dist,
    "manhattan": lambda x, y: sum(map(abs, map(sub, x, y))),
    "cosine": lambda x, y: 1 - sum(map(mul, x, y)) / hypot(*x) / hypot(*y),
}


@dataclass
class Sketch:
    """What happened in a rough run of k-means."""

    points: Rows
    centroids: list[Point]  # as they stand
    labels: list[list[int]] = field(default_factory=list)  # at the end of each iteration
    # How far each point's centroid is ahead of the second nearest in iteration 2. A point that
    # moves has no lead.
    leads: list[float] = field(default_factory=list)
    centres: dict[tuple[int, ...], Point] = field(default_factory=dict)  # by their members
    ties: set[tuple[int, ...]] = field(default_factory=set)  # an iteration, a row and its centroids
    orphans: int = 0  # repairs, or centroids that were ever left with no point
    other_ties: int = 0  # for the farthest point, or for a medoid
    is_finished: bool = False

    def distortion(self, conventions: Conventions) -> float:
        """Return the distortion after the latest iteration, as these conventions measure it."""
        own = [self.centroids[j] for j in self.labels[-1]]
        gaps = map(DISTANCES[conventions.metric], self.points, own)
        return sum(gap**2 if conventions.squares else gap for gap in gaps)


def sketch(
    points: Rows, starts: Rows, conventions: Conventions, stop: StopRule, most: int
) -> Sketch:
    """Run k-means roughly, for at most `most` iterations and as many repairs."""
    distance = DISTANCES[conventions.metric]
    centroids: list[Point] = list(starts)
    run, distortion = Sketch(points, centroids), None
    kept: set[int] = set()
    while len(run.labels) < most and run.orphans < most and not run.is_finished:
        iteration = len(run.labels) + 1
        table = list(zip(*[map(distance, points, repeat(c)) for c in centroids], strict=True))
        labels = []
        for row, gaps in enumerate(table):
            nearest, second, *_ = sorted(gaps)
            if second - nearest < TIED:
                run.ties.add((iteration, row, *least(gaps)))
            labels.append(least(gaps)[0] if second - nearest < TIED else gaps.index(nearest))
        if iteration == 2:
            before = zip(table, run.labels[-1], strict=True)
            run.leads = [sorted(gaps)[1] - gaps[j] for gaps, j in before]

        orphans = set(range(len(centroids))).difference(labels)
        if orphans and conventions.empty == "repair":
            farthest = least([-min(gaps) for gaps in table])
            centroids[min(orphans)] = points[farthest[0]]
            run.orphans += 1
            run.other_ties += len(farthest) - 1
            continue
        run.orphans += len(orphans - kept)
        kept |= orphans

        for j in set(labels):
            members = tuple([row for row, label in enumerate(labels) if label == j])
            if members not in run.centres:
                centre, *tied = _centres([points[row] for row in members], conventions)
                run.centres[members] = centre
                run.other_ties += len(tied)
            centroids[j] = run.centres[members]

        moved = sum(map(ne, labels, run.labels[-1])) if run.labels else None
        run.labels.append(labels)
        change = None
        if stop.threshold is not None:
            last, distortion = distortion, Fraction(f"{run.distortion(conventions):.9f}")
            change = relative_change(last, distortion)
        run.is_finished = bool(stop.reason_to_stop(iteration, moved, change, None))
    return run


def _centres(members: Rows, conventions: Conventions) -> list[Point]:
    """Return a cluster's mean or median, or its medoid and any members that tie with that."""
    if conventions.centre == "medoid":
        distance = DISTANCES[conventions.metric]
        spreads = [sum(distance(x, y) for y in members) for x in members]
        return [members[place] for place in least(spreads)]
    columns = zip(*members, strict=True)
    if conventions.centre == "median":
        return [[median(column) for column in columns]]
    return [[sum(column) / len(members) for column in columns]]
