"""Explaining a limit by series: each factor is replaced by the leading term of its expansion."""

import sympy

from kmtrace.explain.document import Formula
from kmtrace.expressions.symbolic import Symbolic, attempt, from_sympy, symbol, to_sympy
from kmtrace.expressions.tree import (
    ONE,
    ZERO,
    Expr,
    Name,
    Negative,
    Product,
    Quotient,
    Sum,
    added,
    map_parts,
    negated,
    substituted,
    variables,
)
from kmtrace.math.limit.problem import LEFT, Approach
from kmtrace.math.limit.trend import values_tend_to
from kmtrace.math.results import Step, step
from kmtrace.math.tidying import tidied
from kmtrace.math.writing import equation, formula

ORDERS = (3, 6, 10)  # how far to expand, in turn, until two terms show
SMALL = sympy.Symbol("small", positive=True)  # the distance from the point, or 1/|x|


def by_series(e: Expr, approach: Approach, limit: Expr) -> Step | None:
    """Return the step that reaches the known limit by series, or None if that does not work."""
    lines: dict[Expr, Formula] = {}

    def leading(part: Expr) -> Expr:
        """Return `part` with each factor replaced by its leading term, and record each series."""
        if isinstance(part, Product | Quotient | Negative):
            whole = map_parts(part, leading)
            has_repeat = isinstance(whole, Product) and len(set(whole.factors)) < len(whole.factors)
            return tidied(whole) if has_repeat else whole  # x·x is x²
        terms, goes_on = _expansion(part, approach)
        if not values_tend_to(Quotient(part, terms[0]), approach, ONE):
            raise ValueError("The series holds on one side only.")
        if isinstance(part, Sum) and set(part.terms) == set(terms):
            lines[part] = formula("{} behaves like {}", part, terms[0])
        elif added(terms) != part:
            lines[part] = formula("{} = {} + …" if goes_on else "{} = {}", part, added(terms))
        return terms[0]

    simple = attempt(leading, e)
    if simple is None or simple == e:
        return None
    where = "in falling powers" if approach.is_infinite else "as a series about the point"
    summary = f"Write each factor {where}. Only its first term matters in the limit."
    ending = equation(approach.lim(e), approach.lim(simple), approach.lim(tidied(simple)), limit)
    if not variables(tidied(simple)):
        ending = equation(approach.lim(e), approach.lim(simple), limit)
    return step(
        "series",
        "Leading terms" if approach.is_infinite else "Series",
        summary,
        *lines.values(),
        ending,
    )


def _expansion(e: Expr, approach: Approach) -> tuple[list[Expr], bool]:
    """Return up to three leading terms of e's series at the point, and whether more follow."""
    if approach.x.name not in variables(e):
        return [e], False
    side = -1 if approach.sides == (LEFT,) else 1
    x = -side / SMALL if approach.is_infinite else to_sympy(approach.at) + side * SMALL
    function = to_sympy(e).subs(symbol(approach.x.name), x)
    for order in ORDERS:
        series = sympy.series(function, SMALL, 0, order)
        collected = sympy.collect(sympy.expand(series.removeO()), SMALL)
        terms = [
            term.as_coeff_exponent(SMALL) for term in sympy.Add.make_args(collected) if term != 0
        ]
        if len(terms) > 1 or series.getO() is None:
            break
    if any(coefficient.has(SMALL) for coefficient, _ in terms):
        raise ValueError("This is not a power series.")
    powers = sorted({power for _, power in terms})
    shown = [sum(c for c, p in terms if p == power) * SMALL**power for power in powers[:3]]
    goes_on = bool(series.getO()) or len(powers) > 3
    return [_in_x(term, approach, side) for term in shown], goes_on


def _in_x(term: Symbolic, approach: Approach, side: int) -> Expr:
    """Rewrite a series term, given in powers of the distance SMALL, in the problem's variable."""
    x = symbol(approach.x.name)
    if approach.is_infinite or approach.at == ZERO:
        return from_sympy(term.subs(SMALL, -side / x if approach.is_infinite else side * x))
    if side > 0:
        distance = Sum((approach.x, negated(approach.at)))
    else:
        distance = Sum((approach.at, negated(approach.x)))
    return substituted(from_sympy(term), Name(SMALL.name), distance)
