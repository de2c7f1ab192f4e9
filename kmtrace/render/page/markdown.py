"""Rendering a document as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from kmtrace.explain.boxes import Box
from kmtrace.explain.document import (
    Block,
    Cell,
    Code,
    Formula,
    Groups,
    Highlight,
    Paragraph,
    Section,
    Table,
)
from kmtrace.explain.formulas import UserText
from kmtrace.explain.pictures import Dendrogram, Plot
from kmtrace.render.page.breaking import continued, lines
from kmtrace.render.page.notation import Typesetter
from kmtrace.render.page.tables import Column, as_blank_space, has_changes, highlight_suffix, panels
from kmtrace.render.page.wording import members_text, with_heading_levels, with_minus_signs
from kmtrace.render.terminal import PLOT_WIDTH, block_lines
from kmtrace.words import printable

_SPECIAL = re.compile(
    r"[\\`*_\[\]<>|~&#$]"
    r"|^[-+=]|(?<=www)\.|:(?=//|\w+:)|@"  # a list, a link, an emoji's name or an address
)
# Viewers differ on how to escape anything else within mathematics.
_PLAIN_NAME = re.compile(r"(?:[^\W_]|[ +.,()'/-])*")


def markdown_page(sections: Iterable[Section], title: str = "") -> str:
    """Return the sections as the text of a Markdown file."""
    parts = []
    for level, section in with_heading_levels(sections, title):
        parts += [f"{'#' * level} {_escape(section.title)}", _paragraph(section.summary)]
        for is_typeset, group in groupby(section.blocks, lambda block: bool(_typeset(block))):
            blocks = list(group)
            if is_typeset:
                parts.append(_mathematics(blocks))
            else:
                parts += map(_block, blocks)
    return "\n\n".join(filter(None, parts)) + "\n"


def _escape(text: str) -> str:
    """Escape text so that Markdown shows it literally, with true minus signs."""
    return _SPECIAL.sub(r"\\\g<0>", with_minus_signs(printable(text)).strip())


def _paragraph(text: str) -> str:
    """Escape text as a Markdown paragraph, so that a leading '1.' does not start a list."""
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", _escape(text))


def _typeset(block: Block) -> Box | None:
    """Typeset a formula, or return None for another block or for names that are unsafe in LaTeX."""
    if not isinstance(block, Formula):
        return None
    names = (part.text for part in block.term.walk() if isinstance(part, UserText))
    return Typesetter(str).box(block.term) if all(map(_PLAIN_NAME.fullmatch, names)) else None


def _mathematics(formulas: Iterable[Block]) -> str:
    """Return formulas that follow one another as one math block, with a shared left edge."""
    rows = []
    for box in filter(None, map(_typeset, formulas)):
        first, *rest = lines(box)
        rows += [f"& {first}", *(rf"& \qquad {continued(line)}" for line in rest)]
    body = " \\\\\n".join(rows).replace(r"\operatorname", r"\mathrm")  # GitHub refuses the first
    return "```math\n\\begin{aligned}\n" + body + "\n\\end{aligned}\n```"


def _block(block: Block) -> str:
    """Return the Markdown of one block. Formulas are plain text here, and pictures are text art."""
    match block:
        case Paragraph() | Formula():
            return _paragraph(block.text)
        case Groups():
            return "\n".join(
                f"- **{_escape(group.label)}**: {_escape(members_text(group))}"
                for group in block.groups
            )
        case Table():
            return "\n\n".join(filter(None, _table(block)))
        case Code() | Plot() | Dendrogram():  # GitHub shows no image held in the file itself
            drawing = "\n".join(line.plain for line in block_lines(block, PLOT_WIDTH))
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", drawing))])
            return f"{fence}text\n{drawing}\n{fence}"


def _table(table: Table) -> Iterator[str]:
    """Yield a table's Markdown paragraphs: captions, grids, and any key to the italics."""
    for panel in panels(table):
        header = list(map(_cell, panel.header))
        rule = ["---" if column.tail is None else "--:" for column in panel.columns]
        rows = [list(map(_padded_cell, row, panel.columns)) for row in panel.rows]
        yield _paragraph(panel.caption)
        yield "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    if has_changes(table):
        yield "*In italics: changed in this step.*"


def _padded_cell(cell: Cell, column: Column) -> str:
    """Return a cell's Markdown, padded so that the decimal points of its column line up."""
    padding = column.padding(cell) + column.marks[len(highlight_suffix(cell)) :]
    return _cell(cell) + (as_blank_space(padding) if cell.text else "")


def _cell(cell: Cell) -> str:
    """Return a cell's Markdown: bold if chosen or wrong, italic if changed, and then its marks."""
    text = _escape(cell.text)
    emphasis = "**" if cell.mark & (Highlight.CHOSEN | Highlight.WRONG) else ""
    if Highlight.CHANGED in cell.mark:
        emphasis += "*"
    return (emphasis + text + emphasis if text else "") + highlight_suffix(cell).replace("*", r"\*")
