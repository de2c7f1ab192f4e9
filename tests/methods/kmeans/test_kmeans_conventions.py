"""k-means under other courses' rules, against a reference in fractions."""

import random
import re
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from reference_conventions import Reference, RefusedError, greatest
from sweeps import sweep

import kmtrace
from kmtrace import InputError, trace_kmeans
from kmtrace.explain.document import Formula, Table
from kmtrace.methods.kmeans.algorithm import kmeans
from kmtrace.methods.kmeans.rules import Rules
from kmtrace.methods.kmeans.steps import KMeansTrace
from kmtrace.methods.registry import story_of

METRICS = ["euclidean", "manhattan", "cosine"]
CONVENTIONS = [
    {"metric": metric, "centre": centre, "empty": empty}
    for metric, centre, empty in product(METRICS, ["mean", "median", "medoid"], ["repair", "keep"])
]
# These three spoil the centre of whichever cluster they join.
AXES = [[12, 0, 0, 0], [0, 12, 0, 0], [0, 0, 12, 0]]
CYCLES = [
    ("manhattan", "mean", [[0, 0, 0, 3], [0, 0, 0, -3]] * 5 + AXES),
    ("euclidean", "median", [[4, 4, 4, 3], [4, 4, 4, -3], *AXES]),
    ("cosine", "median", [[0, 1], [-3, 6], [-2, -2], [6, 0], [3, 5]]),
]
every_convention = pytest.mark.parametrize("rules", CONVENTIONS, ids=lambda c: "-".join(c.values()))
either_scale = pytest.mark.parametrize("standardize", [False, True], ids=["plain", "z-scores"])


def fractions(table):
    return [tuple(map(Fraction, row)) for row in table]


def crowded_problem(seed):
    """Few distinct coordinates make ties; centroids from a wider range make orphans."""
    draw = random.Random(seed)
    unit, low = Fraction(draw.choice(["1", "0.1", "1/3"])), draw.choice([-2, 0, 1, 1])
    d, n = draw.choice([1, 2, 2, 2, 3]), draw.randint(2, 9)
    k = draw.randint(1, min(n, 4))

    def table(rows, low, high):
        return [tuple(unit * draw.randint(low, high) for _ in range(d)) for _ in range(rows)]

    points = table(n, low, low + 3)
    starts = [
        {"centroids": table(k, low - 2, low + 5)},
        {"labels": [draw.randrange(k) for _ in points]},
        {"start": draw.sample(range(n), k)},
    ]
    threshold = draw.choice([None, None, None, 0, Fraction(1, 10), Fraction(1, 2)])
    return points, {**starts[seed % 3], "threshold": threshold}


def traces(rules, cases):
    for seed in range(cases):
        points, start = crowded_problem(seed)
        try:
            yield trace_kmeans(points, **start, **rules, standardize=seed % 2 == 1)
        except InputError:
            continue


def nearly(value):
    return pytest.approx(value, rel=1e-11, abs=1e-13)


def events(trace, near=nearly):
    for step in trace:
        centroids = list(map(near, step.centroids.tolist()))
        if step.kind == "start":
            yield "start", centroids
        elif step.kind == "assign":
            yield "assign", step.labels.tolist(), list(step.ties)
        elif step.kind == "orphan":
            yield "orphan", step.centroid, list(step.farthest)
        else:
            yield "update", centroids, near(step.distortion), step.stopped and step.stopped.value


def checked(points, start, **rules):
    """The trace, if the reference takes the same steps. None, if both refuse."""
    try:
        expected = Reference(points, **rules).run(**start)
    except RefusedError:
        with pytest.raises(InputError):
            trace_kmeans(points, **start, **rules)
        return None
    trace = trace_kmeans(points, **start, **rules)
    assert list(events(trace)) == expected, (np.array(points, float).tolist(), start)
    return trace


@either_scale
@every_convention
def test_every_step_equals_the_reference(rules, standardize):
    problems = map(crowded_problem, range(sweep(30, short=12)))
    runs = [checked(*problem, **rules, standardize=standardize) for problem in problems]
    assignments = [step for run in runs for step in run or () if step.kind == "assign"]
    assert any(step.ties for step in assignments)
    assert any(step.orphans for step in assignments)


@pytest.mark.parametrize("rules", CONVENTIONS[::2], ids=lambda c: "-".join(c.values()))
def test_tables_of_over_2000_numbers_decide_alike(rules):
    draw = random.Random(f"{rules} 0")
    unit = Fraction(draw.choice(["1", "0.1", "1/3"]))
    points = [tuple(unit * draw.randint(1, 2) for _ in range(4)) for _ in range(505)]
    centroids = [points[0], points[0], tuple(unit * draw.randint(1, 3) for _ in range(4))]
    others = {"empty": draw.choice(["repair", "keep"]), "standardize": draw.random() < 0.4}
    assert checked(points, {"centroids": centroids}, **rules | others)


@either_scale
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("init", ["farthest", "kmeans++"])
def test_rows_are_picked_by_their_distance_to_those_before(init, metric, standardize):
    for seed in range(sweep(40, short=12)):
        points, _ = crowded_problem(seed)
        reference = Reference(points, metric, standardize=standardize)
        given = [[], [len(points) - 1], [1, 0]][seed % 3]
        try:
            k = min(4, reference.distinct())
        except RefusedError:
            continue
        if k <= len(given):
            continue
        rules = {"metric": metric, "centre": "medoid", "standardize": standardize}
        start = trace_kmeans(points, k=k, init=init, start=given or None, seed=seed, **rules).start
        rows, first = list(start.rows), given or [0 if init == "farthest" else start.rows[0]]
        assert (len(rows), rows[: len(first)]) == (k, first), seed
        for pick, j in enumerate(range(len(first), k)):
            gaps = reference.to_nearest(rows[:j])
            if init == "farthest":
                assert rows[j] == greatest(gaps)[0], seed
            else:
                chances = [float(gap**2 / sum(g**2 for g in gaps)) for gap in gaps]
                assert start.probabilities[pick] == pytest.approx(chances, rel=1e-9, abs=0), seed
                assert chances[rows[j]] > 0, seed


@pytest.mark.parametrize(("metric", "centre", "table"), CYCLES)
def test_a_run_that_returns_to_an_earlier_state_stops(metric, centre, table):
    trace = checked(fractions(table), {"start": [0, 1]}, metric=metric, centre=centre)
    assert trace.result["stopped"] == "cycle"
    earlier = trace.updates[trace.end.repeats - 1]
    assert earlier.iteration < trace.end.iteration - 1
    assert earlier.labels.tolist() == trace.end.labels.tolist()
    assert "cycle" in " ".join(story_lines(trace))


@pytest.mark.parametrize(
    ("points", "centroids"),
    [
        ([[0, 0], [1, 2]], [[1, 2]]),
        ([[2, 1], [1, 2]], [[0, 0]]),
        ([[0.1, 1], [0.2, 1], [-0.3, -2]], [[1, 2]]),
        ([[0.1, 0.3], [1, 3], [0.3, 0.9]], [[1, 0], [0, 1]]),
    ],
    ids=["zero point", "zero centroid", "zero mean", "one direction"],
)
def test_cosine_refuses_what_has_no_direction(points, centroids):
    with pytest.raises(InputError, match="direction"):
        trace_kmeans(points, centroids, metric="cosine")


@every_convention
def test_the_plain_rules_take_the_same_steps(rules):
    for trace in traces(rules, sweep(12, short=6)):
        start = trace.start
        plain = KMeansTrace.record(kmeans(start, Rules(start.points, start.conventions)))
        assert list(events(plain)) == list(events(trace, near=lambda x: x)), start.to_dict()


@every_convention
def test_a_trace_is_saved_and_loaded_equal(rules, tmp_path):
    for trace in traces(rules, 6):
        kmtrace.save(trace, tmp_path / "trace")
        loaded = kmtrace.load(tmp_path / "trace")
        assert loaded == trace
        assert loaded.to_dict() == trace.to_dict()


def story_lines(trace):
    for section in story_of(trace).document(range(len(trace))):
        yield section.summary
        for block in section.blocks:
            yield getattr(block, "text", "")
            for cell in (c for row in block.rows for c in row) if isinstance(block, Table) else ():
                yield cell.text
                working = cell.working() if cell.working else ()
                yield from (line.text for line in working if isinstance(line, Formula))


@every_convention
def test_the_whole_story_can_be_told(rules):
    for trace in traces(rules, 6):
        text = "\n".join(story_lines(trace))
        assert not re.search(r"\b(nan|inf|None)\b", text), trace.start.to_dict()


@pytest.mark.parametrize("metric", METRICS)
def test_a_point_on_its_centroid_is_shown_at_distance_zero(metric):
    points = [[1, 0], [1, 0.3], [3, 1], [9, 9]]
    trace = trace_kmeans(points, start=[0, 2], metric=metric, centre="median", standardize=True)
    assert [line for line in story_lines(trace) if re.search(r"\de-[1-9]\d", line)] == []
