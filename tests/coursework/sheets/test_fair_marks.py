"""What a course needs of its marks, over 100 generated variants of each kind."""

import re
import tomllib
from fractions import Fraction
from functools import cache
from random import Random
from statistics import mean

import pytest
from students import NAMES, PLAIN, STUDENTS, STYLES, sheet_of, slipped
from sweeps import IS_FULL, sweep

from kmtrace.coursework import parse_exercise
from kmtrace.coursework.generating import generate, order_for
from kmtrace.coursework.sheets.scoring import score

ORDERS = {
    "kmeans": [{}, {}, {"orphan": True}, {"iterations": 2, "tie": True}],
    "hierarchy": [{"linkage": linkage} for linkage in ("single", "complete", "average")],
    "gmm": [{}, {}, {"points": 5}, {"iterations": 2}],
    "coins": [{}, {"points": 5}],
    "dbscan": [{}, {"tie": True}],
    "pam": [{}, {"points": 7}],
    "score": [{}, {"k": 3}],
}
# A merge of so few points, or a bias to two places, is often right by chance. An average of
# such marks needs more variants.
OFTEN_GUESSED = ("hierarchy", "coins")
pytestmark = pytest.mark.parametrize("kind", STUDENTS)


@cache
def variant(kind, seed):
    wishes = ORDERS[kind][seed % len(ORDERS[kind])]
    text = generate(order_for(kind, **wishes), str(seed))
    return tomllib.loads(text), parse_exercise(text, "test").parts[0]


def variants(kind, rounds=1):
    """Return the keys and the part of each variant. A short sweep has `rounds` of each order."""
    return [variant(kind, seed) for seed in range(sweep(100, short=rounds * len(ORDERS[kind])))]


def steps_to_spoil(sheet, draw):
    """The last merge has no wrong pair to give."""
    keys = [
        key for key in sheet if not re.fullmatch(r"merge \d+", key) or f"{key} distances" in sheet
    ]
    return draw.sample(keys, min(len(keys), 12 if IS_FULL else 2))


def with_slip(keys, at, draw):
    return sheet_of(keys, PLAIN, lambda key, kind, x: slipped(kind, x, draw) if key == at else x)


def test_right_work_earns_full_marks_in_each_notation(kind):
    for keys, part in variants(kind):
        for style in STYLES.values():
            sheet = sheet_of(keys, style)
            scored = score(part, sheet)
            assert scored.marks == scored.out_of == len(sheet), (keys, sheet)


def test_one_slip_carried_through_earns_three_quarters(kind):
    draw = Random(0)
    for keys, part in variants(kind):
        for at in steps_to_spoil(sheet_of(keys), draw):
            scored = score(part, sheet := with_slip(keys, at, draw))
            faulty = [x for x in scored.lines if x.mark.status != "right" and not x.repeats_slip]
            assert [line.question.key for line in faulty] == [at], (keys, sheet)
            assert Fraction(3, 4) <= scored.marks / scored.out_of < 1, (keys, sheet)


def test_no_single_wrong_answer_keeps_full_marks(kind):
    draw = Random(1)
    for keys, part in variants(kind):
        right = sheet_of(keys)
        for at in steps_to_spoil(right, draw):
            sheet = right | {at: with_slip(keys, at, draw)[at]}
            scored = score(part, sheet)
            assert scored.marks < scored.out_of == len(right), (keys, sheet)


def kmeans_guesses(keys, draw):
    n, k = len(keys["points"]), len(keys["centroids"])
    halves, alone = [i * k // n for i in range(n)], [min(i, k - 1) for i in range(n)]
    for labels, centroids, distortion in [
        (halves, keys["centroids"], 1),
        (alone, keys["points"], 0),
        (halves, [[1, 1]] * k, 1),
        (draw.sample(halves, n), draw.sample(keys["points"], k), draw.randint(5, 60)),
        (None, None, None),
    ]:
        for last in (2, 3):
            sheet = {f"iteration {i} stop": PLAIN["stop"](i == last) for i in range(1, last + 1)}
            for i in range(1, last + 1) if labels else ():
                sheet[f"iteration {i} clusters"] = PLAIN["labels"](labels)
                sheet[f"iteration {i} distortion"] = str(distortion)
                sheet |= {f"iteration {i} centroid c{j}": str(centroids[j]) for j in range(k)}
            yield sheet


def hierarchy_guesses(keys, draw):
    n = len(keys["names"])
    for distance in (lambda i: 1, lambda i: i, lambda i: draw.randint(1, 20), None):
        sheet = {f"merge {i}": PLAIN["merge"]([(NAMES[:i], NAMES[i])]) for i in range(1, n)}
        for i in range(1, n) if distance else ():
            sheet[f"merge {i} height"] = str(distance(i))
            sheet[f"merge {i} distances"] = ", ".join(str(distance(j)) for j in range(i + 1, n))
        yield sheet


def gmm_guesses(keys, draw):
    xs = keys["points"]
    sides = ["1, 0" if i < len(xs) / 2 else "0, 1" for i in range(len(xs))]
    for means, rows in [
        ((5, 5), ["1/2, 1/2"] * len(xs)),
        ((xs[0], xs[-1]), sides),
        ((xs[0], xs[-1]), list(map(str, keys["responsibilities"]))),
        (("", ""), sides),
    ]:
        sheet = {}
        for stage in (f"iteration {i + 1}" for i in range(keys["max_iter"])):
            sheet[f"{stage} weights"] = "1/2, 1/2"
            sheet |= {f"{stage} mean c{j}": str(x) for j, x in enumerate(means, 1)}
            sheet |= {f"{stage} standard deviation c{j}": "1" for j in (1, 2) if means[0] != ""}
            sheet |= {f"{stage} responsibilities p{i}": row for i, row in enumerate(rows, 1)}
        yield sheet


def coins_guesses(keys, draw):
    heads = keys["points"]
    sides = ["1, 0" if h < keys["tosses"] / 2 else "0, 1" for h in heads]
    for weights, biases, rows in [
        ("1/2, 1/2", (0.5, 0.5), ["1/2, 1/2"] * len(heads)),
        (str(keys["weights"]), keys["biases"], [str(keys["weights"])] * len(heads)),
        (str(keys["weights"]), keys["biases"], sides),
    ]:
        sheet = {"iteration 1 weights": weights}
        sheet |= {f"iteration 1 bias c{j}": str(x) for j, x in enumerate(biases, 1)}
        for stage in ("iteration 0", "iteration 1"):
            sheet |= {f"{stage} responsibilities p{i}": row for i, row in enumerate(rows, 1)}
        yield sheet


def dbscan_guesses(keys, draw):
    names = keys["names"]
    for some in (lambda: "none", lambda: "all", lambda: " ".join(draw.sample(names, 2))):
        lines = [*(f"neighbours p{i}" for i in range(len(names))), "core", "border", "noise"]
        yield {line: some() for line in lines} | {"clusters": some().replace("all", "".join(names))}
    yield {"core": "all", "border": "none", "noise": "none", "clusters": "".join(names)}


def pam_guesses(keys, draw):
    n = len(keys["points"])
    halves = [2 * i // n for i in range(n)]
    other = next(name for name in keys["names"] if name not in keys["start"])
    for labels in (halves, draw.sample(halves, n)):
        for swaps in (["none"], [f"{other} for {keys['start'][0]}", "none"]):
            sheet = {}
            for i, swap in enumerate(swaps, 1):
                sheet[f"iteration {i} clusters"] = PLAIN["labels"](labels)
                sheet |= {
                    f"iteration {i} cost": str(draw.randint(5, 40)),
                    f"iteration {i} swap": swap,
                }
            yield sheet


def score_guesses(keys, draw):
    lines = list(sheet_of(keys))
    for number in (lambda: "0", lambda: "1", lambda: "1/2", lambda: str(draw.randint(1, 9))):
        yield {line: number() for line in lines} | {"pairs": "1, 1, 1, 1"}


GUESSES = {"kmeans": kmeans_guesses, "hierarchy": hierarchy_guesses, "gmm": gmm_guesses}
GUESSES |= {
    "coins": coins_guesses,
    "dbscan": dbscan_guesses,
    "pam": pam_guesses,
    "score": score_guesses,
}


def test_each_way_to_guess_averages_under_a_tenth(kind):
    guesses = GUESSES[kind]
    draw = Random(2)
    made = variants(kind, rounds=10 if kind in OFTEN_GUESSED else 1)
    table = [[score(part, s).share for s in guesses(keys, draw)] for keys, part in made]
    averages = [float(mean(column)) for column in zip(*table, strict=True)]
    print(kind, *(f"{average:.1%}" for average in averages))
    assert max(averages) < 0.1


def test_a_neighbours_sheet_earns_little(kind):
    """The neighbour has the same order, and another seed."""
    made = variants(kind, rounds=20 if kind in OFTEN_GUESSED else 2)
    pairs = zip(made, made[len(ORDERS[kind]) :], strict=False)
    average = float(mean(score(part, sheet_of(keys)).share for (_, part), (keys, _) in pairs))
    print(kind, f"{average:.1%}")
    assert average < 0.15


def test_stopping_early_never_pays(kind):
    for keys, part in variants(kind)[:20]:
        answers = list((right := sheet_of(keys)).items())
        for done in range(1, len(answers)):
            sheet = dict(answers[:done])
            is_verdict = (last := answers[done - 1][0]).endswith("stop")
            if is_verdict:
                sheet[last] = "yes"
            scored = score(part, sheet)
            assert scored.out_of == len(answers)
            unchanged = sum(line.is_implied for line in scored.lines)
            assert scored.marks <= done - is_verdict + unchanged
            # What is implied was written before, word for word, or is the last yes.
            implied = [right[line.question.key] for line in scored.lines if line.is_implied]
            assert set(implied) <= {*(text for _, text in answers[:done]), "yes"}
