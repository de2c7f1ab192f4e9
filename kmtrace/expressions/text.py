"""An expression as a line of text, which the reader reads back with the same meaning."""

import re
from decimal import Context
from fractions import Fraction
from itertools import pairwise

from kmtrace.expressions.tree import (
    MOST_DIGITS,
    ONE,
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

RAISED = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
FENCES = {"abs": ("|", "|"), "floor": ("⌊", "⌋"), "ceil": ("⌈", "⌉")}
ROOT_SIGNS = {2: "√", 3: "∛"}
# Pairs of letters that, before an argument, are more likely a function or English than a product.
SHORT_WORDS = ("sh", "ch", "th", "sn", "ld", "lb", "Re", "Im", "Pr", "Si", "Ci", "Ei", "Li", "of")


def text(e: Expr) -> str:
    match e:
        case Number(value):
            return digits_of(value)
        case Name(name):
            return name
        case Negative(part):
            return "−" + _term(part)
        case Sum((first, *others)):
            return _within(first, Sum) + "".join(map(_next_term, others))
        case Product(factors):
            return _product(factors)
        case Quotient(top, bottom):
            is_stacked = isinstance(top, Negative) and isinstance(top.part, Quotient)
            above = f"({text(top)})" if is_stacked else _within(top, Sum, Quotient)
            below = _within(bottom, Sum, Negative, Product, Quotient)
            is_long = re.search(r"[a-z]{2}|\^", f"{above} {below}")
            return f"{above} / {below}" if is_long else f"{above}/{below}"
        case Power():
            return _power(e)
        case Call(function, argument) if function in FENCES:
            return _fenced(function, text(argument))
        case Call("sigmoid", argument):
            return f"σ({text(argument)})"
    assert isinstance(e, Call)
    return e.function + _argument(e.argument, gap=" ")


def digits_of(value: Fraction) -> str:
    return format(Context(prec=4 * MOST_DIGITS).divide(value.numerator, value.denominator), "f")


def is_plain(e: Expr) -> bool:
    """A letter or a whole number: what needs no brackets anywhere."""
    return isinstance(e, Name) or (isinstance(e, Number) and e.value.denominator == 1)


def is_fenced(e: Expr) -> bool:
    return isinstance(e, Call) and e.function in FENCES


def is_sigmoid(e: Expr) -> bool:
    return isinstance(e, Call) and e.function == "sigmoid"


def root_index(e: Expr) -> int | None:
    """2 for a square root, and 3 for a cube root."""
    match e:
        case Power(_, Quotient(top, Number(index))) if top == ONE and index in ROOT_SIGNS:
            return int(index)
    return None


def has_power_on_name(e: Power) -> bool:
    """Whether it is written like sin²x."""
    is_trig = isinstance(e.base, Call) and re.fullmatch(
        "(sin|cos|tan|cot|sec|csc)h?", e.base.function
    )
    return bool(is_trig) and isinstance(e.exponent, Number) and is_plain(e.exponent)


def _within(e: Expr, *kinds: type) -> str:
    return f"({text(e)})" if isinstance(e, kinds) else text(e)


def _next_term(term: Expr) -> str:
    return f" − {_term(term.part)}" if isinstance(term, Negative) else f" + {_term(term)}"


def _term(e: Expr) -> str:
    """What follows a plus or a minus."""
    written = text(e)
    return f"({written})" if isinstance(e, Sum) or written.startswith("−") else written


def _fenced(function: str, inside: str) -> str:
    opening, closing = FENCES[function]
    return f"abs({inside})" if opening == "|" and "|" in inside else opening + inside + closing


def _argument(e: Expr, gap: str) -> str:
    if is_plain(e):
        return (gap if isinstance(e, Name) else " ") + text(e)
    return text(e) if text(e).startswith("|") and is_fenced(e) else f"({text(e)})"


def _power(e: Power) -> str:
    if index := root_index(e):
        return ROOT_SIGNS[index] + (text(e.base) if is_plain(e.base) else f"({text(e.base)})")
    exponent = text(e.exponent)
    if has_power_on_name(e) and isinstance(e.base, Call):
        return e.base.function + exponent.translate(RAISED) + _argument(e.base.argument, gap="")
    is_bare = isinstance(e.base, Name | Number) or is_fenced(e.base) or is_sigmoid(e.base)
    base = text(e.base) if is_bare else f"({text(e.base)})"
    if re.fullmatch(r"−?\d+", exponent):
        return base + exponent.translate(RAISED)
    return f"{base}^{exponent}" if isinstance(e.exponent, Name) else f"{base}^({exponent})"


def _product(factors: tuple[Expr, ...]) -> str:
    line = _within(factors[0], Sum, Negative, Quotient, Product)
    for before, factor in pairwise(factors):
        written = _within(factor, Sum, Negative, Quotient, Product)
        line += (
            "·" if _needs_dot(before, factor, written) else _gap(line, before, written)
        ) + written
    return line


def _needs_dot(before: Expr, factor: Expr, written: str) -> bool:
    if written[0].isdigit() or before == ONE or isinstance(factor, Negative | Quotient | Product):
        return True
    if re.match("[a-z]{2}", written):  # a function's name stands clear by itself
        return False
    if text(before).endswith("σ") and written.startswith("("):  # σ(x) is the logistic function
        return True
    is_open_root = root_index(before) and not root_index(factor)
    is_repeat = written[0] == text(before)[0] and written[0].isalpha()
    return bool(ends_in_call(before) or is_open_root or is_repeat or text(before)[-1] == "|")


def _gap(line: str, before: Expr, written: str) -> str:
    """Letters touch only where they cannot be taken for a word or a function."""
    if (
        re.match("[a-z]{2}", written)
        or re.search(r"[\^_√∛]", text(before))
        or (line[-1].isalpha() and written[1:2] == "_")
    ):
        return " "
    seam = line[-2:] + written[0]
    is_word = re.search(r"(?i)([a-z]{2}[a-z(]|[fg]\(|ln|(?-i:In|[wx]T)|lg|t[gr]|mu|pi|oo)$", seam)
    return " " if is_word or seam.endswith(SHORT_WORDS) else ""


def ends_in_call(e: Expr) -> bool:
    """Whether a factor put straight after it might be taken for part of a function's argument."""
    if isinstance(e, Power):
        return has_power_on_name(e)
    return isinstance(e, Call) and not is_fenced(e) and not is_sigmoid(e)
