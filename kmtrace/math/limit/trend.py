"""Numerical evidence for a limit: a function's values as x approaches the point.

The values check an answer, and never give one.
"""

from fractions import Fraction
from itertools import pairwise

from kmtrace.explain.document import Table, cells
from kmtrace.expressions.intervals import Interval, sign_of
from kmtrace.expressions.numeric import Point, is_undefined, shown, value_at
from kmtrace.expressions.text import text
from kmtrace.expressions.tree import (
    INFINITIES,
    INFINITY,
    Expr,
    Negative,
    Number,
    Sum,
    digits,
    number,
    rational,
    variables,
    walk,
)
from kmtrace.math.limit.problem import SIDE_NAMES, Approach
from kmtrace.math.samples import parameter_values

BITS = 3000
ORDERS = (1, 2, 4, 8, 16, 32, 64, 128)  # the distances are near 10^-order
UNEVEN = Fraction(1009, 997)  # keeps x and 1/x off the whole numbers


def paths(e: Expr, approach: Approach) -> list[list[Point]]:
    """Return lists of sample points that approach the limit's point ever more closely.

    There is one list for each side and each assignment of values to the other letters.
    """
    largest = max(digits(rational(part) or Fraction(1)) for part in walk(Sum((e, approach.at))))
    distances = [UNEVEN / 10 ** (order * (1 + int(largest) // 8)) for order in ORDERS]
    return [
        [settings | {approach.x.name: _position(approach, side, d)} for d in distances]
        for settings in _settings(e, approach)
        for side in approach.sides
    ]


def _settings(e: Expr, approach: Approach) -> list[dict[str, Expr]]:
    """Return a few assignments of test values to the letters other than the limit's variable."""
    return parameter_values([v for v in variables(e, approach.at) if v != approach.x.name])


def _position(approach: Approach, side: int, distance: Fraction) -> Expr:
    """Return the x at this distance from the point on this side, or ±1/distance at infinity."""
    if approach.is_infinite:
        return number(-side / distance)
    return Sum((approach.at, number(side * distance)))


def _values(e: Expr, path: list[Point]) -> list[Interval]:
    """Return e's values at the points of a path, skipping any that cannot be computed."""
    return [value for point in path if (value := value_at(e, point, BITS)) is not None]


def is_outside_domain(e: Expr, approach: Approach) -> bool:
    """Return whether e has no real value at the sample points closest to the limit's point."""
    return all(_is_outside(e, path) for path in paths(e, approach))


def _is_outside(e: Expr, path: list[Point]) -> bool:
    """Return whether e certainly has no real value at the last three points of a path."""
    return all(is_undefined(e, point, BITS) for point in path[-3:])


def sign_near(e: Expr, approach: Approach) -> int:
    """Return 1 or -1 if e has that sign at the samples closest to the point, and otherwise 0."""
    found: set[int] = set()
    for path in paths(e, approach):
        signs = [sign_of(value) for value in _values(e, path)]
        certain = [sign for sign in signs if sign != 0]
        found.update(certain[-3:])
    return found.pop() if len(found) == 1 else 0


def values_tend_to(e: Expr, approach: Approach, limit: Expr) -> bool:
    """Return whether the sampled values of e tend to this limit on every side within its domain."""
    inside = [path for path in paths(e, approach) if not _is_outside(e, path)]
    if limit in INFINITIES:
        rising = e if limit == INFINITY else Negative(e)
        return bool(inside) and all(_grows_without_bound(_values(rising, path)) for path in inside)
    error = Sum((e, Negative(limit)))
    return bool(inside) and all(_tends_to_zero(_values(error, path)) for path in inside)


def _tends_to_zero(errors: list[Interval]) -> bool:
    """Return whether a sequence of errors appears to tend to 0.

    It may reach 0, fall fast, or fall slowly and steadily, as 1/ln x does.
    """
    sizes = [abs(error).b for error in errors[-4:]]
    if len(sizes) < 2:
        return False
    is_fast = not sign_of(errors[-1]) or (sizes[-1] * 10**6).b <= max(sizes[:-1])
    return is_fast or all(after <= (before * 0.95).b for before, after in pairwise(sizes))


def _grows_without_bound(values: list[Interval]) -> bool:
    """Return whether a sequence appears to tend to ∞, because its increases do not fade.

    At the sample points, even the increases of ln ln x stay level.
    """
    gains = [(after - before).a for before, after in pairwise(values[-3:])]
    is_steady = all(after >= (before * 0.7).a for before, after in pairwise(gains))
    return bool(gains) and min(gains) > 0 and is_steady


def table(e: Expr, approach: Approach) -> Table:
    """Return a table of e's values near the point, which a student can check with a calculator."""
    settings = constants_for(e, approach)
    x = approach.x.name
    rows = []
    for order in (1, 2, 3, 4, 6):
        for distance in (Fraction(1, 10**order), Fraction(73, 10 ** (order + 2))):
            points = [settings | {x: _position(approach, s, distance)} for s in approach.sides]
            values = [_entry(e, point) for point in points]
            if all(values):  # a round distance can fall on a jump
                break
        place = points[0][x] if approach.is_infinite else Number(distance)
        rows.append(cells(text(place), *(v or "not computed" for v in values)))
    if approach.is_infinite:
        header = cells(x, "value")
    else:
        header = cells("distance", *(f"from the {SIDE_NAMES[side]}" for side in approach.sides))
    return Table(caption(approach, settings), header, tuple(rows))


def _entry(e: Expr, point: Point) -> str | None:
    """Return e's value at a point as text, 'no value' if it is undefined, or None if unknown."""
    if (value := value_at(e, point)) is not None:
        return shown(value)
    return "no value" if is_undefined(e, point) else None


def constants_for(e: Expr, approach: Approach) -> dict[str, Expr]:
    """Return the values that a table of values gives to the letters other than the variable."""
    return _settings(e, approach)[0]


def caption(approach: Approach, settings: dict[str, Expr]) -> str:
    """Return the caption of a table of values, such as 'Values as x → 0, with a = 2.3'."""
    fixed = "".join(f", with {name} = {text(value)}" for name, value in settings.items())
    return f"Values as {approach.arrow}{fixed}"
