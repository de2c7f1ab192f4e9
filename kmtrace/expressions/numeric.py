"""The real value of an expression, as an interval that is certain to hold it.

Nothing here uses SymPy, so it is a second opinion on all that SymPy says. Two intervals that do
not meet prove that two values differ: rounding cannot have done it.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any

from mpmath import libmp
from mpmath.ctx_iv import MPIntervalContext

from kmtrace.explain.numbers import decimal
from kmtrace.expressions.intervals import (
    FUNCTIONS,
    Interval,
    UndefinedError,
    UnsureError,
    power,
    reciprocal,
    sign_of,
)
from kmtrace.expressions.tree import (
    INFINITY,
    PI,
    SWING,
    Call,
    E,
    Expr,
    Name,
    Negative,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    parts,
    rational,
)

Point = Mapping[str, Expr]  # a value for each variable

BITS = 400


def evaluate(
    e: Expr, point: Point | None = None, bits: int = BITS, done: dict[int, Interval] | None = None
) -> Interval:
    """`done` keeps the value of each part, by its id, for a caller who evaluates them all."""

    def at_point(part: Expr) -> Interval:
        if isinstance(part, Name) and point and part.name in point:
            return at_point(point[part.name])
        if id(part) not in values:
            values[id(part)] = _combined(part, [*map(at_point, parts(part))], _arithmetic(bits))
        return values[id(part)]

    values = {} if done is None else done
    return at_point(e)


def _combined(e: Expr, inner: list[Interval], arithmetic: Any) -> Interval:
    match e:
        case Number(value):
            return arithmetic.mpf(value.numerator) / value.denominator
        case Name():
            return _constant(e, arithmetic)
        case Negative():
            return -inner[0]
        case Sum():
            return sum(inner)
        case Product():
            return prod(inner)
        case Quotient():
            return inner[0] * reciprocal(inner[1])
        case Power(_, exponent):
            return power(inner[0], inner[1], rational(exponent))
        case Call(function):
            return FUNCTIONS[function](inner[0])


def value_at(e: Expr, point: Point | None = None, bits: int = BITS) -> Interval | None:
    """The value, if there is one and it is known to 30 digits or 30 places."""
    try:
        value = evaluate(e, point, bits)
    except (UndefinedError, UnsureError):
        return None
    return value if (value.delta * 10**30).b <= max(abs(value).a, 1) else None


def whole_bounds(e: Expr) -> tuple[int, int] | None:
    """Whole numbers that a constant certainly lies between."""
    try:
        value = evaluate(e)
    except (UndefinedError, UnsureError):
        return None
    return int(FUNCTIONS["floor"](value.a).a), int(FUNCTIONS["ceil"](value.b).b)


def is_undefined(e: Expr, point: Point | None = None, bits: int = BITS) -> bool:
    try:
        evaluate(e, point, bits)
    except (UndefinedError, UnsureError) as error:
        return isinstance(error, UndefinedError)
    return False


def differ(first: Interval, second: Interval) -> bool:
    return sign_of(first - second) != 0


def as_float(value: Interval) -> float:
    return float(libmp.to_float(value.mid._mpi_[0], rnd=libmp.round_nearest))


def shown(value: Interval, digits: int = 6) -> str:
    """As a decimal, for a reader."""
    if not sign_of(value):
        return "0"
    middle = value.mid._mpi_[0]
    if abs(value).a > 1e15 or abs(value).b < 1e-15 or digits > 10:
        text = str(libmp.to_str(middle, digits)).removesuffix(".0")
    else:
        text = decimal(Fraction(*libmp.to_rational(middle)), digits)
    return text.replace("-", "−")


@cache
def _arithmetic(bits: int) -> Any:
    context = MPIntervalContext()  # our own, so that no other thread changes its precision
    context.prec = bits
    return context


def _constant(name: Name, arithmetic: Any) -> Interval:
    if name == INFINITY:
        raise UndefinedError
    return +{E: arithmetic.e, PI: arithmetic.pi, SWING: arithmetic.mpf([-1, 1])}[name]
