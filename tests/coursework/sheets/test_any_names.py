"""A key earns full marks, whatever the points are named."""

import json
import random

import pytest
from sweeps import sweep

from kmtrace.coursework import parse_exercise
from kmtrace.coursework.sheets.asked import questions
from kmtrace.coursework.sheets.marker import mark_sheet
from kmtrace.coursework.sheets.sheet import open_sheet, read_answers
from kmtrace.coursework.sheets.template import answer_key
from kmtrace.framework.status import Status

KINDS_OF_NAME = [
    ["for", "to", "and", "or", "no", "none", "same", "all", "noise", "core", "swap", "at", "na"],
    ["c0", "c1", "c2", "C1", "C2", "p0", "p1", "p2", "p3", "k1", "m2", "x_1", "x1", "x₁"],
    ["0", "1", "2", "3", "4", "7", "2.5", "-1", "1/2", "(1,1)", "(2, 1)", "1e3"],
    ["<b>x</b>", "x", "**x**", "$x$", r"\text{x}", "`x`", "a\\", "[part 2]", "&amp;", "a -> b"],
    ["a, b", "{", "}", "{}", ",", "} {", "{a}", '"', '"a"', "'", "“a”", ";", "-", "?", "(", ":"],
    ["#", "a # b", "#1", "=", "a = b", "height: 3", "a b", "a  b", " a", "a\nb", "a\u200bb", ""],
    [
        "a",
        "A",
        "b",
        "B",
        "ab",
        "AB",
        "a (b)",
        "a",
        "ß",
        "SS",
        "é",
        "e\u0301",
        "東京",
        "ǂ1ǂ",
        "שלום",
    ],
]
PLANE, LINE = (
    [[1, 1], [2, 1], [4, 3], [5, 4], [9, 9], [2, 2], [1, 3]],
    [[x] for x in (1, 2, 4, 7, 3, 0, 9)],
)
PROBLEMS = {
    "repair": ("kmeans", PLANE, {"centroids": [[1, 1], [5, 5], [99, 99]]}),
    "farthest": ("kmeans", LINE, {"k": 3, "init": "farthest", "centre": "medoid"}),
    "hierarchy": ("hierarchy", PLANE, {"cut": 3}),
    "dbscan": ("dbscan", PLANE, {"eps": 2.3, "min_points": 3}),
    "build": ("pam", LINE, {"k": 3}),
    "swap": ("pam", PLANE, {"start": [5, 6]}),
    "gmm": ("gmm", LINE, {"means": [1, 6], "max_iter": 0}),
    "coins": ("coins", LINE, {"tosses": 9, "biases": [0.2, 0.7], "max_iter": 0}),
    "score": ("score", LINE, {"labels": [0, 0, 1, 1, 1, 0, 1]}),
    "elbow": ("elbow", PLANE, {"k": 3, "restarts": 1}),
}
ANSWERED_BY_NAME = list(PROBLEMS)[:6]


def exercise_with(problem, names):
    kind, points, settings = PROBLEMS[problem]
    keys = {"kind": kind, "points": points, "names": names, **settings}
    text = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    return parse_exercise(text, "names")


def marks(exercise, sheet):
    answers = read_answers(open_sheet(sheet.encode(), "sheet"), exercise)
    assert not answers.strays
    marked = mark_sheet(exercise.parts[0], answers.parts[0])
    return {line.question.key: line.mark.status for line in marked}


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_key_earns_full_marks(problem):
    draw = random.Random(problem)
    for case in range(max(7, sweep(28)) if problem in ANSWERED_BY_NAME else 2):
        alike, other = KINDS_OF_NAME[case % len(KINDS_OF_NAME)], draw.choice(KINDS_OF_NAME)
        names = draw.sample([*draw.sample(alike, 6), draw.choice(other)], 7)
        exercise = exercise_with(problem, names)
        key = answer_key(exercise)
        all_right = {question.key: Status.RIGHT for question in questions(exercise.parts[0])}
        assert marks(exercise, key) == all_right, (names, key)


def test_a_key_quotes_only_the_names_that_need_it():
    key = answer_key(exercise_with("swap", ["for", "B", "c2", "<b>x</b>", "E", "F", "G"]))
    assert 'iteration 1 clusters = {for, B, c2, "<b>x</b>", E, F} {G}\n' in key
    assert 'swap = E for "for"\n' in answer_key(exercise_with("swap", [*"ABCDEF", "for"]))


def test_a_quoted_name_is_that_point_and_no_other():
    exercise = exercise_with("dbscan", ["p4", "B", "C", "D", "a # b", "F", "G"])
    for answer, status in [
        ('"a # b" # a remark', "RIGHT"),
        ("“a”", "UNREADABLE"),
        ('"p4"', "WRONG"),
    ]:
        assert marks(exercise, f"noise = {answer}")["noise"] is Status[status]
