"""Two aids for large arrays: splitting rows into small blocks, and finding repeated rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.frozen import Ints

BLOCK = 2**17  # numbers in a temporary array, few enough to stay in the cache
FEW_ROWS = 40  # up to here a dictionary is quicker than a sort


def blocks(rows: int, width: int, large: bool = False) -> list[slice]:
    """Return slices that split `rows` rows of `width` numbers into blocks that fit the CPU cache.

    `large` makes the blocks 16 times larger. That suits a matrix product, where waking the threads
    costs more than missing the cache.
    """
    step = max(1, BLOCK * (16 if large else 1) // width)
    return [slice(first, min(first + step, rows)) for first in range(0, rows, step)]


def distinct(*columns: NDArray[Any]) -> tuple[list[tuple[Any, ...]], Ints]:
    """Return the distinct rows of a table given as columns, and each row's index among them."""
    if len(columns[0]) < FEW_ROWS or columns[0].dtype == object:
        places: dict[tuple[Any, ...], int] = {}
        rows = zip(*(column.tolist() for column in columns), strict=True)
        found = [places.setdefault(row, len(places)) for row in rows]
        return list(places), np.array(found, dtype=int)
    if all((column == column[0]).all() for column in columns):
        return [tuple(column.item(0) for column in columns)], np.zeros(len(columns[0]), dtype=int)
    order = np.lexsort(columns) if len(columns) > 1 else columns[0].argsort()
    is_new = np.zeros(len(order), dtype=bool)
    is_new[0] = True
    for column in columns:
        in_order = column[order]
        is_new[1:] |= in_order[1:] != in_order[:-1]
    which = np.empty(len(order), dtype=int)
    which[order] = is_new.cumsum() - 1
    return list(zip(*(column[order[is_new]].tolist() for column in columns), strict=True)), which
