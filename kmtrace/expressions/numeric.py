"""Evaluating an expression as an interval that is certain to contain its real value.

Nothing here uses SymPy, so it is an independent check on SymPy's results. Two intervals that do not
overlap prove that two values differ: rounding cannot have caused it.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, lru_cache, reduce
from operator import add, mul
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
    UNIT_RANGE,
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

CACHE_SIZE = 20_000  # results of each slow operation
BITS = 400


def evaluate(
    e: Expr, point: Point | None = None, bits: int = BITS, done: dict[int, Interval] | None = None
) -> Interval:
    """Return an interval that contains the value of e, with its variables set as in `point`.

    Raise UndefinedError if there is no real value, and UnsureError if that cannot be told. `done`
    caches the value of each subexpression by its id, for a caller that evaluates them all.
    """

    def at_point(part: Expr) -> Interval:
        """Return the value of a subexpression at the point, from the cache if it is there."""
        if isinstance(part, Name) and point and part.name in point:
            return at_point(point[part.name])
        if id(part) not in values:
            inner = [at_point(child) for child in parts(part)]
            values[id(part)] = _evaluate_node(part, inner, _interval_context(bits))
        return values[id(part)]

    values = {} if done is None else done
    return at_point(e)


def _evaluate_node(e: Expr, inner: list[Interval], context: Any) -> Interval:
    """Return the value of the top node of e, given the values of its children in `inner`."""
    match e:
        case Number(value):
            return _fraction(value.numerator, value.denominator, context)
        case Name():
            return _constant(e, context)
        case Negative():
            return -inner[0]
        case Sum():
            return reduce(add, inner)
        case Product():
            return reduce(mul, inner)
        case Quotient():
            return inner[0] * reciprocal(inner[1])
        case Power(_, exponent):
            return _power(inner[0], inner[1], rational(exponent), context)
        case Call(function):
            return _call(function, inner[0], context)


# A function, its derivative and an answer share most of their parts, and are all tried at the same
# points. So the slow operations are cached, apart for each context, which sets the precision.


@lru_cache(CACHE_SIZE)
def _fraction(numerator: int, denominator: int, context: Any) -> Interval:
    return context.mpf(numerator) / denominator


@lru_cache(CACHE_SIZE)
def _power(base: Interval, exponent: Interval, exact: Fraction | None, context: Any) -> Interval:
    return power(base, exponent, exact)


@lru_cache(CACHE_SIZE)
def _call(function: str, argument: Interval, context: Any) -> Interval:
    return FUNCTIONS[function](argument)


def value_at(e: Expr, point: Point | None = None, bits: int = BITS) -> Interval | None:
    """Return the value of e at the point as a narrow interval, or None if that fails.

    It fails where e has no real value, or is known to neither 30 digits nor 30 decimal places.
    """
    try:
        value = evaluate(e, point, bits)
    except (UndefinedError, UnsureError):
        return None
    is_precise = (value.delta * 10**30).b <= max(abs(value).a, 1)
    return value if is_precise else None


def integer_bounds(e: Expr) -> tuple[int, int] | None:
    """Return integers that a constant certainly lies between, or None if it cannot be evaluated."""
    try:
        value = evaluate(e)
    except (UndefinedError, UnsureError):
        return None
    return int(FUNCTIONS["floor"](value.a).a), int(FUNCTIONS["ceil"](value.b).b)


def is_undefined(e: Expr, point: Point | None = None, bits: int = BITS) -> bool:
    """Return whether e certainly has no real value at the point."""
    try:
        evaluate(e, point, bits)
    except (UndefinedError, UnsureError) as error:
        return isinstance(error, UndefinedError)
    return False


def differ(first: Interval, second: Interval) -> bool:
    """Return whether two intervals do not overlap, which proves that their values differ."""
    return sign_of(first - second) != 0


def as_float(value: Interval) -> float:
    """Return the float nearest to the interval's midpoint."""
    return float(libmp.to_float(value.mid._mpi_[0], rnd=libmp.round_nearest))


def shown(value: Interval, digits: int = 6) -> str:
    """Format the interval's midpoint as a decimal with this many significant digits.

    An interval that contains zero is written as 0.
    """
    if not sign_of(value):
        return "0"
    middle = value.mid._mpi_[0]
    if abs(value).a > 1e15 or abs(value).b < 1e-15 or digits > 10:
        text = str(libmp.to_str(middle, digits)).removesuffix(".0")
    else:
        text = decimal(Fraction(*libmp.to_rational(middle)), digits)
    return text.replace("-", "−")


@cache
def _interval_context(bits: int) -> Any:
    """Return an mpmath context for interval arithmetic with this many bits of precision."""
    context = MPIntervalContext()  # our own, so that no other thread changes its precision
    context.prec = bits
    return context


def _constant(name: Name, context: Any) -> Interval:
    """Return the interval for a named constant, such as e or π. Raise UndefinedError for ∞."""
    if name == INFINITY:
        raise UndefinedError
    constants = {E: context.e, PI: context.pi, UNIT_RANGE: context.mpf([-1, 1])}
    return +constants[name]  # the plus makes mpmath compute a constant at the context's precision
