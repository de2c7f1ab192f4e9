"""Questions whose answer is a number, or a few."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.explain.numbers import exactly
from kmtrace.framework.catalogue import Suspect
from kmtrace.framework.questions.entries import Place
from kmtrace.framework.questions.question import Line, Mark, Question, right, wrong
from kmtrace.framework.questions.typed import NOISE, TypedNumbers, by_number, flat, read_numbers
from kmtrace.framework.status import Status

_EXAMPLES = ("7/3", "0.25", "sqrt(2)")

Suspects = Callable[[Callable[..., bool]], Sequence[Suspect[Any]]]


def number_question(
    line: Line,
    rule: str,
    step: int | None,
    versions: Sequence[ArrayLike],
    hint: str,
    suspects: Suspects = lambda fits: (),
    place: Place = by_number,
    any_order: bool = False,
) -> Question:
    """`versions`: the exact answer, then what follows from earlier answers as they were rounded.

    `suspects` is given a test of whether some numbers are the student's, and finds the mistakes.
    """
    is_probability = rule == "responsibility"

    def judge(text: str) -> Mark:
        answer = read_numbers(text, versions[0], is_probability, place)
        answer = replace(answer, any_order=any_order)
        fits = answer.fit(*versions)
        if unsure := answer.conflict if fits else answer.doubt:
            raise InputError(unsure)
        if fits:
            return right(answer)
        return replace(why_not(answer), is_close=answer.is_close_to(versions[0]))

    def why_not(answer: TypedNumbers) -> Mark:
        if answer.fit(*versions, vaguely=True):
            return wrong(answer, "Give at least two significant digits, or the exact value.")
        is_blurred = answer.fit(*versions, vaguely=True, blurred=True)
        # So many slips give a responsibility of 0 or 1 that it shows none of them.
        if not (is_blurred and is_probability) and (found := suspects(answer.fit)):
            return wrong(answer, hint, found)
        if is_blurred:
            return wrong(answer, "If you rounded it, keep more places. " + hint)
        if answer.fit(*versions, units=3):
            # A responsibility comes from densities that the sheet does not show being rounded.
            status = Status.UNDECIDED if is_probability else Status.WRONG
            return Mark(status, "A last digit is off. Round only at the end.", reading=answer)
        if replace(answer, any_order=True).fit(*versions):
            return wrong(answer, "These are the right numbers, in the wrong order.")
        return wrong(answer, hint)

    return Question(line, rule, step, written(versions[0]), judge)


def carried(mark: Mark, exact: ArrayLike) -> tuple[Floats, Floats]:
    """What later steps build on: the student's value at its best, and just as it was typed."""
    best = np.array(exact, dtype=float)
    if (answer := mark.read_as(TypedNumbers)) is None:
        return best, best
    typed = answer.values.reshape(best.shape)
    return typed if mark.departs else best, typed


def example(numbers: int = 1) -> str:
    return _listed(_EXAMPLES[i % len(_EXAMPLES)] for i in range(numbers))


def written(values: ArrayLike) -> str:
    """As a key gives them."""
    return _listed(map(_text, flat(values).tolist()))


def _text(value: float) -> str:
    simple = Fraction(value).limit_denominator(1000)
    text = exactly(simple).text
    if abs(Fraction(text) - Fraction(value)) <= NOISE / 100 * abs(value):
        return text
    return f"{value:.6f}" if abs(value) >= 0.01 else f"{value:#.6g}"


def _listed(texts: Iterable[str]) -> str:
    parts = list(texts)
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"
