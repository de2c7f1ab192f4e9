"""A program's functions and classes, as far as their text or their signatures tell."""

import ast
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from types import CodeType, FunctionType

from kmtrace.programs.debug.source import Definition, Source, called, loaded, stored


@dataclass(frozen=True)
class Parameter:
    name: str
    default: str | None  # as it is written


@dataclass(frozen=True)
class Routine:
    name: str
    parameters: tuple[Parameter, ...]  # of a class, those of its __init__
    text: str  # with that of everything that it calls
    own_text: str
    globals: frozenset[str] = frozenset()  # that it reads, itself or through what it calls
    methods: dict[str, "Routine"] | None = field(default=None, hash=False)  # None for a function
    line: int = 0

    @property
    def has_loop(self) -> bool:
        return bool(re.search(r"(?m)^\s*(for|while)\b", self.own_text))


def routines_in(source: Source) -> dict[str, Routine]:
    return {name: _routine(node, source, {}) for name, node in source.definitions.items()}


def reach(node: ast.AST, source: Source, siblings: dict[str, Definition]) -> list[Definition]:
    """The definitions that it uses, at any remove. `siblings` are a class's methods."""
    known, found, waiting = source.definitions | siblings, [], [node]
    while waiting:
        user = waiting.pop()
        for name in sorted({*loaded(user), *called(user)} & known.keys()):
            if known[name] not in found and known[name] is not node:
                found.append(known[name])
                waiting.append(known[name])
    return found


def globals_read(node: Definition) -> set[str]:
    if isinstance(node, ast.ClassDef):
        return {
            x for inner in node.body if isinstance(inner, Definition) for x in globals_read(inner)
        }
    own = {n.arg for n in ast.walk(node) if isinstance(n, ast.arg)}
    own |= {name for statement in node.body for name in stored(statement)}
    return loaded(node) - own | globals_declared(node)


def globals_declared(node: ast.AST) -> set[str]:
    return {name for n in ast.walk(node) if isinstance(n, ast.Global) for name in n.names}


def _routine(node: Definition, source: Source, siblings: dict[str, Definition]) -> Routine:
    used = [node, *reach(node, source, siblings)]
    text, names = "\n".join(map(source.text, used)), frozenset().union(*map(globals_read, used))
    if not isinstance(node, ast.ClassDef):
        is_bound = bool(siblings) and "staticmethod" not in map(ast.unparse, node.decorator_list)
        parameters = _parameters(node.args)[is_bound:]
        return Routine(node.name, parameters, text, source.text(node), names, line=node.lineno)
    bases = [source.definitions.get(ast.unparse(base)) for base in node.bases]
    bodies = [s for one in (*bases, node) if one for s in one.body]
    inner = {s.name: s for s in bodies if isinstance(s, Definition)}
    methods = {name: _routine(method, source, inner) for name, method in inner.items()}
    fields = (s for s in bodies if isinstance(s, ast.AnnAssign))  # of a dataclass
    parameters = tuple(Parameter(ast.unparse(s.target), _written(s.value)) for s in fields)
    parameters = methods["__init__"].parameters if "__init__" in methods else parameters
    return Routine(node.name, parameters, text, source.text(node), names, methods, node.lineno)


def _parameters(arguments: ast.arguments) -> tuple[Parameter, ...]:
    ordered = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(ordered) - len(arguments.defaults)), *arguments.defaults]
    pairs = zip([*ordered, *arguments.kwonlyargs], [*defaults, *arguments.kw_defaults], strict=True)
    return tuple(Parameter(one.arg, _written(default)) for one, default in pairs)


def _written(value: ast.expr | None) -> str | None:
    return None if value is None else ast.unparse(value)


def routine_of(live: Callable[..., object], name: str, is_bound: bool = False) -> Routine:
    """From a function or a class in memory. Where its source is lost, its names stand for it."""
    methods, functions = None, _functions_used(live)
    if isinstance(live, type):
        own = inspect.getmembers(live, inspect.isfunction)
        is_static = {n: isinstance(inspect.getattr_static(live, n), staticmethod) for n, _ in own}
        methods = {n: routine_of(method, n, not is_static[n]) for n, method in own}
    parameters = tuple(
        Parameter(p.name, None if p.default is p.empty else repr(p.default))
        for p in inspect.signature(live).parameters.values()
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    )
    texts = list(map(_text, functions)) or [""]
    own_text = "\n".join(texts) if methods else texts[0]
    return Routine(
        name, parameters[is_bound:], "\n".join([name, *texts]), own_text, methods=methods
    )


def files_of(live: Callable[..., object]) -> set[str]:
    return {function.__code__.co_filename for function in _functions_used(live)}


def _functions_used(live: object) -> list[FunctionType]:
    """Itself or its methods, and then those of its own module that they name."""
    found: list[FunctionType] = []
    waiting = [live]
    while waiting:
        item = inspect.unwrap(waiting.pop(0))  # type: ignore[arg-type]
        if isinstance(item, type):
            waiting += [method for _, method in inspect.getmembers(item, inspect.isfunction)]
        elif isinstance(item, FunctionType) and item not in found:
            found.append(item)
            named = [item.__globals__.get(name) for name in _names(item.__code__)]
            named += [cell.cell_contents for cell in item.__closure__ or ()]
            waiting += [
                x for x in named if callable(x) and getattr(x, "__module__", 0) == item.__module__
            ]
    return found


def _names(code: CodeType) -> list[str]:
    inner = (name for c in code.co_consts if isinstance(c, CodeType) for name in _names(c))
    return [*code.co_names, *inner]


def _text(function: FunctionType) -> str:
    with suppress(OSError):
        return inspect.getsource(function)
    return " ".join([function.__name__, *_names(function.__code__), *function.__code__.co_varnames])
