"""Questions on a run that is too long to do by hand, of which only the result is handed in."""

from collections.abc import Iterable
from dataclasses import replace

from kmtrace.framework.questions.controls import WHOLE_NUMBER
from kmtrace.framework.questions.question import Ask, Line, Mark, Question, right, wrong
from kmtrace.framework.questions.typed import read_whole
from kmtrace.framework.status import Status


def ask_results(questions: Iterable[Question], ask: Ask, may_differ: bool = False) -> None:
    """Ask each of these questions on a run's final result.

    Pass `may_differ` where a tie may go either way. An answer that differs from ours is then
    undecided rather than wrong, unless a known mistake explains it.
    """
    for question in questions:
        ask(_lenient(question) if may_differ else question)


def count_question(prompt: str, step: int, iterations: int, is_extra: bool = False) -> Question:
    """Return the question of how many iterations a run takes, whose answer is `iterations`."""

    def judge(given: int) -> Mark:
        hint = "Look again at the rule for stopping, and count the iteration that meets it."
        return right(None) if given == iterations else wrong(None, hint)

    line = Line(
        "",
        "iterations",
        "iterations",
        prompt,
        WHOLE_NUMBER,
        is_extra=is_extra,
        wanted="the number of iterations",
    )
    return Question(line, "stopping", step, str(iterations), read_whole, judge)


def _lenient(question: Question) -> Question:
    """Return the question, changed to mark an unexplained wrong answer as undecided."""

    def judge(given: object) -> Mark:
        """Mark an answer as the question does, but undecided if wrong for no known reason."""
        mark = question.judge(given)
        if mark.status is Status.WRONG and not mark.explanations:
            return Mark(
                Status.UNDECIDED, "Our answer differs, but you may have broken a tie another way."
            )
        return mark

    return replace(question, judge=judge)
