"""A document as lines of styled text for a terminal. Numbers are never cut short to fit."""

import re
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.text import Text

from kmtrace.explain.document import (
    Block,
    Cell,
    Code,
    Formula,
    Group,
    Groups,
    Highlight,
    Paragraph,
    Section,
    Table,
)
from kmtrace.explain.pictures import Dendrogram, Plot
from kmtrace.render.aligning import left_paddings
from kmtrace.render.palette import colour, ink
from kmtrace.render.text_plot import plot_lines
from kmtrace.render.text_tree import tree_lines
from kmtrace.words import printable

INDENT = "  "
GAP, TIGHT = "   ", "  "  # between columns; the second, if that keeps a table in fewer pieces
PLOT_WIDTH, PLOT_HEIGHT = 78, 18


def document_lines(sections: Iterable[Section], width: int) -> Iterator[Text]:
    """Yield a document's sections as lines for a terminal, each under a ruled title."""
    for index, section in enumerate(sections):
        if index:
            yield Text()
        title = printable(section.title)
        yield Text.assemble((title, "bold"), (" " + "─" * (width - cell_len(title) - 1), "dim"))
        yield from wrapped(section.summary, width)
        yield from blocks_lines(section.blocks, width)


def blocks_lines(blocks: Iterable[Block], width: int) -> Iterator[Text]:
    """Yield several blocks as lines, with a blank line before each.

    A formula has no blank line before it if it follows a paragraph or another formula.
    """
    before = None
    for block in blocks:
        if not (isinstance(block, Formula) and isinstance(before, Formula | Paragraph)):
            yield Text()
        yield from block_lines(block, width)
        before = block


def block_lines(block: Block, width: int) -> Iterable[Text]:
    """Return one block, such as a paragraph, a table or a plot, as lines for a terminal."""
    match block:
        case Paragraph():
            return wrapped(block.text, width)
        case Code():
            return [Text(INDENT * 2 + printable(line)) for line in block.lines]
        case Formula():
            return _formula_lines(block, width)
        case Groups():
            return [line for group in block.groups for line in _group_lines(group, width)]
        case Table():
            return _table_lines(block, width)
        case Plot():
            lines = plot_lines(block, min(width, PLOT_WIDTH) - len(INDENT), PLOT_HEIGHT)
        case Dendrogram():
            lines = tree_lines(block, min(width, PLOT_WIDTH) - len(INDENT))
    return [*wrapped(block.title, width, INDENT), *(Text(INDENT) + line for line in lines)]


def wrapped(text: str, width: int, first: str = "", rest: str = "") -> list[Text]:
    """Wrap text to a width, with the prefix `first` on its first line and `rest` on the others."""
    return _fill_lines(printable(text).split(" "), width, first, rest) if text else []


def _fill_lines(pieces: Iterable[str], width: int, first: str, rest: str) -> list[Text]:
    """Join pieces of text with spaces into lines, as many on each line as fit.

    Only a piece too long for any line is split. `first` and `rest` are the lines' prefixes.
    """
    lines: list[str] = []
    used, indent = 0, cell_len(rest)  # `used` is the width of the last line
    for piece in pieces:
        for part in piece.split(" ") if indent + cell_len(piece) > width else [piece]:
            used += 1 + cell_len(part)
            if lines and used <= width:
                lines[-1] += " " + part
            else:
                lines.append((rest if lines else first) + part)
                used = cell_len(lines[-1])
    return [Text(line) for line in lines]


def _formula_lines(formula: Formula, width: int) -> list[Text]:
    """Return a formula as lines, broken before an equals sign if possible, or else a plus."""
    rest = INDENT * 3
    sides = re.split(r" (?=[=≈] )", printable(formula.text))
    pieces = [
        piece
        for side in sides
        for piece in (re.split(r" (?=\+ )", side) if cell_len(rest + side) > width else [side])
    ]
    lines = _fill_lines(pieces, width, INDENT, rest)
    if formula.cluster is not None:
        lines[0].stylize(colour(formula.cluster), 0, len(INDENT + sides[0]))
    return lines


def _group_lines(group: Group, width: int) -> list[Text]:
    """Return the lines that list one cluster's members, and those that joined and left."""
    label = f"{INDENT}{printable(group.label)}: "
    pieces = _with_commas(group.members) or ["(empty)"]
    for verb, names in (("joined", group.came), ("left", group.left)):
        if names:
            first, *others = _with_commas(names, closing=")")
            pieces += [f" ({verb}: {first}", *others]
    lines = _fill_lines(pieces, width, label, " " * min(cell_len(label), 8))
    lines[0].stylize(f"bold {ink(group.cluster)}", 0, len(label))
    return lines


def _with_commas(names: tuple[str, ...], closing: str = "") -> list[str]:
    """Return the names with a comma after each, except for `closing` after the last."""
    return [printable(n) + ("," if i < len(names) else closing) for i, n in enumerate(names, 1)]


def cell_text(cell: Cell) -> Text:
    """Return a table cell as styled text, with "*" if it is chosen and "tie" if it is tied.

    These marks are letters as well as styles, so that they survive a pipe.
    """
    text = Text(printable(cell.text), style=ink(cell.cluster))
    if Highlight.CHOSEN in cell.mark:
        text.append(" *")
    if Highlight.TIED in cell.mark:
        text.append(" tie")
    if Highlight.WRONG in cell.mark:
        text.stylize("red")
    if cell.mark:
        text.stylize("bold italic underline" if Highlight.CHANGED in cell.mark else "bold")
    return text


def column_texts(heading: Cell, *body: Cell) -> list[Text]:
    """Return a column's heading and cells as styled texts, aligned on the decimal point."""
    texts = list(map(cell_text, body))
    for text, spaces in zip(texts, left_paddings(body) or (), strict=False):
        text.pad_left(spaces)
    return [cell_text(heading), *texts]


def _columns(table: Table) -> tuple[list[list[Text]], list[int]]:
    """Return a table's columns as styled texts, and the width of each column."""
    columns = [column_texts(*cells) for cells in zip(table.header, *table.rows, strict=True)]
    return columns, [max(text.cell_len for text in column) for column in columns]


def is_in_one_piece(table: Table, width: int) -> bool:
    """Return whether all a table's columns fit side by side in this width."""
    return len(_column_groups(_columns(table)[1], width, TIGHT)) == 1


def _table_lines(table: Table, width: int) -> Iterator[Text]:
    """Yield a table as lines. If too wide, it goes on below with its first column repeated."""
    texts, widths = _columns(table)
    grid = list(zip(*texts, strict=True))
    gap = (
        GAP
        if len(_column_groups(widths, width, GAP)) <= len(_column_groups(widths, width, TIGHT))
        else TIGHT
    )
    yield from wrapped(table.caption, width, INDENT, INDENT)
    for index, columns in enumerate(_column_groups(widths, width, gap)):
        if index:
            yield Text()
        lead = INDENT + "".join(" " * widths[column] + gap for column in columns[:-1])
        for row in grid:
            line = Text(INDENT)
            for column in columns[:-1]:
                line.append(row[column]).append(" " * (widths[column] - row[column].cell_len) + gap)
            last = row[columns[-1]]
            first, *more = wrapped(last.plain, width - len(lead)) or [last]
            line += first if more else last
            line.rstrip()
            yield line
            yield from (Text(lead) + part for part in more)
            if row is grid[0]:
                room = min(widths[columns[-1]], max(1, width - len(lead)))
                rules = [*("─" * widths[column] for column in columns[:-1]), "─" * room]
                yield Text(INDENT + gap.join(rules), style="dim")


def _column_groups(widths: list[int], room: int, gap: str) -> list[list[int]]:
    """Split a table's column indices into groups that each fit in `room` and start with column 0.

    A long last column wraps, so it asks for less than its width.
    """
    groups = [[0]]
    for column in range(1, len(widths)):
        used = len(INDENT) + sum(widths[other] + len(gap) for other in groups[-1])
        wanted = min(widths[column], 24) if column == len(widths) - 1 else widths[column]
        if len(groups[-1]) > 1 and used + wanted > room:
            groups.append([0])
        groups[-1].append(column)
    return groups
