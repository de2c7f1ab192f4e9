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
    def __init__(self, points: int, power: int) -> None:
        """`power` is that of the norm: 2 for Euclidean distance, and 1 for Manhattan."""
        self.labels = np.zeros(points, dtype=np.int32)
        self._power, self._all = power, np.arange(points)
        self._centroids: Floats | None = None
        self._loss = 0.0  # all that a lead may have lost since the start

        # The loss at which each point's lead is used up. `nonzero` is twice as quick on flags of
        # which over a tenth are set, so some spare places are always due.
        self._spare = points // 8 + 1
        self._lasts_until = np.full(points + self._spare, -np.inf, dtype=np.float32)

    def forget(self) -> None:
        self._centroids = None

    def due(self, centroids: Floats, error: float) -> Ints:
        """The rows to measure, now that the centroids are here, give or take the `error`."""
        before, self._centroids = self._centroids, centroids
        if before is None or before.shape != centroids.shape:
            self._loss, self.labels[:] = 0.0, 0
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
        """A lead that is not positive is used up already, so that row is due next time."""
        self._lasts_until[rows] = leads + self._loss
