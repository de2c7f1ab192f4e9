"""Generating exercise files at random, from a seed and an order that says what is wanted."""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any

from kmtrace.coursework.loading import VERSION
from kmtrace.errors import InputError
from kmtrace.framework.maker import Order
from kmtrace.framework.random_search import Draw
from kmtrace.math import warm_up
from kmtrace.methods.registry import NAMES, method_named
from kmtrace.words import printable

MOST_REPEATS = 50  # in a row, before we accept that an order has no more variants

MAKERS = {name: maker for name in NAMES if (maker := method_named(name).maker())}
MAKERS["math"] = warm_up.MAKER  # one part of each kind


def order_for(kind: str, **wishes: Any) -> Order:
    """Return a request to generate an exercise of this kind, with defaults for missing options."""
    options = {option.name: option.default for option in MAKERS[kind].options}
    if unknown := wishes.keys() - options:
        name = next(iter(unknown))
        raise InputError(f"'{name}' has no meaning for a {kind} exercise.")
    return Order(kind, options | wishes)


def generate(order: Order, seed: str) -> str:
    """Return the TOML text of a random exercise that meets the order.

    The same order and seed give the same text on any machine.
    """
    maker = MAKERS[order.kind]
    heading = {"version": VERSION, "title": f"{maker.title}, variant {printable(seed.strip())}"}
    return as_toml(heading | maker.make(order, Draw(seed.strip())))


def variants(order: Order, seed: str) -> Iterator[tuple[str, str]]:
    """Yield (seed, TOML text) for one different exercise after another, derived from this seed.

    Raise InputError once the order seems to have no more different exercises.
    """
    seen: set[str] = set()
    repeats = 0
    for number in count(1):
        own_seed = f"{seed.strip()}-{number}"
        text = generate(order, own_seed)
        if (problem := text.partition("\nquestion")[2]) not in seen:
            seen.add(problem)
            repeats = 0
            yield own_seed, text
        else:
            repeats += 1
            if repeats == MOST_REPEATS:
                raise InputError(f"This order has only about {len(seen):,} different exercises.")


def as_toml(keys: dict[str, Any]) -> str:
    """Return an exercise's keys as TOML text, with a [[part]] table for each of its parts."""
    lines = [f"{key} = {_toml_value(value)}\n" for key, value in keys.items() if key != "part"]
    return "".join(lines + [f"\n[[part]]\n{as_toml(part)}" for part in keys.get("part", [])])


def _toml_value(value: Any) -> str:
    """Return a value as TOML, with a long list broken into a line for each item.

    Our values are numbers, text and lists, which JSON and TOML write alike.
    """
    text = json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")
    if len(text) > 75 and isinstance(value, list):
        return "[\n" + "".join(f"    {_toml_value(row)},\n" for row in value) + "]"
    return text
