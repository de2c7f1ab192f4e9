"""Derivatives, limits and dice: worked step by step, checked, and marked.

Start at api.py. derivative/, limit/ and dice/ each hold one kind of problem, and the other files
are what they share. The names below are imported on first use, because they bring in Lark, mpmath
or SymPy, which are slow to load.

>>> from kmtrace.math import Derivative, Dice, mark, solve
>>> solve(Dice("sum < 11")).answer.text
'11/12'
>>> mark(Derivative("sin(3x)"), "cos 3x").slips[0].id
'missing-chain-factor'
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kmtrace.explain.formulas import Written
    from kmtrace.expressions.constants import Constant, read_constant
    from kmtrace.framework.status import Status
    from kmtrace.math.api import Problem, mark, solve
    from kmtrace.math.derivative.problem import Derivative
    from kmtrace.math.dice.problem import Dice
    from kmtrace.math.limit.problem import Limit
    from kmtrace.math.results import Slip, Solution, Verdict
    from kmtrace.math.worker import stop_helpers

__all__ = [
    "Constant",
    "Derivative",
    "Dice",
    "Limit",
    "Problem",
    "Slip",
    "Solution",
    "Status",
    "Verdict",
    "Written",
    "mark",
    "read_constant",
    "solve",
    "stop_helpers",
]

_MODULE_OF = {
    **dict.fromkeys(["Problem", "mark", "solve"], "math.api"),
    **dict.fromkeys(["Constant", "read_constant"], "expressions.constants"),
    **dict.fromkeys(["Slip", "Solution", "Verdict"], "math.results"),
    "Status": "framework.status",
    **{name: f"math.{name.lower()}.problem" for name in ("Derivative", "Dice", "Limit")},
    "Written": "explain.formulas",
    "stop_helpers": "math.worker",
}


def __getattr__(name: str) -> object:
    """Import and return one of this package's public names when it is first used."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'kmtrace.math' has no attribute {name!r}")
    return getattr(import_module(f"kmtrace.{_MODULE_OF[name]}"), name)
