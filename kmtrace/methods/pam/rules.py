"""PAM's rules, in exact fractions: the cost of a set of medoids, and the moves to other sets.

A run uses fast.py, which overrides these rules and gets the same answers sooner. The students'
mistakes in sheet/mistakes.py are subclasses too.
"""

from fractions import Fraction

import numpy as np

from kmtrace.engine.frozen import Ints
from kmtrace.engine.metrics import smallest, total
from kmtrace.engine.space import Space
from kmtrace.methods.pam.steps import Medoids


class Rules:
    """PAM's definitions: how points are assigned, what medoids cost, and which moves are tried."""

    def __init__(self, space: Space) -> None:
        self.space, self.rows = space, range(len(space))

    def distance(self, a: int, b: int) -> Fraction:
        return self.space.distance(a, b)

    def nearest(self, row: int, medoids: Medoids) -> list[int]:
        """Return the clusters whose medoids are nearest to a point: several, if they tie.

        A medoid always belongs to its own cluster.
        """
        if row in medoids:
            return [medoids.index(row)]
        return smallest([self.distance(row, medoid) for medoid in medoids])

    def labels(self, medoids: Medoids) -> Ints:
        """Return each point's cluster: that of its nearest medoid, or the first in a tie."""
        return np.array([self.nearest(row, medoids)[0] for row in self.rows], dtype=np.int32)

    def cost_of(self, medoids: Medoids, labels: Ints) -> Fraction:
        """Return the total distance from each point to the medoid that its label names."""
        return total([self.distance(row, medoids[j]) for row, j in enumerate(labels.tolist())])

    def cost(self, medoids: Medoids) -> Fraction:
        """Return the total distance from each point to its nearest medoid."""
        return self.cost_of(medoids, self.labels(medoids))

    def total(self, medoids: Medoids) -> float:
        """Return the cost of these medoids as a float, for a snapshot to store."""
        return float(self.cost(medoids))

    def change(self, before: Medoids, after: Medoids) -> float:
        """Return the change in cost from one set of medoids to another; negative if it falls."""
        return float(self.cost(after) - self.cost(before))

    def additions(self, medoids: Medoids) -> list[Medoids]:
        """Return every set of medoids that results from adding one more point to these."""
        return [(*medoids, row) for row in self.rows if row not in medoids]

    def swaps(self, medoids: Medoids) -> list[Medoids]:
        """Return every set of medoids that results from replacing one by another point."""
        others = [row for row in self.rows if row not in medoids]
        return [swapped(medoids, j, row) for j in range(len(medoids)) for row in others]

    def cheapest(self, choices: list[Medoids]) -> list[Medoids]:
        """Return the set of medoids that costs least and all that tie with it, in their order."""
        return [choices[place] for place in smallest(list(map(self.cost, choices)))]


def swapped(medoids: Medoids, cluster: int, row: int) -> Medoids:
    """Return the medoids with one cluster's medoid replaced by the point in this row."""
    return (*medoids[:cluster], row, *medoids[cluster + 1 :])
