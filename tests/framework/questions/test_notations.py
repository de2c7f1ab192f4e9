"""Answers in everyday notation: one line of a key is changed, and the whole sheet marked."""

import re

import pytest
from edited_keys import EM, MEANS, TREE, marked, with_line

CLASH = 'kind = "kmeans"\npoints = "A1(0,0) C1(9,9) C2(1,0)"\nstart = ["A1", "C1"]'
UNNAMED = 'kind = "hierarchy"\none_based = true\ndistances = [[0, 1, 5], [1, 0, 6], [5, 6, 0]]'
LARGE = 'kind = "kmeans"\npoints = [0, 50]\ncentroids = [0]'  # a distortion of 1,250

# For each line: answers that are right, wrong and unreadable, with | between them.
CASES = [
    (
        TREE,
        "merge 1",
        "CD|D and C|(C, D)|C-D|C + D = CD|{A} {B} {C, D}|merge C with D|C, D at height 2|"
        "$\\{C, D\\}$",
        "AB|{B, C, D}|{A, B} {C, D}|{A, B} {C} {D}",
        "C|C D at 3|C or D|not C D",
    ),
    (
        TREE,
        "merge 3",
        "{A, B} {C, D}|AB + CD|all|AB / CD"
        "|A + C|ABCD|A, B and C, D|((A,B),(C,D))|AB, CD|(A B)(C D)",
        "{A, C} {B, D}|AC + BD|A, D and B, C|{A} {C}|{A, B, C}|{A, B} {C}|{A, B, C} {D}",
        "the rest",
    ),
    (
        TREE,
        "merge 1 distances",
        "(8, 6)|A: 8, B: 6|B: 6, A: 8|B = 6; A = 8|d(CD, B) = 6, d(CD, A) = (7+9)/2 = 8|A 8, B 6"
        "|6 to B and 8 to A|6 (B), 8 (A)|{B}: 6 km, {A}: 8 km|CD-B: 6, CD-A: 8|B -> 6, A -> 8",
        "(6, 8)|A: 6, B: 8|A: 8, B: 7",
        "A: 8, A: 6|A: 8|8, 6, 2|A: 8, C: 6|left: 6, right: 8",
    ),
    (
        EM,
        "iteration 1 standard deviation c0",
        "2.12|σ = 2.12, σ² = 4.5|σ² = 4.5|variance 4.5|sqrt(4.5) = 2.12|var = 9/2 so sd = 2.12"
        "|2.12 (variance = 4.5)|σ² = 4.5 → σ = 2.12|\\sigma_0^2 = 4.5|4.5 (variance)",
        "4.5|σ² = 2.12|σ = 4.5|σ = 2.12, σ² = 5.5|σ = 3.12, σ² = 4.5",
        "2.12, 4.5|σ = 3, σ = 2.12|σ2 = 4.5|4.5 = 2.12",
    ),
    (
        EM,
        "iteration 1 weights",
        "π1 = 0.4, π2 = 0.6|c1: 0.6, c0: 0.4|w₂ = 3/5; w₁ = 2/5|40% and 60%|0,4; 0,6|0.4 / 0.6|0.4"
        "|0,4, 0,6"
        "|π = (0.4, 0.6)|π1 = 1.6/4 = 0.4 π2 = 2.4/4 = 0.6|(1.6/4, 2.4/4) = (0.4, 0.6)",
        "0.3|c0: 0.6, c1: 0.4|π1 = 0.4, π2 = 0.7",
        "c0: 0.4, c5: 0.6|0.4 or 0.6|π1 > 0.4, π2 = 0.6",
    ),
    (EM, "iteration 1 responsibilities p1", "c0: 0.63, c1: 0.37|r21 = .63, r22 = .37", "", "same"),
    (
        MEANS,
        "iteration 1 distortion",
        "54 (52+2)|**54**|54 km"
        "|52 + 2 = 54|SSE = 54.|about 54|the distortion is 54|54 units²|2 (26+1)",
        "52|54 = 55|54 + 2|52 + 2 = 45|-54|54²",
        "54 (52+3)|54 or 55|53, 54|not 54|D < 54|D != 54|12 = 54|54 thousand|D = 53, D = 54|54 =",
    ),
    (
        MEANS,
        "iteration 2 distortion",
        "31 1/2|31½|31,5|63/2|\\frac{63}{2}|31.50",
        "same|31 1/3|31¼|31",
        "31 3/2",
    ),
    (MEANS, "iteration 3 distortion", "same|unchanged|31.5 (same)|Same as before.", "", "not same"),
    (
        MEANS,
        "iteration 2 centroid c0",
        "(1, 4 1/2)|1 4½|x = 1, y = 4.5|y: 4.5 x: 1|c0 = ((0+2)/2, (2+7)/2) = (1, 4.5)|(1; 4,5)"
        "|\\begin{pmatrix} 1 \\\\ 4.5 \\end{pmatrix}|(1, 4.5)^T|moves to (1, 4.5)|c0(1, 4.5)",
        "(4.5, 1)|y = 1, x = 4.5|same|stays",
        "1|(1, 4.5) or (3, 3)|(3, 3) = (1, 4.5)",
    ),
    (
        MEANS,
        "iteration 2 clusters",
        "A->c0, B->c0, C->c1, D->c1, E->c1, F->c1|A, B → c0; C, D, E, F → c1|1 1 2 2 2 2"
        "|{A(0,2), B (2, 7)} {C, D, E, F}|{(0,2), (2,7)} {(7,0), (9,3), (9,4), (9,5)}"
        "|A: 0, C: 1, B: 0, D: 1, E: 1, F: 1|C1 = {A, B}, C2 = {C, D, E, F}"
        "|(A, B) and ((C, D), (E, F))|{{A, B}, {C, D, E, F}}|C_1=\\{A,B\\},\\quad C_2=\\{C,D,E,F\\}"
        "|Cluster 1: A, B. Cluster 2: C, D, E and F.|A and B are in c0, C D E F in c1",
        "same|A->c0, B->c0, C->c0, D->c1, E->c1, F->c1|A, B → c1; C, D, E, F → c0",
        "A->c0, B->c0|{A, B} {C, D, E, F} or {A} {B, C, D, E, F}",
    ),
    (
        MEANS,
        "iteration 3 clusters",
        "same|same as iteration 2|no change|Unchanged.|they stay the same",
        "",
        "changed|same as iteration 1",
    ),
    (
        MEANS,
        "iteration 2 stop",
        "No, labels changed|not converged|no - C moved|Not yet.|continue|it doesn't stop"
        "|No because the centroids are not the same|no the labels changed",
        "yes|converged|Yes, nothing changed",
        "yes or no|no?|yes, labels changed|no idea",
    ),
    (
        MEANS,
        "iteration 3 stop",
        "converged|Yes!|No changes, so stop|no labels changed|I think yes|yes (same clusters)"
        "|the centroids stopped moving|Yes, it has converged.",
        "no|keep going",
        "No, it has converged|yes, continue|maybe|yes/no",
    ),
    (EM, "iteration 1 responsibilities p3", "0, 1|0.00, 1.00|2.5 x 10^-3, 0.9975", "1/2 each", ""),
    (CLASH, "iteration 1 clusters", "c1 = {A1, C2}, c2 = {C1}|C1: {A1, C2} C2: {C1}", "", ""),
    (UNNAMED, "merge 2", "{1, 2} {3}|p1p2 + p3|1 + 3", "{1, 3} {2}", ""),
    (
        LARGE,
        "iteration 1 distortion",
        "1,250|1 250|1,250.0|1.250|1.250,00|1 250,0",
        "1,251|1.25",
        "",
    ),
]
ANSWERS = [
    pytest.param(text, key, typed, status, id=f"{key} = {typed}")
    for text, key, *lists in CASES
    for status, answers in zip(("right", "wrong", "unreadable"), lists, strict=True)
    for typed in filter(None, answers.split("|"))
]


@pytest.mark.parametrize(("text", "key", "typed", "status"), ANSWERS)
def test_an_answer(text, key, typed, status):
    report = marked(text, with_line(key, f"{key} = {typed}"))
    assert next(x.mark.status for x in report.lines if x.question.key == key) == status
    assert (report.score == report.out_of) == (status == "right")


@pytest.mark.parametrize(
    ("text", "key", "line", "status"),
    [
        (EM, "iteration 1 standard deviation c0", "iteration 1 variance c0 = 4.5", "right"),
        (EM, "iteration 1 standard deviation c0", "iteration 1 variance c0 = 2.12", "wrong"),
        (EM, "iteration 1 standard deviation c0", "Iteration 1: sd c0 = 2.12", "right"),
        (MEANS, "iteration 1 centroid c0", "iter 1 center c0: (3, 3)", "right"),
        (MEANS, "iteration 1 distortion", "iteration 1 distortion =\n54", "right"),
        (MEANS, "iteration 1 distortion", "iteration 1 distortion = 52 +\n 2\n = 54", "right"),
        (MEANS, "iteration 1 distortion", "iteration 1 distortion = 54 # I hope", "right"),
        (MEANS, "iteration 1 distortion", "iteration 1 distortion =\nI gave up here", "blank"),
        (MEANS, "iteration 1 distortion", "iteration 1 distortion = ?", "blank"),
        (MEANS, "iteration 1 clusters", "iteration 1 clusters =\n c0: A B C\n c1: D E F", "right"),
        (TREE, "merge 1 height", "merge 1 height = 2\nmerge 1 height = 2.0", "right"),
        (TREE, "merge 1 height", "merge 1 height = 3\nmerge 1 height = 2", "unreadable"),
    ],
)
def test_a_line(text, key, line, status):
    report = marked(text, with_line(key, line))
    assert [x.mark.status for x in report.lines if x.question.key == key] == [status]


@pytest.mark.parametrize("stray", ["Sorry this is late", "Q1", "[part 7]", "Name: Ann", "x = 3"])
def test_a_stray_line_costs_nothing_and_gets_a_note(stray):
    for change in (lambda key: key + stray, lambda key: f"{stray}\n{key}"):
        report = marked(MEANS, change)
        assert (report.score, report.status) == (15, "right")
        assert stray in report.notes()[0]


def test_a_sheet_typed_afresh_may_head_its_parts_in_its_own_way():
    text = f"[[part]]\n{TREE}\n[[part]]\n{MEANS}\n[[part]]\n{TREE.replace('average', 'single')}"
    report = marked(text, lambda key: re.sub(r"\[part (\d)\]", r"Question \1:", key))
    assert report.score == report.out_of == 8 + 15 + 8
