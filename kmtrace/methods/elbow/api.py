"""Choosing k: the best run for each k, with its sum of squares and its silhouette."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.checks import one_of, whole_number
from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.measures import squared_distances
from kmtrace.engine.points import as_points
from kmtrace.engine.trace import Json
from kmtrace.errors import InputError
from kmtrace.methods import DEFAULT_SEED
from kmtrace.methods.elbow.suggestion import Suggestion, Trial, suggest
from kmtrace.methods.kmeans.algorithm import kmeans
from kmtrace.methods.kmeans.conventions import USUAL
from kmtrace.methods.kmeans.fast.rules import FastRules
from kmtrace.methods.kmeans.seeding import DEFAULT_INIT, INITS, SEEDED, shuffled
from kmtrace.methods.kmeans.starts import check_enough_points, from_picks
from kmtrace.methods.kmeans.steps import KMeansTrace
from kmtrace.methods.kmeans.stopping import StopRule
from kmtrace.methods.score.fast import from_totals, silhouettes

DEFAULT_RESTARTS = 10
SILHOUETTE_POINTS = 2000  # it costs n², so a larger table is sampled


@dataclass(frozen=True)
class Elbow:
    """The result of trying several k: each one's best run and scores, and the suggested k."""

    trials: tuple[Trial, ...]
    suggestion: Suggestion | None
    init: str
    restarts: int
    seed: int
    is_sampled: bool  # the silhouettes are those of a sample of the points
    runs: tuple[KMeansTrace, ...]  # the best for each k

    def suggested_run(self) -> KMeansTrace:
        """Return the best run for the suggested k, or for the largest k if none is suggested."""
        k = self.suggestion.k if self.suggestion else self.trials[-1].k
        return self.runs[[trial.k for trial in self.trials].index(k)]

    def to_dict(self) -> Json:
        """Return the trials, the suggestion and the settings as JSON, without the runs."""
        return {
            "trials": [asdict(trial) for trial in self.trials],
            "suggestion": asdict(self.suggestion) if self.suggestion else None,
            **{key: getattr(self, key) for key in ("init", "restarts", "seed", "is_sampled")},
        }


def find_elbow(
    points: ArrayLike,
    k: Iterable[int] | int | None = None,
    *,
    init: str = DEFAULT_INIT,
    restarts: int = DEFAULT_RESTARTS,
    seed: int = DEFAULT_SEED,
    max_iter: int | None = None,
    standardize: bool = False,
    names: Iterable[object] | None = None,
    column_names: Iterable[object] | None = None,
    on_run: Callable[[int, int, int], object] | None = None,
) -> Elbow:
    """Run k-means for several values of k, score the best run of each, and suggest a k.

    `k` is a list of values, or a number that stands for 1 up to it. Each k is run `restarts` times
    if `init` is random. Before each run, `on_run` is called with its k, the number of runs done,
    and the number of all runs.
    """
    data = as_points(points, names, column_names, standardize)
    rule = StopRule(None, None if max_iter is None else whole_number(max_iter, "max_iter", least=1))
    given = data.count_distinct(enough=10) if k is None else k
    wanted = given if isinstance(given, Iterable) else range(1, whole_number(given, "k", 1) + 1)
    ks = sorted({whole_number(each, "k", least=1) for each in wanted})
    if not ks:
        raise InputError("Give at least one k.")
    rules = FastRules(data, USUAL)
    check_enough_points(rules, ks[-1])
    init = one_of(init, INITS, "init")
    seed = whole_number(seed, "The seed", least=0)
    restarts = whole_number(restarts, "restarts", least=1) if init in SEEDED else 1

    rows = list(range(len(data)))
    if len(data) > SILHOUETTE_POINTS:
        rows = list(islice(shuffled(rows, Random(seed)), SILHOUETTE_POINTS))
    distances = np.sqrt(squared_distances(data.offsets[rows], data.offsets[rows]))

    def runs_for(place: int) -> Iterator[KMeansTrace]:
        """Yield one k-means run for each restart, with the k at this index of the list."""
        for restart in range(restarts if ks[place] > 1 else 1):
            if on_run:
                on_run(ks[place], place * restarts + restart, len(ks) * restarts)
            start = from_picks(rules, rule, ks[place], init, seed + restart)
            yield KMeansTrace.record(kmeans(start, start.rules))

    tolerance = 0.0 if data.is_exact else 1e-12 + 4 * data.error
    runs = [_first_best(runs_for(place), tolerance) for place in range(len(ks))]
    trials = [
        Trial(
            k,
            run.end.distortion,
            silhouette(distances, run.end.labels[rows]),
            run.end.iteration,
            run.start.seed,
        )
        for k, run in zip(ks, runs, strict=True)
    ]
    return Elbow(
        tuple(trials),
        suggest(trials, len(data), len(data) * float(data.offsets.var(axis=0).sum())),
        init,
        restarts,
        seed,
        len(rows) < len(data),
        tuple(runs),
    )


def _first_best(runs: Iterator[KMeansTrace], tolerance: float) -> KMeansTrace:
    """Return the first run with the least distortion, to within a relative `tolerance`."""
    best = next(runs)
    for run in runs:
        if run.end.distortion < best.end.distortion * (1 - tolerance):
            best = run
    return best


def silhouette(distances: Floats, labels: Ints) -> float | None:
    """Return the mean silhouette of a clustering, from the n × n distances between its points.

    It is None for one cluster, or for one point in each.
    """
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if not 1 < len(sizes) < len(labels):
        return None
    totals = distances @ (labels[:, None] == np.arange(len(sizes))).astype(float)
    return float(silhouettes(*from_totals(totals, labels, sizes), labels).mean())
