"""`trace_pam`, which checks a caller's arguments and runs PAM."""

from collections.abc import Callable, Iterable

from numpy.typing import ArrayLike

from kmtrace.engine.checks import whole_number
from kmtrace.engine.space import as_space
from kmtrace.engine.trace import Snapshot
from kmtrace.errors import InputError
from kmtrace.methods.pam.algorithm import pam
from kmtrace.methods.pam.fast import FastRules
from kmtrace.methods.pam.steps import PamTrace, Start
from kmtrace.words import count

MOST_POINTS = 10_000  # their table of distances takes 800 MB


def trace_pam(
    points: ArrayLike | None = None,
    k: int | None = None,
    *,
    start: Iterable[int | str] | None = None,
    distances: ArrayLike | None = None,
    metric: str | None = None,
    standardize: bool = False,
    names: Iterable[object] | None = None,
    column_names: Iterable[object] | None = None,
    on_step: Callable[[Snapshot], object] | None = None,
) -> PamTrace:
    """Choose k medoids among n points, or in an n × n table of `distances`, and keep every step.

    `start` gives the first medoids, by name or id. BUILD picks any more that `k` calls for.

    >>> trace_pam([0, 1, 2, 10, 11, 13], k=2).result["medoids"]
    [1, 4]
    """
    space = as_space(points, distances, metric, standardize, names, column_names)
    if len(space) > MOST_POINTS:
        raise InputError(
            f"PAM takes up to {MOST_POINTS:,} points, not {len(space):,}. Its memory grows as n²: "
            "take a sample, or use kmeans --centre medoid."
        )
    medoids = tuple(space.points.find_all(start))
    if k is None and not medoids:
        raise InputError("Say how to start: give k, or the first medoids.")
    k = len(medoids) if k is None else whole_number(k, "k", least=1)
    if len(set(medoids)) < len(medoids):
        raise InputError("The start names one point twice. Each medoid must be another point.")
    if k < len(medoids):
        raise InputError(f"k is {k}, but the start has {len(medoids)} medoids. Leave k out.")
    if k > len(space):
        raise InputError(f"{count(len(space), 'point')} cannot give {k:,} medoids.")
    return PamTrace.record(pam(Start(space, k, medoids), FastRules(space)), on_step)
