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
    """The tables of --data and --centroids, which a user puts in place of an exercise's own."""

    data: str | None = None
    centroids: str | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)


class UserTable(str):
    """A table that the user named, and so is not looked for beside the exercise."""


class Inputs(Sources):
    """Finds and reads the tables of an exercise's parts, swapping in any that the user gave."""

    is_trusted = True  # an exercise's author has seen how it is read, and students cannot mend it

    def __init__(self, folder: Path | None, swap: OwnTables) -> None:
        self._folder, self._swap = folder, swap
        self._swapped: set[str] = set()
        self._read: dict[object, Dataset] = {}  # several parts often share a table
        self._place, self._table_key = "", ""  # of the part that is being filled
        self.files: list[str] = []

    def fill(self, part: Part, keys: dict[str, Any], may_swap: bool) -> Part:
        """Return the part with its table read in. `keys` are the part's keys in the file.

        If `may_swap`, the user's --data and --centroids take the place of the exercise's.
        """
        given = [key for key in table_keys(part.method) if key in keys]
        if len(given) > 1:
            both = listing((f"'{key}'" for key in given), last="or")
            raise InputError(f"{part.place}: give {both}, not both.")
        self._place = part.place
        self._table_key = given[0] if given else "points"
        table, names = keys.get(self._table_key), keys.get("names")
        reading = ReadOptions(**{key: keys[key] for key in READING if key in keys})
        if may_swap and self._swap.data:
            table = UserTable(self._swap.data)
            names = None
            reading = self._swap.reading
            self._swapped.add("--data")
        if may_swap and self._swap.centroids:
            part = self._with_centroids(part, UserTable(self._swap.centroids))
        return pose(part, table, reading, self, names)

    def check_swap_was_used(self) -> None:
        """Raise InputError if the user gave --data or --centroids, and no part used it."""
        for option, given in (("--data", self._swap.data), ("--centroids", self._swap.centroids)):
            if given and option not in self._swapped:
                raise InputError(f"it has no table that {option} could replace.")

    def _with_centroids(self, part: Part, centroids: UserTable) -> Part:
        """Return the part set to start from the user's centroids, if its method takes any."""
        roles = {option.name: option.role for option in part.method.options}
        if "centroids" not in roles:
            return part
        self._swapped.add("--centroids")
        starts = Role.START, Role.WITH_START
        rules = {name: value for name, value in part.settings.items() if roles[name] not in starts}
        return replace(part, settings=rules | {"centroids": centroids}, follows=None)

    def blaming(self, name: str) -> AbstractContextManager[None]:
        """Return a context that puts the current part and this key before any InputError."""
        return blaming(f"{self._place}, key '{name}'")

    def locate(self, value: Any) -> str:
        """Return the path or the literal table that a key's value means, and add it to `files`."""
        source = self._resolve(value)
        self.files.append(source)
        return source

    def read(self, value: Any, reading: ReadOptions, need: Need) -> Dataset:
        """Read the table that a key's value gives, or return it from the cache."""
        is_own = not isinstance(value, UserTable)
        is_points = self._table_key == "points"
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

    def _resolve(self, value: Any) -> str:
        """Return a key's value as the table reader takes it: a path, or a literal table.

        A file's name counts from the exercise's folder, not the user's.
        """
        if isinstance(value, UserTable):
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
    """Return options of the table reader as an exercise would write them: header = true."""
    return " and ".join(f"{key} = {json.dumps(x, ensure_ascii=False)}" for key, x in answer.items())


def _literal(value: Any) -> str:
    """Return a TOML value, such as a list of rows, as the text of a literal table."""
    return f"[{', '.join(map(_literal, value))}]" if isinstance(value, list) else str(value)
