"""Marking a one-dimensional spread, which may be a standard deviation, a variance or both."""

import re
from dataclasses import replace
from math import sqrt

from kmtrace.errors import InputError
from kmtrace.framework.questions.entries import entries, plain, split
from kmtrace.framework.questions.numbers import written
from kmtrace.framework.questions.question import Mark, Question
from kmtrace.framework.questions.typed import TypedNumber, TypedNumbers
from kmtrace.framework.questions.working import Parsed
from kmtrace.framework.status import Status

DEVIATION, VARIANCE = 0, 1
NOUNS = {DEVIATION: "standard deviation", VARIANCE: "variance"}

_SIGMA, _OF = r"(?:σ|\\?sigma|s)", r"(?:[\s_\d₀-₉{}()c]|new)*"
_LABELS = {
    VARIANCE: rf"{_SIGMA}{_OF}(?:²|\^\{{?2\}}?|\*\*2| squared){_OF}|(?:var|variance|(?-i:Σ)){_OF}",
    DEVIATION: rf"(?:{_SIGMA}|sd|s\.d\.|std(?: ?dev)?|(?:standard )?deviation){_OF}",
}


def spread_kind(label: str) -> int | None:
    """Return VARIANCE for a label such as 'σ²', DEVIATION for one such as 'sd', or else None."""
    return next((kind for kind, form in _LABELS.items() if re.fullmatch(form, label, re.I)), None)


def deviation_or_variance(deviation: Question, variance: Question, asked: int) -> Question:
    """Combine two questions into one that accepts a standard deviation, a variance or both.

    A number with no label is the kind that is `asked`. Where both are given, both must be right.
    The mark's reading is always the standard deviation.
    """
    questions = {DEVIATION: deviation, VARIANCE: variance}

    def read(text: str) -> Parsed:
        """Read each value in the answer, by whether it is a DEVIATION or a VARIANCE."""
        text = re.sub(r"(?<=[\d)]) \((?=[^\W\d].*\d)(.*)\)$", r"; \1", plain(text))
        pieces = split(text, r";|,(?!\d)|(?<=[\d)]):(?=.*=)|\s(?:and|so)\s")
        values = dict(map(read_one, pieces))
        if not values or len(values) < len(pieces):
            raise InputError("Give one standard deviation, one variance, or one of each.")
        texts = (f"{NOUNS[kind]} {written(x.values)}" for kind, x in sorted(values.items()))
        return Parsed(values, ", ".join(texts))

    def read_one(text: str) -> tuple[int, TypedNumbers]:
        labels = entries(text, 1, spread_kind)[0].labels
        kind = [asked, *(kind for kind in map(spread_kind, labels) if kind is not None)][-1]
        given = questions[kind].read(text).value
        if re.search(r"(σ|sigma)2\b", text):
            given = replace(
                given, ambiguity="Does the 2 mean squared? Write 'variance =' or 'sd ='."
            )
        return kind, given

    def judge(values: dict[int, TypedNumbers]) -> Mark:
        """Mark each value in the answer, and return the first mark that is not right, if any."""
        marks = [judge_one(kind, given) for kind, given in sorted(values.items())]
        return next((mark for mark in marks if mark.status is not Status.RIGHT), marks[0])

    def judge_one(kind: int, given: TypedNumbers) -> Mark:
        mark = questions[kind].judge(given)
        if kind == DEVIATION:
            return mark
        if mark.status is Status.WRONG and given.fit(deviation.read(deviation.answer).value.values):
            mark = replace(mark, hint="That is the standard deviation. Square it.", explanations=())
        return replace(mark, reading=TypedNumbers(tuple(map(_root, given.typed))))

    return replace(questions[asked], read=read, judge=judge)


def _root(variance: TypedNumber) -> TypedNumber:
    """Convert a variance that a student typed to the standard deviation."""
    value, least, most = (sqrt(max(x, 0)) for x in (variance.value, variance.least, variance.most))
    return TypedNumber(value, least, most, variance.last_digit)
