"""What was not run or not decided has no score in any output. A proved failure scores 0."""

import csv
import json
import os
import shlex
import sys
from pathlib import Path

import pytest
from paths import SUPPORT

from kmtrace.classroom.reports import grade as class_reports
from kmtrace.programs.hw1 import battery, grader

PYTHON = [sys.executable, "-S"]
RIGHT = (SUPPORT / "hw1_program.py").read_text()


@pytest.fixture(autouse=True)
def two_tests(monkeypatch, tmp_path):
    for module in (grader, class_reports):
        monkeypatch.setattr(module, "battery", lambda: battery.SMALL_CASES[:2])
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("code", "build", "status", "score"),
    [
        ("def f(:", "-m py_compile hw1.py", "build-failed", 0),
        ("1 / 0", "", "crash", 0),
        ("print(7); import sys; sys.argv[-1] == '1' or sys.exit(127)", "", "wrong", 0),
        (RIGHT, "--no-such-option", "not-run", None),
        (RIGHT, "-m no_such_compiler hw1.py", "not-run", None),
        (RIGHT, "-m py_compile other.py", "not-run", None),
        ("import numpy", "", "not-run", None),
        (None, "", "not-run", None),
        pytest.param(
            "import os; os.kill(os.getpid(), 9)",
            *("", "killed", None),
            marks=pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals"),
        ),
    ],
    ids=lambda value: "right" if value == RIGHT else None,
)
def test_only_a_proved_failure_scores_zero(tmp_path, code, build, status, score):
    if code:
        Path("hw1.py").write_text(code)
    building = [*PYTHON, *shlex.split(build)] if build else []
    result = grader.grade(grader.Program([*PYTHON, "hw1.py", "none"], building), tmp_path, str)
    assert {(o.status, o.score) for o in result.outcomes} == {(status, score)}
    assert result.score == score


def test_a_class_shows_no_mark_where_a_test_has_no_score(cli):
    partly = f"import sys\nif 'tie-data' in sys.argv[2]: import numpy\n{RIGHT}"
    for name, code in {"ada": partly, "bo": "1 / 0"}.items():
        Path("class", name).mkdir(parents=True)
        Path("class", name, "hw1.py").write_text(code)
    command = ["--each", "class", "--unconfined", "--", *PYTHON, "hw1.py", "none"]
    text = cli("grade", "--csv", "marks.csv", *command, status=1).stdout
    assert "A person must look at the 1 with no mark." in text
    assert "0/2" in text and "1/2" not in text
    ada, bo = csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert (ada["passed"], ada["line"], ada["tie"], bo["passed"]) == ("", "passed", "not-run", "0")
    assert "numpy" in ada["first failure"] and sys.executable in ada["first failure"]
    result = json.loads(cli("grade", "--format", "json", *command, status=1).stdout)
    assert [one["passed"] for one in result["submissions"]] == [None, 0]
    assert {(step["wrong"], step["left_out"]) for step in result["hardest_steps"]} == {(1, 0)}


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [([*PYTHON, "-c", "import numpy"], 1, "numpy"), (["no-such-java"], 2, "no-such-java")],
)
def test_gradescope_gets_no_score(cli, command, status, said):
    cli("grade", "--unconfined", "--gradescope", "results.json", "--", *command, status=status)
    results = json.loads(Path("results.json").read_text())
    assert not any("score" in one for one in (results, *results["tests"]))
    assert said in results["tests"][0]["output"]
