"""A limit to find."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from kmtrace.errors import InputError
from kmtrace.explain.boxes import atom, fenced, row
from kmtrace.explain.formulas import Written
from kmtrace.expressions.parsing import read_expression, read_variable
from kmtrace.expressions.parsing.calls import check_sigma
from kmtrace.expressions.tree import (
    INFINITIES,
    INFINITY,
    Expr,
    Name,
    Negative,
    Quotient,
    Sum,
    variables,
)
from kmtrace.math.api import Problem, case_note, check_answer_length
from kmtrace.math.results import Solution, Verdict
from kmtrace.math.worker import best_within
from kmtrace.math.writing import line, written
from kmtrace.words import quoted

LEFT, RIGHT = -1, 1
SIDE_NAMES = {LEFT: "left", RIGHT: "right"}
SIDES = {"both": (LEFT, RIGHT), "left": (LEFT,), "right": (RIGHT,), "-": (LEFT,), "+": (RIGHT,)}
CONSTANTS = "abcdkpqrABCDKLαβλ"  # letters that, beside x, are not taken for the variable


@dataclass(frozen=True)
class Approach:
    """x → a, from one side or from both."""

    x: Name
    at: Expr
    sides: tuple[int, ...]

    @property
    def is_infinite(self) -> bool:
        return self.at in INFINITIES

    def each_side(self) -> "list[Approach]":
        return [replace(self, sides=(side,)) for side in self.sides]

    @property
    def arrow(self) -> Written:
        is_plain = self.is_infinite or len(self.sides) > 1
        if is_plain:
            return line("{} → {}", self.x, self.at)
        mark = (
            Written("⁺", latex="{}^{+}") if self.sides == (RIGHT,) else Written("⁻", latex="{}^{-}")
        )
        is_compound = isinstance(self.at, Sum | Quotient)
        return line("{} → ({}){}" if is_compound else "{} → {}{}", self.x, self.at, mark)

    def lim(self, e: Expr) -> Written:
        body = written(e)
        if isinstance(e, Sum | Negative):
            body = Written.of(f"({body.text})", fenced("(", body.box, ")"))
        arrow = self.arrow.text.replace(" → ", "→")
        operator = atom(rf"\lim_{{{self.arrow.latex}}} ", f"lim{arrow}")
        return Written.of(f"lim[{arrow}] {body.text}", row(operator, body.box))


@dataclass(frozen=True)
class Limit(Problem):
    noun = "limit"

    expression: str
    at: str  # a number, a letter, inf or -inf; 0+ and 0- name a side too, and t->0 the variable
    side: str | None = None  # left, right or both
    variable: str | None = None
    function: Expr = field(init=False, repr=False)
    approach: Approach = field(init=False, repr=False)

    def __post_init__(self) -> None:
        function = read_expression(self.expression)
        named, point = _split_arrow(self.at, self.variable)
        point, suffix = _split_side(point)
        side = self.side and self.side.lower()
        at = read_expression(point, "point", infinite=True)
        letters = [name for name in variables(function) if name not in variables(at)]
        constants = CONSTANTS if at in INFINITIES else CONSTANTS + "mn"
        is_plain = all(v == "x" or v[0] in constants or "_" in v for v in letters)
        x = read_variable(named, self.expression, letters, prefer_x=is_plain)
        check_sigma(function, Name(x), at)
        if x in variables(at):
            raise InputError(f"The point that {x} tends to cannot itself hold {x}.")
        object.__setattr__(self, "function", function)
        object.__setattr__(self, "approach", Approach(Name(x), at, _sides(at, side, suffix)))

    @property
    def may_be_sequence(self) -> bool:
        return self.approach.is_infinite and self.approach.x.name in ("n", "k", "m", "j", "i", "N")

    @property
    def question(self) -> Written:
        return self.approach.lim(self.function)

    def solved(self, seconds: float) -> Solution | None:
        from kmtrace.math.limit.solving import solutions

        return check_answer_length(self, best_within(seconds, solutions, self))

    def read(self, answer: str) -> Written:
        from kmtrace.math.limit.marking import read_limit
        from kmtrace.math.limit.solving import NO_LIMIT

        return written(read_limit(answer, self.function) or NO_LIMIT)

    def verdicts(self, solution: Solution, answer: str) -> Iterator[Verdict]:
        from kmtrace.math.limit.marking import verdicts
        from kmtrace.math.limit.solving import LimitSolution

        assert isinstance(solution, LimitSolution)
        return verdicts(self, solution, answer)

    def remark(self, answer: str) -> str:
        from kmtrace.math.limit.marking import read_limit

        return case_note(self.function, read_limit(answer))


def _split_arrow(at: str, variable: str | None) -> tuple[str | None, str]:
    *named, point = re.split(r"->|→|\\to|\\rightarrow", at, maxsplit=1)
    letter = "".join(named).strip()
    if letter and variable not in (None, letter):
        raise InputError("The point names one variable, and --variable another. Give only one.")
    return letter or variable, point


def _split_side(at: str) -> tuple[str, str | None]:
    found = re.search(r"(?<=.)(?:\^?[-+−⁺⁻]|\^\{[-+]\})$", at.strip())
    if not found:
        return at, None
    return at.strip()[: found.start()], "+" if set(found[0]) & set("+⁺") else "-"


def _sides(at: Expr, side: str | None, suffix: str | None) -> tuple[int, ...]:
    if side is not None and side not in SIDES:
        raise InputError(f"The side must be left, right or both, not {quoted(side)}.")
    wanted = {SIDES[name] for name in (side, suffix) if name}
    if len(wanted) > 1:
        raise InputError("The point names one side, and the side names another. Give only one.")
    sides = wanted.pop() if wanted else SIDES["both"]
    if at not in INFINITIES:
        return sides
    only = LEFT if at == INFINITY else RIGHT
    if only not in sides:
        raise InputError(f"{written(at)} can be reached only from the {SIDE_NAMES[only]}.")
    return (only,)
