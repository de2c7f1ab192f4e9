"""Helpers for comparing a trace with a reference's run."""

import pytest

from kmtrace.engine import blocks, measures
from kmtrace.engine import points as points_module
from kmtrace.methods.hierarchy.fast import closest, exact_distances


def as_if_large(monkeypatch):
    """Send a small table down the paths of a large one."""
    monkeypatch.setattr(closest, "FEW_POINTS", 0)
    monkeypatch.setattr(exact_distances, "BATCH_ROWS", 2)
    monkeypatch.setattr(measures, "FEW_TERMS", 0)
    monkeypatch.setattr(blocks, "FEW_ROWS", 1)
    monkeypatch.setattr(blocks, "BLOCK", 16)
    monkeypatch.setattr(points_module, "FEW_NUMBERS", 0)


def assert_merges(trace, expected):
    """Check a trace against the heights and tied pairs that `reference_linkage` gives."""
    heights, pairs = zip(*expected, strict=True)
    assert [[m.pair, *m.ties] for m in trace.merges] == [tied[:11] for tied in pairs]
    assert trace.result["heights"] == pytest.approx(heights, rel=1e-9, abs=1e-50)


def events(trace):
    """Yield the steps of a k-means trace in the form that `reference_kmeans` gives."""
    for step in trace[1:]:
        if step.kind == "assign":
            yield "assign", step.labels.tolist(), list(step.ties)
        elif step.kind == "orphan":
            yield "orphan", step.centroid, list(step.farthest)
        else:
            yield "update", step.centroids.tolist(), step.distortion
