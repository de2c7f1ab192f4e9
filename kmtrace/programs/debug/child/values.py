"""Any of a program's values, as plain lists and numbers that JSON can carry."""

from __future__ import annotations

import numbers
from typing import Any

MOST_DEPTH = 40  # a tree of merges is as deep as it has points


class TooLargeError(Exception):
    pass


class Flattener:
    """A mapping or an object becomes {"keys": [...], "values": [...]}. What is no data is None."""

    def __init__(self, most_numbers: int, own_modules: set[str]) -> None:
        self._most, self.own_modules, self._left = most_numbers, own_modules, 0

    def flatten(self, value: object) -> object:
        self._left = self._most
        try:
            return self._flat(value, ())
        except Exception:  # too large, or a student's own class that objects to being looked at
            return None

    def _spend(self, count: int) -> None:
        self._left -= count
        if self._left < 0:
            raise TooLargeError

    def _flat(self, value: Any, within: tuple[int, ...]) -> object:
        self._spend(1)
        if type(value) in (int, float):
            return value if abs(value) < 1e300 or isinstance(value, float) else None
        if isinstance(value, str):
            return value[:40]
        if isinstance(value, numbers.Real):
            return float(value)
        if id(value) in within or len(within) > MOST_DEPTH:
            return None
        return self._container(value, (*within, id(value)))

    def _container(self, value: Any, within: tuple[int, ...]) -> object:
        if type(value).__module__.startswith(("numpy", "pandas", "torch")):
            return self._table(value, within)
        if isinstance(value, dict):
            return self._mapping(list(value), list(value.values()), within)
        if isinstance(value, (list, tuple, set, frozenset)) or type(value).__name__ == "deque":
            return [self._flat(item, within) for item in value]
        if type(value).__module__ in self.own_modules and not isinstance(value, type):
            return self._flat(vars(value), within)
        return None

    def _mapping(self, keys: list[Any], values: list[Any], within: tuple[int, ...]) -> object:
        return {
            "keys": [self._flat(key, within) for key in keys],
            "values": [self._flat(value, within) for value in values],
        }

    def _table(self, value: Any, within: tuple[int, ...]) -> object:
        """A data frame gives its rows, in the order of its index if that is 0 to n − 1."""
        if hasattr(value, "to_numpy"):
            self._spend(value.size)
            is_shuffled = hasattr(value, "index") and set(value.index) == set(range(len(value)))
            value = (value.sort_index() if is_shuffled else value).to_numpy()
        if not hasattr(value, "tolist"):
            return None
        if getattr(getattr(value, "dtype", None), "kind", "O") in "iufb":
            self._spend(value.size)
            return (value * 1).tolist()
        return self._flat(value.tolist(), within)
