"""An expression in LaTeX that needs only amsmath."""

import re
from itertools import pairwise

from kmtrace.expressions.text import (
    digits_of,
    ends_in_call,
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
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor "),
    "ceil": (r"\left\lceil ", r"\right\rceil "),
}
BUILT_IN = "ln|sin|cos|tan|cot|sec|csc|sinh|cosh|tanh|coth|arcsin|arccos|arctan"


def latex(e: Expr) -> str:
    match e:
        case Number(value):
            return digits_of(value)
        case Name(name):
            return _name(name)
        case Negative(part):
            return "-" + _within(part, Sum, Negative)
        case Sum((first, *others)):
            return _within(first, Sum) + "".join(map(_next_term, others))
        case Product(factors):
            return _product(factors)
        case Quotient(top, bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
        case Power():
            return _power(e)
    assert isinstance(e, Call)
    return _call(e)


def _name(name: str) -> str:
    letter, _, index = name.replace("′", "'").partition("_")
    command = "infty" if letter == "∞" else GREEK.get(letter)
    return (f"\\{command}" if command else letter) + (f"_{{{index.strip('{}')}}}" if index else "")


def _within(e: Expr, *kinds: type) -> str:
    return _bracketed(e) if isinstance(e, kinds) else latex(e)


def _bracketed(e: Expr) -> str:
    return rf"\left({latex(e)}\right)"


def _next_term(term: Expr) -> str:
    if isinstance(term, Negative):
        return " - " + _within(term.part, Sum, Negative)
    return " + " + _within(term, Sum)


def _product(factors: tuple[Expr, ...]) -> str:
    line = _within(factors[0], Sum, Negative, Product)
    for before, factor in pairwise(factors):
        needs_dot = (
            text(factor)[0].isdigit()
            or isinstance(factor, Quotient | Negative | Product)
            or before in (Name("f"), Name("g"))
            or (before == Name("σ") and isinstance(_base(factor), Sum))
            or (isinstance(_base(factor), Name) and _base(factor) == _base(before))
            or (ends_in_call(before) and not ends_in_call(factor))
        )
        line += (r" \cdot " if needs_dot else " ") + _within(factor, Sum, Negative, Product)
    return line


def _base(e: Expr) -> Expr:
    return e.base if isinstance(e, Power) else e


def _power(e: Power) -> str:
    if index := root_index(e):
        return rf"\sqrt{'' if index == 2 else f'[{index}]'}{{{latex(e.base)}}}"
    raised = f"^{{{latex(e.exponent)}}}"
    if has_power_on_name(e) and isinstance(e.base, Call):
        return _call(e.base, raised)
    is_bare = isinstance(e.base, Name | Number) or is_fenced(e.base) or is_sigmoid(e.base)
    return (latex(e.base) if is_bare else _bracketed(e.base)) + raised


def _call(e: Call, raised: str = "") -> str:
    if e.function in FENCES:
        return latex(e.argument).join(FENCES[e.function])
    if is_sigmoid(e):
        return r"\sigma" + _bracketed(e.argument)
    is_built_in = re.fullmatch(BUILT_IN, e.function)
    name = f"\\{e.function}" if is_built_in else rf"\operatorname{{{e.function}}}"
    is_bare = is_plain(e.argument) or is_fenced(e.argument)
    return name + raised + (f" {latex(e.argument)}" if is_bare else _bracketed(e.argument))
