"""Recognising a square or triangular matrix, and placing its numbers in an n × n table."""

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
    """The form of a triangular matrix: lower or upper, and what lies along its long edge."""

    is_lower: bool
    shortest: int  # how many numbers its shortest row has
    edge: Floats  # the numbers along its long edge
    has_zeros: bool  # most of the edge is zeros


def likely_matrices(readings: list[Block]) -> list[Block]:
    """Return the blocks that have a matrix's form, best first, and then those that nearly do."""
    formed = sorted(filter(_is_well_formed, readings), key=_is_convincing, reverse=True)
    # In a few rows of small numbers, the first row and column can pass for labels by chance.
    tried = [block for block in readings if block is readings[0] or len(block.rows) > 3]
    return formed + list(filter(_is_nearly_a_matrix, tried))


def is_unmistakable(block: Block) -> bool:
    """Return whether a block is so plainly a matrix that it should not be taken for points."""
    m, values = len(block.rows), block.values
    if _named_by_headings(block) and not block.names[0].isdecimal():
        return True
    if m < 3 or _triangle(block) or not _is_square(block):
        return m > 2
    has_level_diagonal = len(np.unique(np.nan_to_num(values.diagonal()))) == 1
    has_a_full_half = any(half[np.triu_indices(m, 1)].all() for half in (values, values.T))
    return has_level_diagonal and (_is_symmetric(values) or (m > 3 and has_a_full_half))


def could_be_numbered(likely: list[Block]) -> bool:
    """Return whether a triangle's first column could be either row numbers or distances.

    '1', '2 5', '3 4 6', … is a triangle with its first column, and also without it.
    """
    triangle = _triangle(likely[0])
    if len(likely) < 2 or not triangle or triangle.has_zeros or _named_by_headings(likely[0]):
        return False
    return len(likely[0].rows) > 3 and _is_well_formed(likely[1])


def could_be_similarities(block: Block) -> bool:
    """Return whether a triangle's long edge repeats its greatest number, as a diagonal would.

    An edge of ones is left out: that is taken as similarities without asking.
    """
    triangle, greatest = _triangle(block), np.nanmax(block.values)
    if not triangle or len(triangle.edge) < 3 or greatest == 1:
        return False
    return bool(triangle.edge.min() == greatest > np.nanmin(block.values))


def as_square(block: Block, regions: Regions, of_similarities: bool) -> Floats:
    """Lay a square or triangular block out as an n × n array, with NaN where nothing is given."""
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
    """Return an array with the block's numbers, row by row, where `written` is true; else NaN."""
    table = np.full(written.shape, np.nan)
    table[written] = block.values[~np.isnan(block.values)]
    return table


def matches_heading(name: str, heading: str) -> bool:
    """Return whether a column's heading refers to the item with this row name.

    'MA' and 'Madison' both match 'Madison (MA)', and R's 'X8' matches '8'.
    """
    name, heading = name.casefold(), heading.casefold()
    return heading in (name, f"x{name}", *map(str.strip, re.split(r"[()\[\]]", name)))


def _is_well_formed(block: Block) -> bool:
    """Return whether a block is a triangle, or a square whose diagonal is zero or blank."""
    m, is_named = len(block.rows), _named_by_headings(block)
    if m < 2:
        return False
    if triangle := _triangle(block):
        has_own_headings = is_named if any(block.names) else len(block.headings) > m
        return triangle.has_zeros or has_own_headings or not block.headings
    if _has_unseen_diagonal(block):
        is_telling = m > 2 if is_named else m > 3 and len(np.unique(block.values)) > m
        return is_telling and _is_symmetric(_filled(~np.eye(m, dtype=bool), block))
    return _is_square(block) and _count_zeros(block.values.diagonal()) == m


def _is_convincing(block: Block) -> bool:
    """Return whether a block has the same labels on both edges, or a faultless diagonal."""
    if _named_by_headings(block):
        return True
    if triangle := _triangle(block):
        return triangle.shortest == 1 and not triangle.edge.any()
    m, diagonal = len(block.rows), block.values.diagonal()
    if np.isnan(diagonal).all():  # then a first row that counts is labels, if there are no others
        counts = m > 3 and (np.diff(block.values[0, 1:]) == 1).all()
        return not counts or any(block.names) or bool(block.headings)
    return set(block.counts) == {m} and not diagonal.any()


def _is_nearly_a_matrix(block: Block) -> bool:
    """Return whether a block looks like a faulty matrix, which must not be taken for points."""
    m, values = len(block.rows), block.values
    if m < 2:
        return False
    if _named_by_headings(block) or _nearly_triangular(block):
        return True
    if not _is_square(block) or m < 3:
        return False
    return _is_symmetric(values) or (m > 3 and _count_zeros(values.diagonal()) == m - 1)


def _triangle(block: Block) -> Triangle | None:
    """Return the block's form if its rows grow or shrink by one number each, or else None."""
    lines = [row[~np.isnan(row)] for row in block.values]
    for is_lower, rising in ((True, block.counts), (False, block.counts[::-1])):
        if rising[0] in (1, 2) and rising == list(range(rising[0], rising[0] + len(rising))):
            edge = np.array([line[-1 if is_lower else 0] for line in lines])
            has_zeros = 2 * _count_zeros(edge) > len(edge)
            if has_zeros or rising[0] == 1:
                return Triangle(is_lower, rising[0], edge, has_zeros)
    return None


def _nearly_triangular(block: Block) -> list[int] | None:
    """Return the row lengths of a triangle that all rows but one fit, or else None."""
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
    return name not in ("", "2") and not bare and all(matches_heading(name, x) for x in outermost)


def _has_unseen_diagonal(block: Block) -> bool:
    """Return whether each of n rows has n − 1 numbers, as when a blank diagonal is lost.

    Between spaces, a blank cell leaves no trace.
    """
    return set(block.counts) == {len(block.rows) - 1} == {len(block.columns)}


def _named_by_headings(block: Block) -> bool:
    """Return whether the rows' names, or nearly all of them, are also the columns' headings."""
    names = [name for name in block.names[:20] if name]
    found = sum(any(matches_heading(name, heading) for heading in block.headings) for name in names)
    return found >= max(min(2, len(block.headings) - 1), len(names) - 1, 1)


def _is_square(block: Block) -> bool:
    """Return whether a block has as many columns as rows, and they are not headed x, y, z."""
    m = len(block.rows)
    return len(block.columns) == m and block.headings[-m:] != list("xyz"[:m])


def _is_symmetric(values: Floats) -> bool:
    """Return whether a matrix is symmetric, gaps included."""
    return np.array_equal(values, values.T, equal_nan=True)


def _count_zeros(values: Floats) -> int:
    """Return how many of the values are 0, up to rounding, or missing."""
    return int(np.count_nonzero(~(np.abs(values) >= _ZERO)))
