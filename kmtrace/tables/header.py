"""Telling a header from a first row of data."""

from collections.abc import Sequence

import numpy as np

from kmtrace.tables.cells import (
    counts_up,
    is_gap,
    is_missing,
    is_mistyped,
    is_number,
    is_word,
    readings,
    whole,
)
from kmtrace.tables.grid import Row, sample
from kmtrace.tables.patterns import YEARS
from kmtrace.tables.shape import Shape, is_counter
from kmtrace.tables.vocabulary import COMMENT, UNIT, names_rows


def headings_of(row: Row, shape: Shape, below: Sequence[Row]) -> list[str]:
    """Return a header row's cells, lined up with the columns of the rows below it.

    R and pandas give the column of row names no heading, so an empty one may be added for it.
    """
    cells = row.cells
    if len(cells) != shape.width - 1:
        return cells
    if 0 in shape.text:
        return cells if names_rows(cells[0]) else ["", *cells]
    firsts = [whole(other.cell(0)) for other in sample(below)]
    could_be_names = None not in firsts and len(set(firsts)) == len(firsts)
    # Else a decimal comma could be what makes each row a cell longer.
    has_points = any("." in other.text for other in sample(below))
    is_printed = row.text.startswith((" ", '"')) and not any(r.text[0] == " " for r in below[-1:])
    if not any(map(is_number, cells)):
        is_printed = is_printed or has_points or (len(below) > 2 and is_counter(below, 0))
    is_index = could_be_names and (is_printed or (row.text[0] == " " and is_counter(below, 0)))
    return ["", *cells] if is_index else cells


def is_wordy_header(cells: list[str], shape: Shape) -> bool:
    """Return whether a row is a header: it has words where the other rows have numbers."""
    over_numbers = shape.number_cells(cells)
    filled = [cell for cell in over_numbers if cell]
    if any(map(is_number, filled + cells[shape.width :])) or all(map(is_missing, filled)):
        return False
    if len(filled) > 1 and all(map(is_gap, filled)):
        return False  # the crossed-out row of a triangle
    if len(filled) == 1 and len(over_numbers) > 1 and cells[0]:
        return False  # a title, with the rest of its row empty
    if all(is_mistyped(cell) or is_missing(cell) for cell in filled):
        named = any(names_rows(cell) for cell in cells)
        return named or (len(filled) > 1 and all(cell[0].isalnum() for cell in filled))
    return len(filled) >= len(over_numbers) - 1


def are_flags(cells: list[str]) -> bool:
    """Return whether a header is numbers that repeat, such as 0, 1, 1, and so names no column."""
    values = [whole(cell) for cell in cells if cell]
    return len(set(values)) < len(values) and not any(x is None or x in YEARS for x in values)


def commented_header(row: Row, shape: Shape) -> list[str] | None:
    """Return the headings in a comment such as numpy's '# x,y', or None if it is no header."""
    cells = row.split(COMMENT.sub("", row.text, count=1))
    return cells if len(cells) == shape.width > 1 and is_wordy_header(cells, shape) else None


def is_units_row(cells: list[str], shape: Shape) -> bool:
    """Return whether the row under the header gives units, and is not data with bad cells."""
    over_numbers = shape.number_cells(cells)
    if any(is_number(cell) or is_mistyped(cell) for cell in over_numbers):
        return False
    if set(cells) <= {"", "-", "–"} and not shape.is_staircase:
        return True
    if shape.text and not any(cells[column] for column in shape.text if column < len(cells)):
        return not all(map(is_gap, over_numbers))
    return any(map(UNIT.fullmatch, over_numbers))


def is_numeric_header(rows: Sequence[Row], shape: Shape, trusting: bool = False) -> bool | None:
    """Return whether a first row of numbers is a header, such as years or 0, 1, 2, …

    None means that the user must say. If `trusting`, an unusual first row alone raises no doubt.
    """
    if not rows:
        return False
    cells = headings_of(rows[0], shape, rows[1:])
    numbers = [cell for cell in shape.number_cells(cells) if is_number(cell)]
    wholes = [value for cell in numbers if (value := whole(cell)) is not None]
    below = [shape.number_cells(row.cells) for row in sample(rows[1:])]
    in_order = 0 < len(numbers) == len(set(wholes)) and sorted(wholes) in (wholes, wholes[::-1])
    years = in_order and all(value in YEARS for value in wholes)
    lone_years = years and bool(below) and not any(all(whole(c) in YEARS for c in x) for x in below)
    counts = len(numbers) > 1 and counts_up(numbers) and all(map(_is_integer, numbers))

    words = set(filter(is_word, cells)) - {cell for row in rows[1:9] for cell in row.cells}
    no_corner = not cells[0] and bool(words or 0 in shape.text or is_counter(rows[1:], 0))
    ruled_off = len(rows) > 1 and rows[1].gap == "rule"
    is_marked = any(map(names_rows, words)) or no_corner or ruled_off
    if shape.text and len(cells) > 2 and counts_up(cells):  # so the names have a number too
        return True
    if ((years or counts) and is_marked) or (lone_years and len(numbers) > 2 and len(below) > 1):
        return True
    if ruled_off or (in_order and is_marked) or (lone_years and (shape.text or len(numbers) > 1)):
        return None
    if trusting or not all(map(_is_integer, numbers)):
        return False
    is_bare = all(map(_is_integer, filter(None, cells)))
    if is_bare and any(cells[j] for j in shape.text if j < len(cells)):
        return None  # it has a number where the other rows have a word
    is_size = str(len(rows) - 1) in numbers[:2] or numbers[1:] == [str(len(numbers))]
    may_be_labels = (years or counts or (is_size and len(below) > 3)) and wholes != [1, 2]
    # In an exercise on paper any point may stand apart, and in any table the origin may.
    is_telling = is_bare and any(wholes) and len(numbers) > 1 and len(numbers) * len(below) >= 20
    return None if (may_be_labels or is_telling) and _is_unlike(numbers, below) else False


def _is_unlike(first: list[str], below: list[list[str]]) -> bool:
    """Whether a row of whole numbers would be a surprise among the rows below it."""
    if not any(all(map(_is_integer, row)) for row in below):  # each of those has a fraction
        return bool(below)
    if counts_up(first) and (len(below) >= 30 or (len(first) > 3 and len(below) > 3)):
        return True
    digits = {len(cell.lstrip("-").partition(".")[0]) for row in below for cell in row}
    outliers = sum(map(_is_outlier, first, zip(*below, strict=True)))
    return len(below) > 2 and (digits.isdisjoint(map(len, first)) or 2 * outliers > len(first))


def _is_outlier(cell: str, column: Sequence[str]) -> bool:
    """Whether a number is more than a standard deviation away from every number in a column."""
    values = np.array([x for other in column for x in readings(other).values()])
    return len(values) > 0 and bool(np.abs(values - float(cell)).min() > values.std())


def _is_integer(cell: str) -> bool:
    return cell.lstrip("-").isdecimal()
