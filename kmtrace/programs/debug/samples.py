"""The inputs on which a program is tried."""

from dataclasses import dataclass

import numpy as np

from kmtrace.engine.frozen import Floats

LARGE = 3000  # so that distances pass 9,999 and stay below 999,999

# Each kind of input, as it completes "It is right on decimals, but not on …".
TRAITS = {
    "plain": "decimals",
    "integers": "whole numbers",
    "duplicates": "data with equal points",
    "large": "points that lie far apart",
    "ties": "data with ties",
    "outlier": "data with an outlier",
    "own": "your table",
}


@dataclass(frozen=True, eq=False)
class Sample:
    """One input: some points, a number of clusters, and a seed for the program's random numbers."""

    points: Floats
    k: int
    trait: str = "plain"  # one of TRAITS. Whole numbers go to the program as integers.
    seed: int = 0


def scattered(n: int, d: int, trait: str, seed: int, low: float) -> Floats:
    """Return n points that have this trait and no plain clusters, in a box from `low` up."""
    random = np.random.RandomState(seed)
    if trait == "ties":
        side = max(2, int(np.ceil((1.5 * n) ** (1 / d))))
        places = np.unravel_index(random.choice(side**d, n, replace=False), (side,) * d)
        return np.array(np.transpose(places) + 1, dtype=float)
    points = random.uniform(low, low + 20, (n, d)).round(1)
    if trait == "duplicates":
        rows = random.permutation(n)
        copies = 1 + (n > 6) * (seed % 2) + 2 * (n > 12)
        points[rows[:copies]] = points[rows[-copies:]]
    if trait == "outlier":  # so that a cluster comes to have just one point
        points[0] += 45
    if trait == "integers":
        points = np.round(3 * points)
    return np.array(points * LARGE + 0.5 if trait == "large" else points, dtype=float)
