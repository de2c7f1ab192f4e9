"""What stands beside a step's picture, and what goes below it."""

from collections.abc import Sequence
from math import ceil

from kmtrace.explain.document import Block, Formula, Groups, Paragraph, Section, Table
from kmtrace.render.page.breaking import pieces
from kmtrace.render.page.notation import Typesetter
from kmtrace.render.page.tables import GAP, panels
from kmtrace.render.page.wording import members

NARROW = 42  # the room beside a picture, counted in digits
LINES = 15  # of text, that are a little taller than a picture


def divided(section: Section) -> tuple[Sequence[Block], Sequence[Block]]:
    """The first blocks that fit beside it, and the rest. Lists of members go first of all."""
    blocks = sorted(section.blocks, key=lambda block: not isinstance(block, Groups))
    used, taken = _lines(Paragraph(section.summary)), 0
    while taken < len(blocks) and (used := used + _lines(blocks[taken])) <= LINES:
        taken += 1
    while taken and isinstance(last := blocks[taken - 1], Paragraph) and last.text.endswith(":"):
        taken -= 1  # it leads into what follows
    return blocks[:taken], blocks[taken:]


def _lines(block: Block) -> float:
    """Without end, if it is too wide."""
    match block:
        case Paragraph():
            return ceil(len(block.text) / (1.2 * NARROW)) + 0.5
        case Groups():
            return sum(ceil(len(g.label + members(g)) / NARROW) for g in block.groups) + 0.5
        case Formula():
            box = Typesetter(str).box(block.term)
            widths = [piece.width for piece in pieces(box, NARROW)]
            if max(widths) <= 1.1 * NARROW:
                return ceil(sum(widths) / NARROW) * (2.2 if box.is_tall else 1.4)
        case Table() if len(block.rows) < LINES:
            first, *others = panels(block)
            if not others and sum(column.room + GAP for column in first.columns) <= NARROW + 10:
                return 1.1 * len(block.rows) + 3
    return float("inf")
