"""One problem for one method: its table and its settings, read and checked.

A command, an exercise and a form all pose their problems here.
"""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from kmtrace.engine.points import as_names
from kmtrace.errors import InputError
from kmtrace.explain.reading import Reading
from kmtrace.explain.story import Notation
from kmtrace.framework.options import Kind, Option, Role, constant
from kmtrace.framework.rows import labels_of_groups, named_in
from kmtrace.tables import Dataset, Need, ReadOptions, read_list, read_table
from kmtrace.tables.beside import lined_up, read_beside
from kmtrace.tables.lists import as_labels, read_labels
from kmtrace.words import listing, quoted, set_off

if TYPE_CHECKING:
    from kmtrace.framework.method import Method


@dataclass(frozen=True, eq=False)
class Task:
    method: "Method"
    settings: Mapping[str, object]  # by the options' names; only those that were given
    table: Dataset | None = None  # None for mathematics, or where the options hold the data
    notation: Notation = field(default_factory=Notation)
    any_tie: bool = False  # no rule for ties is set, so a student may choose
    notes: tuple[str, ...] = ()  # on how the settings were read
    readings: tuple[Reading, ...] = ()  # how its table was read, and then any others

    def __getitem__(self, name: str) -> Any:
        """An option's value, or its default."""
        default = next(option.default for option in self.method.options if option.name == name)
        return self.settings.get(name, default)

    @property
    def data(self) -> Dataset:
        """The table of a method that works on one."""
        assert self.table is not None
        return self.table

    @property
    def names(self) -> tuple[str, ...]:
        """Of the rows, as they are shown."""
        return self.notation.row_names(self.data.names, len(self.data.values))

    def listing(self, rows: Sequence[int]) -> str:
        """Some rows, for a sentence."""
        names = self.names
        return listing((set_off(names[row]) for row in rows), most=30)


AnyTask = TypeVar("AnyTask", bound=Task)


class Sources:
    """Where a task's tables come from: arguments, unless an exercise says otherwise."""

    is_trusted = False  # whoever chose them has seen how they are read

    def locate(self, value: Any) -> str:
        """As a TABLE argument."""
        return str(value)

    def blaming(self, name: str) -> AbstractContextManager[None]:
        """Says which option a fault lies in."""
        return nullcontext()

    def read(self, value: Any, reading: ReadOptions, need: Need) -> Dataset:
        return read_table(self.locate(value), reading, need)


class AboutRows(Kind):
    """A kind whose values mean something only beside the table."""

    wanted, metavar = "a list", "LIST"
    is_about_rows = True

    def bound(self, value: Any, task: Task, sources: Sources) -> tuple[object, list[str]]:
        """The value for the method's function, and any notes for the user."""
        raise NotImplementedError

    def _parsed(self, value: object) -> object:
        return value if isinstance(value, str | list) and _is_nested(value, 1) else None


class SecondTable(AboutRows):
    """If `is_centres`, its rows are as wide as the points."""

    wanted, metavar = "a list of numbers or of rows, or a file's name", "TABLE"

    def __init__(self, is_centres: bool = False) -> None:
        self.is_centres = is_centres

    def bound(self, value: Dataset, task: Task, sources: Sources) -> tuple[object, list[str]]:
        return value.values, []

    def fitted(self, table: Dataset, task: Task) -> Dataset:
        """Return the table in the form that goes with the task's data."""
        return lined_up(table, task.data) if self.is_centres else table

    def as_given(self, value: Any) -> Any:
        """Return a run's array as a user gives it: a list as a column, and matrices stacked."""
        return np.reshape(value, (-1, np.shape(value)[-1] if np.ndim(value) > 1 else 1))

    def _parsed(self, value: object) -> object:
        return value if _is_nested(value, 3) else None


def _label_source(value: Any, task: Task, sources: Sources) -> str:
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return labels_of_groups(sources.locate(value), task)


class Labels(AboutRows):
    """A number or a word for each row. In sorted order they become the clusters."""

    def bound(self, value: Any, task: Task, sources: Sources) -> tuple[object, list[str]]:
        source = _label_source(value, task, sources)
        labels, notation = read_labels(source, task.data), task.notation
        kinds = sorted(set(labels))
        if kinds == [notation.id(j) for j in range(len(kinds))]:
            return labels, []
        pairs = (
            f"{str(x).removesuffix('.0')} is {notation.cluster(j)}" for j, x in enumerate(kinds)
        )
        return labels, [f"Label {listing(pairs)}."]


class LabelsOrColumn(AboutRows):
    """A number or a word for each row, kept as it is; or the column of the table that has them."""

    def bound(self, value: Any, task: Task, sources: Sources) -> tuple[object, list[str]]:
        if task.table and isinstance(value, str) and value in task.table.asides:
            return as_labels(list(task.table.asides[value]), value), []
        source = _label_source(value, task, sources)
        if task.table and re.fullmatch(r"[^\s,;\[]+", source) and not os.path.exists(source):  # noqa: PTH110
            raise InputError(f"{quoted(value)} is no column of {task.table.source}, and no file.")
        return read_labels(source, task.table), []


class Rows(AboutRows):
    """Some rows, each by its name, its id, or its coordinates in brackets."""

    metavar, repeats = "NAME", True

    def bound(self, value: Any, task: Task, sources: Sources) -> tuple[object, list[str]]:
        texts, data = map(str, value if isinstance(value, list) else [value]), task.data
        wanted = [name for text in texts for name in named_in(text, task)]
        if sources.is_trusted:
            return [task.notation.find_row(row, data.names, len(data.values)) for row in wanted], []
        return task.notation.find_starts(wanted, data.names, data.values), []


class OneRow(AboutRows):
    wanted, metavar = "a row's name or id, in quotes", "NAME"

    def bound(self, value: Any, task: Task, sources: Sources) -> tuple[object, list[str]]:
        return task.notation.find_row(str(value), task.data.names, len(task.data.values)), []


def check_settings(task: Task, spelt: Callable[[Option], str]) -> None:
    """That it has one start, and all that is required. `spelt` names an option to the user."""
    options, given = task.method.options, task.settings
    if missing := [spelt(o) for o in options if o.is_required and o.name not in given]:
        raise InputError(f"Give {listing(missing)}.")
    starts = [option for option in options if option.role is Role.START]
    tables = [spelt(o) for o in starts if o.name in given and o.kind.is_about_rows]
    if len(tables) > 1:
        raise InputError(f"Give one way to start, not {listing(tables)}.")
    if starts and not any(option.name in given for option in starts):
        raise InputError(f"Say how to start: {listing(map(spelt, starts), last='or')}.")


def pose(
    task: AnyTask, table: object, reading: ReadOptions, sources: Sources, names: object = None
) -> AnyTask:
    """The task with its table read, and with the settings that speak of its rows bound to it."""
    kinds = {o.name: o.kind for o in task.method.options if isinstance(o.kind, AboutRows)}
    table, settings = task.method.rewritten(table, dict(task.settings))
    widths = None
    for name, kind in kinds.items():
        if name in settings and isinstance(kind, SecondTable):
            with sources.blaming(name):
                source = _with_roots_worked_out(sources.locate(settings[name]))
                settings[name] = second = _second_table(
                    source, reading, "start" in kinds, table is None
                )
            widths = range(second.width, second.width + 1) if kind.is_centres else widths

    if table is not None:
        columns = [settings.get(x) for x, kind in kinds.items() if isinstance(kind, LabelsOrColumn)]
        asides = tuple(x for x in columns if isinstance(x, str) and not os.path.isfile(x))  # noqa: PTH113
        method = task.method
        need = Need(bool(method.matrices), widths, sources.is_trusted, asides, method.takes_codes)
        task = replace(task, table=_usable(sources.read(table, reading, need), method))
    if names is not None and task.table:
        with sources.blaming("names"):
            task = replace(task, table=_named(task.data, names, sources))
    notes, tables = [], [task.table] if task.table else []
    for name, kind in kinds.items():
        if name in settings:
            with sources.blaming(name):
                if isinstance(kind, SecondTable) and isinstance(given := settings[name], Dataset):
                    settings[name] = second = kind.fitted(given, task)
                    tables.append(second)
                settings[name], said = kind.bound(settings[name], task, sources)
            notes += said
    readings = tuple(table.reading for table in tables)
    kept = task.table if task.table and task.table.width else None  # it may hold only labels
    return replace(task, table=kept, settings=settings, notes=tuple(notes), readings=readings)


def _second_table(source: str, reading: ReadOptions, takes_rows: bool, is_alone: bool) -> Dataset:
    """Read an option's table. If the task has no other table, the reader's options are for it."""
    if is_alone:
        return read_table(source, reading, Need(trusting=True))
    try:
        return read_beside(source, reading)
    except InputError as error:
        if takes_rows and re.fullmatch(r"[^\W\d][\w ]*([,; ]+[^\W\d]\w*)+", source):
            raise InputError(
                f"{quoted(source)} is no table. Names of points go in start."
            ) from error
        raise


def _usable(table: Dataset, method: "Method") -> Dataset:
    if table.holds not in ("points", *method.matrices):
        raise InputError(
            f"{table.source} holds {table.holds}, but {method.name} needs distances. Write 1 − s "
            "for each similarity s, in any option too. If its rows are points, add --as points."
        )
    return table


def _with_roots_worked_out(source: str) -> str:
    """A literal such as [sqrt(2) 1] may have the constants that any option may have."""

    def worked_out(word: re.Match[str]) -> str:
        return word[0] if (value := constant(word[0])) is None else repr(value)

    if not source.startswith(("[", "sqrt(", "√")):
        return source
    return re.sub(r"[^\s,;\[\]]*(?:sqrt|√)[^\s,;\[\]]*", worked_out, source)


def _named(table: Dataset, names: object, sources: Sources) -> Dataset:
    listed = names if isinstance(names, list) else read_list(sources.locate(names), table, "name")
    columns = table.columns if table.holds == "points" else None  # they named the same rows
    return replace(table, names=as_names(listed, len(table.values), "row"), columns=columns)


def _is_nested(value: object, most_depth: int) -> bool:
    """Whether it is a number, text, or lists of those."""
    if isinstance(value, list):
        return most_depth > 0 and all(_is_nested(item, most_depth - 1) for item in value)
    return type(value) in (int, float, str)
