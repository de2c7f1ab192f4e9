"""What stands above a table's header or first row: titles, and a line that gives its size."""

import re
from collections.abc import Sequence

from kmtrace.tables import header
from kmtrace.tables.cells import is_gap, is_mistyped, is_number, is_word, whole
from kmtrace.tables.grid import Grid, Row
from kmtrace.tables.shape import Shape
from kmtrace.tables.vocabulary import AXIS_HEADING, CAPTION, UNIT, names_rows


def size_lines(rows: list[Row], shape: Shape) -> list[Row]:
    """Return the first row or two if they give the table's size, as '150 4' does, or else []."""
    for lines in (1, 2):
        top = [row.cells for row in rows[:lines]]
        numbers = [whole(cell) for cells in top for cell in cells if cell]
        if None in numbers or len(numbers) > 4 or shape.width in map(len, top):
            break
        if numbers[:2] in ([0, 1], [1, 2]):
            break  # headings that count
        # The top of a bare triangle is such a line, and may count the rest by chance.
        if len(rows) - lines in numbers and len(rows) - lines > 2:
            return rows[:lines] if shape.text or not shape.is_staircase else []
    return []


def find_top(
    grid: Grid, rows: list[Row], shape: Shape, has_header: bool | None, trusting: bool
) -> tuple[int, bool | None]:
    """Return how many titles there are, and whether the next row is a header (None if in doubt)."""
    fitting = (
        i for i, row in enumerate(rows) if shape.fits(row.cells) and not _is_caption(rows, i, shape)
    )
    first_data = next(fitting, len(rows))
    if first_data > 100:  # so every row has a gap or a bad cell
        first_data = next((i for i, r in enumerate(rows) if _is_mostly_numbers(r, shape)), 100)
    below = rows[first_data:]
    above = [header.headings_of(row, shape, below) for row in rows[:first_data]]
    wordy = [i for i, cells in enumerate(above) if _may_be_header(cells, grid, shape, below)]
    wordy = [i for i in wordy if not _is_caption(rows, i, shape)]
    top = next((i for i in range(first_data) if not _is_title(rows, i, grid, shape)), first_data)
    if first_data and header.is_numeric_header(below, shape):
        top = first_data  # titles with a number in them, over a header of years
    elif wordy and has_header is not False:
        top, has_header = _likeliest_header(wordy, above, rows, shape), True
    elif top - 1 in wordy and shape.width > 1:
        top -= 1  # it is data, as the user says, so its cells will be refused
    for row in rows[:top]:
        is_sentence = grid.delimiter == "space" and is_word(row.cells[0])
        if _is_mostly_numbers(row, shape) and not is_sentence:
            fault = f"{row.excerpt()} looks like data, but stands above the header."
            raise grid.error(f"{fault} Move it, or start it with # if it is a comment.", row)
    if has_header is None:
        return top, header.is_numeric_header(rows[top:], shape, trusting)
    return top, has_header


def _likeliest_header(
    wordy: list[int], above: list[list[str]], rows: list[Row], shape: Shape
) -> int:
    """Return the index of the likeliest header among several rows of words.

    It is the last with a familiar heading, or else the first that no blank line or sentence marks
    as a title.
    """
    for i in reversed(wordy):
        axes = [x for x in shape.number_cells(above[i]) if not UNIT.fullmatch(x)]
        if any(map(names_rows, above[i])) or any(map(AXIS_HEADING.fullmatch, axes)):
            return i
    for i in wordy[:-1]:
        is_sentence = len(above[i]) == 1 and " " in above[i][0]
        if not is_sentence and i + 1 in wordy and rows[i + 1].gap != "blank":
            return i
    return wordy[-1]


def _may_be_header(cells: list[str], grid: Grid, shape: Shape, below: Sequence[Row]) -> bool:
    """Return whether a row's cells could be the header of the rows below it.

    Between spaces a title has many cells too, so a header must be as wide as the rows, or else
    repeat their names.
    """
    if grid.delimiter != "space" or len(cells) == shape.width:
        return header.is_wordy_header(cells, shape)
    names = {row.cell(0) for row in below[:20]}
    is_as_wide = len(below) <= len(cells) <= len(below) + 2
    return is_as_wide and len(names & set(cells)) > 1 and not any(map(is_number, cells))


def _is_title(rows: list[Row], index: int, grid: Grid, shape: Shape) -> bool:
    """Return whether the row at this index, above the data, is a title and not faulty data."""
    cells = rows[index].cells
    stands_apart = index + 1 < len(rows) and rows[index + 1].gap == "blank"
    is_a_name = all(is_gap(c) or (grid.delimiter == "space" and is_word(c)) for c in cells[1:])
    if shape.is_staircase and 0 in shape.text and is_a_name:  # a triangle's first item has no more
        return stands_apart or not any(shape.fits(row.cells) for row in rows[index + 1 :][:1])
    if _is_caption(rows, index, shape):
        return True
    if grid.delimiter == "space" and is_word(cells[0]) and not is_mistyped(cells[0]):
        is_sentence = sum(map(is_word, cells)) > len(shape.text) + 1 and len(cells) != shape.width
        if is_sentence or (stands_apart and not shape.fits(cells)):
            return not _is_mostly_numbers(rows[index], shape)
    filled = [cell for cell in shape.number_cells(cells) if cell]
    is_short = any(map(is_word, cells)) and len(filled) < len(shape.numeric)
    are_words = all(is_word(cell) and not is_mistyped(cell) for cell in filled)
    is_typo = filled and is_mistyped(filled[0]) and not re.search(r" .*[^\W\d]{3}", filled[0])
    return (is_short or are_words) and not (is_typo or any(map(is_number, cells)))


def _is_caption(rows: list[Row], index: int, shape: Shape) -> bool:
    """Return whether a row is a caption such as 'Table 1' above a blank line, and not data."""
    row, below = rows[index], rows[index + 1 : index + 2]
    if not (below and below[0].gap == "blank" and row.cells[0][:1].isalpha()):
        return False
    is_over_header = header.is_wordy_header(below[0].cells, shape)
    is_narrow = len(row.cells) < shape.width and shape.fits(row.cells)
    may_be_data = _is_mostly_numbers(row, shape) or shape.is_staircase
    return bool(CAPTION.match(row.text)) or (not may_be_data and (is_over_header or is_narrow))


def _is_mostly_numbers(row: Row, shape: Shape) -> bool:
    """Return whether a row has numbers in most of the numeric columns, and in two at least."""
    return sum(map(is_number, shape.number_cells(row.cells))) > max(1, len(shape.numeric) / 2)
