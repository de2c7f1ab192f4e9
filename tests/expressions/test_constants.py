"""Numbers as students type them, and the rule for rounded decimals."""

import math
from fractions import Fraction

import pytest
import sympy as sp

from kmtrace.errors import InputError
from kmtrace.expressions.intervals import FUNCTIONS
from kmtrace.expressions.symbolic import to_sympy
from kmtrace.math import read_constant

DEVIATION = 9 * sp.sqrt(10) / 7  # 4.0657855…


@pytest.mark.parametrize(
    ("typed", "value", "places"),
    [
        ("9√10/7", DEVIATION, None),
        ("7/15", sp.Rational(7, 15), None),
        ("12", 12, None),
        ("4.07", sp.Rational(407, 100), 2),
        ("−0.500", sp.Rational(-1, 2), 3),
        ("40%", sp.Rational(2, 5), 2),
        ("9.9e-8", sp.Rational(99, 10**9), 9),
        ("9.9 × 10⁻⁸", sp.Rational(99, 10**9), 9),
        ("1.5π", 3 * sp.pi / 2, None),
    ],
)
def test_the_exact_value_and_the_places(typed, value, places):
    constant = read_constant(typed)
    assert (to_sympy(constant.expression), constant.places) == (value, places)
    assert float(constant) == pytest.approx(float(value), rel=1e-15)


@pytest.mark.parametrize(
    ("typed", "value", "is_right"),
    [
        ("33/36", Fraction(11, 12), True),
        ("0.9167", Fraction(11, 12), True),
        ("0.9166", Fraction(11, 12), True),
        ("0.9165", Fraction(11, 12), False),
        ("0.9170", Fraction(11, 12), False),
        ("92%", Fraction(11, 12), True),
        ("0.9", Fraction(11, 12), False),
        ("0.5", Fraction(1, 2), True),
        ("0.0", Fraction(1, 6**9), False),
        ("9.9e-8", Fraction(1, 6**9), True),
        ("0.13", Fraction(1, 8), True),
        ("0.12", Fraction(1, 8), True),
        ("17", Fraction(810, 49), False),
        ("4.07", DEVIATION, True),
        ("4.06", DEVIATION, True),
        ("4.05", DEVIATION, False),
        ("-4.06", -DEVIATION, True),
        ("-4.08", -DEVIATION, False),
        ("4.06", Fraction(407, 100), False),
        ("0.06", Fraction(1, 18), True),
        ("1230", 1234.56, True),
        ("1234", 1234.56, True),
        ("1200", 1234.56, False),
        ("3", 3.004, True),
        ("3", 3.02, False),
        ("√(810/49)", DEVIATION, True),
        ("4.07 + 0", DEVIATION, False),
        ("0.4072", 0.40718, True),
        ("1/10", 0.1, True),
        ("1.0", float("nan"), False),
    ],
)
def test_matching(typed, value, is_right):
    assert read_constant(typed).matches(value) is is_right


def test_a_huge_power_is_evaluated_without_multiplying_it_out():
    constant = read_constant("e^(10^9 ln(1 + 10^-9))")
    assert float(constant) == pytest.approx(2.718281827099904)
    assert read_constant("2.718").matches(constant.expression)


def test_a_letter_is_refused():
    with pytest.raises(InputError, match="should be a number, but it holds x"):
        read_constant("2x")


def expit(u):
    return (1 + sp.tanh(u / 2)) / 2


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_has_sympys_value_and_is_refused_where_that_is_not_real(name):
    renamed = {"abs": "Abs", "ceil": "ceiling"}
    theirs = (
        expit if name == "sigmoid" else getattr(sp, renamed.get(name, name.replace("arc", "a")))
    )
    for argument in ("-2.5", "-0.5", "0.25", "3"):
        expected = complex(theirs(sp.Rational(argument)))
        if expected.imag:
            with pytest.raises(InputError, match="no real value"):
                read_constant(f"{name}({argument})")
        else:
            value = expected.real % math.pi if name == "arccot" else expected.real
            assert float(read_constant(f"{name}({argument})")) == pytest.approx(value)


@pytest.mark.parametrize("sign", ["", "-"])
@pytest.mark.parametrize("typed", ["0", "007", "1230", "0.50", "4.07", "7/15", "6/1", "0/5"])
def test_a_plain_number_is_read_as_the_parser_reads_it(sign, typed):
    assert read_constant(sign + typed) == read_constant(f" {sign}{typed}")  # a space is not plain
