"""Finding rows of totals or averages, which are not data. Their names and values must agree."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.tables.grid import Reason, Row
from kmtrace.tables.numbers import Numbers
from kmtrace.tables.patterns import rounding_error
from kmtrace.tables.questions import answers_for
from kmtrace.tables.vocabulary import SUM, SUMMARY, TOTAL

_PERSON = re.compile(r"\b(max|min|sd)\b", re.IGNORECASE)
_DROP_OR_KEEP = answers_for("totals", "drop", "keep")


def without_totals(numbers: Numbers, wanted: str | None) -> Numbers:
    """Drop the rows of totals or averages, or raise a Doubt if a row may be either those or data.

    `wanted` is the user's --totals: 'drop', 'keep' or None.
    """
    grid, suspects = numbers.regions.grid, numbers.regions.summaries
    if wanted == "keep" or grid.schema or len(numbers.rows) < 2:
        return numbers
    agreeing = list(_agreeing(numbers)) if suspects else []
    uses = Counter(map(_total_label, suspects))
    hits = Counter(map(_total_label, agreeing))
    # A name such as 'average' on many rows, most of which are not averages, is their class.
    classes = {name for name in uses if name and uses[name] > max(2, 2 * hits[name])}
    named = [row for row in suspects if _total_label(row) not in (None, *classes)]
    dropped = {row for row in agreeing if _total_label(row) not in classes}
    if wanted == "drop":
        dropped.update(named)
    elif not np.isinf(numbers.coordinates).any():  # nothing can add up until a bad cell is mended
        _ask_about_named(numbers, named, dropped)
    if dropped:
        note = grid.aside([row for row in suspects if row in dropped], Reason.TOTALS)
        numbers = numbers.keeping(np.array([row not in dropped for row in numbers.rows]), note)

    last = _unlabelled_totals(numbers)
    if wanted == "drop" and (last or not dropped):
        last = last or numbers.rows[-1:]
        is_data = np.arange(len(numbers.rows)) < len(numbers.rows) - len(last)
        return numbers.keeping(is_data, grid.aside(last, Reason.TOTALS))
    if last:
        message = f"{last[0].excerpt()} is the sum or the mean of the rows above it."
        raise grid.error(f"{message} It could be totals or data.", last[0], answers=_DROP_OR_KEEP)
    return numbers


def _total_label(row: Row) -> str | None:
    """Return the row's cell that says just 'Total' or 'Mean' (not 'Total War'), or None."""
    return next(filter(TOTAL.fullmatch, row.cells), None)


def _agreeing(numbers: Numbers) -> Iterator[Row]:
    """Yield the rows that look like summaries and do hold a statistic of the other rows.

    It may be of all the data, or of the rows just above them. A name such as 'All Dogs Go to
    Heaven' is weak evidence, so there the statistic must be one that ordinary rows do not match.
    """
    suspects = set(numbers.regions.summaries)
    places = [i for i, row in enumerate(numbers.rows) if row in suspects]
    values = np.ma.masked_invalid(numbers.coordinates)
    data = values[[row not in suspects for row in numbers.rows]]
    for before, place in zip([-1, *places], places[:100], strict=False):
        row, shown = numbers.rows[place], values[place].filled(np.nan)
        targets = [
            np.ma.filled(statistic.astype(float), np.nan)
            for rows in (data, values[before + 1 : place])
            for statistic in _statistics(rows, row)
        ]
        matched = [target for target in targets if _agree(shown, target)]
        if not any(map(SUMMARY.fullmatch, row.cells)):
            matched = [target for target in matched if not _is_commonplace(target, data)]
        if matched:
            yield row


def _is_commonplace(statistic: Floats, data: Any) -> bool:
    """Return whether many ordinary rows match a statistic too, as in a table of mostly zeros."""
    rows = data[:50].filled(np.nan)
    return sum(_agree(row, statistic) for row in rows) > max(2, len(rows) / 5)


def _statistics(rows: Any, summary: Row) -> Iterator[Any]:
    """Yield the column statistics, such as sums or means, that a summary row's name allows.

    `rows` is a masked array.
    """
    if len(rows):
        yield rows.sum(axis=0)
    if len(rows) > 1 and not SUM.search(summary.text):
        yield rows.mean(axis=0)
    if len(rows) > 1 and SUMMARY.search(summary.text) and not _total_label(summary):
        yield from (rows.min(axis=0), rows.max(axis=0), np.median(rows.data, axis=0), rows.count(0))
        yield from (spread(axis=0, ddof=n) for spread in (rows.std, rows.var) for n in (0, 1))


def _agree(shown: Floats, targets: Floats) -> bool:
    """Return whether most of the numbers shown equal their targets, up to rounding."""
    verdicts = [
        abs(x - target) <= rounding_error(x) + 1e-9 * abs(target)
        for x, target in zip(shown.tolist(), targets.tolist(), strict=True)
        if np.isfinite(x) and np.isfinite(target)  # a column with no values has no sum
    ]
    return 2 * sum(verdicts) > len(verdicts)


def _ask_about_named(numbers: Numbers, named: list[Row], agreeing: set[Row]) -> None:
    """Raise a Doubt if a row named 'Total' does not add up, or one named 'Max' may be a person."""
    doubts = [(row, "does not add up the other rows") for row in named if row not in agreeing]
    if len(agreeing) == 1:  # Max may have the top marks
        doubts += [(row, "may be a name") for row in agreeing if _PERSON.search(row.text)]
    if doubts:
        row, why = doubts[0]
        message = f"{row.excerpt()} looks like a summary, but {why}. It could be totals or data."
        raise numbers.regions.error(message, row, answers=_DROP_OR_KEEP)


def _unlabelled_totals(numbers: Numbers) -> list[Row]:
    """Return the last row or two, if each is the sum or the mean of those above them."""
    values = numbers.coordinates
    for size in (2, 1):
        rest, last = values[:-size], values[-size:]
        if len(rest) > 2 and np.isfinite(last).all():
            total = rest.sum(axis=0)
            targets = total, total / len(rest)
            if all(any(_is_beyond_chance(row, x, rest) for x in targets) for row in last):
                return numbers.rows[-size:]
    return []


def _is_beyond_chance(shown: Floats, targets: Floats, rest: Floats) -> bool:
    """Return whether a row matches its targets to too many digits for a coincidence.

    In a column 1, 2, 3, 6, for example, the 6 may be the sum by chance.
    """
    tolerance = np.array(list(map(rounding_error, shown.tolist()))) + 1e-9 * np.abs(shown)
    if not (np.abs(shown - targets) <= tolerance).all():
        return False
    spread = np.maximum(np.ptp(rest, axis=0), np.abs(shown - rest[0]))
    return bool(np.log10(np.maximum(1, spread / (2 * tolerance))).sum() >= 3.5)
