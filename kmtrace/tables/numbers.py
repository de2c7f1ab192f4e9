"""Converting a table's cells to an array. Bad cells are only marked; later stages report them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.checks import LARGEST
from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.tables.cells import is_formula, is_gap, is_number, readings
from kmtrace.tables.grid import Grid, Reason, Row, sample
from kmtrace.tables.questions import answers_for
from kmtrace.tables.regions import Regions
from kmtrace.tables.roles import Roles
from kmtrace.words import count, quoted

GAP, BAD = math.nan, math.inf
_MARKS = {"point": ".", "comma": ","}
_SEPARATORS = {"comma": ",", "tab": "\t", "space": None}
_WHOLE_UP_TO = 2.0**53


@dataclass(frozen=True)
class Numbers:
    """A table's numeric columns as an array, with missing and bad cells marked in it."""

    roles: Roles
    rows: list[Row]
    columns: list[int]
    values: Floats  # rows × columns, with GAP where there is no value, and BAD for a bad cell
    mark: str | None  # the decimal mark; None if a cell like 1,234 cannot be read
    strays: list[tuple[Row, int]]  # cells past the last column, or in an empty one
    notes: tuple[str, ...] = ()

    @property
    def regions(self) -> Regions:
        """The table's header and body, from which the numbers were read."""
        return self.roles.regions

    @property
    def coordinates(self) -> Floats:
        """The values without the columns that have been set aside."""
        return self.only(self.roles.coordinates).values

    def keeping(self, kept: NDArray[np.bool_], *notes: str) -> "Numbers":
        """Return a copy with only the rows for which `kept` is true, and with these notes added."""
        rows = [row for row, is_kept in zip(self.rows, kept, strict=True) if is_kept]
        return replace(self, rows=rows, values=self.values[kept], notes=(*self.notes, *notes))

    def only(self, columns: list[int]) -> "Numbers":
        """Return the numbers of these columns alone."""
        if columns == self.columns:
            return self
        places = [self.columns.index(column) for column in columns]
        return replace(self, columns=columns, values=self.values[:, places])

    def fault_at(self, row: Row, column: int) -> str:
        """Return a sentence that says why this cell could not be read as a number."""
        return _fault(row.cell(column), self.mark) or "it is not a number."

    def ragged(self, row: Row) -> InputError:
        """Return the error for a row that has too many cells or too few."""
        regions = self.regions
        message = (
            f"{row.excerpt()} has {count(len(row.cells), 'cell')}, but the other rows have "
            f"{regions.shape.width}."
        )
        may_be_decimals = len(row.cells) <= 2 and len(regions.headings or ()) < 2
        answers = answers_for("decimal", "comma") if may_be_decimals else ()
        return regions.error(message, row, answers=answers)


def read_numbers(roles: Roles, decimal: str | None) -> Numbers:
    """Parse the coordinate columns as numbers, with the user's decimal mark or the table's own."""
    regions, columns = roles.regions, roles.coordinates
    grid, rows, width = regions.grid, regions.body, regions.shape.width
    mark = _MARKS[decimal] if decimal else _decimal_mark(grid, rows, columns)
    empty = [column for column, why in roles.asides.items() if why is Reason.EMPTY]  # in a sample
    if (values := _plain_table(regions, mark)) is not None and not empty:
        values = values if columns == list(range(width)) else values[:, columns]
        return Numbers(roles, rows, columns, values, mark, [])
    # Between spaces an empty cell leaves no trace, and those after it move to the left.
    may_shift = grid.delimiter == "space" and not regions.shape.is_staircase
    values, strays = np.empty((len(rows), len(columns))), []
    for index, row in enumerate(rows):
        cells = row.cells
        if len(cells) != width:
            is_shifted = may_shift and not regions.shape.fits(cells)
            if is_shifted or any(cells[width:]):
                strays.append((row, width))
            cells += [""] * (width - len(cells))
        strays += [(row, i) for i in empty if is_number(cells[i]) or is_formula(cells[i])]
        values[index] = _parse_row([cells[column] for column in columns], mark)
    return Numbers(roles, rows, columns, values, mark, strays)


def _plain_table(regions: Regions, mark: str | None) -> Floats | None:
    """Parse the whole body quickly with numpy, or return None if a cell needs a closer look."""
    grid, schema = regions.grid, regions.grid.schema
    if schema and schema.array is not None:
        is_usable = np.abs(schema.array) <= LARGEST
        return np.where(is_usable, schema.array, np.where(np.isfinite(schema.array), BAD, GAP))
    if mark == "." and grid.delimiter in _SEPARATORS and not (regions.shape.text or schema):
        with suppress(ValueError):
            lines, separator = (row.text for row in regions.body), _SEPARATORS[grid.delimiter]
            values = np.loadtxt(lines, delimiter=separator, comments=None, ndmin=2)
            is_whole_table = values.shape == (len(regions.body), regions.shape.width)
            if is_whole_table and max(values.max(), -values.min()) < _WHOLE_UP_TO:
                return values
    return None


def _parse_row(cells: list[str], mark: str | None) -> list[float]:
    """Parse a row's cells with this decimal mark, giving GAP if missing and BAD if unreadable."""
    if "" in cells:  # as in half of a triangle
        filled = iter(_parse_row([cell for cell in cells if cell], mark))
        return [next(filled) if cell else GAP for cell in cells]
    with suppress(ValueError):  # most rows need no closer look
        text = "\n".join(cells)
        if mark and "_" not in text and (mark == "." or "." not in text):
            numbers = list(map(float, text.replace(mark, ".").split("\n")))
            if sum(map(abs, numbers)) < _WHOLE_UP_TO:
                return numbers
    return [_parse_cell(cell, mark) for cell in cells]


@lru_cache(maxsize=4096)
def _parse_cell(cell: str, mark: str | None) -> float:
    """Parse one cell with this decimal mark, giving GAP if missing and BAD if unreadable."""
    if is_gap(cell):
        return GAP
    return BAD if _fault(cell, mark) else min(_possible_values(cell, mark))


def _possible_values(cell: str, mark: str | None) -> set[float]:
    """Return the values that a cell could have: just one, if the decimal mark settles it."""
    found = readings(cell)
    return {found[mark]} if mark and mark in found else set(found.values())


def _fault(cell: str, mark: str | None) -> str | None:
    """Return a sentence on why a cell is not a usable number, or None if it is one."""
    values = _possible_values(cell, mark)
    if not cell:
        return "the cell is empty."
    if is_formula(cell):
        return (
            f"the formula {quoted(cell)} has never been worked out. Open the file in a "
            "spreadsheet program, and save it."
        )
    if not values:
        return f"{quoted(cell)} is {'a missing value, ' if is_gap(cell) else ''}not a number."
    if len(values) > 1:
        return f"{quoted(cell)} could be {min(values, key=abs):g} or {max(values, key=abs):g}."
    (value,) = values
    if not math.isfinite(value) or abs(value) > LARGEST:
        return f"{quoted(cell)} is too large to square. Rescale the numbers to below {LARGEST:g}."
    if re.fullmatch(r"[-+]?\d+", cell) and Decimal(cell) != Decimal(repr(value)):
        return f"{quoted(cell)} has more digits than we can hold. Subtract a constant, or round it."
    return None


def _decimal_mark(grid: Grid, rows: Sequence[Row], columns: Sequence[int]) -> str | None:
    """Infer the table's decimal mark, '.' or ',', or return None if it is ambiguous.

    Clear cells such as '1,5' and '0.25' tell how to read '1,234'.
    """
    may_have_commas = '"' if grid.delimiter == "comma" else ","
    is_doubtful = grid.delimiter == "semicolon" or _dots_may_mark_thousands(rows, columns)
    if not is_doubtful and not any(may_have_commas in row.text for row in rows):
        return "."
    proved: set[str] = set()
    has_commas = False
    for row in rows:
        cells = row.cells
        text = "\n".join([cells[column] for column in columns if column < len(cells)])
        has_commas = has_commas or "," in text
        if any(mark in text and mark not in proved for mark in ".,"):
            for found in map(readings, text.split("\n")):
                if len(found) == 1:
                    proved.update(found)
    if len(proved) == 1:
        return proved.pop()
    # Semicolons come from places where 1.234 is a thousand and more; elsewhere it is 1 and a bit.
    return None if proved or has_commas or is_doubtful else "."


def _dots_may_mark_thousands(rows: Sequence[Row], columns: Sequence[int]) -> bool:
    """Return whether full stops in these columns might separate thousands, and not decimals.

    They do in 3.645.000. They may in 1.200 above 950: a decimal would hardly be padded with zeros
    in only one row.
    """
    table = [row.cells for row in sample(rows)]
    for column in columns:
        text = "\n".join(cells[column] for cells in table if column < len(cells))
        is_padded = re.search(r"(?m)^-?[1-9]\d{0,2}\.\d\d0$", text)
        if (is_padded and re.search(r"(?m)^-?\d+$", text)) or re.search(r"\d\.\d{3}\.\d{3}", text):
            return True
    return False
