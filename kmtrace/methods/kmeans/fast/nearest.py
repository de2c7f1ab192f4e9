"""The assignment step at speed: nearest centroids and farthest points by Euclidean distance.

Rounding never decides the answer. Only the points that leads.py leaves open are measured. Three
filters, each more precise and slower than the last, take what the one before left undecided: one
matrix product in single precision, then distances in doubles, then exact fractions.

Throughout, `near` is a k × rows table of flags: which centroids could still be a row's nearest.
"""

from functools import cache
from math import lcm

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.blocks import blocks, distinct
from kmtrace.engine.frozen import EPSILON, Flags, Floats, Ints, frozen
from kmtrace.engine.points import Points
from kmtrace.methods.kmeans.fast.screen import Candidates, Screen
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.rules import Nearest
from kmtrace.methods.kmeans.steps import Tie


class NearestSearch:
    """A search for each point's nearest centroid that reuses its work from call to call."""

    def __init__(self, points: Points) -> None:
        self._points = points
        self._screen = Screen(points)
        self._last: tuple[Placement, Nearest] | None = None

    def nearest(self, placement: Placement) -> Nearest:
        """Return each point's nearest centroid, and the ties. The smaller id wins a tie."""
        if self._last and (orphan := _repaired_centroid(*self._last, placement)) is not None:
            labels, ties = _nearest_after_repair(self._points, placement, orphan, self._last[1])
        else:
            labels, ties = self._search_all(placement)
        self._last = placement, (frozen(labels), ties)
        return self._last[1]

    def _search_all(self, placement: Placement) -> Nearest:
        """Return each point's nearest centroid and the ties, considering every centroid.

        Of centroids on one spot only the first is measured. The others tie wherever it wins.
        """
        leads = self._screen.leads
        twins = placement.twins(self._points)
        if twins:
            leads.forget()
        tied = self._update_labels(placement, twins)
        if twins:
            leads.forget()  # no lead was measured against them
        for first, ids in twins.items():
            tied = dict.fromkeys(np.flatnonzero(leads.labels == first).tolist(), ids) | tied
        return leads.labels, tuple(Tie(row, tied[row]) for row in sorted(tied))

    def _update_labels(
        self, placement: Placement, twins: dict[int, tuple[int, ...]]
    ) -> dict[int, tuple[int, ...]]:
        """Bring the stored labels up to date, and return each tied point's nearest centroids.

        `twins` has the groups of centroids that share a spot.
        """
        labels = self._screen.leads.labels
        skipped = [j for ids in twins.values() for j in ids[1:]]
        rows, near = _label_rows(labels, *self._screen.candidates(placement, skipped))
        for narrow in (_filter_in_doubles, _filter_exactly):
            if rows.size:
                rows, near = _label_rows(labels, rows, narrow(self._points, placement, rows, near))
        if not rows.size:
            return {}
        patterns, which = distinct(*near)
        winners = (np.flatnonzero(pattern).tolist() for pattern in patterns)
        rivals = [tuple(sorted(i for j in ids for i in twins.get(j, [j]))) for ids in winners]
        return {row: rivals[i] for row, i in zip(rows.tolist(), which.tolist(), strict=True)}


def _label_rows(labels: Ints, rows: Ints, near: Flags) -> Candidates:
    """Label each row with its first candidate centroid, and return the rows that have several.

    `near` flags the candidates, k × rows. The flags of the returned rows are returned with them.
    """
    labels[rows] = near.argmax(axis=0)
    if np.count_nonzero(near) == len(rows):
        return rows[:0], near[:, :0]
    (undecided,) = (near.sum(axis=0) > 1).nonzero()
    return rows.take(undecided), near.take(undecided, axis=1)


def _repaired_centroid(before: Placement, found: Nearest, now: Placement) -> int | None:
    """Return the empty centroid that has moved onto a point, if that is all that has changed.

    Otherwise return None. `found` is the assignment to the centroids `before`.
    """
    if len(now) != len(before) or now.on_point == before.on_point:
        return None
    has_moved = (now.values != before.values).any(axis=1)
    moved = [j for j, row in enumerate(now.on_point) if row != before.on_point[j] or has_moved[j]]
    is_alone = len(moved) == 1 and now.means_of is before.means_of
    labels, _ = found
    return moved[0] if is_alone and moved[0] not in labels else None


def _nearest_after_repair(
    points: Points, placement: Placement, orphan: int, before: Nearest
) -> Nearest:
    """Return the new labels and ties after one empty centroid, `orphan`, has moved onto a point.

    Each point only has to choose between the centroid that it had `before` and the one that moved.
    """
    labels_before, ties_before = before
    labels = labels_before.copy()
    rows = np.arange(len(points))
    rivals = np.full(len(points), orphan)
    own_least, own_most = _distance_bounds(points, placement, rows, labels)
    least, most = _distance_bounds(points, placement, rows, rivals)
    is_nearer = most < own_least
    close = np.flatnonzero(~is_nearer & (least <= own_most))
    both = np.append(labels[close], rivals[close])
    own, new = _exact_squares(points, placement, np.tile(close, 2), both).reshape(2, -1)
    is_nearer[close] = new < own

    without = cache(lambda ids: tuple(j for j in ids if j != orphan))
    tied = {row: without(ids) for row, ids in ties_before if not is_nearer[row]}
    labels[is_nearer] = orphan
    for row in close[new == own].tolist():
        tied[row] = tuple(sorted([*tied.get(row, [int(labels[row])]), orphan]))
        labels[row] = tied[row][0]
    return labels, tuple(Tie(row, tied[row]) for row in sorted(tied) if len(tied[row]) > 1)


def _filter_in_doubles(points: Points, placement: Placement, rows: Ints, near: Flags) -> Flags:
    """Narrow `near`, the k × rows flags of possible nearest centroids, by distances in doubles."""
    centroids, columns = np.nonzero(near)
    least, most = np.full(near.shape, np.inf), np.full(near.shape, np.inf)
    least[near], most[near] = _distance_bounds(points, placement, rows[columns], centroids)
    still_near: Flags = least <= most.min(axis=0)
    return still_near


def _filter_exactly(points: Points, placement: Placement, rows: Ints, near: Flags) -> Flags:
    """Narrow `near`, the k × rows flags of possible nearest centroids, to the exactly nearest."""
    centroids, columns = np.nonzero(near)
    distances = np.full(near.shape, np.inf, dtype=object)
    distances[near] = _exact_squares(points, placement, rows[columns], centroids)
    nearest: Flags = distances == distances.min(axis=0)
    return nearest


def farthest_points(points: Points, placement: Placement, labels: Ints) -> tuple[int, ...]:
    """Return the point that is farthest from its own centroid, and any that are exactly as far."""
    least, most = _distance_bounds(points, placement, np.arange(len(points)), labels)
    rows = np.flatnonzero(most >= least.max())
    if len(rows) > 1:
        squares = _exact_squares(points, placement, rows, labels[rows])
        rows = rows[squares == squares.max()]
    return tuple(rows.tolist())


def _distance_bounds(
    points: Points, placement: Placement, rows: Ints, centroids: Ints
) -> tuple[Floats, Floats]:
    """Return lower and upper bounds on the true distance from each rows[i] to centroids[i]."""
    distances = np.empty(len(rows))
    for block in blocks(len(rows), points.dimensions):
        gaps = points.values[rows[block]] - placement.values[centroids[block]]
        distances[block] = np.sqrt(np.vecdot(gaps, gaps))
    errors = (points.dimensions + 4) * EPSILON * distances + placement.errors(points)[centroids]
    return distances - errors, distances + errors


def _exact_squares(
    points: Points, placement: Placement, rows: Ints, centroids: Ints
) -> NDArray[np.object_]:
    """Return each squared distance from rows[i] to centroids[i], times one common denominator."""
    parts = []
    for centroid in set(centroids.tolist()):
        position = placement.exact(centroid, points)
        pairs = np.flatnonzero(centroids == centroid)
        for block in blocks(len(pairs), points.dimensions):
            gaps = points.exact(rows[pairs[block]]).minus(position)
            parts.append((pairs[block], gaps.squared_lengths()))
    denominator = lcm(*(part.denominator for _, part in parts))
    squares = np.zeros(len(rows), dtype=object)
    for pairs, part in parts:
        squares[pairs] = part.numerators * (denominator // part.denominator)
    return squares
