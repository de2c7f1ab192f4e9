"""Table layout for a page: column widths, and cutting a wide table into panels that each fit.

Widths are estimates, counted in digits.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rich.cells import cell_len

from kmtrace.explain.boxes import Box
from kmtrace.explain.document import Cell, Highlight, Row, Table
from kmtrace.explain.formulas import Matrix, Root, sign
from kmtrace.render.aligning import fractional_parts
from kmtrace.render.page.notation import Typesetter
from kmtrace.words import printable

PAGE_WIDTH = 92  # the width that a table may take
GAP = 3  # the space between two columns
MOST_UNBROKEN_ROWS = 15  # a table with at most this many rows is kept on one page
LEAST_WRAPPED_WIDTH = 30  # the least width that a column is given if its text has to wrap

_RELATIONS = sign("="), sign("≈")


@dataclass(frozen=True)
class Column:
    """The layout of one column of a table on a page: its width, wrapping and alignment."""

    width: int
    wraps: bool
    tail: str | None = None  # the longest fractional part, such as ".25"; None unless numeric
    marks: str = ""  # the longest highlight suffix in a numeric column, such as " tie"

    def padding(self, cell: Cell) -> str:
        """Return the characters by which a cell's fractional part is shorter than the longest.

        With blank space of that width after each right-aligned number, the decimal points line up.
        """
        (own_tail,) = fractional_parts([cell]) or [""]
        lacking = list(self.tail or "")
        for letter in own_tail:
            if lacking:
                lacking.remove(letter if letter in lacking else lacking[-1])
        return "".join(lacking)


@dataclass(frozen=True)
class Panel:
    """As many columns of a table as fit across a page, with all their rows."""

    caption: str
    columns: list[Column]
    header: Row
    rows: list[Row]

    @property
    def is_short(self) -> bool:
        """Whether the panel has few enough rows to be kept on one page."""
        return len(self.rows) <= MOST_UNBROKEN_ROWS

    @property
    def header_columns(self) -> list[Column]:
        """The columns as the header row uses them: aligned alike, but with no decimal padding."""
        return [
            column if column.tail is None else replace(column, tail="") for column in self.columns
        ]


def panels(table: Table) -> list[Panel]:
    """Cut a table into panels that each fit across a page. Each repeats the first column.

    If it saves a panel, a cell such as '√13 ≈ 3.6056' keeps only its decimal.
    """
    grid = [list(row) for row in (table.header, *table.rows)]
    whole = list(_cut_into_panels(grid, table.caption))
    if len(whole) > 1:
        decimals = [list(map(_without_exact_form, row)) for row in grid]
        if decimals != grid:
            return min(whole, list(_cut_into_panels(decimals, table.caption)), key=len)
    return whole


def _without_exact_form(cell: Cell) -> Cell:
    """Return a cell such as '√13 ≈ 3.6056' with just its last side, and any other as it is."""
    parts = cell.term.parts if cell.term else ()
    is_equation = len(parts) == 3 and parts[1] in _RELATIONS
    return replace(cell, text=parts[2].text, term=parts[2]) if is_equation else cell


def _cut_into_panels(grid: list[list[Cell]], title: str) -> Iterator[Panel]:
    """Yield the panels of a table, given its rows with the header first."""
    full_widths = [_column_width(heading, body) for heading, *body in zip(*grid, strict=True)]
    least_widths = [min(need, LEAST_WRAPPED_WIDTH) for need in full_widths]
    groups = [[0]]
    for index in range(1, len(full_widths)):
        if (
            len(groups[-1]) > 1
            and sum(least_widths[i] + GAP for i in groups[-1]) + least_widths[index] > PAGE_WIDTH
        ):
            groups.append([0])
        groups[-1].append(index)

    for group in groups:
        spare = PAGE_WIDTH + GAP - sum(least_widths[i] + GAP for i in group)
        too_wide = [i for i in group if full_widths[i] > least_widths[i]]
        share = spare // max(1, len(too_wide))
        columns = [
            _column([row[i] for row in grid[1:]], full_widths[i], least_widths[i] + share)
            for i in group
        ]
        header, *rows = ([row[i] for i in group] for row in grid)
        caption = title if group is groups[0] else "(continued)"
        yield Panel(caption, columns, header, list(rows))


def _column(body: list[Cell], needed: int, available: int) -> Column:
    """Lay out a column that needs the width `needed` and may have at most `available`."""
    width = min(needed, available)
    wraps = needed > available
    # Numbers are lined up only if none of them wraps. The heading may.
    body_fits = _column_width(Cell(""), body) <= available
    tails = fractional_parts(body) if body_fits else None
    if tails is None:
        return Column(width, wraps)
    marks = max(map(highlight_suffix, body), key=len)
    return Column(width, wraps, max(tails, key=len), marks)


def has_changes(table: Table) -> bool:
    """Return whether any cell of the table is highlighted as changed in this step."""
    return any(Highlight.CHANGED in cell.mark for row in table.rows for cell in row)


def highlight_suffix(cell: Cell) -> str:
    """Return the text that follows a highlighted cell: ' *' if chosen, ' tie' if tied, or both.

    The terminal uses the same marks, and the captions refer to them.
    """
    chosen = " *" if Highlight.CHOSEN in cell.mark else ""
    tied = " tie" if Highlight.TIED in cell.mark else ""
    return chosen + tied


def as_blank_space(text: str) -> str:
    """Return Unicode spaces that are as wide as the given digits and decimal points."""
    return "".join("\N{PUNCTUATION SPACE}" if x in ". " else "\N{FIGURE SPACE}" for x in text)


def typeset_cell(cell: Cell) -> Box | None:
    """Typeset a cell such as '√13 ≈ 3.6056'. Return None for a plain number or point."""
    parts = cell.term.walk() if cell.term else ()
    if cell.term and any(isinstance(p, Root | Matrix) or p in _RELATIONS for p in parts):
        return Typesetter(str, stacks=False).box(cell.term)
    return None


def colour_cluster(cell: Cell) -> int | None:
    """Return the cluster whose colour a cell is printed in, or None for black.

    A chosen or tied number is always black, because a colour might print faintly.
    """
    return None if cell.mark & (Highlight.CHOSEN | Highlight.TIED) else cell.cluster


def _column_width(heading: Cell, body: list[Cell]) -> int:
    """Estimate the width that a column needs unwrapped, with its decimal points lined up."""
    widths = list(map(_cell_width, body))
    if tails := fractional_parts(body):
        ends = [len(tail + highlight_suffix(cell)) for cell, tail in zip(body, tails, strict=True)]
        starts = [width - end for width, end in zip(widths, ends, strict=True)]
        widths = [max(starts) + max(ends)]
    return max([_cell_width(heading), *widths])


def _cell_width(cell: Cell) -> int:
    """Estimate a cell's printed width in digits, including its marks and any box around it."""
    text = printable(cell.text)
    box = typeset_cell(cell)
    # Each of these letters is about half a digit wider than the rest.
    broad = sum(1 for letter in text if letter.isupper() or letter in "mw+-−→%@&#█")
    content = box.width if box else cell_len(text) + (broad + 1) // 2
    frame = 2 if Highlight.CHOSEN in cell.mark else 0
    return content + len(highlight_suffix(cell)) + frame
