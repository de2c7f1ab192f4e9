"""Compute whichever measures of a clustering its inputs allow, one kind at a time."""

from collections.abc import Iterator

import numpy as np

from kmtrace.engine.trace import Snapshot
from kmtrace.methods.score import fast
from kmtrace.methods.score.rules import ExternalMeasures, InternalMeasures
from kmtrace.methods.score.steps import Agreement, Information, Silhouettes, Squares, Start

FEW_POINTS = 30  # up to this many, the measures are worked out in exact fractions


def score(start: Start) -> Iterator[Snapshot]:
    """Yield the start, and then a snapshot for each kind of measure that the inputs allow."""
    yield start

    if start.space and start.labels is not None:
        rules = InternalMeasures(start.space, start.labels)
        if len(rules.members) > 1:
            yield _silhouettes(rules)
        if start.space.metric:
            yield _squares(rules)

    if start.table is not None:
        outside = ExternalMeasures(start.table)
        pairs = outside.pairs()
        yield Agreement(
            pairs=tuple(map(int, pairs)),
            rand=float(outside.rand(pairs)),
            adjusted_rand=float(outside.adjusted_rand(pairs)),
            jaccard=float(outside.jaccard(pairs)),
            f1=float(outside.f1(pairs)),
        )
        yield Information(float(outside.purity()), outside.entropy(), outside.nmi())


def _silhouettes(rules: InternalMeasures) -> Silhouettes:
    """Return the snapshot of every point's silhouette: exact for few points, else in doubles."""
    rows = range(len(rules.labels))
    if len(rows) > FEW_POINTS:
        a, b = fast.a_and_b(rules.space, rules.labels)
        scores = fast.silhouettes(a, b, rules.labels, rules.space.points.error)
        return Silhouettes(a, b, scores, float(scores.mean()))
    a = np.array([rules.a(row) for row in rows], dtype=float)
    b = np.array([rules.b(row) for row in rows], dtype=float)
    exact = [rules.point_silhouette(row) for row in rows]
    return Silhouettes(a, b, np.array(exact, dtype=float), float(rules.mean_silhouette(exact)))


def _squares(rules: InternalMeasures) -> Squares:
    """Return the snapshot of each cluster's within and between sums of squares."""
    if len(rules.labels) > FEW_POINTS:
        return Squares(*fast.sums_of_squares(rules.space.points.offsets, rules.labels))
    clusters = range(len(rules.members))
    withins = np.array([rules.within(j) for j in clusters], dtype=float)
    betweens = np.array([rules.between(j) for j in clusters], dtype=float)
    return Squares(withins, betweens)
