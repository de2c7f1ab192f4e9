"""Questions whose answer is one number or a few, and how such answers are written in a key."""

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
from kmtrace.framework.questions.versions import Versions, in_both_versions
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
    """Return a question whose answer is right if it is one of the `versions`, or is rounded so.

    `versions` has the exact answer, then what follows from earlier answers as they were rounded.
    `suspects` is given a test of whether some numbers are the student's, and returns the known
    mistakes that pass it. `place` tells from a number's label where it belongs in the answer.
    """
    is_probability = rule == "responsibility"

    def judge(text: str) -> Mark:
        answer = read_numbers(text, versions[0], is_probability, place)
        answer = replace(answer, any_order=any_order)
        fits = answer.fit(*versions)
        why_unsure = answer.conflict if fits else answer.ambiguity
        if why_unsure:
            raise InputError(why_unsure)
        if fits:
            return right(answer)
        return replace(mark_of_miss(answer), is_close=answer.is_close_to(versions[0]))

    def mark_of_miss(answer: TypedNumbers) -> Mark:
        """Mark an answer that is not right, with the hint that best says why."""
        if answer.fit(*versions, allow_few_digits=True):
            return wrong(answer, "Give at least two significant digits, or the exact value.")
        is_blurred = answer.fit(*versions, allow_few_digits=True, use_coarse_tolerance=True)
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


def carried(mark: Mark, exact: ArrayLike) -> Versions[Floats]:
    """Return the value that later steps build on, given the mark that the student's answer got.

    If the answer was blank or not understood, both versions are the exact value.
    """
    right_value = np.array(exact, dtype=float)
    if (answer := mark.read_as(TypedNumbers)) is None:
        return in_both_versions(right_value)
    typed = answer.values.reshape(right_value.shape)
    return Versions(typed if mark.departs else right_value, typed)


def example(numbers: int = 1) -> str:
    """Return a sample answer with this many numbers, to show a student what form to type."""
    return _listed(_EXAMPLES[i % len(_EXAMPLES)] for i in range(numbers))


def written(values: ArrayLike) -> str:
    """Write numbers as an answer key gives them: '7/3', or '(1, 0.414214)'."""
    return _listed(map(_text, flat(values).tolist()))


def _text(value: float) -> str:
    """Write a number as a simple fraction if it is one, and otherwise to six digits or more."""
    simple = Fraction(value).limit_denominator(1000)
    text = exactly(simple).text
    if abs(Fraction(text) - Fraction(value)) <= NOISE / 100 * abs(value):
        return text
    return f"{value:.6f}" if abs(value) >= 0.01 else f"{value:#.6g}"


def _listed(texts: Iterable[str]) -> str:
    """Join several numbers in brackets, with commas. A single one gets no brackets."""
    parts = list(texts)
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"
