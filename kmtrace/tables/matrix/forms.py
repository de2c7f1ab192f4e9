"""The forms that a matrix takes: how to know one, and where its numbers belong."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.frozen import Floats
from kmtrace.tables.matrix.block import Block
from kmtrace.tables.regions import Regions
from kmtrace.words import count

_ZERO = 1e-14  # what a program leaves on the diagonal


class Triangle(NamedTuple):
    is_lower: bool
    shortest: int  # how many numbers its shortest row has
    edge: Floats  # the numbers along its long edge
    has_zeros: bool  # as most of those


def likely_ones(readings: list[Block]) -> list[Block]:
    """Return the readings that are a matrix, and then those that are nearly one."""
    formed = sorted(filter(_is_well_formed, readings), key=_is_convincing, reverse=True)
    # In a few rows of small numbers, the first row and column can pass for labels by chance.
    tried = [block for block in readings if block is readings[0] or len(block.rows) > 3]
    return formed + list(filter(_is_nearly_one, tried))


def is_unmistakable(block: Block) -> bool:
    """Whether a likely reading is plain enough to stop a command that expects points."""
    m, values = len(block.rows), block.values
    if _named_by_headings(block) and not block.names[0].isdecimal():
        return True
    if m < 3 or _triangle(block) or not _is_square(block):
        return m > 2
    has_level_diagonal = len(np.unique(np.nan_to_num(values.diagonal()))) == 1
    has_a_full_half = any(half[np.triu_indices(m, 1)].all() for half in (values, values.T))
    return has_level_diagonal and (_is_mirrored(values) or (m > 3 and has_a_full_half))


def could_be_numbered(likely: list[Block]) -> bool:
    """'1', '2 5', '3 4 6', … is a triangle with its first column, and also without it."""
    triangle = _triangle(likely[0])
    if len(likely) < 2 or not triangle or triangle.has_zeros or _named_by_headings(likely[0]):
        return False
    return len(likely[0].rows) > 3 and _is_well_formed(likely[1])


def placed(block: Block, regions: Regions, of_similarities: bool) -> Floats:
    """Return the n × n table, with NaN where no number is given."""
    m = len(block.rows)
    if triangle := _triangle(block):
        has_diagonal = _has_diagonal(block, triangle, of_similarities)
        size = m if has_diagonal and triangle.shortest == 1 else m + 1
        written = np.tri(size, k=0 if has_diagonal else -1, dtype=bool)
        written[: size - m] = False  # a row with no more than its 0 may be left out
        return _filled(written if triangle.is_lower else np.flip(written), block)
    if _has_unseen_diagonal(block):
        return _filled(~np.eye(m, dtype=bool), block)
    nearly = _nearly_triangular(block)
    for row, found, wanted in zip(block.rows, block.counts, nearly or [m] * m, strict=True):
        if found != wanted and (nearly or len(block.columns) != m):
            fault = f"it has {count(found, 'distance')}, where a table of {m} rows needs {wanted}."
            raise regions.error(fault, row)
    if len(block.columns) != m:
        raise regions.error(f"its {m} rows need {m} columns, but it has {len(block.columns)}.")
    return block.values.copy()


def _filled(written: NDArray[np.bool_], block: Block) -> Floats:
    """Put the block's numbers, in the order of reading, into the cells that its form writes out."""
    table = np.full(written.shape, np.nan)
    table[written] = block.values[~np.isnan(block.values)]
    return table


def is_same(name: str, heading: str) -> bool:
    """'Madison (MA)' over 'MA', or over 'Madison'; '8' over R's 'X8'."""
    name, heading = name.casefold(), heading.casefold()
    return heading in (name, f"x{name}", *map(str.strip, re.split(r"[()\[\]]", name)))


def _is_well_formed(block: Block) -> bool:
    """Whether it is a triangle, or a square with nothing on its diagonal, as points hardly are."""
    m, is_named = len(block.rows), _named_by_headings(block)
    if m < 2:
        return False
    if triangle := _triangle(block):
        has_own_headings = is_named if any(block.names) else len(block.headings) > m
        return triangle.has_zeros or has_own_headings or not block.headings
    if _has_unseen_diagonal(block):
        is_telling = m > 2 if is_named else m > 3 and len(np.unique(block.values)) > m
        return is_telling and _is_mirrored(_filled(~np.eye(m, dtype=bool), block))
    return _is_square(block) and _zeros(block.values.diagonal()) == m


def _is_convincing(block: Block) -> bool:
    """Whether a well-formed reading has the same labels on both edges, or a faultless diagonal."""
    if _named_by_headings(block):
        return True
    if triangle := _triangle(block):
        return triangle.shortest == 1 and not triangle.edge.any()
    m, diagonal = len(block.rows), block.values.diagonal()
    if np.isnan(diagonal).all():  # then a first row that counts is labels, if there are no others
        counts = m > 3 and (np.diff(block.values[0, 1:]) == 1).all()
        return not counts or any(block.names) or bool(block.headings)
    return set(block.counts) == {m} and not diagonal.any()


def _is_nearly_one(block: Block) -> bool:
    """So like a matrix that it should be refused as a faulty one, not taken for points."""
    m, values = len(block.rows), block.values
    if m < 2:
        return False
    if _named_by_headings(block) or _nearly_triangular(block):
        return True
    if not _is_square(block) or m < 3:
        return False
    return _is_mirrored(values) or (m > 3 and _zeros(values.diagonal()) == m - 1)


def _triangle(block: Block) -> Triangle | None:
    lines = [row[~np.isnan(row)] for row in block.values]
    for is_lower, rising in ((True, block.counts), (False, block.counts[::-1])):
        if rising[0] in (1, 2) and rising == list(range(rising[0], rising[0] + len(rising))):
            edge = np.array([line[-1 if is_lower else 0] for line in lines])
            has_zeros = 2 * _zeros(edge) > len(edge)
            if has_zeros or rising[0] == 1:
                return Triangle(is_lower, rising[0], edge, has_zeros)
    return None


def _nearly_triangular(block: Block) -> list[int] | None:
    """The lengths that the rows should have, if all but one of them do."""
    rising = list(range(1, len(block.rows) + 1))
    for wanted in (rising, rising[::-1]):
        if len(rising) > 3 and np.count_nonzero(np.subtract(block.counts, wanted)) == 1:
            return wanted
    return None


def _has_diagonal(block: Block, triangle: Triangle, of_similarities: bool) -> bool:
    """Whether a triangle's long edge is the diagonal: by its numbers, or else by the labels."""
    edge, greatest = triangle.edge, np.nanmax(block.values)
    if of_similarities:
        is_like_one = len(edge) > 1 and (not edge.any() or edge.min() == greatest)
    else:
        is_like_one = triangle.has_zeros
    if is_like_one or triangle.shortest == 2 or edge.min() == greatest == 1:
        return True
    # If not, there is an item beyond the shortest row. Among names, it needs a row or a column.
    if triangle.is_lower:
        name, bare, outermost = block.names[0], block.above, block.headings[:1]
    else:
        name, bare, outermost = block.names[-1], block.below, block.headings[-1:]
    return name not in ("", "2") and not bare and all(is_same(name, x) for x in outermost)


def _has_unseen_diagonal(block: Block) -> bool:
    """Between spaces, a blank cell leaves no trace."""
    return set(block.counts) == {len(block.rows) - 1} == {len(block.columns)}


def _named_by_headings(block: Block) -> bool:
    names = [name for name in block.names[:20] if name]
    found = sum(any(is_same(name, heading) for heading in block.headings) for name in names)
    return found >= max(min(2, len(block.headings) - 1), len(names) - 1, 1)


def _is_square(block: Block) -> bool:
    m = len(block.rows)
    return len(block.columns) == m and block.headings[-m:] != list("xyz"[:m])


def _is_mirrored(values: Floats) -> bool:
    return np.array_equal(values, values.T, equal_nan=True)


def _zeros(values: Floats) -> int:
    """How many are 0 or left out."""
    return int(np.count_nonzero(~(np.abs(values) >= _ZERO)))
