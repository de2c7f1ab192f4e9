"""A second table that goes with the data: centroids, means, responsibilities."""

from dataclasses import replace

from kmtrace.errors import InputError
from kmtrace.tables.reader import read_table
from kmtrace.tables.table import Dataset, Need, ReadOptions
from kmtrace.words import count, listing

_AS_IT_IS = Need(widths=range(1, 2**31), trusting=True)


def read_with_centres(
    data: str, centres: str, reading: ReadOptions, trusting: bool = False
) -> tuple[Dataset, Dataset]:
    """Points, and centroids or means whose columns are lined up with the points'."""
    start = read_beside(centres, reading)
    points = read_table(
        data, reading, Need(widths=range(start.width, start.width + 1), trusting=trusting)
    )
    return points, lined_up(start, points)


def read_beside(argument: str, reading: ReadOptions) -> Dataset:
    """A second table. The options describe the data, so they apply only if it cannot do without."""
    try:
        return read_table(
            argument, ReadOptions(decimal=reading.decimal, encoding=reading.encoding), _AS_IT_IS
        )
    except InputError:
        if reading == ReadOptions() or argument == "-":
            raise
    return read_table(argument, reading, _AS_IT_IS)


def lined_up(start: Dataset, points: Dataset) -> Dataset:
    start = _by_heading(start, points)
    if start.width != points.width:
        raise InputError(
            f"{points.source} has {count(points.width, 'number')} in each row, but "
            f"{start.source} has {start.width}. Give one centre a row, as wide as a point."
        )
    return start


def _by_heading(start: Dataset, points: Dataset) -> Dataset:
    if not (start.columns and points.columns):
        return start
    have, want = ([name.casefold() for name in t.columns or ()] for t in (start, points))
    if have == want or not set(want) <= set(have) or len(set(have)) < len(have):
        return start
    values = start.values[:, [have.index(name) for name in want]]
    note = f"Took the columns {listing(points.columns, most=5)}, in the data's order."
    return replace(start, values=values, columns=points.columns).noting(note)
