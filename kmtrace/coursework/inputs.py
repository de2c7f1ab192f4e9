"""The tables of an exercise: typed into it, in files beside it, bundled, or swapped in."""

import json
import os
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from kmtrace.coursework.exercise import Part, blaming
from kmtrace.coursework.keys import READING, table_keys
from kmtrace.errors import InputError
from kmtrace.framework.options import Role
from kmtrace.framework.task import Sources, pose
from kmtrace.tables import Dataset, Need, ReadOptions, read_table
from kmtrace.tables.questions import Answer, Question
from kmtrace.tables.sources import bundled
from kmtrace.words import listing


@dataclass(frozen=True)
class OwnTables:
    """The user's own tables, for the parts that use the exercise's main data."""

    data: str | None = None
    centroids: str | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)


class Argument(str):
    """A table that the user named, and so is not looked for beside the exercise."""


class Inputs(Sources):
    is_trusted = True  # its author has seen what was read, and its students can do nothing

    def __init__(self, folder: Path | None, swap: OwnTables) -> None:
        self._folder, self._swap = folder, swap
        self._swapped: set[str] = set()
        self._read: dict[object, Dataset] = {}  # several parts often share a table
        self._place, self._table_key = "", ""  # of the part that is being filled
        self.files: list[str] = []

    def fill(self, part: Part, keys: dict[str, Any], may_swap: bool) -> Part:
        """The part with its table. `keys` are those that are not its method's options."""
        given = [key for key in table_keys(part.method) if key in keys]
        if len(given) > 1:
            both = listing((f"'{key}'" for key in given), last="or")
            raise InputError(f"{part.place}: give {both}, not both.")
        self._place, self._table_key = part.place, given[0] if given else "points"
        table, names = keys.get(self._table_key), keys.get("names")
        reading = ReadOptions(**{key: keys[key] for key in READING if key in keys})
        if may_swap and self._swap.data:
            table, names, reading = Argument(self._swap.data), None, self._swap.reading
            self._swapped.add("--data")
        if may_swap and self._swap.centroids:
            part = self._with_centroids(part, Argument(self._swap.centroids))
        return pose(part, table, reading, self, names)

    def check_swap_was_used(self) -> None:
        for option, given in (("--data", self._swap.data), ("--centroids", self._swap.centroids)):
            if given and option not in self._swapped:
                raise InputError(f"it has no table that {option} could replace.")

    def _with_centroids(self, part: Part, centroids: Argument) -> Part:
        roles = {option.name: option.role for option in part.method.options}
        if "centroids" not in roles:
            return part
        self._swapped.add("--centroids")
        starts = Role.START, Role.WITH_START
        rules = {name: value for name, value in part.settings.items() if roles[name] not in starts}
        return replace(part, settings=rules | {"centroids": centroids}, follows=None)

    def blaming(self, name: str) -> AbstractContextManager[None]:
        return blaming(f"{self._place}, key '{name}'")

    def locate(self, value: Any) -> str:
        self.files.append(source := self._argument(value))
        return source

    def read(self, value: Any, reading: ReadOptions, need: Need) -> Dataset:
        is_own, is_points = not isinstance(value, Argument), self._table_key == "points"
        reading = reading if is_points else replace(reading, taken_as=self._table_key)
        asked = self.locate(value), reading, replace(need, matrix=not is_points, trusting=is_own)
        if asked not in self._read:
            with self.blaming(self._table_key):
                try:
                    self._read[asked] = read_table(*asked)
                except Question as question:
                    text = question.message(_as_keys) if is_own else question
                    raise InputError(text) from question
        return self._read[asked]

    def _argument(self, value: Any) -> str:
        """A file's name counts from the exercise's folder, not the user's."""
        if isinstance(value, Argument):
            return str(value)
        if not isinstance(value, str):
            return _literal(value if isinstance(value, list) else [value])
        beside = str(self._folder / value) if self._folder else ""
        if os.path.isfile(beside):  # noqa: PTH113
            return beside
        if value in bundled():
            return str(bundled()[value])
        is_file_name = value == "-" or os.path.exists(value) or Path(value).suffix[1:].isalpha()  # noqa: PTH110
        return (beside or f"./{value}") if is_file_name and "\n" not in value else value


def _as_keys(answer: Answer) -> str:
    """Spell the reader's options as the keys of an exercise."""
    return " and ".join(f"{key} = {json.dumps(x, ensure_ascii=False)}" for key, x in answer.items())


def _literal(value: Any) -> str:
    return f"[{', '.join(map(_literal, value))}]" if isinstance(value, list) else str(value)
