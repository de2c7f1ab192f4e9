"""The arithmetic of each step of k-means, worked out plainly in exact fractions.

algorithm.py has the loop that calls these, and the numbered parts below match its steps. A point
goes by its `row` in the data. Its label is the id of its cluster, and so of its centroid.

A real run uses `FastRules` in fast/rules.py, which overrides some of these methods and gets the
same answers sooner.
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
    """The steps of k-means on one set of points: assign, repair, update and test for a stop."""

    def __init__(self, points: Points, conventions: Conventions) -> None:
        self.points, self.conventions = points, conventions

    # Measuring

    def distance(self, row: int, centroid: Point) -> Fraction:
        """Return the distance from the point in this row to a centroid, by the run's metric."""
        if self.conventions.metric == "cosine" and not any(centroid):
            raise InputError(
                "A centroid is at the origin, where it has no direction and no cosine distance. "
                "It was put there, or else its points cancel out. Try another start or metric."
            )
        return METRICS[self.conventions.metric](self.points.point(row), centroid)

    def cost(self, row: int, centroid: Point) -> Fraction:
        """Return what a point adds to the distortion: its squared distance to the centroid.

        With another metric than Euclidean, or another centre than the mean, it is not squared.
        """
        if self.conventions.squares:
            return squared_euclidean(self.points.point(row), centroid)
        return self.distance(row, centroid)

    def position(self, placement: Placement, cluster: int) -> Point:
        """Return the exact coordinates of one cluster's centroid."""
        if members := placement.centre_of(cluster):
            return self.centre(members)
        return self.points.in_working_units(placement.exact(cluster, self.points))

    # 1. Assigning

    def nearest(self, placement: Placement) -> Nearest:
        """Return each point's nearest centroid, and the ties. The smaller id wins a tie."""
        centroids = [self.position(placement, j) for j in range(len(placement))]
        labels = np.empty(len(self.points), dtype=np.int32)
        ties = []
        for row in range(len(self.points)):
            winners = smallest([self.distance(row, centroid) for centroid in centroids])
            labels[row] = winners[0]
            if len(winners) > 1:
                ties.append(Tie(row, tuple(winners)))
        return labels, tuple(ties)

    def assign(self, iteration: int, before: KMeansStep) -> Assign:
        """Assign each point to its nearest centroid in the step `before`; return the new step."""
        labels, ties = self.nearest(before.placement)
        return before.assigned(iteration, labels, ties)

    # 2. Repairing

    def orphans(self, step: Assign) -> tuple[int, ...]:
        """Return the centroids that got no point and must be moved; none if they are to stay."""
        return step.orphans if self.conventions.empty == "repair" else ()

    def farthest_points(self, placement: Placement, labels: Ints) -> tuple[int, ...]:
        """Return the point that is farthest from its own centroid, and any that are as far."""
        centroids = [self.position(placement, j) for j in range(len(placement))]
        distances = [self.distance(row, centroids[j]) for row, j in enumerate(labels)]
        return tuple(smallest([-distance for distance in distances]))  # negated, for the largest

    def farthest(self, orphan: int, step: Assign) -> tuple[int, ...]:
        """Return the points that an `orphan`, a centroid with no points, may move onto.

        They are the farthest from their own centroids. It does not matter where the orphan is.
        """
        return self.farthest_points(step.placement, step.labels)

    def repair(self, orphan: int, step: Assign) -> Orphan:
        """Move a centroid with no points onto the point farthest from its own; return that step."""
        return step.repaired(orphan, self.farthest(orphan, step))

    # 3. Updating

    def centre(self, members: list[int]) -> Point:
        """Return the mean of these points or, if the run uses medians, each coordinate's median."""
        average = median if self.conventions.centre == "median" else mean
        columns = zip(*map(self.points.point, members), strict=True)
        return [average(column) for column in columns]

    def spread(self, row: int, members: list[int]) -> Fraction:
        """Return the total distance from a cluster's members to the one in this row."""
        return total([self.distance(member, self.points.point(row)) for member in members])

    def medoids(self, members: list[int]) -> list[int]:
        """Return the member with the least total distance to the others, and any that tie."""
        return [members[i] for i in smallest([self.spread(row, members) for row in members])]

    def centres(self, labels: Ints, before: Placement) -> Placement:
        """Return the centroids, each moved to the centre of its points. One with no point stays."""
        clusters = {j: np.flatnonzero(labels == j).tolist() for j in set(labels.tolist())}
        if self.conventions.centre == "medoid":
            medoids = {j: self.medoids(members)[0] for j, members in clusters.items()}
            return before.with_centroids_on(medoids, self.points)
        centres = [self.centre(clusters[j]) for j in sorted(clusters)]
        return before.centred(labels, np.array(centres))

    def costs(self, placement: Placement, labels: Ints) -> list[Fraction]:
        """Return each cluster's part of the distortion: the sum of its points' costs."""
        centroids = [self.position(placement, j) for j in range(len(placement))]
        return [
            total([self.cost(row, centroid) for row in np.flatnonzero(labels == j).tolist()])
            for j, centroid in enumerate(centroids)
        ]

    def update(self, step: Assign) -> Updated:
        """Move the centroids, and return them with each cluster's cost and the total distortion."""
        placement = self.centres(step.labels, step.placement)
        costs = self.costs(placement, step.labels)
        return placement, np.array(costs, dtype=float), total(costs)

    # 4. Stopping

    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        """Return the distortion's relative change, to compare with a threshold; None at first."""
        return relative_change(before, now)
