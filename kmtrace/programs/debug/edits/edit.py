"""One small change to a program, and the code in which changes are looked for."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from kmtrace.framework.catalogue import Mistake
from kmtrace.programs.debug.source import Source, Splice
from kmtrace.programs.debug.syntax import Definition, Function, Loop, blocks_of


class Change(NamedTuple):
    """Some whole lines of a file, from `line` on, as they are and as they should be."""

    line: int
    old: str
    new: str


@dataclass(frozen=True)
class Edit:
    """A change to one of a program's files, with a sentence on why it is needed."""

    source: Source
    splices: tuple[Splice, ...]
    why: str
    rank: float  # lower ones are tried first
    trait: str = ""  # the only kind of input on which its mistake shows, or objectives.STEP
    mistake: Mistake | None = None
    is_formula: bool = False  # it might turn one lawful formula into another

    @cached_property
    def changes(self) -> list[Change]:
        """The lines that the edit changes."""
        text, spans = self.source.text, list[list[int]]()
        for start, end, _ in sorted(self.splices):
            start, end = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", end)
            if spans and start <= spans[-1][1] + 1:
                spans[-1][1] = max(end, spans[-1][1])
            else:
                spans.append([start, end])
        return [
            Change(text.count("\n", 0, a) + 1, text[a:b], self.source.spliced(a, b, self.splices))
            for a, b in spans
        ]

    def is_within(self, spans: Iterable[tuple[Source, int, int]]) -> bool:
        """Return whether the edit begins in one of these stretches of the program's files."""
        return any(x is self.source and a <= self.splices[0].start <= b for x, a, b in spans)

    def is_near(self, other: "Edit") -> bool:
        """Return whether two edits change the same characters, so that both cannot be made."""
        pairs = ((a, b) for a in self.splices for b in other.splices)
        return self.source is other.source and any(
            a.start < b.end and b.start < a.end for a, b in pairs
        )


class Code:
    """The statements of one file that ran, without those that only print or plot."""

    def __init__(self, source: Source, lines: set[int], for_show: set[ast.stmt]) -> None:
        self.source = source
        ran = (x for x in ast.walk(source.tree) if isinstance(x, ast.stmt) and x.lineno in lines)
        working = (x for x in ran if not isinstance(x, Definition | ast.Assert | ast.Raise))
        self.statements = sorted({*working} - for_show, key=lambda x: (x.lineno, x.col_offset))
        self._nodes = [x for statement in self.statements for x in _own_nodes(statement)]

    def nodes(self, *kinds: type[ast.AST]) -> Iterator[Any]:
        """Yield the statements and expressions of these kinds, in the order of the file."""
        return (node for node in self._nodes if isinstance(node, kinds))

    def text(self, node: ast.AST) -> str:
        """Return a node as the student wrote it."""
        return self.source.text_of(node)

    def operand(self, node: ast.AST) -> str:
        """Return an expression's text, in brackets if an operator beside it would break it up."""
        is_tight = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call)
        return self.text(node) if is_tight else f"({self.text(node)})"

    def edit(self, node: ast.AST, text: str, why: str, rank: float, **more: Any) -> Edit:
        """Return the edit that puts this text in a node's place."""
        return Edit(self.source, (self.source.replacing(node, text),), why, rank, **more)

    def function_of(self, node: ast.AST) -> ast.AST:
        """Return the function that a node is in, or else the module."""
        holders = self.source.ancestors(node)
        return next((x for x in holders if isinstance(x, Function)), holders[-1])

    def loops_around(self, node: ast.AST) -> list[Loop]:
        """Return the loops that a node is in, the innermost first."""
        return [x for x in self.source.ancestors(node) if isinstance(x, Loop)]

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        """Return the list of statements that this one is among."""
        return next((x for x in blocks_of(self.source.parents[statement]) if statement in x), [])

    def indent_of(self, statement: ast.stmt) -> str:
        """Return the spaces or tabs before a statement."""
        line = self.source.lines[statement.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def inserting(self, text: str, before: ast.stmt, indent: str | None = None) -> Splice:
        """Return the change that adds a line above a statement, by default with its indent."""
        at = self.source.line_starts[before.lineno]
        return Splice(at, at, f"{self.indent_of(before) if indent is None else indent}{text}\n")

    def reindenting(self, statements: Iterable[ast.stmt], indent: str) -> tuple[Splice, ...]:
        """Return the changes that give these statements another indent."""
        return tuple(
            Splice(start := self.source.line_starts[line], start + len(old), indent)
            for statement in statements
            for line in range(statement.lineno, (statement.end_lineno or 0) + 1)
            if self.source.lines[line - 1].startswith(old := self.indent_of(statement))
            and self.source.lines[line - 1].strip()
        )


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a statement and its expressions, but not the statements that it holds."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt | ast.JoinedStr):
            yield from _own_nodes(child)
