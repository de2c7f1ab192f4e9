"""Which points can have changed cluster, by Hamerly's bound. Only those are measured again.

A point's lead is how much nearer its own centroid is than the next. When the centroids move, it
loses at most what those two moved, and so at most the two longest moves together.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.frozen import Floats, Ints

MOST_LEAD = 1e30  # leads are kept in single precision


class Leads:
    """Each point's label and lead, kept between iterations to skip points that cannot change.

    A point's lead is how much nearer its own centroid is than the next nearest (Hamerly's bound).
    """

    def __init__(self, points: int, power: int) -> None:
        """Set up for this many points. `power` is 2 for Euclidean distance, and 1 for Manhattan."""
        self.labels = np.zeros(points, dtype=np.int32)
        self._power = power
        self._all = np.arange(points)
        self._centroids: Floats | None = None
        self._loss = 0.0  # all that a lead may have lost since the start

        # The loss at which each point's lead is used up. `nonzero` is twice as quick on flags of
        # which over a tenth are set, so some spare places are always due.
        self._spare = points // 8 + 1
        self._lasts_until = np.full(points + self._spare, -np.inf, dtype=np.float32)

    def forget(self) -> None:
        """Discard the stored bounds, so that every point is measured next time."""
        self._centroids = None

    def due(self, centroids: Floats, error: float) -> Ints:
        """Record the centroids' new positions, and return the rows whose label may have changed.

        `error` bounds the rounding error in a distance to a centroid.
        """
        before, self._centroids = self._centroids, centroids
        if before is None or before.shape != centroids.shape:
            self._loss = 0.0
            self.labels[:] = 0
            return self._all
        shifts = centroids - before
        powers = np.vecdot(shifts, shifts) if self._power == 2 else abs(shifts).sum(axis=1)
        longest = sum([power ** (1 / self._power) for power in sorted(powers.tolist())[-2:]])
        self._loss = (self._loss + longest + 1e-30) * (1 + 1e-9)  # rounded well up
        limit = min((self._loss + 2 * error) * (1 + 1e-6), MOST_LEAD * 1e8)
        rows = (self._lasts_until <= limit).nonzero()[0][: -self._spare]
        if len(rows) < 0.55 * len(self._all):  # picking them out costs too
            return rows
        self._loss = 0.0
        return self._all

    def measured(self, rows: Ints, leads: NDArray[np.floating[Any]]) -> None:
        """Store how much nearer each of these rows is to its own centroid than to the next.

        A row whose lead is not positive will be measured again next time.
        """
        self._lasts_until[rows] = leads + self._loss
