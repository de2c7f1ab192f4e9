"""Explaining a limit by the squeeze theorem, where an oscillating part is too small to matter."""

from kmtrace.expressions.tree import Expr
from kmtrace.math.limit.problem import Approach
from kmtrace.math.limit.values import bounded_part, limit_of, squeezing_bounds
from kmtrace.math.results import Step, step
from kmtrace.math.tidying import tidied
from kmtrace.math.writing import equation, formula


def by_squeezing(e: Expr, approach: Approach, limit: Expr) -> Step | None:
    """Return the step that reaches the known limit by the squeeze theorem, or None if it fails."""
    inequality = bounded_part(e, approach)
    bounds = [tidied(bound) for bound in squeezing_bounds(e, approach)]
    if not inequality or any(limit_of(bound, approach) != limit for bound in bounds):
        return None
    return step(
        "squeeze",
        "Squeeze",
        "The function lies between two others that have the same limit, so it shares that limit.",
        formula("{} ≤ {} ≤ {}", *inequality),
        formula("{} lies between {} and {}", e, *bounds),
        *(equation(approach.lim(bound), limit) for bound in bounds),
    )
