"""The numbers of a matrix, without the labels at their edges."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.tables.cells import counts_up, is_gap, tidy, whole
from kmtrace.tables.grid import Row
from kmtrace.tables.numbers import Numbers


@dataclass(frozen=True)
class Block:
    """One candidate for a distance matrix: a rectangle of a table's numbers, and its labels."""

    values: Floats  # rows × columns, marked as in Numbers
    rows: list[Row]
    columns: list[int]
    names: list[str]  # "" for a row that has none
    headings: list[str]  # with the corner's, if it has one
    above: list[Row]  # rows without numbers; the nearest may name a triangle's first or last item
    below: list[Row]

    @property
    def counts(self) -> list[int]:
        """How many numbers each row has."""
        return list(np.count_nonzero(~np.isnan(self.values), axis=1).tolist())


def blocks(numbers: Numbers) -> Iterator[Block]:
    """Yield each way to read the numbers as a matrix, with or without labels at the edges.

    The plain reading comes first, then those in which a first row or column of numbers is labels.
    """
    regions, rows, named = numbers.regions, numbers.rows, numbers.roles.names
    after = [column for column in regions.shape.text if column > numbers.columns[-1]]
    remarks = [column for column in after if not all(is_gap(row.cell(column)) for row in rows)]
    headings = [tidy(x) for i, x in enumerate(regions.headings or ()) if x and i not in remarks]
    names = ["" if named is None or named in numbers.columns else tidy(x.cell(named)) for x in rows]
    plain = _trimmed(Block(numbers.values, rows, numbers.columns, names, headings, [], []))
    for block in filter(None, [_without_padding(plain), _headed(plain, len(numbers.columns))]):
        yield _trimmed(block)
        labels = [row.cell(block.columns[0]) for row in block.rows]
        if block.columns[0] not in numbers.roles.coordinates or _are_labels(labels, block.headings):
            names = [name or label for name, label in zip(block.names, labels, strict=True)]
            rest = replace(block, values=block.values[:, 1:], columns=block.columns[1:])
            yield _trimmed(replace(rest, names=names))


def _without_padding(block: Block) -> Block:
    """Return the block with NaN for zeros that only pad a triangle out to a square.

    The labels show this, as when rows B, C, D stand under columns A, B, C.
    """
    values, names, headings = block.values, block.names, block.headings[-len(block.rows) :]
    if len(names) == len(headings) == len(block.columns) > 1:
        upper = ~np.tri(len(names), dtype=bool)
        for half, earlier, later in ((upper, headings, names), (upper.T, names, headings)):
            if earlier[1:] == later[:-1] and not values[half].any():
                return replace(block, values=np.where(half, np.nan, values))
    return block


def _headed(block: Block, width: int) -> Block | None:
    """Return the block with its first row as the header, or None if that cannot be labels."""
    headings = [cell for cell in block.rows[0].cells if cell]
    labels = [cell for cell in headings if whole(cell) is not None]
    # A table that has no corner, but a wrong first cell, also repeats its first row down its side.
    side = [row.cell(block.columns[0]) for row in block.rows[1:] if len(labels) < width]
    if len(block.rows) < 2 or not _are_labels(labels, side):
        return None
    rest = replace(block, values=block.values[1:], rows=block.rows[1:], names=block.names[1:])
    return replace(rest, headings=headings)


def _are_labels(cells: list[str], other_edge: list[str]) -> bool:
    """Return whether cells are numeric labels: they count up, or repeat the other edge's.

    One label may be absent from the other edge, as it is in a triangle.
    """
    are_distinct = len(set(cells)) == len(cells) > 1 and None not in map(whole, cells)
    are_repeated = len(set(cells) - set(other_edge)) <= 1
    return are_distinct and (are_repeated or counts_up(cells) or counts_up(["1", *cells]))


def _trimmed(block: Block) -> Block:
    """Return the block without empty columns, or rows at its ends that have only a label."""
    filled = [
        i
        for i, row in enumerate(block.rows)
        if np.isfinite(block.values[i]).any()
        or any(re.search(r"\d", row.cell(column)) for column in block.columns)
    ]
    if not filled:
        return block
    first, end = filled[0], filled[-1] + 1
    used = np.flatnonzero(~np.isnan(block.values[first:end]).all(axis=0)).tolist()
    return Block(
        block.values[first:end, used],
        block.rows[first:end],
        [block.columns[place] for place in used],
        block.names[first:end],
        block.headings,
        block.above + block.rows[:first],
        block.rows[end:] + block.below,
    )
