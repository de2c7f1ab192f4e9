"""A recipe: an exercise in which some parts are drawn afresh for each student."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kmtrace.classroom.assignment.dividing import divided
from kmtrace.classroom.assignment.likeness import EarlierVersions
from kmtrace.coursework import Exercise
from kmtrace.coursework.exercise import blaming
from kmtrace.coursework.generating import (
    MAKERS,
    MOST_REPEATS,
    as_toml,
    method_options,
    order_for,
    rules_of,
)
from kmtrace.coursework.keys import aliases, keys_of
from kmtrace.coursework.loading import (
    VERSION,
    inherit_keys,
    normalized_keys,
    open_exercise_file,
    read_toml,
)
from kmtrace.engine.exact import typed
from kmtrace.errors import InputError
from kmtrace.files import read_within
from kmtrace.framework.maker import Keys, Order
from kmtrace.framework.method import Method
from kmtrace.framework.options import Amount, Choice
from kmtrace.framework.random_search import Draw
from kmtrace.framework.task import AboutRows
from kmtrace.methods.registry import method_named
from kmtrace.words import find_name, listing

MOST_MEGABYTES = 20  # of a table, which every student gets a copy of
MOST_COMPARED = 12  # draws, in looking for one that repeats no answer of an earlier version
# The keys that leave a problem as it is.
WORDING = ("title", "question", "scheme", "marks", "asks")
_FOR_A_DRAWN_PART = (*WORDING, "ties", "one_based")


@dataclass(frozen=True)
class GeneratedPart:
    """A part of a recipe that says `generate`, and so is drawn at random for each student."""

    order: Order
    seed: str
    keys: Keys  # that each variant takes as they are

    def parts(self, seed: str, is_exam: bool = False) -> list[Keys]:
        """Draw one variant from this seed, and return the keys of each exercise part in it.

        Most kinds make one part. Where a kind makes several, they share the marks: in an exam,
        in round numbers.
        """
        maker = MAKERS[self.order.kind]
        made = maker.make(self.order, Draw(f"{self.seed} {seed}"))
        if "part" not in made:
            return [{"title": maker.title} | made | self.keys]
        keys = {key: value for key, value in self.keys.items() if key != "title"}
        parts = [part | keys for part in made["part"]]
        if "marks" in keys:
            with blaming("key 'marks'"):
                shares = _share_marks(keys["marks"], parts, is_exam)
                for part, marks in zip(parts, shares, strict=True):
                    part["marks"] = marks
        return parts

    @property
    def problem(self) -> tuple[object, ...]:
        """The settings of this part of a recipe that decide which problem each student gets.

        Rules are listed only if there are any, so that class folders from before them keep their
        codes.
        """
        order = self.order
        return order.kind, order.wishes, self.seed, *([order.rules] if order.rules else [])


class Recipe:
    """A parsed exercise file whose parts are each fixed, or drawn at random for each student."""

    def __init__(self, argument: str) -> None:
        text, path = open_exercise_file(argument)
        with blaming(argument):
            top, tables = read_toml(text)
        top = _normalize_keys(top)
        self.name, self.path = argument, path
        self.heading = {"title": top.pop("title", path.stem), "question": top.pop("question", "")}
        self.files: dict[str, bytes] = {}  # tables that go with each exercise, by their names there
        self.parts: list[GeneratedPart | Keys] = []

        for_all = {key: top[key] for key in _FOR_A_DRAWN_PART if key in top}
        for_drawn, for_fixed = (top, for_all) if "generate" in top else (for_all, top)
        used = set(for_drawn)
        for number, table in enumerate(map(_normalize_keys, tables), 1):
            place = f"{argument}, part {number}" if len(tables) > 1 else argument
            if "generate" in table or ("generate" in top and "kind" not in table):
                with blaming(place):
                    self.parts.append(self._generated_part(for_drawn | table, number))
            else:
                method, keys = inherit_keys(
                    normalized_keys(table, place), normalized_keys(for_fixed, argument), place
                )
                self.parts.append(self._fixed_part(method, {k: x.value for k, x in keys.items()}))
                used |= keys_of(method).keys()
        others = {key: value for key, value in for_fixed.items() if key not in used}
        if unused := normalized_keys(others, argument).keys() - used:
            key = next(iter(unused))
            raise InputError(f"{argument}, key '{key}': no part takes it from the top.")

    @property
    def code(self) -> str:
        """A short hash that tells this assignment's answer sheets from another's.

        A change to the questions' wording or marks does not change it.
        """
        problems = [
            part.problem if isinstance(part, GeneratedPart) else without_wording(part)
            for part in self.parts
        ]
        return _digest([self.heading["title"], problems])

    @property
    def digest(self) -> str:
        """A short hash of the recipe, which changes with anything that a student could see."""
        keys = [part.keys if isinstance(part, GeneratedPart) else part for part in self.parts]
        tables = [hashlib.sha256(table).hexdigest() for table in self.files.values()]
        return _digest([self.code, self.heading, keys, tables])

    @contextmanager
    def tables_on_disk(self) -> Iterator[Path]:
        """Provide a temporary folder with the tables' files, for reading an exercise."""
        with TemporaryDirectory(prefix="kmtrace-") as folder:
            for name, content in self.files.items():
                Path(folder, name).write_bytes(content)
            yield Path(folder)

    def exercise_for(
        self, student: str, taken: set[str], is_exam: bool = False, unlike: Iterable[Exercise] = ()
    ) -> str:
        """Return the TOML text of this student's own exercise.

        `taken` holds a hash of each problem that was given out, and gains the new ones. The text
        depends on other students only where a draw repeats one of those. The key `scheme`
        may give answers away, so only an exam's files, which no student gets, keep it.
        `unlike` holds an exam's earlier versions, whose numeric answers are avoided if possible.
        """
        earlier = EarlierVersions(unlike, self.name)
        parts = [
            _draw_unused(part, student, taken, earlier, is_exam)
            if isinstance(part, GeneratedPart)
            else [part]
            for part in self.parts
        ]
        heading = {key: value for key, value in self.heading.items() if value}
        tables = [
            {key: value for key, value in part.items() if is_exam or key != "scheme"}
            for part in chain(*parts)
        ]
        return as_toml({"version": VERSION, **heading, "part": tables})

    def _generated_part(self, keys: Keys, number: int) -> GeneratedPart:
        """Parse the keys of a part that says `generate`. `number` is its place in the recipe."""
        with blaming("key 'generate'"):
            kind = Choice(MAKERS).read(keys.pop("generate"))
        options = {option.name: option for option in MAKERS[kind].options}
        known = [*options, *(rule.name for rule in rules_of(kind)), "seed", *_FOR_A_DRAWN_PART]
        of_method = [option.name for option in method_options(kind)]
        settings = {}
        for key in [key for key in keys if key not in ("seed", *_FOR_A_DRAWN_PART)]:
            name, value = aliases().get(key, key), keys.pop(key)
            if name not in of_method:  # `order_for` reads those, or says why it cannot take them
                with blaming(f'with generate = "{kind}"'):
                    find_name(name, known, "key")
            with blaming(f"key '{key}'"):
                if name in settings:
                    raise InputError("it is given twice.")
                settings[name] = options[name].kind.read(value) if name in options else value
        seed = f"{keys.pop('seed', '')} {self.heading['title']} {number}"
        return GeneratedPart(order_for(kind, **settings), seed, keys)

    def _fixed_part(self, method: Method, keys: Keys) -> Keys:
        """Return the keys of a part that is the same for everyone, and load its tables' files.

        The files are added to `self.files`, and each path becomes the bare name that the file has
        beside a student's exercise.
        """
        for key, value in keys.items():
            path = self.path.parent / str(value)
            if isinstance(keys_of(method)[key], AboutRows) and os.path.isfile(path):  # noqa: PTH113
                content = read_within(path, MOST_MEGABYTES, "a class's table")
                keys[key] = path.name
                if self.files.setdefault(path.name, content) != content:
                    raise InputError(f"{self.name}: two of its tables are named {path.name}.")
        return keys


def without_wording(part: Keys) -> Keys:
    """Return a part's keys without its wording, its marks and its asks: the problem alone."""
    return {key: value for key, value in part.items() if key not in WORDING}


def _share_marks(marks: object, parts: list[Keys], is_exam: bool) -> list[str]:
    """Return each part's marks: an even share of a number, or its own topic's from a table."""
    if not isinstance(marks, dict):
        total, size = typed(Amount().read(marks)), len(parts)
        return list(map(str, divided(total, [1] * size) if is_exam else [total / size] * size))
    topics = [method_named(part["kind"]).topics[0] for part in parts]
    marks = _normalize_keys(marks)
    if marks.keys() != set(topics):
        raise InputError(f"give a number for each of {listing(topics)}, and for nothing else.")
    return [str(typed(Amount().read(marks[topic]))) for topic in topics]


def _draw_unused(
    part: GeneratedPart, student: str, taken: set[str], earlier: EarlierVersions, is_exam: bool
) -> list[Keys]:
    """Draw a variant for this student whose hash is not in `taken`, and add its hash there.

    It is the first that repeats no answer of the `earlier` versions, or else the best of a few.
    """
    unused: list[tuple[list[int], str, list[Keys]]] = []  # each one's repeats, hash and parts
    for draw in range(MOST_REPEATS):
        try:
            parts = part.parts(f"{student} {draw}", is_exam)
        except InputError:
            if unused:  # a hard order fails with some seeds, and we have a variant already
                break
            raise
        if (key := _digest(list(map(without_wording, parts)))) not in taken:
            repeats = earlier.repeats(parts)
            unused.append((repeats, key, parts))
            if not repeats or len(unused) == MOST_COMPARED:
                break
    if not unused:
        raise InputError(
            f"There are too few different {part.order.kind} exercises. Ask for more points."
        )
    _, key, parts = min(unused, key=itemgetter(0))
    taken.add(key)
    return parts


def _normalize_keys(table: Keys) -> Keys:
    """Return a TOML table with its keys in lower case, and with _ in place of -."""
    return {key.lower().replace("-", "_"): value for key, value in table.items()}


def _digest(value: Any) -> str:
    """Return 12 hexadecimal digits of the SHA-256 hash of a value's JSON."""
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12]
