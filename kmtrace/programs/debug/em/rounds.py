"""A program's responsibilities from one round of EM to the next, and the rules that give them.

The responsibilities fix the next parameters, and those the next responsibilities. So a run can be
judged by them alone, however the program keeps its weights, means and covariances.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.methods.gmm.mixture import Mixture
from kmtrace.methods.gmm.rules import Settings
from kmtrace.methods.gmm.sheet.mistakes import Formulas
from kmtrace.programs.debug.run import Run
from kmtrace.programs.debug.seen import Path, Seen

MOST_COMPONENTS = 6
ROUNDS = 3  # that are judged
SHAPES = ("full", "diag", "spherical", "tied", "fixed")
RIDGES = (0, 1e-6, 1e-5, 1e-4, 1e-3, 2e-3, 1e-2, 0.1)

Track = list[Floats]  # each is k × n


class Convention(NamedTuple):
    shape: str = SHAPES[0]
    ridge: float = 0

    @property
    def form(self) -> str:
        """The shape that our own rules fit, before it is shared or fixed."""
        return self.shape if self.shape in SHAPES[:3] else SHAPES[0]


class Round(NamedTuple):
    mixture: Mixture
    shares: Floats


def tracks_in(run: Run, n: int) -> list[Track]:
    """Only those in which each value is whole, and not one that is being filled in."""
    tables = run.tracks(lambda value: shares_in(value, n))
    for columns in run.tracks(lambda value: _columns_in(value, n)):
        tables.append([np.array([x, 1 - x]) for x in columns])
        for k in (2, 3):  # one component at a time
            groups = [np.array(columns[i : i + k]) for i in range(0, len(columns) - k + 1, k)]
            tables.append(groups if all(np.allclose(x.sum(axis=0), 1) for x in groups) else [])
    whole = ([x for x in track if np.ptp(x, axis=1).any()][: ROUNDS + 1] for track in tables)
    found = [
        t
        for t in whole
        if len(t) > 1
        and all(a.shape == b.shape and (a != b).any(axis=0).mean() > 0.5 for a, b in pairwise(t))
    ]
    return list({np.array(track).tobytes(): track for track in found}.values())


def shares_in(value: Seen, n: int) -> dict[Path, Floats]:
    """Tables with a row or a column for each point that adds up to 1, or their logarithms."""
    found = {}
    for path, array in value.arrays.items():
        if (
            array.ndim == 2
            and n in array.shape
            and 2 <= min(array.shape) <= min(n - 1, MOST_COMPONENTS)
        ):
            table = array if array.shape[1] == n else array.T
            table = np.exp(table) if table.max() <= 0 else table
            if table.min() >= 0 and np.allclose(table.sum(axis=0), 1, atol=2e-3):
                found[path] = table
    return found


def _columns_in(value: Seen, n: int) -> dict[Path, Floats]:
    arrays = value.arrays.items()
    return {path: x for path, x in arrays if x.shape == (n,) and 0 <= x.min() < 0.5 < x.max() <= 1}


def is_sound(points: Floats, shares: Floats) -> bool:
    """Whether every component has enough of the points for its covariance not to be in doubt."""
    if shares.sum(axis=1).min() < points.shape[1] + 0.5:
        return False
    spreads = (np.atleast_2d(np.cov(points.T, aweights=share, ddof=0)) for share in shares)
    return all(np.linalg.eigvalsh(x).min() > 1e-3 * points.var(axis=0).min() for x in spreads)


def rounds(
    rules: type[Formulas], points: Floats, convention: Convention, track: Track
) -> Iterator[Round | None]:
    """What some rules give from each of the program's own tables. None where they give nothing."""
    formulas, old = rules(points, Settings(convention.form, 0, 1, 0)), None
    for shares in track[:-1]:
        try:
            with np.errstate(all="ignore"):
                mixture = _under(convention, formulas.fitted(shares, old))
                after, old = formulas.shares(mixture), mixture
            yield Round(mixture, after) if np.isfinite(after).all() else None
        except (InputError, ArithmeticError, np.linalg.LinAlgError):
            yield None


def _under(convention: Convention, mixture: Mixture) -> Mixture:
    covariances, identity = mixture.covariances, np.eye(mixture.means.shape[1])
    if convention.shape == "tied":
        covariances = np.average(covariances, axis=0, weights=mixture.weights) + 0 * covariances
    elif convention.shape == "fixed":
        covariances = identity + 0 * covariances
    return replace(mixture, covariances=covariances + convention.ridge * identity)


def errors(
    rules: type[Formulas], points: Floats, convention: Convention, track: Track
) -> Iterator[float]:
    """For each round, the most by which a responsibility differs from what the rules give."""
    for found, after in zip(rounds(rules, points, convention, track), track[1:], strict=True):
        yield 1.0 if found is None else float(np.abs(found.shares - after).max())


def holds(value: Seen, wanted: Floats, closely: float = 1e-4) -> bool:
    arrays = (x for x in value.arrays.values() if x.size == wanted.size)
    return any(
        np.allclose(way.ravel(), wanted.ravel(), rtol=closely, atol=closely / 10)
        for x in arrays
        for way in (x, x.T)
    )
