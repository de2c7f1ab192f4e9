"""Questions whose answer is one number or a few, and how such answers are written in a key."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.explain.numbers import decimal, exactly
from kmtrace.framework.catalogue import Suspect
from kmtrace.framework.questions.controls import Distances, Numbers
from kmtrace.framework.questions.entries import Place
from kmtrace.framework.questions.question import Line, Mark, Question, right, wrong
from kmtrace.framework.questions.quoting import QUOTED
from kmtrace.framework.questions.typed import (
    NOISE,
    TypedNumber,
    TypedNumbers,
    by_number,
    flat,
    read_numbers,
)
from kmtrace.framework.questions.versions import Versions, in_both_versions
from kmtrace.framework.questions.working import Parsed
from kmtrace.framework.status import Status

_ONE_FOR_EACH_CLUSTER = ("weight", "responsibility")  # their answers have a number for each
_FRACTION = re.compile(rf"{QUOTED}|(\d+/\d+)")  # or a point's name, which may look like one

Suspects = Callable[[Callable[..., bool]], Sequence[Suspect[Any]]]


def number_question(
    line: Line,
    rule: str,
    step: int | None,
    versions: Sequence[ArrayLike],
    hint: str,
    suspects: Suspects = lambda fits: (),
    place: Place = by_number,
    *,
    any_order: bool = False,
    is_count: bool = False,
    rounded_early: Callable[[], Iterable[ArrayLike]] = tuple,
    may_drift: bool = False,
) -> Question:
    """Return a question whose answer is right if it is one of the `versions`, or is rounded so.

    `versions` has the exact answer, then what follows from earlier answers as they were rounded.
    `suspects` is given a test of whether some numbers are the student's, and returns the known
    mistakes that pass it. `place` tells from a number's label where it belongs in the answer.

    A student may also round values that no line of the sheet shows. `rounded_early` gives the
    answers that the usual ways of doing so lead to. Where the ways are too many to try, `may_drift`
    accepts an answer that is a little off, unless a known mistake explains it.
    """

    def read(text: str) -> Parsed:
        if rule in _ONE_FOR_EACH_CLUSTER and flat(versions[0]).size == 2:
            text = _with_complement(text)
        answer = read_numbers(text, versions[0], rule == "responsibility", place)
        if is_count:
            answer = replace(answer, typed=TypedNumbers.exactly(answer.values).typed)
        return Parsed(replace(answer, any_order=any_order), written(answer.values))

    judge = NumberJudge(rule, versions, hint, suspects, rounded_early, may_drift)
    also_right = f"The numbers of '{line.name}' may be in any order." if any_order else ""
    return Question(line, rule, step, written(versions[0]), read, judge, also_right=also_right)


@dataclass(frozen=True)
class NumberJudge:
    """Marks the numbers that a student gave. `number_question` explains the fields."""

    rule: str
    versions: Sequence[ArrayLike]
    hint: str
    suspects: Suspects
    rounded_early: Callable[[], Iterable[ArrayLike]]
    may_drift: bool

    def __call__(self, answer: TypedNumbers) -> Mark:
        fits = self._fits(answer)
        why_unsure = answer.conflict if fits else answer.ambiguity
        if why_unsure:
            raise InputError(why_unsure)
        if fits:
            return right(answer)
        is_close = answer.is_rounded and self._is_within(answer, lambda x: abs(x.value) / 100)
        return replace(self._mark_of_miss(answer), is_close=is_close)

    def _fits(self, answer: TypedNumbers) -> bool:
        """Return whether the answer is right, however its working was rounded.

        One that only lies between two ways of rounding is right unless a known mistake gives it.
        """
        if any(map(answer.fit, self.versions)):
            return True
        if answer.is_rounded and any(map(answer.fit, self.rounded_early())):
            return True
        return answer.fit(*self.versions) and not self.suspects(answer.fit)

    def _is_within(self, answer: TypedNumbers, margin: Callable[[TypedNumber], float]) -> bool:
        """Return whether the answer would fit if each number could be off by its `margin` more."""
        return answer.widened(margin).fit(*self.versions)

    def _mark_of_miss(self, answer: TypedNumbers) -> Mark:
        """Mark an answer that does not fit, with the hint that best says why."""
        is_probability = self.rule == "responsibility"
        is_too_short = self._is_within(answer, lambda x: _shortfall(x, is_probability))
        # So many slips give a responsibility of 0 or 1 that it shows none of them.
        if not (is_too_short and is_probability) and (found := self.suspects(answer.fit)):
            return wrong(answer, self.hint, found)
        if self.may_drift and answer.is_rounded and not _is_short(self.versions[0]):
            if self._is_within(answer, _drift):
                return right(answer)
            if is_probability and not is_too_short and self._is_within(answer, lambda _: 0.01):
                near = "This is near. Whether early rounding explains it is for a person to say."
                return Mark(Status.UNDECIDED, near, reading=answer)
        if is_too_short:
            return wrong(answer, f"If you rounded it, keep more places. {self.hint}")
        if answer.is_rounded and self._is_within(answer, lambda x: x.last_digit):
            return wrong(answer, "Your last digit is off. Keep more digits while you work.")
        if replace(answer, any_order=True).fit(*self.versions):
            mark = wrong(answer, "These are the right numbers, but in the wrong order.")
            return replace(mark, is_exchange=self.rule in _ONE_FOR_EACH_CLUSTER)
        return wrong(answer, self.hint)


def _with_complement(text: str) -> str:
    """Return two shares of 1, if the text is just the first: the second is then what is left."""
    if not re.fullmatch(r"0?\.\d+", text):
        return text
    return f"{text}, {1 - Decimal(text):f}"


def _shortfall(number: TypedNumber, is_probability: bool) -> float:
    """Return how far off a number may be if it was rounded to fewer digits than we ask for."""
    if number.most - number.least > number.last_digit:
        return 0
    return min(number.last_digit, 0.1 if is_probability else 1) / 2


def _drift(number: TypedNumber) -> float:
    """Return how far off a result may be because its working was rounded to two or three places."""
    size = abs(number.value)
    return max(0.003 * size, min(0.005, 0.05 * size))


def _is_short(values: ArrayLike) -> bool:
    """Return whether the values end within two places, so that their working needs no rounding."""
    return bool(np.allclose(flat(values), flat(values).round(2), rtol=0, atol=1e-9))


def carried(mark: Mark, exact: ArrayLike) -> Versions[Floats]:
    """Return the value that later steps build on, given the mark that the student's answer got.

    If the answer was blank or not understood, both versions are the exact value.
    """
    right_value = np.array(exact, dtype=float)
    if (answer := mark.read_as(TypedNumbers)) is None:
        return in_both_versions(right_value)
    typed = answer.values.reshape(right_value.shape)
    return Versions(typed if mark.departs else right_value, typed)


def written(values: ArrayLike) -> str:
    """Write numbers as an answer key gives them: '7/3', or '(1, 0.414214)'."""
    return _listed(map(_text, flat(values).tolist()))


def in_decimals(question: Question) -> Question:
    """Return the question with decimals in place of the fractions in its answers."""
    if not isinstance(question.line.control, Numbers | Distances):
        return question

    def rewritten(answer: str) -> str:
        return _FRACTION.sub(lambda x: decimal(Fraction(x[1]), 6) if x[1] else x[0], answer)

    return replace(
        question,
        answer=rewritten(question.answer),
        same=rewritten(question.same),
        mistaken=lambda: {way: rewritten(text) for way, text in question.mistaken().items()},
    )


@lru_cache(maxsize=4096)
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
