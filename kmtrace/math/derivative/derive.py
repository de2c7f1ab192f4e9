"""Differentiating: apply the rule for the outermost operation to the derivatives of the parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kmtrace.expressions.tree import Expr, Negative, Sum, added, negated, parts
from kmtrace.math.derivative.rules import SUM, Letters, Rule, filled, rule_for
from kmtrace.math.tidying import collected, tidied


@dataclass(frozen=True)
class Derivation:
    function: Expr
    rule: Rule
    letters: Letters
    inner: "tuple[Derivation, ...]"  # of u and v, or of the terms of a sum
    result: Expr

    def applied(self, derivatives: Sequence[Expr], template: str | None = None) -> Expr:
        """The rule, or a variation of it, given the derivatives of the inner parts."""
        return _applied(self.rule, self.letters, derivatives, template)

    def inside_out(self) -> "Iterator[Derivation]":
        for part in self.inner:
            yield from part.inside_out()
        yield self


def derive(e: Expr, x: str) -> Derivation:
    rule, letters = rule_for(e, x)
    pieces = parts(e) if rule is SUM else [letters[name] for name in "uv" if name in letters]
    inner = tuple(derive(piece, x) for piece in pieces)
    raw = _applied(rule, letters, [part.result for part in inner])
    return Derivation(e, rule, letters, inner, collected(_tidy_terms(raw)))


def _applied(
    rule: Rule, letters: Letters, derivatives: Sequence[Expr], template: str | None = None
) -> Expr:
    if rule is SUM:
        return added(derivatives)
    return filled(template or rule.derivative, letters | dict(zip("UV", derivatives, strict=False)))


def _tidy_terms(e: Expr) -> Iterator[Expr]:
    """Each term is tidied alone, so that the terms stay in the order of the working."""
    match e:
        case Sum(terms):
            for term in terms:
                yield from _tidy_terms(term)
        case Negative(Sum() as inside):
            yield from map(negated, _tidy_terms(inside))
        case _:
            tidy = tidied(e)
            yield from tidy.terms if isinstance(tidy, Sum) else [tidy]
