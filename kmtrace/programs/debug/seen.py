"""One of a program's values, and all that it might be: arrays, or ways to group the points.

Nothing here knows what a value means. An examiner takes for centroids whatever behaves as such.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from kmtrace.engine.frozen import Floats, Ints

MOST_DEPTH = 4
MOST_ITEMS = 12  # of a list, that are looked into one by one

Path = tuple[object, ...]  # to a part of a value


class Seen:
    def __init__(self, tree: Any) -> None:
        self.tree = tree
        self._groupings: dict[int, dict[Path, Ints]] = {}

    @cached_property
    def parts(self) -> dict[Path, list[Any]]:
        return dict(_parts(self.tree, ()))

    @cached_property
    def arrays(self) -> dict[Path, Floats]:
        """Without axes of length 1."""
        found = ((path, _array(part)) for path, part in self.parts.items())
        return {path: array for path, array in found if array is not None}

    def numbers(self) -> list[float]:
        """Those that stand alone, or at the end of a list of their kind."""
        lists = [[self.tree], *self.parts.values()]
        alone = (part if _array(part) is None else part[-1:] for part in lists)
        return [x for part in alone for x in part if isinstance(x, float)]

    def groupings(self, rows: "KnownPoints") -> dict[Path, Ints]:
        """Each as a label for every row, numbered in the order in which they first come."""
        if id(rows) not in self._groupings:
            found: dict[Path, Floats | Ints] = {
                (*path, i): x for path, a in self.arrays.items() for i, x in _labels(a, rows)
            }
            found |= {
                p: x for p, part in self.parts.items() if (x := rows.grouped(part)) is not None
            }
            self._groupings[id(rows)] = {path: renumbered(labels) for path, labels in found.items()}
        return self._groupings[id(rows)]


def renumbered(labels: Any) -> Ints:
    numbers: dict[object, int] = {}
    return np.array(
        [numbers.setdefault(label, len(numbers)) for label in np.asarray(labels).tolist()]
    )


def rounding(values: Floats) -> float:
    """Half of the last place, if they all have few."""
    places = (p for p in range(5) if np.allclose(values, values.round(p), rtol=0, atol=1e-9))
    return 10.0 ** -next(places, 99) / 2


def _parts(tree: Any, path: Path) -> Iterator[tuple[Path, list[Any]]]:
    """Every list in it, and every list that can be read across its items, as of {"mean": …}."""
    if len(path) > MOST_DEPTH:
        return
    if isinstance(tree, dict):
        yield (*path, "keys"), tree["keys"]
        yield from _parts(tree["values"], path)
        pairs = zip(tree["keys"], tree["values"], strict=True)
        for key, value in pairs if len(tree["keys"]) > MOST_ITEMS else ():
            yield from _parts(value, (*path, key)) if isinstance(key, str) else ()
    elif isinstance(tree, list) and tree:
        yield path, tree
        array = _array(tree)
        if len(tree) <= MOST_ITEMS and (
            array is None or array.ndim > 2 or array.size > 8 * len(tree)
        ):
            for index, item in enumerate(tree):
                yield from _parts(item, (*path, index))
        if array is None or array.ndim > 2:
            records = [item["values"] if isinstance(item, dict) else item for item in tree]
            if all(
                isinstance(r, list) and len(r) == len(records[0]) <= MOST_ITEMS for r in records
            ):
                for index, column in enumerate(zip(*records, strict=True)):
                    yield from _parts(list(column), (*path, f"every {index}"))


def _array(part: list[Any]) -> Floats | None:
    try:
        array = np.array(part)
        return np.atleast_1d(array.astype(float).squeeze()) if array.dtype.kind in "iufU" else None
    except ValueError:  # it is ragged, or is words
        return None


def _labels(array: Floats, rows: "KnownPoints") -> Iterator[tuple[int, Floats]]:
    """A list of labels, a column of them beside other numbers, or a table of ones and zeros."""
    n = len(rows.points)
    if array.ndim > 2 or n not in array.shape:
        return
    table = array.reshape(n, -1) if len(array) == n else array.T
    if table.shape[1] > 1 and np.isin(table, (0, 1)).all() and (table.sum(axis=1) == 1).all():
        yield -1, table.argmax(axis=1)
    elif table.shape[1] < n:
        for index, column in enumerate(table.T):
            is_data = (column[:, None] == rows.points).all(axis=0).any()
            if not is_data and (np.abs(column) <= 2 * n).all() and not (column % 1).any():
                yield index, column


class KnownPoints:
    """The points, to be known again in a program's lists by their values or their indices."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        keys = [_key(point) for point in points.tolist()]
        self._first = {key: row for row, key in reversed(list(enumerate(keys)))}
        self.twins = [self._first[key] for key in keys]  # each row's first copy

    def members(self, item: Any, by_index: bool) -> list[int] | None:
        """The rows in a point, an index, or lists of those. Equal points all give the first row."""
        width = self.points.shape[1]
        if isinstance(item, dict):  # a cluster with its members, or a point with its coordinates
            fields = [x for x in item["values"] if isinstance(x, list)]
            fields += [] if by_index else [item["values"][:width]]
            return (
                max((self.members(x, by_index) or [] for x in fields), key=len, default=[]) or None
            )
        if not isinstance(item, list):
            if by_index:
                is_index = isinstance(item, int | float) and item in range(len(self.points) + 1)
                return [int(item)] if is_index else None
            return (
                self.members([item], False)
                if width == 1 and isinstance(item, int | float)
                else None
            )
        if not by_index and len(item) == width and all(isinstance(x, int | float) for x in item):
            return None if (row := self._first.get(_key(item))) is None else [row]
        rows: list[int] = []
        for inner in item:
            if (more := self.members(inner, by_index)) is None:
                return None
            rows += more
        return rows

    def grouped(self, groups: list[Any]) -> Ints | None:
        """Labels, if the list has a group for each cluster and every point is in just one."""
        n = len(self.points)
        for by_index in (False, True):
            found = []
            for group in groups[: n + 1]:
                if (members := self.members(group, by_index)) is None:
                    break
                found.append(members)
            listed = [(row, label) for label, members in enumerate(found) for row in members]
            if len(found) < len(groups) or len(listed) != n:
                continue
            rows, labels = zip(*sorted(listed), strict=True)
            if by_index and rows == tuple(range(rows[0], rows[0] + n)):
                return np.array(labels)
            if not by_index and Counter(rows) == Counter(self.twins):
                return np.array(labels)[np.argsort(np.argsort(self.twins, kind="stable"))]
        return None


def _key(point: list[float]) -> tuple[str, ...]:
    """The same for a number and its single-precision copy."""
    return tuple(f"{x + 0.0:.5g}" for x in point)
