"""Responsibilities and weights as a user gives them, which may have been rounded."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.checks import as_numbers, as_rows
from kmtrace.engine.exact import typed
from kmtrace.engine.frozen import Floats
from kmtrace.engine.points import Points
from kmtrace.errors import InputError
from kmtrace.words import count


def given_shares(points: Points, given: ArrayLike) -> tuple[Floats, bool]:
    """Validate a user's n × k responsibilities. Return them k × n, and whether they were scaled."""
    table = as_rows(given, "responsibilities")
    if len(table) != len(points):
        raise InputError(
            f"The responsibilities have {count(len(table), 'row')} for "
            f"{count(len(points), 'point')}. Give each point a row."
        )
    scaled = _summing_to_one(table, "Row {} of the responsibilities")
    return scaled.T, scaled is not table


def given_weights(given: ArrayLike | None, k: int, noun: str) -> tuple[Floats, bool]:
    """Validate k mixing weights. Return them, and whether they were scaled to sum to 1.

    If none are given they are equal. `noun` is what an error message calls a component.
    """
    row = np.full((1, k), 1 / k) if given is None else as_numbers(given, "weights").reshape(1, -1)
    if row.size != k:
        raise InputError(f"Got {count(row.size, 'weight')} for {count(k, noun)}.")
    scaled = _summing_to_one(row, "The list of weights")
    return scaled[0], scaled is not row


def _summing_to_one(table: Floats, what: str) -> Floats:
    """Return the table with rounded rows, such as 0.33, 0.33, 0.33, scaled to sum to 1.

    If no row needs it, the same array is returned. A row that is negative or far from 1 is an
    error, whose message names it by the template `what`.
    """
    if (table < 0).any():
        row = int((table < 0).any(axis=1).argmax())
        raise InputError(f"{what.format(row + 1)} holds {table[row].min():g}, which is negative.")
    inexact = np.flatnonzero(np.abs(table.sum(axis=1) - 1) > 1e-14).tolist()
    scaled = table.copy() if inexact else table
    for row in inexact:
        shares = [typed(share) for share in table[row]]
        total = sum(shares, Fraction(0))
        if not _within_rounding(total, table[row].tolist()):
            raise InputError(f"{what.format(row + 1)} sums to {float(total):.10g}, not to 1.")
        scaled[row] = [share / total for share in shares]
    return scaled


def _within_rounding(total: Fraction, shares: list[float]) -> bool:
    """Return whether rounding these probabilities can explain why their total is not 1."""
    places = min(6, max(-int(Decimal(repr(share)).as_tuple().exponent) for share in shares))
    allowed = Fraction(sum(share > 0 for share in shares), 2 * 10 ** max(1, places))
    # 0.13 and 0.88 are 1/8 and 7/8 rounded half up, but 0.5 and 0.6 are surely a slip.
    return abs(total - 1) < allowed or (abs(total - 1) == allowed and places > 1)
