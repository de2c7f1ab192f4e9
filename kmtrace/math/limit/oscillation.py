"""Proof that a function oscillates: two runs of points, on which it tends to different values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import sympy

from kmtrace.explain.document import Table, cells
from kmtrace.explain.formulas import Written
from kmtrace.expressions.numeric import shown, value_at
from kmtrace.expressions.symbolic import attempt, from_sympy, symbol, to_sympy
from kmtrace.expressions.text import text
from kmtrace.expressions.tree import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Call,
    Expr,
    Product,
    Quotient,
    Sum,
    map_parts,
    number,
    rational,
    variables,
)
from kmtrace.math.limit.problem import Approach
from kmtrace.math.limit.trend import caption, constants_for
from kmtrace.math.limit.values import WAVES, differs, for_sympy, limit_of, swings, without_corners
from kmtrace.math.results import Step, step
from kmtrace.math.tidying import tidied
from kmtrace.math.writing import formula, line

TURNS = [Fraction(n, 4) for n in (0, 2, 6, 4, 1, 3)]  # multiples of π


@dataclass(frozen=True)
class Progression:
    """The points at which u = start + period · k, and what is left of the function there."""

    where: Written
    u: Expr
    start: Expr
    period: Expr
    there: Expr


@dataclass(frozen=True)
class Oscillation:
    step: Step
    runs: tuple[Progression, ...]


def oscillation(e: Expr, side: Approach) -> Oscillation | None:
    k = next((name for name in "kjm" if name not in variables(e, side.at)), "N")
    runs = [
        (run, limit)
        for run in _runs(e, swings(e, side), k)
        if (limit := attempt(limit_of, run.there, side))
    ]
    for pair in combinations(runs, 2):
        if differs(pair[0][1], pair[1][1]):
            summary = (
                f"As {side.arrow}, points of both kinds below keep coming, one for each whole "
                f"number {k}. The function cannot settle on two values."
            )
            lines = [formula("where {}, {} → {}", run.where, e, limit) for run, limit in pair]
            proof = step("oscillation", "The function oscillates", summary, *lines)
            return Oscillation(proof, tuple(run for run, _ in pair))
    return None


def table_of_runs(e: Expr, side: Approach, runs: tuple[Progression, ...]) -> Table | None:
    """None if the points cannot be solved for. Round values of x might all lie in one run."""
    settings, x, rows = constants_for(e, side), side.x.name, []
    for run in runs:
        for point in attempt(_points, run, side, settings) or [None]:
            if point is None or (value := value_at(run.there, settings | {x: point})) is None:
                return None
            rows.append(cells(run.where.text, text(point), shown(value)))
    return Table(caption(side, settings), cells("where", x, "value"), tuple(rows))


def _points(run: Progression, side: Approach, settings: dict[str, Expr]) -> list[Expr]:
    """Three exact points of a run that close in, or none."""
    known = {symbol(name): to_sympy(value) for name, value in settings.items()}
    x, t, _ = for_sympy(side.x, side)
    u = to_sympy(without_corners(run.u, side)).subs(symbol(side.x.name), x)
    direction = 1 if limit_of(run.u, side) == INFINITY else -1
    found = []
    for k in (10, 100, 1000):
        target = to_sympy(run.start) + to_sympy(run.period) * direction * k
        roots = sympy.solve(u.subs(known) - target, t, cubics=False, quartics=False)
        found.append((max if side.is_infinite else min)(root for root in roots if root.is_positive))
    gaps = [1 / root if side.is_infinite else root for root in found]
    is_closing = gaps[0] > gaps[1] > gaps[2] and gaps[2] < 0.5
    return [from_sympy(x.subs(t, root).subs(known)) for root in found] if is_closing else []


def _runs(e: Expr, calls: list[Call], k: str) -> Iterator[Progression]:
    """Conditions on x that hold every swinging part still, and what is then left of e."""
    if calls and all(call.function in WAVES for call in calls):
        for u in dict.fromkeys(call.argument for call in calls):
            ratios = {c: rational(tidied(Quotient(c.argument, u))) or Fraction(1, 2) for c in calls}
            if all(ratio.denominator == 1 for ratio in ratios.values()):
                for turn in TURNS:
                    held = {
                        c: Call(c.function, _angle(ratio * turn)) for c, ratio in ratios.items()
                    }
                    start, period = _angle(turn), _angle(Fraction(2))
                    where = line("{} + 2π{}", start, k) if turn else line("2π{}", k)
                    yield Progression(
                        line("{} = {}", u, where), u, start, period, _replaced(e, held)
                    )
    elif len(set(calls)) == 1:
        stair, u = calls[0], calls[0].argument
        gap = number(Fraction(-1 if stair.function == "floor" else 1, 2))
        half, between = number(Fraction(1, 2)), _replaced(e, {stair: Sum((u, gap))})
        yield Progression(line("{} = {}", u, k), u, ZERO, ONE, _replaced(e, {stair: u}))
        yield Progression(line("{} = {} + {}", u, k, half), u, half, ONE, between)


def _angle(turn: Fraction) -> Expr:
    return tidied(Product((number(turn), PI)))


def _replaced(e: Expr, held: Mapping[Call, Expr]) -> Expr:
    if isinstance(e, Call) and e in held:
        return held[e]
    return map_parts(e, lambda part: _replaced(part, held))
