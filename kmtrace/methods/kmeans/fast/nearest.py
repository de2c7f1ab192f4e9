"""The kernel of the assignment: nearest centroids and farthest points, never decided by rounding.

Only the points that leads.py leaves open are measured. Three sieves, each finer and slower than the
last, see what the one before left in doubt: one matrix product in single precision, then distances
in doubles, then exact fractions.
"""

from functools import cache
from math import lcm

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.blocks import blocks, distinct
from kmtrace.engine.frozen import EPSILON, Flags, Floats, Ints, frozen
from kmtrace.engine.points import Points
from kmtrace.methods.kmeans.fast.screen import Screen, Unsure
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.rules import Nearest
from kmtrace.methods.kmeans.steps import Tie


class NearestSearch:
    """Finds nearest centroids, again and again, for one set of points."""

    def __init__(self, points: Points) -> None:
        self._points, self._screen = points, Screen(points)
        self._last: tuple[Placement, Nearest] | None = None

    def nearest(self, placement: Placement) -> Nearest:
        """Each point's nearest centroid, the smallest id in a tie; and the ties."""
        if self._last and (orphan := _repaired(*self._last, placement)) is not None:
            labels, ties = _after_repair(self._points, placement, orphan, self._last[1])
        else:
            labels, ties = self._among_all(placement)
        self._last = placement, (frozen(labels), ties)
        return self._last[1]

    def _among_all(self, placement: Placement) -> Nearest:
        """Of centroids on one spot only the first is measured. Its twins tie wherever it wins."""
        leads, twins = self._screen.leads, placement.twins(self._points)
        if twins:
            leads.forget()
        tied = self._measure(placement, twins)
        if twins:
            leads.forget()  # no lead was measured against them
        for first, ids in twins.items():
            tied = dict.fromkeys(np.flatnonzero(leads.labels == first).tolist(), ids) | tied
        return leads.labels, tuple(Tie(row, tied[row]) for row in sorted(tied))

    def _measure(
        self, placement: Placement, twins: dict[int, tuple[int, ...]]
    ) -> dict[int, tuple[int, ...]]:
        """Brings the labels up to date. Returns each tied point's nearest centroids."""
        labels, skipped = self._screen.leads.labels, [j for ids in twins.values() for j in ids[1:]]
        rows, near = _settle(labels, *self._screen.sift(placement, skipped))
        for sieve in (_sieve_in_doubles, _sieve_exactly):
            if rows.size:
                rows, near = _settle(labels, rows, sieve(self._points, placement, rows, near))
        if not rows.size:
            return {}
        patterns, which = distinct(*near)
        winners = (np.flatnonzero(pattern).tolist() for pattern in patterns)
        rivals = [tuple(sorted(i for j in ids for i in twins.get(j, [j]))) for ids in winners]
        return {row: rivals[i] for row, i in zip(rows.tolist(), which.tolist(), strict=True)}


def _settle(labels: Ints, rows: Ints, near: Flags) -> Unsure:
    """Labels each row with its first near centroid. Returns those that have more than one."""
    labels[rows] = near.argmax(axis=0)
    if np.count_nonzero(near) == len(rows):
        return rows[:0], near[:, :0]
    (in_doubt,) = (near.sum(axis=0) > 1).nonzero()
    return rows.take(in_doubt), near.take(in_doubt, axis=1)


def _repaired(before: Placement, found: Nearest, now: Placement) -> int | None:
    """The centroid that had no point and has moved onto one, if nothing else has changed."""
    if len(now) != len(before) or now.on_point == before.on_point:
        return None
    has_moved = (now.values != before.values).any(axis=1)
    moved = [j for j, row in enumerate(now.on_point) if row != before.on_point[j] or has_moved[j]]
    is_alone = len(moved) == 1 and now.means_of is before.means_of
    return moved[0] if is_alone and moved[0] not in found[0] else None


def _after_repair(points: Points, placement: Placement, orphan: int, before: Nearest) -> Nearest:
    """Each point chooses between the centroid that it had and the one that moved."""
    labels, rows = before[0].copy(), np.arange(len(points))
    rivals = np.full(len(points), orphan)
    own_least, own_most = _distance_bounds(points, placement, rows, labels)
    least, most = _distance_bounds(points, placement, rows, rivals)
    is_nearer = most < own_least
    close = np.flatnonzero(~is_nearer & (least <= own_most))
    both = np.append(labels[close], rivals[close])
    own, new = _exact_squares(points, placement, np.tile(close, 2), both).reshape(2, -1)
    is_nearer[close] = new < own

    without = cache(lambda ids: tuple(j for j in ids if j != orphan))
    tied = {row: without(ids) for row, ids in before[1] if not is_nearer[row]}
    labels[is_nearer] = orphan
    for row in close[new == own].tolist():
        tied[row] = tuple(sorted([*tied.get(row, [int(labels[row])]), orphan]))
        labels[row] = tied[row][0]
    return labels, tuple(Tie(row, tied[row]) for row in sorted(tied) if len(tied[row]) > 1)


def _sieve_in_doubles(points: Points, placement: Placement, rows: Ints, near: Flags) -> Flags:
    centroids, columns = np.nonzero(near)
    least, most = np.full(near.shape, np.inf), np.full(near.shape, np.inf)
    least[near], most[near] = _distance_bounds(points, placement, rows[columns], centroids)
    still_near: Flags = least <= most.min(axis=0)
    return still_near


def _sieve_exactly(points: Points, placement: Placement, rows: Ints, near: Flags) -> Flags:
    centroids, columns = np.nonzero(near)
    distances = np.full(near.shape, np.inf, dtype=object)
    distances[near] = _exact_squares(points, placement, rows[columns], centroids)
    nearest: Flags = distances == distances.min(axis=0)
    return nearest


def farthest_points(points: Points, placement: Placement, labels: Ints) -> tuple[int, ...]:
    """The point that is farthest from its own centroid, and any that are exactly as far."""
    least, most = _distance_bounds(points, placement, np.arange(len(points)), labels)
    rows = np.flatnonzero(most >= least.max())
    if len(rows) > 1:
        squares = _exact_squares(points, placement, rows, labels[rows])
        rows = rows[squares == squares.max()]
    return tuple(rows.tolist())


def _distance_bounds(
    points: Points, placement: Placement, rows: Ints, centroids: Ints
) -> tuple[Floats, Floats]:
    """The least and the most that the true distance from rows[i] to centroids[i] can be."""
    distances = np.empty(len(rows))
    for block in blocks(len(rows), points.dimensions):
        gaps = points.values[rows[block]] - placement.values[centroids[block]]
        distances[block] = np.sqrt(np.vecdot(gaps, gaps))
    errors = (points.dimensions + 4) * EPSILON * distances + placement.errors(points)[centroids]
    return distances - errors, distances + errors


def _exact_squares(
    points: Points, placement: Placement, rows: Ints, centroids: Ints
) -> NDArray[np.object_]:
    """The squared distance from rows[i] to centroids[i], as numerators over one denominator."""
    parts = []
    for centroid in set(centroids.tolist()):
        position = placement.exact(centroid, points)
        pairs = np.flatnonzero(centroids == centroid)
        for block in blocks(len(pairs), points.dimensions):
            gaps = points.exact(rows[pairs[block]]).minus(position)
            parts.append((pairs[block], gaps.squared_lengths()))
    squares, below = np.zeros(len(rows), dtype=object), lcm(*(p.denominator for _, p in parts))
    for pairs, part in parts:
        squares[pairs] = part.numerators * (below // part.denominator)
    return squares
