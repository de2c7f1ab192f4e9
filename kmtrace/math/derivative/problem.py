"""The problem of differentiating a function that was typed as text."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kmtrace.explain.boxes import atom, fenced, row, stack
from kmtrace.explain.formulas import Written
from kmtrace.expressions.parsing import read_answer, read_function, read_variable
from kmtrace.expressions.parsing.calls import check_sigma
from kmtrace.expressions.tree import Expr, Name, variables
from kmtrace.math.api import Problem, case_note, check_answer_length
from kmtrace.math.results import Slip, Solution, Verdict
from kmtrace.math.worker import best_within
from kmtrace.math.writing import written


@dataclass(frozen=True)
class Derivative(Problem):
    """The problem of differentiating `expression` with respect to `variable`.

    The text is parsed at once, and InputError is raised if it cannot be. If no variable is given,
    it is inferred from the expression.
    """

    noun = "derivative"

    expression: str
    variable: str | None = None
    function: Expr = field(init=False, repr=False)  # the parsed expression
    x: str = field(init=False, repr=False)  # the name of the variable, given or inferred

    def __post_init__(self) -> None:
        function = read_function(self.expression)
        x = read_variable(self.variable, self.expression, variables(function))
        check_sigma(function, Name(x))
        object.__setattr__(self, "function", function)
        object.__setattr__(self, "x", x)

    @property
    def question(self) -> Written:
        """The derivative to find, written as d/dx [f]."""
        return self.d(self.function)

    def solved(self, seconds: float) -> Solution | None:
        """Return the worked derivative, or None if it takes more processor time than this."""
        return check_answer_length(self, best_within(seconds, self._solutions))

    def _solutions(self) -> Iterator[Solution]:
        """Yield ever better solutions. This runs in the helper, so only that imports SymPy."""
        from kmtrace.math.derivative.solving import solutions

        return solutions(self)

    def read(self, answer: str) -> Written:
        """Parse a typed derivative, and return it as it was understood, in text and LaTeX."""
        return written(read_answer(answer, problem=self.function))

    def verdicts(self, solution: Solution, answer: str) -> Iterator[Verdict]:
        """Yield ever more complete verdicts on whether a typed answer equals the derivative."""
        from kmtrace.math.derivative.marking import verdicts

        assert solution.value is not None
        return verdicts(self, solution.value, answer)

    def slips(self, solution: Solution) -> Iterator[tuple[Slip, Expr]]:
        from kmtrace.math.derivative.marking import tidy_slips

        return tidy_slips(self)

    def remark(self, answer: str) -> str:
        """Return a note on any letter typed in the wrong case, such as X for x, or else ''."""
        return case_note(self.function, read_answer(answer))

    def d(self, e: Expr) -> Written:
        """Return the notation d/dx [e] in text and LaTeX, without working the derivative out."""
        inside = written(e)
        x = written(Name(self.x))
        operator = stack(atom("d"), row(atom("d"), x.box))
        box = row(operator, fenced("[", inside.box, "]"))
        return Written.of(f"d/d{x.text} [{inside.text}]", box)
