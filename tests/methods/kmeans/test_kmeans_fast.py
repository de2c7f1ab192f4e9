"""The fast route of k-means on larger tables, against whole-number arithmetic on every point."""

import pickle
from fractions import Fraction
from math import lcm

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sweeps import sweep

from kmtrace import load, save, trace_kmeans
from kmtrace.methods.kmeans.fast.leads import Leads
from kmtrace.methods.kmeans.placement import Placement

# Whole numbers, and the power of ten that they are divided by.
TABLES = {
    "cents": lambda draw: ((draw.normal(size=(1200, 2)) * 100).round(), 2),
    "a coarse grid": lambda draw: (draw.integers(0, 9, (800, 3)), 1),
    "far from the origin": lambda draw: (draw.integers(0, 60, (1100, 2)) + 10**8, 3),
    "with an outlier": lambda draw: (np.vstack([draw.integers(0, 99, (1100, 2)), [9e8, 0]]), 0),
    "sums past 64 bits": lambda draw: (draw.integers(2e8, 2.1e8, (120, 20)), 6),
    "squares past 64 bits": lambda draw: (draw.integers(-4e12, 4e12, (700, 3)), 7),
    "squares too long for two doubles": lambda draw: (draw.integers(-8e12, 8e12, (1000, 4)), 7),
    "fifteen digits": lambda draw: (draw.integers(1e14, 9e14, (700, 3)), 14),
}


def nearest(table, totals, counts, power):
    """Each point's nearest means. The distances are over one denominator."""
    below = lcm(*counts)
    means = [total * (below // count) for total, count in zip(totals, counts, strict=True)]
    distances = np.array([(abs(table * below - mean) ** power).sum(axis=1) for mean in means])
    return distances == distances.min(axis=0)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("name", TABLES)
def test_every_assignment_and_update_is_exact(name, metric):
    for seed in range(sweep(8, short=1)):
        numbers, places = TABLES[name](np.random.default_rng(seed))
        table, unit = numbers.astype(int).astype(object), 10**places
        k = [7, 11, 15][(seed + list(TABLES).index(name)) % 3]
        rows = np.sort(np.unique(numbers, axis=0, return_index=True)[1])[:k]
        totals, counts = list(table[rows]), [1] * k
        trace = trace_kmeans(
            numbers / unit, start=rows.tolist(), metric=metric, empty="keep", max_iter=25
        )
        for assign, update in zip(trace[1::2], trace[2::2], strict=True):
            is_near = nearest(table, totals, counts, 2 if metric == "euclidean" else 1)
            assert assign.labels.tolist() == is_near.argmax(axis=0).tolist()
            tied = np.flatnonzero(is_near.sum(axis=0) > 1)
            assert assign.ties == tuple((i, tuple(np.flatnonzero(is_near[:, i]))) for i in tied)
            for j in set(assign.labels.tolist()):
                own = table[assign.labels == j]
                totals[j], counts[j] = own.sum(axis=0), len(own)
                assert update.centroids[j].tolist() == (totals[j] / (len(own) * unit)).tolist()
                squares = ((own * len(own) - totals[j]) ** 2).sum()
                exact = float(Fraction(squares, (len(own) * unit) ** 2))
                assert metric != "euclidean" or update.costs[j] == exact


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_centroids_may_go_anywhere_between_assignments(metric):
    draw = np.random.default_rng(0)
    table = draw.integers(0, 40, (1500, 2))
    rules = trace_kmeans(table, k=2, metric=metric, max_iter=1).start.rules
    centroids = table[:6].copy()
    for turn in range(sweep(300)):
        moved, other = draw.integers(6, size=2)
        centroids[moved] = centroids[other] + draw.integers(-1, 2, 2) * [0, 1, 1, 30][turn % 4]
        used = centroids[: 5 if turn % 7 == 0 else 6]
        labels, ties = rules.nearest(Placement.at(used.astype(float)))
        is_near = nearest(table, used, [1] * len(used), 2 if metric == "euclidean" else 1)
        assert labels.tolist() == is_near.argmax(axis=0).tolist()
        assert [tie.point for tie in ties] == np.flatnonzero(is_near.sum(axis=0) > 1).tolist()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("power", [-400, -120, 120, 400])
def test_the_size_of_the_numbers_changes_no_label(metric, power):
    """Leads are held in single precision, which ends at 2¹²⁸."""
    table = np.random.default_rng(0).normal(size=(1500, 2))
    trace = trace_kmeans(table * 2.0**power, k=7, init="first", metric=metric)
    assert trace.end.iteration > 10
    for step in trace[1::2]:
        distances = cdist(
            table, step.centroids / 2.0**power, metric.replace("manhattan", "cityblock")
        )
        assert step.labels.tolist() == distances.argmin(axis=1).tolist()


def test_most_points_are_not_measured_again(monkeypatch):
    measured, record = [], Leads.measured
    monkeypatch.setattr(
        Leads, "measured", lambda *given: measured.append(len(given[1])) or record(*given)
    )
    trace = trace_kmeans(np.random.default_rng(0).normal(size=(5000, 2)).round(2), k=8)
    assert trace.end.iteration > 30
    assert sum(measured) < 0.25 * 5000 * trace.end.iteration


@pytest.mark.parametrize("k", [3, 300])
def test_a_long_list_of_labels_is_shared_between_steps_and_frozen(tmp_path, k):
    table = np.random.default_rng(0).normal(size=(20_000, 2))
    trace = trace_kmeans(table, k=k, init="first", max_iter=12)
    assign, update = trace[3:5]
    assert assign.labels.tolist() == cdist(table, assign.centroids).argmin(axis=1).tolist()
    assert (assign.labels * 1000).max() == 1000 * (k - 1)
    assert assign.labels is update.labels is trace[5].labels_before
    with pytest.raises(ValueError, match="read-only"):
        assign.labels[0] = 1
    save(trace, tmp_path / "run.kmtrace")
    assert load(tmp_path / "run.kmtrace") == pickle.loads(pickle.dumps(trace)) == trace
