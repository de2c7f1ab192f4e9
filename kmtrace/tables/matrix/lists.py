"""Distances given as a list: each pair with its distance, or SciPy's condensed list."""

import math
import re

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.tables.cells import tidy, whole
from kmtrace.tables.numbers import Numbers

_PAIR = re.compile(r"(?:(?:d|dist)?\()?(\w+)(?: ?[-–,/] ?| to )(\w+)\)?|([A-Za-z])([A-Za-z])")


def condensed(numbers: Numbers) -> Floats | None:
    """The square table, if one row or column lists the pairs 01, 02, …, 12, … of some n items."""
    values = numbers.only(numbers.roles.coordinates).values
    size = (1 + math.isqrt(1 + 8 * values.size)) // 2
    if numbers.regions.shape.text or 1 not in values.shape or size * (size - 1) != 2 * values.size:
        return None
    table = np.full((size, size), np.nan)
    table[np.triu_indices(size, 1)] = values.ravel()
    return table


def listed_pairs(numbers: Numbers, is_told: bool) -> tuple[Floats, list[str]] | None:
    """The square table and its items, if each row is two items and a number. Items that are
    themselves numbers count only if we are told so, or if the list has just what a table would."""
    regions, rows = numbers.regions, numbers.rows
    *ends, last = sorted({*numbers.roles.coordinates, *regions.shape.text})
    if len(ends) == 1 and ends[0] in regions.shape.text and last in numbers.columns:
        return _named_pairs(numbers, ends[0], last)
    if len(ends) != 2 or last not in numbers.columns or len(rows) < 3:
        return None
    are_words = set(ends) <= set(regions.shape.text)
    start = [[row.cell(i) for i in ends] for row in rows[:30]]
    if not are_words and any(whole(cell) is None for pair in start for cell in pair):
        return None
    if len({cell for pair in start for cell in pair}) > len(start) + 1 and not are_words:
        return None  # so that a long table of points is not studied twice

    pairs = [(tidy(row.cell(ends[0])), tidy(row.cell(ends[1]))) for row in rows]
    items = list(dict.fromkeys(item for pair in pairs for item in pair))
    is_mixed = bool({a for a, _ in pairs} & {b for _, b in pairs})
    if not is_mixed or len(set(pairs)) < len(pairs) or len(items) ** 2 > 8 * len(pairs) + 100:
        return None
    if not are_words:
        items.sort(key=lambda item: whole(item) or 0)
    table = _table_of(pairs, items, numbers.values[:, numbers.columns.index(last)])
    return (table, items) if are_words or is_told or _is_just_distances(table) else None


def _named_pairs(numbers: Numbers, names: int, last: int) -> tuple[Floats, list[str]] | None:
    """From rows named A-B, AB or d(A, B), if they name every pair just once."""
    pairs = []
    for row in numbers.rows:
        if not (found := _PAIR.fullmatch(row.cell(names))):
            return None
        pairs.append((found[1] or found[3], found[2] or found[4]))
    items = list(dict.fromkeys(item for pair in pairs for item in pair))
    different = {frozenset(pair) for pair in pairs if pair[0] != pair[1]}
    if not len(pairs) == len(different) == math.comb(len(items), 2) > 1:
        return None
    return _table_of(pairs, items, numbers.values[:, numbers.columns.index(last)]), items


def _table_of(pairs: list[tuple[str, str]], items: list[str], values: Floats) -> Floats:
    place = {item: i for i, item in enumerate(items)}
    table = np.full((len(items), len(items)), np.nan)
    table[tuple(np.array([[place[a], place[b]] for a, b in pairs]).T)] = values
    return table


def _is_just_distances(table: Floats) -> bool:
    full = np.where(np.isnan(table), table.T, table)
    off = ~np.eye(len(table), dtype=bool)
    is_hollow = not np.nan_to_num(table.diagonal()).any()
    return bool(len(table) > 3 and is_hollow and ((full == full.T) & (full > 0))[off].all())
