"""PAM for large tables. Doubles rule out most moves, and fractions choose among the rest."""

from fractions import Fraction
from functools import cached_property
from itertools import compress

import numpy as np

from kmtrace.engine.blocks import blocks
from kmtrace.engine.frozen import Flags, Floats, Ints
from kmtrace.engine.space import Space
from kmtrace.methods.pam.rules import Rules, swapped
from kmtrace.methods.pam.steps import Medoids

FEW_POINTS = 100  # up to this many, reported costs are exact even where no choice depends on it
DENOMINATOR = 10**240  # one denominator for a long sum of roots, or it would grow with each term


class FastRules(Rules):
    """PAM's rules for large tables: costs in doubles, with near ties decided in fractions."""

    def __init__(self, space: Space) -> None:
        super().__init__(space)
        self._costs: dict[frozenset[int], Fraction] = {}

    @cached_property
    def table(self) -> Floats:
        """The n × n table of distances between points, in doubles and in the user's units."""
        table = self.space.measure.table(squared=False)
        return np.divide(table, self.space.measure.unit.denominator, out=table)

    def _distances_from(self, medoids: Medoids) -> Floats:
        """Return the k × n table of distances from each medoid to each point, in doubles."""
        return self.space.between(np.array(medoids), np.array(self.rows))

    def labels(self, medoids: Medoids) -> Ints:
        """Return each point's cluster, that of its nearest medoid, deciding near ties exactly."""
        table = self._distances_from(medoids)
        labels = table.argmin(axis=0).astype(np.int32)
        least = table.min(axis=0)
        is_close = table <= least + 2 * self.space.error_bound(least)
        if not self.space.measure.keeps_order:
            for row in np.flatnonzero(is_close.sum(axis=0) > 1).tolist():
                labels[row] = self.nearest(row, medoids)[0]
        labels[list(medoids)] = range(len(medoids))
        return np.asarray(labels)

    def cost(self, medoids: Medoids) -> Fraction:
        """Return the total distance from each point to its nearest medoid, to 240 places.

        Costs are cached, and medoids that are copies of each other share one entry.
        """
        key = frozenset(self.space.measure.originals[list(medoids)].tolist())
        if key not in self._costs:
            labels = self.labels(medoids)
            total = 0
            for j, medoid in enumerate(medoids):
                distances, which = self.space.exactly(medoid, np.flatnonzero(labels == j))
                wholes = (x.numerator * DENOMINATOR // x.denominator for x in distances)
                total += sum(map(int.__mul__, wholes, np.bincount(which).tolist()))
            self._costs[key] = Fraction(total, DENOMINATOR)
        return self._costs[key]

    def rough_cost(self, medoids: Medoids) -> float:
        """Return the total distance from each point to its nearest medoid, in doubles."""
        return float(self._distances_from(medoids).min(axis=0).sum())

    def total(self, medoids: Medoids) -> float:
        """Return the cost of these medoids as a float: exact for few points, else in doubles."""
        return self.rough_cost(medoids) if len(self.rows) > FEW_POINTS else super().total(medoids)

    def change(self, before: Medoids, after: Medoids) -> float:
        """Return the change in cost between two sets of medoids, in doubles for many points."""
        if len(self.rows) > FEW_POINTS:
            return self.total(after) - self.total(before)
        return super().change(before, after)

    def cheapest(self, choices: list[Medoids]) -> list[Medoids]:
        """Return the sets of medoids that cost least, comparing only near ties in fractions."""
        is_left = self._may_be_least(np.array(list(map(self.rough_cost, choices))))
        left = list(compress(choices, is_left))
        return left if len(left) == 1 else super().cheapest(left)

    def additions(self, medoids: Medoids) -> list[Medoids]:
        """Return the sets with one more medoid that could cost least, judged in doubles."""
        least = self._distances_from(medoids).min(axis=0) if medoids else np.inf
        strips = blocks(len(self.rows), len(self.rows))
        costs = np.concatenate(
            [np.minimum(self.table[strip], least).sum(axis=1) for strip in strips]
        )
        costs[list(medoids)] = np.inf
        return [(*medoids, row) for row in np.flatnonzero(self._may_be_least(costs)).tolist()]

    def swaps(self, medoids: Medoids) -> list[Medoids]:
        """Return the sets with one medoid replaced that could cost least, judged in doubles."""
        found = np.argwhere(self._may_be_least(self.swap_costs(medoids)))
        return [swapped(medoids, j, row) for j, row in found.tolist()]

    def swap_costs(self, medoids: Medoids) -> Floats:
        """Return the k × n costs with each point in place of each medoid; infinite for a medoid.

        Every point goes to the newcomer if that is nearer. A point whose own medoid leaves pays
        more, up to its distance from the second nearest. So one pass serves all k medoids.
        """
        table = np.vstack([self._distances_from(medoids), np.full(len(self.rows), np.inf)])
        least, second = np.sort(table, axis=0)[:2]
        is_own = (table.argmin(axis=0)[:, None] == np.arange(len(medoids))).astype(float)
        costs = np.empty((len(medoids), len(self.rows)))
        for strip in blocks(len(self.rows), len(self.rows)):
            kept = np.minimum(self.table[strip], least)
            more = np.minimum(self.table[strip], second) - kept
            costs[:, strip] = kept.sum(axis=1) + (more @ is_own).T
        costs[:, list(medoids)] = np.inf
        return costs

    def _may_be_least(self, costs: Floats) -> Flags:
        """Return which of these rounded costs could be the least, allowing for rounding error."""
        least, size = costs.min(), len(self.rows)
        is_near = costs <= least + 2 * size * self.space.error_bound(least / size)
        return np.asarray(is_near & np.isfinite(costs))
