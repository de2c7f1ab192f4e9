"""The few statements that must run before a call, so that the rest of a program need not."""

import ast
import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from kmtrace.programs.debug.source import Source
from kmtrace.programs.debug.subject import Subject
from kmtrace.programs.debug.syntax import (
    Definition,
    Function,
    Import,
    altered,
    blocks_of,
    globals_declared,
    globals_read,
    stored,
)

_NETWORK = re.compile(r"\b(requests\.|urlopen|urlretrieve|fetch_\w+\(|socket\.|download|drive\.)")


class Slice(NamedTuple):
    """The statements that some code depends on, in order."""

    statements: list[ast.stmt]
    names: set[str]  # every variable that they or the code read
    unset: set[str]  # those that none of the statements is sure to set


def statements_before(source: Source, node: ast.AST | None) -> list[ast.stmt]:
    """Return the statements that may have run by the time that a node does, or all for None.

    A notebook's cells may have run in any order, so later imports and definitions come too.
    """
    top = source.statements
    holders = [node, *source.ancestors(node)] if node else []
    inner: list[ast.stmt] = []
    for held, holder in pairwise(holders):
        if held in top:
            break
        for block in blocks_of(holder):
            inner = block[: block.index(held)] + inner if held in block else inner
    is_in_function = not node or any(isinstance(holder, Function) for holder in holders)
    end = len(top) if is_in_function else next((i for i, s in enumerate(top) if s in holders), 0)
    imports = [s for s in top[end:] if isinstance(s, Import)]
    definitions = [s for s in top[end:] if isinstance(s, Definition)]
    return [*imports, *definitions, *top[:end], *(s for s in inner if type(s) is not ast.Global)]


class Slicer:
    """Picks, from the `earlier` statements, those that give some names their values."""

    def __init__(self, subject: Subject, earlier: Sequence[ast.stmt]) -> None:
        self._subject = subject
        self._imported = {x for s in earlier if _is_import(s) for x in stored(s)}
        self._earlier = [s for s in earlier if not self._uses_network(s)]
        self._changes = {statement: self._changed_by(statement) for statement in self._earlier}
        self.variables = {
            name
            for statement in earlier
            if not isinstance(statement, Definition)
            for name in stored(statement)
        } - self._imported

    def reads(self, node: ast.AST) -> set[str]:
        """Return the module's names that some code reads, itself or through what it calls."""
        return set().union(*map(globals_read, (node, *self._subject.reach(node))))

    def changes(self, statement: ast.stmt) -> set[str]:
        """Return the names whose values one of the earlier statements may change."""
        return self._changes[statement]

    def slice(self, needed: set[str], ours: Collection[str] = ()) -> Slice:
        """Return what the `needed` names depend on. The names in `ours` get values from us."""
        waiting, names, chosen = needed - set(ours), set(needed), list[ast.stmt]()
        for statement in reversed(self._earlier):
            if not (self._changes[statement] & waiting or "*" in self._changes[statement]):
                continue
            chosen.insert(0, statement)
            if isinstance(statement, ast.Assign | Definition):
                waiting -= stored(statement)
            reads = self.reads(statement)
            if isinstance(statement, Definition):  # its variables count where it is called
                reads -= self.variables - _read_at_once(statement)
            names |= reads
            waiting |= reads - set(ours)
        return Slice(chosen, names, waiting - self._imported - self._subject.definitions.keys())

    def _changed_by(self, statement: ast.stmt) -> set[str]:
        if isinstance(statement, ast.Import) and re.fullmatch(
            r"import (numpy|scipy)\.\w+", ast.unparse(statement)
        ):
            return {"*"}  # it adds to the package, under whatever name that is used
        if isinstance(statement, Definition) or _is_import(statement):
            return stored(statement)
        names = stored(statement) | altered(statement)
        for used in self._subject.reach(statement):
            names |= globals_declared(used) | altered(used) & globals_read(used)
            if isinstance(statement, ast.Expr) and altered(used) & _parameters(used):
                names |= globals_read(statement) - self._subject.definitions.keys()
        return names - self._imported

    def _uses_network(self, statement: ast.stmt) -> bool:
        if isinstance(statement, Definition) or _is_import(statement):
            return False
        used = (statement, *self._subject.reach(statement))
        return any(_NETWORK.search(ast.unparse(code)) for code in used)


def _is_import(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Try):
        return all(map(_is_import, statement.body))
    return isinstance(statement, Import)


def _parameters(definition: Definition) -> set[str]:
    return {node.arg for node in ast.walk(definition) if isinstance(node, ast.arg)} - {"self"}


def _read_at_once(definition: Definition) -> set[str]:
    """Return the names that a definition reads as it is made, as in its default arguments."""
    if isinstance(definition, Function):
        return globals_read(definition.args)
    parts = (
        _read_at_once(s) if isinstance(s, Definition) else globals_read(s) for s in definition.body
    )
    return set().union(*parts)
