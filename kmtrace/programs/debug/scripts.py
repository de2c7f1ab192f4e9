"""The few statements of a top level that some code depends on, with our data in place of its own.

Many programs keep their data in a global, or have their loop outside any function. No statement
that reads a file, an address or the keyboard is ever among those that are run.
"""

import ast
import re
from collections.abc import Iterator, Sequence

from kmtrace.programs.debug.calls import OURS, Statement
from kmtrace.programs.debug.roles import role_of
from kmtrace.programs.debug.routines import globals_declared, globals_read, reach
from kmtrace.programs.debug.source import Definition, Source, called, loaded, stored

_OUTSIDE = re.compile(
    r"open|input|exit|quit|load\w*|read\w*|save\w*|to_csv|\w*fromtxt|fetch\w*|make_\w+|urlopen"
    r"|urlretrieve|system|popen|Popen|rmtree|unlink|mkdir|makedirs|parse_args|imread"
)
_MODULES = re.compile(r"\b(os|subprocess|requests|shutil|urllib|socket)\.|sys\.argv")
MOST_TABLES = 3


class Script:
    """`statements` are a top level, or the body of a function that fetches its own data."""

    def __init__(self, source: Source, statements: Sequence[ast.stmt]) -> None:
        self._source = source
        self._statements = [
            s
            for s in statements
            if not isinstance(s, Definition | ast.Import | ast.ImportFrom | ast.Return | ast.Global)
        ]
        self.variables = {name for statement in self._statements for name in stored(statement)}

    def reads(self, statement: ast.stmt) -> set[str]:
        used = reach(statement, self._source, {})
        return loaded(statement).union(*map(globals_read, used)) & self.variables

    def changes(self, statement: ast.stmt) -> set[str]:
        """The names that it binds, and those whose values it may alter."""
        names = stored(statement)
        for code in (statement, *reach(statement, self._source, {})):
            altered = {_root(n) for n in ast.walk(code) if _alters(n)}
            names |= globals_declared(code) | altered & (
                globals_read(code) if isinstance(code, Definition) else altered
            )
        return names & self.variables

    def goes_outside(self, statement: ast.stmt) -> bool:
        """A function of the program's own is held to this by what it calls, not by its name."""
        for code in (statement, *reach(statement, self._source, {})):
            names = {name for name in called(code) if _OUTSIDE.fullmatch(name)}
            if names - self._source.definitions.keys() or _MODULES.search(ast.unparse(code)):
                return True
        return False

    def preludes(self, needed: set[str], before: int, has_data: bool) -> Iterator[list[Statement]]:
        """Ways to give the `needed` variables their values, as they are at line `before`."""
        earlier = [s for s in self._statements if s.lineno < before]
        wanted = self._slice(earlier, needed, set())[1]
        sizes = {
            name: f"{OURS}k"
            for name in wanted
            if role_of(name) == "k" and not self._is_index(name, earlier)
        }
        order = {name: i for i, statement in enumerate(earlier) for name in stored(statement)}
        tables = [name for name in wanted - sizes.keys() if self._may_be_data(name, earlier)]
        fetched = {name for s in earlier if self.goes_outside(s) for name in stored(s)}
        tables.sort(
            key=lambda name: (
                role_of(name) != "data",
                name not in fetched,
                name not in needed,
                -order.get(name, 0),
                name,
            )
        )
        choices = [
            [name] for name in tables[:MOST_TABLES] if not has_data or role_of(name) == "data"
        ]
        for chosen in choices + ([[]] if has_data else []):
            ours = sizes | dict.fromkeys(chosen, f"{OURS}X")
            statements = self._slice(earlier, needed, set(ours))[0]
            steps = [Statement(f"{name} = {value}") for name, value in ours.items()]
            for statement in statements:
                is_stale = self._is_set_again(statement, earlier, needed)
                steps.append(Statement(*self._source.piece(statement), False, is_stale))
            yield steps

    def _is_set_again(self, statement: ast.stmt, earlier: list[ast.stmt], needed: set[str]) -> bool:
        """As a default is, by a later statement that reads the command line."""
        later = (s for s in earlier if s.lineno > statement.lineno and self.goes_outside(s))
        is_constant = isinstance(getattr(statement, "value", None), ast.Constant)
        return is_constant and any(stored(statement) & stored(s) & needed for s in later)

    def _slice(
        self, earlier: list[ast.stmt], needed: set[str], ours: set[str]
    ) -> tuple[list[ast.stmt], set[str]]:
        """The statements that make the needed values, and every name that they turn on."""
        waiting, wanted, chosen = needed - ours, set(needed), list[ast.stmt]()
        for statement in reversed(earlier):
            if not self.changes(statement) & waiting or (
                stored(statement) & ours and not isinstance(statement, ast.For)
            ):
                continue
            if isinstance(statement, ast.Assign):
                waiting -= stored(statement)
            if not self.goes_outside(statement):
                chosen.insert(0, statement)
                wanted |= self.reads(statement)
                waiting |= self.reads(statement) - ours
        return chosen, wanted

    def _is_index(self, name: str, earlier: list[ast.stmt]) -> bool:
        """A k that only loops bind counts clusters off, and is not their number."""
        return not any(name in stored(s) for s in earlier if not isinstance(s, ast.For | ast.While))

    def _may_be_data(self, name: str, earlier: list[ast.stmt]) -> bool:
        makers = [s for s in earlier if name in stored(s)]
        handles = {x for s in makers for item in getattr(s, "items", ()) for x in stored(item)}
        is_number = any(isinstance(getattr(s, "value", None), ast.Constant) for s in makers)
        return (
            bool(makers)
            and not is_number
            and role_of(name) in ("data", "distances", "")
            and name not in handles
        )

    def drivers(self, words: str) -> Iterator[list[ast.stmt]]:
        """The loops that speak of the method, the likeliest first; then any steps written out."""

        def mentions(statement: ast.stmt) -> int:
            text = "\n".join(
                map(self._source.text, (statement, *reach(statement, self._source, {})))
            )
            return len(set(re.findall(words, text.lower())))

        inside = [s for s in self._statements if mentions(s) and not self.goes_outside(s)]
        loops: list[ast.stmt] = [s for s in inside if isinstance(s, ast.For | ast.While)]
        yield from (
            [loop] for loop in sorted(loops, key=lambda s: (-mentions(s), -len(ast.dump(s))))[:2]
        )
        calls = [
            s for s in inside if s not in loops and set(called(s)) & self._source.definitions.keys()
        ]
        repeated = [s for s in calls if sum(set(called(s)) == set(called(t)) for t in calls) > 1]
        if len(repeated) > 2:
            yield repeated


def _alters(node: ast.AST) -> bool:
    """x[i] = …, x.append(…), or f(x) with its result unused."""
    if isinstance(node, ast.Subscript | ast.Attribute):
        return isinstance(node.ctx, ast.Store | ast.Del)
    return (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and "print" not in called(node)
    )


def _root(node: ast.AST) -> str:
    """The variable that an expression starts from: x for x[i].append(y), and for f(x)."""
    if isinstance(node, ast.Call):
        return _root(node.args[0] if isinstance(node.func, ast.Name) and node.args else node.func)
    if isinstance(node, ast.Subscript | ast.Attribute | ast.Expr):
        return _root(node.value)
    return node.id if isinstance(node, ast.Name) else ""
