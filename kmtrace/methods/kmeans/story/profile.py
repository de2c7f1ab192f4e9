"""Statistics of a finished k-means run: what sets each cluster apart, and where a row fits in."""

from dataclasses import dataclass

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.metrics import Point
from kmtrace.engine.points import FEW_NUMBERS
from kmtrace.methods.kmeans.steps import Update

MOST = 5  # columns, neighbours or members in a list


@dataclass(frozen=True)
class Difference:
    """How far a cluster's centre is from the overall mean in one column, in the data's units."""

    column: int
    centre: float
    overall: float
    difference: float
    deviations: float  # the difference in the column's standard deviations


@dataclass(frozen=True)
class ClusterProfile:
    """One cluster's members, and the columns in which it differs most from the whole data."""

    cluster: int
    size: int
    members: list[int]
    differences: list[Difference]  # the largest first; by z-score if the run was standardized


@dataclass(frozen=True)
class Near:
    """An entry in a list of rows by distance: the row, its cluster and that distance."""

    row: int
    cluster: int
    distance: float


@dataclass(frozen=True)
class RowProfile:
    """One row's place in the clustering: its cluster, how central it is, and its neighbours."""

    row: int
    cluster: int
    distance: float  # to its centroid
    rank: int  # 1 if no member is nearer to the centroid
    differences: list[Difference]
    neighbours: list[Near]
    least_typical: list[Near]  # members, with their distances to the centroid


def profile_cluster(end: Update, cluster: int) -> ClusterProfile:
    """Return a cluster's members, and the columns in which its centre is farthest from the mean."""
    points, members = end.points, end.members(cluster)
    original = points.numbers
    shifted = original - original[0]  # keeps a constant column's differences at exactly 0
    overall, spread = shifted.mean(axis=0), shifted.std(axis=0)
    if end.conventions.centre == "mean":
        centre = shifted[members].mean(axis=0)
    else:
        centre = points.unscaled(end.centroids[[cluster]])[0] - original[0]
    gaps = centre - overall
    deviations = gaps / np.where(spread > 0, spread, 1)
    seen = gaps if points.raw is None else deviations
    columns = np.column_stack([original[0] + centre, original[0] + overall, gaps, deviations])
    largest = np.argsort(-np.abs(seen), kind="stable")[:MOST].tolist()
    differences = [Difference(column, *columns[column].tolist()) for column in largest]
    return ClusterProfile(cluster, len(members), members.tolist(), differences)


def profile_row(end: Update, row: int) -> RowProfile:
    """Return a row's cluster, its rank by distance to the centroid, and its nearest neighbours."""
    cluster = int(end.labels[row])
    members = end.members(cluster)
    others = np.delete(np.arange(len(end.points)), row)
    to_row = _distances(end, others, end.points.point(row))
    to_centre = _distances(end, members, end.rules.position(end.placement, cluster))

    def first(rows: Ints, distances: Floats, sign: int) -> list[Near]:
        """Return the few rows with the least distances (`sign` 1) or the greatest (−1)."""
        order = np.argsort(sign * distances, kind="stable")[:MOST]
        return [Near(int(rows[i]), int(end.labels[rows[i]]), float(distances[i])) for i in order]

    own = float(to_centre[members == row][0])
    return RowProfile(
        row,
        cluster,
        own,
        rank=int(np.sum(to_centre < own)) + 1,
        differences=profile_cluster(end, cluster).differences,
        neighbours=first(others, to_row, 1),
        least_typical=first(members, to_centre, -1),
    )


def _distances(end: Update, rows: Ints, to: Point) -> Floats:
    """Return the distances from some rows to a position.

    In a small table they are worked out exactly and then rounded, so that equal distances stay
    equal and are listed in the order of the rows.
    """
    rules = end.rules
    if end.points.values.size > FEW_NUMBERS:
        return rules.estimator.distances_to_exact(to, rows)
    return np.array([rules.distance(row, to) for row in rows.tolist()], dtype=float)
