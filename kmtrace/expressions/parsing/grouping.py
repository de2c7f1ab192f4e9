"""Grouping factors that stand side by side, and deciding how far a function's argument reaches.

The grammar sees `2 sin 3x cos x` as a flat list, called a run. Here it is read as a teacher reads
it: 2 · sin(3x) · cos(x). A "bare call" is a function whose argument has no brackets.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from kmtrace.errors import InputError
from kmtrace.expressions.intervals import FUNCTIONS
from kmtrace.expressions.parsing.complaints import ambiguity_error, error_at
from kmtrace.expressions.tree import (
    ONE,
    Call,
    E,
    Expr,
    Name,
    Negative,
    Number,
    Power,
    Quotient,
    multiplied,
    number,
)

Kind = Literal[
    "number", "letter", "brackets", "bars", "fraction", "call", "bare call", "run", "other"
]


@dataclass(frozen=True)
class Piece:
    """A parsed subexpression, with its position in the text and the way that it was written."""

    expr: Expr
    start: int
    end: int
    kind: Kind = "other"  # for a power, the kind of its base
    base: "Piece | None" = None  # these two are set for a power
    exponent: "Piece | None" = None
    items: "tuple[Piece, ...]" = ()  # a run's factors, or a bare call's argument

    @property
    def without_exponent(self) -> Expr:
        """The expression, or its base if it was typed as a power: x for both x and x²."""
        return (self.base or self).expr


@dataclass(frozen=True)
class FunctionHead:
    """A function's name before its argument has been found: sin, sin², log_2 or √."""

    function: str
    start: int
    end: int
    base: Expr | None = None
    exponent: Expr | None = None

    @property
    def root(self) -> int | None:
        """The index of this root, such as 2 for √, or None if the function is not a root."""
        index = self.function.replace("sqrt", "2").replace("cbrt", "3").removeprefix("root ")
        return int(index) if index.isdigit() else None

    def applied_to(self, argument: Expr) -> Expr:
        """Return this function applied to the argument, with its base and exponent.

        sin⁻¹ becomes arcsin, and log_2 becomes a quotient of natural logarithms.
        """
        if self.exponent == Negative(ONE) and f"arc{self.function}" in FUNCTIONS:
            return Call(f"arc{self.function}", argument)
        result: Expr
        if self.root:
            result = Power(argument, Quotient(ONE, number(self.root)))
        elif self.function == "exp":
            result = Power(E, argument)
        else:
            result = Call("ln" if self.function == "log" else self.function, argument)
        if self.base not in (None, E):
            result = Quotient(result, Call("ln", self.base or E))
        return result if self.exponent is None else Power(result, self.exponent)


def group_factors(text: str, run: list[Piece | FunctionHead]) -> Piece:
    """Return the product of side-by-side items, after giving each function its argument.

    Raise InputError if the text can be grouped in two ways.
    """
    for item, following in pairwise(run):
        if isinstance(item, Piece):
            _check_neighbours(text, item, following)
    factors: list[Piece] = []
    for item in reversed(run):  # from the right, so that ln ln x finds its argument ready
        factors = (
            _apply_function(text, item, factors)
            if isinstance(item, FunctionHead)
            else [item, *factors]
        )
    if len(factors) == 1:
        return factors[0]
    product = multiplied(factor.expr for factor in factors)
    return Piece(product, run[0].start, run[-1].end, "run", items=tuple(factors))


def _apply_function(text: str, head: FunctionHead, following: list[Piece]) -> list[Piece]:
    """Apply a function to as many of the following factors as make up its argument.

    Return the call, followed by the factors that are left.
    """
    if not following:
        if f"arc{head.function}" in FUNCTIONS and re.match(r"\s*[-−–]\s*1", text[head.end :]):
            name = head.function
            message = f"For the inverse, write {name}^-1 or arc{name}. Otherwise write {name}(-1)."
            raise error_at(text, head.end, message)
        raise error_at(text, head.end, "This function needs an argument, such as (x) or (-x).")
    if head.exponent == Negative(ONE) and f"arc{head.function}" not in FUNCTIONS:
        message = "This inverse is not supported: write out its formula. For a reciprocal, use 1/."
        raise error_at(text, head.start, message)
    first = following[0]
    if first.kind == "brackets":  # sin(x)^2 is the square of sin(x)
        call = head.applied_to(first.without_exponent)
        whole = Power(call, first.exponent.expr) if first.exponent else call
        return [Piece(whole, head.start, first.end, "call"), *following[1:]]
    length = 1
    if not head.root:  # a root sign takes one factor only
        while length < len(following) and _continues_argument(
            following[length - 1], following[length]
        ):
            length += 1
    argument, rest = following[:length], following[length:]
    _check_argument(text, head, argument, rest)
    call = head.applied_to(multiplied(piece.expr for piece in argument))
    kind: Kind = "call" if head.root else "bare call"
    return [Piece(call, head.start, argument[-1].end, kind, items=tuple(argument)), *rest]


def _continues_argument(last: Piece, following: Piece) -> bool:
    """Return whether an unbracketed argument that has reached `last` also takes `following`.

    Such an argument is a number and letters: sin 2πx is one call, but cos x e^x is cos x · e^x.
    """
    if last.kind not in ("number", "letter") or following.kind != "letter":
        return False
    return following.without_exponent != E or (
        last.kind == "number" and last.end == following.start
    )


def _check_argument(
    text: str, head: FunctionHead, argument: list[Piece], rest: list[Piece]
) -> None:
    """Raise InputError if it is unclear where an unbracketed argument ends, as in sin 2(x + 1).

    `argument` holds the factors that were taken as the argument, and `rest` those after it.
    """
    factors = [*argument, *rest]
    if len(factors) < 2:
        return
    first, second = factors[:2]
    name = text[head.start : head.end]
    tail = text[second.start : second.end]
    is_number = isinstance(first.expr, Number)
    touches = first.end == second.start
    is_glued = is_number and head.end == first.start and name.isalpha() and not head.root
    if is_glued and (second.kind == "brackets" or (second.kind == "letter" and not touches)):
        digits = text[first.start : first.end]  # the 2 of log2 x or sin2 x
        sign = "_" if head.function == "log" else "^"
        inner = tail if second.kind == "brackets" else f"({tail})"
        typed = text[head.start : second.end]
        raise ambiguity_error(typed, f"{name}{sign}{digits}{inner}", f"{name}({digits}{tail})")
    if head.root:
        is_unclear = touches
    elif second.kind == "letter":  # sin x x, ln 2 x
        is_spaced_log = is_number and not touches and head.function in ("ln", "log")
        is_unclear = (
            is_spaced_log
            or first.kind == "fraction"
            or first.without_exponent == second.without_exponent
        )
    else:  # sin 2(x + 1)
        is_unclear = is_number and second.kind in ("brackets", "fraction")
    if is_unclear:
        raise ambiguous_operand_error(text, head.start, first.start, first.end, second.end)


def _check_neighbours(text: str, item: Piece, following: Piece | FunctionHead) -> None:
    """Raise InputError if two adjacent factors may not mean a product, as in x2, 2½ or e^3x."""
    if isinstance(following, Piece) and following.kind == "number":
        is_subscript = item.kind == "letter" and not item.exponent and item.end == following.start
        if is_subscript or not following.exponent:
            message = "Put a sign before this number: * for a product, or ^ for a power."
            if is_subscript:
                message += " For a subscript, put _ before it."
            raise error_at(text, following.start, message)
    if isinstance(following, Piece) and isinstance(item.expr, Number):
        match following.expr:
            case Quotient(Number(), Number()) if following.kind == "fraction":
                whole, part = text[item.start : item.end], text[following.start : following.end]
                typed = text[item.start : following.end]
                raise ambiguity_error(typed, f"({whole} + {part})", f"({whole} * {part})")
    if item.exponent and item.end == following.start and _may_join_exponent(item, following):
        raise ambiguous_operand_error(
            text, item.start, item.exponent.start, item.end, following.end
        )


def _may_join_exponent(power: Piece, following: Piece | FunctionHead) -> bool:
    """Return whether the item after a power might be meant as part of its exponent.

    That is true of e^3x and x^2x, but not of x^2y, x^2e^x, x^2(x + 1) or e^xsinx.
    """
    assert power.exponent is not None
    if power.exponent.kind in ("brackets", "fraction", "call"):
        return False
    base = power.without_exponent
    if (base == E or isinstance(base, Number)) and power.exponent.kind == "number":
        return True
    if (
        isinstance(following, FunctionHead)
        or following.kind != "letter"
        or following.without_exponent == E
    ):
        return False
    is_monomial = isinstance(base, Name) and power.exponent.kind == "number"
    return not is_monomial or base == following.without_exponent


def ambiguous_operand_error(text: str, start: int, inner: int, short: int, long: int) -> InputError:
    """Return the error for an operand that could end in two places, as in 1/2x.

    The numbers are positions in the text. The whole operation begins at `start`, and its operand
    begins at `inner` and could end at `short` or at `long`.
    """
    lead = text[start:inner].rstrip()
    rest = text[short:long].strip()
    joint = "" if rest.startswith(("/", "÷")) else "*"
    return ambiguity_error(
        text[start:long], f"{lead}({text[inner:long]})", f"({text[start:short]}){joint}{rest}"
    )
