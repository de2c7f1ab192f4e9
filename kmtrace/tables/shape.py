"""What a typical row of data looks like, so that the other rows can be told from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from kmtrace.tables.cells import (
    counts_up,
    is_formula,
    is_gap,
    is_missing,
    is_mistyped,
    is_number,
    is_word,
    whole,
)
from kmtrace.tables.grid import Row, sample

_END = 12  # how many rows at each end show whether a table is a triangle


@dataclass(frozen=True)
class Shape:
    """The form of a typical row of data: its width, and which columns hold numbers or text."""

    width: int
    numeric: tuple[int, ...]  # columns that should hold numbers
    text: tuple[int, ...]  # columns of words; a column in neither list is empty
    is_staircase: bool = False  # each row has one number more than the last, or one fewer

    @staticmethod
    def of(rows: Sequence[Row], least_width: int = 0) -> "Shape":
        """Infer the form of a typical row from a sample of these rows."""
        table, is_staircase = [row.cells for row in sample(rows)], _is_staircase(rows)
        if is_staircase:
            table += [row.cells for row in (*rows[:_END], *rows[-_END:]) if len(rows) > len(table)]
            width = max(len(cells) for cells in table if any(map(is_number, cells)))
        else:  # of two widths that are as common, the later: the first rows may be titles
            width = Counter(map(len, reversed(table))).most_common(1)[0][0]
        numeric: list[int] = []
        text: list[int] = []
        for column in range(max(width, least_width)):
            cells = [row[column] for row in table if column < len(row) and row[column]]
            if cells:
                (text if _is_text(cells, may_be_names=not text) else numeric).append(column)
        return Shape(max(width, least_width), tuple(numeric), tuple(text), is_staircase)

    def number_cells(self, cells: list[str]) -> list[str]:
        """Return the row's cells in the columns that should hold numbers."""
        return [cells[column] if column < len(cells) else "" for column in self.numeric]

    def fits(self, cells: list[str]) -> bool:
        """Return whether a row looks like data: numbers where they belong, and no extra cells."""
        found = self.number_cells(cells)
        if self.is_staircase:
            found = [cell for cell in found if not is_gap(cell)]
        return bool(found) and all(map(is_number, found)) and not any(cells[self.width :])


def _is_staircase(rows: Sequence[Row]) -> bool:
    """Return whether most rows have one number more, or one fewer, than the row before."""
    # A row that is indented, or has an empty corner, may be a header of numbers.
    last = rows[1:] if len(rows) > 2 and rows[0].text.startswith(tuple(" \t,;")) else rows
    counts = [found for row in last[-_END:] if (found := sum(map(is_number, row.cells)))]
    steps = [b - a for a, b in pairwise(counts)]
    return 2 * max(steps.count(1), steps.count(-1)) > len(steps)


def _is_text(cells: list[str], may_be_names: bool) -> bool:
    """Return whether a column's cells are words, and not numbers.

    A few bad cells do not make a column text, or it would be set aside instead of refused.
    """
    if not any(map(is_number, cells)):
        return not all(is_missing(cell) or is_formula(cell) for cell in cells)
    if not may_be_names:
        return False
    numbers = [cell for cell in cells if is_number(cell)]
    words = sum(is_word(cell) and not (is_mistyped(cell) or is_gap(cell)) for cell in cells)
    could_be_names = all(whole(cell) is not None for cell in numbers)
    return words > len(numbers) * (1 if could_be_names else 10)


def is_counter(rows: Sequence[Row], column: int) -> bool:
    """Return whether a column numbers the rows 0, 1, 2, … or 1, 2, 3, …

    Most do not, so the first two rows are tried first.
    """
    return all(counts_up([row.cell(column) for row in some]) for some in (rows[:2], rows))
