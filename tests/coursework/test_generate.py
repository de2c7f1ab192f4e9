"""Generated exercises meet their orders, and their keys earn full marks."""

import json
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from reference_kmeans import reference_kmeans
from reference_linkage import reference_linkage
from sweeps import sweep

from kmtrace.coursework import parse_exercise, work
from kmtrace.coursework.generating import MAKERS, generate, order_for
from kmtrace.coursework.sheets.report import Report
from kmtrace.coursework.sheets.sheet import open_sheet
from kmtrace.coursework.sheets.template import answer_key
from kmtrace.framework.random_search import search
from kmtrace.methods.hierarchy.linkages import LINKAGES

SEEDS = range(sweep(100, short=7))  # one for each linkage


def made(order, seed):
    """The exercise's keys, once its own key has earned full marks."""
    text = generate(order, str(seed))
    exercise = parse_exercise(text, "fresh")
    report = Report(exercise, open_sheet(answer_key(exercise).encode(), "key"), "key")
    assert report.score == report.out_of > 0, text
    return tomllib.loads(text), exercise


def as_rows(table):
    return [list(map(Fraction, row if isinstance(row, list) else [row])) for row in table]


def test_kmeans():
    for seed in SEEDS:
        order = order_for(
            "kmeans",
            points=6 + seed % 2,
            dimensions=1 + seed % 2,
            k=2 + seed % 5 // 4,
            iterations=2 + seed % 3 // 2,
            orphan=seed % 4 == 1,
            tie=seed % 3 == 1,
        )
        keys, _ = made(order, seed)
        points, centroids = as_rows(keys["points"]), as_rows(keys["centroids"])
        assert (len(points), len(points[0]), len(centroids)) == (
            order["points"],
            order["dimensions"],
            order["k"],
        )
        assert all(x.denominator == 1 and 0 <= x < 30 for row in points + centroids for x in row)
        iteration, ties, repairs = 0, set(), []
        for kind, first, second in reference_kmeans(points, centroids):
            ties |= {(iteration, tie) for tie in second} if kind == "assign" else set()
            repairs += [len(second)] if kind == "orphan" else []
            iteration += kind == "update"
            assert kind != "update" or all(x == round(x, 2) for mean in first for x in mean)
        assert (iteration, len(ties), repairs) == (
            order["iterations"],
            order["tie"],
            [1] * order["orphan"],
        )


def test_hierarchy():
    for seed in SEEDS:
        linkage = list(LINKAGES)[seed % 7]
        order = order_for(
            "hierarchy",
            points=4 + seed % 3,
            dimensions=seed % 5 // 2 or None,
            linkage=linkage,
            tie=seed % 2 == 1,
        )
        keys, exercise = made(order, seed)
        if "points" in keys:
            merges = reference_linkage(as_rows(keys["points"]), linkage, keys["metric"])
            ties = [len(pairs) - 1 for _, pairs in merges]
        else:
            ties = [len(merge.ties) for merge in work(exercise.parts[0]).trace.merges]
        assert (keys["linkage"], len(ties) + 1, sum(ties)) == (
            linkage,
            order["points"],
            order["tie"],
        )


def test_gmm():
    for seed in SEEDS:
        order = order_for("gmm", points=3 + seed % 3, iterations=1 + seed % 4 // 3)
        keys, exercise = made(order, seed)
        result = work(exercise.parts[0]).trace.result
        assert (len(keys["points"]), result["iterations"], result["stopped"]) == (
            order["points"],
            order["iterations"],
            "max-iter",
        )
        for shares in zip(
            *([Fraction(str(r)) for r in row] for row in keys["responsibilities"]), strict=True
        ):
            mean = sum(r * x for r, x in zip(shares, keys["points"], strict=True)) / sum(shares)
            assert mean.denominator <= 2


def test_math():
    seeds = range(sweep(100, short=2))
    problems = [made(order_for("math"), seed)[0]["part"] for seed in seeds]
    assert all(
        [part["kind"] for part in parts] == ["derivative", "dice", "limit"] for parts in problems
    )
    assert len(set(map(str, problems))) == len(seeds)


@pytest.mark.parametrize("kind", MAKERS)
def test_a_seed_gives_the_same_exercise_on_any_machine(cli, golden, kind):
    assert cli("generate", kind, "--seed", "s1234567").stdout == golden("toml")


def test_variants_and_their_keys(cli, tmp_path):
    order = "generate", "kmeans", "--seed", 'Zoë "\\ 😀'
    made = json.loads(cli(*order, "--count", 3, "-o", tmp_path / "set", "--format", "json").stdout)[
        "exercises"
    ]
    assert len({str(tomllib.loads(each["exercise"])["points"]) for each in made}) == 3
    assert cli(*order[:3], made[1]["seed"]).stdout == Path(made[1]["exercise_file"]).read_text(
        "utf-8"
    )
    cli("check", made[0]["exercise_file"], made[0]["key_file"])
    cli("check", made[0]["exercise_file"], made[1]["key_file"], status=1)

    refusal = cli("generate", "kmeans", "--count", 4, "-o", tmp_path / "set", status=2)
    assert "someone's work" in refusal.stderr
    assert len(list((tmp_path / "set").iterdir())) == 6


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("kmeans", "--points", 3, "-k", 3), "too few"),
        (("kmeans", "--iterations", 1), "2 iterations at least"),
        (("kmeans", "--points", 500), "takes 3 to 15"),
        (
            ("kmeans", "--points", 6, "-k", 5, "--dimensions", 1, "--iterations", 6, "--orphan"),
            "the nearest lacked",
        ),
        (("hierarchy", "--orphan"), "'orphan' has no meaning"),
        (("gmm", "--points", 4, "-k", 3), "would collapse"),
        (("math", "--count", 2), "name a folder"),
    ],
)
def test_an_impossible_order_ends_with_the_reason(cli, monkeypatch, arguments, reason):
    def give_up_soon(draw, fresh, most, faults):
        return search(draw, fresh, most, faults, tries=150)

    monkeypatch.setattr("kmtrace.methods.kmeans.sheet.generate.search", give_up_soon)
    assert reason in cli("generate", *arguments, status=2).stderr
