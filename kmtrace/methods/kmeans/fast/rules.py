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
    """The steps of k-means, with the same answers as the plain `Rules` but quick on large tables.

    It keeps bounds and running sums from one iteration to the next.
    """

    @cached_property
    def estimator(self) -> Estimator:
        """The calculator of quick distances in doubles, by the run's metric."""
        return Estimator(self.points, self.conventions.metric)

    @cached_property
    def _search(self) -> NearestSearch:
        """The search for nearest centroids by Euclidean distance."""
        return NearestSearch(self.points)

    @cached_property
    def _leads(self) -> Leads:
        """The bounds for skipping points that cannot change cluster, if `_search` is not used."""
        return Leads(len(self.points), power=2 if self.conventions.is_euclidean else 1)

    @cached_property
    def _means(self) -> Means:
        """The clusters' running sums, from which their means follow."""
        return Means(self.points)

    @cached_property
    def _can_use_search(self) -> bool:
        """Whether nearest.py applies: it measures Euclidean distances, and not to medians."""
        return self.conventions.is_euclidean and self.conventions.centre != "median"

    def nearest(self, placement: Placement) -> Nearest:
        """Return each point's nearest centroid and the ties, using fractions only when close."""
        if self._can_use_search:
            return self._search.nearest(placement)
        leads = self._leads
        error = placement.errors(self.points).max() * self.points.dimensions
        if self.conventions.metric == "cosine":  # which breaks the triangle inequality
            leads.forget()
        rows = leads.due(placement.values, error)
        least, most = self.estimator.bounds(placement, rows)
        is_near = least <= most.min(axis=0)
        likeliest = most.argmin(axis=0)
        own = likeliest, np.arange(len(rows))  # indexes each row's distance to that centroid
        least[own] = np.inf
        with np.errstate(invalid="ignore"):
            margins = np.where(np.isinf(most).any(axis=0), -np.inf, least.min(axis=0) - most[own])
        leads.measured(rows, margins.clip(0, MOST_LEAD))
        leads.labels[rows] = likeliest

        # Where the bounds overlap, decide in fractions.
        ties = []
        position = cache(partial(self.position, placement))
        for place in np.flatnonzero(margins <= 0).tolist():
            row = int(rows[place])
            rivals = np.flatnonzero(is_near[:, place]).tolist()
            distances = [self.distance(row, position(j)) for j in rivals]
            winners = [rivals[i] for i in smallest(distances)]
            leads.labels[row] = winners[0]
            if len(winners) > 1:
                ties.append(Tie(row, tuple(winners)))
        return frozen(leads.labels), tuple(ties)

    def orphans(self, step: Assign) -> tuple[int, ...]:
        """Return the centroids with no point that must be moved, asking the running sums first."""
        is_summed = self.conventions.centre == "mean"
        if is_summed and all(self._means.sums(step.labels, len(step.placement)).counts.tolist()):
            return ()  # the sums know that without a count of all the labels
        return super().orphans(step)

    def farthest_points(self, placement: Placement, labels: Ints) -> tuple[int, ...]:
        """Return the points farthest from their own centroids, using fractions only when close."""
        if self._can_use_search:
            return farthest_points(self.points, placement, labels)
        everyone = np.arange(len(labels))
        least, most = (b[labels, everyone] for b in self.estimator.bounds(placement, everyone))
        rows = np.flatnonzero(most >= least.max()).tolist()
        position = cache(partial(self.position, placement))
        distances = [-self.distance(row, position(int(labels[row]))) for row in rows]
        return tuple(rows[i] for i in smallest(distances))

    def centre(self, members: list[int]) -> Point:
        """Return the exact mean or median of these points, working on whole arrays."""
        if self.conventions.centre != "median":
            return self.points.in_working_units(self.points.exact(members).mean())
        middle = [(len(members) - 1) // 2, len(members) // 2]
        columns = np.sort(self.points.numbers[members], axis=0)
        return self.points.in_working_units(Exact.of(columns[middle]).mean())

    def medoids(self, members: list[int]) -> list[int]:
        """Return the members with the least total distance, using fractions only when close."""
        least, most = self.estimator.spreads(members)
        rivals = [members[i] for i in np.flatnonzero(least <= most.min())]
        spot_of = {row: self.points.numbers[row].tobytes() for row in rivals}
        different = {spot: row for row, spot in spot_of.items()}
        if len(different) == 1:
            return rivals
        spreads = {spot: self.spread(row, members) for spot, row in different.items()}
        return [rivals[i] for i in smallest([spreads[spot_of[row]] for row in rivals])]

    def centres(self, labels: Ints, before: Placement) -> Placement:
        """Return the centroids moved to their clusters' centres, using running sums for means."""
        if self.conventions.centre != "mean":
            return super().centres(labels, before)
        return self._to_means(labels, before)[0]

    def _to_means(self, labels: Ints, before: Placement) -> Updated:
        """Move the centroids to their means; return them, their sums of squares and the total."""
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
        """Return each cluster's part of the distortion, which is exact only for a small table."""
        if self.points.values.size <= FEW_NUMBERS:
            return super().costs(placement, labels)
        if self.estimator.origin:
            distances = np.empty(len(labels))
            for j in range(len(placement)):
                rows = np.flatnonzero(labels == j)
                centroid = self.position(placement, j)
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
        """Move the centroids, and return them with each cluster's cost and the total distortion."""
        if not self.conventions.squares:
            return super().update(step)
        return self._to_means(step.labels, step.placement)

    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        """Return the distortion's relative change, without the noise of sums in doubles.

        For a large table whose distances were added up in doubles, a change that is within rounding
        error of 0, or of a round threshold, counts as exactly that.
        """
        change = super().change(before, now)
        if change is None or self.conventions.squares or self.points.values.size <= FEW_NUMBERS:
            return change
        rounded = round(change, 6)
        return rounded if abs(change - rounded) <= ROUNDING else change
