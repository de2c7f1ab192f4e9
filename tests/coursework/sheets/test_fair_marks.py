"""What a course needs of its marks, over 100 generated variants of each kind."""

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
}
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
    keys = [key for key in sheet if f"{key} distances" in sheet or len(key.split()) > 2]
    return keys if IS_FULL else draw.sample(keys, 2)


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


def test_each_way_to_guess_averages_under_a_tenth(kind):
    guesses = {"kmeans": kmeans_guesses, "hierarchy": hierarchy_guesses, "gmm": gmm_guesses}[kind]
    draw = Random(2)
    table = [[score(part, s).share for s in guesses(keys, draw)] for keys, part in variants(kind)]
    averages = [float(mean(column)) for column in zip(*table, strict=True)]
    print(kind, *(f"{average:.1%}" for average in averages))
    assert max(averages) < 0.1


def test_a_neighbours_sheet_earns_little(kind):
    """The neighbour has the same order, and another seed."""
    # Trees on so few points often share a merge by chance, so their average needs more pairs.
    made = variants(kind, rounds=10 if kind == "hierarchy" else 2)
    pairs = zip(made, made[len(ORDERS[kind]) :], strict=False)
    average = float(mean(score(part, sheet_of(keys)).share for (_, part), (keys, _) in pairs))
    print(kind, f"{average:.1%}")
    assert average < 0.15


def test_stopping_early_never_pays(kind):
    for keys, part in variants(kind)[:20]:
        answers = list(sheet_of(keys).items())
        for done in range(1, len(answers)):
            sheet = dict(answers[:done])
            if (last := answers[done - 1][0]).endswith("stop"):
                sheet[last] = "yes"
            scored = score(part, sheet)
            assert scored.out_of == len(answers)
            assert scored.marks <= done - last.endswith("stop")
