"""How numbers are written: exact fractions where they are short, decimals always."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import pairwise
from math import isqrt, sqrt
from typing import NamedTuple

import numpy as np

from kmtrace.engine.exact import rational_root, typed, typed_square
from kmtrace.engine.frozen import Floats
from kmtrace.explain.formulas import (
    MOST_COORDINATES,
    Term,
    added,
    beside,
    line,
    numeral,
    ratio,
    square_root,
    vector,
)

Number = Fraction | float  # a Fraction is exact; a float has been rounded

PLACES = 4
LONGEST_FRACTION = 13  # characters
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def decimal(value: Number, digits: int = PLACES) -> str:
    """Rounded half up to `digits` places, or to that many significant digits if that is more."""
    if isinstance(value, Fraction):
        number = _WIDE.divide(Decimal(value.numerator), Decimal(value.denominator))
    else:
        number = Decimal(repr(float(value)))
    if not number:
        return "0"
    size = number.adjusted()
    if not -7 <= size < 15:
        return format(Context(prec=digits + 1, rounding=ROUND_HALF_UP).normalize(number), "e")
    places = max(min(digits, 14 - size), digits - 1 - size)
    return format(_WIDE.normalize(_WIDE.quantize(number, Decimal(1).scaleb(-places))), "f")


def significant(value: Number) -> str:
    return decimal(value, result_places(value))


def result_places(value: Number) -> int:
    """Ten digits in all, for results that a student may have to match closely."""
    whole_digits = len(str(int(value)).lstrip("-0"))
    return max(PLACES, 10 - whole_digits)


def places_among(points: Floats) -> int:
    """For a centre. Points that lie close together, far from 0, need more than the usual."""
    sample = points[:: len(points) // 200 + 1]
    spread, size = float(np.ptp(sample, axis=0).max()), float(abs(sample).max())
    return max(PLACES, 2 - Decimal(spread / min(1, size)).adjusted()) if spread else PLACES


def column(values: Sequence[Number]) -> list[str]:
    """For a table: four places or seven digits, and more only to tell neighbours apart."""
    largest = max((abs(float(value)) for value in values), default=0.0)
    fewest = min(PLACES, max(1, 7 - len(str(int(largest)))))
    for digits in range(fewest, max(fewest, result_places(largest)) + 1):
        texts = [decimal(value, digits) for value in values]
        alike = (x for x, (a, b) in zip(pairwise(values), pairwise(texts), strict=True) if a == b)
        if all(significant(one) == significant(other) for one, other in alike):
            break
    return texts


def tiny(share: Number) -> Term | None:
    """In a table, a share that is next to nothing needs only its size: 3.8e-11."""
    is_tiny = isinstance(share, float) and 0 < share < 1e-4
    return numeral(format(Decimal(float(share)), ".1e")) if is_tiny else None


def given(value: Number) -> str:
    """A number that the user typed, as they typed it: 0.1, 1/3, 0.30000000000000004."""
    exact = value if isinstance(value, Fraction) else typed(value)
    text = decimal(exact, 15)
    if Fraction(text) == exact:
        return text
    if is_short(exact):
        return str(exact)
    return text if isinstance(value, Fraction) else repr(float(value)).removesuffix(".0")


def as_constant(value: float) -> Term:
    """The same for an option's value, which may have been typed as a root: √10."""
    square = typed_square(value)
    return as_typed(value) if square is None else square_root(as_typed(square))


def is_short(value: Number) -> bool:
    return (
        isinstance(value, Fraction)
        and abs(value.numerator) + value.denominator < 10**LONGEST_FRACTION
        and len(str(value)) <= LONGEST_FRACTION
    )


class Ending(NamedTuple):
    """The end of an equation. A table's cell shows just its `value`."""

    relation: str  # = or ≈
    value: Term


def as_typed(value: Number) -> Term:
    return numeral(given(value))


def exactly(value: Number, fractions: bool = True, digits: int = PLACES) -> Term:
    """One form, for use inside a longer formula: '3', '0.25', '14/3'; a decimal if need be."""
    text = decimal(value, digits)
    is_better = fractions and is_short(value) and Fraction(text) != value
    return numeral(str(value) if is_better else text)


def relation(values: Iterable[Number], terms: Iterable[Term]) -> str:
    """'=' if each value is just what its numeral says, and otherwise '≈'."""
    pairs = zip(values, terms, strict=True)
    return "=" if all(isinstance(v, Fraction) and Fraction(t.text) == v for v, t in pairs) else "≈"


def equals(value: Number, fractions: bool = True, digits: int = PLACES) -> Ending:
    """'= 3', '= 7/2 = 3.5', '= 14/3 ≈ 4.6667' or '≈ 0.1235'."""
    return vector_equals([value], fractions, digits)


def brief(value: Number, fractions: bool = True, digits: int = PLACES) -> Ending:
    """With a fraction only if its decimal is rounded."""
    plain = equals(value, False, digits)
    return plain if plain.relation == "=" else equals(value, fractions, digits)


def _worth_a_fraction(value: Number) -> bool:
    """Not a whole number, nor a long decimal that is better left as one."""
    below = Fraction(value).denominator if is_short(value) else 1
    return below > 1 and (below <= 10**PLACES or 10**LONGEST_FRACTION % below != 0)


def root(square: Number, fractions: bool = True, digits: int = PLACES) -> Ending:
    """The square root of a value: '= 5', '= 1.5', '= √13 ≈ 3.6056'."""
    if isinstance(square, Fraction) and (exact := rational_root(square)) is not None:
        return brief(exact, fractions, digits)
    rounded = Ending("≈", numeral(decimal(sqrt(square), digits)))
    if fractions and is_short(square):
        return Ending("=", line(square_root(exactly(square)), *rounded))
    return rounded


def distance(value: Number, fractions: bool = True, digits: int = PLACES) -> Ending:
    """'= 25/3 ≈ 8.3333' or, for the 80 digits of a root, '= √13 ≈ 3.6056'."""
    square = square_behind(value)
    return brief(value, fractions, digits) if square is None else root(square, fractions, digits)


def square_behind(value: Number) -> Fraction | None:
    """13, for the 80 digits of √13."""
    if not isinstance(value, Fraction) or is_short(value):
        return None
    square = (value * value).limit_denominator(10**8)
    return square if square and abs(square - value * value) < square / 10**50 else None


def digits_apart(values: Iterable[Number]) -> int:
    """Enough places to show that the smallest value is smaller than the next."""
    lowest = sorted(set(values))[:2]
    return next(
        (d for d in range(PLACES, 15) if len({decimal(v, d) for v in lowest}) == len(lowest)), 15
    )


def vector_equals(values: Sequence[Number], fractions: bool = True, digits: int = PLACES) -> Ending:
    """'= (3/2, 11/3) ≈ (1.5, 3.6667)'."""
    decimals = [numeral(decimal(value, digits)) for value in values[: MOST_COORDINATES + 1]]
    if len(values) > MOST_COORDINATES:
        return Ending("≈", vector(decimals))
    ending = Ending(relation(values, decimals), vector(decimals))
    if fractions and all(map(is_short, values)) and any(map(_worth_a_fraction, values)):
        return Ending("=", line(vector(numeral(str(value)) for value in values), *ending))
    return ending


def sum_equals(values: Sequence[Number], fractions: bool = True) -> Ending:
    """'= 1/3 + 0.25', or '≈ …' if a term had to be rounded."""
    terms = [exactly(value, fractions) for value in values]
    return Ending(relation(values, terms), added(terms))


def distances_added(values: Sequence[Number], fractions: bool = True) -> Ending:
    """'= 2 + √13', or '≈ …' if a term had to be rounded."""
    squares = [square_behind(value) if fractions else None for value in values]
    pairs = list(zip(values, squares, strict=True))
    terms = [
        square_root(exactly(s)) if s and is_short(s) else exactly(x, fractions) for x, s in pairs
    ]
    plain = [x for x, square in pairs if not (square and is_short(square))]
    return Ending(relation(plain, (exactly(x, fractions) for x in plain)), added(terms))


def surd(square: Fraction) -> Term:
    """A square root as a textbook simplifies it: '9√10/7' for 810/49."""
    outside, inside = 1, square.numerator * square.denominator
    for factor in range(2, min(isqrt(inside), 10**4) + 1):
        while inside % (factor * factor) == 0:
            outside, inside = outside * factor, inside // (factor * factor)
    above, below = Fraction(outside, square.denominator).as_integer_ratio()
    term = square_root(numeral(str(inside)))
    if above > 1:
        term = beside(numeral(str(above)), term, gap="")
    return ratio(term, numeral(str(below))) if below > 1 else term
