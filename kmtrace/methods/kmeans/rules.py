"""Every rule of k-means, worked out plainly in fractions.

A run uses fast/rules.py, which overrides some of these and gets the same answers sooner. A
student's mistake is one of these, changed.
"""

from fractions import Fraction
from statistics import mean, median

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.metrics import METRICS, Point, smallest, squared_euclidean, total
from kmtrace.engine.points import Points
from kmtrace.errors import InputError
from kmtrace.methods.kmeans.conventions import Conventions
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.steps import Assign, KMeansStep, Orphan, Tie
from kmtrace.methods.kmeans.stopping import relative_change

Nearest = tuple[Ints, tuple[Tie, ...]]  # a label for each point, and the ties
Updated = tuple[Placement, Floats, Fraction]  # the centroids, their costs, and the distortion


class Rules:
    def __init__(self, points: Points, conventions: Conventions) -> None:
        self.points, self.conventions = points, conventions

    # Measuring

    def distance(self, row: int, centroid: Point) -> Fraction:
        if self.conventions.metric == "cosine" and not any(centroid):
            raise InputError(
                "A centroid is at the origin, where it has no direction and no cosine distance. "
                "It was put there, or else its points cancel out. Try another start or metric."
            )
        return METRICS[self.conventions.metric](self.points.point(row), centroid)

    def cost(self, row: int, centroid: Point) -> Fraction:
        """What a point adds to the distortion."""
        if self.conventions.squares:
            return squared_euclidean(self.points.point(row), centroid)
        return self.distance(row, centroid)

    def position(self, placement: Placement, cluster: int) -> Point:
        """Exactly where a centroid is."""
        if members := placement.centre_of(cluster):
            return self.centre(members)
        return self.points.scored(placement.exact(cluster, self.points))

    # 1. Assigning

    def nearest(self, placement: Placement) -> Nearest:
        """Each point's nearest centroid. A tie goes to the smaller id."""
        centroids = [self.position(placement, j) for j in range(len(placement))]
        labels, ties = np.empty(len(self.points), dtype=np.int32), []
        for row in range(len(self.points)):
            winners = smallest([self.distance(row, centroid) for centroid in centroids])
            labels[row] = winners[0]
            if len(winners) > 1:
                ties.append(Tie(row, tuple(winners)))
        return labels, tuple(ties)

    def assign(self, iteration: int, before: KMeansStep) -> Assign:
        return before.assigned(iteration, *self.nearest(before.placement))

    # 2. Repairing

    def orphans(self, step: Assign) -> tuple[int, ...]:
        """The centroids to repair: all that have no point, unless they are to stay."""
        return step.orphans if self.conventions.empty == "repair" else ()

    def farthest_points(self, placement: Placement, labels: Ints) -> tuple[int, ...]:
        """The point that is farthest from its own centroid, and any that are as far."""
        centroids = [self.position(placement, j) for j in range(len(placement))]
        return tuple(smallest([-self.distance(row, centroids[j]) for row, j in enumerate(labels)]))

    def farthest(self, orphan: int, step: Assign) -> tuple[int, ...]:
        """Where an orphan may move to. It does not matter where the orphan is."""
        return self.farthest_points(step.placement, step.labels)

    def repair(self, orphan: int, step: Assign) -> Orphan:
        return step.repaired(orphan, self.farthest(orphan, step))

    # 3. Updating

    def centre(self, members: list[int]) -> Point:
        """The mean, or the median, of each coordinate."""
        average = median if self.conventions.centre == "median" else mean
        columns = zip(*map(self.points.point, members), strict=True)
        return [average(column) for column in columns]

    def spread(self, row: int, members: list[int]) -> Fraction:
        """The total distance from a cluster's members to one of them."""
        return total([self.distance(member, self.points.point(row)) for member in members])

    def medoids(self, members: list[int]) -> list[int]:
        """The member with the least total distance, and any that tie with it."""
        return [members[i] for i in smallest([self.spread(row, members) for row in members])]

    def centres(self, labels: Ints, before: Placement) -> Placement:
        """Each centroid moves to the centre of its points. One with no point stays."""
        clusters = {j: np.flatnonzero(labels == j).tolist() for j in set(labels.tolist())}
        if self.conventions.centre == "medoid":
            medoids = {j: self.medoids(members)[0] for j, members in clusters.items()}
            return before.with_centroids_on(medoids, self.points)
        return before.centred(
            labels, np.array([self.centre(clusters[j]) for j in sorted(clusters)])
        )

    def costs(self, placement: Placement, labels: Ints) -> list[Fraction]:
        """Each cluster's part of the distortion."""
        centroids = [self.position(placement, j) for j in range(len(placement))]
        return [
            total([self.cost(row, centroid) for row in np.flatnonzero(labels == j).tolist()])
            for j, centroid in enumerate(centroids)
        ]

    def update(self, step: Assign) -> Updated:
        placement = self.centres(step.labels, step.placement)
        costs = self.costs(placement, step.labels)
        return placement, np.array(costs, dtype=float), total(costs)

    # 4. Stopping

    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        """What a threshold is compared with."""
        return relative_change(before, now)
