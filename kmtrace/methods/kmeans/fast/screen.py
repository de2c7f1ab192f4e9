"""The first sieve of an assignment: a matrix product in single precision, with its error bound.

|x − c|² is |x|² − 2 x·c + |c|². With |x|² and a 1 after each point's coordinates, and a 1 and |c|²
after each centroid's, one product gives that score for every pair.
"""

from math import hypot, sqrt

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.blocks import blocks
from kmtrace.engine.frozen import Flags, Ints
from kmtrace.engine.points import Points
from kmtrace.methods.kmeans.fast.leads import Leads
from kmtrace.methods.kmeans.placement import Placement

Singles = NDArray[np.float32]
Unsure = tuple[Ints, Flags]  # some rows; and, k × those, which centroids could be the nearest

SINGLE_EPSILON = float(np.finfo(np.float32).eps)
FAR = 1e30  # a score that is never the least, and still finite
FLOOR = 1e-28  # taken off each score, for what underflow may add


class Screen:
    """Rounding alters a score by less than a share of |x|² + |c|². That share is taken off each,
    so a score is never above the true square. Lengths are in a unit that suits the data."""

    def __init__(self, points: Points) -> None:
        values, (n, d) = points.values, points.values.shape
        self._points, self.leads, self._places = points, Leads(n, power=2), np.arange(n)
        self._origin = values[:: max(1, n // 256)].mean(axis=0)
        self._offset, self._unit = hypot(*self._origin), sqrt(np.vdot(values, values) / n) or 1.0
        self._share = (1.5 * d + 12) * SINGLE_EPSILON
        self._table = np.empty((n, d + 2), dtype=np.float32)
        for some in blocks(n, d):
            centred = values[some] - self._origin
            centred *= -2 / self._unit
            self._table[some, :d] = centred
        self._squares = np.einsum("ij,ij->i", self._table[:, :d], self._table[:, :d]) / 4
        self._table[:, d] = self._squares * (1 - self._share) - FLOOR
        self._table[:, d + 1], self._usual_square = 1 - self._share, float(self._squares.mean())

    def sift(self, placement: Placement, skipped: list[int]) -> Unsure:
        """The rows whose label in `leads` may be wrong. The `skipped` centroids take no part."""
        (k, d), share, unit = placement.values.shape, self._share, self._unit
        centred = placement.values - self._origin
        squares = np.vecdot(centred, centred)
        reach = sqrt(max(squares.tolist())) / unit
        error = placement.most_error(self._points, self._offset + reach * unit) / unit
        if reach + error > 1e9 or share > 0.05:  # single precision can rule out nothing
            self.leads.forget()
            near = np.ones((k, len(self._places)), dtype=bool)
            near[skipped] = False
            return self._places, near

        centred /= unit
        weights = np.empty((k, d + 2), dtype=np.float32)
        weights[:, :d], weights[:, d], weights[:, d + 1] = centred, 1, squares / unit**2
        if skipped:
            weights[skipped, d + 1] = FAR

        # A score is short by at most 2 × share × (|x|² + |c|²). If some centroid is far out,
        # |c|² ≤ 2|x|² + 2|x − c|² is the better bound. Two errors in the coordinates add less to
        # a square than a share of it and 5 × error² / share.
        of_x, of_c = (1, reach**2) if reach**2 < 2 * self._usual_square else (3, 0)
        fixed = 2 * share * of_c + 5 * error**2 / share + 2 * FLOOR

        rows, parts = self.leads.due(centred, error), []
        if not rows.size:
            return rows, np.empty((k, 0), dtype=bool)
        for some in blocks(len(rows), max(k, d // 16) // 2 + 1):  # a single is half a double
            shortfalls = self._squares.take(rows[some]) * (2 * share * of_x) + fixed
            parts.append(self._sifted(weights, rows[some], shortfalls))
        if len(parts) == 1:
            return parts[0]
        return np.hstack([rows for rows, _ in parts]), np.hstack([near for _, near in parts])

    def _sifted(self, weights: Singles, rows: Ints, shortfalls: Singles) -> Unsure:
        """Most points stay with their centroid, so it is enough to compare it with all others."""
        width, growth = len(rows), 1 / (1 - 6 * self._share)  # for the terms in |x − c|² above
        is_run = rows[-1] - rows[0] == width - 1
        table = self._table[rows[0] : rows[-1] + 1] if is_run else self._table.take(rows, axis=0)
        scores = _product(weights, table)

        cells = scores.ravel()
        own_cells = np.multiply(self.leads.labels.take(rows), width, dtype=np.intp)
        own_cells += self._places[:width]
        own = cells.take(own_cells)
        cells[own_cells] = FAR
        leads = np.sqrt(np.maximum(np.minimum.reduce(scores), 0))
        leads -= np.sqrt((own + shortfalls) * growth)
        self.leads.measured(rows, leads)

        (unsure,) = (leads <= 0).nonzero()
        cells[own_cells.take(unsure)] = own.take(unsure)
        scores = scores.take(unsure, axis=1)
        most = (np.minimum.reduce(scores) + shortfalls.take(unsure)) * growth
        return rows.take(unsure), scores <= most


def _product(weights: Singles, table: Singles) -> Singles:
    """k × rows, in the quickest way for its shape."""
    k, width = weights.shape
    if width > 8 * k:
        return (table @ weights.T).T.copy()
    if width > 16:
        return weights @ table.T
    scores = np.empty((k, len(table)), dtype=np.float32)
    for some in blocks(len(table), weights.size // 3):  # too small to wake a second thread for
        np.matmul(weights, table[some].T, out=scores[:, some])
    return scores
