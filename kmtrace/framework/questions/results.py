"""Questions on a run that is too long to do by hand, of which only the result is handed in."""

from collections.abc import Iterable
from dataclasses import replace

from kmtrace.framework.questions.question import Ask, Line, Mark, Question, right, wrong
from kmtrace.framework.questions.typed import read_whole
from kmtrace.framework.status import Status


def ask_results(questions: Iterable[Question], ask: Ask, may_differ: bool = False) -> None:
    """Where a tie may go either way, another result `may_differ` from ours and be right too."""
    for question in questions:
        ask(_lenient(question) if may_differ else question)


def count_question(prompt: str, step: int, iterations: int, is_extra: bool = False) -> Question:
    def judge(text: str) -> Mark:
        hint = "Look again at the rule for stopping, and count the iteration that meets it."
        return right(None) if read_whole(text) == iterations else wrong(None, hint)

    line = Line("", "iterations", "iterations", prompt, "a whole number", is_extra=is_extra)
    return Question(line, "stopping", step, str(iterations), judge)


def _lenient(question: Question) -> Question:
    def judge(text: str) -> Mark:
        mark = question.judge(text)
        if mark.status is Status.WRONG and not mark.explanations:
            return Mark(Status.UNDECIDED, "Ours differs, but you may have broken a tie otherwise.")
        return mark

    return replace(question, judge=judge)
