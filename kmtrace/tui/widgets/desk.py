"""The lines of a practice screen: a table in one piece, with short blocks beside it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from rich.text import Text

from kmtrace.explain.document import Block, Cell, Section, Table
from kmtrace.render.terminal import block_lines, blocks_lines, document_lines, is_in_one_piece
from kmtrace.tui.symbols import with_symbols

LEAST_ROOM = 24  # that is worth using beside a table


def page_lines(sections: Sequence[Section], width: int) -> list[Text]:
    fitted = [replace(s, blocks=[_fitted(block, width) for block in s.blocks]) for s in sections]
    return list(document_lines(fitted, width))


def desk_lines(blocks: Sequence[Block], width: int) -> list[Text]:
    """Those of the other blocks that fit stand to the right of the first, and the rest below."""
    if not blocks:
        return []
    first, *others = (_fitted(block, width) for block in blocks)
    left = list(block_lines(first, width))
    edge, beside, below = _width(left) + 3, list[Block](), list[Block]()
    for block in others:
        fits = (
            width - edge >= LEAST_ROOM and _width(list(block_lines(block, width))) <= width - edge
        )
        (beside if fits else below).append(block)
    right = list(blocks_lines(beside, width - edge))[1:]
    lines = [
        Text.assemble(one, " " * (edge - 1 - one.cell_len), ("│", "dim"), other) if right else one
        for one, other in zip_longest(left, right, fillvalue=Text())
    ]
    return [*lines, *blocks_lines(below, width)]


def _width(lines: Sequence[Text]) -> int:
    return max(line.cell_len for line in lines)


def _fitted(block: Block, width: int) -> Block:
    """A table that would break in two keeps just one side of each √13 ≈ 3.6056."""
    block = with_symbols(block)
    if not isinstance(block, Table):
        return block
    forms = (_with_one_side(block, side) for side in (-1, 0))
    return next((t for t in chain([block], forms) if is_in_one_piece(t, width)), block)


def _with_one_side(table: Table, side: int) -> Table:
    def shortened(cell: Cell) -> Cell:
        return replace(cell, text=re.split(" [=≈] ", cell.text)[side]) if cell.term else cell

    title = f"{table.title}, rounded" if side and table.title else table.title
    return replace(table, title=title, rows=[list(map(shortened, row)) for row in table.rows])
