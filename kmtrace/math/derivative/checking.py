"""Two independent checks of a derivative: SymPy's `diff`, and the measured slope of the graph."""

from fractions import Fraction

import sympy

from kmtrace.expressions.intervals import Interval
from kmtrace.expressions.numeric import Point, value_at
from kmtrace.expressions.symbolic import Symbolic, build_node, from_sympy, symbol, to_sympy
from kmtrace.expressions.tree import Call, Expr, Name, Negative, Quotient, Sum, number, substituted

STEP = Fraction(1, 10**40)
TOLERANCE = 1e-15


def sympy_derivative(function: Expr, x: str) -> Expr:
    """Return the derivative with respect to x as SymPy's `diff` finds it."""
    flat: dict[Symbolic, Symbolic] = {}  # floor and its kin are constant between their jumps

    def build(e: Expr, inner: list[Symbolic]) -> Symbolic:
        """Convert one node to SymPy, with a constant symbol in place of floor, ceil or sign."""
        if isinstance(e, Call) and e.function in ("floor", "ceil", "sign"):
            letter = sympy.Dummy(real=True)
            flat[letter] = build_node(e, inner).xreplace(flat)
            return letter
        return build_node(e, inner)

    return from_sympy(sympy.diff(to_sympy(function, build), symbol(x)).xreplace(flat))


def slopes(function: Expr, x: str, points: list[Point]) -> list[tuple[Point, Interval]]:
    """Return (point, slope) pairs, with each slope measured by a difference quotient.

    A point is left out unless the slope is the same from both sides.
    """
    quotients = [_difference_quotient(function, Name(x), number(step)) for step in (STEP, -STEP)]
    found = []
    for point in points:
        right, left = (value_at(quotient, point) for quotient in quotients)
        if right is not None and left is not None and is_close(right, left, TOLERANCE / 100):
            found.append((point, right))
    return found


def is_close(first: Interval, second: Interval, tolerance: float = TOLERANCE) -> bool:
    """Return whether two values certainly differ by at most tolerance × (|first| + 1)."""
    return bool(abs(first - second).b <= ((abs(first) + 1) * tolerance).a)


def _difference_quotient(function: Expr, x: Name, step: Expr) -> Expr:
    """Return the expression (f(x + step) − f(x)) / step."""
    return Quotient(Sum((substituted(function, x, Sum((x, step))), Negative(function))), step)
