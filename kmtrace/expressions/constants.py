"""A number as a student types it, and the one rule for accepting a rounded one.

All of this runs in the caller's process, on fractions and intervals, in bounded time. The parser
and the intervals are slow to load, so they are imported only for what is not a plain number.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import isfinite
from typing import TYPE_CHECKING, TypeAlias

from kmtrace.errors import InputError
from kmtrace.expressions.tree import (
    INFINITY,
    Expr,
    Negative,
    Number,
    Power,
    Product,
    Quotient,
    digits,
    number,
    rational,
    variables,
)
from kmtrace.words import listing, quoted

if TYPE_CHECKING:
    from kmtrace.expressions.symbolic import Symbolic

ROUNDING_RULE = (
    "A number may be exact, rounded or cut off. Keep at least two significant digits or two places "
    "of a decimal (9.3, 0.06), and three digits of a whole number (123, 1230)."
)
TWO_PLACES = Fraction(1, 100)
FINE_BITS = 4000  # more precision than the longest number that can be typed
PLAIN_NUMBER = re.compile(r"(-?)([0-9]{1,30})(?:\.([0-9]{1,30})|/([1-9][0-9]{0,29}))?")

Value: TypeAlias = "Fraction | int | float | Expr | Symbolic"


@dataclass(frozen=True)
class Constant:
    """A typed number, such as 7/15 or 4.07, that remembers how many decimal places it had."""

    expression: Expr
    # The decimal places of a lone decimal: 2 for 4.07 and for 40%; None for 4, 7/15 and 1.5π.
    places: int | None
    is_whole: bool = False  # it was typed as a whole number, with no point

    @cached_property
    def fraction(self) -> Fraction | None:
        """The exact value, or None if arithmetic on fractions does not give it, as for √2."""
        return rational(self.expression)

    @property
    def significant_digits(self) -> int | None:
        """The number of significant digits typed, or None if this is not a lone decimal."""
        if self.places is None or self.fraction is None:
            return None
        return len(str(abs(self.fraction) * Fraction(10) ** self.places).lstrip("0"))

    @property
    def last_place(self) -> Fraction | None:
        """The place value that this number is taken to be rounded to, or None if it is exact.

        This is ROUNDING_RULE: 0.01 for 4.07, and 10 for 1230. A number with too few digits, such as
        3 or 0.5, is taken for 3.00 or 0.50 with its zeros left out.
        """
        if not self.fraction:
            return None
        if self.is_whole:
            typed = str(abs(self.fraction))
            if len(typed) < 3:
                return TWO_PLACES
            return Fraction(10) ** (len(typed) - max(3, len(typed.rstrip("0"))))
        if self.places is None:
            return None
        has_enough_digits = (self.significant_digits or 0) >= 2 or self.places >= 2
        return Fraction(10) ** -self.places if has_enough_digits else TWO_PLACES

    @property
    def span(self) -> tuple[Fraction, Fraction] | None:
        """The values that are rounded or cut off to this number, or None if it is exact.

        They run outward from the first, and stop short of the second: 4.065 to 4.08 for 4.07.
        """
        if self.fraction is None or self.last_place is None:
            return None
        outward = self.last_place if self.fraction > 0 else -self.last_place
        return self.fraction - outward / 2, self.fraction + outward

    def __float__(self) -> float:
        if self.fraction is not None and digits(self.fraction) < 300:  # so it fits in a float
            return float(self.fraction)
        from kmtrace.expressions.numeric import as_float, evaluate

        return as_float(evaluate(self.expression))

    def equals(self, value: Value) -> bool:
        """Return whether this number equals `value`, with no allowance for rounding.

        Fractions are compared exactly, and other numbers to about a hundred digits.
        """
        other = _to_expression(value)
        if self.fraction is not None and rational(other) is not None:
            return self.fraction == rational(other)
        from kmtrace.expressions.numeric import differ, value_at

        mine, theirs = value_at(self.expression), value_at(other)
        return mine is not None and theirs is not None and not differ(mine, theirs)

    def is_near(self, value: Value, halves: int = 1) -> bool:
        """Return whether this decimal is off `value` by at most `halves` halves of a last digit."""
        if self.places is None or self.fraction is None:
            return False
        tolerance = halves * Fraction(10) ** -self.places / 2
        return _is_between(value, self.fraction - tolerance, self.fraction + tolerance)

    def is_rounding_of(self, value: Value) -> bool:
        """Return whether this is `value` rounded or cut off, with as many digits as we ask for."""
        if (span := self.span) is None or Constant(number(span[1]), None).equals(value):
            return False
        return _is_between(value, min(span), max(span))

    def matches(self, value: Value) -> bool:
        """Return whether this number equals `value` or is an acceptable rounding of it."""
        return self.equals(value) or self.is_rounding_of(value)


def read_constant(text: str) -> Constant:
    """Parse a typed number, such as '9√10/7', '7/15', '4.07' or '40%'.

    Raise InputError if the text cannot be parsed or contains a variable.
    """
    plain = PLAIN_NUMBER.fullmatch(text)
    return _plain_constant(*plain.groups("")) if plain else _parsed_constant(text)


def _plain_constant(sign: str, whole: str, decimals: str, denominator: str) -> Constant:
    """Return a number such as -4.07 or 7/15 from its parts, as the parser would read it."""
    e: Expr = Number(Fraction(int(whole + decimals), 10 ** len(decimals)))
    if denominator:
        e = Quotient(e, number(int(denominator)))
    is_whole = not (decimals or denominator)
    return Constant(Negative(e) if sign else e, len(decimals) or None, is_whole)


def _parsed_constant(text: str) -> Constant:
    """Return any number that the parser of expressions can read, or raise InputError."""
    from kmtrace.expressions.parsing.reader import read_answer

    e = read_answer(text)
    if letters := variables(e):
        raise InputError(f"{quoted(text)} should be a number, but it holds {listing(letters)}.")
    if not isinstance(e.part if isinstance(e, Negative) else e, Number):
        return Constant(e, _scientific_places(e, text))
    typed, places = _first_numeral(text)
    return Constant(e, None, is_whole=True) if typed.isdigit() else Constant(e, places)


def _is_between(value: Value, least: Fraction, most: Fraction) -> bool:
    """Return whether a value lies from `least` to `most`, both included."""
    expression = _to_expression(value)
    if (exact := rational(expression)) is not None:
        return least <= exact <= most
    from kmtrace.expressions.numeric import evaluate, value_at

    if (interval := value_at(expression, bits=FINE_BITS)) is None:
        return False
    low, high = (evaluate(number(bound), bits=FINE_BITS) for bound in (least, most))
    return bool(low.a <= interval.b and interval.a <= high.b)


def _first_numeral(text: str) -> tuple[str, int]:
    """Return the text's first numeral as it was typed, and its decimal places.

    A label such as 'x =' is skipped.
    """
    from kmtrace.expressions.parsing.grammar import decimal_value
    from kmtrace.expressions.parsing.labels import without_label
    from kmtrace.expressions.parsing.tokens import tokens

    typed = next(token for token in tokens(without_label(text)) if token.type == "NUMBER")
    return typed, decimal_value(typed)[1]


def _scientific_places(e: Expr, text: str) -> int | None:
    """Return the decimal places of a number typed like 9.9 × 10^-8, or None for any other form."""
    match e.part if isinstance(e, Negative) else e:
        case Product((Number(), Power(Number(base), exponent))) if base == 10:
            power = rational(exponent)
            typed, places = _first_numeral(text)
            if power is not None and power.denominator == 1 and "." in typed:
                return places - int(power)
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
