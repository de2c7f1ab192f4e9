"""What substitution gives: a value, or one of the indeterminate forms."""

from kmtrace.explain.formulas import Written
from kmtrace.expressions.numeric import value_at
from kmtrace.expressions.tree import (
    INFINITIES,
    ONE,
    ZERO,
    Call,
    Expr,
    Power,
    Product,
    Quotient,
    Sum,
    parts,
    substituted,
    variables,
    walk,
)
from kmtrace.math.limit.problem import Approach
from kmtrace.math.limit.values import JUMPS, limit_of
from kmtrace.math.samples import parameter_values

FORMS = {
    "0/0": r"\frac{0}{0}",
    "∞/∞": r"\frac{\infty}{\infty}",
    "0·∞": r"0 \cdot \infty",
    "∞ − ∞": r"\infty - \infty",
    "1^∞": r"1^{\infty}",
    "0^0": "0^{0}",
    "∞^0": r"\infty^{0}",
}


def is_continuous(e: Expr, approach: Approach) -> bool:
    """Our functions are continuous wherever they have a value, but for those that jump."""
    if approach.x.name not in variables(e):
        return True
    jumps = any(isinstance(part, Call) and part.function in JUMPS for part in walk(e))
    there = substituted(e, approach.x, approach.at)
    return not jumps and value_at(there, parameter_values(variables(there))[0]) is not None


def form_of(e: Expr, approach: Approach) -> Written | None:
    """The indeterminate form of the outermost operation, if it has the same one on each side."""
    form, *others = {_form_of(e, side) for side in approach.each_side()}
    return None if others else form


def blows_up(e: Expr, approach: Approach) -> bool:
    """To ∞ or to −∞, and not always to the same one from both sides."""
    return all(limit_of(e, side) in INFINITIES for side in approach.each_side())


def _form_of(e: Expr, approach: Approach) -> Written | None:
    limits = [limit_of(part, approach) for part in parts(e)]
    sizes = [
        "∞" if v in INFINITIES else "0" if v == ZERO else "1" if v == ONE else "c" for v in limits
    ]
    match e:
        case Quotient():
            name = "/".join(sizes)
        case Power(_, exponent) if approach.x.name in variables(exponent):
            name = "^".join(sizes)
        case Product() if {"0", "∞"} <= set(sizes):
            name = "0·∞"
        case Sum() if set(INFINITIES) <= set(limits):
            name = "∞ − ∞"
        case _:
            return None
    return Written(name, latex=FORMS[name]) if name in FORMS else None
