"""The `Method` base class through which commands and exercises reach the mathematics problems.

Commands that solve no problem load this module too, so solving and marking, which are slow to load,
are imported only inside the methods that use them.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from kmtrace.explain.document import Block, Formula, Paragraph
from kmtrace.explain.story import Story
from kmtrace.framework.method import Method, Progress, Worked
from kmtrace.framework.options import Kind, Option, Role
from kmtrace.framework.task import Task

if TYPE_CHECKING:
    from kmtrace.framework.questions.question import Ask, Line
    from kmtrace.framework.questions.worksheets import OpenQuestion, Worksheet
    from kmtrace.math import Problem, Solution

NOTATION = (
    "Type mathematics as in 3/4, x^2, e^(3x), sqrt(x + 1), ln x or sin(2x). Any equal form is "
    "right, so you need not simplify."
)


class TypedMathematics(Kind):
    r"""The kind of an option whose value is a formula, kept as the text that was typed.

    A form feed is refused, because in double quotes TOML reads the start of \frac as one.
    """

    wanted = "a formula, in single quotes if it has a backslash"

    def _parsed(self, value: object) -> str | None:
        """Return the value as text, or None unless it is a number or printable text."""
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
    """The result of running a mathematics method, with the `Solution` that marking needs."""

    solution: "Solution"


class Mathematics(Method):
    """The base class of the derivative, limit and dice methods, which take no table of data."""

    takes_table = False
    example: ClassVar[str]  # a sample answer, which shows a student the form to use

    @abstractmethod
    def problem(self, task: Task) -> "Problem":
        """Return the problem that the task's options describe."""

    def statement(self, task: Task) -> Iterator[str | Block]:
        """Yield the problem's question as a formula, which is all that a student is given."""
        asked = self.problem(task).question
        yield Formula(asked)

    def work(self, task: Task, progress: Progress) -> Worked[Story]:
        """Solve the task's problem, and return its worked solution."""
        from kmtrace.math import solve

        solution = solve(self.problem(task))
        progress("")  # a cancelled job ends undecided, and that must not be remembered
        is_decided = solution.answer is not None
        return Solved(solution.story, solution.to_dict, is_decided=is_decided, solution=solution)

    def blank_iterations(self, task: Task, worked: Worked[Story]) -> "Iterable[Line]":
        """Return no lines, since a mathematics answer sheet has no iterations."""
        return ()

    def worksheet(self, story: Story, at: "OpenQuestion") -> "Worksheet":
        """Return the problem, with the first steps of its solution as hints."""
        from kmtrace.framework.questions.worksheets import Worksheet

        givens: list[Block] = [Formula(self.problem(at.task).question), Paragraph(NOTATION)]
        steps = range(max(1, len(story) - 2))  # the last two have the answer in them
        return Worksheet(None, givens, first_steps=list(map(story.step, steps)))

    def walk(self, task: Task, worked: Worked[Story], ask: "Ask") -> None:
        """Ask the answer sheet's only question: the answer to the problem.

        No question is asked if kmtrace could not solve the problem itself.
        """
        from kmtrace.math.sheet import question_on

        assert isinstance(worked, Solved)
        if worked.solution.answer:
            ask(question_on(self.problem(task), worked.solution, self.example))
