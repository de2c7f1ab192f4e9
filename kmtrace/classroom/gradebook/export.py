"""A CSV that Canvas or Moodle exported, read so that a cell can change and all else stay."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from kmtrace.classroom.headings import Record, column_keys, is_from_canvas
from kmtrace.errors import InputError
from kmtrace.files import read_within

MOST_MEGABYTES = 50
_DELIMITERS = ",;\t:"
_BYTE_ORDER_MARK = "\ufeff"


class Layout(StrEnum):
    """The kinds of export, as messages call them."""

    CANVAS = "Canvas's gradebook"
    WORKSHEET = "Moodle's grading worksheet"
    MOODLE = "Moodle's gradebook"


class Cell(NamedTuple):
    """A cell's text, and where the cell lies in the file, with any quotes round it."""

    text: str
    start: int
    end: int


class ExportRow(NamedTuple):
    """One row of an export. A quoted cell may make it several lines long."""

    line: int  # on which it starts
    cells: list[Cell]

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


@dataclass(frozen=True)
class Export:
    """A gradebook's file: its whole text, and the rows and cells in it."""

    source: str  # as messages call it
    text: str
    delimiter: str
    layout: Layout
    header: ExportRow
    keys: list[str]  # of the columns: see headings.py
    rows: list[ExportRow]  # below the header

    def record(self, row: ExportRow) -> Record:
        """Return a row's cells by their columns' keys. Of two with one key, the first counts."""
        found: dict[str, str] = {}
        for key, text in zip(self.keys, row.texts, strict=False):
            found.setdefault(key, text)
        return found

    def with_cells(self, numbers: Mapping[Cell, str]) -> bytes:
        """Return the file with these numbers in these cells, and every other byte as it was."""
        pieces, done = [], 0
        for cell in sorted(numbers, key=lambda cell: cell.start):
            number = numbers[cell]
            pieces.append(self.text[done : cell.start])
            pieces.append(f'"{number}"' if self.delimiter in number else number)
            done = cell.end
        return "".join([*pieces, self.text[done:]]).encode()


def read_export(path: str) -> Export:
    """Read an export of Canvas or Moodle, or raise InputError if the file is something else."""
    try:
        text = read_within(path, MOST_MEGABYTES, "a gradebook").decode()
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path} is not a CSV in UTF-8. Export the gradebook as CSV or plain text, "
            "and give the file as it was downloaded."
        ) from error
    for delimiter in _DELIMITERS:
        if rows := list(_split(text, delimiter)):
            header, *below = rows
            keys = column_keys(header.texts, [row.texts for row in below])
            if layout := _layout(keys):
                return Export(path, text, delimiter, layout, header, keys, below)
    raise InputError(
        f"{path} is not an export of Canvas's gradebook, or of Moodle's gradebook or grading "
        "worksheet. Give the file as it was downloaded."
    )


def _layout(keys: list[str]) -> Layout | None:
    """Return the kind of export that has these columns, or None if there is none."""
    if is_from_canvas(keys) and {"id", "section"} <= set(keys):
        return Layout.CANVAS
    if keys[0] == "identifier" and "grade" in keys:
        return Layout.WORKSHEET
    has_names = "firstname" in keys and ("lastname" in keys or "surname" in keys)
    if has_names and {"idnumber", "emailaddress", "username"} & set(keys):
        return Layout.MOODLE
    return None


def _split(text: str, delimiter: str) -> Iterator[ExportRow]:
    """Yield the rows of a CSV that are not empty.

    The module `csv` would do, but that it does not tell where in the text a cell lies.
    """
    pattern = re.compile(
        rf'(?P<cell>"(?P<quoted>(?:[^"]|"")*+)"|[^{delimiter}\r\n]*)'
        rf"(?P<end>{delimiter}|\r\n?|\n|\Z)"
    )
    line, cells = 1, []
    for found in pattern.finditer(text, int(text.startswith(_BYTE_ORDER_MARK))):
        content = found["cell"] if found["quoted"] is None else found["quoted"].replace('""', '"')
        cells.append(Cell(content.strip(), *found.span("cell")))
        if found["end"] != delimiter:
            if any(cell.text for cell in cells):
                yield ExportRow(line, cells)
            line += text.count("\n", cells[0].start, found.end())
            cells = []
