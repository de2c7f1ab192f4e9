"""k-means against independent implementations."""

import random
from fractions import Fraction

import numpy as np
import pytest
from comparing import events
from reference_kmeans import reference_kmeans
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler
from sweeps import sweep

from kmtrace import trace_kmeans
from kmtrace.engine import blocks
from kmtrace.engine import points as points_module
from kmtrace.engine.exact import Exact


def crowded_problem(seed):
    """Few distinct coordinates make ties; centroids from a wider range make orphans."""
    draw = random.Random(seed)
    unit = Fraction(draw.choice(["1", "0.1", "0.07", "1e-9", "1/3"]))
    origin = draw.choice([0, 0, 1000, 10**9]) * (unit if unit < 0.01 else unit.denominator != 3)
    d, n = draw.randint(1, 3), draw.randint(2, 12)

    def table(rows, low, high):
        return [[origin + unit * draw.randint(low, high) for _ in range(d)] for _ in range(rows)]

    points = table(n, 0, 4)
    k = draw.randint(1, min(5, len(set(map(tuple, points)))))
    threshold = draw.choice([None, 0, Fraction(1, 10000), Fraction(1, 2), Fraction(1, 10)])
    return points, table(k, -2, 8), threshold


def test_every_step_equals_the_reference_in_fractions():
    seen = {"ties": 0, "orphans": 0, "tied farthest": 0}
    for seed in range(sweep(1000)):
        points, centroids, threshold = crowded_problem(seed)
        expected = reference_kmeans(points, centroids, threshold)
        assert list(events(trace_kmeans(points, centroids, threshold=threshold))) == expected, seed
        seen["ties"] += any(kind == "assign" and ties for kind, _, ties in expected)
        seen["orphans"] += any(kind == "orphan" for kind, *_ in expected)
        seen["tied farthest"] += any(kind == "orphan" and len(f) > 1 for kind, _, f in expected)
    assert min(seen.values()) > sweep(1000) / 10, seen


@pytest.mark.parametrize("route", ["decimals", "doubles"])
def test_the_routes_for_large_tables_decide_alike(monkeypatch, route):
    monkeypatch.setattr(points_module, "FEW_NUMBERS", 0)
    monkeypatch.setattr(blocks, "BLOCK", 16)
    if route == "doubles":
        monkeypatch.setattr(Exact, "of_decimals", lambda values: None)
    for seed in range(sweep(300)):
        points, centroids, _ = crowded_problem(seed)
        expected = [e for e in reference_kmeans(points, centroids) if e[0] != "update"]
        found = [e for e in events(trace_kmeans(points, centroids)) if e[0] != "update"]
        assert found == expected, seed


def test_a_large_decimal_grid_full_of_ties():
    tenths = np.random.default_rng(1).integers(0, 4, (700, 3))
    points = [[Fraction(int(x), 10) for x in row] for row in tenths]
    trace = trace_kmeans(tenths / 10, tenths[:5] / 10)
    assert list(events(trace)) == reference_kmeans(points, points[:5])
    assert len(trace[1].ties) > 50


@pytest.mark.parametrize("offset", [0, 1e6])
def test_full_precision_data_agrees_with_scikit_learn(offset):
    points = np.random.default_rng(2).normal(size=(3000, 20)) + offset
    ours = trace_kmeans(points, points[:7]).result
    theirs = KMeans(7, init=points[:7], n_init=1, tol=0, algorithm="lloyd").fit(points)
    assert ours["labels"] == theirs.labels_.tolist()
    assert ours["iterations"] == theirs.n_iter_ > 20
    assert ours["distortions"][-1] == pytest.approx(theirs.inertia_, rel=1e-9)
    np.testing.assert_allclose(ours["centroids"], theirs.cluster_centers_, rtol=0, atol=1e-8)


def test_standardizing_agrees_with_scikit_learn():
    points = np.random.default_rng(3).normal(size=(60, 4)) * [1, 1000, 0.001, 0] + 0.1
    scaled = StandardScaler().fit_transform(points)
    ours = trace_kmeans(points, points[:3], standardize=True).result
    theirs = KMeans(3, init=scaled[:3], n_init=1, tol=0).fit(scaled)
    assert ours["labels"] == theirs.labels_.tolist()
    np.testing.assert_allclose(ours["centroids"], theirs.cluster_centers_, atol=1e-12)
