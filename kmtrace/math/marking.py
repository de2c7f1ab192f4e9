"""What marking has in common, whatever the problem."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from kmtrace.expressions.constants import FEWEST_DIGITS, Constant, read_constant
from kmtrace.expressions.numeric import Point, differ, value_at
from kmtrace.expressions.parsing import read_answer
from kmtrace.expressions.tree import Expr, number, rational, variables
from kmtrace.framework.status import Status
from kmtrace.math.equality import proved_equal
from kmtrace.math.results import Slip, Verdict
from kmtrace.math.samples import agree, counterexample, evidence
from kmtrace.math.writing import written
from kmtrace.words import count

SIGN = Slip("sign", "A sign is wrong.", "Follow each minus sign through your working.")
TOO_FEW_DIGITS = Slip(
    "too-few-digits",
    f"A rounded answer needs at least {FEWEST_DIGITS} significant digits.",
    "Give more digits, or the exact value.",
)
ROUNDING = Slip(
    "rounding",
    "The last digit is off by one.",
    "Round to the nearest digit, and only at the end.",
)
CUT_OFF = replace(ROUNDING, message="The decimal is cut off, not rounded.")


def compared(
    expected: Expr,
    answer: str,
    noun: str,
    points: list[Point],
    slips: Iterable[tuple[Slip, Expr]],
    domain: Expr | None = None,
) -> Iterator[Verdict]:
    """Ever firmer verdicts. Each slip comes with the answer that it leads to."""
    given = read_answer(answer)
    verdict = Verdict(Status.WRONG, written(given), f"That is not the {noun}.")
    constant = None if variables(given) else read_constant(answer)
    is_numeric = constant is not None and not variables(expected)
    if (
        constant
        and is_numeric
        and not constant.equals(expected)
        and constant.is_rounding_of(expected)
    ):
        yield replace(verdict, status=Status.RIGHT, reason=_to_places(constant))
    elif (point := _where_wrong(expected, given, points)) is not None:
        verdict = replace(verdict, evidence=evidence(expected, given, point, noun))
        yield verdict
        named = [slip for slip, result in slips if gives(result, answer, points)]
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
    if variables(expected, given):
        return counterexample(expected, given, points)
    exact = rational(expected), rational(given)
    if None not in exact:
        return None if exact[0] == exact[1] else {}
    right, yours = value_at(expected), value_at(given)
    return {} if right is not None and yours is not None and differ(right, yours) else None


def gives(result: Expr, answer: str, points: list[Point]) -> bool:
    """Whether the result of a slip is the student's answer."""
    given = read_answer(answer)
    if variables(result, given):
        return agree(result, given, points)
    return read_constant(answer).matches(result)


def _to_places(constant: Constant) -> str:
    if constant.places and 0 < constant.places <= 6:
        return f"That is right to {count(constant.places, 'decimal place')}."
    return f"That is right to {count(constant.significant_digits or 0, 'significant digit')}."


def _rounding_slips(constant: Constant, expected: Expr) -> list[Slip]:
    if constant.is_near(expected):
        return [TOO_FEW_DIGITS]
    if _is_cut_off(constant, expected):
        return [CUT_OFF]
    is_precise = (constant.significant_digits or 0) > FEWEST_DIGITS
    return [ROUNDING] if is_precise and constant.is_near(expected, halves=3) else []


def _is_cut_off(constant: Constant, expected: Expr) -> bool:
    typed, places = constant.fraction, constant.places
    if not typed or places is None or (constant.significant_digits or 0) < FEWEST_DIGITS:
        return False
    unit = Fraction(10) ** -places * (1 if typed > 0 else -1)
    middle, end = (Constant(number(typed + gap), places) for gap in (unit / 2, unit))
    return middle.is_near(expected) and not end.equals(expected)
