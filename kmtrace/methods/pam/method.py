"""PAM, as the rest of kmtrace sees it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from kmtrace.explain.story import Notation
from kmtrace.methods.in_space import METRIC, InSpace
from kmtrace.methods.method import Worked
from kmtrace.methods.options import Option, Role, Whole
from kmtrace.methods.pam import steps
from kmtrace.methods.pam.api import trace_pam
from kmtrace.methods.pam.story import TIE, PamStory
from kmtrace.methods.stating import STANDARDIZE
from kmtrace.methods.task import Rows, Task
from kmtrace.words import count

if TYPE_CHECKING:
    from kmtrace.generating.order import Maker
    from kmtrace.marking.sheets.question import Ask, Line


def _rules(task: Task) -> Iterator[str]:
    given = task["start"] or ()
    yield "The cost is the total distance from each point to its nearest medoid."
    if given:
        yield f"Start with {task.listing(given)} as medoids."
    if (task["k"] or 0) > len(given):
        medoids = count(task["k"], "medoid")
        yield f"BUILD adds the point that gives the least cost, until there are {medoids}."
    yield "Then make the swap that lowers the cost most, for as long as one lowers it."
    if not task.any_tie:
        yield TIE


class Pam(InSpace):
    """Trace PAM, or k-medoids: BUILD, and the change in cost of every swap.

    TABLE holds points, or the distances between them.

    \b
    Examples:
      kmtrace pam "A(1,1) B(2,1) C(4,3) D(5,4) E(6,4)" --start A --start B --metric manhattan
      kmtrace pam cities -k 2 --plot medoids.png
    """

    name, trace_type = "pam", steps.PamTrace
    task_in_words = "Run PAM. Give the clusters, the cost and the best swap of each iteration."
    topics = ("picks", "clusters", "cost", "swap", "medoids")
    records = {"start": steps.Start, "pick": steps.Pick, "assign": steps.Assign, "swap": steps.Swap}  # noqa: RUF012
    options = (
        Option(
            "start", Rows(), "The first medoids, by name or id: A, B.", None, _rules, Role.START
        ),
        Option(
            "k",
            Whole(1),
            "How many medoids. BUILD picks those that --start does not give.",
            states=_rules,
            role=Role.START,
            metavar="K",
            suggested=3,
        ),
        METRIC,
        STANDARDIZE,
    )

    def run(self, **arguments: Any) -> steps.PamTrace:
        return trace_pam(**arguments)

    def story(self, trace: steps.PamTrace, notation: Notation) -> PamStory:
        return PamStory(trace, notation)

    def arguments_of(self, story: PamStory) -> dict[str, Any]:
        start = story.trace.start
        return start.space.arguments() | {"k": start.k, "start": start.medoids}

    def walk(self, task: Task, worked: Worked, ask: "Ask") -> None:
        from kmtrace.methods.pam.questions import walk  # with SymPy, which is slow to load

        assert isinstance(worked.story, PamStory)
        walk(task, worked.story, ask)

    def blank_iterations(self, task: Task, worked: Worked) -> "Iterator[Line]":
        from kmtrace.methods.pam.questions import blank_iterations

        return blank_iterations()

    def maker(self) -> "Maker":
        from kmtrace.methods.pam.generate import MAKER

        return MAKER


METHOD = Pam()
