"""Silhouettes and sums of squares in doubles, with no n × n table."""

import numpy as np

from kmtrace.engine.blocks import blocks
from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.space import Space

ROUNDING = 1e-13  # of a mean distance in doubles, relative to its size


def a_and_b(space: Space, labels: Ints) -> tuple[Floats, Floats]:
    """Of each point. The labels run from 0, with no gap."""
    order, sizes = labels.argsort(kind="stable"), np.bincount(labels)
    firsts, (a, b) = sizes.cumsum() - sizes, np.empty((2, len(labels)))
    for some in blocks(len(labels), len(labels), roomy=True):
        rows = order[some]
        totals = np.add.reduceat(space.between(rows, order), firsts, axis=1)
        a[rows], b[rows] = from_totals(totals, labels[rows], sizes)
    return a, b


def from_totals(totals: Floats, labels: Ints, sizes: Ints) -> tuple[Floats, Floats]:
    """The a and b of some points, from each one's total distance to each cluster."""
    own, means = (np.arange(len(labels)), labels), totals / sizes
    means[own] = np.inf
    return totals[own] / np.maximum(1, sizes[labels] - 1), means.min(axis=1)


def silhouettes(a: Floats, b: Floats, labels: Ints, error: float = 0.0) -> Floats:
    """Return each point's silhouette. It is 0 where a and b differ only by rounding, or by the
    `error` that z-scores add to a distance."""
    differ = np.abs(b - a) > (ROUNDING + error) * np.maximum(a, b)
    is_counted = (np.bincount(labels)[labels] > 1) & differ
    return np.asarray(np.divide(b - a, np.maximum(a, b), np.zeros(len(a)), where=is_counted))


def sums_of_squares(points: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """Within and between, for each cluster."""
    points, sizes = points - points[0], np.bincount(labels)
    centres = np.transpose([np.bincount(labels, column) / sizes for column in points.T])
    within = np.bincount(labels, np.square(points - centres[labels]).sum(axis=1))
    return np.asarray(within, float), sizes * np.square(centres - points.mean(axis=0)).sum(axis=1)
