"""DBSCAN's neighbourhoods for large tables, found a block of rows at a time.

Doubles decide most pairs. Those too close to the radius to call are decided in fractions.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from kmtrace.engine.blocks import blocks
from kmtrace.engine.frozen import EPSILON, Floats, Ints
from kmtrace.methods.dbscan.rules import Rules


class FastRules(Rules):
    """DBSCAN's rules for large tables: the same neighbours, found with arrays of doubles."""

    def neighbours(self, row: int) -> list[int]:
        """Return the rows within the radius of a point, including the point itself."""
        return list(self.reached(np.array([row]), np.array(self.rows)).tolist())

    def counts(self) -> Ints:
        """Return how many neighbours each point has, measuring each pair only once."""
        rows = np.array(self.rows)
        counts = np.zeros(len(rows), dtype=np.int32)
        for band in blocks(len(rows), len(rows), large=True):
            for these, those in self._neighbour_pairs(rows[band], rows[band.start :]):
                ends = np.concatenate([these, those[those >= band.stop]])
                counts += np.bincount(ends, minlength=len(rows)).astype(np.int32)
        return counts

    def reached(self, sources: Ints, among: Ints) -> Ints:
        """Return the points of `among` that are neighbours of at least one of the `sources`."""
        is_reached = np.zeros(len(self.rows), dtype=bool)
        for band in blocks(len(sources), len(among) + 1, large=True):
            for _, those in self._neighbour_pairs(sources[band], among[~is_reached[among]]):
                is_reached[those] = True
        return among[is_reached[among]]

    def _neighbour_pairs(self, these: Ints, those: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Yield the pairs from these rows and those that are neighbours, in batches.

        A batch is two arrays of equal length, with the two ends of each pair.
        """
        if not len(those):
            return
        table, low, high = self._rough_distances(these, those)
        found = np.flatnonzero(table <= high)
        is_sure = table.ravel()[found] < low
        ones, others = these[found // len(those)], those[found % len(those)]
        yield ones[is_sure], others[is_sure]
        ones, others = ones[~is_sure], others[~is_sure]
        rows, firsts = np.unique(ones, return_index=True)
        for row, close in zip(rows, np.split(others, firsts[1:]), strict=False):
            near = self._confirmed_neighbours(row, close)
            yield np.full(len(near), row), near

    def _confirmed_neighbours(self, row: int, close: Ints) -> Ints:
        """Return the true neighbours of a point among rows that are close to its radius.

        They are measured more carefully in doubles first, and only then in fractions, because one
        outlier can widen the rough measurement's error until it covers very many rows.
        """
        space, eps = self.start.space, self.start.eps
        gaps = space.between(np.array([row]), close)[0] - eps
        is_near = gaps < 0
        is_unsure = np.abs(gaps) <= space.error_bound(eps)
        if is_unsure.any():
            distances, which = space.exactly(row, close[is_unsure])
            is_near[is_unsure] = np.array(list(map(self.is_near, distances)))[which]
        return np.asarray(close[is_near])

    def _rough_distances(self, these: Ints, those: Ints) -> tuple[Floats, float, float]:
        """Return rough distances from these rows to those, and two thresholds for reading them.

        A pair below the first is surely near, and one above the second surely not. Euclidean
        distances and their thresholds may come squared and scaled.
        """
        space, eps = self.start.space, self.start.eps
        low, high = max(0, eps - space.error_bound(eps)), eps + space.error_bound(eps)
        scale = float(space.measure.unit.denominator)
        if space.metric != "euclidean" or high * scale > 1e150:
            return space.between(these, those), low, high
        xs, ys, error = self._factors
        return xs[these] @ ys[those].T, (low * scale) ** 2 - error, (high * scale) ** 2 + error

    @cached_property
    def _factors(self) -> tuple[Floats, Floats, float]:
        """Two matrices whose product holds the squared distances, and a bound on its error.

        The product is |x|² − 2 x·y + |y|². They are built from the measure's coordinates, since the
        space's error bound allows for the rounding in just those.
        """
        points = self.start.space.measure.coordinates
        points = points - np.median(points, axis=0)
        squares, ones = np.square(points).sum(axis=1), np.ones(len(points))
        error = 8 * (points.shape[1] + 4) * EPSILON * float(squares.max())
        xs = np.column_stack([points, squares, ones])
        ys = np.column_stack([-2 * points, ones, squares])
        return xs, ys, error
