"""The rules of k-means at speed: doubles rule out what they can, and plain rules do the rest."""

from fractions import Fraction
from functools import cache, cached_property, partial

import numpy as np

from kmtrace.engine.exact import Exact
from kmtrace.engine.frozen import EPSILON, Floats, Ints, frozen
from kmtrace.engine.metrics import Point, smallest
from kmtrace.engine.points import FEW_NUMBERS
from kmtrace.methods.kmeans.fast.estimates import Estimator
from kmtrace.methods.kmeans.fast.leads import MOST_LEAD, Leads
from kmtrace.methods.kmeans.fast.means import Means
from kmtrace.methods.kmeans.fast.nearest import NearestSearch, farthest_points
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.rules import Nearest, Rules, Updated
from kmtrace.methods.kmeans.steps import Assign, Tie

ROUNDING = 1e-14  # of a distortion that is added up in doubles, relative to its size


class FastRules(Rules):
    @cached_property
    def estimator(self) -> Estimator:
        return Estimator(self.points, self.conventions.metric)

    @cached_property
    def _search(self) -> NearestSearch:
        return NearestSearch(self.points)

    @cached_property
    def _leads(self) -> Leads:
        return Leads(len(self.points), power=2 if self.conventions.is_euclidean else 1)

    @cached_property
    def _means(self) -> Means:
        return Means(self.points)

    @cached_property
    def _has_kernels(self) -> bool:
        """nearest.py measures Euclidean distances to points and to means."""
        return self.conventions.is_euclidean and self.conventions.centre != "median"

    def nearest(self, placement: Placement) -> Nearest:
        if self._has_kernels:
            return self._search.nearest(placement)
        leads, error = self._leads, placement.errors(self.points).max() * self.points.dimensions
        if self.conventions.metric == "cosine":  # which breaks the triangle inequality
            leads.forget()
        rows = leads.due(placement.values, error)
        least, most = self.estimator.bounds(placement, rows)
        is_near, own = least <= most.min(axis=0), (most.argmin(axis=0), np.arange(len(rows)))
        least[own] = np.inf
        with np.errstate(invalid="ignore"):
            margins = np.where(np.isinf(most).any(axis=0), -np.inf, least.min(axis=0) - most[own])
        leads.measured(rows, margins.clip(0, MOST_LEAD))
        leads.labels[rows] = own[0]

        ties, position = [], cache(partial(self.position, placement))
        for place in np.flatnonzero(margins <= 0).tolist():
            row, rivals = int(rows[place]), np.flatnonzero(is_near[:, place]).tolist()
            distances = [self.distance(row, position(j)) for j in rivals]
            winners = [rivals[i] for i in smallest(distances)]
            leads.labels[row] = winners[0]
            if len(winners) > 1:
                ties.append(Tie(row, tuple(winners)))
        return frozen(leads.labels), tuple(ties)

    def orphans(self, step: Assign) -> tuple[int, ...]:
        is_summed = self.conventions.centre == "mean"
        if is_summed and all(self._means.sums(step.labels, len(step.placement)).counts.tolist()):
            return ()  # the sums know that without a count of all the labels
        return super().orphans(step)

    def farthest_points(self, placement: Placement, labels: Ints) -> tuple[int, ...]:
        if self._has_kernels:
            return farthest_points(self.points, placement, labels)
        everyone = np.arange(len(labels))
        least, most = (b[labels, everyone] for b in self.estimator.bounds(placement, everyone))
        rows = np.flatnonzero(most >= least.max()).tolist()
        position = cache(partial(self.position, placement))
        distances = [-self.distance(row, position(int(labels[row]))) for row in rows]
        return tuple(rows[i] for i in smallest(distances))

    def centre(self, members: list[int]) -> Point:
        if self.conventions.centre != "median":
            return self.points.scored(self.points.exact(members).mean())
        middle = [(len(members) - 1) // 2, len(members) // 2]
        columns = np.sort(self.points.numbers[members], axis=0)
        return self.points.scored(Exact.of(columns[middle]).mean())

    def medoids(self, members: list[int]) -> list[int]:
        least, most = self.estimator.spreads(members)
        rivals = [members[i] for i in np.flatnonzero(least <= most.min())]
        copy_of = {row: self.points.numbers[row].tobytes() for row in rivals}
        different = {spot: row for row, spot in copy_of.items()}
        if len(different) == 1:
            return rivals
        spreads = {spot: self.spread(row, members) for spot, row in different.items()}
        return [rivals[i] for i in smallest([spreads[copy_of[row]] for row in rivals])]

    def centres(self, labels: Ints, before: Placement) -> Placement:
        if self.conventions.centre != "mean":
            return super().centres(labels, before)
        return self._to_means(labels, before)[0]

    def _to_means(self, labels: Ints, before: Placement) -> Updated:
        """With each cluster's sum of squares."""
        sums = self._means.sums(labels, len(before))
        means, drifts, costs, distortion = sums.summary(labels)
        if all(sums.counts.tolist()):
            return Placement(means, (None,) * len(means), labels, drifts), costs, distortion
        is_used = sums.counts > 0
        return before.centred(labels, means[is_used], drifts[is_used]), costs, distortion

    def distances(self, placement: Placement) -> Floats:
        """Return the n × k distances from the points to the centroids, in doubles."""
        if not self.estimator.origin:
            return np.column_stack(list(map(self.estimator.distances, placement.values)))
        centroids = (self.position(placement, j) for j in range(len(placement)))
        return np.column_stack(list(map(self.estimator.distances_to_exact, centroids)))

    def costs(self, placement: Placement, labels: Ints) -> list[Fraction]:
        if self.points.values.size <= FEW_NUMBERS:
            return super().costs(placement, labels)
        if self.estimator.origin:
            distances = np.empty(len(labels))
            for j in range(len(placement)):
                rows, centroid = np.flatnonzero(labels == j), self.position(placement, j)
                distances[rows] = self.estimator.distances_to_exact(centroid, rows)
        else:
            distances = self.estimator.own_distances(placement.values, labels)
        if self.conventions.metric == "cosine":
            lengths = np.linalg.norm(placement.values, axis=1)
            if (lengths < placement.errors(self.points) / np.sqrt(EPSILON)).any():
                return super().costs(placement, labels)  # doubles have lost a centre's direction
        costs = distances**2 if self.conventions.squares else distances
        return list(map(Fraction, np.bincount(labels, costs, len(placement)).tolist()))

    def update(self, step: Assign) -> Updated:
        if not self.conventions.squares:
            return super().update(step)
        return self._to_means(step.labels, step.placement)

    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        """Return the relative change. If a large table's distances were added up in doubles, a
        change that only rounding parts from 0, or from a round threshold, is just that."""
        change = super().change(before, now)
        if change is None or self.conventions.squares or self.points.values.size <= FEW_NUMBERS:
            return change
        rounded = round(change, 6)
        return rounded if abs(change - rounded) <= ROUNDING else change
