"""Judging a student's EM by its results, where none of its responsibilities were seen."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.methods.gmm.mixture import Mixture
from kmtrace.methods.gmm.rules import Settings
from kmtrace.methods.gmm.sheet.mistakes import Formulas
from kmtrace.programs.debug.examiner import Judgement
from kmtrace.programs.debug.run import Run


def by_results(run: Run, points: Floats) -> Judgement:
    arrays = [x for value in run.results for x in value.arrays.values() if np.isfinite(x).all()]
    if any(_is_fixed(points, *found) for found in _mixtures(arrays, points.shape[1])):
        note = "Only its results could be judged. They are ones at which EM stops."
        return Judgement(True, notes=(note,), is_understood=True)
    return Judgement()


def _mixtures(arrays: list[Floats], d: int) -> Iterator[tuple[str, Mixture]]:
    """Each that the arrays could be, with the shape of its covariances."""
    lists = (x for x in arrays if x.ndim == 1 and len(x) > 1)
    for weights in (x for x in lists if x.min() > 0 and np.isclose(x.sum(), 1)):
        k = len(weights)
        means = [x.reshape(k, d) for x in arrays if x.size == k * d]
        spreads = [("full", x.reshape(k, d, d)) for x in arrays if x.size == k * d * d]
        for size, shape in ((k * d, "diag"), (k, "spherical")):
            given = [x.reshape(k, -1, 1) for x in arrays if x.size == size]
            spreads += [(shape, x**power * np.eye(d)) for x in given for power in (1, 2)]
        for centres, (shape, covariances) in product(means, spreads):
            if (covariances.diagonal(0, 1, 2) > 0).all():
                yield shape, Mixture(weights, centres, covariances)


def _is_fixed(points: Floats, shape: str, mixture: Mixture) -> bool:
    if mixture.failed():
        return False
    rules = Formulas(points, Settings(shape, 0, 1, 0))
    again = rules.fitted(rules.shares(mixture), mixture)
    pairs = zip(again.parameters, mixture.parameters, strict=True)
    return all(np.allclose(a, b, rtol=0.01, atol=0.01 * points.std()) for a, b in pairs)
