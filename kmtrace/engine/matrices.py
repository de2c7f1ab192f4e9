"""Validating a caller's square table of distances or similarities."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.checks import as_numbers
from kmtrace.engine.frozen import Floats
from kmtrace.engine.points import Points, as_names, as_points
from kmtrace.errors import InputError
from kmtrace.words import count, quoted


def as_matrix(
    given: ArrayLike,
    holds: str,
    names: Iterable[object] | None,
    headings: Iterable[object] | None,
) -> Points:
    """Validate an n × n table, and return it as `Points` whose values are that table.

    `holds` is "distances" or "similarities". A table that is not valid raises InputError.
    """
    table = as_numbers(given, holds)
    if table.ndim != 2 or table.shape[0] != table.shape[1]:
        raise InputError(
            f"The {holds} must be a square table, not of shape {table.shape}. SciPy's squareform "
            "makes one from a condensed list."
        )
    names = as_names(names, len(table), "row")
    if fault := _fault_in(table, holds, names):
        raise InputError(fault)
    # A table that a program computed can differ from its mirror image in the last bits.
    upper = np.triu(table, 0 if holds == "similarities" else 1)
    return as_points(upper + np.triu(upper, 1).T, names, headings)


def _fault_in(table: Floats, holds: str, names: tuple[str, ...] | None) -> str | None:
    """Return a message on why this is no valid table of distances or similarities, or None."""

    def cell(i: int, j: int) -> str:
        """Say in words where a cell is and what it holds."""
        between = f" ({quoted(names[i])} to {quoted(names[j])})" if names else ""
        return f"row {i + 1}, column {j + 1}{between} holds {str(table[i, j]).removesuffix('.0')}"

    tolerance = 1e-13 * np.abs(table).max()
    if holds == "similarities":
        above_diagonal = np.argwhere(table > table.diagonal()[:, None] + tolerance)
        if above_diagonal.size and np.ptp(table.diagonal()) > tolerance:
            i, j = above_diagonal[0]
            return f"Nothing is more like a point than itself, but {cell(i, i)} and {cell(i, j)}."
    elif (table < 0).any():
        return f"A distance cannot be negative, but {cell(*np.argwhere(table < 0)[0])}."
    elif (wrong := np.flatnonzero(table.diagonal() > tolerance)).size:
        return (
            f"The distance from a point to itself is 0, but {cell(wrong[0], wrong[0])}. "
            "If these are similarities, add --as similarities."
        )
    if (cells := np.argwhere(np.abs(table - table.T) > tolerance + 1e-11 * np.abs(table))).size:
        i, j = cells[0]
        others = f" Check also {count(len(cells) // 2 - 1, 'more pair')}." if len(cells) > 2 else ""
        return (
            f"The {holds} are not symmetric: {cell(i, j)}, but {cell(j, i)}. "
            f"These must be equal.{others}"
        )
    return None
