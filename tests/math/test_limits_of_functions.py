"""Limits, against textbook values, and their marking."""

import pytest

from kmtrace.errors import InputError
from kmtrace.expressions.parsing import read_answer
from kmtrace.math import Limit, Status, mark, solve
from kmtrace.math.limit.trend import values_tend_to

NONE = "does not exist"


@pytest.mark.parametrize(
    ("function", "at", "answer", "method"),
    [
        ("(e^x − 1)(sin x) / (x ln(x + 1))", "0", "1", "series"),
        ("x^2 + 3x", "2", "10", "substitute"),
        ("(x^2 - 4)/(x - 2)", "2", "4", "cancel"),
        ("(x^2 - a^2)/(x - a)", "a", "2a", "cancel"),
        ("sin(3x)/sin(5x)", "0", "3/5", "lhopital"),
        ("x^2 e^-x", "inf", "0", "lhopital"),
        ("(1 + x)^(1/x)", "0", "e", "logarithm"),
        ("x^x", "0", "1", "logarithm"),
        ("1/(x - 1) - 1/ln x", "1", "−1/2", "series"),
        ("√(x² + x) - x", "∞", "1/2", "rewrite"),
        ("√(x² + 1)/x", "-inf", "−1", "series"),
        ("(∛x + 2)/(x + 8)", "-8", "1/12", "lhopital"),
        ("x sin(1/x)", "0", "0", "squeeze"),
        ("x floor(1/x)", "0", "1", "squeeze"),
        ("√x sin(1/x)", "0", "0", "squeeze"),
        ("sin²x/x", "inf", "0", "squeeze"),
        ("(x/(x + 1))^x", "inf", "1/e", "logarithm"),
        ("floor(cos x)", "0", "0", "rewrite"),
        ("1/(x-2)^2", "2", "∞", "limit-laws"),
        ("e^(1/x)", "0-", "0", "limit-laws"),
        ("arccot x", "-inf", "π", "standard"),
        ("|x - 1e-200|/(x - 1e-200)", "0", "−1", "substitute"),
        ("sin(1/x)", "0", NONE, "oscillation"),
        ("x sin x", "inf", NONE, "oscillation"),
        ("x - floor(x)", "inf", NONE, "oscillation"),
    ],
)
def test_a_textbook_limit_that_is_also_marked_right(function, at, answer, method):
    problem = Limit(function, at)
    solution = solve(problem)
    assert solution.answer.text == answer
    assert method in [step.kind for step in solution.story.steps]
    assert mark(problem, answer, solution=solution).is_right


@pytest.mark.parametrize(
    ("function", "at", "left", "right"),
    [
        ("abs(x-2)/(x-2)", "2", "−1", "1"),
        ("1/(x-2)", "2", "−∞", "∞"),
        ("1/∛x", "0", "−∞", "∞"),
        ("⌊x⌋", "2", "1", "2"),
        ("arctan(1/x)", "0", "−π/2", "π/2"),
    ],
)
def test_sides_that_disagree(function, at, left, right):
    result = solve(Limit(function, at)).to_dict()["result"]
    assert (result["answer"], result["sides"]) == (NONE, {"left": left, "right": right})
    assert solve(Limit(function, at, "left")).answer.text == left


@pytest.mark.parametrize(
    ("function", "at"),
    [("sin x + sin(πx)", "inf"), ("a x", "inf"), ("e^-x tan x", "inf"), ("x²/sin(1/x)", "0")],
)
def test_what_cannot_be_shown_is_undecided(function, at):
    assert solve(Limit(function, at)).answer is None
    assert mark(Limit(function, at), NONE).status is Status.UNDECIDED


@pytest.mark.parametrize(
    ("function", "at", "claim", "is_true"),
    [
        ("sin x/x", "0", "1", True),
        ("sin x/x", "0", "1.000000001", False),
        ("1/ln x", "inf", "0", True),
        ("ln ln x", "inf", "inf", True),
        ("1 - 1/ln x", "inf", "inf", False),
        ("sin(1/x)", "0", "0", False),
        ("x - floor(x)", "inf", "0", False),
        ("|x|/x", "0", "1", False),
    ],
)
def test_the_numeric_check_tells_a_true_limit_from_a_false_one(function, at, claim, is_true):
    problem = Limit(function, at)
    value = read_answer(claim, infinite=True)
    assert values_tend_to(problem.function, problem.approach, value) is is_true


@pytest.mark.parametrize(
    ("function", "at", "answer", "status", "slips"),
    [
        ("1/x", "0", "DNE", "right", []),
        ("1/x", "0", "inf", "wrong", ["one-side"]),
        ("|x|/x", "0", "1", "wrong", ["one-side"]),
        ("e^(1/x)", "0+", "0", "wrong", ["other-side"]),
        ("1/x²", "0", "+infinity", "right", []),
        ("1/x²", "0", "-oo", "wrong", ["sign"]),
        ("1/x²", "0", "does not exist", "wrong", ["infinite-limit"]),
        ("(1 + 1/n)^n", "inf", "2.718", "right", []),
        ("(1 + 1/n)^n", "inf", "1", "wrong", ["form-as-value"]),
        ("x/sqrt(x^2+1)", "-inf", "1", "wrong", ["sign"]),
        ("(8^x - 1)/x", "0", "3 ln 2", "right", []),
        ("√x", "0", "does not exist", "undecided", []),
    ],
)
def test_marking(function, at, answer, status, slips):
    verdict = mark(Limit(function, at), answer)
    assert (verdict.status, [slip.id for slip in verdict.slips]) == (status, slips)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("√x", "-1"), "no real values"),
        (("ln x", "0", "left"), "no real values"),
        (("x", "inf", "right"), "only from the left"),
        (("x", "0+", "left"), "Give only one"),
        (("x", "0", "up"), "left, right or both"),
        (("x t", "x->0", None, "t"), "names one variable"),
        (("x", "x"), "cannot itself hold x"),
    ],
)
def test_refusals(arguments, reason):
    with pytest.raises(InputError, match=reason):
        solve(Limit(*arguments))


@pytest.mark.parametrize(
    ("function", "at", "points", "values"),
    [
        ("sin(pi/x)", "0", "1/20 1/200 1/2000 2/41 2/401 2/4001", "0 0 0 1 1 1"),
        ("sin(pi/x)", "0-", "−1/20 −1/200 −1/2000 −2/39 −2/399 −2/3999", "0 0 0 1 1 1"),
        ("cos(2 pi x)", "inf", "10 100 1000 41/4 401/4 4001/4", "1 1 1 0 0 0"),
        ("sin(pi k)", "inf", "20 200 2000 41/2 401/2 4001/2", "0 0 0 1 1 1"),
        ("x - floor(x)", "inf", "10 100 1000 21/2 201/2 2001/2", "0 0 0 0.5 0.5 0.5"),
    ],
)
def test_the_table_of_an_oscillation_samples_both_runs(function, at, points, values):
    *_, proof, check = solve(Limit(function, at)).to_dict()["steps"]
    runs, *columns = zip(*check["blocks"][0]["rows"], strict=True)
    assert [" ".join(column) for column in columns] == [points, values]
    assert all(any(run in line["text"] for line in proof["blocks"]) for run in runs)
    assert "πk = 2πk" not in runs


def test_runs_that_cannot_be_solved_for_get_no_table():
    assert solve(Limit("sin(x + ln x)", "inf")).story.steps[-1].kind == "oscillation"


@pytest.mark.parametrize(
    ("function", "at", "variable", "answer"),
    [
        ("((x+h)^3-x^3)/h", "0", "h", "3x^2"),
        ("(sin(x+h)-sin x)/h", "0", "h", "cos x"),
        ("(1+x/n)^n", "inf", "n", "e^x"),
    ],
)
def test_a_variable_that_is_not_plain_is_asked_for(function, at, variable, answer):
    with pytest.raises(InputError, match=f"which of {variable}, x is the variable"):
        Limit(function, at)
    assert mark(Limit(function, f"{variable} -> {at}"), answer).is_right


@pytest.mark.parametrize(
    ("function", "at"), [("sin(a x)/(b x)", "0"), ("(1+k/x)^x", "inf"), ("(x^n-1)/(x-1)", "1")]
)
def test_x_beside_constants_is_the_variable(function, at):
    assert Limit(function, at).approach.x.name == "x"


def test_an_answer_that_takes_another_letter_for_the_variable_is_not_wrong():
    verdict = mark(Limit("((x+k)^2-x^2)/k", "0"), "2x")
    assert verdict.status is Status.UNDECIDED
    assert "--variable" in verdict.reason


@pytest.mark.parametrize(
    ("function", "answer"),
    [("sin(pi n)", "0"), ("cos(2 pi k)", "1"), ("m - floor(m)", "0"), ("(-1)^n/n", "0")],
)
def test_the_limit_of_a_sequence_is_not_marked_wrong(function, answer):
    problem = Limit(function, "inf")
    solution = solve(problem)
    verdict = mark(problem, answer, solution=solution)
    assert verdict.status is Status.UNDECIDED
    assert "taken as real" in verdict.reason
    assert "taken as real" in solution.story.outcome().summary


@pytest.mark.parametrize("function", ["sin(pi x)", "sin n", "n/(n + 1)"])
def test_where_whole_numbers_change_nothing_wrong_is_wrong(function):
    assert mark(Limit(function, "inf"), "0").status is Status.WRONG


def test_the_table_steps_off_a_jump():
    rows = solve(Limit("x floor(1/x)", "0")).to_dict()["steps"][-1]["blocks"][0]["rows"]
    assert rows[0] == ["0.073", "1.022", "0.949"]  # 14 and 13 times the distance


def test_repeated_leading_terms_are_written_as_a_power():
    solution = solve(Limit("(e^x - 1) sin x / (x ln(x + 1))", at="0"))
    (series,) = (step for step in solution.story.steps if step.kind == "series")
    assert r"\frac{x^{2}}{x^{2}}" in series.section.blocks[-1].term.latex
