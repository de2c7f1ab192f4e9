"""The lines of a practice screen: a table in one piece, with short blocks beside it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from rich.text import Text

from kmtrace.explain.document import Block, Cell, Section, Table
from kmtrace.render.terminal import block_lines, blocks_lines, document_lines, is_in_one_piece
from kmtrace.tui.symbols import with_symbols

MIN_SIDE_WIDTH = 24  # a narrower space beside a table is left empty


def page_lines(sections: Sequence[Section], width: int) -> list[Text]:
    """Return sections as lines of text, with tables shortened if that keeps them in one piece."""
    fitted = [replace(s, blocks=[_fitted(block, width) for block in s.blocks]) for s in sections]
    return list(document_lines(fitted, width))


def side_by_side_lines(blocks: Sequence[Block], width: int) -> list[Text]:
    """Return blocks as lines: the first on the left, others beside it if they fit, or below."""
    if not blocks:
        return []
    first, *others = (_fitted(block, width) for block in blocks)
    left = list(block_lines(first, width))
    edge = _width(left) + 3  # the column at which the right-hand side starts
    beside: list[Block] = []
    below: list[Block] = []
    for block in others:
        fits = (
            width - edge >= MIN_SIDE_WIDTH
            and _width(list(block_lines(block, width))) <= width - edge
        )
        (beside if fits else below).append(block)
    right = list(blocks_lines(beside, width - edge))[1:]
    lines = [
        Text.assemble(one, " " * (edge - 1 - one.cell_len), ("│", "dim"), other) if right else one
        for one, other in zip_longest(left, right, fillvalue=Text())
    ]
    return [*lines, *blocks_lines(below, width)]


def _width(lines: Sequence[Text]) -> int:
    """Return the width of the longest line, in terminal cells."""
    return max(line.cell_len for line in lines)


def _fitted(block: Block, width: int) -> Block:
    """Return a block with cluster symbols and, if it is too wide a table, with shorter cells.

    A table that would break in two keeps just one side of each √13 ≈ 3.6056, if that makes it fit.
    """
    block = with_symbols(block)
    if not isinstance(block, Table):
        return block
    forms = (_with_one_side(block, side) for side in (-1, 0))
    return next((t for t in chain([block], forms) if is_in_one_piece(t, width)), block)


def _with_one_side(table: Table, side: int) -> Table:
    """Return a table in which each cell like √13 ≈ 3.6056 keeps one side: 0 exact, -1 rounded."""

    def shortened(cell: Cell) -> Cell:
        return replace(cell, text=re.split(" [=≈] ", cell.text)[side]) if cell.term else cell

    title = f"{table.title}, rounded" if side and table.title else table.title
    return replace(table, title=title, rows=[list(map(shortened, row)) for row in table.rows])
