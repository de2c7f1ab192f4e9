"""Edits that move a statement, repeat it or keep its result."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from kmtrace.programs.debug.edits.edit import Code, Edit
from kmtrace.programs.debug.kmeans.mistakes import THROWN_AWAY
from kmtrace.programs.debug.source import Splice
from kmtrace.programs.debug.syntax import Loop, called, last_name

MOST_DISTANCE = 3  # statements, over which one is moved


def kept_results(code: Code) -> Iterator[Edit]:
    """Yield edits that store what a call returns, where it was thrown away."""
    why = "What this call returns is thrown away, so the old values are used again."
    returned = {
        getattr(code.function_of(node), "name", ""): code.text(node.value)
        for node in code.nodes(ast.Return)
        if node.value
    }
    for node in code.nodes(ast.Expr):
        if isinstance(call := node.value, ast.Call) and (name := last_name(call.func)) in returned:
            stores = (
                x
                for x in ast.walk(code.function_of(node))
                if type(getattr(x, "ctx", None)) is ast.Store
            )
            others = [x for x in (*call.args, *stores) if isinstance(x, ast.Name | ast.Attribute)]
            for target in list(dict.fromkeys([returned[name], *map(code.text, others)]))[:8]:
                yield code.edit(
                    node, f"{target} = {code.text(call)}", why, 0.8, mistake=THROWN_AWAY
                )


def repeated_starts(code: Code) -> Iterator[Edit]:
    """Yield edits that repeat, at the top of a loop, an assignment from before it."""
    for loop in code.nodes(ast.For, ast.While):
        used = {code.text(x) for x in ast.walk(loop) if isinstance(x, ast.Name | ast.Attribute)}
        used_later = code.source.text if called(loop) else ""
        for start in code.nodes(ast.Assign):
            target, first = code.text(start.targets[0]), loop.body[0]
            is_here = start.lineno < loop.lineno and code.function_of(start) is code.function_of(
                loop
            )
            is_shared = target.startswith("self.") or isinstance(
                code.function_of(start), ast.Module
            )
            is_empty = (
                isinstance(
                    start.value,
                    ast.Constant | ast.List | ast.Dict | ast.ListComp | ast.DictComp | ast.Tuple,
                )
                or "zeros" in code.text(start)
                or "inf" in code.text(start)
            )
            is_used = (is_here and (target in used or target.startswith("self."))) or (
                is_shared
                and is_empty
                and len(code.loops_around(loop)) == 0
                and used_later.count(target) > 2
            )
            if is_used and first.lineno > loop.lineno and loop not in code.loops_around(start):
                at = code.source.line_starts[first.lineno]
                text = f"{code.indent_of(first)}{code.text(start)}\n"
                why = f"{target} still has its value from the last round, and must be set afresh."
                yield Edit(code.source, (Splice(at, at, text),), why, 1 if is_empty else 2.5)


def other_indents(code: Code) -> Iterator[Edit]:
    """Yield edits that take the last statements out of a loop, or the next ones into it."""
    for holder in code.nodes(ast.For, ast.While, ast.If):
        if holder.orelse or holder.body[0].lineno == holder.lineno:
            continue
        what = "loop" if isinstance(holder, Loop) else "if"
        for count in range(1, min(len(holder.body), MOST_DISTANCE + 2)):
            splices = code.reindenting(holder.body[-count:], code.indent_of(holder))
            yield Edit(
                code.source,
                splices,
                f"This belongs after the {what}, not in it.",
                2 + (what == "if"),
            )
        block = code.block_of(holder)
        after = block[block.index(holder) + 1 :] if holder in block and what == "loop" else []
        for count in range(1, min(len(after), 2) + 1):
            splices = code.reindenting(after[:count], code.indent_of(holder.body[0]))
            yield Edit(code.source, splices, "This belongs in the loop, not after it.", 3)


def other_orders(code: Code) -> Iterator[Edit]:
    """Yield edits that move a simple statement up or down, past a few others."""
    blocks = {id(block): block for block in map(code.block_of, code.statements)}
    for block in blocks.values():
        if any(a.end_lineno == b.lineno for a, b in pairwise(block)):
            continue
        for index, statement in enumerate(block):
            if (
                statement not in code.statements
                or isinstance(statement, ast.Return)
                or hasattr(statement, "body")
            ):
                continue
            starts, text = code.source.line_starts, code.text(statement)
            gone = Splice(
                starts[statement.lineno] - 1, starts[(statement.end_lineno or 0) + 1] - 1, ""
            )
            line = f"{code.indent_of(statement)}{text}"
            for other in block[max(0, index - MOST_DISTANCE) : index]:
                moved = Splice(starts[other.lineno], starts[other.lineno], f"{line}\n")
                yield Edit(
                    code.source,
                    (moved, gone),
                    "This must be worked out before the values that use it.",
                    2.4,
                )
            for other in block[index + 2 : index + 1 + MOST_DISTANCE]:
                end = code.source.span(other)[1]
                yield Edit(
                    code.source,
                    (gone, Splice(end, end, f"\n{line}")),
                    "This must wait for the new values that it uses.",
                    2.6,
                )


MOVES = [kept_results, repeated_starts, other_indents, other_orders]
