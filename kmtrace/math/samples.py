"""Sample points at which to evaluate expressions, and the search for one at which two differ."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise

import sympy

from kmtrace.expressions.intervals import Interval
from kmtrace.expressions.numeric import Point, differ, is_undefined, shown, value_at
from kmtrace.expressions.symbolic import Symbolic, symbol, to_sympy
from kmtrace.expressions.text import text
from kmtrace.expressions.tree import (
    Call,
    Expr,
    Negative,
    Number,
    Power,
    Sum,
    number,
    parts,
    variables,
    walk,
)

ROUND = ("1", "2", "0", "-1", "3", "-2", "0.5", "-0.5")  # the easiest to check by hand
UNEVEN = ("0.37", "1.31", "-0.73", "2.47", "-1.87", "0.83", "4.19", "-3.59", "0.061", "-0.113")
FAR = ("5.71", "-5.23", "7.93", "13.7", "-11.3", "101.3", "-103.7", "1234.7", "-1237.1")
HIGHEST_DEGREE = 12


def sample_points(x: str, *expressions: Expr) -> list[Point]:
    """Return values of the variable x, and of any other letters, at which to test expressions.

    Round values of x come first. Others lie on each side of every corner and edge of the domain
    that can be found.
    """
    values = [*map(Fraction, ROUND + UNEVEN + FAR), *_around_edges(x, expressions)]
    others = [name for name in variables(*expressions) if name != x]
    return [
        {x: _decimal(value)} | settings
        for settings in parameter_values(others)
        for value in dict.fromkeys(values)
    ]


def parameter_values(names: list[str]) -> list[dict[str, Expr]]:
    """Return a few assignments of test values to these letters, the positive ones first.

    For no letters, the result is one empty assignment.
    """
    # Each pattern scales the letters in even and in odd positions.
    patterns = [(10, 10), (1, 1), (-10, 10), (10, -10), (-10, -10)]
    if not names:
        return [{}]
    return [
        {
            name: _decimal(Fraction(23 + 14 * index, 100) * pattern[index % 2])
            for index, name in enumerate(names)
        }
        for pattern in patterns
    ]


def _decimal(value: Fraction) -> Expr:
    """Return the fraction as an expression that is written as a decimal, if it has a finite one."""
    if 10**50 % value.denominator:
        return number(value)
    return Number(value) if value >= 0 else Negative(Number(-value))


def _around_edges(x: str, expressions: Iterable[Expr]) -> Iterator[Fraction]:
    """Yield values of x on each side of the points where the expressions may change behaviour.

    Absolute values, roots and inverse functions do so where their argument is 0, 1, −1 or
    undefined.
    """
    outers = (part for e in expressions for part in walk(e) if isinstance(part, Call | Power))
    insides = dict.fromkeys(parts(outer)[0] for outer in outers)  # arguments and bases
    for inside in insides:
        if variables(inside) == [x] and not any(isinstance(p, Call) for p in walk(inside)):
            top, bottom = to_sympy(inside).as_numer_denom()
            edges = [top, bottom, top - bottom, top + bottom]
            if all(is_polynomial(edge, symbol(x)) for edge in edges):
                yield from (Fraction(p.p, p.q) for p in between_roots(edges, symbol(x)))


def has_small_powers(s: Symbolic) -> bool:
    """Return whether every fractional or whole exponent in s is small enough to multiply out."""
    exponents = [power.exp for power in s.atoms(sympy.Pow) if power.exp.is_Rational]
    return all(max(abs(exponent.p), exponent.q) <= HIGHEST_DEGREE for exponent in exponents)


def is_polynomial(s: Symbolic, x: Symbolic) -> bool:
    """Return whether s is a polynomial in x alone, with rational coefficients and small powers."""
    polynomial = s.as_poly(x) if has_small_powers(s) else None
    return polynomial is not None and polynomial.domain in (sympy.ZZ, sympy.QQ)


def between_roots(polynomials: list[Symbolic], x: Symbolic) -> list[Symbolic]:
    """Return a rational point in each interval into which the real roots cut the number line."""
    product = sympy.Poly(sympy.Mul(*(p for p in polynomials if p != 0)), x).sqf_part()
    width = sympy.Rational(1, 100)
    while True:
        roots = [ends for ends, _ in product.intervals(eps=width)]
        gaps = [(left[1], right[0]) for left, right in pairwise(roots)]
        if all(low < high for low, high in gaps):
            break
        width **= 2
    if not roots:
        return [sympy.Integer(0)]
    gaps += [(roots[0][0] - 1, roots[0][0]), (roots[-1][1], roots[-1][1] + 1)]
    return [low + (high - low) * sympy.Rational(43, 100) for low, high in gaps]


def counterexample(expected: Expr, other: Expr, points: Iterable[Point]) -> Point | None:
    """Return the first point where `expected` has a value and `other` has another or none.

    Return None if there is no such point. A hole in `other` at a single point does not count.
    """
    for point in points:
        if (value := value_at(expected, point)) is not None:
            found = value_at(other, point)
            is_different = (
                _is_undefined_around(other, point) if found is None else differ(value, found)
            )
            if is_different:
                return point
    return None


def _is_undefined_around(e: Expr, point: Point) -> bool:
    """Return whether e has no value at the point, nor just to either side of it."""
    nudge = number(Fraction(1, 10**9))
    after = {name: Sum((value, nudge)) for name, value in point.items()}
    before = {name: Sum((value, Negative(nudge))) for name, value in point.items()}
    return all(is_undefined(e, place) for place in (point, after, before))


def agree(expected: Expr, other: Expr, points: list[Point]) -> bool:
    """Return whether two expressions agree at the points, and both have a value at one or more."""
    return counterexample(expected, other, points) is None and any(
        value_at(expected, point) is not None and value_at(other, point) is not None
        for point in points
    )


def evidence(expected: Expr, other: Expr, point: Point, noun: str) -> str:
    """Return a sentence such as 'At x = 1 the derivative is 2, but your answer is 3.'"""
    where = ", ".join(f"{name} = {text(value)}" for name, value in point.items())
    right, given = value_at(expected, point), value_at(other, point)
    digits = 6 if given is None else _digits_to_differ(right, given)
    yours = "has no real value" if given is None else f"is {shown(given, digits)}"
    opening = f"At {where} the" if point else "The"
    return f"{opening} {noun} is {shown(right, digits)}, but your answer {yours}."


def _digits_to_differ(first: Interval, second: Interval) -> int:
    """Return how many significant digits, from 6 to 100, show that the two values differ."""
    return next((n for n in range(6, 100) if shown(first, n) != shown(second, n)), 100)
