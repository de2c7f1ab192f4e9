"""Ways to rewrite an indeterminate form, so that another look may settle it."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy

from kmtrace.expressions.symbolic import from_sympy, symbol, to_sympy
from kmtrace.expressions.text import root_index, text
from kmtrace.expressions.tree import (
    INFINITIES,
    ONE,
    ZERO,
    Call,
    Expr,
    Negative,
    Product,
    Quotient,
    Sum,
    added,
    map_parts,
    multiplied,
    negated,
    size,
    walk,
)
from kmtrace.math.derivative.derive import derive
from kmtrace.math.limit.forms import blows_up
from kmtrace.math.limit.problem import Approach
from kmtrace.math.limit.values import limit_of
from kmtrace.math.results import Step, step
from kmtrace.math.samples import has_small_powers
from kmtrace.math.tidying import tidied
from kmtrace.math.writing import equation, formula

RECIPROCALS = {"tan": "cot", "cot": "tan", "sec": "cos", "csc": "sin"}


@dataclass(frozen=True)
class Rewrite:
    step: Step
    result: Expr


def _rewrite(kind: str, title: str, summary: str, *forms: Expr) -> Rewrite:
    return Rewrite(step(kind, title, summary, equation(*forms)), forms[-1])


def cancelled(e: Expr) -> Expr:
    symbolic = to_sympy(e)
    return from_sympy(sympy.factor(symbolic) if has_small_powers(symbolic) else symbolic)


def cancelling(e: Quotient, approach: Approach) -> Iterator[Rewrite]:
    x, sides = symbol(approach.x.name), [to_sympy(e.top), to_sympy(e.bottom)]
    if not approach.is_infinite and all(
        s.is_rational_function(x) and has_small_powers(s) for s in sides
    ):
        factored = Quotient(cancelled(e.top), cancelled(e.bottom))
        summary = f"{approach.x.name} never reaches the point, so a factor that is 0 there cancels."
        yield _rewrite("cancel", "Factor and cancel", summary, e, factored, cancelled(e))


def lhopital(e: Quotient, approach: Approach) -> Rewrite:
    top, bottom = (derive(part, approach.x.name).result for part in (e.top, e.bottom))
    ratio = Quotient(top, bottom)
    tidy = tidied(ratio)
    result = tidy if size(tidy) < size(ratio) else ratio
    summary = (
        "Differentiate the top and the bottom separately. The rule applies, since the new "
        "quotient turns out to have a limit."
    )
    return Rewrite(
        step(
            "lhopital",
            "L'Hôpital's rule",
            summary,
            formula("({})′ = {}", e.top, top),
            formula("({})′ = {}", e.bottom, bottom),
            equation(*map(approach.lim, (e, ratio, result))),
        ),
        result,
    )


def splitting(e: Quotient) -> Iterator[Rewrite]:
    if isinstance(e.top, Sum):
        terms = added(tidied(Quotient(term, e.bottom)) for term in e.top.terms)
        yield _rewrite("rewrite", "Split the fraction", "Divide term by term.", e, terms)


def dividing(e: Quotient, approach: Approach) -> Iterator[Rewrite]:
    """For ∞/∞: divide above and below by the term of the bottom that grows fastest."""
    if isinstance(e.bottom, Sum) and (fastest := _fastest(e.bottom, approach)):
        top, bottom = (_divided(part, fastest) for part in (e.top, e.bottom))
        summary = f"Divide the top and the bottom by {text(fastest)}."
        yield _rewrite("rewrite", "Divide through", summary, e, Quotient(top, bottom))


def _fastest(e: Sum, approach: Approach) -> Expr | None:
    growing = [term for term in e.terms if limit_of(term, approach) in INFINITIES]
    for term in growing:
        if limit_of(Quotient(e, term), approach) not in (None, ZERO, *INFINITIES):
            return term.part if isinstance(term, Negative) else term
    return None


def _divided(e: Expr, by: Expr) -> Expr:
    return added(tidied(Quotient(term, by)) for term in (e.terms if isinstance(e, Sum) else [e]))


def as_quotient(e: Product, approach: Approach) -> Iterator[Rewrite]:
    """For 0·∞. A logarithm is best kept on top, where differentiating removes it."""
    large = [factor for factor in e.factors if blows_up(factor, approach)]
    others = [factor for factor in e.factors if factor not in large]
    options = [
        Quotient(multiplied(top), multiplied(map(_reciprocal, bottom)))
        for top, bottom in ((large, others), (others, large))
    ]
    for option in sorted(
        options, key=lambda q: (_calls(q.bottom, "ln", "arc"), _calls(q.bottom, ""), size(q))
    ):
        summary = "Move one factor below the line, as its reciprocal."
        yield _rewrite("rewrite", "Write it as a quotient", summary, e, option)


def _calls(e: Expr, *names: str) -> int:
    kept = [p for p in walk(e) if isinstance(p, Call) and p.function not in RECIPROCALS.values()]
    return sum(call.function.startswith(names) for call in kept)


def _reciprocal(e: Expr) -> Expr:
    if isinstance(e, Call) and e.function in RECIPROCALS:
        return Call(RECIPROCALS[e.function], e.argument)
    return tidied(Quotient(ONE, e))


def as_one_term(e: Sum, approach: Approach) -> Iterator[Rewrite]:
    """For ∞ − ∞."""
    top, bottom = sympy.together(to_sympy(_in_sines(e))).as_numer_denom()
    if limit_of(from_sympy(bottom), approach) == ZERO or (
        bottom.free_symbols and top.is_polynomial()
    ):
        fraction = Quotient(from_sympy(sympy.expand(top)), from_sympy(bottom))
        yield _rewrite("rewrite", "Make one fraction", "Use a common denominator.", e, fraction)
    match e.terms:
        case (Call("ln", first), Negative(Call("ln", second))):
            summary = "A difference of logarithms is the logarithm of a quotient."
            yield _rewrite(
                "rewrite", "Make one logarithm", summary, e, Call("ln", Quotient(first, second))
            )
        case (first, second) if any(root_index(part) == 2 for part in walk(e)):
            conjugate = Sum((first, negated(second)))
            squares = sympy.expand(to_sympy(first) ** 2 - to_sympy(second) ** 2)
            if limit_of(Quotient(first, second), approach) == Negative(ONE):
                summary = f"Multiply and divide by {text(conjugate)}."
                yield _rewrite(
                    "rewrite",
                    "Use the conjugate",
                    summary,
                    e,
                    Quotient(from_sympy(squares), conjugate),
                )
    if fastest := _fastest(e, approach):
        summary = "Take out the term that grows fastest."
        yield _rewrite(
            "rewrite", "Take out a factor", summary, e, Product((fastest, _divided(e, fastest)))
        )


def _in_sines(e: Expr) -> Expr:
    e = map_parts(e, _in_sines)
    if not (isinstance(e, Call) and e.function in RECIPROCALS):
        return e
    sin, cos = Call("sin", e.argument), Call("cos", e.argument)
    top = sin if e.function == "tan" else cos if e.function == "cot" else ONE
    return Quotient(top, cos if e.function in ("tan", "sec") else sin)
