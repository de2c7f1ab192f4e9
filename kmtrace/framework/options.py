"""A method's options, described once.

The command's flags, the exercise's keys, the TUI's fields, what-if and the rules on a question
sheet all derive from these. A value may come as text, or as what TOML made of it.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from kmtrace.engine.checks import some_of
from kmtrace.engine.exact import typed
from kmtrace.errors import InputError
from kmtrace.tables.cells import readings
from kmtrace.words import listing

if TYPE_CHECKING:
    from kmtrace.explain.document import Block
    from kmtrace.framework.task import Task


class Kind:
    """The values that an option can take. This plainest kind is any text."""

    wanted = "text in quotes"
    metavar = "TEXT"
    choices: tuple[str, ...] = ()
    is_about_rows = False  # it means something only beside a table; see task.py
    repeats = False  # on the command line, it is given once for each item

    def read(self, value: object) -> Any:
        if (found := self._parsed(value)) is None:
            shown = f'"{value[:40]}"' if isinstance(value, str) else str(value)[:40]
            raise InputError(f"it must be {self.wanted}, not {shown}.")
        return found

    def written(self, value: Any) -> str:
        """Text that reads as the value."""
        return str(value)

    def _parsed(self, value: object) -> object:
        """None if it is not of this kind."""
        return value if isinstance(value, str) else None


class Whole(Kind):
    metavar = "N"

    def __init__(self, least: int) -> None:
        self.least, self.wanted = least, f"a whole number, {least} or more"

    def _parsed(self, value: object) -> int | None:
        if isinstance(value, str) and value.strip().isdecimal() and len(value) < 100:
            value = int(value)
        return value if type(value) is int and value >= self.least else None


class Amount(Kind):
    """Written as a table's cell may be, or as a constant: 1e-4, 0,0001, 1/3, sqrt(10)."""

    metavar = "NUMBER"

    def __init__(self, is_signed: bool = False) -> None:
        self._least = -math.inf if is_signed else 0
        self.wanted = "a number" if is_signed else "a number, 0 or more"

    def written(self, value: float) -> str:
        return f"{value:g}" if typed(float(f"{value:g}")) == typed(value) else repr(value)

    def _parsed(self, value: object) -> float | None:
        number = constant(value) if isinstance(value, str) else value
        if isinstance(number, bool) or not isinstance(number, int | float):
            return None
        return float(number) if self._least <= number and abs(number) < 1e300 else None


class Choice(Kind):
    """In any letter case."""

    def __init__(self, choices: Iterable[str]) -> None:
        self.choices = tuple(choices)
        self.wanted = listing((f'"{choice}"' for choice in self.choices), last="or")
        self.metavar = f"[{'|'.join(self.choices)}]"

    def _parsed(self, value: object) -> str | None:
        return value.lower() if isinstance(value, str) and value.lower() in self.choices else None


class Several(Kind):
    """Any of some words, with commas between them."""

    metavar = "LIST"

    def __init__(self, words: Iterable[str]) -> None:
        self._words = tuple(words)
        self.wanted = f"a list of some of {listing(self._words)}"

    def read(self, value: object) -> tuple[str, ...]:
        return some_of(value, self._words, "each")

    def written(self, value: Iterable[str]) -> str:
        return ",".join(value)


class Switch(Kind):
    wanted, choices = "true or false", ("no", "yes")

    def written(self, value: bool) -> str:
        return self.choices[value]

    def _parsed(self, value: object) -> bool | None:
        if value in self.choices:
            return value == "yes"
        return value if isinstance(value, bool) else None


class Role(Enum):
    RULE = auto()
    START = auto()  # one way to start, of which a run needs one
    WITH_START = auto()  # says more about a start
    REPORT = auto()  # asks for more output, and is no keyword of the method's function
    SUBJECT = auto()  # the command's argument


Statement = Callable[["Task"], Iterable["str | Block"]]


@dataclass(frozen=True)
class Option:
    name: str  # the keyword, and the exercise's key
    kind: Kind
    help: str
    default: object = None
    states: Statement | None = None  # sentences for a sheet's rules, and any tables or formulas
    role: Role = Role.RULE
    metavar: str = ""
    is_required: bool = False
    suggested: object = None  # for a form to open with, where there is no default
    from_part: str = ""  # a method: naming it takes the value from an exercise's earlier part
    alias: str = ""  # another spelling of its name

    @property
    def flag(self) -> str:
        return f"-{self.name}" if len(self.name) == 1 else f"--{self.name.replace('_', '-')}"

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


def constant(text: str) -> float | None:
    if found := readings(text):
        values = {found.get(".")} if "." in text else set(found.values())
        return values.pop() if len(values) == 1 else None
    from kmtrace.expressions.constants import read_constant  # its parser is slow to load

    try:
        return float(read_constant(text))
    except InputError:
        return None
