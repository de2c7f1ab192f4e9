"""The `dice` method: its options and help, for the command line and for exercises."""

from typing import TYPE_CHECKING

from kmtrace.framework.options import Option, Role
from kmtrace.framework.task import Task
from kmtrace.math.method import Mathematics, TypedMathematics

if TYPE_CHECKING:
    from kmtrace.math import Problem


class DiceMethod(Mathematics):
    """Find the probability of an event on fair dice.

    An event speaks of the sum, max, min or product, of single dice (first, die 3), or of how many
    show a face (sixes, at least one 6). Join events with and, or, not and given.

    \b
    Examples:
      kmtrace math dice "sum = 8 given first is even"
      kmtrace math dice "at least one 6" --dice 4d6 --answer 52%
      kmtrace math dice "sum >= 40" --dice 10d6
    """

    name, task_in_words, example = "dice", "Find the probability.", "5/36"
    topics = ("probability",)
    options = (
        Option("event", TypedMathematics(), "", role=Role.SUBJECT, is_required=True),
        Option("dice", TypedMathematics(), "Such as 3d6 or d6+d8.", "2d6", metavar="DICE"),
    )

    def problem(self, task: Task) -> "Problem":
        from kmtrace.math.dice.problem import Dice

        return Dice(task["event"], task["dice"])


METHOD = DiceMethod()
