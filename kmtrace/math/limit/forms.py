"""What substituting the point into a limit gives: a value, or an indeterminate form such as 0/0."""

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
from kmtrace.math.limit.values import STEP_FUNCTIONS, limit_of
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
    """Return whether e is known to be continuous at the point, so that substituting works.

    Every supported function is continuous wherever it has a value, except floor, ceil and sign.
    """
    if approach.x.name not in variables(e):
        return True
    jumps = any(isinstance(part, Call) and part.function in STEP_FUNCTIONS for part in walk(e))
    there = substituted(e, approach.x, approach.at)
    return not jumps and value_at(there, parameter_values(variables(there))[0]) is not None


def form_of(e: Expr, approach: Approach) -> Written | None:
    """Return the indeterminate form, such as 0/0, of e's outermost operation.

    Return None if it is not indeterminate, or if the two sides have different forms.
    """
    form, *others = {_one_sided_form(e, side) for side in approach.each_side()}
    return None if others else form


def tends_to_infinity(e: Expr, approach: Approach) -> bool:
    """Return whether e tends to ∞ or −∞ on every side, though perhaps not to the same one."""
    return all(limit_of(e, side) in INFINITIES for side in approach.each_side())


def _one_sided_form(e: Expr, approach: Approach) -> Written | None:
    """Return the indeterminate form of e's outermost operation from one side, or None."""
    limits = [limit_of(part, approach) for part in parts(e)]
    sizes = [_form_symbol(limit) for limit in limits]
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


def _form_symbol(limit: Expr | None) -> str:
    """Return how a limit is written in an indeterminate form: ∞, 0, 1, or c for anything else."""
    if limit in INFINITIES:
        return "∞"
    if limit == ZERO:
        return "0"
    return "1" if limit == ONE else "c"
