"""Distances given as a list: each pair with its distance, or SciPy's condensed list."""

import math
import re

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.tables.cells import tidy, whole
from kmtrace.tables.numbers import Numbers

_PAIR = re.compile(r"(?:(?:d|dist)?\()?(\w+)(?: ?[-–,/] ?| to )(\w+)\)?|([A-Za-z])([A-Za-z])")


def condensed(numbers: Numbers) -> tuple[Floats, list[str]] | None:
    """Expand SciPy's condensed list of distances to a square table, with no names; or None."""
    values = numbers.coordinates
    size = (1 + math.isqrt(1 + 8 * values.size)) // 2
    if numbers.regions.shape.text or 1 not in values.shape or size * (size - 1) != 2 * values.size:
        return None
    table = np.full((size, size), np.nan)
    table[np.triu_indices(size, 1)] = values.ravel()
    return table, []


def listed_pairs(numbers: Numbers, is_told: bool) -> tuple[Floats, list[str]] | None:
    """Return the square table and its items if each row is two items and a number, or None.

    Items that are themselves numbers count only if the user said that these are distances
    (`is_told`), or if the list makes a complete and valid table of distances.
    """
    text, rows = numbers.regions.shape.text, numbers.rows
    *ends, last = sorted({*numbers.roles.coordinates, *text})
    if len(ends) not in (1, 2) or last not in numbers.columns or len(rows) < 3:
        return None
    are_words = set(ends) <= set(text)
    pairs: list[list[str]] = []
    places: dict[str, int] = {}
    for row in rows:
        pair = _items_in([tidy(row.cell(column)) for column in ends], are_words)
        places |= dict.fromkeys(pair, 0)
        if not pair or len(places) ** 2 > 8 * len(rows) + 100:  # too many items for these rows
            return None
        pairs.append(pair)
    firsts, seconds = zip(*pairs, strict=True)
    if set(firsts).isdisjoint(seconds) or len(set(map(tuple, pairs))) < len(pairs):
        return None
    items = list(places) if are_words else sorted(places, key=float)
    places = {item: i for i, item in enumerate(items)}
    table = np.full((len(items), len(items)), np.nan)
    cells = [places[item] for item in firsts], [places[item] for item in seconds]
    table[cells] = numbers.values[:, numbers.columns.index(last)]
    if len(ends) == 1:  # names such as AB may be just names, unless they give each pair once
        different = {frozenset(pair) for pair in pairs if pair[0] != pair[1]}
        return (table, items) if len(pairs) == len(different) == math.comb(len(items), 2) else None
    return (table, items) if are_words or is_told or _is_just_distances(table) else None


def _items_in(cells: list[str], are_words: bool) -> list[str]:
    """Return the two items in two cells, or in one like A-B, AB or d(A, B). Else return none."""
    if len(cells) == 2:
        return cells if are_words or None not in map(whole, cells) else []
    found = _PAIR.fullmatch(cells[0]) if are_words else None
    return [item for item in found.groups() if item] if found else []


def _is_just_distances(table: Floats) -> bool:
    """Return whether a table of over 3 items has one positive distance for every pair.

    Its diagonal must be zero or missing.
    """
    full = np.where(np.isnan(table), table.T, table)
    off = ~np.eye(len(table), dtype=bool)
    is_hollow = not np.nan_to_num(table.diagonal()).any()
    return bool(len(table) > 3 and is_hollow and ((full == full.T) & (full > 0))[off].all())
