"""PAM against a plain reference that tries everything, in fractions and in 120 digits."""

from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
from reference_pam import reference_pam

from kmtrace import InputError, trace_pam
from kmtrace.methods.pam.algorithm import pam
from kmtrace.methods.pam.rules import Rules
from kmtrace.methods.pam.steps import PamTrace


def table_of(points, metric):
    rows = [[Decimal(str(x)) for x in point] for point in points.tolist()]

    def distance(p, q):
        gaps = [abs(a - b) for a, b in zip(p, q, strict=True)]
        return sum(gaps) if metric == "manhattan" else sum(gap * gap for gap in gaps).sqrt()

    with localcontext(prec=120):
        return [[Fraction(distance(p, q)) for q in rows] for p in rows]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "table"])
def test_it_agrees_with_the_reference_ties_included(metric):
    draw, tied = np.random.default_rng(0), 0
    for _ in range(80):
        n, d = int(draw.integers(1, 12)), int(draw.integers(1, 4))
        points, k = (
            (draw.integers(0, 5, (n, d)) / 10 + 7).round(1),
            int(draw.integers(1, min(n, 4) + 1)),
        )
        start = draw.permutation(n)[: draw.integers(0, k + 1)].tolist()
        table = table_of(points, metric.replace("table", "manhattan"))
        given = {"points": points, "metric": metric}
        given = {"distances": np.array(table, float)} if metric == "table" else given
        trace = trace_pam(k=k, start=start, **given)
        history = [list(step.medoids) for step in trace if step.kind in ("pick", "swap")]
        assert (history, trace.result["labels"], trace.result["cost"]) == reference_pam(
            table, k, start
        )
        tied += any(getattr(step, "ties", ()) for step in trace)
    assert tied > 30


@pytest.mark.parametrize(
    "settings", [{"metric": "cosine"}, {"metric": "hamming"}, {"standardize": True}]
)
def test_the_fast_rules_give_what_the_plain_ones_do(settings):
    draw = np.random.default_rng(1)
    for _ in range(25):
        trace = trace_pam(draw.integers(1, 5, (8, 2)), 3, start=[0], **settings)
        plain = PamTrace.record(pam(trace.start, Rules(trace.start.space)))
        for ours, theirs in zip(trace.to_dict()["steps"], plain.to_dict()["steps"], strict=True):
            assert ours == {
                k: pytest.approx(x) if isinstance(x, float) else x for k, x in theirs.items()
            }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "how to start"),
        ({"k": 4}, "3 points cannot give 4"),
        ({"start": [0, 0]}, "twice"),
        ({"start": [0, 1], "k": 1}, "Leave k out"),
        ({"start": [3]}, "no row 3"),
    ],
)
def test_bad_input_has_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        trace_pam([0, 1, 5], **arguments)
