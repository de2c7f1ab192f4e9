"""What the reader is told, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from kmtrace.engine.frozen import Floats
from kmtrace.words import count, listing

CHOICES = {
    "delimiter": ("comma", "semicolon", "tab", "pipe", "space"),
    "decimal": ("point", "comma"),
    "totals": ("drop", "keep"),
    "missing": ("drop",),
    "points_in": ("rows", "columns"),
    "taken_as": ("points", "distances", "similarities"),
}
_MOST_ASIDES = 12


@dataclass(frozen=True)
class ReadOptions:
    """The user's word on what a file leaves open. None means: go by the file."""

    columns: str | None = None  # headings, positions and ranges, joined by commas
    name_column: str | None = None  # a heading, a position from 1, or "none"
    header: bool | None = None
    sheet: str | None = None
    delimiter: str | None = None  # this and the rest take one of their CHOICES
    decimal: str | None = None
    totals: str | None = None
    missing: str | None = None
    points_in: str | None = None
    taken_as: str | None = None

    @property
    def says_matrix(self) -> bool:
        return self.taken_as in ("distances", "similarities")


@dataclass(frozen=True)
class Need:
    """What the caller knows of the table that it asks for."""

    matrix: bool = False  # distances or similarities will do, as well as points
    widths: range | None = None  # how many coordinates a point may have
    trusting: bool = False  # plain numbers are coordinates, even if they look like codes
    asides: tuple[str, ...] = ()  # headings or positions of columns to keep apart, if they exist
    codes: bool = False  # small whole numbers are data


@dataclass(frozen=True)
class Dataset:
    source: str  # as messages call it
    values: Floats  # n × d for points, and else n × n
    names: tuple[str, ...] | None = None
    columns: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()  # all that was not plain rows of numbers
    holds: Literal["points", "distances", "similarities"] = "points"
    dropped: frozenset[int] = frozenset()  # the rows of data, from 0, that had a missing value
    asides: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the Need's columns

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    def noting(self, note: str) -> "Dataset":
        return replace(self, notes=(*self.notes, note))

    def report(self) -> list[str]:
        """What was read, as lines for the user."""
        size = f"{count(len(self.values), 'row')} × {count(self.width, 'column')}"
        headings = f" ({listing(self.columns, most=5)})" if self.columns else ""
        notes, late = list(self.notes[:_MOST_ASIDES]), self.notes[_MOST_ASIDES:]
        notes += [note for note in late if not note.startswith("Set aside")]
        if len(notes) < len(self.notes):
            notes.append(f"Set aside {len(self.notes) - len(notes):,} more.")
        return [f"Read {self.source}: {size}{headings}.", *(f"  {note}" for note in notes)]
