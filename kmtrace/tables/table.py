"""The table reader's inputs, ReadOptions and Need, and its result, a Dataset."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from kmtrace.engine.frozen import Floats
from kmtrace.explain.reading import Column, Reading

Holds = Literal["points", "distances", "similarities"]
CHOICES = {
    "delimiter": ("comma", "semicolon", "tab", "pipe", "space"),
    "decimal": ("point", "comma"),
    "totals": ("drop", "keep"),
    "missing": ("drop",),
    "points_in": ("rows", "columns"),
    "taken_as": ("points", "distances", "similarities"),
}


@dataclass(frozen=True)
class ReadOptions:
    """The user's options for reading a table. None means that the reader goes by the file."""

    columns: str | None = None  # headings, positions and ranges, joined by commas
    name_column: str | None = None  # a heading, a position from 1, or "none"
    header: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None  # this and the rest take one of their CHOICES
    decimal: str | None = None
    totals: str | None = None
    missing: str | None = None
    points_in: str | None = None
    taken_as: str | None = None

    @property
    def says_matrix(self) -> bool:
        """Whether the user said that the table holds distances or similarities."""
        return self.taken_as in ("distances", "similarities")


@dataclass(frozen=True)
class Need:
    """What the calling code expects of a table, which helps the reader to settle ambiguities."""

    matrix: bool = False  # distances or similarities will do, as well as points
    widths: range | None = None  # how many coordinates a point may have
    trusting: bool = False  # nobody is there to ask, so plain numbers are taken as they stand
    asides: tuple[str, ...] = ()  # headings or positions of columns to keep apart, if they exist
    codes: bool = False  # small whole numbers are data


@dataclass(frozen=True)
class Dataset:
    """A table's numbers, with the names of its rows and columns and a record of how it was read."""

    source: str  # as messages call it
    values: Floats  # n × d for points, and else n × n
    names: tuple[str, ...] | None = None
    columns: tuple[str, ...] | None = None
    holds: Holds = "points"
    summary: str = ""  # this and the next three are as in a Reading
    layout: tuple[Column, ...] = ()
    notes: tuple[str, ...] = ()
    is_typed: bool = False
    dropped: frozenset[int] = frozenset()  # the rows of data, from 0, that had a missing value
    asides: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the Need's columns
    encoding: str | None = None  # the one that the user gave, which holds for lists of names too

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    @property
    def first_point(self) -> str:
        """The first row as a sentence shows it, such as 'Oslo at (1.5, 2, 7, …)'."""
        texts = (f"{x:.15g}" for x in self.values[0, :3])
        numbers = [text if len(text) <= 14 else f"about {float(text):.6g}" for text in texts]
        if self.width > 3:
            numbers.append("…")
        place = f"({', '.join(numbers)})" if self.width > 1 else "".join(numbers)
        return f"{self.names[0]} at {place}" if self.names and self.names[0] else place

    @property
    def reading(self) -> Reading:
        """The report for the user on how this table was read."""
        rows, details = len(self.values), (self.layout, self.notes, self.is_typed)
        return Reading(self.source, self.holds, rows, self.width, self.summary, *details)

    def noting(self, note: str) -> "Dataset":
        """Return a copy with one more note for the user on how it was read."""
        return replace(self, notes=(*self.notes, note))
