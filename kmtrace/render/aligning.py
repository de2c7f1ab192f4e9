"""Numbers in a column, lined up on the decimal point."""

import re
from collections.abc import Sequence

from kmtrace.explain.document import Cell

# A cell that ends in a decimal, such as 12, 70.1% or √13 ≈ 3.6056; or that stands in for one.
_NUMBER = re.compile(r"(?:[^=≈]* [=≈] )?-?\d[\d,]*((?:\.\d+)?(?:e[-+]?\d+)?%?)|-|…|none|")


def fractional_parts(column: Sequence[Cell]) -> list[str] | None:
    """Return what follows the whole part of each cell's number, such as ".25" for 3.25.

    Return None if it is not a column of numbers.
    """
    found = [match[1] for cell in column if (match := _NUMBER.fullmatch(cell.text))]
    if len(found) < len(column) or all(tail is None for tail in found):
        return None
    return [tail or "" for tail in found]


def left_paddings(column: Sequence[Cell]) -> list[int] | None:
    """Return the spaces to put before each cell to align decimal points in a monospaced font.

    Return None if it is not a column of numbers.
    """
    if (after := fractional_parts(column)) is None:
        return None
    lengths = [len(cell.text) - len(tail) for cell, tail in zip(column, after, strict=True)]
    longest = max(lengths)
    return [longest - length for length in lengths]
