"""The elementary real functions in interval arithmetic.

Each takes an interval and returns one that is certain to contain the result. It raises
UndefinedError outside its domain, and UnsureError where it cannot tell.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from mpmath import libmp

Interval = Any  # an mpmath interval: .a is its lower end, and .b its upper end

HUGE = 2**3400  # past this, even the number of digits of e^x is out of reach


class UndefinedError(ArithmeticError):
    """The expression certainly has no real value at the point where it was evaluated."""


class UnsureError(ArithmeticError):
    """Evaluation failed because the intervals are too wide or the numbers too large."""


def sign_of(value: Interval) -> int:
    """Return 1 or -1 if the whole interval has that sign, and 0 if it contains zero."""
    if value.a > 0:
        return 1
    return -1 if value.b < 0 else 0


def _require_positive(x: Interval) -> Interval:
    """Return x if it is certainly positive. Otherwise raise UndefinedError or UnsureError."""
    if x.a > 0:
        return x
    raise UndefinedError if x.b <= 0 else UnsureError


def reciprocal(x: Interval) -> Interval:
    """Return 1/x. Raise UndefinedError if x is zero, and UnsureError if it may be."""
    _require_positive(abs(x))
    return 1 / x


def _ln(x: Interval) -> Interval:
    return x.ctx.ln(_require_positive(x))


def _exp(x: Interval) -> Interval:
    """Return an interval that contains e^x, using cheap bounds where x is huge or tiny."""
    if x.b > HUGE:
        raise UnsureError
    if x.a < -HUGE:
        return x.ctx.mpf([0, x.ctx.exp(max(x.b, -HUGE)).b])
    if abs(x).b * HUGE < 1:
        return 1 + x.ctx.mpf([-1, 1]) / HUGE
    return x.ctx.exp(x)


def power(base: Interval, exponent: Interval, exact: Fraction | None) -> Interval:
    """Return base^exponent. `exact` is the exponent as a fraction, if it is known to be one.

    An odd root of a negative number is real: (−8)^(1/3) is −2. 0^0 has no value.
    """
    if base.a == base.b == 0:
        return 0 * _require_positive(exponent)
    if exact is not None and exact.denominator == 1 and 0 < abs(exact) <= 1000:
        return (base if exact > 0 else reciprocal(base)) ** abs(exact.numerator)
    if exact is not None and exact.denominator % 2 == 1 and base.b < 0:
        sign = -1 if exact.numerator % 2 == 1 else 1
        return sign * power(-base, exponent, exact)
    if not sign_of(base):
        raise UnsureError
    return _exp(exponent * _ln(base))


def _sqrt(x: Interval) -> Interval:
    return x if x.a == x.b == 0 else x.ctx.sqrt(_require_positive(x))


def _sin_or_cos(name: str, x: Interval) -> Interval:
    """Return sin x or cos x, as `name` says. For a huge x, return the whole range [−1, 1]."""
    if abs(x).b > HUGE:
        return x.ctx.mpf([-1, 1])
    return getattr(x.ctx, name)(x)


def _floor(x: Interval) -> Interval:
    if abs(x).b > HUGE:
        raise UnsureError
    return x.ctx.mpf([libmp.to_int(end, libmp.round_floor) for end in x._mpi_])


def _arctan(x: Interval) -> Interval:
    return x.ctx.make_mpf(libmp.mpi_atan(x._mpi_, x.ctx.prec))


def _apply(function: str, x: Interval) -> Interval:
    """Apply the function with this name to the interval x."""
    return FUNCTIONS[function](x)


FUNCTIONS: dict[str, Callable[[Interval], Interval]] = {
    "abs": abs,
    "sign": lambda x: x if x.a == x.b == 0 else x.ctx.mpf(sign_of(reciprocal(x))),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "sin": lambda x: _sin_or_cos("sin", x),
    "cos": lambda x: _sin_or_cos("cos", x),
    "tan": lambda x: _apply("sin", x) * _apply("sec", x),
    "cot": lambda x: _apply("cos", x) * _apply("csc", x),
    "sec": lambda x: reciprocal(_apply("cos", x)),
    "csc": lambda x: reciprocal(_apply("sin", x)),
    "sinh": lambda x: (_exp(x) - _exp(-x)) / 2 if x != 0 else x,
    "cosh": lambda x: (_exp(x) + _exp(-x)) / 2,
    "tanh": lambda x: _apply("sinh", x) * _apply("sech", x),
    "coth": lambda x: _apply("cosh", x) * _apply("csch", x),
    "sech": lambda x: reciprocal(_apply("cosh", x)),
    "csch": lambda x: reciprocal(_apply("sinh", x)),
    "arcsin": lambda x: 2 * _arctan(x / (1 + _sqrt(1 - x**2))),
    "arccos": lambda x: x.ctx.pi / 2 - _apply("arcsin", x),
    "arctan": _arctan,
    "arccot": lambda x: x.ctx.pi / 2 - _arctan(x),
    "arcsec": lambda x: _apply("arccos", reciprocal(x)),
    "arccsc": lambda x: _apply("arcsin", reciprocal(x)),
    "arcsinh": lambda x: -_apply("arcsinh", -x) if x.b < 0 else _ln(x + _sqrt(x**2 + 1)),
    "arccosh": lambda x: _ln(x + _sqrt(x - 1) * _sqrt(x + 1)),
    "arctanh": lambda x: (_ln(1 + x) - _ln(1 - x)) / 2,
    "arccoth": lambda x: _apply("arctanh", reciprocal(x)),
    "arcsech": lambda x: _apply("arccosh", reciprocal(x)),
    "arccsch": lambda x: _apply("arcsinh", reciprocal(x)),
    "ln": _ln,
    "sigmoid": lambda x: 1 / (1 + _exp(-x)),
}
