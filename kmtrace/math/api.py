"""Solving and marking, for every kind of problem."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from kmtrace.errors import InputError
from kmtrace.explain.formulas import Written
from kmtrace.expressions.tree import Expr, Name, walk
from kmtrace.framework.status import Status
from kmtrace.math.results import Solution, Verdict, undecided
from kmtrace.math.worker import best_within

SECONDS = 10.0


class Problem(ABC):
    """A kind's solving and marking import its problem, so the problem imports them late."""

    noun: ClassVar[str]  # what is to be found

    @property
    @abstractmethod
    def question(self) -> Written: ...

    @abstractmethod
    def solved(self, seconds: float) -> Solution | None:
        """None if the time ran out first."""

    @abstractmethod
    def read(self, answer: str) -> Written:
        """How a typed answer is understood."""

    @abstractmethod
    def verdicts(self, solution: Solution, answer: str) -> Iterator[Verdict]:
        """Ever better ones, of which the last that comes in time is used."""

    def remark(self, answer: str) -> str:
        """What else to say of an answer that is not right."""
        return ""


def solve(problem: Problem, seconds: float = SECONDS) -> Solution:
    """The worked solution. Its answer is None if it could not be settled in the time."""
    solution = problem.solved(seconds)
    if solution is None:
        return undecided(problem.noun, problem.question, _late(seconds))
    return solution


def checked_length(problem: Problem, solution: Solution | None) -> Solution | None:
    """An answer that could not be typed back could not be marked."""
    try:
        problem.read(solution.answer.text if solution and solution.answer else "0")
    except InputError:
        raise InputError("The answer is too long to write out. Try a smaller problem.") from None
    return solution


def mark(
    problem: Problem, answer: str, seconds: float = SECONDS, solution: Solution | None = None
) -> Verdict:
    """Passing the problem's solution saves working it again."""
    read_as = problem.read(answer)
    solution = solution or solve(problem, seconds)
    if solution.answer is None:
        reason = f"The problem itself is undecided. {solution.story.outcome().summary}"
        return Verdict(Status.UNDECIDED, read_as, reason)
    verdict = best_within(seconds, problem.verdicts, solution, answer)
    verdict = verdict or Verdict(Status.UNDECIDED, read_as, _late(seconds))
    reason = verdict.reason + ("" if verdict.is_right else problem.remark(answer))
    return replace(verdict, reason=reason, expected=solution.answer)


def case_note(function: Expr, answer: Expr | None) -> str:
    """For an answer that has X where the problem has x."""
    ours, theirs = (
        {part.name for part in walk(e) if isinstance(part, Name)}
        for e in (function, answer or function)
    )
    return "".join(
        f" Your {name} and the problem's {name.swapcase()} differ only in case, "
        "but they count as different letters."
        for name in sorted(theirs - ours)
        if name.swapcase() in ours
    )


def _late(seconds: float) -> str:
    return f"It could not be settled within {seconds:g} s."
