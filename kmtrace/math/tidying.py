"""The light simplification of an expression that a teacher does without comment."""

from collections import Counter
from collections.abc import Iterable

from kmtrace.expressions.symbolic import Symbolic, build_keeping_sigmoid, from_sympy, to_sympy
from kmtrace.expressions.tree import (
    PI,
    ZERO,
    Expr,
    Name,
    Power,
    Product,
    Quotient,
    Sum,
    added,
    map_parts,
    substituted,
    variables,
    walk,
)


def tidied(e: Expr) -> Expr:
    """Return e with the arithmetic done and like terms collected, but not otherwise rearranged."""
    roots = [p for p in walk(e) if isinstance(p, Power) and _is_root_of_constants(p)]
    kept = {root: Name(f"√{index}") for index, root in enumerate(dict.fromkeys(reversed(roots)))}
    result = e
    for root, letter in kept.items():  # or 1/√(2π) would become √2/(2√π)
        result = substituted(result, root, letter)
    result = from_sympy(to_sympy(result, build_keeping_sigmoid))
    for root, letter in kept.items():
        result = substituted(result, letter, root)
    return ordered_like(result, e)


def collected(terms: Iterable[Expr]) -> Expr:
    """Return the sum of simplified terms, with like terms added up where the first one stood."""
    alike: dict[Symbolic, list[Expr]] = {}
    for term in terms:
        _, without_number = to_sympy(term, build_keeping_sigmoid).as_coeff_Mul()
        alike.setdefault(without_number, []).append(term)
    totals = (tidied(added(group)) if len(group) > 1 else group[0] for group in alike.values())
    return added(total for total in totals if total != ZERO)


def _is_root_of_constants(e: Power) -> bool:
    """Return whether e is a root of a constant product that contains π, such as √(2π)."""
    return (
        isinstance(e.exponent, Quotient)
        and isinstance(e.base, Product)
        and PI in e.base.factors
        and not variables(e)
    )


def ordered_like(e: Expr, model: Expr) -> Expr:
    """Return e with each sum that also occurs in `model` put in the model's order of terms."""
    e = map_parts(e, lambda part: ordered_like(part, model))
    if not isinstance(e, Sum):
        return e
    sums = (part for part in walk(model) if isinstance(part, Sum))
    return next((known for known in sums if Counter(known.terms) == Counter(e.terms)), e)
