"""Answers that are built by pointing, and the faults that are marked in them."""

import re

import pytest
from pointing import wrong_choices

import kmtrace
from kmtrace.coursework import load_exercise, parse_exercise
from kmtrace.coursework.practice import Practice
from kmtrace.coursework.practice.pointing import Pointing
from kmtrace.coursework.practice.summary import summary
from kmtrace.coursework.runs import exercise_of_trace
from kmtrace.explain.document import Formula
from kmtrace.explain.formulas import UserText
from kmtrace.framework.questions.worksheets import unfinished

PLANE = [[0, 0], [1, 3], [2, 1], [10, 2], [11, 5], [9, 9]]
AWKWARD = ["c0", "c1", "a, b", "{x}", "none", '"7"']
ALIKE = [[1, 0.9, 0.1], [0.9, 1, 0.4], [0.1, 0.4, 1]]


def turn_of(trace, key):
    return next(x for x in Practice(exercise_of_trace(trace)).turns if x.question.key == key)


def checked(turn):
    return turn.record(turn.check(turn.form.answer()))


@pytest.mark.parametrize(
    ("run", "options"),
    [
        (kmtrace.trace_kmeans, {"start": [0, 1], "names": AWKWARD}),
        (kmtrace.trace_kmeans, {"centroids": [[0, 0], [50, 50]], "names": AWKWARD}),
        (kmtrace.trace_kmeans, {"centroids": [[0, 0], [50, 50]], "empty": "keep"}),
        (kmtrace.trace_kmeans, {"k": 3, "init": "farthest", "centre": "medoid"}),
        (kmtrace.trace_kmeans, {"k": 2, "start": [0], "init": "kmeans++", "threshold": 0.1}),
        (kmtrace.trace_kmeans, {"labels": [0, 1] * 3, "standardize": True, "centre": "median"}),
        (kmtrace.trace_hierarchy, {"linkage": "ward", "cut_height": 5, "names": AWKWARD}),
        (kmtrace.trace_hierarchy, {"points": None, "similarities": ALIKE, "cut": 2}),
        (kmtrace.trace_dbscan, {"eps": 3.5, "min_points": 3, "names": AWKWARD}),
        (kmtrace.trace_dbscan, {"eps": 0.5, "min_points": 2}),
        (kmtrace.trace_pam, {"start": [0, 1], "names": AWKWARD}),
        (kmtrace.trace_gmm, {"means": PLANE[:2], "max_iter": 1, "fixed": ["weights"]}),
        (kmtrace.trace_coins, {"tosses": 12, "biases": [[0.1, 0.2], [0.8, 0.5]], "max_iter": 1}),
        (kmtrace.trace_score, {"labels": "aaabbc", "classes": "xxyyyy"}),
    ],
)
def test_every_question_takes_a_wrong_answer_its_hints_and_then_the_right_one(run, options):
    practice = Practice(exercise_of_trace(run(**{"points": PLANE} | options)))
    topics = set()
    for turn in practice.turns:
        form, is_new = turn.form, turn.question.line.topic not in topics
        topics.add(turn.question.line.topic)
        if is_new and isinstance(form, Pointing) and (wrong := wrong_choices(form)):
            form.chosen = wrong
            assert checked(turn).startswith("Not yet")
            assert form.faults and turn.working
        while is_new and turn.hints_left:
            assert turn.next_hint().startswith("Hint")
        assert turn.hints_taken or not is_new
        turn.show_answer()
        assert form.table()
        assert checked(turn).startswith("Right"), turn.question.key


def test_a_tie_that_may_go_either_way_is_no_fault():
    turn = turn_of(kmtrace.trace_kmeans([0, 1, 2, 9], [0, 2]), "iteration 1 clusters")
    for key in "0110":  # p1 is as near to c1 as to c0, and p3 is not
        turn.form.write(key)
    checked(turn)
    assert turn.form.faults == {(3, 0)}


def test_clusters_without_ids_may_be_in_any_columns():
    trace = kmtrace.trace_dbscan([1, 2, 3, 11, 12, 30], eps=1, min_points=2)
    turn = turn_of(trace, "clusters")
    for key in "11000-":
        turn.form.write(key)
    checked(turn)
    assert [row for row, _ in turn.form.faults] == [2]
    turn.form.write("1")
    assert turn.form.shown() == "{p3, p4} {p0, p1, p2}"
    assert checked(turn) == "Right."


@pytest.mark.parametrize(
    ("typed", "faults"), [("(1.5, 9)", {1}), ("y = 1, x = 7", {0}), ("2, 2", {0, 1})]
)
def test_a_whole_answer_in_one_box_is_spread_over_the_boxes(typed, faults):
    trace = kmtrace.trace_kmeans([[1, 1], [2, 1], [8, 8]], start=[0, 2])
    turn = turn_of(trace, "iteration 1 centroid c0")
    turn.form.write(typed)
    assert turn.form.go_to_gap() is None
    checked(turn)
    assert {box for box, _ in turn.form.faults} == faults
    assert all(entry.text for entry in turn.form.entries)


def test_one_of_two_shares_waits_for_the_other():
    form = Practice(load_exercise("hw4-em")).turn.form
    form.write("0.467")
    assert (form.go_to_gap(), form.box) == ("", 1)


def test_later_numbers_are_hidden_and_earlier_ones_are_shown():
    trace = kmtrace.trace_kmeans([1, 2, 8, 9, 20], [1, 8, 21])
    table = turn_of(trace, "iteration 1 centroid c1").form.table()
    assert [row[-1].text for row in table.rows] == ["1.5", "[      ]", "·"]


def test_a_long_run_is_asked_to_its_end():
    trace = kmtrace.trace_coins([5, 9, 8, 4, 7], [0.6, 0.5], tosses=10)
    last = Practice(exercise_of_trace(trace)).turns[-1].question
    assert trace.end.iteration > 7
    assert last.line.stage == f"iteration {trace.end.iteration}"


def test_the_end_of_a_run_can_be_pointed_at():
    text = 'kind = "pam"\npoints = [0, 1, 2, 9]\nstart = ["p0", "p1"]\nasks = ["final medoids"]'
    turn = Practice(parse_exercise(text, "test")).turn
    turn.form.touch_point(1)
    turn.form.touch_point(3)
    assert checked(turn) == "Right."


@pytest.mark.parametrize(
    ("whole", "left"),
    [
        ("D = 1 + 2/3 = 5/3 ≈ 1.6667", "D = 1 + 2/3 = ?"),
        ("c = (3, 2) / 2 = (3/2, 1) = (1.5, 1)", "c = (3, 2) / 2 = ?"),
        ("d = min(√13, 4) = √13 ≈ 3.6056", "d = min(√13, 4) = ?"),
        ("r ≈ 2e-9", "r = ?"),
    ],
)
def test_unfinished_arithmetic_keeps_its_work_and_drops_its_result(whole, left):
    assert unfinished(Formula(UserText(whole))).text == left


def test_a_growing_tree_does_not_put_the_next_pair_side_by_side():
    trace = kmtrace.trace_hierarchy([0, 50, 1, 53, 20], names=list("ABCDE"))
    tree = exercise_of_trace(trace).parts[0].worked.story.picture(1).without_foresight()
    assert [leaf.label for leaf in tree.leaves] == list("ACBDE")
    assert [(join.upper, join.lower) for join in tree.joins] == [(0, 1)]


SCORED = """kind = "score"
points = "A(0) B(2) C(5) D(8) E(9)"
labels = [0, 0, 0, 1, 1]
classes = ["x", "y", "y", "y", "y"]
"""
TREE = 'kind = "hierarchy"\npoints = "A(0) B(2) C(9)"\nlinkage = "upgma"\n'


@pytest.mark.parametrize(
    ("text", "topic", "turn", "box", "arithmetic"),
    [
        (SCORED, "precision", 0, 1, "precision = 2 / 3 = ?"),
        (SCORED, "recall", 0, 1, "recall = 2 / 4 = ?"),
        (SCORED, "f measure", 0, 0, "F-measure = (1 × 0.5 + 4 × (2/3)) / 5 = ?"),
        (SCORED, "cohesion", 0, 0, "cohesion(c0) = 2 + 5 + 3 = ?"),
        (SCORED, "separation", 0, 0, "separation(c0, c1) = 8 + 9 + 6 + 7 + 3 + 4 = ?"),
        (TREE, "branch lengths", 1, 0, "branch to A+B = 4 − 1 = ?"),
    ],
)
def test_a_topic_that_is_asked_on_request_has_its_arithmetic(text, topic, turn, box, arithmetic):
    practice = Practice(parse_exercise(f'{text}asks = ["{topic}"]', "test"))
    assert practice.turns[turn].form.sheet.working(box, 0)[-1].text == arithmetic


def centroid_turn():
    """Its answer is (6.5, 5.25)."""
    trace = kmtrace.trace_kmeans([[6, 5], [7, 5.5], [90, 90]], start=[0, 2])
    return turn_of(trace, "iteration 1 centroid c0")


@pytest.mark.parametrize(("x", "y"), [("6,5", "5,25"), ("6,5", "5.25"), ("13/2", "5,25")])
def test_a_bare_comma_in_a_box_is_a_decimal_comma(x, y):
    turn = centroid_turn()
    turn.form.write(x)
    assert (turn.form.go_to_gap(), turn.form.box) == ("", 1)
    turn.form.write(y)
    assert checked(turn) == "Right."


@pytest.mark.parametrize("typed", ["(6.5,5.25)", "6.5, 5.25", "6,5;5,25"])
def test_brackets_a_space_or_a_semicolon_make_a_whole_answer(typed):
    turn = centroid_turn()
    turn.form.write(typed)
    assert turn.form.go_to_gap() is None
    assert checked(turn) == "Right."


def test_a_topic_that_was_tried_and_then_skipped_is_not_called_untried():
    practice = Practice(exercise_of_trace(kmtrace.trace_kmeans([0, 2, 9], [0, 9])))
    turn = next(x for x in practice.turns if x.question.line.topic == "distortion")
    turn.form.write("77")
    checked(turn)
    practice.skip(practice.turns)
    (verdict,) = (x.summary for x in summary(practice) if x.title == "What to practise")
    assert (
        verdict == "Practise distortion again. You have not tried clusters, centroids and stopping."
    )


@pytest.mark.parametrize(
    ("trace", "key"),
    [
        (kmtrace.trace_hierarchy([0, 1, 5, 20]), "merge 1"),
        (kmtrace.trace_pam([0, 1, 2, 9, 11, 20], start=[0, 1]), "iteration 1 swap"),
    ],
)
def test_a_better_choice_is_not_passed_off_as_the_best(trace, key):
    turn = turn_of(trace, key)
    turn.form.chosen = wrong_choices(turn.form)
    checked(turn)
    assert turn.working[-1].text.endswith("beats yours. Does any beat it?")


def test_a_whole_answer_goes_into_the_boxes_with_the_places_that_were_typed():
    """The centroid is (1/3, 2/3). As 0.333300, its first number would no longer be right."""
    trace = kmtrace.trace_kmeans([[0, 0], [0, 1], [1, 1], [90, 90]], start=[0, 3])
    turn = turn_of(trace, "iteration 1 centroid c0")
    turn.form.write("(0.3333, 0.7512)")
    checked(turn)
    assert [entry.text for entry in turn.form.entries] == ["0.3333", "0.7512"]
    assert turn.form.faults == {(1, 0)}


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("within", ["mean", "within", "mean", "within", "total"]),
        ("between", ["mean of all points", "mean", "between", "mean", "between", "total"]),
        ("entropy", ["H(clay)", "H(sand)", "entropy"]),
        ("nmi", ["H(clusters)", "H(classes)", "mutual information", "NMI"]),
    ],
)
def test_the_working_of_a_measure_has_just_the_lines_that_lead_to_it(key, names):
    trace = kmtrace.trace_score([1, 2, 8, 10], ["clay", "clay", "sand", "sand"], classes="xyyy")
    lines = turn_of(trace, key).form.sheet.working(0, 0)
    assert [re.split(" [=≈] ", line.text)[0] for line in lines] == names
