"""A component's spread on a line, which may be given as a deviation, a variance, or both."""

import re
from dataclasses import replace
from math import sqrt

from kmtrace.errors import InputError
from kmtrace.framework.questions.entries import entries, plain, split
from kmtrace.framework.questions.question import Mark, Question
from kmtrace.framework.questions.typed import Typed, TypedNumbers
from kmtrace.framework.status import Status

DEVIATION, VARIANCE = 0, 1

_SIGMA, _OF = r"(?:σ|\\?sigma|s)", r"(?:[\s_\d₀-₉{}()c]|new)*"
_LABELS = {
    VARIANCE: rf"{_SIGMA}{_OF}(?:²|\^\{{?2\}}?|\*\*2| squared){_OF}|(?:var|variance|(?-i:Σ)){_OF}",
    DEVIATION: rf"(?:{_SIGMA}|sd|s\.d\.|std(?: ?dev)?|(?:standard )?deviation){_OF}",
}


def kind_of(label: str) -> int | None:
    return next((kind for kind, form in _LABELS.items() if re.fullmatch(form, label, re.I)), None)


def either(deviation: Question, variance: Question) -> Question:
    """A number with no label is the deviation. Where both are given, both must be right."""

    def judge(text: str) -> Mark:
        text = re.sub(r"(?<=[\d)]) \((?=[^\W\d].*\d)(.*)\)$", r"; \1", plain(text))
        pieces = split(text, r";|,(?!\d)|(?<=[\d)]):(?=.*=)|\s(?:and|so)\s")
        marks = dict(map(mark_one, pieces))
        if not marks or len(marks) < len(pieces):
            raise InputError("Give one standard deviation, one variance, or one of each.")
        faulty = [mark for mark in marks.values() if mark.status is not Status.RIGHT]
        return faulty[0] if faulty else marks[min(marks)]

    def mark_one(text: str) -> tuple[int, Mark]:
        labels = entries(text, 1, kind_of)[0].labels
        if VARIANCE in [kind for label in labels if (kind := kind_of(label)) is not None][-1:]:
            mark = variance.judge(text)
            given = mark.read_as(TypedNumbers)
            root = given and TypedNumbers(tuple(map(_root, given.typed)))
            return VARIANCE, replace(mark, reading=root)
        mark = deviation.judge(text)
        if mark.status is Status.WRONG and re.search(r"(σ|sigma)2\b", text):
            raise InputError("Does the 2 mean squared? Write 'variance =' or 'sd ='.")
        return DEVIATION, mark

    return replace(deviation, judge=judge)


def _root(variance: Typed) -> Typed:
    return variance._replace(value=sqrt(max(variance.value, 0)))
