"""The interface for generating exercises: a teacher's Order, and the Maker that fills it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from kmtrace.errors import InputError
from kmtrace.framework.options import Option, Switch, Whole
from kmtrace.framework.random_search import Draw, Rows

Keys = dict[str, Any]  # the keys and values of an exercise file

POINTS = Option("points", Whole(0), "How many points.")
DIMENSIONS = Option("dimensions", Whole(0), "1 to 3.", metavar="D")
K = Option("k", Whole(0), "How many clusters or components.", metavar="K")
ITERATIONS = Option("iterations", Whole(0), "How many, counting a last one that changes nothing.")
TIE = Option("tie", Switch(), "With exactly one tie; otherwise none.", False)


@dataclass(frozen=True)
class Maker:
    """One method's generator of random exercises, with the options that a teacher may set.

    `make` returns the keys and values of an exercise file.
    """

    title: str
    options: tuple[Option, ...]
    make: Callable[["Order", Draw], Keys]


@dataclass(frozen=True)
class Order:
    """A teacher's request for a generated exercise: which method, and the options chosen."""

    kind: str
    wishes: Mapping[str, Any]  # for each of the maker's options. None leaves a choice to us.

    def __getitem__(self, name: str) -> Any:
        return self.wishes[name]

    def number(self, name: str, default: int, least: int, most: int) -> int:
        """Return the number that the teacher chose, or the default. Raise if out of range."""
        value: int = default if self[name] is None else self[name]
        if not least <= value <= most:
            raise InputError(
                f"A {self.kind} exercise to do by hand takes {least} to {most} for '{name}', not "
                f"{value}."
            )
        return value


def tie_demand(order: Order) -> str:
    """Return the order's requirement about ties in words, for a message that it was not met."""
    return "exactly one tie" if order["tie"] else "freedom from ties"


def named(rows: Rows) -> Keys:
    """Return an exercise file's `points` and `names` for these rows, named A, B, C and so on."""
    return {"names": list(ascii_uppercase[: len(rows)]), "points": flat(rows)}


def flat(rows: Rows) -> Rows | list[int]:
    """Return rows of one number each as a plain list. Wider rows are returned unchanged."""
    return rows if len(rows[0]) > 1 else [row[0] for row in rows]
