"""Answers with working, subtotals and reasons around them, and how each was read."""

import pytest
from edited_keys import EM, MEANS, TREE, marked, with_line

# A, B, C and D have three points each within 1, F has two, and E is alone.
DENSE = """kind = "dbscan"
points = "A(0,0) B(0,1) C(1,0) D(1,1) E(9,9) F(2,1)"
eps = 1
min_points = 3"""
SLOPE = 'kind = "derivative"\nexpression = "x^2 sin x"'
DICE = 'kind = "dice"\nevent = "sum = 3"'

# For each line: answers that are right, that are wrong, and that a person must look at.
CASES = [
    (
        MEANS,
        "iteration 1 distortion",
        [
            "SSE0 = 52\nSSE1 = 2\ntotal = 54",
            "SSE0 = 52\n\nSSE1 = 2\n\ntotal = 54",
            "c0: 52, c1: 2, total 54",
            "54\nSSE0 = 52\nSSE1 = 2",
            "54 (cost of both)\nDo we have to hand in the working?",
            "54, since c0 gives 52 and c1 gives 2",
            "54 (52 from c0 and 2 from c1)",
            "\nc0: 10 + 17 + 25 = 52\nc1: 1 + 0 + 1 = 2\nso 54",
        ],
        ["SSE0 = 50\nSSE1 = 2\ntotal = 52", "56 because c0 gives 53", "56\nSSE0 = 53\nSSE1 = 3"],
        [
            "SSE0 = 52\nSSE1 = 2",
            "53\n54",
            "54\n55",
            "54, or maybe 55",
            "52\nD = 54",
            "54\nactually no",
        ],
    ),
    (
        MEANS,
        "iteration 1 centroid c0",
        ["x = (0+2+7)/3 = 3\ny = (2+7+0)/3 = 3", "(3, 3) because it is the mean of A, B and C"],
        ["(3, 4) (the mean of A, B and C)", "x = 3\ny = 4"],
        ["(3, 3)\n(3, 4)", "x = 3"],
    ),
    (
        MEANS,
        "iteration 1 clusters",
        [
            "medoid A: {A, B, C}, medoid E: {D, E, F}",
            "c0: A, B, C\nc1: D, E, F",
            "c0: A, B, C (all nearer to it)\nc1: D, E, F",
        ],
        ["c0: A, B\nc1: C, D, E, F", "{A, B} {C, D, E, F} since C is nearer to c1"],
        ["c0: A, B, C", "A: 1, 0 -> c0; B: 0; C: 0; D: 1; E: 1; F: 1"],
    ),
    (MEANS, "iteration 2 stop", ["“no”", "no\nC has moved"], ["'yes'"], ["no\nyes"]),
    (
        TREE,
        "merge 1",
        ["C and D, because 2 is the smallest distance", "{C} {D} (d = 2)"],
        ["A and B (they are the closest)"],
        ["A and B\nC and D"],
    ),
    (
        TREE,
        "merge 1 distances",
        ["A 8 B 6", "to B (4+8)/2 = 6, to A (7+9)/2 = 8", "A: 8\nB: 6"],
        ["8 (B), 6 (A)", "8 (to B), 6 (to A)"],
        ["8 (to B)\n6 (to A)"],
    ),
    (DENSE, "neighbours A", ["A, B, C (3)", "itself, B and C"], ["only itself"], []),
    (
        DENSE,
        "core",
        ["A, B, C, D (each has 3 or more neighbours)", "A, B, C, D (F is only border)"],
        ["A, B, C (each has 3 neighbours)"],
        ["A, B, C\nand D has enough as well", "A, B, C, D (maybe F)", "A, B\nthe others are C, D"],
    ),
    (
        DENSE,
        "clusters",
        ["0 0 0 0 -1 0", "1, 1, 1, 1, noise, 1", "Cluster 1: A, B, C, D, F\nnoise: E"],
        ["0 0 0 0 -1 -1", "Cluster 1: A, B\nCluster 2: C, D, F"],
        ["A, B, C, D, F and E is noise", "the first is A, B\nthe second is C, D, F"],
    ),
    (
        EM,
        "iteration 1 standard deviation c0",
        ["variance = 7.2/1.6 = 4.5\nsd = 2.12", "sqrt(4.5) since the variance is 4.5"],
        ["variance = 9\nsd = 3"],
        [],
    ),
    (
        SLOPE,
        "derivative",
        [
            "2x sin x + x^2 cos x = x(2 sin x + x cos x)",
            "u = x^2\nv = sin x\nf'(x) = 2x sin x + x^2 cos x",
            "2x sin x + x^2 cos x (product rule)",
            "2x sin x + x^2 cos x by the product rule",
        ],
        ["2x cos x (product rule)"],
        ["2x sin x + x^2 cos x = x(2 sin x + cos x)"],
    ),
    (
        DICE,
        "probability",
        ["P(sum = 3) = 2/36 = 0.06", "2/36 = 0,056", "2/36, since (1,2) and (2,1) do"],
        ["1/36"],
        [],
    ),
    (
        'kind = "dice"\nevent = "at least one 6"\ndice = "4d6"',  # 1 − (5/6)⁴
        "probability",
        ["671/1296", "0,518", "671/1,296 = 0.518"],
        ["625/1,296", "0,482"],
        ["671/1,296", "1 - 625/1,296", "671 in 1,296"],
    ),
    ('kind = "limit"\nexpression = "1000x"\nat = "1"', "limit", ["1000"], ["2,000"], ["1,000"]),
    ('kind = "limit"\nexpression = "(1 + 1/x)^x"\nat = "inf"', "limit", ["2,718"], ["2,818"], []),
]
ANSWERS = [
    pytest.param(text, key, typed, statuses, id=f"{key} = {typed}")
    for text, key, *lists in CASES
    for statuses, answers in zip(
        (["right"], ["wrong"], ["unreadable", "undecided"]), lists, strict=True
    )
    for typed in answers
]


def line_of(report, key):
    return next(line for line in report.lines if line.question.key == key.replace(" A", " p0"))


@pytest.mark.parametrize(("text", "key", "typed", "statuses"), ANSWERS)
def test_an_answer(text, key, typed, statuses):
    report = marked(text, with_line(key, f"{key} = {typed}"))
    assert line_of(report, key).mark.status in statuses
    assert (report.score == report.out_of) == (statuses == ["right"])
    assert bool(report.undecided_parts) == ("unreadable" in statuses)


def test_the_report_shows_how_a_doubtful_answer_was_read(cli, write):
    files = write(MEANS, "means.toml"), write("iteration 1 distortion = SSE0 = 52\nSSE1 = 2")
    shown = " ".join(cli("check", *files, status=2).stdout.split())
    assert "provisional, no mark yet" in shown
    assert "iteration 1 distortion is unreadable. We read it as 2." in shown


def test_working_between_two_answers_leaves_a_blank_step_blank():
    sheet = (
        "iteration 1 centroid c0 = (3, 3)\nn = 3\niteration 1 centroid c1 = (9, 4)\nOut of time!"
    )
    report = marked(MEANS, lambda key: sheet)
    assert (report.score, report.undecided_parts) == (2, [])


@pytest.mark.parametrize("line", ["iteration 1 centres: (3, 3), (9, 4)", "means (3, 3), (9, 4)"])
def test_a_line_that_may_answer_a_blank_step_goes_to_a_person(line):
    report = marked(MEANS, lambda key: f"iteration 1 clusters = ABC DEF\n{line}")
    assert report.undecided_parts == [0]


def test_to_give_up_is_to_leave_a_step_blank():
    sheet = "merge 1 = C D\nmerge 3 height =\nsorry, I ran out of time here"
    report = marked(TREE, lambda key: sheet)
    assert (report.score, report.undecided_parts, len(report.strays)) == (1, [], 1)


def test_what_may_follow_from_an_unreadable_answer_is_not_called_wrong():
    sheet = "iteration 1 clusters = the left two and the rest\niteration 1 centroid c0 = (1, 4.5)"
    statuses = [line.mark.status for line in marked(MEANS, lambda key: sheet).lines[:2]]
    assert statuses == ["unreadable", "undecided"]


def test_a_heading_may_give_the_iteration():
    sheet = "Iteration 1:\nclusters = ABC DEF\n- centroid c0: (3, 3)\n\nIteration 2\nSSE = 31.5"
    assert marked(MEANS, lambda key: sheet).score == 3
