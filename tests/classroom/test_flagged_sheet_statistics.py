"""A sheet that is flagged as a classmate's stays out of the class's statistics."""

import json
from pathlib import Path

import pytest

EXERCISE = """kind = "hierarchy"
points = "A(0) B(1) C(5)"
linkage = "single"
"""
ROSTER = "id,name\n101,Ann Lee\n102,Bo Ng\n"
ANN, BO = "leeann_101_5001_a.txt", "ngbo_102_5002_a.txt"


def sheet(student):
    """C joins at 4, its distance from B. This sheet has 5, and leaves out the distances."""
    return (
        f"student = {student}\n"
        "merge 1 = A, B\nmerge 1 height = 1\n"
        "merge 2 = {A, B}, {C}\nmerge 2 height = 5\n"
    )


@pytest.fixture
def check(assign, cli):
    assign(EXERCISE, ROSTER)

    def run(files, *options, exercise="week"):
        Path("in").mkdir()
        for name, text in files.items():
            Path("in", name).write_text(text, "utf-8")
        return cli("check", exercise, "--each", "in", *options, status=1).stdout

    return run


@pytest.mark.parametrize(
    ("bos_files", "counted"),
    [
        pytest.param({BO: sheet(102)}, 2, id="his own"),
        pytest.param({BO: sheet(101)}, 1, id="with her line"),
        pytest.param(
            {BO: sheet(102), "ngbo_102_5003_b.txt": "student = 101\nmerge 1 =\n"},
            2,
            id="his own, beside her blank sheet",
        ),
    ],
)
@pytest.mark.parametrize("exercise", ["week", "quiz.toml"], ids=["roster", "no roster"])
def test_only_a_students_own_sheet_is_counted(check, exercise, bos_files, counted):
    files = {ANN: sheet(101), **bos_files}
    result = json.loads(check(files, "--format", "json", exercise=exercise))
    assert [mistake["students"] for mistake in result["commonest_mistakes"]] == [counted]
    assert result["hardest_steps"] == [
        {"step": "merge 2 height", "wrong": counted, "left_out": 0},
        {"step": "merge 1 distances", "wrong": 0, "left_out": counted},
    ]


def test_a_flagged_sheet_is_in_the_summary_but_not_in_its_statistics(check):
    summary = check({BO: sheet(101)})
    assert "provisional" in summary
    assert "Commonest mistakes" not in summary
    assert "Hardest steps" not in summary
