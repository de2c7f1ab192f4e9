"""The text of a student's file or notebook, and changes to a copy of that text."""

import ast
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from kmtrace.errors import InputError
from kmtrace.files import read_within
from kmtrace.programs.debug.syntax import Definition, loaded
from kmtrace.tables.sources import decode

MOST_MEGABYTES = 50  # a notebook holds its pictures
UNPARSED = SyntaxError, ValueError, RecursionError, MemoryError

# IPython's commands and Python 2's prints
_NOT_PYTHON = re.compile(r"(\s*)(?:[%!?]|pip3? install|print\s*[^\s=(\w]|print\s+\w|[\w.]+\?\s*$)")


class UnreadableCodeError(InputError):
    """A file is not valid Python."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


class Splice(NamedTuple):
    """A change to a source's text: the characters from `start` to `end` become `text`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, eq=False)
class Source:
    """One file of a program. A notebook's code cells stand one after another."""

    file: str  # as a traceback names it
    lines: tuple[str, ...]
    cells: tuple[int, ...] = ()  # the line on which each code cell of a notebook starts
    skipped: tuple[int, ...] = ()  # cells that are not Python

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    @cached_property
    def tree(self) -> ast.Module:
        """The syntax tree. Raises UnreadableCodeError if there is none."""
        try:
            return ast.parse(self.text)
        except UNPARSED as error:
            message = f"{type(error).__name__}: {getattr(error, 'msg', error)}."
            raise UnreadableCodeError(message, getattr(error, "lineno", 0) or 1) from error

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        """The parent of each node in this file's syntax tree."""
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """The statements at the top level, with those under `if __name__ == "__main__"`."""
        groups = (
            s.body if isinstance(s, ast.If) and "__name__" in loaded(s.test) else [s]
            for s in self.tree.body
        )
        return [statement for group in groups for statement in group]

    @cached_property
    def line_starts(self) -> list[int]:
        """Where in the text each line starts, from line 0, which does not exist."""
        return [0, 0, *accumulate(len(line) + 1 for line in self.lines)]

    def ancestors(self, node: ast.AST) -> list[ast.AST]:
        """Return the nodes that hold this one, the innermost first."""
        parent = self.parents.get(node)
        return [parent, *self.ancestors(parent)] if parent else []

    def span(self, node: Any) -> tuple[int, int]:
        """Return where in the text a node starts and ends. The tree counts its columns in bytes."""
        start, end = (
            self.line_starts[line] + len(self.lines[line - 1].encode()[:column].decode())
            for line, column in [
                (node.lineno, node.col_offset),
                (node.end_lineno, node.end_col_offset),
            ]
        )
        return start, end

    def text_of(self, node: ast.AST) -> str:
        """Return a node as the student wrote it."""
        return self.text[slice(*self.span(node))]

    def replacing(self, node: ast.AST, text: str) -> Splice:
        """Return the change that puts this text in a node's place."""
        return Splice(*self.span(node), text)

    def spliced(self, start: int, end: int, splices: Iterable[Splice]) -> str:
        """Return a stretch of the text with the changes that fall in it. Of two that overlap, the
        first counts."""
        parts, done = [], start
        for splice in sorted(splices, key=lambda splice: splice[:2]):
            if done <= splice.start and splice.end <= end:
                parts += [self.text[done : splice.start], splice.text]
                done = splice.end
        return "".join([*parts, self.text[done:end]])

    def piece(self, node: ast.stmt | ast.expr, splices: Iterable[Splice]) -> tuple[str, int]:
        """Return a changed statement as code that runs by itself, and the line that it starts on.

        An expression's value goes to the variable `result`.
        """
        start, end = self.span(node)
        if isinstance(node, ast.expr):
            return f"result = {self.spliced(start, end, splices)}", node.lineno
        if not hasattr(node, "body"):
            return self.spliced(start, end, splices), node.lineno
        line = min(x.lineno for x in (node, *getattr(node, "decorator_list", ())))
        text = self.spliced(self.line_starts[line], end, splices)
        return (f"if True:\n{text}", line - 1) if node.col_offset else (text, line)

    def cell_of(self, line: int) -> tuple[int | None, int]:
        """Return the code cell of a line, from 1, and the line within it. A file has no cells."""
        starts = [start for start in self.cells if start <= line]
        return (len(starts), line - starts[-1] + 1) if starts else (None, line)

    def function_at(self, line: int) -> str:
        """Return the function that a line is in, such as 'KMeans.fit', or '' at the top level."""
        found = (node for node in ast.walk(self.tree) if isinstance(node, Definition))
        return ".".join(x.name for x in found if x.lineno <= line <= (x.end_lineno or 0))


def read_source(path: Path) -> Source:
    """Read a .py file or a notebook. What is not Python 3 is left out where that can be done."""
    text = decode(read_within(path, MOST_MEGABYTES, "a program"), str(path)).removeprefix("\ufeff")
    if not (path.suffix == ".ipynb" or text.lstrip().startswith('{\n "cells"')):
        return Source(str(path), tuple(python_lines(text)))
    lines: list[str] = []
    starts, skipped = [], []
    for number, cell in enumerate(_code_cells(text, path), 1):
        starts.append(len(lines) + 1)
        own = python_lines(cell)
        if not parses("\n".join(own)):
            own = [""] * len(own)
            skipped.append(number)
        lines += own
    return Source(str(path), tuple(lines), tuple(starts), tuple(skipped))


def python_lines(text: str) -> list[str]:
    """Return the lines of some code, with `pass` for IPython's commands and Python 2's prints."""
    lines = re.split(r"\r\n?|\n", text)
    if parses(text):
        return lines
    return [f"{found[1]}pass" if (found := _NOT_PYTHON.match(x)) else x for x in lines]


def _code_cells(text: str, path: Path) -> list[str]:
    try:
        cells = json.loads(text)["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a notebook that Jupyter has saved.") from error


def parses(text: str) -> bool:
    """Return whether some text is valid in our Python."""
    try:
        ast.parse(text)
    except UNPARSED:
        return False
    return True
