"""An expression as it was written.

SymPy rewrites whatever it is given: x/x becomes 1, and (√x)² becomes x. This tree does not, so it
keeps the student's order of terms and the function's real domain.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import log10

from kmtrace.errors import InputError

MOST_DIGITS = 1000
TOO_LARGE = f"A number here would need more than {MOST_DIGITS:,} digits. Use smaller numbers."


@dataclass(frozen=True)
class Number:
    value: Fraction  # a whole number or a finite decimal, and never negative


@dataclass(frozen=True)
class Name:
    name: str  # a variable, or one of e, π and ∞


@dataclass(frozen=True)
class Negative:
    part: "Expr"


@dataclass(frozen=True)
class Sum:
    terms: "tuple[Expr, ...]"


@dataclass(frozen=True)
class Product:
    factors: "tuple[Expr, ...]"


@dataclass(frozen=True)
class Quotient:
    top: "Expr"
    bottom: "Expr"


@dataclass(frozen=True)
class Power:
    base: "Expr"
    exponent: "Expr"


@dataclass(frozen=True)
class Call:
    function: str
    argument: "Expr"


Expr = Number | Name | Negative | Sum | Product | Quotient | Power | Call

E, PI, INFINITY = Name("e"), Name("π"), Name("∞")
SWING = Name("±1")  # any number from −1 to 1; never typed, and only ever evaluated
INFINITIES = (INFINITY, Negative(INFINITY))
ZERO, ONE = Number(Fraction(0)), Number(Fraction(1))


def number(value: Fraction | int) -> Expr:
    if value < 0:
        return Negative(number(-value))
    top, bottom = Number(Fraction(value.numerator)), Number(Fraction(value.denominator))
    return top if bottom == ONE else Quotient(top, bottom)


def negated(e: Expr) -> Expr:
    return e.part if isinstance(e, Negative) else e if e == ZERO else Negative(e)


def added(terms: Iterable[Expr]) -> Expr:
    terms = tuple(terms)
    return Sum(terms) if len(terms) > 1 else terms[0] if terms else ZERO


def multiplied(factors: Iterable[Expr]) -> Expr:
    factors = tuple(factors)
    return Product(factors) if len(factors) > 1 else factors[0] if factors else ONE


def parts(e: Expr) -> tuple[Expr, ...]:
    match e:
        case Sum(several) | Product(several):
            return several
        case Quotient(first, second) | Power(first, second):
            return first, second
        case Negative(only) | Call(_, only):
            return (only,)
    return ()


def map_parts(e: Expr, change: Callable[[Expr], Expr]) -> Expr:
    new = tuple(map(change, parts(e)))
    match e:
        case Sum() | Product():
            return type(e)(new)
        case Negative() | Quotient() | Power():
            return type(e)(*new)
        case Call(function):
            return Call(function, *new)
    return e


def walk(e: Expr) -> Iterator[Expr]:
    """Every part of an expression, each before the part that holds it."""
    for part in parts(e):
        yield from walk(part)
    yield e


def size(e: Expr) -> int:
    return sum(1 for _ in walk(e))


def substituted(e: Expr, old: Expr, new: Expr) -> Expr:
    return new if e == old else map_parts(e, lambda part: substituted(part, old, new))


def variables(*expressions: Expr) -> list[str]:
    names = {part for e in expressions for part in walk(e) if isinstance(part, Name)}
    return sorted(name.name for name in names - {E, PI, INFINITY, SWING})


def rational(e: Expr) -> Fraction | None:
    """The exact value, if arithmetic on fractions gives it."""
    if isinstance(e, Number | Name | Call):
        return e.value if isinstance(e, Number) else None
    values = [value for value in map(rational, parts(e)) if value is not None]
    result = _arithmetic(e, values) if len(values) == len(parts(e)) else None
    return None if result is None else _modest(result)


def _modest(value: Fraction) -> Fraction:
    if digits(value) > MOST_DIGITS:
        raise InputError(TOO_LARGE)
    return value


def _arithmetic(e: Expr, values: list[Fraction]) -> Fraction | None:
    match e, values:
        case Negative(), [value]:
            return -value
        case Sum(), _:
            return reduce(lambda total, term: _modest(total + term), values)
        case Product(), _:
            return reduce(lambda total, factor: _modest(total * factor), values)
        case Quotient(), [top, bottom] if bottom:
            return top / bottom
        case Power(), [base, exponent] if exponent.denominator == 1 and (base or exponent > 0):
            if digits(base) and abs(exponent) > MOST_DIGITS / digits(base):
                raise InputError(TOO_LARGE)
            return base**exponent.numerator
    return None


def digits(value: Fraction) -> float:
    return log10(max(abs(value.numerator), value.denominator))
