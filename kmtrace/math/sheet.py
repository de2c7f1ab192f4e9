"""A mathematics problem as a question of an answer sheet, where working may lead to the answer."""

import re
from contextlib import suppress

from kmtrace.errors import InputError
from kmtrace.framework.catalogue import Mistake
from kmtrace.framework.questions.controls import Expression
from kmtrace.framework.questions.entries import split
from kmtrace.framework.questions.mistaken import MistakenAnswers, Way
from kmtrace.framework.questions.question import Line, Mark, Question
from kmtrace.framework.questions.working import Parsed
from kmtrace.framework.status import Status
from kmtrace.math.api import Problem, mark, slipped_answers
from kmtrace.math.results import Solution

_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


def question_on(problem: Problem, solution: Solution, example: str) -> Question:
    """Return the question whose answer is this solution's. `example` shows an answer's form."""
    assert solution.answer is not None
    noun = problem.noun

    def read(text: str) -> Parsed:
        """Read an answer as the forms of a chain such as 'a = b = c', of which the last counts."""
        with suppress(InputError):
            return Parsed([text], problem.read(_with_decimal_points(text)).text)
        *before, last = split(text, "[=≈]") or [text]
        if any(re.search(r"[;?]|\b(?:or|not)\b", form) for form in before):
            raise InputError("Give one answer.")
        return Parsed([*before, last], problem.read(_with_decimal_points(last)).text)

    def judge(forms: list[str]) -> Mark:
        """Mark the last form, and convert the verdict to an answer sheet's `Mark`."""
        verdict = mark(problem, _with_decimal_points(forms[-1]), solution=solution)
        ungrouped = _THOUSANDS_COMMA.sub("", forms[-1])
        if verdict.status is Status.WRONG and ungrouped != forms[-1] and is_right(ungrouped):
            hint = "We read a comma as a decimal point. Write a thousand as 1000, with no comma."
            return Mark(Status.UNDECIDED, hint)
        if verdict.status is Status.WRONG and any(map(is_right, forms[:-1])):
            hint = "An earlier form in your working is right, but the last is not equal to it."
            return Mark(Status.UNDECIDED, hint)
        found = [(Mistake(slip.id, noun, slip.message, slip.hint),) for slip in verdict.slips]
        return Mark(verdict.status, "" if verdict.is_right else verdict.reason, found)

    def is_right(form: str) -> bool:
        try:
            return mark(problem, _with_decimal_points(form), solution=solution).is_right
        except InputError:  # a label, or working that we cannot read
            return False

    def mistaken() -> MistakenAnswers:
        return {
            Way(Mistake(slip.id, noun, slip.message, slip.hint), answer): answer
            for slip, answer in slipped_answers(problem, solution)
        }

    line = Line("", noun, noun, f"Find the {noun}: {problem.question.text}", Expression(example))
    return Question(line, noun, None, solution.answer.text, read, judge, mistaken=mistaken)


def _with_decimal_points(text: str) -> str:
    """Replace each decimal comma by a point: 0,5 becomes 0.5, but the pair (1,2) is kept."""
    return re.sub(r"(?<![\d(,])(\d+),(\d+)(?![\d,)])", r"\1.\2", text)
