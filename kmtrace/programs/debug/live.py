"""A function or a class from a running Python, such as a notebook's, as a program to examine."""

import ast
import inspect
import linecache
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from textwrap import dedent
from types import CodeType, FunctionType
from typing import Any

import cloudpickle

from kmtrace.errors import InputError
from kmtrace.programs.debug.source import Source, UnreadableCodeError, python_lines
from kmtrace.programs.debug.subject import OURS, Subject
from kmtrace.programs.debug.syntax import Definition

LIVE_FILE = "<your code>"


def subject_of(live: Callable[..., object]) -> Subject:
    """Return a program that has the text of this code and of the functions that it uses.

    The other values that they name go with it as they now stand. Code whose text is lost goes as
    a value too, so that only its results can be judged.
    """
    if not (isinstance(live, FunctionType | type) and _functions_in(live)):
        raise InputError(
            "Give a function or a class of your own: not a call, a partial or an object's method."
        )
    name = live.__name__ if live.__name__.isidentifier() else "function"
    values = _values_named(live)
    own = {key: x for key, x in values.items() if _is_beside(x, live)} | {name: live}
    texts = {key: text for key, x in own.items() if (text := _text_of(x, key))}
    values = {key: x for key, x in values.items() if key not in texts}
    if name not in texts:
        values[f"{OURS}live"], texts[name] = live, _stand_in(live, name)
    lines: list[str] = []
    cells = []
    for text in texts.values():  # each counts as a cell, so that its lines count from its first
        cells.append(len(lines) + 1)
        lines += text.splitlines()
    source = Source(LIVE_FILE, tuple(lines), tuple(cells))
    return Subject(name, source, (), name, _pickled(values, live))


def _functions_in(value: Any) -> list[FunctionType]:
    """Return a class's own methods, or a function itself."""
    members = vars(value).values() if isinstance(value, type) else [value]
    bare = (inspect.unwrap(getattr(member, "__func__", member)) for member in members)
    return [function for function in bare if isinstance(function, FunctionType)]


def _is_beside(value: object, live: object) -> bool:
    """Return whether a value is a function or a class from the same module as `live`."""
    return isinstance(value, FunctionType | type) and value.__module__ == live.__module__


def _values_named(live: Any) -> dict[str, Any]:
    """Return the globals and closure variables that some code names, each after those it needs."""
    found: dict[str, Any] = {}
    visited = set()

    def visit(item: Any) -> None:
        visited.add(id(item))
        named = {base.__name__: base for base in getattr(item, "__bases__", ())}
        for function in _functions_in(item):
            code, module = function.__code__, function.__globals__
            named |= {key: module[key] for key in _names(code, item) if key in module}
            cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
            named |= {key: cell.cell_contents for key, cell in cells if key != "__class__"}
        for key, value in named.items():
            if _is_beside(value, live) and id(value) not in visited:
                visit(value)
            found.setdefault(key, value)

    visit(live)
    return found


def _names(code: CodeType, item: Any = None) -> list[str]:
    """Return the names in some compiled code, and in the text of `item`, as in its decorators."""
    inner = (name for c in code.co_consts if isinstance(c, CodeType) for name in _names(c))
    tree = ast.parse(_text_of(item, item.__name__) if item else "")
    return [*code.co_names, *inner, *(n.id for n in ast.walk(tree) if isinstance(n, ast.Name))]


def _text_of(value: Any, name: str) -> str:
    """Return the statement that defined a function or class by this name, or '' if it is lost."""
    for function in _functions_in(value):
        file, line = function.__code__.co_filename, function.__code__.co_firstlineno
        source = Source(file, tuple(python_lines("".join(linecache.getlines(file)))))
        with suppress(UnreadableCodeError):
            for node in ast.walk(source.tree):
                if isinstance(node, Definition) and node.name == name:
                    first = min(x.lineno for x in (node, *node.decorator_list))
                    if first <= line <= (node.end_lineno or 0):
                        return dedent("\n".join(source.lines[first - 1 : node.end_lineno]))
    return ""


def _stand_in(live: Any, name: str) -> str:
    """Return the text of a function or class that takes the same arguments, and calls `live`."""

    def forwarding(function: Any, title: str, template: str, indent: str) -> str:
        parameters = inspect.signature(function).parameters.values()
        needed = [p.name for p in parameters if p.default is p.empty and "*" not in str(p)]
        words = " ".join(word for x in _functions_in(live) for word in x.__code__.co_varnames)
        own = ", ".join(word for word in needed if word != "self")
        return f"{indent}def {title}({', '.join(needed)}): {template.format(own)}  # {words}"

    if not isinstance(live, type):
        return forwarding(live, name, f"return {OURS}live({{}})", "")
    methods = [
        forwarding(x, x.__name__, f"return {OURS}live.{x.__name__}(self, {{}})", "    ")
        for x in vars(live).values()
        if isinstance(x, FunctionType)
    ]
    return "\n".join([f"class {name}({OURS}live):", *methods])


def _pickled(values: dict[str, Any], live: Any) -> bytes:
    """Return the values as bytes that another process can load without running their module."""
    with ExitStack() as stack:
        if (module := sys.modules.get(live.__module__)) and live.__module__ != "__main__":
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return bytes(cloudpickle.dumps(values))
        except (pickle.PicklingError, TypeError) as error:
            message = f"{live.__name__} uses a value that cannot go to another process: {error}."
            raise InputError(message) from error
