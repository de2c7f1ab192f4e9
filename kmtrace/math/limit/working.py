"""The working of a limit whose value is already known: substitute, name the form, resolve it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from kmtrace.explain.document import Formula
from kmtrace.explain.formulas import Written
from kmtrace.expressions.symbolic import NotRealError
from kmtrace.expressions.text import text
from kmtrace.expressions.tree import (
    INFINITIES,
    ZERO,
    Call,
    E,
    Expr,
    Negative,
    Power,
    Product,
    Quotient,
    Sum,
    parts,
    size,
    substituted,
    variables,
    walk,
)
from kmtrace.math.limit import rewriting
from kmtrace.math.limit.forms import blows_up, form_of, is_continuous
from kmtrace.math.limit.problem import Approach
from kmtrace.math.limit.rewriting import Rewrite
from kmtrace.math.limit.series import by_series
from kmtrace.math.limit.squeeze import by_squeezing
from kmtrace.math.limit.trend import sign_near
from kmtrace.math.limit.values import is_same, limit_of, without_corners
from kmtrace.math.results import Step, step
from kmtrace.math.tidying import tidied
from kmtrace.math.writing import equation, formula

MOST_FORMS = 14  # indeterminate forms met, dead ends included


class NoWorkingError(Exception):
    """None of the classroom methods gets there."""


class Explainer:
    def __init__(self, approach: Approach) -> None:
        self.approach = approach
        self.tried: set[Expr] = set()
        self.resolved: dict[Expr, list[Step]] = {}

    def steps(self, e: Expr) -> list[Step]:
        approach, limit = self.approach, self._limit(e)
        if is_continuous(e, approach):
            return [self._substitution(e, limit)]
        plain, *others = {without_corners(e, side) for side in approach.each_side()}
        if others:
            raise NoWorkingError
        if plain != e:
            summary = f"As {approach.arrow}, the function has a plainer formula."
            tidy = min(plain, rewriting.cancelled(plain), key=size)
            rewrite = step("rewrite", "Near the point", summary, equation(e, plain, tidy))
            return [rewrite, *self.steps(tidy)]
        if squeeze := by_squeezing(e, approach, limit):
            return [squeeze]
        if form := form_of(e, approach):
            self.resolved[e] = self.resolved.get(e) or self._resolution(e, limit)
            return [*self._inner_steps(parts(e)), self._form(e, form), *self.resolved[e]]
        return [*self._inner_steps(parts(e)), self._from_parts(e, limit)]

    def _limit(self, e: Expr) -> Expr:
        if (limit := limit_of(e, self.approach)) is None:
            raise NoWorkingError
        return limit

    def _substitution(self, e: Expr, limit: Expr) -> Step:
        x, at = self.approach.x, self.approach.at
        result = equation(self.approach.lim(e), substituted(e, x, at), limit)
        if x.name not in variables(e):
            return step("constant", "A constant", f"This does not depend on {x.name}.", result)
        summary = f"The function is continuous there, so put {x.name} = {text(at)}."
        return step("substitute", "Substitute", summary, result)

    def _tendencies(self, e: Expr) -> list[Formula]:
        x = self.approach.x
        varying = [part for part in parts(e) if part != x and x.name in variables(part)]
        return [formula("{} → {}", part, self._tendency(part)) for part in dict.fromkeys(varying)]

    def _tendency(self, e: Expr) -> Expr | str:
        is_split = blows_up(e, self.approach) and not limit_of(e, self.approach)
        return "±∞" if is_split else self._limit(e)

    def _form(self, e: Expr, form: Written) -> Step:
        summary = f"Letting {self.approach.arrow} gives {form}, which is indeterminate."
        shape = formula("{} has the form {}", e, form)
        return step("indeterminate", "Substitute", summary, *self._tendencies(e), shape)

    def _inner_steps(self, inner: Iterable[Expr]) -> list[Step]:
        """The working of those parts whose own limits are not plain to see."""
        unsigned = (part.part if isinstance(part, Negative) else part for part in inner)
        return [s for part in unsigned if not self._is_plain(part) for s in self.steps(part)]

    def _is_plain(self, e: Expr) -> bool:
        if is_continuous(e, self.approach):
            return True
        inner = parts(e)
        known = all(limit_of(part, side) for part in inner for side in self.approach.each_side())
        return known and not form_of(e, self.approach) and all(map(self._is_plain, inner))

    def _from_parts(self, e: Expr, limit: Expr) -> Step:
        result, tendencies = equation(self.approach.lim(e), limit), self._tendencies(e)
        if not tendencies and not isinstance(e, Quotient):
            return step("standard", "A standard limit", "Recall the function's graph.", result)
        summary = f"Let {self.approach.arrow} in each part. The form is not indeterminate."
        if isinstance(e, Quotient) and self._limit(e.bottom) == ZERO:
            sign = {1: "positive", -1: "negative"}.get(sign_near(e.bottom, self.approach))
            if sign is None:
                raise NoWorkingError
            summary = (
                f"As {self.approach.arrow}, the bottom shrinks to 0 through {sign} values and the "
                "top does not, so the quotient is unbounded."
            )
        return step("limit-laws", "Take the limit of each part", summary, *tendencies, result)

    def _resolution(self, e: Expr, limit: Expr) -> list[Step]:
        if e in self.tried or len(self.tried) >= MOST_FORMS:
            raise NoWorkingError
        self.tried.add(e)
        if isinstance(e, Power):
            return self._by_logarithm(e, limit)
        for method in self._methods(e, limit):
            if isinstance(method, Step):
                return [method]
            with suppress(NoWorkingError, NotRealError):
                if is_same(self._limit(method.result), limit):
                    return [method.step, *self.steps(method.result)]
        raise NoWorkingError

    def _methods(self, e: Expr, limit: Expr) -> Iterator[Rewrite | Step]:
        """In the order that a teacher would try them."""
        approach = self.approach
        if isinstance(e, Product):
            yield from rewriting.as_quotient(e, approach)
        elif isinstance(e, Sum):
            yield from rewriting.as_one_term(e, approach)
        elif isinstance(e, Quotient):
            yield from rewriting.cancelling(e, approach)
            rule = rewriting.lhopital(e, approach)
            is_short = size(rule.result) <= size(e) + 6 and not self._is_algebraic(e)
            if is_short and self._is_plain(rule.result):
                yield rule
        if series := by_series(e, approach, limit):
            yield series
        if isinstance(e, Quotient):
            yield from rewriting.dividing(e, approach)
            if size(rule.result) <= 2 * size(e):
                yield rule
            yield from rewriting.splitting(e)

    def _is_algebraic(self, e: Expr) -> bool:
        """At infinity, powers and roots are better compared than differentiated."""
        exponents = [part.exponent for part in walk(e) if isinstance(part, Power)]
        has_call = any(isinstance(part, Call) for part in walk(e))
        return self.approach.is_infinite and not has_call and not variables(*exponents)

    def _by_logarithm(self, e: Power, limit: Expr) -> list[Step]:
        logarithm = Product((e.exponent, Call("ln", e.base)))
        rewritten: Expr = logarithm
        if isinstance(e.exponent, Quotient):
            rewritten = tidied(logarithm)
        inner = self._limit(rewritten)
        summary = "Write it as a power of e, and find the limit of the exponent."
        there = step("logarithm", "Take the logarithm", summary, equation(e, Power(E, rewritten)))
        power = [] if inner in INFINITIES else [Power(E, inner)]
        result = equation(self.approach.lim(e), *power, limit)
        back = step(
            "exponentiate", "Undo the logarithm", f"The exponent tends to {text(inner)}.", result
        )
        return [there, *self.steps(rewritten), back]
