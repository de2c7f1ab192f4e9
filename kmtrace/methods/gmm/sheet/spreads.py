"""Marking a one-dimensional spread, which may be a standard deviation, a variance or both."""

import re
from dataclasses import replace
from math import sqrt

from kmtrace.errors import InputError
from kmtrace.framework.questions.entries import entries, plain, split
from kmtrace.framework.questions.question import Mark, Question
from kmtrace.framework.questions.typed import TypedNumber, TypedNumbers
from kmtrace.framework.status import Status

DEVIATION, VARIANCE = 0, 1

_SIGMA, _OF = r"(?:σ|\\?sigma|s)", r"(?:[\s_\d₀-₉{}()c]|new)*"
_LABELS = {
    VARIANCE: rf"{_SIGMA}{_OF}(?:²|\^\{{?2\}}?|\*\*2| squared){_OF}|(?:var|variance|(?-i:Σ)){_OF}",
    DEVIATION: rf"(?:{_SIGMA}|sd|s\.d\.|std(?: ?dev)?|(?:standard )?deviation){_OF}",
}


def spread_kind(label: str) -> int | None:
    """Return VARIANCE for a label such as 'σ²', DEVIATION for one such as 'sd', or else None."""
    return next((kind for kind, form in _LABELS.items() if re.fullmatch(form, label, re.I)), None)


def deviation_or_variance(deviation: Question, variance: Question) -> Question:
    """Combine two questions into one that accepts a standard deviation, a variance or both.

    A number with no label is the deviation. Where both are given, both must be right.
    """

    def judge(text: str) -> Mark:
        """Mark each value in the answer, and return the first mark that is not right, if any."""
        text = re.sub(r"(?<=[\d)]) \((?=[^\W\d].*\d)(.*)\)$", r"; \1", plain(text))
        pieces = split(text, r";|,(?!\d)|(?<=[\d)]):(?=.*=)|\s(?:and|so)\s")
        marks = dict(map(mark_one, pieces))
        if not marks or len(marks) < len(pieces):
            raise InputError("Give one standard deviation, one variance, or one of each.")
        faulty = [mark for mark in marks.values() if mark.status is not Status.RIGHT]
        return faulty[0] if faulty else marks[min(marks)]

    def mark_one(text: str) -> tuple[int, Mark]:
        """Mark one value. Return whether it is a DEVIATION or a VARIANCE, and its mark."""
        labels = entries(text, 1, spread_kind)[0].labels
        kinds = [kind for kind in map(spread_kind, labels) if kind is not None]
        if kinds and kinds[-1] == VARIANCE:
            mark = variance.judge(text)
            given = mark.read_as(TypedNumbers)
            root = TypedNumbers(tuple(map(_root, given.typed))) if given else None
            return VARIANCE, replace(mark, reading=root)
        mark = deviation.judge(text)
        if mark.status is Status.WRONG and re.search(r"(σ|sigma)2\b", text):
            raise InputError("Does the 2 mean squared? Write 'variance =' or 'sd ='.")
        return DEVIATION, mark

    return replace(deviation, judge=judge)


def _root(variance: TypedNumber) -> TypedNumber:
    """Convert a variance that a student typed to the standard deviation."""
    return variance._replace(value=sqrt(max(variance.value, 0)))
