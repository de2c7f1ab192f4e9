"""Distances in doubles by any metric, and bounds that the true distances lie between."""

from functools import cached_property

import numpy as np

from kmtrace.engine.blocks import blocks
from kmtrace.engine.frozen import EPSILON, Floats, Ints
from kmtrace.engine.measures import MEASURES, Measure, directions, unit_vectors
from kmtrace.engine.metrics import Point
from kmtrace.engine.origin import Origin
from kmtrace.engine.points import Points
from kmtrace.methods.kmeans.placement import Placement


class Estimator:
    """Quick distances in doubles from one set of points by one metric, with error bounds."""

    def __init__(self, points: Points, metric: str) -> None:
        self._points, self._metric = points, metric

    @cached_property
    def _values(self) -> Floats:
        """The coordinates to measure from: the points' own, or unit vectors for cosine distance."""
        is_cosine = self._metric == "cosine"
        return unit_vectors(directions(self._points)) if is_cosine else self._points.values

    def _ends(self, centroids: Floats) -> Floats:
        """Return the coordinates to measure to: the centroids' own, or unit vectors for cosine."""
        return unit_vectors(centroids) if self._metric == "cosine" else centroids

    @np.errstate(invalid="ignore")  # the origin has no direction
    def distances(self, centroid: Floats, rows: Ints | list[int] | None = None) -> Floats:
        """Return the distances to a centroid, from some rows or from all."""
        values = self._values if rows is None else self._values[rows]
        return self._distances_between(values, self._ends(centroid[None])[0])

    @np.errstate(invalid="ignore")
    def distances_from(self, row: int, centroids: Floats) -> Floats:
        """Return the distances from one of the points to each of these centroids."""
        return self._distances_between(self._ends(centroids), self._values[row])

    @property
    def origin(self) -> Origin | None:
        """The reference point that data far from 0 is measured from, if any.

        Cosine distance has none, since moving the origin would change the angles.
        """
        return None if self._metric == "cosine" else self._points.origin

    def distances_to_point(self, row: int, rows: Ints | list[int] | None = None) -> Floats:
        """Return the distances to one of the points, from some rows or from all."""
        values = self._points.offsets if self.origin else self._values
        return self._distances_between(values if rows is None else values[rows], values[row])

    def distances_to_exact(self, position: Point, rows: Ints | list[int] | None = None) -> Floats:
        """Return the distances to a position in fractions, from some rows or from all."""
        if not (origin := self.origin):
            return self.distances(np.array(position, dtype=float), rows)
        values = origin.offsets if rows is None else origin.offsets[rows]
        return self._distances_between(values, origin.subtract_from([position])[0])

    @np.errstate(invalid="ignore")
    def own_distances(self, centroids: Floats, labels: Ints) -> Floats:
        """Return the distance from each point to the centroid that it is labelled with."""
        return self._distances_between(self._values, self._ends(centroids), labels)

    def _distances_between(self, values: Floats, ends: Floats, which: Ints | None = None) -> Floats:
        """Return the distance from each row of `values` to `ends`, which is a single position.

        If `which` is given, `ends` has several positions, and row i is measured to
        `ends[which[i]]`.
        """
        totals = np.empty(len(values))
        for some in blocks(*values.shape):
            gaps = values[some] - (ends if which is None else ends.take(which[some], axis=0))
            if self._metric == "manhattan":
                totals[some] = np.einsum("ij->i", np.abs(gaps, out=gaps))
            else:
                totals[some] = np.einsum("ij,ij->i", gaps, gaps)
        if self._metric == "cosine":  # half the squared distance between vectors of length 1
            return np.where(totals > (4 * EPSILON) ** 2 * values.shape[1], totals / 2, 0)
        return np.sqrt(totals) if self._metric == "euclidean" else totals

    @np.errstate(all="ignore")
    def bounds(self, placement: Placement, rows: Ints) -> tuple[Floats, Floats]:
        """Return lower and upper bounds (k × rows) on each centroid's distance to these rows."""
        points, d = self._points, self._points.dimensions
        values = self._values[rows]
        ends = self._ends(placement.values)
        table = np.array([self._distances_between(values, end) for end in ends])
        errors = placement.errors(points)[:, None]
        if self._metric == "cosine":  # an error in a direction alters a cosine by no more
            to_centroids = errors / np.linalg.norm(placement.values, axis=1, keepdims=True)
            errors = 4 * (to_centroids + (d + 4) * EPSILON)
            if points.scaling:
                errors = errors + 4 * points.error / np.linalg.norm(points.values[rows], axis=1)
        else:
            errors = np.sqrt(d) * errors + (d + 4) * EPSILON * table
        is_unknown = ~np.isfinite(table + errors)
        return np.where(is_unknown, 0, table - errors), np.where(is_unknown, np.inf, table + errors)

    def spreads(self, members: list[int]) -> tuple[Floats, Floats]:
        """Return lower and upper bounds on each member's total distance to the other members."""
        measure = self._measure
        rows = np.array(members)
        totals = np.concatenate(
            [measure.block(rows[some], rows).sum(axis=1) for some in blocks(len(rows), len(rows))]
        )
        errors = 1e-9 * totals + 4 * len(rows) * measure.noise
        return totals - errors, totals + errors

    @cached_property
    def _measure(self) -> Measure:
        """The object that computes tables of distances between the points themselves."""
        return MEASURES[self._metric](self._points)
