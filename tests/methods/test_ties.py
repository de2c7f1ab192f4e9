"""Computed numbers and many ties, against the references in fractions."""

import gc
import tracemalloc
from itertools import combinations, compress, islice

import numpy as np
import pytest
from comparing import as_if_large, assert_merges, events
from reference_kmeans import reference_kmeans
from reference_linkage import COMBINATIONS, reference_linkage, z_scores
from scipy.cluster import hierarchy as scipy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import pairwise_distances
from tied_tables import KINDS, as_typed, copies, scores

from kmtrace import InputError, trace_hierarchy, trace_kmeans
from kmtrace.methods.hierarchy.linkages import LINKAGES

each_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
both_scales = pytest.mark.parametrize("standardize", [False, True], ids=["raw", "z-scores"])


@both_scales
@each_kind
def test_every_linkage_and_metric(monkeypatch, kind, standardize):
    for index, (linkage, metric) in enumerate(COMBINATIONS):
        table = kind(np.random.default_rng(index), 12)
        points = z_scores(as_typed(table)) if standardize else as_typed(table)
        settings = {"linkage": linkage, "metric": metric, "standardize": standardize}
        if metric == "cosine" and not all(map(any, points)):
            with pytest.raises(InputError, match="no direction"):
                trace_hierarchy(table, **settings)
            continue
        expected = reference_linkage(points, linkage, metric)
        assert_merges(trace_hierarchy(table, **settings), expected)
        with monkeypatch.context() as patch:
            as_if_large(patch)
            assert_merges(trace_hierarchy(table, **settings), expected)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_tables_of_distances(monkeypatch, linkage):
    """Where mirror cells differ in the last digit, the one above the diagonal counts."""
    as_if_large(monkeypatch)
    draw = np.random.default_rng(0)
    for table in (
        0.7 - 0.7 * np.eye(14),
        squareform(draw.choice([0.3, 0.1 + 0.2], 91)),
        squareform(draw.integers(2, 5, 91)),
        squareform(pdist(copies(draw, 14))),
        pairwise_distances(scores(draw, 14) / 10) * (1 + np.tri(14) * 2e-16),
    ):
        above = np.triu(table, 1)
        expected = reference_linkage(as_typed(above + above.T), linkage, None)
        assert_merges(trace_hierarchy(distances=table, linkage=linkage), expected)


@both_scales
@each_kind
def test_kmeans(monkeypatch, kind, standardize):
    """Starts on equal rows, and far away, make ties and orphans."""

    def decisions(run):
        return [event for event in run if event[0] != "update"]

    for index in range(4):
        draw = np.random.default_rng(index)
        table = kind(draw, 14)
        rows = draw.integers(0, 6, min(5, len(np.unique(table, axis=0)))).tolist()
        centroids = table[rows] if index % 2 else table[rows].round(1) + draw.integers(0, 3)
        start = {"start": rows} if index % 2 else {"centroids": centroids.round(1)}
        given = as_typed(start.get("centroids", centroids))
        expected = decisions(reference_kmeans(as_typed(table), given, standardize=standardize))
        assert decisions(events(trace_kmeans(table, **start, standardize=standardize))) == expected
        with monkeypatch.context() as patch:
            as_if_large(patch)
            found = events(trace_kmeans(table, **start, standardize=standardize))
            assert decisions(found) == expected


class TestAtFullSize:
    """Too large for the references, so the answers are reasoned out, or SciPy's."""

    @pytest.mark.parametrize("standardize", [False, True])
    @pytest.mark.parametrize("linkage", ["single", "average", "ward"])
    def test_the_identity_merges_in_the_order_of_its_rows(self, linkage, standardize):
        trace = trace_hierarchy(np.eye(300), linkage, standardize=standardize)
        assert [merge.pair for merge in trace.merges] == [(0, b) for b in range(1, 300)]
        assert trace[1].ties == tuple((0, b) for b in range(2, 12))
        deviation = np.eye(300)[0].std() if standardize else 1
        assert trace.result["heights"] == pytest.approx([2**0.5 / deviation] * 299, rel=1e-14)

    def test_the_tables_are_let_go_at_once(self):
        gc.disable()
        tracemalloc.start()
        try:
            trace = trace_hierarchy(np.argwhere(np.ones((20, 20))), "average")
            held = tracemalloc.get_traced_memory()[0]
        finally:
            tracemalloc.stop()
            gc.enable()
        assert held < 8 * len(trace) ** 2 / 2

    def test_copies_merge_first_and_in_order(self):
        rows = np.random.default_rng(0).normal(size=(5, 10))
        trace = trace_hierarchy(np.tile(rows, (400, 1)), metric="cosine")
        copies_first = [(a, b) for a in range(5) for b in range(a + 5, 2000, 5)]
        assert [merge.pair for merge in trace.merges[:1995]] == copies_first
        heights = [0] * 1995 + scipy.linkage(rows, metric="cosine")[:, 2].tolist()
        assert trace.result["heights"] == pytest.approx(heights, rel=1e-12, abs=0)

    def test_standardized_scores_have_scipys_single_linkage(self):
        """Its heights do not depend on how ties are broken."""
        table = np.random.default_rng(0).integers(1, 6, (2000, 5))
        expected = scipy.linkage((table - table.mean(axis=0)) / table.std(axis=0))[:, 2]
        heights = trace_hierarchy(table, standardize=True).result["heights"]
        np.testing.assert_allclose(heights, expected, rtol=1e-12)

    def test_centroid_linkage_of_binary_rows_merges_the_first_closest_centres(self):
        table = np.random.default_rng(0).integers(0, 2, (200, 12))
        totals, sizes, ids = table.copy(), np.ones(200, dtype=int), list(range(200))
        for merge in trace_hierarchy(table, "centroid").merges:
            squares = pdist(totals[ids] / sizes[ids, None], "sqeuclidean")
            tied = compress(combinations(ids, 2), squares < squares.min() + 1e-12)
            assert [merge.pair, *merge.ties] == list(islice(tied, 11))
            a, b = merge.pair
            totals[a] += totals[b]
            sizes[a] += sizes[b]
            ids.remove(b)

    def test_identical_far_centroids_are_repaired_onto_the_farthest_points(self):
        table = np.random.default_rng(0).normal(size=(3000, 2))
        trace = trace_kmeans(table, np.full((200, 2), 1e6), max_iter=1)
        assert trace[1].ties == tuple((row, tuple(range(200))) for row in range(3000))
        assert [step.kind for step in trace].count("orphan") == 200
        for assigned, repaired in zip(trace[1:-1:20], trace[2:-1:20], strict=False):
            distances = cdist(table, assigned.centroids)
            assert assigned.labels.tolist() == distances.argmin(axis=1).tolist()
            if repaired.kind == "orphan":
                assert repaired.instance == distances.min(axis=1).argmax()
