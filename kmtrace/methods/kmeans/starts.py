"""The four ways to start k-means, each checked and turned into the first snapshot."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.checks import as_rows, one_of, whole_number
from kmtrace.engine.measures import Cosine
from kmtrace.errors import InputError
from kmtrace.methods.kmeans.fast.rules import FastRules
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.seeding import INITS, SEEDED
from kmtrace.methods.kmeans.steps import Start
from kmtrace.methods.kmeans.stopping import StopRule
from kmtrace.words import count


def from_centroids(rules: FastRules, rule: StopRule, centroids: ArrayLike) -> Start:
    """Return the first step of a run that starts with its centroids at the given coordinates."""
    placement = Placement.at(rules.points.centres(centroids, "centroids"))
    return _start(rules, rule, placement, "centroids")


def from_labels(rules: FastRules, rule: StopRule, labels: ArrayLike) -> Start:
    """Return the first step of a run that starts from the centres of the given clusters.

    There is one label for each point: a whole number or a word. In sorted order, the labels become
    clusters 0, 1, 2, …
    """
    points = rules.points
    given = np.asarray(labels)
    if given.dtype.kind != "U":
        given = as_rows(labels, "labels")
        fractional = given[given != np.rint(given)]
        if fractional.size:
            raise InputError(f"A label must be a whole number or a word, not {fractional[0]:g}.")
    if given.size != len(points) or max(given.shape, default=1) != given.size:
        raise InputError(
            f"Got {count(given.size, 'label')} for {count(len(points), 'point')}. "
            "Give one label for each point, in one row or one column."
        )
    ids = np.unique(given.ravel(), return_inverse=True)[1].astype(np.int32)
    placement = rules.centres(ids, Placement.at(np.zeros((ids.max() + 1, points.dimensions))))
    return replace(_start(rules, rule, placement, "labels"), labels=ids)


def from_rows(rules: FastRules, rule: StopRule, rows: list[int]) -> Start:
    """Return the first step of a run that starts with its centroids on these points."""
    if not rows:
        raise InputError("Name at least one row to start from.")
    return _start(rules, rule, Placement.on(rows, rules.points), "rows")


def from_picks(
    rules: FastRules, rule: StopRule, k: int, init: str, seed: int, given: Sequence[int] = ()
) -> Start:
    """Return the first step of a run that starts on k rows: any `given`, then `init`'s picks."""
    init = one_of(init, INITS, "init")
    k = whole_number(k, "k", least=1)
    seed = whole_number(seed, "The seed", least=0)
    if k < len(given):
        raise InputError(f"k is {k}, but the start has {count(len(given), 'centroid')} already.")
    check_enough_points(rules, k)
    picks = islice(INITS[init](rules, list(given), Random(seed)), k - len(given))
    start = _start(rules, rule, Placement.on([*given, *picks], rules.points), init)
    return replace(start, seed=seed if init in SEEDED else None, given=len(given))


def _start(rules: FastRules, rule: StopRule, placement: Placement, method: str) -> Start:
    """Return a run's first snapshot, with no labels yet. `method` names the way that it starts."""
    return Start(
        rules.points, 0, placement, None, method, None, rule, conventions=rules.conventions
    )


def check_enough_points(rules: FastRules, k: int) -> None:
    """Raise InputError if there are fewer than k distinct points (for cosine, directions).

    Equal points always share a cluster, so some centroid would always be left with no point.
    """
    distinct = rules.points.count_distinct(enough=k)
    noun = "distinct point"
    if rules.conventions.metric == "cosine":
        distinct = len(np.unique(Cosine(rules.points).originals))
        noun = "distinct direction"
    if distinct < k:
        raise InputError(
            f"The data has {count(distinct, noun)}, too few for {k:,} centroids: "
            f"some centroid would always be an orphan. Use at most {distinct:,}."
        )
