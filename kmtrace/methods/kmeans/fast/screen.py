"""The first filter of an assignment: a matrix product in single precision, with its error bound.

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
Candidates = tuple[Ints, Flags]  # some rows; and, k × those, which centroids could be the nearest

SINGLE_EPSILON = float(np.finfo(np.float32).eps)
FAR = 1e30  # a score that is never the least, and still finite
FLOOR = 1e-28  # taken off each score, for what underflow may add


class Screen:
    """A quick filter, in single precision, that rules out centroids which cannot be the nearest.

    It scores each pair by an estimate of its squared distance. Rounding alters a score by less than
    a share of |x|² + |c|². That share is taken off each, so a score is never above the true square.
    Lengths are in a unit that suits the data.
    """

    def __init__(self, points: Points) -> None:
        values = points.values
        n, d = values.shape
        self._points = points
        self.leads = Leads(n, power=2)
        self._all_rows = np.arange(n)
        self._origin = values[:: max(1, n // 256)].mean(axis=0)
        self._offset = hypot(*self._origin)
        self._unit = sqrt(np.vdot(values, values) / n) or 1.0
        self._relative_error = (1.5 * d + 12) * SINGLE_EPSILON
        self._table = np.empty((n, d + 2), dtype=np.float32)
        for some in blocks(n, d):
            centred = values[some] - self._origin
            centred *= -2 / self._unit
            self._table[some, :d] = centred
        self._squares = np.einsum("ij,ij->i", self._table[:, :d], self._table[:, :d]) / 4
        self._table[:, d] = self._squares * (1 - self._relative_error) - FLOOR
        self._table[:, d + 1] = 1 - self._relative_error
        self._mean_square = float(self._squares.mean())

    def candidates(self, placement: Placement, skipped: list[int]) -> Candidates:
        """Return the rows whose stored label may be wrong, and the centroids that may be nearest.

        The second is a k × rows table of flags. The `skipped` centroids take no part.
        """
        k, d = placement.values.shape
        share, unit = self._relative_error, self._unit
        centred = placement.values - self._origin
        squares = np.vecdot(centred, centred)
        radius = sqrt(max(squares.tolist())) / unit
        error = placement.most_error(self._points, self._offset + radius * unit) / unit
        if radius + error > 1e9 or share > 0.05:  # single precision can rule out nothing
            self.leads.forget()
            near = np.ones((k, len(self._all_rows)), dtype=bool)
            near[skipped] = False
            return self._all_rows, near

        centred /= unit
        weights = np.empty((k, d + 2), dtype=np.float32)
        weights[:, :d] = centred
        weights[:, d] = 1
        weights[:, d + 1] = squares / unit**2
        if skipped:
            weights[skipped, d + 1] = FAR

        # A score is short by at most 2 × share × (|x|² + |c|²). If some centroid is far out,
        # |c|² ≤ 2|x|² + 2|x − c|² is the better bound. Two errors in the coordinates add less to
        # a square than a share of it and 5 × error² / share.
        point_factor, centroid_term = (
            (1, radius**2) if radius**2 < 2 * self._mean_square else (3, 0)
        )
        fixed = 2 * share * centroid_term + 5 * error**2 / share + 2 * FLOOR

        rows = self.leads.due(centred, error)
        if not rows.size:
            return rows, np.empty((k, 0), dtype=bool)
        parts = []
        for some in blocks(len(rows), max(k, d // 16) // 2 + 1):  # a single is half a double
            shortfalls = self._squares.take(rows[some]) * (2 * share * point_factor) + fixed
            parts.append(self._candidates_in_block(weights, rows[some], shortfalls))
        if len(parts) == 1:
            return parts[0]
        return np.hstack([rows for rows, _ in parts]), np.hstack([near for _, near in parts])

    def _candidates_in_block(self, weights: Singles, rows: Ints, shortfalls: Singles) -> Candidates:
        """Score one block of rows; return those that may change cluster, with their candidates.

        `weights` has a row for each centroid, and `shortfalls` says how far each row's scores can
        be below its true squared distances. Most points stay with their centroid, so it is enough
        to compare that one with the best of the others. By how much it wins is stored in `leads`.
        """
        width = len(rows)
        growth = 1 / (1 - 6 * self._relative_error)  # for the error that grows with |x − c|²
        is_contiguous = rows[-1] - rows[0] == width - 1
        table = (
            self._table[rows[0] : rows[-1] + 1] if is_contiguous else self._table.take(rows, axis=0)
        )
        scores = _product(weights, table)

        cells = scores.ravel()
        own_cells = np.multiply(self.leads.labels.take(rows), width, dtype=np.intp)
        own_cells += self._all_rows[:width]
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
    """Return the matrix product `weights @ table.T`, in the quickest way for its shape."""
    k, width = weights.shape
    if width > 8 * k:
        return (table @ weights.T).T.copy()
    if width > 16:
        return weights @ table.T
    scores = np.empty((k, len(table)), dtype=np.float32)
    for some in blocks(len(table), weights.size // 3):  # too small to wake a second thread for
        np.matmul(weights, table[some].T, out=scores[:, some])
    return scores
