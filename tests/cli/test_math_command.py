"""`kmtrace math`, as a student runs it."""

import doctest
import json
import shlex
import shutil
import subprocess
import sys

import pytest

import kmtrace.math
from kmtrace.explain.document import Formula
from kmtrace.math import Derivative, Dice, Limit, solve

WARM_UP = {
    "derivative": ["ln(4 + sin²x) + e^(3x) cos x"],
    "limit": ["(e^x − 1)(sin x) / (x ln(x + 1))", "--at", "0"],
    "dice": ["sum < 11"],
}


@pytest.mark.parametrize("kind", WARM_UP)
def test_the_warm_up(cli, golden, kind):
    assert cli("math", kind, *WARM_UP[kind]).stdout == golden("txt")


@pytest.mark.parametrize("kind", WARM_UP)
def test_the_examples_in_the_help_run(cli, kind):
    lines = [line for line in cli("math", kind, "-h").stdout.splitlines() if "kmtrace math" in line]
    assert len(lines) >= 3
    for line in lines:
        cli(*shlex.split(line)[1:], status=0)


def test_json(cli, tmp_path):
    path = tmp_path / "dice.json"
    assert cli("math", "dice", "sum = 3", "--format", "json", "-o", path).stdout == ""
    record = json.loads(path.read_text())
    expected = {"decided": True, "answer": "1/18", "latex": r"\frac{1}{18}", "decimal": 1 / 18}
    assert record["result"] == expected
    assert record["steps"][1]["blocks"][0]["chosen"] == [[0, 2], [1, 1]]


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_hint_keeps_the_answer_back(cli, form):
    arguments = ("math", "dice", "sum < 11", "--answer", "35/36", "--format", form)
    told, hinted = cli(*arguments, status=1).stdout, cli(*arguments, "--hint", status=1).stdout
    assert all(secret in told and secret not in hinted for secret in ("11/12", "0.916667"))
    assert "boundary" in hinted


@pytest.mark.parametrize(
    "arguments",
    [
        ("derivative", "-x^2", "--answer", "-2x"),
        ("derivative", "--answer=-2h", "-h^2"),
        ("derivative", "--answer", "-1", "--", "-o"),
        ("limit", "-e^x", "--at", "-inf", "--answer", "0"),
    ],
)
def test_an_expression_may_begin_with_a_minus_sign(cli, arguments):
    assert "Right" in cli("math", *arguments).stdout


def test_an_undecided_problem_exits_with_1(cli):
    assert "Undecided" in cli("math", "limit", "a x", "--at", "inf", status=1).stdout


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("derivative", "e^3x"), "Add brackets"),
        (("derivative", "x", "--answer", "1/2x"), "Add brackets"),
        (("derivative", "x", "--answer"), "requires an argument"),
        (("derivative", "x", "--anwser", "1"), "No such option"),
        (("dice", "doubles", "--hint"), "needs an --answer"),
    ],
)
def test_bad_input_exits_with_2(cli, arguments, reason):
    result = cli("math", *arguments, status=2)
    assert (result.stdout, reason in result.stderr) == ("", True)


def test_help_does_not_import_sympy():
    arguments = [sys.executable, "-X", "importtime", "-m", "kmtrace", "math", "limit", "--help"]
    log = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"sympy", "lark"}


def test_the_docstring_examples():
    assert doctest.testmod(kmtrace.math) == (0, 3)


def test_every_formula_has_latex_that_compiles(tmp_path):
    problems = [
        Derivative("|θ|^3 arcsec θ + ⌊θ⌋ ∛θ/2^θ"),
        Limit("|x|/x", "0"),
        Limit("(1 + x)^(1/x)", "0"),
        Limit("x sin(1/x)", "0+"),
        Limit("cos x", "inf"),
        Limit("(1 - cos x_1)/x_1^2", "0"),
        Dice("at least one 6 and any die > 3 given sum is 9 or 10", "3d6"),
        Dice("sum ≠ 30", "10d6"),
    ]
    sections = [section for problem in problems for section in solve(problem).story.document()]
    lines = [b.term.latex for section in sections for b in section.blocks if isinstance(b, Formula)]
    lines += [problem.question.latex for problem in problems]
    assert all(line.isascii() for line in lines)
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    body = "\n".join(rf"\[ {line} \]" for line in lines)
    page = (
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "page.tex").write_text(page)
    run = subprocess.run(["pdflatex", "-halt-on-error", "page"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout[-500:]


def test_a_formula_in_json_is_its_text_and_its_latex(cli):
    found = json.loads(cli("math", "dice", "sum = 3", "--format", "json").stdout)
    assert found["question"].keys() == {"text", "latex"}
    assert found["steps"][2]["blocks"] == [{"text": "ways = 2", "latex": r"\text{ways} = 2"}]
