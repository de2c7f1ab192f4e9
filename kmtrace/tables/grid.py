"""The Grid: a table cut into rows and cells of text, before any meaning is given to them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.tables.questions import Answer, Doubt
from kmtrace.tables.vocabulary import COMMENT
from kmtrace.words import listing, quoted

Splitter = Callable[[str], list[str]]


class Reason(StrEnum):
    """Every reason for which a row or a column may be left out. There is no 'other'."""

    TITLE = "a title"
    COMMENT = "a comment"
    COUNTS = "the table's size"
    UNITS = "units"
    HEADER_AGAIN = "the header again"
    FOOTNOTE = "a footnote"
    TOTALS = "totals"

    IDS = "ids"
    CLASSES = "class labels"
    DATES = "dates"
    NOMINAL = "a nominal attribute"
    TEXT = "text"
    EMPTY = "empty"
    NOT_CHOSEN = "not in --columns"


class Row(NamedTuple):
    """One non-empty line of a table. It is split into cells on demand, which saves memory."""

    line: int  # from 1
    text: str
    split: Splitter
    gap: str = ""  # what was skipped just above: nothing, "blank" or "rule"

    @property
    def cells(self) -> list[str]:
        return self.split(self.text)

    def cell(self, column: int) -> str:
        """Return the cell in that column, or '' if the row ends before it."""
        cells = self.cells
        return cells[column] if column < len(cells) else ""

    def excerpt(self) -> str:
        """Return the row's text, shortened and in quotes, for a message."""
        return quoted(" ".join(self.text.split()).strip(",; "))


@dataclass(frozen=True)
class Schema:
    """The layout that a file format such as ARFF declares, so that it need not be inferred.

    In a table that has a schema, every row is data.
    """

    headings: list[str] | None = None
    words: Mapping[int, Reason] = field(default_factory=dict)  # the other columns are numbers
    is_points: bool = False  # and so not distances, whatever the numbers
    is_typed: bool = False  # on the command line, so that every number is meant
    array: Floats | None = None  # the numbers, if they never were text


@dataclass(frozen=True)
class Grid:
    """A table as rows of text cells, before its header and its numbers have been found."""

    source: str  # as messages call it
    rows: list[Row]
    delimiter: str = "tab"
    unit: str = "line"  # what the user's editor calls a row
    schema: Schema | None = None
    notes: tuple[str, ...] = ()
    may_be_sideways: bool = False  # its format has no habit of keeping a point in each row

    @property
    def is_typed(self) -> bool:
        """Whether the table was typed as a literal, such as "[1 2 3]", and not read from a file."""
        return self.schema is not None and self.schema.is_typed

    def aside(self, rows: Sequence[Row], reason: Reason) -> str:
        """Return the note that tells the user of rows that were left out for one reason."""
        lines, texts = listing(row.line for row in rows), listing(map(Row.excerpt, rows), most=3)
        unit = f"{self.unit}s" if len(rows) > 1 else self.unit
        return f"Set aside {unit} {lines}, {reason}: {texts}."

    def asides(self, reasons: Mapping[Row, Reason]) -> list[str]:
        """Return notes for the user on rows that were left out, one note for each reason."""
        rows = sorted(reasons, key=lambda row: row.line)
        distinct = dict.fromkeys(reasons[row] for row in rows)
        return [self.aside([row for row in rows if reasons[row] is why], why) for why in distinct]

    def error(
        self,
        message: str,
        row: Row | None = None,
        column: str | None = None,
        answers: Sequence[Answer] = (),
    ) -> InputError:
        """Return an error that names its place. It is a Doubt if some options would settle it."""
        line = f"{self.unit} {row.line}" if row else None
        place = ", ".join(filter(None, [self.source, line, column]))
        text = f"{place}: {message}"
        return Doubt(text, answers) if answers else InputError(text)


def row_of(line: int, cells: Iterable[str], gap: str = "") -> Row:
    """Return a row whose cells are known, with single spaces within each."""
    return Row(line, "\t".join(" ".join(cell.split()) for cell in cells), _split_tabs, gap)


def _split_tabs(text: str) -> list[str]:
    return text.split("\t")


def main_rows(rows: list[Row]) -> list[Row]:
    """Return the rows from which to infer a table's layout, without comments or stray text.

    Only the longest stretch between blank lines is kept, if that is plainly the table and the rest
    are titles or footnotes.
    """
    rows = [row for row in rows if not COMMENT.match(row.text)] or rows
    breaks = [i for i, row in enumerate(rows) if row.gap == "blank"]
    first, end = max(pairwise([0, *breaks, len(rows)]), key=lambda ends: ends[1] - ends[0])
    has_digits = all(re.search(r"\d", row.text) for row in rows[first:end][-2:])
    return rows[first:end] if has_digits and end - first >= max(3, len(rows) / 2) else rows


def sample(rows: Sequence[Row]) -> Sequence[Row]:
    """Return evenly spaced rows from all over the table, a few hundred at most."""
    if not rows:
        return rows
    wanted = min(200, max(12, 20_000 // (len(rows[len(rows) // 2].text) + 1)))
    return rows[:: max(1, len(rows) // wanted)]
