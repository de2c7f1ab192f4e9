"""What a teacher forgives: rounding, leaving out what cannot change, and exchanged names."""

import re

import pytest
from edited_keys import EM, MEANS, marked, with_line

from kmtrace.coursework import parse_exercise
from kmtrace.coursework.sheets.template import template
from kmtrace.expressions.constants import ROUNDING_RULE

FAR = 'kind = "hierarchy"\ndistances = [[0, 1234.56], [1234.56, 0]]'
MANY = f'kind = "score"\nlabels = {[0] * 50 + [1] * 3}\nclasses = {[0] * 50 + [1] * 3}'
COINS = 'kind = "coins"\npoints = [1, 2, 4]\ntosses = 5\nbiases = [0.3, 0.6]\nmax_iter = 1'


@pytest.mark.parametrize(
    ("text", "key", "right", "wrong"),
    [
        (FAR, "merge 1 height", "1230|1234|1235|1.234,56|1 234,56|1,234.56|1234.5", "1200|1240"),
        (
            EM,
            "iteration 1 standard deviation c0",
            "2.12|2.1|sqrt(4.50)",
            "2|2.2|√4.6|√4.3",
        ),
        (EM, "iteration 1 mean c1", "11.5|~11.5", "11|12|11.52"),
        (EM, "iteration 1 responsibilities p3", "(~0, ~1)|0.00, 0.99|≈0, ≈1", "0.02, 0.98"),
        # 3.16² + 4.12² + 5² + 2 from distances of two places.
        (MEANS, "iteration 1 distortion", "53.96|53.9600", "53.75|54.2"),
        (MANY, "pairs", "1228, 0, 0, 150", "1230, 0, 0, 150"),  # a count is exact
    ],
)
def test_rounding(text, key, right, wrong):
    for status, answers in (("right", right), ("wrong", wrong)):
        for typed in answers.split("|"):
            report = marked(text, with_line(key, f"{key} = {typed}"))
            assert [x.mark.status for x in report.lines if x.question.key == key] == [status], typed


def test_the_sheet_states_the_rule():
    assert ROUNDING_RULE in template(parse_exercise(MEANS, "test")).replace("\n# ", " ")


@pytest.mark.parametrize(
    ("ending", "score"),
    [
        ("2 stop = no\niteration 3 clusters = {A, B} {C, D, E, F}\niteration 3 stop = yes", 15),
        ("2 stop = no\niteration 3 clusters = no change, so we stop", 15),
        ("2 stop = no\niteration 3 stop = yes", 15),
        ("2 stop = yes", 14),  # C moved, so that is wrong, but nothing would move after it
        ("2 stop = no", 10),  # the run is not finished
    ],
)
def test_what_cannot_change_need_not_be_repeated(ending, score):
    assert marked(MEANS, lambda key: key.partition("2 stop")[0] + ending).score == score


def test_what_was_never_given_is_not_implied():
    assert marked(MEANS, lambda key: re.sub("(?m)^.* distortion = .*", "", key)).score == 12


def test_a_run_of_centroids_alone_may_end_with_the_last_that_moves():
    text = MEANS + '\nasks = ["centroids"]'
    assert marked(text, lambda key: key.partition("iteration 3")[0]).in_words == "6 of 6"


def exchanged(key, start=""):
    """Exchange c0 and c1 from `start` on, and reverse each list with a number for both."""
    before, after = key[: key.index(start)], key[key.index(start) :]
    after = re.sub(r"\bc([01]) =", lambda x: f"c{1 - int(x[1])} =", after)
    return before + re.sub(r"((?:weights|ies p.) = )\((.*), (.*)\)", r"\1(\3, \2)", after)


@pytest.mark.parametrize(
    ("text", "start"),
    [(MEANS, ""), (MEANS, "iteration 2"), (MEANS, "iteration 3"), (EM, ""), (COINS, "")],
)
def test_exchanging_two_clusters_names_costs_once(text, start):
    report = marked(text, lambda key: exchanged(key, start))
    assert report.score == report.out_of - 1


def test_one_right_centroid_copied_to_every_line_is_no_exchange():
    text = 'kind = "kmeans"\npoints = [0, 2, 10, 12, 20, 22]\ncentroids = [0, 10, 20]'
    sheet = "".join(f"iteration 1 centroid c{j} = 11\n" for j in range(3))
    assert marked(text, lambda key: sheet).score == 1


def test_a_centroid_typed_at_the_origin_costs_once_with_cosine_distance():
    text = (
        'kind = "kmeans"\npoints = [[1, 0], [3, 1], [0, 2], [1, 4]]\n'
        'centroids = [[1, 0], [0, 2]]\nmetric = "cosine"'
    )
    key = "iteration 1 centroid c0"
    report = marked(text, with_line(key, f"{key} = (0, 0)"))
    assert [x.question.key for x in report.lines if x.mark.status != "right"] == [key]
    assert report.score == report.out_of - 1


def test_answers_after_a_cluster_that_cosine_distance_cannot_use_go_to_a_person():
    text = (
        'kind = "kmeans"\npoints = "A(1,1) B(-1,-1) C(3,1) D(-2,-5)"\n'
        'start = ["A", "B"]\nmetric = "cosine"'
    )
    # The mean of A and B is the origin.
    sheet = "iteration 1 clusters = {A, B} {C, D}\niteration 2 clusters = {A, C} {B, D}"
    report = marked(text, lambda key: sheet)
    assert [x.mark.status for x in report.lines if x.typed] == ["wrong", "undecided"]
    assert report.undecided_parts == [0]
