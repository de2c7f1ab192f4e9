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
    """The type of an option's value, which parses and writes it. This base class takes any text."""

    wanted = "text in quotes"  # completes the error message "it must be …"
    metavar = "TEXT"
    choices: tuple[str, ...] = ()
    is_about_rows = False  # it means something only beside a table; see task.py
    repeats = False  # on the command line, it is given once for each item

    def read(self, value: object) -> Any:
        """Parse a value from the command line or a TOML file. Raise InputError if it is invalid."""
        if (found := self._parsed(value)) is None:
            shown = f'"{value[:40]}"' if isinstance(value, str) else str(value)[:40]
            raise InputError(f"it must be {self.wanted}, not {shown}.")
        return found

    def written(self, value: Any) -> str:
        """Return the value as text that `read` would parse back."""
        return str(value)

    def _parsed(self, value: object) -> object:
        """Return the parsed value, or None if it is not valid for this kind of option."""
        return value if isinstance(value, str) else None


class Whole(Kind):
    """The kind of option that takes a whole number, `least` or more."""

    metavar = "N"

    def __init__(self, least: int) -> None:
        self.least = least
        self.wanted = f"a whole number, {least} or more"

    def _parsed(self, value: object) -> int | None:
        if isinstance(value, str) and value.strip().isdecimal() and len(value) < 100:
            value = int(value)
        return value if type(value) is int and value >= self.least else None


class Amount(Kind):
    """The kind of option that takes a real number, such as 1e-4, 0,0001, 1/3 or sqrt(10)."""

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
    """The kind of option that takes one of some fixed words, in any letter case."""

    def __init__(self, choices: Iterable[str]) -> None:
        self.choices = tuple(choices)
        self.wanted = listing((f'"{choice}"' for choice in self.choices), last="or")
        self.metavar = f"[{'|'.join(self.choices)}]"

    def _parsed(self, value: object) -> str | None:
        return value.lower() if isinstance(value, str) and value.lower() in self.choices else None


class Several(Kind):
    """The kind of option that takes any of some fixed words, with commas between them."""

    metavar = "LIST"

    def __init__(self, words: Iterable[str]) -> None:
        self._words = tuple(words)
        self.wanted = f"a list of some of {listing(self._words)}"

    def read(self, value: object) -> tuple[str, ...]:
        return some_of(value, self._words, "each")

    def written(self, value: Iterable[str]) -> str:
        return ",".join(value)


class Switch(Kind):
    """The kind of option that is on or off: true or false, or yes or no."""

    wanted = "true or false"
    choices = ("no", "yes")

    def written(self, value: bool) -> str:
        return "yes" if value else "no"

    def _parsed(self, value: object) -> bool | None:
        if value in self.choices:
            return value == "yes"
        return value if isinstance(value, bool) else None


class Role(Enum):
    """The part that an option plays: a rule of the run, its start, a report or the subject."""

    RULE = auto()  # says how the run goes, such as its metric or when it stops
    START = auto()  # one way to start, of which a run needs one
    WITH_START = auto()  # says more about a start
    REPORT = auto()  # asks for more output, and is no keyword of the method's function
    SUBJECT = auto()  # the command's argument


Statement = Callable[["Task"], Iterable["str | Block"]]


@dataclass(frozen=True)
class Option:
    """One setting of a method, from which its flag, exercise key and form field are made."""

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
        """The option's spelling on the command line, such as -k or --max-iter."""
        return f"-{self.name}" if len(self.name) == 1 else f"--{self.name.replace('_', '-')}"

    @property
    def label(self) -> str:
        """The option's name for people to read, such as 'max iter'."""
        return self.name.replace("_", " ")


def constant(text: str) -> float | None:
    """Return the value of text such as '0,5' or 'sqrt(2)', or None if invalid or ambiguous."""
    if found := readings(text):
        values = {found.get(".")} if "." in text else set(found.values())
        return values.pop() if len(values) == 1 else None
    from kmtrace.expressions.constants import read_constant  # few options need it

    try:
        return float(read_constant(text))
    except InputError:
        return None
