"""Every fast path on timestamps, positions and large prices, whose doubles are not what was typed.

Each is held to its plain rules, and to a reference that shares no code with kmtrace.
"""

from fractions import Fraction
from itertools import combinations, product
from math import sqrt

import numpy as np
import pytest
from comparing import as_if_large
from far_tables import PLACES, far_table
from reference_conventions import Reference, RefusedError, greatest
from reference_linkage import distance, reference_linkage, z_scores
from reference_pam import reference_pam
from sklearn.cluster import DBSCAN

import kmtrace
from kmtrace.methods.dbscan.algorithm import dbscan
from kmtrace.methods.dbscan.rules import Rules as DbscanRules
from kmtrace.methods.hierarchy.algorithm import agglomerate
from kmtrace.methods.hierarchy.rules import Rules as HierarchyRules
from kmtrace.methods.kmeans.algorithm import kmeans
from kmtrace.methods.kmeans.rules import Rules as KMeansRules
from kmtrace.methods.pam import fast as fast_pam
from kmtrace.methods.pam.algorithm import pam
from kmtrace.methods.pam.rules import Rules as PamRules
from kmtrace.methods.score import algorithm as scoring

METRICS = ["euclidean", "manhattan", "cosine"]
SPACES = list(product(METRICS, [False, True]))
CENTRES = list(product(["mean", "median", "medoid"], SPACES))
LINKAGES = [
    *product(["single", "complete", "average", "weighted"], SPACES),
    *product(["centroid", "median", "ward"], SPACES[:2]),
]
TIE = Fraction(1, 10**60)


def nearly(values, is_scaled=False, floor=0.0):
    """Z-scores and the unit vectors of a cosine are held in doubles, and keep fewer digits."""
    return pytest.approx(values, rel=1e-6 if is_scaled else 1e-10, abs=floor)


def distances(far, metric, standardize):
    """In fractions. None if a point has no direction for a cosine."""
    points = z_scores(far.points) if standardize else far.points
    if metric == "cosine" and not all(map(any, points)):
        return None
    return [[round(distance(p, q, metric), 72) for q in points] for p in points]


def decisions(trace):
    for step in trace:
        if step.kind == "assign":
            yield "assign", step.labels.tolist(), list(step.ties)
        elif step.kind == "orphan":
            yield "orphan", step.centroid, list(step.farthest)
        elif step.kind == "update":
            yield "update", step.stopped and step.stopped.value


def check_kmeans(far, case):
    centre, (metric, standardize) = CENTRES[case % len(CENTRES)]
    rules = {"metric": metric, "centre": centre, "standardize": standardize}
    start = far.draw.choice(
        [
            {"centroids": [far.spot(-2, 8) for _ in range(3)]},
            {"start": far.draw.sample(range(len(far.points)), 3)},
            {"labels": [far.draw.randrange(3) for _ in far.points]},
        ]
    ) | {"threshold": far.draw.choice([None, 0, Fraction(1, 2)])}
    try:
        expected = Reference(far.points, **rules).run(**start)[1:]
    except RefusedError:
        with pytest.raises(kmtrace.InputError):
            kmtrace.trace_kmeans(far.table, **start, **rules)
        return
    trace = kmtrace.trace_kmeans(far.table, **start, **rules)
    plain = kmeans(trace.start, KMeansRules(trace.start.points, trace.start.conventions))
    decided = [("update", event[3]) if event[0] == "update" else event for event in expected]
    assert list(decisions(trace)) == decided == list(decisions(plain))
    _, centroids, distortion, _ = expected[-1]
    assert trace.end.distortion == nearly(
        distortion, standardize or metric == "cosine", floor=1e-50
    )
    assert trace.end.centroids == pytest.approx(
        np.array(centroids), rel=1e-15, abs=1e-7 * standardize
    )


def check_seeding(far, case):
    metric, standardize = SPACES[case % len(SPACES)]
    reference = Reference(far.points, metric, standardize=standardize)
    if distances(far, metric, standardize) is None or reference.distinct() < 3:
        return
    rules = {"k": 3, "metric": metric, "centre": "medoid", "standardize": standardize}
    farthest = kmtrace.trace_kmeans(far.table, init="farthest", **rules).start
    drawn = kmtrace.trace_kmeans(far.table, init="kmeans++", seed=case, **rules).start
    for j in (1, 2):
        assert farthest.rows[j] == greatest(reference.to_nearest(farthest.rows[:j]))[0]
        squares = [gap**2 for gap in reference.to_nearest(drawn.rows[:j])]
        chances = [float(square / sum(squares)) for square in squares]
        assert drawn.probabilities[j - 1] == nearly(
            chances, standardize or metric == "cosine", floor=1e-13
        )


def check_hierarchy(far, case):
    linkage, (metric, standardize) = LINKAGES[case % len(LINKAGES)]
    if distances(far, metric, standardize) is None:
        return
    points = z_scores(far.points) if standardize else far.points
    heights, pairs = zip(*reference_linkage(points, linkage, metric), strict=True)
    cut = far.draw.choice(heights)
    trace = kmtrace.trace_hierarchy(
        far.table, linkage, metric=metric, standardize=standardize, cut_height=cut
    )
    plain = list(agglomerate(trace.start, HierarchyRules(trace.start)))[1:]
    for merges in (trace.merges, plain):
        assert [[m.pair, *m.ties][:11] for m in merges] == [tied[:11] for tied in pairs]
        assert [m.height for m in merges] == nearly(
            heights, standardize or metric == "cosine", floor=1e-50
        )
    if cut > 1e-40:  # the reference rounds to 60 places
        assert trace.cut == len(points) - [*(h > cut for h in heights), True].index(True)


def check_dbscan(far, case):
    metric, standardize = SPACES[case % len(SPACES)]
    if (table := distances(far, metric, standardize)) is None:
        return
    radius = far.step * far.draw.choice([1, 2, 3, 5])
    eps, least = float(radius), far.draw.randint(2, 4)
    if standardize or metric == "cosine":  # a hair from a distance, on one side or the other
        eps = float(f"{float(far.draw.choice(table[0][1:])):.10g}")
        radius = Fraction(repr(eps))
    elif metric == "euclidean" and far.draw.random() < 0.4:
        eps, radius = sqrt(2 * far.step**2), distance([0, 0], [far.step] * 2, metric)
    is_far = [[gap > radius + TIE for gap in row] for row in table]
    expected = DBSCAN(0.5, min_samples=least, metric="precomputed").fit_predict(is_far)
    trace = kmtrace.trace_dbscan(far.table, eps, least, metric=metric, standardize=standardize)
    assert trace.result["labels"] == expected.tolist()
    assert trace[1].counts.tolist() == [row.count(False) for row in is_far]
    assert list(trace) == list(dbscan(trace.start, DbscanRules(trace.start)))


def check_pam(far, case):
    metric, standardize = SPACES[case % len(SPACES)]
    if (table := distances(far, metric, standardize)) is None:
        return
    start = far.draw.sample(range(len(table)), far.draw.randint(0, 3))
    history, labels, cost = reference_pam([[round(x, 66) for x in r] for r in table], 3, start, 60)
    trace = kmtrace.trace_pam(far.table, 3, start=start, metric=metric, standardize=standardize)
    for steps in (trace, list(pam(trace.start, PamRules(trace.start.space)))):
        assert [list(s.medoids) for s in steps if s.kind in ("pick", "swap")] == history
    assert trace.result["labels"] == labels
    assert trace.result["cost"] == nearly(cost, standardize or metric == "cosine", floor=1e-50)


def reference_silhouettes(table, labels):
    def mean_to(row, cluster):
        gaps = [gap for i, gap in enumerate(table[row]) if labels[i] == cluster and i != row]
        return sum(gaps) / len(gaps)

    def silhouette(row, own):
        a, b = mean_to(row, own), min(mean_to(row, j) for j in set(labels) - {own})
        return float((b - a) / max(a, b)) if abs(b - a) > TIE else 0.0

    return [silhouette(row, j) if labels.count(j) > 1 else 0.0 for row, j in enumerate(labels)]


def scatter(points):
    """The sum of squares about the mean, from the distances between pairs."""
    pairs = combinations(points, 2)
    return sum((x - y) ** 2 for p, q in pairs for x, y in zip(p, q, strict=True)) / len(points)


def check_score(far, case):
    metric, standardize = SPACES[case % len(SPACES)]
    if (table := distances(far, metric, standardize)) is None:
        return
    labels = [0, 1, *(far.draw.randrange(3) for _ in table[2:])]
    result = kmtrace.trace_score(far.table, labels, metric=metric, standardize=standardize).result
    expected = reference_silhouettes(table, labels)
    assert result["silhouettes"] == nearly(
        expected, floor=1e-6 if standardize or metric == "cosine" else 1e-12
    )
    assert np.sign(result["silhouettes"]).tolist() == np.sign(expected).tolist()
    points = z_scores(far.points) if standardize else far.points
    clusters = ([p for p, x in zip(points, labels, strict=True) if x == j] for j in set(labels))
    within = sum(map(scatter, clusters))
    sums = [float(within), float(scatter(points) - within)]
    assert [result["within"], result["between"]] == nearly(sums, standardize, 1e-12 * sum(sums))


def check_elbow(far, case):
    standardize, ks = bool(case % 2), min(4, len(set(far.points)))
    settings = {"restarts": 2, "seed": case, "standardize": standardize}
    elbow, moved = (kmtrace.find_elbow(x, ks, **settings) for x in (far.table, far.at_origin))
    assert elbow.suggestion == moved.suggestion
    table = distances(far, "euclidean", standardize)
    for trial, run, same in zip(elbow.trials, elbow.runs, moved.runs, strict=True):
        labels = run.result["labels"]
        assert labels == same.result["labels"]
        if trial.silhouette is not None:
            expected = np.mean(reference_silhouettes(table, labels))
            assert trial.silhouette == nearly(expected, standardize)


def check_em(far, case):
    """Moving the points moves the means, and changes nothing else."""
    means = far._replace(points=[far.spot(0, 1), far.spot(2, 4)])
    settings = {"covariance": ["full", "diag", "spherical"][case % 3], "max_iter": 3}
    settings |= {"variances": float(4 * far.step**2), "variance_floor": float(far.step**2 / 2)}
    settings["fixed"] = far.draw.choice([(), (), ["means"]])
    ours = kmtrace.trace_gmm(far.table, means=means.table, **settings).result
    moved = kmtrace.trace_gmm(far.at_origin, means=means.at_origin, **settings).result
    assert ours["log_likelihood"] == nearly(moved["log_likelihood"], floor=1e-9)
    for key, unit in (("weights", 1), ("responsibilities", 1), ("covariances", far.step**2)):
        assert np.array(ours[key]) == nearly(np.array(moved[key]), floor=float(unit) * 1e-10)
    shifted = np.array(moved["means"]) + np.array(far.corner, dtype=float)
    assert np.array(ours["means"]) == pytest.approx(shifted, rel=1e-12)


# How many cases go once through each check's combinations of rules.
CHECKS = {
    check_kmeans: len(CENTRES),
    check_seeding: len(SPACES),
    check_hierarchy: len(LINKAGES),
    check_dbscan: 2 * len(SPACES),
    check_pam: len(SPACES),
    check_score: len(SPACES),
    check_elbow: 4,
    check_em: len(PLACES),
}


def take_the_paths_of_large_tables(monkeypatch):
    as_if_large(monkeypatch)
    monkeypatch.setattr(fast_pam, "FEW_POINTS", 0)
    monkeypatch.setattr(scoring, "FEW_POINTS", 0)
    monkeypatch.setattr("kmtrace.methods.kmeans.fast.rules.FEW_NUMBERS", 0)


@pytest.mark.parametrize("is_large", [False, True], ids=["small", "as if large"])
@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_a_method_agrees_with_its_references(monkeypatch, check, is_large):
    if is_large:
        take_the_paths_of_large_tables(monkeypatch)
    # Numbers of 16 digits are held only as doubles in a large table, and are one point to EM.
    is_rounded = is_large or check is check_em
    places = [place for place in PLACES if not (is_rounded and place == "microseconds")]
    for case in range(CHECKS[check]):
        check(far_table(places[(5 * case + is_large) % len(places)], case, rows=8), case)


def test_two_points_at_just_the_radius_are_one_cluster():
    assert kmtrace.trace_dbscan([100000.002, 100000.004], 0.002, 2).result["labels"] == [0, 0]


GPS = "A(43.073051,-89.40123) B(43.073052,-89.401231) C(43.073058,-89.401234)"


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        (["kmeans", "--start", "A,C", "--profile"], "column 1 43.0730515 43.07305367"),
        (["hierarchy", "--linkage", "centroid"], "(43.0730515 − 43.073058)²"),
        (["dbscan", "--eps", "0.000002", "--min-points", "2"], "0.000001414"),
        (["pam", "-k", "2"], "0.000001414"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_what_is_printed_tells_positions_apart(cli, command, printed):
    assert printed in " ".join(cli(command[0], GPS, *command[1:]).stdout.split())


def test_a_large_table_of_timestamps_has_its_true_distances():
    times = [float(f"1700000000.{i % 4}01") for i in range(2400)]
    distances = kmtrace.trace_kmeans(times, k=1).end.distances()
    assert distances[:4, 0] == nearly([0.15, 0.05, 0.05, 0.15])


def test_a_distortion_that_repeats_but_for_rounding_ends_a_large_run(monkeypatch):
    take_the_paths_of_large_tables(monkeypatch)
    check_kmeans(far_table("map metres", 25, rows=10), case=50)
