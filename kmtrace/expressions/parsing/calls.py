"""Refusing an ambiguous letter before a bracket: p(1 − p) is a product, but p(x) may be a call."""

from collections.abc import Container, Iterator

from kmtrace.errors import InputError
from kmtrace.expressions.parsing.grouping import Piece
from kmtrace.expressions.tree import (
    ONE,
    Call,
    E,
    Expr,
    Name,
    Negative,
    Number,
    Quotient,
    Sum,
    variables,
    walk,
)
from kmtrace.words import quoted

COEFFICIENTS = "abcdekmnrstvwxyzABCKαβεθλμπτω"  # letters that seldom name a function


def check_not_a_call(text: str, item: Piece, following: Piece, numbers: Container[str]) -> None:
    """Raise InputError if two adjacent factors, such as p and (x), might be a function call.

    `numbers` are the letters that are known to stand for numbers.
    """
    if following.kind != "brackets":
        return
    inside = following.without_exponent
    # No product needs the brackets of a(2x), but a(x + 1), a(x/2) and a(2x)² do need theirs.
    is_needed = isinstance(inside, Sum | Quotient) or following.exponent is not None
    looks_like_call = item.end == following.start and not is_needed
    for letter, is_coefficient in _possible_function_names(item):
        if letter in numbers or letter in variables(inside):
            continue
        is_lone = isinstance(inside, Name | Number)  # x(t), w[0]
        if is_lone or not is_coefficient or (looks_like_call and letter not in "xeπ"):
            raise _function_or_product_error(text, letter, item, following)


def _possible_function_names(item: Piece) -> Iterator[tuple[str, bool]]:
    """Yield each letter of a factor that might name a function if a bracket follows it.

    That is the p of p(x), p²(x) and e^p(x). Each comes with whether it is a letter that usually
    stands for a number in that place.
    """
    base = item.without_exponent
    exponent = item.exponent.expr if item.exponent else ONE
    is_exponential = item.exponent and (base == E or variables(exponent))
    if item.kind == "letter" and isinstance(base, Name) and not is_exponential:
        yield base.name, base.name[0] in COEFFICIENTS
    if item.exponent and item.exponent.kind == "letter":
        match exponent:
            case Name(name) | Negative(Name(name)):
                yield name, name not in "fgE"


def _function_or_product_error(text: str, letter: str, item: Piece, brackets: Piece) -> InputError:
    """Return the error that asks whether a letter before brackets is a function or a number."""
    typed = text[item.start : brackets.end]
    product = f"{text[item.start : item.end]}*{text[brackets.start : brackets.end]}"
    advice = "write sigmoid(…)" if letter == "σ" else "write out its formula"
    return InputError(
        f"{quoted(typed, 70)} can be read in two ways. If {letter} is a function, {advice}. "
        f"If it is a number, write {quoted(product, 70)}."
    )


def check_sigma(*expressions: Expr) -> None:
    """Raise InputError if σ is both a variable and the logistic function in these expressions.

    Beside a number σ, σ(x + 1) may well be a product.
    """
    calls = {part.function for e in expressions for part in walk(e) if isinstance(part, Call)}
    if "sigmoid" in calls and "σ" in variables(*expressions):
        raise InputError(
            "σ stands here both for a number and for the logistic function. "
            "For a product, write σ*(…). Otherwise give the number another letter."
        )
