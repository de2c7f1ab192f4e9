"""A table cut into panels that each fit a page. Widths are estimates, counted in digits."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import sub

from rich.cells import cell_len

from kmtrace.explain.boxes import Box
from kmtrace.explain.document import Cell, Highlight, Row, Table
from kmtrace.explain.formulas import Matrix, Root, sign
from kmtrace.render.aligning import fractional_parts
from kmtrace.render.page.notation import Typesetter
from kmtrace.words import printable

PAGE = 92
GAP = 3
SHORT = 15  # rows, which are kept on one page
WRAPPED = 30  # the least room that a long column is given

_RELATIONS = sign("="), sign("≈")


@dataclass(frozen=True)
class Column:
    index: int
    room: int
    wraps: bool
    tail: str | None = None  # of numbers: the longest that follows a whole part, as in ".25"
    marks: str = ""  # the longest that follow a cell

    def padding(self, cell: Cell) -> str:
        """What a number lacks of the longest tail. Set flush right, the points then line up."""
        (own,) = fractional_parts([cell]) or [""]
        lacking = list(self.tail or "")
        for letter in own:
            if lacking:
                lacking.remove(letter if letter in lacking else lacking[-1])
        return "".join(lacking)


@dataclass(frozen=True)
class Panel:
    caption: str
    columns: list[Column]
    header: Row
    rows: list[Row]

    @property
    def is_short(self) -> bool:
        return len(self.rows) <= SHORT


def panels(table: Table) -> Iterator[Panel]:
    """Columns that do not fit go on in another panel, which repeats the first column."""
    grid = [list(row) for row in (table.header, *table.rows)]
    needs = [_need(heading, body) for heading, *body in zip(*grid, strict=True)]
    least = [min(need, WRAPPED) for need in needs]
    groups = [[0]]
    for index in range(1, len(needs)):
        if len(groups[-1]) > 1 and sum(least[i] + GAP for i in groups[-1]) + least[index] > PAGE:
            groups.append([0])
        groups[-1].append(index)

    for group in groups:
        spare = PAGE + GAP - sum(least[i] + GAP for i in group)
        share = spare // max(1, sum(needs[i] > least[i] for i in group))
        columns = [
            _column(i, [row[i] for row in grid[1:]], needs[i], least[i] + share) for i in group
        ]
        header, *rows = ([row[i] for i in group] for row in grid)
        yield Panel(
            table.caption if group is groups[0] else "(continued)", columns, header, [*rows]
        )


def _column(index: int, body: list[Cell], need: int, room: int) -> Column:
    after = (
        fractional_parts(body) if _need(Cell(""), body) <= room else None
    )  # only its heading may wrap
    if after is None:
        return Column(index, min(need, room), need > room)
    marks = max(map(mark_words, body), key=len)
    return Column(index, min(need, room), need > room, max(after, key=len), marks)


def has_changes(table: Table) -> bool:
    return any(Highlight.CHANGED in cell.mark for row in table.rows for cell in row)


def mark_words(cell: Cell) -> str:
    """The same letters as in the terminal, which the captions speak of."""
    return (" *" if Highlight.CHOSEN in cell.mark else "") + (
        " tie" if Highlight.TIED in cell.mark else ""
    )


def in_spaces(text: str) -> str:
    """Blank, and as wide as these digits and points."""
    return "".join("\N{PUNCTUATION SPACE}" if x in ". " else "\N{FIGURE SPACE}" for x in text)


def typeset_cell(cell: Cell) -> Box | None:
    """Typeset a cell such as '√13 ≈ 3.6056'. Return None for a plain number or point."""
    parts = cell.term.walk() if cell.term else ()
    if cell.term and any(isinstance(p, Root | Matrix) or p in _RELATIONS for p in parts):
        return Typesetter(str, stacks=False).box(cell.term)
    return None


def ink(cell: Cell) -> int | None:
    """The cluster whose colour it takes. A number that matters is black, lest it print faint."""
    return None if cell.mark & (Highlight.CHOSEN | Highlight.TIED) else cell.cluster


def _need(heading: Cell, body: list[Cell]) -> int:
    widths = list(map(_width, body))
    if after := fractional_parts(body):
        ends = [len(tail + mark_words(cell)) for cell, tail in zip(body, after, strict=True)]
        widths = [max(map(sub, widths, ends)) + max(ends)]
    return max([_width(heading), *widths])


def _width(cell: Cell) -> int:
    text = printable(cell.text)
    box = typeset_cell(cell)
    broad = sum(letter.isupper() + (letter in "mw+-−→%@&#█") for letter in text)
    plain = box.width if box else cell_len(text) + (broad + 1) // 2
    return plain + len(mark_words(cell)) + 2 * (Highlight.CHOSEN in cell.mark)
