"""The document in GitHub's Markdown."""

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
from kmtrace.render.page.tables import Column, has_changes, in_spaces, mark_words, panels
from kmtrace.render.page.wording import members, with_levels, with_minus
from kmtrace.render.terminal import PLOT_WIDTH, block_lines
from kmtrace.words import printable

_SPECIAL = re.compile(
    r"[\\`*_\[\]<>|~&#$]"
    r"|^[-+=]|(?<=www)\.|:(?=//|\w+:)|@"  # a list, a link, an emoji's name or an address
)
# Viewers differ on how to escape anything else within mathematics.
_PLAIN_NAME = re.compile(r"(?:[^\W_]|[ +.,()'/-])*")


def markdown_page(sections: Iterable[Section], title: str = "") -> str:
    parts = []
    for level, section in with_levels(sections, title):
        parts += [f"{'#' * level} {_escape(section.title)}", _paragraph(section.summary)]
        for is_typeset, group in groupby(section.blocks, lambda block: bool(_typeset(block))):
            blocks = list(group)
            parts += [_mathematics(blocks)] if is_typeset else map(_block, blocks)
    return "\n\n".join(filter(None, parts)) + "\n"


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", with_minus(printable(text)).strip())


def _paragraph(text: str) -> str:
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", _escape(text))  # or it would start a list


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
    body = " \\\\\n".join(rows).replace(r"\operatorname", r"\mathrm")  # which GitHub refuses
    return "```math\n\\begin{aligned}\n" + body + "\n\\end{aligned}\n```"


def _block(block: Block) -> str:
    match block:
        case Paragraph() | Formula():
            return _paragraph(block.text)
        case Groups():
            return "\n".join(
                f"- **{_escape(group.label)}**: {_escape(members(group))}" for group in block.groups
            )
        case Table():
            return "\n\n".join(filter(None, _table(block)))
        case Code() | Plot() | Dendrogram():  # GitHub shows no image held in the file itself
            drawing = "\n".join(line.plain for line in block_lines(block, PLOT_WIDTH))
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", drawing))])
            return f"{fence}text\n{drawing}\n{fence}"


def _table(table: Table) -> Iterator[str]:
    for panel in panels(table):
        header = list(map(_cell, panel.header))
        rule = ["---" if column.tail is None else "--:" for column in panel.columns]
        rows = [list(map(_lined_up, row, panel.columns)) for row in panel.rows]
        yield _paragraph(panel.caption)
        yield "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    if has_changes(table):
        yield "*In italics: changed in this step.*"


def _lined_up(cell: Cell, column: Column) -> str:
    lacking = column.padding(cell) + column.marks[len(mark_words(cell)) :]
    return _cell(cell) + (in_spaces(lacking) if cell.text else "")


def _cell(cell: Cell) -> str:
    text = _escape(cell.text)
    emphasis = "**" if cell.mark & (Highlight.CHOSEN | Highlight.WRONG) else ""
    if Highlight.CHANGED in cell.mark:
        emphasis += "*"
    return (emphasis + text + emphasis if text else "") + mark_words(cell).replace("*", r"\*")
