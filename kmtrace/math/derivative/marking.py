"""Marking a derivative. A slip is a rule misapplied, at one place or at every place."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from kmtrace.expressions.parsing import read_answer
from kmtrace.expressions.text import text
from kmtrace.expressions.tree import ONE, Expr, Negative
from kmtrace.math.derivative import rules
from kmtrace.math.derivative.checking import slopes
from kmtrace.math.derivative.derive import Derivation, derive
from kmtrace.math.derivative.problem import Derivative
from kmtrace.math.marking import SIGN, compared
from kmtrace.math.results import Slip, Verdict
from kmtrace.math.samples import sample_points

CHAIN = Slip(
    "missing-chain-factor",
    "A chain factor is missing.",
    "After the outer function, multiply by the derivative of what is inside it.",
)
FACTORS = Slip(
    "product-factor-by-factor",
    "A product was differentiated factor by factor.",
    "The product rule has two terms: (uv)′ = u′v + uv′.",
)
TOP_AND_BOTTOM = Slip(
    "quotient-top-and-bottom",
    "The top and the bottom of a quotient were differentiated separately.",
    "Use the quotient rule: (u/v)′ = (u′v − uv′)/v².",
)
UNSQUARED = Slip(
    "quotient-not-squared", "The bottom of a quotient was not squared.", "The rule divides by v²."
)
NOT_LOWERED = Slip(
    "exponent-not-lowered", "An exponent was brought down but not lowered.", "It drops by 1."
)
AS_POWER = Slip(
    "power-rule-on-exponential",
    "The power rule was used where the exponent varies.",
    "Write the power with base e, and use the chain rule.",
)
NO_LOG = Slip(
    "missing-log-of-base",
    "An exponential was treated as if its base were e.",
    "Another base brings its logarithm as a factor.",
)
SLIPS = (CHAIN, FACTORS, TOP_AND_BOTTOM, UNSQUARED, NOT_LOWERED, AS_POWER, NO_LOG, SIGN)

WRONG_RULES = [
    (FACTORS, rules.PRODUCT, "U V"),
    (SIGN, rules.PRODUCT, "U v - u V"),
    (TOP_AND_BOTTOM, rules.QUOTIENT, "U/V"),
    (SIGN, rules.QUOTIENT, "(U v + u V)/v^2"),
    (UNSQUARED, rules.QUOTIENT, "(U v - u V)/v"),
    (NOT_LOWERED, rules.POWER, "n u^n U"),
    (AS_POWER, rules.NATURAL, "u e^(u - 1) U"),
    (AS_POWER, rules.EXPONENTIAL, "u c^(u - 1) U"),
    (AS_POWER, rules.TOWER, "v u^(v - 1) U"),
    (NO_LOG, rules.EXPONENTIAL, "c^u U"),
]


def verdicts(problem: Derivative, expected: Expr, answer: str) -> Iterator[Verdict]:
    function, x = problem.function, problem.x
    everywhere = sample_points(x, function, read_answer(answer))
    points = [point for point, _ in slopes(function, x, everywhere)]
    yield from compared(
        expected, answer, "derivative", points, _slips(derive(function, x)), function
    )


def _slips(whole: Derivation) -> Iterator[tuple[Slip, Expr]]:
    places = list(whole.inside_out())
    chains = [d for d in places if d.rule.chains and d.inner[0].result != ONE]
    yield from _tried(whole, CHAIN, chains, lambda d, _: d.applied([ONE]))
    for slip, rule, template in WRONG_RULES:
        users = [d for d in places if d.rule is rule]
        yield from _tried(whole, slip, users, partial(Derivation.applied, template=template))
    for place in places:
        if place.rule is not rules.VARIABLE or place is whole:
            yield SIGN, _redone(whole, [place], lambda d, inner: Negative(d.applied(inner)))


Mistake = Callable[[Derivation, list[Expr]], Expr]


def _tried(
    whole: Derivation, slip: Slip, places: list[Derivation], mistake: Mistake
) -> Iterator[tuple[Slip, Expr]]:
    for place in places:
        located = replace(slip, hint=f"Look again at {text(place.function)}. {slip.hint}")
        yield located, _redone(whole, [place], mistake)
    if len(places) > 1:
        yield slip, _redone(whole, places, mistake)


def _redone(d: Derivation, places: list[Derivation], mistake: Mistake) -> Expr:
    inner = [_redone(part, places, mistake) for part in d.inner]
    return mistake(d, inner) if any(d is place for place in places) else d.applied(inner)
