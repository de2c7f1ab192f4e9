"""The real functions, on intervals. Each knows its own domain."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from mpmath import libmp

Interval = Any  # mpmath's, with the ends .a and .b

HUGE = 2**3400  # past this, even the number of digits of e^x is out of reach


class UndefinedError(ArithmeticError):
    """The expression certainly has no real value here."""


class UnsureError(ArithmeticError):
    """The intervals are too wide, or the numbers too large, to tell."""


def sign_of(value: Interval) -> int:
    """1 or -1 where that is certain, and otherwise 0."""
    return 1 if value.a > 0 else -1 if value.b < 0 else 0


def _positive(x: Interval) -> Interval:
    if x.a > 0:
        return x
    raise UndefinedError if x.b <= 0 else UnsureError


def reciprocal(x: Interval) -> Interval:
    _positive(abs(x))
    return 1 / x


def _ln(x: Interval) -> Interval:
    return x.ctx.ln(_positive(x))


def _exp(x: Interval) -> Interval:
    if x.b > HUGE:
        raise UnsureError
    if x.a < -HUGE:
        return x.ctx.mpf([0, x.ctx.exp(max(x.b, -HUGE)).b])
    return 1 + x.ctx.mpf([-1, 1]) / HUGE if abs(x).b * HUGE < 1 else x.ctx.exp(x)


def power(base: Interval, exponent: Interval, exact: Fraction | None) -> Interval:
    """An odd root of a negative number is real: (−8)^(1/3) is −2. 0^0 has no value."""
    if base.a == base.b == 0:
        return 0 * _positive(exponent)
    if exact is not None and exact.denominator == 1 and 0 < abs(exact) <= 1000:
        return (base if exact > 0 else reciprocal(base)) ** abs(exact.numerator)
    if exact is not None and exact.denominator % 2 and base.b < 0:
        return (-1 if exact.numerator % 2 else 1) * power(-base, exponent, exact)
    if not sign_of(base):
        raise UnsureError
    return _exp(exponent * _ln(base))


def _sqrt(x: Interval) -> Interval:
    return x if x.a == x.b == 0 else x.ctx.sqrt(_positive(x))


def _wave(name: str, x: Interval) -> Interval:
    if abs(x).b > HUGE:
        return x.ctx.mpf([-1, 1])
    return getattr(x.ctx, name)(x)


def _floor(x: Interval) -> Interval:
    if abs(x).b > HUGE:
        raise UnsureError
    return x.ctx.mpf([libmp.to_int(end, libmp.round_floor) for end in x._mpi_])


def _arctan(x: Interval) -> Interval:
    return x.ctx.make_mpf(libmp.mpi_atan(x._mpi_, x.ctx.prec))


def _of(function: str, x: Interval) -> Interval:
    return FUNCTIONS[function](x)


FUNCTIONS: dict[str, Callable[[Interval], Interval]] = {
    "abs": abs,
    "sign": lambda x: x if x.a == x.b == 0 else x.ctx.mpf(sign_of(reciprocal(x))),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "sin": lambda x: _wave("sin", x),
    "cos": lambda x: _wave("cos", x),
    "tan": lambda x: _of("sin", x) * _of("sec", x),
    "cot": lambda x: _of("cos", x) * _of("csc", x),
    "sec": lambda x: reciprocal(_of("cos", x)),
    "csc": lambda x: reciprocal(_of("sin", x)),
    "sinh": lambda x: (_exp(x) - _exp(-x)) / 2 if x != 0 else x,
    "cosh": lambda x: (_exp(x) + _exp(-x)) / 2,
    "tanh": lambda x: _of("sinh", x) * _of("sech", x),
    "coth": lambda x: _of("cosh", x) * _of("csch", x),
    "sech": lambda x: reciprocal(_of("cosh", x)),
    "csch": lambda x: reciprocal(_of("sinh", x)),
    "arcsin": lambda x: 2 * _arctan(x / (1 + _sqrt(1 - x**2))),
    "arccos": lambda x: x.ctx.pi / 2 - _of("arcsin", x),
    "arctan": _arctan,
    "arccot": lambda x: x.ctx.pi / 2 - _arctan(x),
    "arcsec": lambda x: _of("arccos", reciprocal(x)),
    "arccsc": lambda x: _of("arcsin", reciprocal(x)),
    "arcsinh": lambda x: -_of("arcsinh", -x) if x.b < 0 else _ln(x + _sqrt(x**2 + 1)),
    "arccosh": lambda x: _ln(x + _sqrt(x - 1) * _sqrt(x + 1)),
    "arctanh": lambda x: (_ln(1 + x) - _ln(1 - x)) / 2,
    "arccoth": lambda x: _of("arctanh", reciprocal(x)),
    "arcsech": lambda x: _of("arccosh", reciprocal(x)),
    "arccsch": lambda x: _of("arcsinh", reciprocal(x)),
    "ln": _ln,
    "sigmoid": lambda x: 1 / (1 + _exp(-x)),
}
