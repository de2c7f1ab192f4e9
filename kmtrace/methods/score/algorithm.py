"""The measures of a clustering, one kind at a time: whichever its inputs allow."""

from collections.abc import Iterator

import numpy as np

from kmtrace.engine.trace import Snapshot
from kmtrace.methods.score import fast
from kmtrace.methods.score.rules import Inside, Outside
from kmtrace.methods.score.steps import Agreement, Information, Silhouettes, Squares, Start

FEW_POINTS = 30  # that are worked in fractions


def score(start: Start) -> Iterator[Snapshot]:
    yield start

    if start.space and start.labels is not None:
        rules = Inside(start.space, start.labels)
        if len(rules.members) > 1:
            yield _silhouettes(rules)
        if start.space.metric:
            yield _squares(rules)

    if start.table is not None:
        outside = Outside(start.table)
        pairs = outside.pairs()
        indices = outside.rand, outside.adjusted_rand, outside.jaccard, outside.f1
        yield Agreement(tuple(map(int, pairs)), *(float(index(pairs)) for index in indices))
        yield Information(float(outside.purity()), outside.entropy(), outside.nmi())


def _silhouettes(rules: Inside) -> Silhouettes:
    rows = range(len(rules.labels))
    if len(rows) > FEW_POINTS:
        a, b = fast.a_and_b(rules.space, rules.labels)
        scores = fast.silhouettes(a, b, rules.labels, rules.space.points.error)
        return Silhouettes(a, b, scores, float(scores.mean()))
    exact = [list(map(rule, rows)) for rule in (rules.a, rules.b, rules.point_silhouette)]
    a, b, scores = np.array(exact, dtype=float)
    return Silhouettes(a, b, scores, float(rules.mean_silhouette(exact[2])))


def _squares(rules: Inside) -> Squares:
    if len(rules.labels) > FEW_POINTS:
        return Squares(*fast.sums_of_squares(rules.space.points.offsets, rules.labels))
    clusters = range(len(rules.members))
    exact = [list(map(rule, clusters)) for rule in (rules.within, rules.between)]
    return Squares(*np.array(exact, dtype=float))
