"""Answers as students type them, on the bundled exercises."""

import sys

import pytest

from kmtrace.coursework import load_exercise
from kmtrace.coursework.sheets.asked import questions
from kmtrace.framework.status import Status


def mark(exercise, key, typed):
    (question,) = (q for q in questions(load_exercise(exercise).parts[0]) if q.key == key)
    return question.mark(typed)


@pytest.mark.parametrize(
    "typed", ["ABCDE, F", "ABCDE F", "ABCDE and F", "A B C D E, F", "A+B+C+D+E F"]
)
def test_the_wider_gap_divides_clusters(typed):
    assert mark("single-or-complete", "cut", typed).status is Status.RIGHT


def test_three_digits_are_a_sensible_rounding():
    assert mark("hw1-cities", "merge 4 height", "216").status is Status.RIGHT
    assert mark("hw1-cities", "merge 4 height", "217").status is Status.WRONG


@pytest.mark.parametrize(
    ("key", "typed"),
    [("responsibilities p1", "1 0"), ("mean c2", "16")],
)
def test_rounding_too_hard_is_not_taken_for_a_mistake_of_method(key, typed):
    found = mark("hw4-em", f"iteration 1 {key}", typed)
    assert (found.status, found.mistakes) == (Status.WRONG, [])
    assert "keep more places" in found.hint


def test_an_unreadable_answer_is_reported_on_one_line(cli, write):
    report = cli("check", "hw1-cities", write("merge 1 height = 46 +* x"), status=2).stdout
    assert "merge 1 height is unreadable" in report
    assert "\\n" not in report


def test_no_output_replaces_a_sheet_or_an_exercise(cli, write):
    for path in (write("my work", "mine.answers"), write("my work", "mine.toml")):
        assert "someone's work" in cli("solve", "hw1-cities", "-o", path, status=2).stderr


@pytest.mark.usefixtures("bubblewrap")
def test_a_class_table_says_why_a_program_crashed(cli, tmp_path):
    (tmp_path / "ann").mkdir()
    (tmp_path / "ann" / "hw1.py").write_text("1 / 0")
    result = cli("grade", "--each", tmp_path, "--", sys.executable, "hw1.py", status=1)
    assert "ZeroDivisionError" in result.stdout


def test_a_slip_is_found_whatever_the_order_of_the_clusters():
    # The key is {p0, p1} {p2, p3, p4, p5} {}.
    found = mark("hw1-kmeans", "iteration 1 clusters", "{p3, p4, p5} {p0, p1, p2}")
    assert (found.status, found.reading.tolist()) == (Status.WRONG, [0, 0, 0, 1, 1, 1])
