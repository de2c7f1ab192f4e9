"""Page layout: which blocks of a section go beside its picture, and which go below it."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

from kmtrace.explain.document import Block, Formula, Groups, Paragraph, Section, Table
from kmtrace.render.page.breaking import pieces
from kmtrace.render.page.notation import Typesetter
from kmtrace.render.page.tables import GAP, panels
from kmtrace.render.page.wording import members_text

BESIDE_WIDTH = 42  # the width of the text beside a picture, counted in digits
BESIDE_LINES = 15  # this many lines of text are a little taller than a picture


def split_beside_picture(section: Section) -> tuple[Sequence[Block], Sequence[Block]]:
    """Split a section's blocks into those that fit beside its picture and those that go below.

    Lists of cluster members are moved to the front, unless a sentence leads into one. The other
    blocks keep their order.
    """
    blocks = list(section.blocks)
    if not any(_introduces_next(a) and isinstance(b, Groups) for a, b in pairwise(blocks)):
        blocks.sort(key=lambda block: not isinstance(block, Groups))
    height = _height(Paragraph(section.summary))
    taken = 0
    for block in blocks:
        height += _height(block)
        if height > BESIDE_LINES:
            break
        taken += 1
    while taken and _introduces_next(blocks[taken - 1]):
        taken -= 1
    return blocks[:taken], blocks[taken:]


def _introduces_next(block: Block) -> bool:
    """Return whether a block is a paragraph that ends in a colon, and so belongs with the next."""
    return isinstance(block, Paragraph) and block.text.endswith(":")


def _height(block: Block) -> float:
    """Estimate a block's height in lines beside a picture, or return infinity if it cannot fit."""
    match block:
        case Paragraph():
            return ceil(len(block.text) / (1.2 * BESIDE_WIDTH)) + 0.5
        case Groups():
            return (
                sum(ceil(len(g.label + members_text(g)) / BESIDE_WIDTH) for g in block.groups) + 0.5
            )
        case Formula():
            box = Typesetter(str).box(block.term)
            widths = [piece.width for piece in pieces(box, BESIDE_WIDTH)]
            if max(widths) <= 1.1 * BESIDE_WIDTH:
                return ceil(sum(widths) / BESIDE_WIDTH) * (2.2 if box.is_tall else 1.4)
        case Table() if len(block.rows) < BESIDE_LINES:
            first, *others = panels(block)
            if (
                not others
                and sum(column.width + GAP for column in first.columns) <= BESIDE_WIDTH + 10
            ):
                return 1.1 * len(block.rows) + 3
    return float("inf")
