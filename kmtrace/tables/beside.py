"""Reading a second table that goes with the data, such as centroids or responsibilities."""

from dataclasses import replace

from kmtrace.errors import InputError
from kmtrace.tables.reader import read_table
from kmtrace.tables.table import Dataset, Need, ReadOptions
from kmtrace.words import count, listing

_AS_IT_IS = Need(widths=range(1, 2**31), trusting=True)


def read_with_centres(data: str, centres: str, reading: ReadOptions) -> tuple[Dataset, Dataset]:
    """Read the points and the starting centres, with the centres' columns in the same order.

    Plain numbers are taken as they stand, without asking.
    """
    start = read_beside(centres, reading)
    need = Need(widths=range(start.width, start.width + 1), trusting=True)
    points = read_table(data, reading, need)
    return points, match_columns(start, points)


def read_beside(argument: str, reading: ReadOptions) -> Dataset:
    """Read a table that accompanies the data, such as its starting centroids.

    The `reading` options describe the data. Apart from the decimal mark and the encoding, they are
    applied here only if the table cannot be read without them.
    """
    notation = ReadOptions(decimal=reading.decimal, encoding=reading.encoding)
    try:
        return read_table(argument, notation, _AS_IT_IS)
    except InputError:
        if reading == ReadOptions() or argument == "-":
            raise
    return read_table(argument, reading, _AS_IT_IS)


def match_columns(start: Dataset, points: Dataset) -> Dataset:
    """Return the starting centres with their columns in the points' order, if the widths match."""
    start = _match_headings(start, points)
    if start.width != points.width:
        raise InputError(
            f"{points.source} has {count(points.width, 'number')} in each row, but "
            f"{start.source} has {start.width}. Give one centre a row, as wide as a point."
        )
    return start


def _match_headings(start: Dataset, points: Dataset) -> Dataset:
    """Pick and reorder the centres' columns to match the points' headings, if both have them."""
    if not (start.columns and points.columns):
        return start
    have, want = ([name.casefold() for name in t.columns or ()] for t in (start, points))
    if have == want or not set(want) <= set(have) or len(set(have)) < len(have):
        return start
    values = start.values[:, [have.index(name) for name in want]]
    note = f"Took the columns {listing(points.columns, most=5)}, in the data's order."
    return replace(start, values=values, columns=points.columns).noting(note)
