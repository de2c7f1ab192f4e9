"""What a function's values do as x closes in. They check an answer, and never give one."""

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
    """Points that close in, for each side and each setting of the other letters."""
    largest = max(digits(rational(part) or Fraction(1)) for part in walk(Sum((e, approach.at))))
    distances = [UNEVEN / 10 ** (order * (1 + int(largest) // 8)) for order in ORDERS]
    return [
        [settings | {approach.x.name: _position(approach, side, d)} for d in distances]
        for settings in _settings(e, approach)
        for side in approach.sides
    ]


def _settings(e: Expr, approach: Approach) -> list[dict[str, Expr]]:
    return parameter_values([v for v in variables(e, approach.at) if v != approach.x.name])


def _position(approach: Approach, side: int, distance: Fraction) -> Expr:
    if approach.is_infinite:
        return number(-side / distance)
    return Sum((approach.at, number(side * distance)))


def _values(e: Expr, path: list[Point]) -> list[Interval]:
    return [value for point in path if (value := value_at(e, point, BITS)) is not None]


def is_outside_domain(e: Expr, approach: Approach) -> bool:
    return all(_is_outside(e, path) for path in paths(e, approach))


def _is_outside(e: Expr, path: list[Point]) -> bool:
    return all(is_undefined(e, point, BITS) for point in path[-3:])


def sign_near(e: Expr, approach: Approach) -> int:
    """1 or -1 if e ends up with that sign on every path, and otherwise 0."""
    signs = [[*filter(None, map(sign_of, _values(e, path)))][-3:] for path in paths(e, approach)]
    found = {sign for last in signs for sign in last}
    return found.pop() if len(found) == 1 else 0


def bears_out(e: Expr, approach: Approach, limit: Expr) -> bool:
    """Whether the values head for this limit, on every path within the domain."""
    inside = [path for path in paths(e, approach) if not _is_outside(e, path)]
    if limit in INFINITIES:
        rising = e if limit == INFINITY else Negative(e)
        return bool(inside) and all(_grows(_values(rising, path)) for path in inside)
    error = Sum((e, Negative(limit)))
    return bool(inside) and all(_shrinks(_values(error, path)) for path in inside)


def _shrinks(errors: list[Interval]) -> bool:
    """To nothing, or fast, or slowly and steadily, as 1/ln x does."""
    sizes = [abs(error).b for error in errors[-4:]]
    if len(sizes) < 2:
        return False
    is_fast = not sign_of(errors[-1]) or (sizes[-1] * 10**6).b <= max(sizes[:-1])
    return is_fast or all(after <= (before * 0.95).b for before, after in pairwise(sizes))


def _grows(values: list[Interval]) -> bool:
    """By gains that do not fade. Those of ln ln x stay level."""
    gains = [(after - before).a for before, after in pairwise(values[-3:])]
    is_steady = all(after >= (before * 0.7).a for before, after in pairwise(gains))
    return bool(gains) and min(gains) > 0 and is_steady


def table(e: Expr, approach: Approach) -> Table:
    """A few values that a student can check with a calculator."""
    settings, x = constants_for(e, approach), approach.x.name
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
    if (value := value_at(e, point)) is not None:
        return shown(value)
    return "no value" if is_undefined(e, point) else None


def constants_for(e: Expr, approach: Approach) -> dict[str, Expr]:
    """The values that a table gives to the other letters."""
    return _settings(e, approach)[0]


def caption(approach: Approach, settings: dict[str, Expr]) -> str:
    fixed = "".join(f", with {name} = {text(value)}" for name, value in settings.items())
    return f"Values as {approach.arrow}{fixed}"
