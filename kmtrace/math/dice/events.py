"""Events on a roll of dice, and the measures of the roll that they speak of."""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import prod
from typing import Literal

from sympy import isprime

from kmtrace.errors import InputError


@dataclass(frozen=True)
class Statistic:
    """A number that can be kept up to date as the dice are rolled one by one."""

    kind: Literal["sum", "max", "min", "product", "die", "count", "distinct"]
    name: str
    die: int = 0  # which die, from 1
    faces: frozenset[int] = frozenset()  # those that a count counts

    def of(self, roll: tuple[int, ...]) -> int:
        match self.kind:
            case "die":
                return roll[self.die - 1]
            case "count":
                return sum(face in self.faces for face in roll)
            case "distinct":
                return len(set(roll))
        return {"sum": sum(roll), "max": max(roll), "min": min(roll), "product": prod(roll)}[
            self.kind
        ]


SUM, MAX, MIN = Statistic("sum", "sum"), Statistic("max", "max"), Statistic("min", "min")
PRODUCT = Statistic("product", "product")
DISTINCT = Statistic("distinct", "number of different faces")
Values = Mapping[Statistic, int]


@dataclass(frozen=True)
class Arithmetic:
    left: "Quantity"
    sign: str
    right: "Quantity"


Quantity = int | Statistic | Arithmetic


@dataclass(frozen=True)
class Comparison:
    left: Quantity
    relation: str
    right: Quantity
    words: str = ""  # its everyday name, such as doubles


@dataclass(frozen=True)
class Property:
    quantity: Quantity
    name: Literal["even", "odd", "prime", "a multiple of", "one of"]
    numbers: tuple[int, ...] = ()


@dataclass(frozen=True)
class Not:
    event: "Event"


@dataclass(frozen=True)
class Joined:
    word: Literal["and", "or"]
    events: "tuple[Event, ...]"


Event = Comparison | Property | Not | Joined

SIGNS = {"+": operator.add, "−": operator.sub, "×": operator.mul}
RELATIONS = {
    "<": operator.lt,
    "≤": operator.le,
    "=": operator.eq,
    "≠": operator.ne,
    "≥": operator.ge,
    ">": operator.gt,
}
OPPOSITES = {"<": "≥", "≤": ">", "=": "≠", "≠": "=", "≥": "<", ">": "≤"}


def amount(quantity: Quantity, values: Values) -> int:
    if isinstance(quantity, Arithmetic):
        return int(
            SIGNS[quantity.sign](amount(quantity.left, values), amount(quantity.right, values))
        )
    return quantity if isinstance(quantity, int) else values[quantity]


def holds(event: Event, values: Values) -> bool:
    match event:
        case Comparison(left, relation, right):
            return bool(RELATIONS[relation](amount(left, values), amount(right, values)))
        case Property(quantity):
            return _has(event, amount(quantity, values))
        case Not(inner):
            return not holds(inner, values)
        case Joined(word, events):
            return (all if word == "and" else any)(holds(inner, values) for inner in events)


def _has(wanted: Property, value: int) -> bool:
    match wanted.name:
        case "even" | "odd":
            return value % 2 == (wanted.name == "odd")
        case "prime" if value > 10**18:
            raise InputError("Only numbers up to 10^18 can be tested for being prime.")
        case "prime":
            return bool(isprime(value))
        case "a multiple of":
            return value % wanted.numbers[0] == 0 if wanted.numbers[0] else value == 0
        case "one of":
            return value in wanted.numbers


def opposite(event: Event) -> Event:
    if isinstance(event, Comparison) and not event.words:
        return Comparison(event.left, OPPOSITES[event.relation], event.right)
    return event.event if isinstance(event, Not) else Not(event)


def pieces(whole: Event | Quantity) -> Iterator[Event | Quantity]:
    """Everything in an event, from the outside in."""
    yield whole
    match whole:
        case Comparison(left, _, right) | Arithmetic(left, _, right):
            inner: tuple[Event | Quantity, ...] = (left, right)
        case Property(only) | Not(only):
            inner = (only,)
        case Joined(_, events):
            inner = events
        case _:
            inner = ()
    for piece in inner:
        yield from pieces(piece)


def measures(*events: Event) -> tuple[Statistic, ...]:
    found = (piece for event in events for piece in pieces(event) if isinstance(piece, Statistic))
    return tuple(dict.fromkeys(found))


def described(whole: Event | Quantity) -> str:
    match whole:
        case Statistic(_, name):
            return name
        case Arithmetic(left, sign, right):
            first = _within(left) if sign == "×" else described(left)
            return f"{first} {sign} {_within(right)}"
        case Comparison(left, relation, right, words):
            return words or f"{described(left)} {relation} {described(right)}"
        case Property(quantity, name, numbers):
            return f"{described(quantity)} is {name} {', '.join(map(str, numbers))}".strip()
        case Not(inner):
            return f"not ({described(inner)})"
        case Joined(word, events):
            return f" {word} ".join(map(_within, events))
    return str(whole)


def _within(part: Event | Quantity) -> str:
    return f"({described(part)})" if isinstance(part, Arithmetic | Joined) else described(part)
