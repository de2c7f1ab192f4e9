"""The `Method` through which commands, exercises and the TUI use PAM."""

from collections.abc import Iterator
from typing import Any

from kmtrace.framework.any_metric import METRIC, DistanceMethod
from kmtrace.framework.options import Option, Role, Whole
from kmtrace.framework.statements import STANDARDIZE
from kmtrace.framework.task import Rows, Task
from kmtrace.methods.pam import steps
from kmtrace.methods.pam.api import trace_pam
from kmtrace.methods.pam.story import COST, TIE, PamStory
from kmtrace.words import count


def _state_rules(task: Task) -> Iterator[str]:
    """Yield the sentences of a question sheet that state PAM's rules for this exercise."""
    given = task["start"] or ()
    yield COST
    if given:
        yield f"Start with {task.listing(given)} as medoids."
    if (task["k"] or 0) > len(given):
        medoids = count(task["k"], "medoid")
        yield f"BUILD adds the point that gives the least cost, until there are {medoids}."
    yield "Then make the swap that lowers the cost most, for as long as one lowers it."
    if not task.any_tie:
        yield TIE


class Pam(DistanceMethod[steps.PamTrace, PamStory]):
    """Trace PAM, or k-medoids: BUILD, and the change in cost of every swap.

    TABLE holds points, or the distances between them.

    \b
    Examples:
      kmtrace pam "A(1,1) B(2,1) C(4,3) D(5,4) E(6,4)" --start A --start B --metric manhattan
      kmtrace pam cities -k 2 --plot medoids.png
    """

    name = "pam"
    function = staticmethod(trace_pam)
    trace_type = steps.PamTrace
    story_type = PamStory
    task_in_words = "Run PAM."
    topics = ("picks", "clusters", "cost", "swap", "medoids")
    records = {"start": steps.Start, "pick": steps.Pick, "assign": steps.Assign, "swap": steps.Swap}  # noqa: RUF012
    options = (
        Option(
            "start",
            Rows(),
            "The first medoids, by name or id: A, B.",
            None,
            _state_rules,
            Role.START,
        ),
        Option(
            "k",
            Whole(1),
            "How many medoids. BUILD picks those that --start does not give.",
            states=_state_rules,
            role=Role.START,
            metavar="K",
            suggested=3,
        ),
        METRIC,
        STANDARDIZE,
    )

    def arguments_of(self, story: PamStory) -> dict[str, Any]:
        """Return the keyword arguments of `trace_pam` that reproduce this story's trace."""
        start = story.trace.start
        return start.space.arguments() | {"k": start.k, "start": start.medoids}

    def movable(self, story: PamStory) -> dict[str, Any]:
        """Return arguments for the same run, from its first medoids, even if BUILD picked them."""
        first = next(step for step in story.trace if isinstance(step, steps.Assign))
        return self.arguments_of(story) | {"start": first.medoids}


METHOD = Pam()
