"""From an exercise file to an Exercise. docs/exercises.md gives the format."""

import os
import re
import tomllib
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from kmtrace.bundled import bundled_files
from kmtrace.coursework.exercise import Exercise, Part, blaming
from kmtrace.coursework.inputs import Inputs, OwnTables
from kmtrace.coursework.keys import COMMON_KEYS, READING, keys_of, standard_key, table_keys
from kmtrace.engine.exact import typed
from kmtrace.errors import InputError
from kmtrace.explain.story import Notation
from kmtrace.files import read_within
from kmtrace.framework.method import Method
from kmtrace.framework.questions.asks import Asks
from kmtrace.methods.registry import NAMES, method_named
from kmtrace.tables.sources import decode
from kmtrace.words import find_name, listing, quoted

VERSION = 1
FIRST_EXERCISE = "first-steps"
MOST_MEGABYTES = 2
MOST_PARTS = 200


class KeyValue(NamedTuple):
    """The value of a key in an exercise file, with where it was written."""

    value: Any
    place: str  # for messages


Keys = dict[str, KeyValue]


def bundled_exercises() -> dict[str, Path]:
    """Return the path of each exercise that comes with kmtrace, by its name.

    The one to begin with is first, then the courses' own, and then the rest.
    """
    found = bundled_files("exercises", ".toml")
    order = sorted(found, key=lambda name: (name != FIRST_EXERCISE, not name.startswith("hw")))
    return {name: found[name] for name in order}


def lesson_of(path: Path) -> str:
    """Return the line that says what a bundled exercise teaches, without reading its tables."""
    return str(tomllib.loads(path.read_text("utf-8"))["teaches"])


def load_exercise(argument: str, swap: OwnTables | None = None) -> Exercise:
    """Read a file or a bundled exercise. `swap` puts the user's tables in place of its own."""
    text, path = open_exercise_file(argument)
    exercise = parse_exercise(text, argument, path.parent, swap)
    return replace(exercise, name=path.stem, files=(str(path), *exercise.files))


def open_exercise_file(argument: str) -> tuple[str, Path]:
    """Return the text and the path of an exercise, given a file's name or a bundled name."""
    path, known = Path(argument), bundled_exercises()
    if not os.path.exists(argument) or (argument in known and path.is_dir()):  # noqa: PTH110
        if path.suffix or os.sep in argument:
            raise InputError(f"There is no file {quoted(argument, most=200)}.")
        path = list(known.values())[find_name(argument, known, "bundled exercise")]
    content = read_within(path, MOST_MEGABYTES, "an exercise. Keep large data in a file of its own")
    return decode(content, argument), path


def parse_exercise(
    text: str, name: str, folder: Path | None = None, swap: OwnTables | None = None
) -> Exercise:
    """Parse and validate the TOML text of an exercise, and read its tables.

    `name` is what messages call it. Files that the text names are looked for in `folder`.
    """
    with blaming(name):
        top, tables = read_toml(text)
    kinds = {table["kind"] for table in (top, *tables) if table.get("kind") in NAMES}
    shared = normalized_keys(top, name, kinds)
    title = shared.pop("title", KeyValue(Path(name).stem, name)).value
    question = shared.pop("question", KeyValue("", name)).value
    shared.pop("teaches", None)
    inputs = Inputs(folder, swap or OwnTables())

    parts: list[Part] = []
    for number, table in enumerate(tables, 1):
        place = f"{name}, part {number}" if tables != [{}] else name
        own = {"title": KeyValue(f"Part {number}" if len(tables) > 1 else title, place)}
        own |= normalized_keys(table, place, kinds)
        if len(tables) == 1 and question:  # so a lone prose part needs no question of its own
            own.setdefault("question", KeyValue("", place))
        parts.append(_parse_part(own, shared, place, inputs, parts))
    for key in shared:
        if not any(key in keys_of(part.method) for part in parts):
            raise InputError(f"{name}, key '{key}': it has no meaning for {parts[0].method.name}.")
    with blaming(name):
        inputs.check_swap_was_used()
    return Exercise(name, title, question.strip(), tuple(parts), tuple(inputs.files))


def read_toml(text: str) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Parse an exercise's TOML, and return its top-level keys and the keys of each [[part]]."""
    try:
        top = tomllib.loads(re.sub(r"\r\n?", "\n", text).replace("\u00a0", " "))
    except (ValueError, RecursionError) as error:
        message = f"this is not valid TOML: {error}."
        if any(mark in text for mark in "“”"):
            message += " Type straight quotes, not curly ones."
        if re.search(r"[\[,=] *-?\d+/\d", text):
            message += ' Put a fraction in quotes: "1/3".'
        raise InputError(message) from error
    version = top.pop("version", VERSION)
    if version != VERSION:
        raise InputError(
            f"its version is {version!r}, and this kmtrace reads version {VERSION}. Upgrade "
            "kmtrace."
        )
    tables = top.pop("part", [{}])
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        raise InputError("start each part with the line [[part]], in double brackets.")
    if len(tables) > MOST_PARTS:
        raise InputError(f"it has more than {MOST_PARTS} parts.")
    return top, tables


def normalized_keys(table: dict[str, Any], place: str, kinds: Collection[str] = ()) -> Keys:
    """Return a TOML table with each key in its standard spelling. Refuse an unknown key.

    So max-iter and Max_Iter both become max_iter. The values of the keys that any part may have are
    parsed too. `kinds` are the methods that the file is known to use.
    """
    keys = {}
    for as_typed, value in table.items():
        with blaming(place):
            if as_typed.lower() in ("part", "parts", "questions"):
                raise InputError("start each part with the line [[part]].")
            if as_typed.lower() == "generate":
                raise InputError("with 'generate' it is a recipe. Give it to kmtrace assign.")
            key = standard_key(as_typed, kinds)
        with blaming(f"{place}, key '{key}'"):
            if key in keys:
                raise InputError("it is given twice.")
            keys[key] = KeyValue(
                COMMON_KEYS[key].read(value) if key in COMMON_KEYS else value, place
            )
    return keys


def inherit_keys(own: Keys, top: Keys, place: str) -> tuple[Method, Keys]:
    """Return a part's method, and its own keys with those that it takes from the top of the file.

    It takes the keys that suit its kind and that it lacks.
    """
    if "kind" not in top | own:
        raise InputError(f"{place}: the key 'kind' is missing. It is {listing(NAMES, last='or')}.")
    method = method_named((top | own)["kind"].value)
    kinds, tables = keys_of(method), table_keys(method)
    if unknown := own.keys() - kinds:
        key = next(iter(unknown))
        raise InputError(f"{place}, key '{key}': it has no meaning for {method.name}.")
    not_passed_on = (*tables, "names", *READING) if any(key in own for key in tables) else ()
    return method, {key: top[key] for key in top if key in kinds and key not in not_passed_on} | own


def _parse_part(own: Keys, top: Keys, place: str, inputs: Inputs, earlier: list[Part]) -> Part:
    """Build a Part from its own keys and the file's top-level keys, and read its table."""
    method, given = inherit_keys(own, top, place)
    kinds, tables = keys_of(method), table_keys(method)
    has_own_table = any(key in own for key in tables)
    required = [option.name for option in method.options if option.is_required]
    if method.needs_table and not any(key in given for key in tables):
        required += tables[:1]
    if method.is_prose:
        required += ["question", "marks"]
    for key in required:
        if key not in given:
            raise InputError(f"{place}: the key '{key}' is missing.")

    follows = _take_followed_part(method, given, earlier)
    keys = {}
    for key, (value, where) in given.items():
        with blaming(f"{where}, key '{key}'"):
            keys[key] = kinds[key].read(value)
    part = Part(
        method,
        {option.name: keys[option.name] for option in method.options if option.name in keys},
        notation=Notation(keys.get("one_based", False)),
        any_tie=keys.get("ties", "any") == "any",
        title=keys["title"],
        question=keys.get("question", "").strip(),
        scheme=keys.get("scheme", "").strip(),
        asks=keys.get("asks"),
        follows=follows,
        place=place,
    )
    if "marks" in keys:
        with blaming(f"{given['marks'].place}, key 'marks'"):
            part = _with_marks(part, keys["marks"])
    return inputs.fill(part, keys, may_swap=not has_own_table) if tables else part


def _with_marks(part: Part, marks: float | dict[str, float]) -> Part:
    """Return the part with its marks: one number, or a table that also says what is asked."""
    if not isinstance(marks, dict):
        return replace(part, marks=typed(marks))
    steps = Asks(part.method.topics).read(list(marks))
    if len(steps) < len(marks):
        raise InputError("it names a step twice.")
    by_step = dict(zip(steps, map(typed, marks.values()), strict=True))
    asks = part.asks or steps
    for step in (*asks, *steps):
        has_marks = any(key.pays_for(*step) for key in steps)
        if not (has_marks and any(step.covers(*wish) for wish in asks)):
            raise InputError(f"'{step}' must be in both 'asks' and 'marks'. Or leave out 'asks'.")
    return replace(part, asks=asks, marks=sum(by_step.values(), Fraction(0)), marks_by_step=by_step)


def _take_followed_part(method: Method, given: Keys, earlier: list[Part]) -> Part | None:
    """Return the earlier part whose result a key asks for in place of a value, or None.

    That key is removed from `given`.
    """
    for option in method.options:
        value, place = given.get(option.name, KeyValue(None, ""))
        if option.from_part and str(value).lower() == option.from_part:
            del given[option.name]
            for part in reversed(earlier):
                if part.method.name == option.from_part:
                    return part
            raise InputError(
                f"{place}, key '{option.name}': no {option.from_part} part comes before this one."
            )
    return None
