"""Where a label goes in a figure, so that it covers as little as it can."""

from typing import NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats

# The directions in which to try a label, from the spot that it names, the best first.
BELOW = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, -2), (0, 2))
ABOVE = ((1, 1), (-1, 1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (0, -1), (0, 2), (0, -2))
RIGHT = ((1, 0),)


class LabelPlace(NamedTuple):
    """The position that was chosen for a label, and how good a position it is."""

    offset: tuple[float, float]  # from the spot to the middle of the label
    rank: int  # of its direction among those offered: 0 is the most wanted
    hidden: float  # the share of the label that covers something, or is off the axes


class Labeller:
    """A placer of labels on a figure's axes, which remembers the areas that are taken.

    All its lengths are in points, from the lower left corner of the axes.
    """

    def __init__(self, size: tuple[float, float]) -> None:
        self._size = np.array(size)
        self._taken = np.empty((0, 4))  # left, bottom, right, top

    def keep_clear(self, spots: Floats, radius: float) -> None:
        """Reserve a square around each of these n × 2 positions, so that labels avoid them."""
        self._taken = np.vstack([self._taken, np.hstack([spots - radius, spots + radius])])

    def place(
        self,
        spot: Floats,
        size: tuple[float, float],
        gap: float,
        directions: tuple[tuple[int, int], ...],
    ) -> LabelPlace:
        """Choose the direction from a spot in which a label covers least, and reserve its area."""
        half = np.array(size) / 2
        gaps = gap / np.sqrt(np.count_nonzero(directions, axis=1, keepdims=True))
        offsets = np.array(directions) * (half + gaps)
        boxes = np.hstack([spot + offsets - half, spot + offsets + half])
        outside = np.prod(size) - _overlaps(boxes, np.array([[0, 0, *self._size]]))
        hidden = (_overlaps(boxes, self._taken) + outside) / (np.prod(size) or 1)
        best = int(hidden.round(2).argmin())
        self._taken = np.vstack([self._taken, boxes[best]])
        return LabelPlace(
            (float(offsets[best, 0]), float(offsets[best, 1])), best, float(hidden[best])
        )


def _overlaps(boxes: Floats, others: Floats) -> Floats:
    """Return, for each box, the total area that it shares with the other boxes."""
    low = np.maximum(boxes[:, None, :2], others[:, :2])
    high = np.minimum(boxes[:, None, 2:], others[:, 2:])
    areas: Floats = (high - low).clip(0).prod(axis=2).sum(axis=1)
    return areas
