"""Watching a run: after each line, the values of the variables that the line names."""

from __future__ import annotations

import dis
import io
import json
import pickle
import sys
import time
from types import CodeType, FrameType
from typing import Any, Callable

from .values import Flattener

RETURNED = "return"  # in place of a variable's name


class Watcher:
    """A site is one variable at one line. It is noted whenever it has a new value there, so a line
    that only reads the centroids gives one value for each iteration, and none that is half made."""

    def __init__(
        self, is_own: Callable[[str], bool], flattener: Flattener, seconds: float, most_values: int
    ) -> None:
        self._is_own, self._flattener = is_own, flattener
        self._deadline, self._most = time.process_time() + seconds, most_values
        self._names: dict[CodeType, dict[int, list[str]]] = {}
        self._latest: dict[tuple[CodeType, int, str], tuple[int, object]] = {}  # a count, a stamp
        self._texts: dict[bytes, str] = {}  # the JSON of plain values, by their pickles
        self.values: dict[str, int] = {}  # each as JSON, with its index
        self.events: list[list[Any]] = []  # the time in lines, a site, and a value's index
        self.lines, self.is_whole = 0, True

    def __call__(self, frame: FrameType, event: str, argument: object) -> Any:
        """For sys.settrace."""
        code = frame.f_code  # once, since each use of f_code runs the audit hooks
        if not self._is_own(code.co_filename):
            return None
        last = 0

        def follow(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal last
            if time.process_time() > self._deadline:
                self.is_whole = False
                sys.settrace(None)
                return None
            if last and event != "exception":
                self._look(frame, code, last)
            if event == "line":
                last, self.lines = frame.f_lineno, self.lines + 1
            elif event == "return":
                self._note(code, last, RETURNED, argument)
            return follow

        return follow

    def _look(self, frame: FrameType, code: CodeType, line: int) -> None:
        if code not in self._names:
            self._names[code] = _names_by_line(code)
        names, variables = self._names[code].get(line, ()), frame.f_locals
        for name in names:
            value = variables[name] if name in variables else frame.f_globals.get(name)
            if type(value).__module__ in self._flattener.own_modules and hasattr(value, "__dict__"):
                for field in vars(value).keys() & names:
                    self._note(code, line, f"{name}.{field}", vars(value)[field])
            else:
                self._note(code, line, name, value)

    def _note(self, code: CodeType, line: int, name: str, value: Any) -> None:
        if callable(value) or not (hasattr(value, "__len__") or name == RETURNED):
            return
        count, stamp = self._latest.get((code, line, name), (0, None))
        if count >= self._most or isinstance(value, str):
            return
        if (new_stamp := _stamp(value)) is not None and new_stamp == stamp:
            return
        if (text := self._as_json(value)) is None:
            self._latest[code, line, name] = count + 1, new_stamp
        elif text != stamp:
            self._latest[code, line, name] = count + 1, new_stamp or text
            index = self.values.setdefault(text, len(self.values))
            function = getattr(code, "co_qualname", code.co_name)
            self.events.append([self.lines, code.co_filename, function, line, name, index])

    def _as_json(self, value: object) -> str | None:
        """Return a container as JSON, or None if it is no container or is too large.

        A loop shows the same lists again and again, and pickling is far quicker than flattening.
        """
        key = _plain_pickle(value)
        if key is not None and key in self._texts:
            return self._texts[key]
        flat = self._flattener.flatten(value)
        text = json.dumps(flat) if isinstance(flat, (list, dict)) else None
        if key is not None and text is not None:
            self._texts[key] = text
        return text


class _PlainPickler(pickle.Pickler):
    """Pickles only built-in numbers, strings and containers, so it runs no student's code."""

    def reducer_override(self, value: object) -> Any:
        raise pickle.PicklingError


def _plain_pickle(value: object) -> bytes | None:
    """Return the value's pickle, or None if it holds anything that is not built in."""
    try:
        _PlainPickler(content := io.BytesIO()).dump(value)
    except (pickle.PicklingError, RecursionError):
        return None
    return content.getvalue()


def _stamp(value: Any) -> object:
    """Something quick that changes when the value does, if there is such a thing."""
    if hasattr(value, "tobytes") and getattr(getattr(value, "dtype", None), "kind", "O") != "O":
        return value.tobytes() if value.size < 10**5 else None
    return None


def _names_by_line(code: CodeType) -> dict[int, list[str]]:
    """The variables and attributes that each line reads or writes."""
    starts, line = dict(dis.findlinestarts(code)), code.co_firstlineno
    names: dict[int, dict[str, None]] = {}
    for instruction in dis.get_instructions(code):
        line = starts.get(instruction.offset) or line
        is_name = any(x in instruction.opname for x in ("FAST", "NAME", "GLOBAL", "DEREF", "ATTR"))
        found = (
            instruction.argval if isinstance(instruction.argval, tuple) else [instruction.argval]
        )
        names.setdefault(line, {}).update(
            (x, None) for x in found if is_name and isinstance(x, str)
        )
    return {line: list(found) for line, found in names.items()}
