"""Patterns which show that a column of numbers holds ids, class codes or totals."""

from collections.abc import Callable

import numpy as np

from kmtrace.engine.frozen import Floats

SMALL = 20  # counts, scores and the coordinates of an exercise on paper go up to about this
YEARS = range(1800, 2101)

Test = Callable[[Floats], bool]


def finite(values: Floats) -> Floats:
    """Return the values without the marks for gaps and bad cells."""
    return values[np.isfinite(values)]


def are_whole(values: Floats) -> bool:
    """Return whether all the finite values are whole numbers."""
    return bool((finite(values) % 1 == 0).all())


def are_small_counts(values: Floats) -> bool:
    """Return whether all the finite values are whole numbers of size SMALL or less."""
    return bool((np.abs(finite(values)) <= SMALL).all()) and are_whole(values)


def have_repeats(values: Floats) -> bool:
    """Return whether there are so few distinct values that each is used about twice or more."""
    kinds = len(np.unique(values))
    return kinds < len(values) and kinds <= max(2, len(values) / 2)


def are_row_numbers(wholes: Floats, is_first: bool, least_rows: int = 4) -> bool:
    """Return whether whole numbers run 1, 2, 3, …, as row numbers do.

    In a first column they may be shuffled or have gaps, and the count may now and then break off.
    """
    wholes = finite(wholes)
    rows, steps = len(wholes), np.diff(wholes)
    if rows >= least_rows and (steps == 1).all():
        return bool(rows >= 10 or (is_first and (wholes[0] in (0, 1) or rows > least_rows)))
    if is_first and rows >= 10 and (steps == 1).mean() >= 0.9:
        return True
    if not is_first or rows < least_rows + 2 or len(np.unique(wholes)) < rows:
        return False
    span = np.ptp(wholes)
    has_few_gaps = (steps > 0).all() and span < 1.5 * rows
    return bool(has_few_gaps or rows**2 > 8 * span)  # measurements would have 4 repeats by chance


def are_serials(table: Floats, j: int, has_heading: bool) -> bool:
    """Return whether column j looks like serial numbers, such as students' ids.

    A population or a price may too, so a column that has a heading must also keep to one number of
    digits.
    """
    values, others = finite(table[:, j]), np.delete(table, j, axis=1)
    if len(values) < 3 or values.min() < 0 or have_repeats(values) or not others.size:
        return False
    is_rising = (np.diff(values) >= 0).all() and len(np.unique(values)) >= 0.9 * len(values)
    if is_rising and len(values) >= SMALL and not has_heading:
        return True
    size, lengths = np.median(values), {len(f"{x:.0f}") for x in values.tolist()}
    is_long = size >= (10**5 if has_heading or len(values) < 5 else 1000)
    dwarfs_others = (20 * np.abs(others) > size).mean(axis=0).max() <= 0.5
    is_amount = has_heading and (len(lengths) > 1 or not (values % 10).any())
    return bool(is_long and dwarfs_others and not is_amount)


def are_codes(values: Floats, least_uses: int) -> bool:
    """Return whether the values look like class codes 0, 1, 2, …, or like a few years.

    On average each must occur at least `least_uses` times.
    """
    if not are_whole(values) or len(values) <= 5:
        return False
    kinds = np.unique(values)
    if not 2 <= len(kinds) <= len(values) / least_uses:
        return False
    counts_on = kinds[0] in (-1, 0, 1) and kinds[-1] <= len(kinds) + 1
    if len(kinds) <= 12 and all(int(kind) in YEARS for kind in kinds):
        return True
    is_few = len(kinds) <= 12 or (np.diff(values) >= 0).all()
    return bool((counts_on and is_few) or (len(kinds) == 2 and are_small_counts(kinds)))


def sums_up(table: Floats, j: int, parts: list[int], may_be_rounded: bool) -> bool:
    """Whether column j is, in every row, the sum or the mean of a run of the columns beside it."""
    table = table[np.isfinite(table[:, [j, *parts]]).all(axis=1)]
    shown = table[:, [j]]
    if len(np.unique(shown)) < (2 if may_be_rounded else 4):
        return False
    tolerance = min(map(rounding_error, shown.ravel().tolist()))
    if not may_be_rounded and tolerance > 0.01:  # by chance, a point may lie that near the diagonal
        tolerance = 0
    for run in ([i for i in reversed(parts) if i < j], [i for i in parts if i > j]):
        sums = np.cumsum(table[:, run], axis=1)
        for totals in (sums, sums / np.arange(1, len(run) + 1)):
            misses = (np.abs(totals - shown) > tolerance + 1e-9 * np.abs(shown)).sum(axis=0)
            if 0 in misses[1:] and misses[0]:  # a copy of one column is no total
                return True
    return False


def rounding_error(number: float) -> float:
    """Return how far a number may be from the truth, if it was rounded to the places it shows."""
    decimals = np.format_float_positional(number, trim="-").partition(".")[2]
    return 0.51 * 10.0 ** -len(decimals)
