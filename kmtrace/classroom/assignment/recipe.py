"""A recipe: an exercise in which some parts are drawn afresh for each student."""

import hashlib
import json
import os
from dataclasses import dataclass
from itertools import chain
from typing import Any

from kmtrace.coursework.exercise import blaming
from kmtrace.coursework.generating import MAKERS, MOST_REPEATS, as_toml, order_for
from kmtrace.coursework.keys import OF_ANY_PART, keys_of
from kmtrace.coursework.loading import VERSION, inherited, open_exercise_file, read_toml, spelt
from kmtrace.engine.exact import typed
from kmtrace.errors import InputError
from kmtrace.files import read_within
from kmtrace.framework.maker import Keys, Order
from kmtrace.framework.method import Method
from kmtrace.framework.options import Choice
from kmtrace.framework.random_search import Draw
from kmtrace.framework.task import AboutRows
from kmtrace.words import find_name

MOST_MEGABYTES = 20  # of a table, which every student gets a copy of
WORDING = ("title", "question", "marks", "asks")  # keys that leave a problem as it is
_FOR_A_DRAWN_PART = (*WORDING, "ties", "one_based")


@dataclass(frozen=True)
class Drawn:
    """A part that says `generate`."""

    order: Order
    seed: str
    keys: Keys  # that each variant takes as they are

    def parts(self, seed: str) -> list[Keys]:
        """One, unless the kind makes several. Those share the marks."""
        maker = MAKERS[self.order.kind]
        made = maker.make(self.order, Draw(f"{self.seed} {seed}"))
        if "part" not in made:
            shorter = {"question": made["question"].partition(". ")[0] + "."}
            made |= shorter if "asks" in self.keys else {}
            return [{"title": maker.title} | made | self.keys]
        keys = {key: value for key, value in self.keys.items() if key != "title"}
        if "marks" in keys:
            keys["marks"] = str(typed(OF_ANY_PART["marks"].read(keys["marks"])) / len(made["part"]))
        return [part | keys for part in made["part"]]


class Recipe:
    def __init__(self, argument: str) -> None:
        text, path = open_exercise_file(argument)
        with blaming(argument):
            top, tables = read_toml(text)
        top = _lower(top)
        self.name, self.path = argument, path
        self.heading = {"title": top.pop("title", path.stem), "question": top.pop("question", "")}
        self.files: dict[str, bytes] = {}  # tables that go with each exercise, by their names there
        self.parts: list[Drawn | Keys] = []

        for_all = {key: top[key] for key in _FOR_A_DRAWN_PART if key in top}
        for_drawn, for_fixed = (top, for_all) if "generate" in top else (for_all, top)
        used = set(for_drawn)
        for number, table in enumerate(map(_lower, tables), 1):
            place = f"{argument}, part {number}" if len(tables) > 1 else argument
            if "generate" in table or ("generate" in top and "kind" not in table):
                with blaming(place):
                    self.parts.append(self._drawn(for_drawn | table, number))
            else:
                method, keys = inherited(spelt(table, place), spelt(for_fixed, argument), place)
                self.parts.append(self._fixed(method, {k: x.value for k, x in keys.items()}))
                used |= keys_of(method).keys()
        for key in spelt(for_fixed, argument).keys() - used:
            raise InputError(f"{argument}, key '{key}': no part takes it from the top.")

    @property
    def code(self) -> str:
        """Tells this assignment's sheets from another's. New wording or marks leave it alone."""
        problems = [
            (part.order.kind, part.order.wishes, part.seed)
            if isinstance(part, Drawn)
            else problem(part)
            for part in self.parts
        ]
        return _digest([self.heading["title"], problems])

    @property
    def digest(self) -> str:
        """Any change that a student could see changes it."""
        keys = [part.keys if isinstance(part, Drawn) else part for part in self.parts]
        tables = [hashlib.sha256(table).hexdigest() for table in self.files.values()]
        return _digest([self.code, self.heading, keys, tables])

    def exercise_for(self, student: str, taken: set[str]) -> str:
        """Its text. It depends on other students only where a draw repeats a problem in `taken`."""
        parts = [
            _fresh(part, student, taken) if isinstance(part, Drawn) else [part]
            for part in self.parts
        ]
        heading = {key: value for key, value in self.heading.items() if value}
        return as_toml({"version": VERSION, **heading, "part": [*chain(*parts)]})

    def _drawn(self, keys: Keys, number: int) -> Drawn:
        with blaming("key 'generate'"):
            kind = Choice(MAKERS).read(keys.pop("generate"))
        options = {option.name: option for option in MAKERS[kind].options}
        known, wishes = [*options, "seed", *_FOR_A_DRAWN_PART], {}
        for key in [key for key in keys if key in options or key not in known]:
            with blaming(f'with generate = "{kind}"'):
                find_name(key, known, "key")
            with blaming(f"key '{key}'"):
                wishes[key] = options[key].kind.read(keys.pop(key))
        seed = f"{keys.pop('seed', '')} {self.heading['title']} {number}"
        return Drawn(order_for(kind, **wishes), seed, keys)

    def _fixed(self, method: Method, keys: Keys) -> Keys:
        """With the name that each of its files has beside a student's exercise."""
        for key, value in keys.items():
            path = self.path.parent / str(value)
            if isinstance(keys_of(method)[key], AboutRows) and os.path.isfile(path):  # noqa: PTH113
                content, keys[key] = read_within(path, MOST_MEGABYTES, "a class's table"), path.name
                if self.files.setdefault(path.name, content) != content:
                    raise InputError(f"{self.name}: two of its tables are named {path.name}.")
        return keys


def problem(part: Keys) -> Keys:
    return {key: value for key, value in part.items() if key not in WORDING}


def _fresh(part: Drawn, student: str, taken: set[str]) -> list[Keys]:
    for draw in range(MOST_REPEATS):
        parts = part.parts(f"{student} {draw}")
        if (key := _digest(list(map(problem, parts)))) not in taken:
            taken.add(key)
            return parts
    raise InputError(
        f"There are too few different {part.order.kind} exercises. Ask for more points."
    )


def _lower(table: Keys) -> Keys:
    return {key.lower().replace("-", "_"): value for key, value in table.items()}


def _digest(value: Any) -> str:
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12]
