"""Questions about Python's syntax trees: which names some code reads, binds and calls."""

import ast
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Loop = ast.For | ast.While
Import = ast.Import | ast.ImportFrom


def last_name(node: ast.AST) -> str:
    """Return the last name in an expression, such as 'sqrt' for np.sqrt, or '' if it has none."""
    return str(getattr(node, "attr", getattr(node, "id", "")))


def calls_in(node: ast.AST) -> Iterator[ast.Call]:
    """Yield every call in some code."""
    return (inner for inner in ast.walk(node) if isinstance(inner, ast.Call))


def called(node: ast.AST) -> set[str]:
    """Return the last name of each thing that some code calls."""
    return {last_name(call.func) for call in calls_in(node)}


def loaded(node: ast.AST) -> set[str]:
    """Return the names that some code reads."""
    names = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    grown = (n.target for n in ast.walk(node) if isinstance(n, ast.AugAssign))
    return names | {target.id for target in grown if isinstance(target, ast.Name)}


def stored(node: ast.AST) -> set[str]:
    """Return the names that a statement binds."""
    if isinstance(node, Definition):
        return {node.name}
    names = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
    aliases = (n for n in ast.walk(node) if isinstance(n, ast.alias))
    return names | {(alias.asname or alias.name).partition(".")[0] for alias in aliases}


def globals_declared(node: ast.AST) -> set[str]:
    """Return the names in some code's `global` statements."""
    return {name for n in ast.walk(node) if isinstance(n, ast.Global) for name in n.names}


def globals_read(node: ast.AST) -> set[str]:
    """Return the names that a statement, a function or a class takes from its module."""
    if isinstance(node, ast.ClassDef):
        parts = (*node.bases, *node.decorator_list, *node.body)
        return set().union(*map(globals_read, parts))
    if not isinstance(node, Function):
        return loaded(node)
    own = {n.arg for n in ast.walk(node) if isinstance(n, ast.arg)}
    own |= {name for statement in node.body for name in stored(statement)}
    return loaded(node) - own | loaded(node.args) | globals_declared(node)


def root(node: ast.AST) -> str:
    """Return the variable that an expression starts from, such as x for x[i].append(y)."""
    if isinstance(node, ast.Call):
        return root(node.func)
    if isinstance(node, ast.Subscript | ast.Attribute):
        return root(node.value)
    return node.id if isinstance(node, ast.Name) else ""


def altered(node: ast.AST) -> set[str]:
    """Return the variables that some code may change in place, as by x[i] = y or x.append(y)."""
    names = set()
    for inner in ast.walk(node):
        if isinstance(inner, ast.Subscript | ast.Attribute) and type(inner.ctx) is not ast.Load:
            names.add(root(inner))
        elif isinstance(inner, ast.Expr) and isinstance(inner.value, ast.Call):
            is_method = isinstance(inner.value.func, ast.Attribute)
            names |= {root(inner.value)} if is_method else set()
    return names


def blocks_of(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Yield the lists of statements that a node holds directly, such as an `if`'s two branches."""
    for field in ("body", "orelse", "finalbody"):
        if isinstance(block := getattr(node, field, None), list) and block:
            yield block
