"""`trace_kmeans`, which checks a caller's arguments, runs k-means and returns the trace."""

from collections.abc import Callable, Iterable

from numpy.typing import ArrayLike

from kmtrace.engine.checks import not_negative, one_of, whole_number
from kmtrace.engine.measurable import check_measurable
from kmtrace.engine.points import as_points
from kmtrace.errors import InputError
from kmtrace.methods import DEFAULT_SEED
from kmtrace.methods.kmeans import starts
from kmtrace.methods.kmeans.algorithm import kmeans
from kmtrace.methods.kmeans.conventions import CHOICES, USUAL, Conventions
from kmtrace.methods.kmeans.fast.rules import FastRules
from kmtrace.methods.kmeans.seeding import DEFAULT_INIT
from kmtrace.methods.kmeans.steps import KMeansStep, KMeansTrace
from kmtrace.methods.kmeans.stopping import StopRule
from kmtrace.words import count, listing


def trace_kmeans(
    points: ArrayLike,
    centroids: ArrayLike | None = None,
    *,
    labels: ArrayLike | None = None,
    start: Iterable[str | float] | str | float | None = None,
    k: int | None = None,
    init: str | None = None,
    seed: int = DEFAULT_SEED,
    metric: str = USUAL.metric,
    centre: str = USUAL.centre,
    center: str | None = None,
    empty: str = USUAL.empty,
    threshold: float | None = None,
    max_iter: int | None = None,
    standardize: bool = False,
    names: Iterable[object] | None = None,
    column_names: Iterable[object] | None = None,
    on_step: Callable[[KMeansStep], object] | None = None,
) -> KMeansTrace:
    """Run k-means on n × d points (or n numbers on a line), and keep every step.

    Start from one of: `centroids`; `labels`, one for each point; `start`, the names or ids of
    rows, or values such as 1.7 on a line; or `k` rows picked by `init` ("first", "random",
    "kmeans++" or "farthest") with `seed`. With `k` and `init`, the rows of `start` are the first
    picks.

    `metric` is euclidean, manhattan or cosine, and `centre` (or `center`) is mean, median or
    medoid. A centroid with no point is repaired, unless `empty` is "keep".

    The run ends when no label changes or, given a `threshold`, when the distortion's relative
    change is below it; and after `max_iter` iterations at the latest.

    >>> trace_kmeans([0, 1, 10, 13], [0, 11, 100]).result["labels"]
    [0, 0, 1, 2]
    """
    data = as_points(points, names, column_names, standardize)
    stop_rule = StopRule(
        None if threshold is None else not_negative(threshold, "The threshold"),
        None if max_iter is None else whole_number(max_iter, "max_iter", least=1),
    )
    chosen = {"metric": metric, "centre": center or centre, "empty": empty}
    conventions = Conventions(**{key: one_of(x, CHOICES[key], key) for key, x in chosen.items()})
    check_measurable(data, conventions.metric)
    rules = FastRules(data, conventions)

    ways = {"centroids": centroids, "labels": labels, "start": start, "init": init}
    given = [way for way, value in ways.items() if value is not None]
    if len(given) > 1 and given != ["start", "init"]:
        raise InputError(f"Give one way to start, not {listing(given)}.")
    rows = data.find_all(start)

    if centroids is not None:
        first_step = starts.from_centroids(rules, stop_rule, centroids)
    elif labels is not None:
        first_step = starts.from_labels(rules, stop_rule, labels)
    elif start is not None and init is None:
        first_step = starts.from_rows(rules, stop_rule, rows)
    elif k is not None:
        first_step = starts.from_picks(rules, stop_rule, k, init or DEFAULT_INIT, seed, rows)
    elif init is not None:
        raise InputError("init picks rows until there are k. Give k as well.")
    else:
        raise InputError("Say how to start: give k, centroids, labels or start.")

    clusters = len(first_step.centroids)
    if k not in (None, clusters):
        advice = "Leave k out, or give init to pick the rest." if rows else "Leave k out."
        raise InputError(f"k is {k}, but the start has {count(clusters, 'centroid')}. {advice}")
    if conventions.empty == "repair":
        starts.check_enough_points(rules, clusters)
    return KMeansTrace.record(kmeans(first_step, first_step.rules), on_step)
