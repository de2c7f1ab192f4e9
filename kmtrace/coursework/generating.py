"""Generating exercise files at random, from a seed and an order that says what is wanted."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from kmtrace.coursework.exercise import blaming
from kmtrace.coursework.loading import VERSION
from kmtrace.errors import InputError
from kmtrace.framework.maker import Order
from kmtrace.framework.options import Option, Role
from kmtrace.framework.random_search import Draw
from kmtrace.framework.statements import STANDARDIZE
from kmtrace.math import warm_up
from kmtrace.methods.registry import NAMES, method_named
from kmtrace.words import printable

MOST_REPEATS = 50  # in a row, before we accept that an order has no more variants

MAKERS = {name: maker for name in NAMES if (maker := method_named(name).maker())}
MAKERS["math"] = warm_up.MAKER  # one part of each kind


def rules_of(kind: str) -> list[Option]:
    """Return the method's own options that an order may set, such as its metric.

    Z-scores are left out, because nobody can work with them by hand.
    """
    taken = [option.name for option in (*MAKERS[kind].options, STANDARDIZE)]
    return [
        option
        for option in method_options(kind)
        if option.role is Role.RULE and not option.kind.is_about_rows and option.name not in taken
    ]


def method_options(kind: str) -> tuple[Option, ...]:
    """Return all the options of the method that this kind of exercise is on; none for a warm-up."""
    return method_named(kind).options if kind in NAMES else ()


def order_for(kind: str, **settings: Any) -> Order:
    """Return a request to generate an exercise of this kind, with defaults for missing options.

    `settings` holds options of the generator, and rules of the method. The rules are parsed here.
    """
    wishes = {option.name: option.default for option in MAKERS[kind].options}
    known_rules = {option.name: option.kind for option in rules_of(kind)}
    rules = {}
    for name, value in sorted(settings.items()):
        if name in wishes:
            wishes[name] = value
        elif name in known_rules:
            with blaming(f"'{name}'"):
                rules[name] = known_rules[name].read(value)
        elif any(option.name == name for option in method_options(kind)):
            raise InputError(
                f"'{name}' cannot be set here: a generated exercise has its own data and start, "
                "in small numbers that are worked as they stand."
            )
        else:
            raise InputError(f"'{name}' has no meaning for a {kind} exercise.")
    return Order(kind, wishes, rules)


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

    JSON and TOML write numbers, text and lists alike. A dict becomes an inline table.
    """
    if isinstance(value, dict):
        pairs = (f"{_toml_key(key)} = {_toml_value(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[" + ", ".join(map(_toml_value, value)) + "]"
    text = json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")
    if len(text) > 75 and isinstance(value, list):
        return "[\n" + "".join(f"    {_toml_value(row)},\n" for row in value) + "]"
    return text


def _toml_key(key: str) -> str:
    """Return a table's key as TOML, in quotes if it is more than one plain word."""
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml_value(key)
