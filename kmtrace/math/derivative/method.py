"""The `derivative` method: its options and help, for the command line and for exercises."""

from typing import TYPE_CHECKING

from kmtrace.framework.task import Task
from kmtrace.math.method import EXPRESSION, VARIABLE, Mathematics

if TYPE_CHECKING:
    from kmtrace.math import Problem


class DerivativeMethod(Mathematics):
    """Differentiate, rule by rule.

    \b
    Examples:
      kmtrace math derivative "x^2 sin x"
      kmtrace math derivative "-a e^(-k t)" --variable t
      kmtrace math derivative "-ln(sigmoid(w x))" --variable w
      kmtrace math derivative "sin(3x)" --answer "3 cos 3x"
    """

    name, task_in_words, example = "derivative", "Differentiate.", "3x^2 + cos(2x)"
    topics = ("derivative",)
    options = (EXPRESSION, VARIABLE)

    def problem(self, task: Task) -> "Problem":
        from kmtrace.math.derivative.problem import Derivative

        return Derivative(task["expression"], task["variable"])


METHOD = DerivativeMethod()
