"""Writing an expression as one line of text, which the parser reads back with the same meaning."""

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
    """Return the expression as one line of Unicode text, such as 'x² sin x'."""
    match e:
        case Number(value):
            return digits_of(value)
        case Name(name):
            return name
        case Negative(part):
            return "−" + _term(part)
        case Sum((first, *others)):
            return _bracketed_if(first, Sum) + "".join(map(_next_term, others))
        case Product(factors):
            return _product(factors)
        case Quotient(top, bottom):
            is_stacked = isinstance(top, Negative) and isinstance(top.part, Quotient)
            above = f"({text(top)})" if is_stacked else _bracketed_if(top, Sum, Quotient)
            below = _bracketed_if(bottom, Sum, Negative, Product, Quotient)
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
    """Return a whole number or a finite decimal written out in full, with no exponent."""
    return format(Context(prec=4 * MOST_DIGITS).divide(value.numerator, value.denominator), "f")


def is_plain(e: Expr) -> bool:
    """Return whether e is a single name or a whole number, which never needs brackets."""
    return isinstance(e, Name) or (isinstance(e, Number) and e.value.denominator == 1)


def is_fenced(e: Expr) -> bool:
    """Return whether e is a function written with its own delimiters: |x|, ⌊x⌋ or ⌈x⌉."""
    return isinstance(e, Call) and e.function in FENCES


def is_sigmoid(e: Expr) -> bool:
    """Return whether e is a call of the logistic function σ."""
    return isinstance(e, Call) and e.function == "sigmoid"


def root_index(e: Expr) -> int | None:
    """Return 2 if e is a square root, 3 if it is a cube root, and otherwise None."""
    match e:
        case Power(_, Quotient(top, Number(index))) if top == ONE and index in ROOT_SIGNS:
            return int(index)
    return None


def has_power_on_name(e: Power) -> bool:
    """Return whether the exponent is written on the function's name, as in sin²x."""
    is_trig = isinstance(e.base, Call) and re.fullmatch(
        "(sin|cos|tan|cot|sec|csc)h?", e.base.function
    )
    return bool(is_trig) and isinstance(e.exponent, Number) and is_plain(e.exponent)


def has_bare_base(e: Power) -> bool:
    """Return whether a power's base needs no brackets, as in x², |x|² and σ(x)²."""
    return isinstance(e.base, Name | Number) or is_fenced(e.base) or is_sigmoid(e.base)


def _bracketed_if(e: Expr, *kinds: type) -> str:
    """Return e as text, in brackets if it is a node of one of these types."""
    return f"({text(e)})" if isinstance(e, kinds) else text(e)


def _next_term(term: Expr) -> str:
    """Return a later term of a sum as text, with the ' + ' or ' − ' that goes before it."""
    return f" − {_term(term.part)}" if isinstance(term, Negative) else f" + {_term(term)}"


def _term(e: Expr) -> str:
    """Return e as text that can follow a plus or a minus sign, in brackets if it needs them."""
    written = text(e)
    return f"({written})" if isinstance(e, Sum) or written.startswith("−") else written


def _fenced(function: str, inside: str) -> str:
    """Return the text `inside` between the delimiters of abs, floor or ceil.

    Nested bars are ambiguous, so the outer pair is then written as abs(…).
    """
    opening, closing = FENCES[function]
    if opening == "|" and "|" in inside:
        return f"abs({inside})"
    return opening + inside + closing


def _argument(e: Expr, gap: str) -> str:
    """Return a function's argument as the text to put straight after the function's name.

    `gap` is put before an argument that is a single letter.
    """
    if is_plain(e):
        return (gap if isinstance(e, Name) else " ") + text(e)
    return text(e) if text(e).startswith("|") and is_fenced(e) else f"({text(e)})"


def _power(e: Power) -> str:
    """Return a power as text, with a root sign, superscript digits or a caret."""
    if index := root_index(e):
        return ROOT_SIGNS[index] + (text(e.base) if is_plain(e.base) else f"({text(e.base)})")
    exponent = text(e.exponent)
    if has_power_on_name(e) and isinstance(e.base, Call):
        return e.base.function + exponent.translate(RAISED) + _argument(e.base.argument, gap="")
    base = text(e.base) if has_bare_base(e) else f"({text(e.base)})"
    if re.fullmatch(r"−?\d+", exponent):
        return base + exponent.translate(RAISED)
    return f"{base}^{exponent}" if isinstance(e.exponent, Name) else f"{base}^({exponent})"


def _product(factors: tuple[Expr, ...]) -> str:
    """Return a product as text, with a dot or a space between factors only where one is needed."""
    line = _bracketed_if(factors[0], Sum, Negative, Quotient, Product)
    for before, factor in pairwise(factors):
        written = _bracketed_if(factor, Sum, Negative, Quotient, Product)
        separator = "·" if _needs_dot(before, factor, written) else _gap(line, before, written)
        line += separator + written
    return line


def _needs_dot(before: Expr, factor: Expr, written: str) -> bool:
    """Return whether a dot must separate `before` from the next factor, whose text is `written`."""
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
    """Return the space, or the empty string, to put between `line` and the next factor's text.

    Letters touch only where they cannot be taken for a word or a function. `before` is the last
    factor in `line`, and `written` is the text of the next.
    """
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
    """Return whether a factor written straight after e could be read as part of its argument.

    That is true of sin x and sin²x, but not of |x|.
    """
    if isinstance(e, Power):
        return has_power_on_name(e)
    return isinstance(e, Call) and not is_fenced(e) and not is_sigmoid(e)
