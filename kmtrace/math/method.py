"""What the three kinds of mathematics share. SymPy is slow to load, so it is imported late."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from kmtrace.explain.document import Block, Formula
from kmtrace.explain.story import Story
from kmtrace.framework.method import Method, Progress, Worked
from kmtrace.framework.options import Kind, Option, Role
from kmtrace.framework.task import Task

if TYPE_CHECKING:
    from kmtrace.framework.questions.question import Ask, Line
    from kmtrace.math import Problem, Solution


class TypedMathematics(Kind):
    """In double quotes, TOML reads the start of \\frac as a form feed."""

    wanted = "a formula, in single quotes if it has a backslash"

    def _parsed(self, value: object) -> str | None:
        is_plain = type(value) in (int, float, str) and "\f" not in str(value)
        return str(value) if is_plain and str(value).strip(" \n").isprintable() else None


EXPRESSION = Option("expression", TypedMathematics(), "", role=Role.SUBJECT, is_required=True)
VARIABLE = Option(
    "variable",
    TypedMathematics(),
    "The variable (default x or the only letter, if that is plain).",
    metavar="LETTER",
)


@dataclass(frozen=True, kw_only=True)
class Solved(Worked[Story]):
    solution: "Solution"


class Mathematics(Method):
    takes_table = False
    example: ClassVar[str]  # of an answer's form

    @abstractmethod
    def problem(self, task: Task) -> "Problem": ...

    def statement(self, task: Task) -> Iterator[str | Block]:
        asked = self.problem(task).question
        yield Formula(asked)

    def work(self, task: Task, progress: Progress) -> Worked[Story]:
        from kmtrace.math import solve

        solution = solve(self.problem(task))
        progress("")  # a cancelled job ends undecided, and that must not be remembered
        is_decided = solution.answer is not None
        return Solved(solution.story, solution.to_dict, is_decided=is_decided, solution=solution)

    def blank_iterations(self, task: Task, worked: Worked[Story]) -> "Iterable[Line]":
        return ()

    def walk(self, task: Task, worked: Worked[Story], ask: "Ask") -> None:
        """There is no question if we cannot settle the problem ourselves."""
        from kmtrace.framework.catalogue import Mistake
        from kmtrace.framework.questions.question import Line, Mark, Question
        from kmtrace.math import mark

        assert isinstance(worked, Solved)
        problem, solution = self.problem(task), worked.solution
        noun = problem.noun

        def judge(text: str) -> Mark:
            verdict = mark(problem, text, solution=solution)
            found = [(Mistake(slip.id, noun, slip.message, slip.hint),) for slip in verdict.slips]
            hint = f"{verdict.reason} It was read as {verdict.read_as.text}."
            return Mark(verdict.status, "" if verdict.is_right else hint, found)

        if solution.answer:
            prompt = f"Find the {noun}: {problem.question.text}"
            line = Line("", noun, noun, prompt, self.example)
            ask(Question(line, noun, None, solution.answer.text, judge))
