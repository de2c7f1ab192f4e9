"""Tables that lie far from the origin, on a small grid, so that ties abound."""

import random
from fractions import Fraction
from typing import NamedTuple

# The corner of the grid, and its step.
PLACES = {
    "thousandths": (["100000"], "0.002"),
    "seconds": (["1700000000"], "1"),
    "milliseconds": (["1700000000.123"], "0.001"),
    "microseconds": (["1700000000.123456"], "0.000001"),
    "GPS": (["43.073051", "-89.401230"], "0.000001"),
    "map metres": (["304512.37", "4771604.81"], "0.01"),
    "prices": (["12999999.99", "2500000.05", "-7000000.10"], "0.05"),
    "time and level": (["1700000000.1", "0.1"], "0.1"),
}


class Far(NamedTuple):
    points: list[tuple[Fraction, ...]]  # as typed
    corner: list[Fraction]
    step: Fraction
    draw: random.Random

    @property
    def table(self):
        return [list(map(float, point)) for point in self.points]

    @property
    def at_origin(self):
        """The same shape, moved to where doubles hold it well."""
        return [[float(x - c) for x, c in zip(p, self.corner, strict=True)] for p in self.points]

    def spot(self, low, high):
        return tuple(c + self.step * self.draw.randint(low, high) for c in self.corner)


def far_table(place, seed, rows):
    corner, step = PLACES[place]
    far = Far([], list(map(Fraction, corner)), Fraction(step), random.Random(f"{place} {seed}"))
    width = far.draw.choice([3, 4, 6]) * (3 if len(corner) == 1 else 1)
    far.points.extend(far.spot(0, width) for _ in range(rows - 2))
    far.points.extend([far.spot(0, 0), far.spot(width, width)])  # so that no column is constant
    return far
