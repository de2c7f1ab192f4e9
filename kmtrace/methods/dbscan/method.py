"""The `Method` through which commands, exercises and the TUI use DBSCAN."""

from collections.abc import Iterator
from typing import Any

from kmtrace.explain.numbers import as_constant
from kmtrace.framework.any_metric import METRIC, DistanceMethod
from kmtrace.framework.options import Amount, Option, Whole
from kmtrace.framework.statements import STANDARDIZE
from kmtrace.framework.task import Task
from kmtrace.methods.dbscan import steps
from kmtrace.methods.dbscan.api import trace_dbscan
from kmtrace.methods.dbscan.story import DbscanStory
from kmtrace.words import count


def _state_rules(task: Task) -> Iterator[str]:
    """Yield the sentences of a question sheet that state DBSCAN's rules for this exercise."""
    yield f"A point's neighbours are those at a distance of {as_constant(task['eps'])} or less."
    yield f"A core point has at least {count(task['min_points'], 'neighbour')}, counting itself."
    if not task.any_tie:
        yield "Visit the points in order: a border point stays in the first cluster to reach it."


class Dbscan(DistanceMethod[steps.DbscanTrace, DbscanStory]):
    """Trace DBSCAN: core, border and noise, and each cluster as it grows.

    TABLE holds points, or the distances between them.

    \b
    Examples:
      kmtrace dbscan "A(1,1) B(2,1) C(2,2) D(3,3) E(8,8)" --eps "sqrt(2)" --min-points 3
      kmtrace dbscan penguins --standardize --eps 0.7 --min-points 8 --plot dense.png
    """

    name = "dbscan"
    function = staticmethod(trace_dbscan)
    trace_type = steps.DbscanTrace
    story_type = DbscanStory
    task_in_words = "Run DBSCAN."
    topics = ("neighbours", "core", "border", "noise", "clusters")
    records = {"start": steps.Start, "count": steps.Count, "grow": steps.Grow, "end": steps.End}  # noqa: RUF012
    options = (
        Option(
            "eps", Amount(), "The radius of a neighbourhood.", None, _state_rules, is_required=True
        ),
        Option(
            "min_points",
            Whole(1),
            "How many neighbours make a core point, counting itself.",
            states=_state_rules,
            is_required=True,
        ),
        METRIC,
        STANDARDIZE,
    )

    def arguments_of(self, story: DbscanStory) -> dict[str, Any]:
        """Return the keyword arguments of `trace_dbscan` that reproduce this story's trace."""
        start = story.trace.start
        return start.space.arguments() | {"eps": start.eps, "min_points": start.min_points}


METHOD = Dbscan()
