"""Events on a roll of dice, and the measures of a roll, such as its sum, that they refer to."""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import prod
from typing import Literal

from sympy import isprime

from kmtrace.errors import InputError


@dataclass(frozen=True)
class Statistic:
    """A measure of a roll of dice, such as its sum, its maximum or its number of sixes.

    Each can be kept up to date as the dice are rolled one by one.
    """

    kind: Literal["sum", "max", "min", "product", "die", "count", "distinct"]
    name: str
    die: int = 0  # for the kind "die": which one, counting from 1
    faces: frozenset[int] = frozenset()  # for the kind "count": the faces that are counted

    def of(self, roll: tuple[int, ...]) -> int:
        """Return the value of this measure for a roll, which lists the face of each die."""
        match self.kind:
            case "die":
                return roll[self.die - 1]
            case "count":
                return sum(face in self.faces for face in roll)
            case "distinct":
                return len(set(roll))
        values = {"sum": sum(roll), "max": max(roll), "min": min(roll), "product": prod(roll)}
        return values[self.kind]


SUM, MAX, MIN = Statistic("sum", "sum"), Statistic("max", "max"), Statistic("min", "min")
PRODUCT = Statistic("product", "product")
DISTINCT = Statistic("distinct", "number of different faces")
Values = Mapping[Statistic, int]


@dataclass(frozen=True)
class Arithmetic:
    """A sum, difference or product of two quantities in a dice event, such as max − min."""

    left: "Quantity"
    sign: str
    right: "Quantity"


Quantity = int | Statistic | Arithmetic


@dataclass(frozen=True)
class Comparison:
    """The dice event that two quantities are in some relation, such as sum < 11."""

    left: Quantity
    relation: str
    right: Quantity
    words: str = ""  # its everyday name, such as doubles


@dataclass(frozen=True)
class Property:
    """The dice event that a quantity is even, odd, prime, a multiple of a number, or in a list."""

    quantity: Quantity
    name: Literal["even", "odd", "prime", "a multiple of", "one of"]
    numbers: tuple[int, ...] = ()


@dataclass(frozen=True)
class Not:
    """The event that another event does not happen."""

    event: "Event"


@dataclass(frozen=True)
class Joined:
    """The event that all ("and") or at least one ("or") of several events happen."""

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


def value_of(quantity: Quantity, values: Values) -> int:
    """Return the value of a quantity, such as max − min, given the values of a roll's measures."""
    if isinstance(quantity, Arithmetic):
        left, right = value_of(quantity.left, values), value_of(quantity.right, values)
        return int(SIGNS[quantity.sign](left, right))
    return quantity if isinstance(quantity, int) else values[quantity]


def holds(event: Event, values: Values) -> bool:
    """Return whether the event happens on a roll whose measures have these values."""
    match event:
        case Comparison(left, relation, right):
            return bool(RELATIONS[relation](value_of(left, values), value_of(right, values)))
        case Property(quantity):
            return _has_property(event, value_of(quantity, values))
        case Not(inner):
            return not holds(inner, values)
        case Joined(word, events):
            results = (holds(inner, values) for inner in events)
            return all(results) if word == "and" else any(results)


def _has_property(wanted: Property, value: int) -> bool:
    """Return whether a number has the property, such as being even or prime."""
    match wanted.name:
        case "even":
            return value % 2 == 0
        case "odd":
            return value % 2 == 1
        case "prime" if value > 10**18:
            raise InputError("Only numbers up to 10^18 can be tested for being prime.")
        case "prime":
            return bool(isprime(value))
        case "a multiple of":
            divisor = wanted.numbers[0]
            return value == 0 if divisor == 0 else value % divisor == 0
        case "one of":
            return value in wanted.numbers


def opposite(event: Event) -> Event:
    """Return the complement of an event, in a simple form: sum ≥ 11 for sum < 11."""
    if isinstance(event, Comparison) and not event.words:
        return Comparison(event.left, OPPOSITES[event.relation], event.right)
    return event.event if isinstance(event, Not) else Not(event)


def pieces(whole: Event | Quantity) -> Iterator[Event | Quantity]:
    """Yield an event or quantity, and then every event and quantity inside it, outermost first."""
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
    """Return the measures, such as the sum or the max, that these events refer to, once each."""
    found = (piece for event in events for piece in pieces(event) if isinstance(piece, Statistic))
    return tuple(dict.fromkeys(found))


def described(whole: Event | Quantity) -> str:
    """Return an event or quantity as text for a reader, such as 'sum < 11 and die 1 is even'."""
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
    """Return a part of an event as text, in brackets if it has an operator or an 'and' or 'or'."""
    return f"({described(part)})" if isinstance(part, Arithmetic | Joined) else described(part)
