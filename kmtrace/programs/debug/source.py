"""A student's file or notebook, read but not run."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kmtrace.errors import InputError
from kmtrace.files import read_within
from kmtrace.tables.sources import decode

MOST_MEGABYTES = 50  # a notebook holds its pictures

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Piece = tuple[str, int]  # a statement's text, and the line that it starts on

_NOT_PYTHON = re.compile(r"(\s*)(?:[%!?]|pip3? install|print\s+[^\s=(]|[\w.]+\?\s*$|\w+ = !)")
_STEP = r"(\S+) (?:[-+]=|= \1 [-+]) 1"  # of a counter
_RESTARTS = r"init|restart|trial|run|repeat|times|attempt|^range\(\d+\)$"
_HARMLESS = {  # calls that a constant may hold
    *("array", "asarray", "matrix", "zeros", "ones", "eye", "identity", "sqrt", "log", "finfo"),
    *("float", "int", "str", "list", "dict", "set", "tuple", "range", "namedtuple", "defaultdict"),
    *("default_rng", "RandomState", "Random", "getLogger", "TypeVar", "NewType", "device"),
}


class UnreadableCodeError(InputError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class Source:
    file: str  # as a traceback names it
    lines: tuple[str, ...]
    cells: tuple[int, ...] = ()  # the line on which each code cell of a notebook starts
    skipped: tuple[int, ...] = ()  # cells that are not Python

    @cached_property
    def tree(self) -> ast.Module:
        try:
            return ast.parse("\n".join(self.lines))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            message = f"{type(error).__name__}: {getattr(error, 'msg', error)}."
            raise UnreadableCodeError(message, getattr(error, "lineno", 0) or 1) from error

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """Those at the top level, and those under `if __name__ == "__main__"`."""
        guarded = (
            s.body if _is_guard(s) and isinstance(s, ast.If) else [s] for s in self.tree.body
        )
        return [statement for group in guarded for statement in group]

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        return {s.name: s for s in self.statements if isinstance(s, Definition)}

    @cached_property
    def loaded(self) -> list[ast.stmt]:
        """The imports, definitions and constants."""
        found: list[ast.stmt] = []
        known = set(_HARMLESS)
        for statement in self.statements:
            if (
                isinstance(statement, Definition)
                or _is_import(statement)
                or _is_constant(statement, known)
            ):
                found.append(statement)
                known |= stored(statement)
            else:
                known -= stored(statement)
        return found

    def piece(self, statement: ast.stmt) -> Piece:
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        lines = list(self.lines[first - 1 : statement.end_lineno])
        lines[-1] = lines[-1].encode()[: statement.end_col_offset].decode()
        margin = lines[0].encode()[: statement.col_offset].decode()
        if margin.strip():  # it follows a semicolon
            return "\n".join(lines).removeprefix(margin), first
        return ("\n".join(["if True:", *lines]), first - 1) if margin else ("\n".join(lines), first)

    def text(self, node: ast.stmt) -> str:
        return "\n".join(self.lines[node.lineno - 1 : node.end_lineno])

    def cell_of(self, line: int) -> tuple[int | None, int]:
        """The code cell, from 1, and the line within it. A file has no cells."""
        starts = [start for start in self.cells if start <= line]
        return (len(starts), line - starts[-1] + 1) if starts else (None, line)

    def function_at(self, line: int) -> str:
        """Such as KMeans.fit. It is empty at the top level."""
        with suppress(UnreadableCodeError):
            found = (node for node in ast.walk(self.tree) if isinstance(node, Definition))
            return ".".join(x.name for x in found if x.lineno <= line <= (x.end_lineno or 0))
        return ""

    def open_loop(self, line: int) -> ast.While | None:
        """The innermost `while` round a line that counts towards no end, and is not one of many
        that a `for` goes through."""
        loops = [n for n in ast.walk(self.tree) if isinstance(n, ast.While | ast.For)]
        found = None
        for loop in (n for n in loops if n.lineno <= line <= (n.end_lineno or 0)):
            if isinstance(loop, ast.For) and re.search(_RESTARTS, ast.unparse(loop.iter), re.I):
                break
            found = loop if isinstance(loop, ast.While) and not _counts(loop) else found
        return found


def read_source(path: Path) -> Source:
    text = decode(read_within(path, MOST_MEGABYTES, "a program"), str(path)).removeprefix("\ufeff")
    if not (path.suffix == ".ipynb" or text.lstrip().startswith('{\n "cells"')):
        return Source(str(path), tuple(_as_python(text)))
    lines: list[str] = []
    starts, skipped = [], []
    for number, cell in enumerate(_code_cells(text, path), 1):
        starts.append(len(lines) + 1)
        own = _as_python(cell)
        try:
            ast.parse("\n".join(own))
            lines += own
        except (SyntaxError, ValueError):
            lines += [""] * len(own)
            skipped.append(number)
    return Source(str(path), tuple(lines), tuple(starts), tuple(skipped))


def _code_cells(text: str, path: Path) -> list[str]:
    try:
        cells = json.loads(text)["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a notebook that Jupyter has saved.") from error


def _as_python(text: str) -> list[str]:
    """If it does not parse, with `pass` for IPython's commands and Python 2's prints."""
    lines = re.split(r"\r\n?|\n", text)
    try:
        ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [f"{found[1]}pass" if (found := _NOT_PYTHON.match(x)) else x for x in lines]
    return lines


def _is_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in loaded(statement.test)


def _is_import(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Try):
        return all(map(_is_import, statement.body))
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _is_constant(statement: ast.stmt, known: set[str]) -> bool:
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return False
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    if any(isinstance(n, ast.Subscript | ast.Attribute) for t in targets for n in ast.walk(t)):
        return False
    if isinstance(statement.value, ast.Lambda):
        return True
    return set(called(statement.value)) <= _HARMLESS and loaded(statement.value) <= known


def _counts(loop: ast.While) -> bool:
    """Whether its test, or one before a break, reads a number that it steps by a constant."""
    inside = list(ast.walk(loop))
    steps = [n for n in inside if isinstance(n, ast.AugAssign | ast.Assign)]
    counters = {ast.unparse(n).split()[0] for n in steps if re.fullmatch(_STEP, ast.unparse(n))}
    exits = [
        n for n in inside if isinstance(n, ast.If) and re.search("break|return", ast.unparse(n))
    ]
    tests = " ".join(ast.unparse(test) for test in (loop.test, *(n.test for n in exits)))
    return any(re.search(rf"{re.escape(x)} [<>=]|[<>]=? {re.escape(x)}\b", tests) for x in counters)


def has_exit(loop: ast.While) -> bool:
    """Whether anything in it could ever end it."""
    ends = ast.Break | ast.Return | ast.Raise
    is_plain = not any(
        isinstance(n, ast.Call | ast.Attribute | ast.Subscript) for n in ast.walk(loop.test)
    )
    is_constant = is_plain and not loaded(loop.test) & stored(loop)
    return not is_constant or any(isinstance(node, ends) for node in ast.walk(loop))


def called(node: ast.AST) -> Iterator[str]:
    """The last name of each thing that is called: `sqrt` for np.sqrt."""
    for inner in ast.walk(node):
        if isinstance(inner, ast.Call):
            yield getattr(inner.func, "attr", getattr(inner.func, "id", ""))


def loaded(node: ast.AST) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}


def stored(node: ast.AST) -> set[str]:
    """The names that it binds."""
    if isinstance(node, Definition):
        return {node.name}
    names = {
        n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    }
    aliases = (n for n in ast.walk(node) if isinstance(n, ast.alias))
    return names | {(alias.asname or alias.name).partition(".")[0] for alias in aliases}
