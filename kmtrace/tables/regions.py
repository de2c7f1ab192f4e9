"""Which rows are the header and the body, and which are titles, comments or footnotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from kmtrace.errors import InputError
from kmtrace.tables import header
from kmtrace.tables.cells import is_mistyped, is_number, is_word
from kmtrace.tables.grid import Grid, Reason, Row, Schema, main_rows
from kmtrace.tables.questions import Answer, answers_for
from kmtrace.tables.shape import Shape
from kmtrace.tables.titles import find_top, size_lines
from kmtrace.tables.vocabulary import AS_NUMBERS, CAPTION, COMMENT, SUMMARY
from kmtrace.words import count, listing, quoted

WIDE = 50  # a table this wide may hold word vectors, where 'total' and 'mean' are just words


@dataclass(frozen=True)
class Regions:
    """A table divided into its headings and its body, without titles, comments or footnotes."""

    grid: Grid
    headings: list[str] | None
    body: list[Row]
    shape: Shape  # of the body, but for its summaries
    summaries: list[Row] = field(default_factory=list)  # rows of the body that may be totals
    doubt: InputError | None = None  # to be raised, unless the form of the numbers settles it
    notes: tuple[str, ...] = ()

    @property
    def data_rows(self) -> list[Row]:
        """The body without the rows that may be totals."""
        summaries = set(self.summaries)
        return [row for row in self.body if row not in summaries] if summaries else self.body

    def heading(self, column: int) -> str:
        """Return a column's heading, or '' if it has none."""
        return self.headings[column] if self.headings and column < len(self.headings) else ""

    def error(
        self,
        message: str,
        row: Row | None = None,
        column: int | None = None,
        answers: Sequence[Answer] = (),
    ) -> InputError:
        """Return an error that names the row and column. It is a Doubt if there are `answers`."""
        place = None if column is None else f"column {column + 1}"
        if column is not None and self.heading(column):
            place = f"{place} ({quoted(self.heading(column))})"
        return self.grid.error(message, row, place, answers)


def find_regions(grid: Grid, has_header: bool | None, trusting: bool) -> Regions:
    """Find a table's header and body, and set aside its titles, comments and footnotes.

    `has_header` is the user's choice, if any. If `trusting`, an unusual first row of numbers is
    taken as data without asking.
    """
    if grid.schema:
        return _declared(grid, grid.schema)
    shape = _typical_shape(grid)
    asides = {row: Reason.COMMENT for row in grid.rows if _is_comment(row, grid, shape)}
    rows = [row for row in grid.rows if row not in asides]
    sizes = size_lines(rows, shape)
    rows = rows[len(sizes) :]
    top, is_header = find_top(grid, rows, shape, has_header, trusting)
    asides |= dict.fromkeys(sizes, Reason.COUNTS) | dict.fromkeys(rows[:top], Reason.TITLE)

    body, headings = rows[top:], None
    if body and is_header:
        first, *body = body
        headings = header.headings_of(first, shape, body)
        if body and header.is_units_row(body[0].cells, shape):
            asides[body[0]] = Reason.UNITS
        if header.are_flags(first.cells):
            asides[first], headings = Reason.TITLE, None
        repeats = [] if shape.fits(first.cells) else [x for x in body if x.text == first.text]
        asides |= dict.fromkeys(repeats, Reason.HEADER_AGAIN)
        body = [row for row in body if row not in asides]
    elif body and has_header is not False:
        above = next((row for row in asides if row.line == body[0].line - 1), None)
        if above and (headings := header.commented_header(above, shape)):
            del asides[above]
    while len(body) > 1 and _is_footnote(body[-1], grid, shape):
        asides[body.pop()] = Reason.FOOTNOTE
    if not body:
        raise grid.error("it has no rows of data.")

    notes = (*grid.notes, *grid.asides(asides), *_notes_on_surprises(grid, body, shape))
    doubt = _narrow_header(grid, rows[: top + 1], shape, headings)
    if is_header is None:
        message = f"{body[0].excerpt()} could be the header or the first row of data."
        doubt = grid.error(message, body[0], answers=answers_for("header", True, False))
    found = Regions(grid, headings, body, shape, _summaries(body, shape), doubt, notes)
    return replace(found, shape=Shape.of(found.data_rows, least_width=len(headings or ())))


def _declared(grid: Grid, schema: Schema) -> Regions:
    """Return the headings and body of a table whose file format declares its layout."""
    width = len(schema.headings) if schema.headings else Shape.of(grid.rows).width
    numeric = tuple(column for column in range(width) if column not in schema.words)
    shape = Shape(width, numeric, tuple(schema.words))
    return Regions(grid, schema.headings, grid.rows, shape, notes=grid.notes)


def _typical_shape(grid: Grid) -> Shape:
    """Return the width and column types of a typical row. Raise if no column has numbers."""
    rows = main_rows(grid.rows)
    if not any(re.search(r"\d", row.text) for row in rows):
        rows = grid.rows  # their names start with #, as comments do
    # Among many rows it is enough to pass over the top, and the odd line of words does not show.
    some = rows[10:] if len(rows) > 1000 else [r for r in rows if any(map(is_number, r.cells))]
    if not some or not (shape := Shape.of(some)).numeric:
        raise grid.error(
            f"found no column of numbers. This one reads {rows[-1].excerpt()}. {AS_NUMBERS}",
            rows[-1],
        )
    return shape


def _is_comment(row: Row, grid: Grid, shape: Shape) -> bool:
    """Return whether a row is a comment, and not data whose first cell starts with # or %."""
    if not COMMENT.match(row.text):
        return False
    first, *rest = row.cells
    if not first.strip("#%/"):  # a heading, or what a spreadsheet shows in a narrow column
        return grid.delimiter == "space" or not (first.startswith("#") and any(rest))
    is_name = 0 in shape.text and not first.lstrip("#%/").startswith(" ")  # '#1', '#winter'
    return not (is_name and shape.fits(row.cells))


def _narrow_header(
    grid: Grid, top: list[Row], shape: Shape, headings: list[str] | None
) -> InputError | None:
    """Return an error if the header has fewer cells than the rows below it, or else None.

    Decimal commas may then have split the numbers. `top` ends with the header, or with the first
    row of data.
    """
    if headings:
        row = top[-1]
        is_short = len(headings) <= max(shape.numeric)
    else:
        row = top[-2] if len(top) > 1 else top[0]
        is_short = len(top) > 1 and not top[-1].gap
    is_narrow = is_short and 1 < len(row.cells) < shape.width and all(row.cells)
    if is_narrow and grid.delimiter != "space":
        return grid.error(
            f"{row.excerpt()} has {count(len(row.cells), 'heading')}, but the rows below have "
            f"{shape.width} cells. Give each column a heading, or start a title with #.",
            row,
        )
    return None


def _is_footnote(row: Row, grid: Grid, shape: Shape) -> bool:
    """Return whether a row at the end of the table is a caption or a remark, and not data."""
    filled = [cell for cell in row.cells if cell]
    if re.fullmatch(r"\(\d+ rows\)", row.text):  # as a database ends its table
        return True
    if not filled or not is_word(filled[0]) or is_mistyped(filled[0].split()[0]):
        return False
    if CAPTION.match(row.text) and (row.gap == "blank" or not shape.fits(row.cells)):
        return True
    if grid.delimiter == "space":
        is_prose = sum(map(is_word, filled)) > len(shape.text) + 1 or len(filled) == 1
    else:
        is_prose = all(map(is_word, filled)) and (len(filled) == 1 or ":" in filled[0])
    return is_prose and (row.gap == "blank" or ":" in filled[0])


def _notes_on_surprises(grid: Grid, body: list[Row], shape: Shape) -> list[str]:
    """Return notes on choices that may surprise: rows with a # kept, or blank lines skipped."""
    notes = []
    if 0 in shape.text and (marked := [row.line for row in body if COMMENT.match(row.text)]):
        lines = f"{grid.unit} {listing(marked)}"
        notes.append(f"Kept {lines} as data: a comment has a space after its #.")
    if shape.width == 1 and (gaps := [row.line - 1 for row in body[1:] if row.gap == "blank"]):
        notes.append(f"Skipped, as empty: {grid.unit} {listing(gaps)}.")  # missing values?
    return notes


def _summaries(body: list[Row], shape: Shape) -> list[Row]:
    """Return the rows that may be totals or statistics, judged by their names alone.

    They are named like 'North total' or 'Max', or are the last few and alone have no name.
    """
    if shape.width > WIDE:
        candidates = body[-1:]
    elif shape.text:
        candidates = body
    else:
        candidates = body[-8:]
    found = [row for row in candidates if SUMMARY.search(row.text)]
    nameless = list(takewhile(lambda row: not row.cell(0), reversed(body[-5:])))
    if not found and len(nameless) < min(5, len(body) - 1) and not shape.is_staircase:
        return nameless[::-1]
    return found if len(found) < len(body) else []
