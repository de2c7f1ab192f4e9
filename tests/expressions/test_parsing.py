"""Typed mathematics is read as a teacher would read it, or refused with a reason."""

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sweeps import sweep

from kmtrace.errors import InputError
from kmtrace.expressions.latex import typeset
from kmtrace.expressions.parsing import read_answer, read_expression
from kmtrace.expressions.symbolic import RealAbs, to_sympy
from kmtrace.expressions.text import text

a, x, x_1, y = sp.symbols("a x x_1 y", real=True)

READINGS = {
    "sin x cos x": sp.sin(x) * sp.cos(x),
    "2sinxcosx": 2 * sp.sin(x) * sp.cos(x),
    "sin²x": sp.sin(x) ** 2,
    "sin^2(x)": sp.sin(x) ** 2,
    "sin^2 x": sp.sin(x) ** 2,
    "sin(x)^2": sp.sin(x) ** 2,
    "sin x^2": sp.sin(x**2),
    "sin2x": sp.sin(2 * x),
    "sin 2πx": sp.sin(2 * sp.pi * x),
    "sin x/x": sp.sin(x) / x,
    "cos x e^x": sp.cos(x) * sp.exp(x),
    "ln ln x": sp.log(sp.log(x)),
    "arctan x": sp.atan(x),
    "sin⁻¹x": sp.asin(x),
    "tanh^-1(x)": sp.atanh(x),
    "sinhx": sp.sinh(x),
    "e^(2x)": sp.exp(2 * x),
    "e^-x^2": sp.exp(-(x**2)),
    "e^sin x": sp.exp(sp.sin(x)),
    "axe^x": a * x * sp.exp(x),
    "3x^2cos(x^3)": 3 * x**2 * sp.cos(x**3),
    "x^2y": x**2 * y,
    "x^3/3": x**3 / 3,
    "-x**2": -(x**2),
    "2^3^2": 512,
    "1e-4": sp.Rational(1, 10_000),
    "0.1 + 0.2": sp.Rational(3, 10),
    "12.5%": sp.Rational(1, 8),
    "9√10/7": 9 * sp.sqrt(10) / 7,
    "∛(−8)": -2,
    "½x − π·y": x / 2 - sp.pi * y,
    "𝑥²": x**2,
    "|x||y|": abs(x) * abs(y),
    "||x| - 1|": abs(abs(x) - 1),
    "ln|x|": sp.log(abs(x)),
    "log x": sp.log(x),
    "log_2 x": sp.log(x) / sp.log(2),
    "xlog2(x)": x * sp.log(x) / sp.log(2),
    "ax_1 + x₁": a * x_1 + x_1,
    "log10(x)": sp.log(x) / sp.log(10),
    "f(x) = [x + 1]^2": (x + 1) ** 2,
    r"\frac{1}{2}\ln x": sp.log(x) / 2,
    r"$\frac12 \cdot \sqrt[3]{x}$": x ** sp.Rational(1, 3) / 2,
    r"\left(x+1\right)^{10}\,\left|y\right|": (x + 1) ** 10 * abs(y),
    r"\operatorname{sech}^2 x + \mathrm{e}^{x}": sp.sech(x) ** 2 + sp.exp(x),
    r"\lfloor x \rfloor": sp.floor(x),
}


@pytest.mark.parametrize("typed", READINGS)
def test_it_is_read_as_a_teacher_would(typed):
    assert to_sympy(read_expression(typed)).replace(RealAbs, sp.Abs) == READINGS[typed]


@pytest.mark.parametrize(
    ("typed", "first", "second"),
    [
        ("sin2 x", "sin^2(x)", "sin(2x)"),
        ("sin2(x)", "sin^2(x)", "sin(2(x))"),
        ("e^3x", "e^(3x)", "(e^3)*x"),
        ("(1+1/x)^2x", "(1+1/x)^(2x)", "((1+1/x)^2)*x"),
        ("1/2x", "1/(2x)", "(1/2)*x"),
        ("1/x ln x", "1/(x ln x)", "(1/x)*ln x"),
        ("x^1/2", "x^(1/2)", "(x^1)/2"),
        ("sin x/2", "sin(x/2)", "(sin x)/2"),
        ("√2x", "√(2x)", "(√2)*x"),
        ("2½", "(2 + ½)", "(2 * ½)"),
        ("3e2x", "3e^(2x)", "(3e2)x"),
    ],
)
def test_two_readings_are_both_offered(typed, first, second):
    with pytest.raises(InputError) as refusal:
        read_expression(typed)
    assert f"Add brackets: '{first}' or '{second}'." in str(refusal.value)
    assert to_sympy(read_expression(first)) != to_sympy(read_expression(second))


@pytest.mark.parametrize(
    ("typed", "column"),
    [("x + * 2", 4), ("(x + 1", 0), ("x + 1)", 5), ("x2", 1), ("2 +", 3), ("x.__class__", 1)],
)
def test_a_syntax_error_is_pointed_at(typed, column):
    with pytest.raises(InputError) as refusal:
        read_expression(typed)
    assert str(refusal.value).splitlines()[1:] == [f"  {typed}", "  " + " " * column + "^"]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ('len("abc")', "'len' is not a function"),
        ('__import__("os")', "is not a function"),
        ("f(x) + 1", "If f is a function"),
        ("In x", "write ln"),
        ("xIn(x)", "write ln"),
        ("tan-1(x)", r"tan\^-1"),
        ("sin-1 x", r"sin\^-1"),
        ("2x + x = 3x", "one expression"),
        ("0,5", "Write decimals with a point"),
        ("9^9^9", "more than 1,000 digits"),
        ("e^e^e^e", "more than 1,000 digits"),
        ("1e99999", "more than 1,000 digits"),
        ("1.000001^1000000", "more than 1,000 digits"),
        ("1/0", "no real value"),
        ("0^0", "no real value"),
        ("x + √(-1)", "no real value"),
        ("1/sin(pi)", "on the edge"),
        ("inf - inf", "not a number"),
        ("x+" * 250 + "x", "the most is 500"),
        ("(" * 21 + "x" + ")" * 21, "the most is 20 levels"),
        ("x^" * 200 + "x", "the most is 20 levels"),
        ("ln " * 150 + "x", "the most is 20 levels"),
        (" ", "empty"),
    ],
)
def test_refusals(typed, reason):
    with pytest.raises(InputError, match=reason):
        read_expression(typed)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("x*x", r"x \cdot x"), ("2θ*θ^2", r"2 \theta \cdot \theta^{2}"), ("x*y", "x y")],
)
def test_latex_keeps_a_repeated_letter_apart(typed, expected):
    assert typeset(read_expression(typed)).latex == expected


def test_a_terminal_code_in_the_text_is_spelt_out():
    with pytest.raises(InputError) as refusal:
        read_expression("x\x1b[31m")
    assert r"x\x1b[31m" in str(refusal.value)


SIGNS = "x y e pi inf 0 1 2 9 99 .5 1e9 % + - * / ^ ( ) ( ) | { } [ ] _ ² ⁻¹ √ ½ ⌊ ⌋ = f"
NAMES = r"sin ln log tan arcsin abs exp \frac \sqrt \left \right \ sinh"
SCRAPS = [" ", *SIGNS.split(), *NAMES.split()]


@settings(max_examples=sweep(1500))
@given(st.text(max_size=20) | st.lists(st.sampled_from(SCRAPS), max_size=12).map("".join))
def test_any_text_is_refused_or_can_be_written_and_read_back(typed):
    try:
        e = read_expression(typed)
    except InputError as refusal:
        assert str(refusal)
    else:
        assert text(read_answer(text(e))) == text(e)
        assert typeset(e).latex.isascii()


@pytest.mark.parametrize("typed", ["x1^2 + x2^2", "w1^2", "3x2²", "θ1^3"])
def test_a_digit_after_a_letter_is_not_taken_for_a_factor(typed):
    with pytest.raises(InputError, match="subscript"):
        read_expression(typed)
