"""Typesetting an expression, in LaTeX that needs only amsmath."""

import re
from itertools import pairwise

from kmtrace.explain.boxes import Box, atom, fenced, in_braces, row, sign_box, stack
from kmtrace.expressions.text import (
    digits_of,
    ends_in_call,
    has_bare_base,
    has_power_on_name,
    is_fenced,
    is_plain,
    is_sigmoid,
    root_index,
    text,
)
from kmtrace.expressions.tree import (
    Call,
    Expr,
    Name,
    Negative,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
)

_GREEK_NAMES = "alpha beta gamma delta epsilon theta lambda mu pi rho sigma tau phi omega"
GREEK = dict(zip("αβγδεθλμπρστφω", _GREEK_NAMES.split(), strict=True))
FENCES = {
    "abs": ("|", "|"),
    "floor": (r"\lfloor ", r"\rfloor "),
    "ceil": (r"\lceil ", r"\rceil "),
}
BUILT_IN = "ln|sin|cos|tan|cot|sec|csc|sinh|cosh|tanh|coth|arcsin|arccos|arctan"


def typeset(e: Expr) -> Box:
    """Return an expression as boxes of LaTeX, which a page can break into lines."""
    match e:
        case Number(value):
            return atom(digits_of(value))
        case Name(name):
            return _name(name)
        case Negative(part):
            return row(atom("-"), _bracketed_if(part, Sum, Negative))
        case Sum((first, *others)):
            return row(_bracketed_if(first, Sum), *map(_next_term, others))
        case Product(factors):
            return _product(factors)
        case Quotient(top, bottom):
            return stack(typeset(top), typeset(bottom))
        case Power():
            return _power(e)
    assert isinstance(e, Call)
    return _call(e)


def _name(name: str) -> Box:
    """Typeset a variable or a constant, which may be Greek and may have a subscript."""
    letter, _, index = name.replace("′", "'").partition("_")
    command = "infty" if letter == "∞" else GREEK.get(letter)
    box, index = atom(f"\\{command}" if command else letter, letter), index.strip("{}")
    return row(box, in_braces("_", atom(index))) if index else box


def _bracketed_if(e: Expr, *kinds: type) -> Box:
    """Typeset an expression, in brackets if it is of one of these kinds."""
    return _bracketed(e) if isinstance(e, kinds) else typeset(e)


def _bracketed(e: Expr) -> Box:
    """Typeset an expression in round brackets."""
    return fenced("(", typeset(e), ")")


def _next_term(term: Expr) -> Box:
    """Typeset a later term of a sum, with the plus or the minus before it."""
    if isinstance(term, Negative):
        return row(sign_box(" - ", "−"), _bracketed_if(term.part, Sum, Negative))
    return row(sign_box(" + ", "+"), _bracketed_if(term, Sum))


def _product(factors: tuple[Expr, ...]) -> Box:
    """Typeset factors side by side, with a dot only where they could be misread without one."""
    parts = [_bracketed_if(factors[0], Sum, Negative, Product)]
    for before, factor in pairwise(factors):
        needs_dot = (
            text(factor)[0].isdigit()
            or isinstance(factor, Quotient | Negative | Product)
            or before in (Name("f"), Name("g"))
            or (before == Name("σ") and isinstance(_base(factor), Sum))
            or (isinstance(_base(factor), Name) and _base(factor) == _base(before))
            or (ends_in_call(before) and not ends_in_call(factor))
        )
        parts.append(sign_box(r" \cdot ", "·") if needs_dot else atom(" "))
        parts.append(_bracketed_if(factor, Sum, Negative, Product))
    return row(*parts)


def _base(e: Expr) -> Expr:
    """Return the base of a power, or any other expression as it is."""
    return e.base if isinstance(e, Power) else e


def _power(e: Power) -> Box:
    """Typeset a power, as a root if that is what it is."""
    if index := root_index(e):
        command = r"\sqrt" if index == 2 else rf"\sqrt[{index}]"
        return in_braces(command, typeset(e.base), more_width=2)
    raised = in_braces("^", typeset(e.exponent))
    if has_power_on_name(e) and isinstance(e.base, Call):
        return _call(e.base, raised)
    return row(typeset(e.base) if has_bare_base(e) else _bracketed(e.base), raised)


def _call(e: Call, *raised: Box) -> Box:
    """Typeset a function with its argument. A `raised` power goes on its name, as in sin² x."""
    if e.function in FENCES:
        opening, closing = FENCES[e.function]
        return fenced(opening, typeset(e.argument), closing)
    if is_sigmoid(e):
        return row(atom(r"\sigma", "σ"), _bracketed(e.argument))
    is_built_in = re.fullmatch(BUILT_IN, e.function)
    name = atom(f"\\{e.function}" if is_built_in else rf"\operatorname{{{e.function}}}", e.function)
    if is_plain(e.argument) or is_fenced(e.argument):
        return row(name, *raised, atom(" "), typeset(e.argument))
    return row(name, *raised, _bracketed(e.argument))
