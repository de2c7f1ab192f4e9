"""The `limit` method: its options and help, for the command line and for exercises."""

from typing import TYPE_CHECKING

from kmtrace.framework.options import Choice, Option
from kmtrace.framework.task import Task
from kmtrace.math.method import EXPRESSION, VARIABLE, Mathematics, TypedMathematics

if TYPE_CHECKING:
    from kmtrace.math import Problem


class LimitMethod(Mathematics):
    """Find a limit, or show why there is none.

    \b
    Examples:
      kmtrace math limit "(1 + 1/n)^n" --at inf
      kmtrace math limit "x ln x" --at 0 --side right
      kmtrace math limit "|x - 2|/(x - 2)" --at 2 --answer "does not exist"
    """

    name, task_in_words, example = "limit", "Find the limit.", "1/2, inf or none"
    topics = ("limit",)
    options = (
        EXPRESSION,
        Option(
            "at",
            TypedMathematics(),
            "A number, inf or -inf; or h->0.",
            metavar="POINT",
            is_required=True,
        ),
        Option("side", Choice(["left", "right", "both"]), "From which side (default both)."),
        VARIABLE,
    )

    def problem(self, task: Task) -> "Problem":
        from kmtrace.math.limit.problem import Limit

        return Limit(task["expression"], task["at"], task["side"], task["variable"])


METHOD = LimitMethod()
