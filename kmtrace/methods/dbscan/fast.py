"""The neighbourhoods, a strip of rows at a time. Doubles settle all but the close calls."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from kmtrace.engine.blocks import blocks
from kmtrace.engine.frozen import EPSILON, Floats, Ints
from kmtrace.methods.dbscan.rules import Rules


class FastRules(Rules):
    def neighbours(self, row: int) -> list[int]:
        return list(self.reached(np.array([row]), np.array(self.rows)).tolist())

    def counts(self) -> Ints:
        """Each pair is measured once."""
        rows, counts = np.array(self.rows), np.zeros(len(self.rows), dtype=np.int32)
        for band in blocks(len(rows), len(rows), roomy=True):
            for these, those in self._near(rows[band], rows[band.start :]):
                ends = np.concatenate([these, those[those >= band.stop]])
                counts += np.bincount(ends, minlength=len(rows)).astype(np.int32)
        return counts

    def reached(self, sources: Ints, among: Ints) -> Ints:
        is_reached = np.zeros(len(self.rows), dtype=bool)
        for band in blocks(len(sources), len(among) + 1, roomy=True):
            for _, those in self._near(sources[band], among[~is_reached[among]]):
                is_reached[those] = True
        return among[is_reached[among]]

    def _near(self, these: Ints, those: Ints) -> Iterator[tuple[Ints, Ints]]:
        """The pairs that are neighbours, as two lists of rows."""
        if not len(those):
            return
        table, low, high = self._measured(these, those)
        found = np.flatnonzero(table <= high)
        is_sure = table.ravel()[found] < low
        ones, others = these[found // len(those)], those[found % len(those)]
        yield ones[is_sure], others[is_sure]
        ones, others = ones[~is_sure], others[~is_sure]
        rows, firsts = np.unique(ones, return_index=True)
        for row, close in zip(rows, np.split(others, firsts[1:]), strict=False):
            near = self._settled(row, close)
            yield np.full(len(near), row), near

    def _settled(self, row: int, close: Ints) -> Ints:
        """Those of some close calls that are neighbours. One far point can make very many."""
        space, eps = self.start.space, self.start.eps
        gaps = space.between(np.array([row]), close)[0] - eps
        is_near, is_unsure = gaps < 0, np.abs(gaps) <= space.blur(eps)
        if is_unsure.any():
            distances, which = space.exactly(row, close[is_unsure])
            is_near[is_unsure] = np.array(list(map(self.is_near, distances)))[which]
        return np.asarray(close[is_near])

    def _measured(self, these: Ints, those: Ints) -> tuple[Floats, float, float]:
        """A table, and the values in it between which a pair is a close call."""
        space, eps = self.start.space, self.start.eps
        low, high = max(0, eps - space.blur(eps)), eps + space.blur(eps)
        scale = float(space.measure.unit.denominator)
        if space.metric != "euclidean" or high * scale > 1e150:
            return space.between(these, those), low, high
        xs, ys, error = self._factors
        return xs[these] @ ys[those].T, (low * scale) ** 2 - error, (high * scale) ** 2 + error

    @cached_property
    def _factors(self) -> tuple[Floats, Floats, float]:
        """Return two tables whose product is |x|² − 2 x·y + |y|², and a bound on its error.

        They hold the measure's coordinates, since `blur` allows for the rounding in just those.
        """
        points = self.start.space.measure.coordinates
        points = points - np.median(points, axis=0)
        squares, ones = np.square(points).sum(axis=1), np.ones(len(points))
        error = 8 * (points.shape[1] + 4) * EPSILON * float(squares.max())
        xs = np.column_stack([points, squares, ones])
        ys = np.column_stack([-2 * points, ones, squares])
        return xs, ys, error
