"""The expression tree, which keeps an expression as it was written, and helpers that work on it.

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
    """A numeral in an expression tree. A minus sign or a fraction bar is a separate node."""

    value: Fraction  # a whole number or a finite decimal, and never negative


@dataclass(frozen=True)
class Name:
    """A variable or a named constant in an expression tree."""

    name: str  # a variable, or one of e, π and ∞


@dataclass(frozen=True)
class Negative:
    """A minus sign and the expression that it applies to."""

    part: "Expr"


@dataclass(frozen=True)
class Sum:
    """An expression that adds its terms. A subtraction is a term wrapped in `Negative`."""

    terms: "tuple[Expr, ...]"


@dataclass(frozen=True)
class Product:
    """An expression that multiplies its factors."""

    factors: "tuple[Expr, ...]"


@dataclass(frozen=True)
class Quotient:
    """An expression that divides `top` by `bottom`."""

    top: "Expr"
    bottom: "Expr"


@dataclass(frozen=True)
class Power:
    """An expression that raises a base to an exponent. A root has an exponent such as 1/2."""

    base: "Expr"
    exponent: "Expr"


@dataclass(frozen=True)
class Call:
    """A named function, such as sin or abs, applied to one argument."""

    function: str
    argument: "Expr"


Expr = Number | Name | Negative | Sum | Product | Quotient | Power | Call

E, PI, INFINITY = Name("e"), Name("π"), Name("∞")
UNIT_RANGE = Name("±1")  # any number from −1 to 1; never typed, and only ever evaluated
INFINITIES = (INFINITY, Negative(INFINITY))
ZERO, ONE = Number(Fraction(0)), Number(Fraction(1))


def number(value: Fraction | int) -> Expr:
    """Return the expression tree for an integer or a fraction of either sign."""
    if value < 0:
        return Negative(number(-value))
    top, bottom = Number(Fraction(value.numerator)), Number(Fraction(value.denominator))
    return top if bottom == ONE else Quotient(top, bottom)


def negated(e: Expr) -> Expr:
    """Return −e, without writing a double minus or −0."""
    if isinstance(e, Negative):
        return e.part
    return e if e == ZERO else Negative(e)


def added(terms: Iterable[Expr]) -> Expr:
    """Return the sum of the terms as an expression: the term itself for one, and 0 for none."""
    terms = tuple(terms)
    if not terms:
        return ZERO
    return Sum(terms) if len(terms) > 1 else terms[0]


def multiplied(factors: Iterable[Expr]) -> Expr:
    """Return the product of the factors as an expression: the factor for one, and 1 for none."""
    factors = tuple(factors)
    if not factors:
        return ONE
    return Product(factors) if len(factors) > 1 else factors[0]


def parts(e: Expr) -> tuple[Expr, ...]:
    """Return the direct children of an expression, such as the terms of a sum."""
    match e:
        case Sum(several) | Product(several):
            return several
        case Quotient(first, second) | Power(first, second):
            return first, second
        case Negative(only) | Call(_, only):
            return (only,)
    return ()


def map_parts(e: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Return a copy of e with `change` applied to each of its direct children."""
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
    """Yield every subexpression of e, children before their parent, ending with e itself."""
    for part in parts(e):
        yield from walk(part)
    yield e


def size(e: Expr) -> int:
    """Return the number of nodes in an expression tree."""
    return sum(1 for _ in walk(e))


def substituted(e: Expr, old: Expr, new: Expr) -> Expr:
    """Return e with every occurrence of the subexpression `old` replaced by `new`."""
    return new if e == old else map_parts(e, lambda part: substituted(part, old, new))


def variables(*expressions: Expr) -> list[str]:
    """Return the sorted names of the variables in these expressions, leaving out e, π and ∞."""
    names = {part for e in expressions for part in walk(e) if isinstance(part, Name)}
    return sorted(name.name for name in names - {E, PI, INFINITY, UNIT_RANGE})


def rational(e: Expr) -> Fraction | None:
    """Return the exact value of e if arithmetic on fractions gives it, and otherwise None.

    Raise InputError if a number on the way has too many digits.
    """
    if isinstance(e, Number | Name | Call):
        return e.value if isinstance(e, Number) else None
    values = [value for value in map(rational, parts(e)) if value is not None]
    result = _arithmetic(e, values) if len(values) == len(parts(e)) else None
    return None if result is None else _check_size(result)


def _check_size(value: Fraction) -> Fraction:
    """Return the value unchanged, or raise InputError if it has too many digits."""
    if digits(value) > MOST_DIGITS:
        raise InputError(TOO_LARGE)
    return value


def _arithmetic(e: Expr, values: list[Fraction]) -> Fraction | None:
    """Apply the top operation of e to its children's values. Return None if it is not exact."""
    match e, values:
        case Negative(), [value]:
            return -value
        case Sum(), _:
            return reduce(lambda total, term: _check_size(total + term), values)
        case Product(), _:
            return reduce(lambda total, factor: _check_size(total * factor), values)
        case Quotient(), [top, bottom] if bottom:
            return top / bottom
        case Power(), [base, exponent] if exponent.denominator == 1 and (base or exponent > 0):
            if digits(base) and abs(exponent) > MOST_DIGITS / digits(base):
                raise InputError(TOO_LARGE)
            return base**exponent.numerator
    return None


def digits(value: Fraction) -> float:
    """Return about how many digits the longer of a fraction's numerator and denominator has."""
    return log10(max(abs(value.numerator), value.denominator))
