"""A number as a student types it, and the rule for accepting a rounded decimal.

All of this runs in the caller's process, on fractions and intervals, in bounded time.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import isfinite
from typing import TYPE_CHECKING, TypeAlias

from kmtrace.errors import InputError
from kmtrace.expressions.numeric import as_float, differ, evaluate, value_at
from kmtrace.expressions.parsing.grammar import decimal_value
from kmtrace.expressions.parsing.labels import without_label
from kmtrace.expressions.parsing.reader import read_answer
from kmtrace.expressions.parsing.tokens import tokens
from kmtrace.expressions.tree import (
    INFINITY,
    Expr,
    Negative,
    Number,
    Power,
    Product,
    Sum,
    number,
    rational,
    variables,
)
from kmtrace.words import listing, quoted

if TYPE_CHECKING:
    from kmtrace.expressions.symbolic import Symbolic

FEWEST_DIGITS = 2  # the significant digits that a rounded decimal needs to be accepted
FINE_BITS = 4000  # more precision than the longest number that can be typed

Value: TypeAlias = "Fraction | int | float | Expr | Symbolic"


@dataclass(frozen=True)
class Constant:
    """A typed number, such as 7/15 or 4.07, that remembers how many decimal places it had."""

    expression: Expr
    # The decimal places of a lone decimal: 2 for 4.07 and for 40%; None for 4, 7/15 and 1.5π.
    places: int | None

    @property
    def fraction(self) -> Fraction | None:
        """The exact value, or None if arithmetic on fractions does not give it, as for √2."""
        return rational(self.expression)

    @property
    def value(self) -> "Symbolic":
        """The exact value as a SymPy number.

        An expression that SymPy might be slow to simplify is left unevaluated.
        """
        from kmtrace.expressions.symbolic import constant_to_sympy  # SymPy is slow to load

        return constant_to_sympy(self.expression)

    @property
    def significant_digits(self) -> int | None:
        """The number of significant digits typed, or None if this is not a lone decimal."""
        if self.places is None or self.fraction is None:
            return None
        return len(str(abs(self.fraction) * Fraction(10) ** self.places).lstrip("0"))

    def __float__(self) -> float:
        return as_float(evaluate(self.expression))

    def equals(self, value: Value) -> bool:
        """Return whether this number equals `value`, with no allowance for rounding.

        Fractions are compared exactly, and other numbers to about a hundred digits.
        """
        other = _to_expression(value)
        if self.fraction is not None and rational(other) is not None:
            return self.fraction == rational(other)
        mine, theirs = value_at(self.expression), value_at(other)
        return mine is not None and theirs is not None and not differ(mine, theirs)

    def is_near(self, value: Value, halves: int = 1) -> bool:
        """Return whether this is a decimal within `halves` half-units of its last place of `value`.

        The bound is included, so a tie may be rounded either way.
        """
        if self.places is None or self.fraction is None:
            return False
        other = _to_expression(value)
        tolerance = halves * Fraction(10) ** -self.places / 2
        if (exact := rational(other)) is not None:
            return abs(exact - self.fraction) <= tolerance
        error = value_at(Sum((other, Negative(self.expression))), bits=FINE_BITS)
        if error is None:
            return False
        return bool(abs(error).a <= evaluate(number(tolerance), bits=FINE_BITS).b)

    def is_rounding_of(self, value: Value) -> bool:
        """Return whether this is `value` correctly rounded, to two or more significant digits."""
        return (self.significant_digits or 0) >= FEWEST_DIGITS and self.is_near(value)

    def matches(self, value: Value) -> bool:
        """Return whether this number equals `value` or is an acceptable rounding of it."""
        return self.equals(value) or self.is_rounding_of(value)


def read_constant(text: str) -> Constant:
    """Parse a typed number, such as '9√10/7', '7/15', '4.07' or '40%'.

    Raise InputError if the text cannot be parsed or contains a variable.
    """
    e = read_answer(text)
    if letters := variables(e):
        raise InputError(f"{quoted(text)} should be a number, but it holds {listing(letters)}.")
    if not isinstance(e.part if isinstance(e, Negative) else e, Number):
        return Constant(e, _scientific_places(e, text))
    typed = _first_number(text)
    return Constant(e, None if typed.isdigit() else decimal_value(typed)[1])


def _first_number(text: str) -> str:
    """Return the first numeral in the text as it was typed, skipping a label such as 'x ='."""
    return next(token for token in tokens(without_label(text)) if token.type == "NUMBER")


def _scientific_places(e: Expr, text: str) -> int | None:
    """Return the decimal places of a number typed like 9.9 × 10^-8, or None for any other form."""
    match e.part if isinstance(e, Negative) else e:
        case Product((Number(), Power(Number(base), exponent))) if base == 10:
            power = rational(exponent)
            typed = _first_number(text)
            if power is not None and power.denominator == 1 and "." in typed:
                return decimal_value(typed)[1] - int(power)
    return None


def _to_expression(value: Value) -> Expr:
    """Convert a Python or SymPy number to an expression tree."""
    if isinstance(value, float):  # its shortest decimal, as everywhere in kmtrace
        return number(Fraction(repr(float(value)))) if isfinite(value) else INFINITY
    if isinstance(value, Expr):
        return value
    if isinstance(value, int | Fraction) or not hasattr(value, "is_Float"):  # so not SymPy's
        return number(Fraction(value))
    from kmtrace.expressions.symbolic import from_sympy  # SymPy is slow to load

    return _to_expression(float(value)) if value.is_Float else from_sympy(value)
