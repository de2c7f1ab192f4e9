"""Similarities, Hamming and Jaccard distance, and cuts at a height."""

import random
import re
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from reference_linkage import between, reference_linkage, z_scores
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sweeps import sweep

from kmtrace import InputError, trace_hierarchy
from kmtrace.explain.document import Formula
from kmtrace.methods.hierarchy.algorithm import agglomerate
from kmtrace.methods.hierarchy.rules import Rules
from kmtrace.methods.hierarchy.steps import MOST_TIES, HierarchyTrace
from kmtrace.methods.registry import story_of

BY_PAIRS = ["single", "complete", "average", "weighted"]
BY_CENTRES = ["centroid", "median", "ward"]
METRICS = ["euclidean", "manhattan", "cosine", "hamming", "jaccard"]
MEANINGFUL = [
    *((linkage, kind) for linkage in BY_PAIRS for kind in [*METRICS, "distances", "similarities"]),
    *((linkage, kind) for linkage in BY_CENTRES for kind in ["euclidean", "distances"]),
]


def hamming(p, q):
    return Fraction(sum(x != y for x, y in zip(p, q, strict=True)))


def jaccard(p, q):
    """Two rows of zeros are equal."""
    return hamming(p, q) / (sum(map(max, p, q)) or 1)


def problem(kind, seed, n=None):
    """The arguments of a run that is full of ties, and the table and metric for the reference.

    The greatest similarity is the least of their negatives, under each linkage that takes them.
    """
    draw = random.Random(seed)
    n, unit = n or draw.randint(2, 9), Fraction(draw.choice(["1", "0.1", "1/3"]))
    if kind in ("distances", "similarities"):
        low, diagonal = (4, 0) if kind == "distances" else (draw.choice([0, -4]), 10 * unit)
        table = [[diagonal] * n for _ in range(n)]
        for i, j in combinations(range(n), 2):
            table[i][j] = table[j][i] = unit * draw.randint(low, low + 6)
        sign = 1 if kind == "distances" else -1
        return {kind: table}, [[sign * x for x in row] for row in table], None

    values = [0, 1] if kind == "jaccard" else [unit, 2 * unit, 3 * unit, -unit]
    d = draw.randint(1, 6 if kind in ("hamming", "jaccard") else 3)
    points = [draw.choices(values, k=d) for _ in range(n)]
    arguments = {"points": points, "metric": kind}
    if measure := {"hamming": hamming, "jaccard": jaccard}.get(kind):
        return arguments, [[measure(p, q) for q in points] for p in points], None
    return arguments, points, kind


def merges(trace):
    return [
        (pytest.approx(merge.height, rel=1e-12, abs=1e-15), [merge.pair, *merge.ties])
        for merge in trace.merges
    ]


def reference_merges(table, linkage, metric, kind):
    sign = -1 if kind == "similarities" else 1
    found = reference_linkage(table, linkage, metric)
    return [(sign * height, pairs[: MOST_TIES + 1]) for height, pairs in found]


@pytest.mark.parametrize("linkage", BY_PAIRS)
@pytest.mark.parametrize("kind", ["similarities", "hamming", "jaccard"])
@pytest.mark.parametrize(
    ("n", "cases"), [(None, sweep(40, short=10)), (43, sweep(2, short=1))], ids=["small", "large"]
)
def test_every_merge_equals_the_reference(n, cases, kind, linkage):
    for seed in range(cases):
        arguments, table, metric = problem(kind, seed, n)
        trace = trace_hierarchy(linkage=linkage, **arguments)
        assert merges(trace) == reference_merges(table, linkage, metric, kind), seed


@pytest.mark.parametrize("linkage", BY_PAIRS)
@pytest.mark.parametrize("kind", ["similarities", "hamming", "jaccard"])
def test_each_step_has_the_table_of_the_definition(kind, linkage):
    for seed in range(sweep(10)):
        arguments, table, _ = problem(kind, seed)
        trace = trace_hierarchy(linkage=linkage, **arguments)
        for step, clusters in enumerate(weighted_clusters(trace, linkage)):
            found = trace.distances(step) * (-1 if kind == "similarities" else 1)
            for (i, one), (j, other) in combinations(enumerate(clusters.values()), 2):
                entry = between(one, other, table, linkage, None, lambda a, b, t=table: t[a][b])
                assert found[i, j] == pytest.approx(float(entry)), seed


@pytest.mark.parametrize("sign", [1, -1])
def test_similarities_that_cancel_are_tied_with_zero(sign):
    a, b = sign * 2 / 3, sign * -1 / 3
    table = [[1, 1, 1, a, 0], [1, 1, 1, b, 0], [1, 1, 1, b, 0], [a, b, b, 1, -1], [0, 0, 0, -1, 1]]
    merge = trace_hierarchy(similarities=table, linkage="average").merges[2]
    assert (merge.pair, merge.height, merge.ties) == ((0, 3), 0, ((0, 4),))


def weighted_clusters(trace, linkage):
    """For each step, each cluster's points with their weights."""
    clusters = {i: {i: Fraction(1)} for i in range(len(trace))}
    yield clusters
    for a, b in (merge.pair for merge in trace.merges):
        joined, halves = clusters[a] | clusters.pop(b), linkage in ("weighted", "median")
        clusters[a] = {i: w / 2 if halves else Fraction(1, len(joined)) for i, w in joined.items()}
        yield clusters


@pytest.mark.parametrize("linkage", BY_PAIRS)
def test_similarities_and_their_cuts_agree_with_scipy(linkage):
    for seed in range(6):
        draw, n = np.random.default_rng(seed), [7, 50][seed % 2]
        distances, height = draw.uniform(0, 2, n * (n - 1) // 2), draw.uniform(-0.2, 1)
        table = 1 - squareform(distances)
        result = trace_hierarchy(similarities=table, linkage=linkage, cut_height=height).result
        expected = hierarchy.linkage(distances, linkage)
        flat = hierarchy.fcluster(expected, 1 - height, "distance").tolist()
        expected[:, 2] = 1 - expected[:, 2]
        np.testing.assert_allclose(result["linkage"], expected, atol=1e-12)
        assert result["labels"] == [list(dict.fromkeys(flat)).index(label) for label in flat]


@pytest.mark.parametrize("linkage", BY_PAIRS)
@pytest.mark.parametrize("metric", ["hamming", "jaccard"])
def test_hamming_and_jaccard_agree_with_scipy_where_nothing_ties(metric, linkage):
    compared = 0
    for seed in range(10):
        points = np.random.default_rng(seed).integers(0, 2, (6, 400))
        trace = trace_hierarchy(points, linkage, metric=metric)
        if not any(merge.ties for merge in trace.merges):
            distances = pdist(points, metric) * (400 if metric == "hamming" else 1)
            expected = hierarchy.linkage(distances, linkage)
            np.testing.assert_allclose(trace.result["linkage"], expected)
            compared += 1
    assert compared


def labels_after(pairs, n):
    owners = list(range(n))
    for a, b in pairs:
        owners = [a if owner == b else owner for owner in owners]
    return [sorted(set(owners)).index(owner) for owner in owners]


@pytest.mark.parametrize(("linkage", "kind"), MEANINGFUL)
def test_a_cut_keeps_the_merges_up_to_and_including_its_height(linkage, kind):
    sign = -1 if kind == "similarities" else 1
    for seed, n in [*enumerate([None] * sweep(6)), (6, 42)]:
        arguments, table, metric = problem(kind, seed, n)
        expected = reference_linkage(table, linkage, metric)
        heights = {height for height, _ in expected}
        cuts = sorted(heights | {height - 1e-9 for height in heights if height})
        if n:  # a large table has many cuts, so a short sweep draws two of them
            cuts = random.Random(linkage + kind).sample(cuts, sweep(len(cuts), min(2, len(cuts))))
        for cut in cuts:
            passed = [*(height > cut for height, _ in expected), True].index(True)
            labels = labels_after([pairs[0] for _, pairs in expected[:passed]], len(table))
            trace = trace_hierarchy(linkage=linkage, cut_height=sign * cut, **arguments)
            assert trace.result["labels"] == labels, (seed, n, cut)


@pytest.mark.parametrize("far_points", [0, 45])
@pytest.mark.parametrize(
    ("points", "linkage", "metric", "height", "labels"),
    [
        ([[0.1, 0], [0.4, 0], [1, 0]], "single", "euclidean", 0.3, [0, 0, 1]),
        ([[0, 0], [0.1, 0.2], [1, 1]], "single", "manhattan", 0.3, [0, 0, 1]),
        ([[0, 0], [0.1, 0], [0.4, 0]], "average", "euclidean", 0.35, [0, 0, 0]),
        ([[0, 0], [0.1, 0], [0.4, 0]], "centroid", "euclidean", 0.35, [0, 0, 0]),
        ([[3, 4], [4, 3], [0, 1]], "single", "cosine", 0.04, [0, 0, 1]),
        # The second merge, at 1.8, is below the cut but follows one that passed it.
        ([[0, 0], [2, 0], [1, 1.8]], "centroid", "euclidean", 1.9, [0, 1, 2]),
    ],
)
def test_a_cut_is_decided_as_typed(points, linkage, metric, height, labels, far_points):
    table = points + [[-100 * (i + 1), -7] for i in range(far_points)]
    trace = trace_hierarchy(table, linkage, metric=metric, cut_height=height)
    assert trace.result["labels"][:3] == labels


BINARY = [[1, 0], [0, 1], [1, 1]]
SIMILAR = [[1, 0.5, 0.2], [0.5, 1, 0.1], [0.2, 0.1, 1]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(({"similarities": SIMILAR, "linkage": name}, "centres") for name in BY_CENTRES),
        *(
            ({"points": BINARY, "linkage": name, "metric": metric}, "centres")
            for name in BY_CENTRES
            for metric in ("hamming", "jaccard")
        ),
        ({"similarities": SIMILAR, "metric": "cosine"}, "no metric"),
        ({"similarities": SIMILAR, "standardize": True}, "standardized"),
        ({"similarities": SIMILAR, "points": BINARY}, "either"),
        ({"similarities": SIMILAR, "distances": SIMILAR}, "either"),
        ({"similarities": [[1, 0.5], [0.4, 1]]}, "0.4"),
        ({"similarities": SIMILAR, "cut_height": float("nan")}, "height"),
        ({"points": BINARY, "metric": "hamming", "standardize": True}, "standardize"),
        ({"points": BINARY, "metric": "jaccard", "standardize": True}, "standardize"),
        ({"points": [[1, 0], [2, 1]], "metric": "jaccard"}, "0s and 1s"),
        ({"points": BINARY, "cut": 2, "cut_height": 1}, "not both"),
        ({"points": BINARY, "cut_height": -1}, "height"),
    ],
)
def test_what_has_no_meaning_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        trace_hierarchy(**arguments)


@pytest.mark.parametrize(("linkage", "kind"), MEANINGFUL)
def test_the_plain_rules_make_the_same_merges(linkage, kind):
    for seed, n in [*enumerate([None] * sweep(10)), (0, 41)]:
        standardize = seed % 3 == 1 and kind in ("euclidean", "manhattan")
        arguments = problem(kind, seed, n)[0]
        trace = trace_hierarchy(linkage=linkage, standardize=standardize, **arguments)
        plain = HierarchyTrace.record(agglomerate(trace.start, Rules(trace.start)))
        assert merges(trace) == [(m.height, [m.pair, *m.ties]) for m in plain.merges], (seed, n)
        assert [m.size for m in trace.merges] == [m.size for m in plain.merges]


def shown_centre(section):
    """The numbers that end the line m(A+B) = … = (x, y)."""
    (line,) = (b.text for b in section.blocks if isinstance(b, Formula) and b.text[:2] == "m(")
    ending = re.split(" [=≈] ", line)[-1].strip("()").replace("−", "-")
    return [float(Fraction(number)) for number in ending.split(", ")]


@pytest.mark.parametrize("standardize", [False, True], ids=["plain", "z-scores"])
@pytest.mark.parametrize("linkage", BY_CENTRES)
def test_the_story_shows_the_true_centres(linkage, standardize):
    for seed in range(sweep(15)):
        arguments, points, _ = problem("euclidean", seed)
        trace = trace_hierarchy(linkage=linkage, standardize=standardize, **arguments)
        story, points = story_of(trace), z_scores(points) if standardize else points
        for step, clusters in enumerate(weighted_clusters(trace, linkage)):
            if step:
                weights = clusters[trace[step].pair[0]].items()
                centre = sum(w * np.array(points[i]) for i, w in weights).astype(float)
                shown = shown_centre(story.step(step))
                assert shown == pytest.approx(centre, rel=1e-3, abs=1e-60), (seed, step)
