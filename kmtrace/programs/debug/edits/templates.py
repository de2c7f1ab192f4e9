"""Edits to an expression, each of which undoes a usual mistake of this field."""

import ast
import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from kmtrace.programs.debug import objectives
from kmtrace.programs.debug.edits.edit import Code, Edit
from kmtrace.programs.debug.kmeans import mistakes
from kmtrace.programs.debug.linkage.mistakes import DUPLICATES_SKIPPED, FINITE_MINIMUM
from kmtrace.programs.debug.source import Splice
from kmtrace.programs.debug.syntax import Function, called, last_name, stored

_SPREAD = re.compile(r"sig|var|cov|std|dev|scale", re.IGNORECASE)
_MEAN = r"(?:self\.)?\w*(?:mean|mu(?![lm])|miu|avg|cent)\w*\b(?![(.])"  # a variable's name


def to_floats(code: Code) -> Iterator[Edit]:
    """Yield edits that keep the fractions of a mean."""
    why = "On whole numbers this is an array of integers, which cuts off each mean's fraction."
    for node in code.nodes(ast.Assign, ast.Return):
        value = node.value
        if isinstance(value, ast.Subscript | ast.Call | ast.Name | ast.Attribute | ast.ListComp):
            is_likely = re.search(r"cent|mean|\bmu|_like", code.text(node), re.IGNORECASE)
            rank = 0.5 if is_likely else 2
            yield code.edit(
                value, f"{code.operand(value)}.astype(float)", why, rank, trait="integers"
            )
            if isinstance(value, ast.ListComp):
                text = f"{code.operand(value.elt)}.astype(float)"
                yield code.edit(value.elt, text, why, rank, trait="integers")
    why = "This cuts off the fraction."
    for call in code.nodes(ast.Call):
        if last_name(call.func) in ("int", "floor") and len(call.args) == 1:
            yield code.edit(call, code.operand(call.args[0]), why, 1, is_formula=True)
        for word in [*call.args, *(word.value for word in call.keywords)]:
            if re.fullmatch(r"""["']?(np\.)?u?int\d*["']?|.*\.dtype""", code.text(word)):
                yield code.edit(word, "float", why, 1)


def to_infinity(code: Code) -> Iterator[Edit]:
    """Yield edits that start a search for a minimum above every distance."""
    why = "No distance above this number is ever chosen, so the search must start at infinity."
    alike: dict[str, list[Edit]] = {}
    for node in code.nodes(ast.Constant, ast.BinOp):
        text = code.text(node)
        if re.fullmatch(r"\d[\d_]+\.?\d*|\d+\.?\d*e\+?\d+|10 ?\*\* ?\d+", text):
            edit = code.edit(node, 'float("inf")', why, 0.5, trait="large", mistake=FINITE_MINIMUM)
            alike.setdefault(text, []).append(edit)
    for edits in alike.values():
        yield from edits
        splices = tuple(splice for edit in edits for splice in edit.splices)
        yield Edit(code.source, splices, why, 0.6, "large", FINITE_MINIMUM)
    for assignment in code.nodes(ast.Assign):
        if re.search("min|best|least|small|clos|low", code.text(assignment.targets[0]), re.I):
            yield code.edit(assignment.value, 'float("inf")', why, 1.5)


def to_least(code: Code) -> Iterator[Edit]:
    """Yield edits that turn a search for the greatest distance into one for the least."""
    why = "This looks for the greatest distance. Start at infinity, and keep each smaller one."
    starts = [x for x in code.nodes(ast.Assign) if re.fullmatch(r"-.*|0\.?0?", code.text(x.value))]
    for start, test in product(starts, code.nodes(ast.Compare)):
        sides = [code.text(x) for x in (test.left, *test.comparators)]
        if (best := code.text(start.targets[0])) in sides and len(set(sides)) == len(sides) == 2:
            other = sides[1 - sides.index(best)]
            if isinstance(test.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
                infinite = code.source.replacing(start.value, 'float("inf")')
                splices = infinite, code.source.replacing(test, f"{other} < {best}")
                yield Edit(code.source, splices, why, 1.5)


def to_copies(code: Code) -> Iterator[Edit]:
    """Yield edits that copy a value, where two names share it."""
    why = "This makes no copy, so a change to either value changes both."
    for node in code.nodes(ast.Assign, ast.Call):
        is_kept = isinstance(node, ast.Assign) or last_name(node.func) == "append"
        value = node.value if isinstance(node, ast.Assign) else [*node.args, node][0]
        if not is_kept:
            continue
        is_old = re.search("old|prev|last|new", code.text(node), re.IGNORECASE)
        more = {"mistake": mistakes.STOPS_AT_ONCE} if is_old else {}
        if isinstance(value, ast.Name | ast.Attribute | ast.Subscript):
            yield code.edit(value, f"{code.text(value)}.copy()", why, 1 if is_old else 2.5, **more)
        shared = re.fullmatch(r"(?:list\()?([\w.]+?)(?:\)|\.copy\(\)|\[:\])?", code.text(value))
        if shared and is_old and not isinstance(value, ast.Constant):
            yield code.edit(value, f"[row.copy() for row in {shared[1]}]", why, 1.5, **more)


def by_index(code: Code) -> Iterator[Edit]:
    """Yield edits that tell points apart by their indices, and not by their values."""
    why = "Equal points are 0 apart, so tell a point from itself by its index."
    for node in code.nodes(ast.Compare):
        loops = [x for x in code.loops_around(node) if isinstance(x, ast.For)]
        names = [[*sorted(stored(loop.target)), ""][0] for loop in loops[:2]]
        signs = {ast.Eq: "==", ast.NotEq: "!=", ast.Gt: "!=", ast.Lt: "!="}
        if len(names) == 2 and all(names) and type(node.ops[0]) in signs:
            text = f"{names[1]} {signs[type(node.ops[0])]} {names[0]}"
            yield code.edit(node, text, why, 1, trait="duplicates", mistake=DUPLICATES_SKIPPED)
        is_of_two_values = len(node.ops) == 1 and not isinstance(node.comparators[0], ast.Constant)
        if is_of_two_values and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            sign = "is" if isinstance(node.ops[0], ast.Eq) else "is not"
            text = f"{code.text(node.left)} {sign} {code.text(node.comparators[0])}"
            yield code.edit(node, text, "== cannot tell equal points apart.", 2, trait="duplicates")
    for both in code.nodes(ast.BoolOp):
        for left_out in (x for x in both.values if isinstance(x, ast.Compare | ast.BoolOp)):
            joint = " and " if isinstance(both.op, ast.And) else " or "
            rest = (
                f"({code.text(x)})" if isinstance(x, ast.BoolOp) else code.text(x)
                for x in both.values
                if x is not left_out
            )
            why = f"The test {code.text(left_out)} does not belong here."
            yield code.edit(both, joint.join(rest), why, 2.5)
    why = "This drops equal values, but each of them counts."
    for call in code.nodes(ast.Call):
        if last_name(call.func) in ("set", "unique") and call.args:
            yield code.edit(call, code.operand(call.args[0]), why, 1, trait="duplicates")
        elif last_name(call.func) == "drop_duplicates":
            yield code.edit(call, code.text(call.func.value), why, 1)


def past_zeros(code: Code) -> Iterator[Edit]:
    """Yield edits for code that takes a distance of 0 to mean a point itself, or none yet."""
    why = "Equal points are 0 apart too, so a distance of 0 cannot stand for anything else."
    more: dict[str, Any] = {"trait": "duplicates", "mistake": DUPLICATES_SKIPPED}
    for test in code.nodes(ast.Compare):
        if not re.fullmatch(r".+== *0\.?0?", code.text(test)):
            continue
        name, holder = code.text(test.left), code.source.parents[test]
        if isinstance(holder, ast.Subscript):  # as in distances[distances == 0] = np.inf
            counters = [
                code.text(x.target) for x in code.loops_around(test) if hasattr(x, "target")
            ]
            for index in [f"range(len({name})), range(len({name}))", *counters[:1]]:
                yield code.edit(test, index, why, 0.5, **more)
        elif isinstance(holder, ast.BoolOp):  # as in `if gap < best or best == 0`
            rest = " or ".join(code.text(x) for x in holder.values if x is not test)
            for start in code.nodes(ast.Assign):
                if code.text(start.targets[0]) == name and isinstance(start.value, ast.Constant):
                    infinite = code.source.replacing(start.value, 'float("inf")')
                    splices = infinite, code.source.replacing(holder, rest)
                    yield Edit(code.source, splices, why, 0.5, **more)


def to_appends(code: Code) -> Iterator[Edit]:
    """Yield edits that add to a list in a loop, where the list was replaced."""
    lists = {code.text(x.targets[0]) for x in code.nodes(ast.Assign) if code.text(x.value) == "[]"}
    for node in code.nodes(ast.Assign):
        name, value = code.text(node.targets[0]), code.text(node.value)
        if name in lists and value != "[]" and code.loops_around(node):
            why = f"This replaces the whole of {name}, where it should add to it."
            yield code.edit(node, f"{name}.append({value})", why, 1.2)


def to_own_centroids(code: Code) -> Iterator[Edit]:
    """Yield edits that count only each point's distance to its nearest centroid."""
    why = "Only the distance to each point's own centroid counts."
    for call in code.nodes(ast.Call):
        if last_name(call.func) in ("sum", "mean"):
            end = code.source.span(call.func)[1]
            least = Splice(end - len(last_name(call.func)), end, "min")
            yield Edit(code.source, (least,), why, 1, objectives.STEP)
            for table, axis in product([*call.args, getattr(call.func, "value", call)][:1], (1, 0)):
                text = f"{code.operand(table)}.min(axis={axis})"
                yield code.edit(table, text, why, 1, trait=objectives.STEP)


def to_sums_of_squares(code: Code) -> Iterator[Edit]:
    """Yield edits that square the terms of a sum, and not the sum."""
    why = "Square each difference before you add them up, or they can cancel."
    for node in code.nodes(ast.BinOp):
        total = node.left
        if (
            isinstance(node.op, ast.Pow)
            and isinstance(total, ast.Call)
            and last_name(total.func) == "sum"
        ):
            is_method = isinstance(total.func, ast.Attribute) and last_name(
                total.func.value
            ) not in ("np", "numpy")
            terms = total.func.value if is_method else [*total.args, total][0]  # type: ignore[attr-defined]
            terms = getattr(terms, "elt", terms)
            squared = f"{code.operand(terms)} ** 2"
            splice = code.source.replacing(terms, f"({squared})" if is_method else squared)
            yield code.edit(node, code.source.spliced(*code.source.span(total), [splice]), why, 0.5)
    for node in code.nodes(ast.BinOp):
        parent = code.source.parents[node]
        if isinstance(node.op, ast.Sub) and not isinstance(parent, ast.Subscript | ast.Slice):
            if any(isinstance(x, ast.Compare) for x in code.source.ancestors(node)[:3]):
                yield code.edit(
                    node, f"abs({code.text(node)})", "A negative change is a change too.", 2
                )
            else:
                yield code.edit(node, f"({code.text(node)}) ** 2", why, 3, is_formula=True)


def to_normal_densities(code: Code) -> Iterator[Edit]:
    """Yield edits that mend a Gaussian's density or its covariance."""
    for call in code.nodes(ast.Call):
        name, text = last_name(call.func), code.text(call)
        if name == "exp" and len(call.args) == 1:
            why = "The exponent of a normal density has a factor of ½."
            yield code.edit(call.args[0], f"0.5 * {code.operand(call.args[0])}", why, 1)
            yield code.edit(
                call.args[0], f"-{code.operand(call.args[0])}", "The exponent is negative.", 1.5
            )
        elif name == "det":
            why = "A normal density divides by the square root of the determinant."
            yield code.edit(call, f"({text} ** 0.5)", why, 1)
        elif name == "cov" and not re.search("bias|ddof", text):
            why = "np.cov corrects for bias unless it is told not to, and the M step must not."
            yield code.edit(call, f"{text[:-1].rstrip().removesuffix(',')}, bias=True)", why, 0.5)
        elif name in ("sqrt", "abs", "absolute", "fabs") and len(call.args) == 1:
            why = f"{name} does not belong here."
            yield code.edit(call, code.operand(call.args[0]), why, 2, is_formula=name == "sqrt")


def to_new_means(code: Code) -> Iterator[Edit]:
    """Yield edits that measure the points from another mean, all through one statement."""
    why = "The spread is measured from the new mean, not from the old one."
    for statement in code.nodes(ast.Assign, ast.AugAssign, ast.Expr):
        text, home = code.text(statement), code.function_of(statement)
        targets = (x.targets[0] for x in code.nodes(ast.Assign) if code.function_of(x) is home)
        means = [x for x in dict.fromkeys(map(code.text, targets)) if re.match(_MEAN, x, re.I)]
        # The old mean may lose its index, as in mean[k] to new_mean, or keep it.
        for new, index in product(means, (r"(\[[^][]*\])?", "")):
            subtracted = re.compile(rf"(- *(?:np\.\w+\()?){_MEAN}{index}", re.IGNORECASE)
            if (changed := subtracted.sub(rf"\g<1>{new}", text)) != text:
                yield code.edit(statement, changed, why, 0.9)


def to_other_spreads(code: Code) -> Iterator[Edit]:
    """Yield edits that turn a variance into a standard deviation, or back."""
    read = [
        node
        for node in code.nodes(ast.Name, ast.Attribute, ast.Subscript)
        if isinstance(node.ctx, ast.Load) and _SPREAD.search(code.text(node)) and not called(node)
        if not isinstance(holder := code.source.parents[node], ast.Attribute | ast.Subscript)
        if getattr(holder, "func", None) is not node
    ]
    stores = (x for x in code.nodes(ast.Assign) if _SPREAD.search(code.text(x.targets[0])))
    for value in [*(x.value for x in stores if code.loops_around(x)), *read]:
        why = "This is a variance, where its square root, the standard deviation, is needed."
        yield code.edit(value, f"{code.operand(value)} ** 0.5", why, 1.6)
        why = "This is a standard deviation, where its square, the variance, is needed."
        yield code.edit(value, f"{code.operand(value)} ** 2", why, 1.8)


def to_sizes(code: Code) -> Iterator[Edit]:
    """Yield edits that put the size of the data in place of a number that is written in."""
    for node in code.nodes(ast.Constant):
        function = code.function_of(node)
        is_divisor = getattr(code.source.parents[node], "right", None) is node
        if (
            type(node.value) in (int, float)
            and node.value >= 5
            and is_divisor
            and isinstance(function, Function)
        ):
            names = [arg.arg for arg in function.args.args if arg.arg != "self"]
            for name in names[:2]:
                why = f"{code.text(node)} is right for only one size of data."
                yield code.edit(node, f"len({name})", why, 1)


TEMPLATES = [
    to_floats,
    to_infinity,
    to_least,
    to_copies,
    by_index,
    past_zeros,
    to_appends,
    to_own_centroids,
    to_sums_of_squares,
    to_normal_densities,
    to_new_means,
    to_other_spreads,
    to_sizes,
]
