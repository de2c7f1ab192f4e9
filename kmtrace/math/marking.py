"""Comparing a student's answer with the expected expression, for every kind of problem."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kmtrace.expressions.constants import TWO_PLACES, Constant, read_constant
from kmtrace.expressions.numeric import Point, differ, value_at
from kmtrace.expressions.parsing import read_answer
from kmtrace.expressions.tree import Expr, rational, variables
from kmtrace.framework.status import Status
from kmtrace.math.equality import proved_equal
from kmtrace.math.results import Slip, Verdict
from kmtrace.math.samples import agree, counterexample, evidence
from kmtrace.math.writing import written
from kmtrace.words import count

SIGN = Slip(
    "sign",
    "You seem to have made a mistake with a sign.",
    "Follow each minus sign through your working.",
)
TOO_FEW_DIGITS = Slip(
    "too-few-digits",
    "You seem to have rounded too much.",
    "Keep at least two significant digits or two places, or give the exact value.",
)
ROUNDING = Slip(
    "rounding",
    "You seem to have rounded too early, since your last digit is off by one.",
    "Keep more digits while you work, and round only at the end.",
)


def compare_answer(
    expected: Expr,
    answer: str,
    noun: str,
    points: list[Point],
    slips: Iterable[tuple[Slip, Expr]],
    domain: Expr | None = None,
) -> Iterator[Verdict]:
    """Yield ever more complete verdicts on whether a typed answer equals `expected`.

    The answer is wrong if it differs at one of `points`, and right if it is a correct rounding or
    is proved equal wherever `domain` has a value. `slips` pairs each known mistake with the answer
    that it leads to, and `noun` names what was asked for, such as "limit".
    """
    given = read_answer(answer)
    verdict = Verdict(Status.WRONG, written(given), f"That is not the {noun}.")
    constant = None if variables(given) else read_constant(answer)
    if constant and noun == "probability" and (constant.fraction or 0) > 1:
        reason = "A probability is at most 1. Divide a count by the number of all the outcomes."
        verdict = replace(verdict, reason=reason)
    is_numeric = constant is not None and not variables(expected)
    claims_certainty = constant is not None and noun == "probability" and constant.is_whole
    if (
        constant
        and is_numeric
        and not (claims_certainty or constant.equals(expected))
        and constant.is_rounding_of(expected)
    ):
        yield replace(verdict, status=Status.RIGHT, reason=_rounded_message(constant))
    elif (point := _where_wrong(expected, given, points)) is not None:
        verdict = replace(verdict, evidence=evidence(expected, given, point, noun))
        yield verdict
        named = [slip for slip, result in slips if matches_answer(result, answer, points)]
        if constant and is_numeric and not named:
            named = _rounding_slips(constant, expected)
        yield replace(verdict, slips=tuple({slip.id: slip for slip in named}.values()))
    else:
        reason = (
            f"No difference from the {noun} was found, but neither was a proof that it is equal."
        )
        yield replace(verdict, status=Status.UNDECIDED, reason=reason)
        if proved_equal(expected, given, domain):
            yield replace(verdict, status=Status.RIGHT, reason=f"That equals the {noun}.")


def _where_wrong(expected: Expr, given: Expr, points: list[Point]) -> Point | None:
    """Return a point at which the two expressions certainly differ, or None if none is found.

    For two constants that differ, the point is an empty mapping.
    """
    if variables(expected, given):
        return counterexample(expected, given, points)
    exact_expected, exact_given = rational(expected), rational(given)
    if exact_expected is not None and exact_given is not None:
        is_different = exact_expected != exact_given
    else:
        right, yours = value_at(expected), value_at(given)
        is_different = right is not None and yours is not None and differ(right, yours)
    return {} if is_different else None


def matches_answer(result: Expr, answer: str, points: list[Point]) -> bool:
    """Return whether the student's typed answer matches `result`, the outcome of some mistake."""
    given = read_answer(answer)
    if variables(result, given):
        return agree(result, given, points)
    return read_constant(answer).matches(result)


def _rounded_message(constant: Constant) -> str:
    """Return the message that says to how many places or digits a rounded answer is right."""
    if constant.last_place == TWO_PLACES:
        return "That is right to 2 decimal places."
    if constant.places and 0 < constant.places <= 6:
        return f"That is right to {count(constant.places, 'decimal place')}."
    if digits := constant.significant_digits:
        return f"That is right to {count(digits, 'significant digit')}."
    return "That is right, as a round number."


def _rounding_slips(constant: Constant, expected: Expr) -> list[Slip]:
    """Return the rounding mistake that explains a wrong decimal, in a list that may be empty."""
    if constant.is_near(expected):
        return [TOO_FEW_DIGITS]
    is_precise = (constant.significant_digits or 0) > 2
    return [ROUNDING] if is_precise and constant.is_near(expected, halves=3) else []
