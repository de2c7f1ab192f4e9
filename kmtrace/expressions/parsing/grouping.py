"""Factors side by side: how far a function's argument reaches, and where brackets are needed.

The grammar sees `2 sin 3x cos x` as a flat run. Here it is read as a teacher reads it.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from kmtrace.errors import InputError
from kmtrace.expressions.intervals import FUNCTIONS
from kmtrace.expressions.parsing.complaints import fault, two_readings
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
    """An expression, and the stretch of text that it came from."""

    expr: Expr
    start: int
    end: int
    kind: Kind = "other"  # for a power, the kind of its base
    base: "Piece | None" = None  # these two are set for a power
    exponent: "Piece | None" = None
    items: "tuple[Piece, ...]" = ()  # a run's factors, or a bare call's argument


@dataclass(frozen=True)
class Head:
    """A function that is waiting for its argument: sin, sin², log_2, √."""

    function: str
    start: int
    end: int
    base: Expr | None = None
    exponent: Expr | None = None

    @property
    def root(self) -> int | None:
        index = self.function.replace("sqrt", "2").replace("cbrt", "3").removeprefix("root ")
        return int(index) if index.isdigit() else None

    def of(self, argument: Expr) -> Expr:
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


def grouped(text: str, run: list[Piece | Head]) -> Piece:
    for item, following in pairwise(run):
        if isinstance(item, Piece):
            _check_neighbours(text, item, following)
    factors: list[Piece] = []
    for item in reversed(run):  # from the right, so that ln ln x finds its argument ready
        factors = _applied(text, item, factors) if isinstance(item, Head) else [item, *factors]
    if len(factors) == 1:
        return factors[0]
    product = multiplied(factor.expr for factor in factors)
    return Piece(product, run[0].start, run[-1].end, "run", items=tuple(factors))


def _applied(text: str, head: Head, following: list[Piece]) -> list[Piece]:
    """The function with its argument, then the factors that are left."""
    if not following:
        if f"arc{head.function}" in FUNCTIONS and re.match(r"\s*[-−–]\s*1", text[head.end :]):
            name = head.function
            message = f"For the inverse, write {name}^-1 or arc{name}. Otherwise write {name}(-1)."
            raise fault(text, head.end, message)
        raise fault(text, head.end, "This function needs an argument, such as (x) or (-x).")
    if head.exponent == Negative(ONE) and f"arc{head.function}" not in FUNCTIONS:
        message = "This inverse is not supported: write out its formula. For a reciprocal, use 1/."
        raise fault(text, head.start, message)
    first = following[0]
    if first.kind == "brackets":  # sin(x)^2 is the square of sin(x)
        call = head.of((first.base or first).expr)
        whole = Power(call, first.exponent.expr) if first.exponent else call
        return [Piece(whole, head.start, first.end, "call"), *following[1:]]
    length = 1
    while not head.root and length < len(following) and _continues(*following[length - 1 :][:2]):
        length += 1
    argument, rest = following[:length], following[length:]
    _check_argument(text, head, argument, rest)
    call = head.of(multiplied(piece.expr for piece in argument))
    kind: Kind = "call" if head.root else "bare call"
    return [Piece(call, head.start, argument[-1].end, kind, items=tuple(argument)), *rest]


def _continues(last: Piece, following: Piece) -> bool:
    """An argument without brackets is a number and letters: sin 2πx, but cos x · e^x."""
    if last.kind not in ("number", "letter") or following.kind != "letter":
        return False
    return _letter(following) != E or (last.kind == "number" and last.end == following.start)


def _letter(piece: Piece) -> Expr:
    return (piece.base or piece).expr


def _check_argument(text: str, head: Head, argument: list[Piece], rest: list[Piece]) -> None:
    first, second = [*argument, *rest, None][:2]
    if first is None or second is None:
        return
    name, tail = text[head.start : head.end], text[second.start : second.end]
    is_number, touches = isinstance(first.expr, Number), first.end == second.start
    is_glued = is_number and head.end == first.start and name.isalpha() and not head.root
    if is_glued and (second.kind == "brackets" or (second.kind == "letter" and not touches)):
        digits, sign = text[first.start : first.end], "_" if head.function == "log" else "^"
        inner = tail if second.kind == "brackets" else f"({tail})"
        typed = text[head.start : second.end]
        raise two_readings(typed, f"{name}{sign}{digits}{inner}", f"{name}({digits}{tail})")
    if head.root:
        is_unclear = touches
    elif second.kind == "letter":  # sin x x, ln 2 x
        is_spaced_log = is_number and not touches and head.function in ("ln", "log")
        is_unclear = is_spaced_log or first.kind == "fraction" or _letter(first) == _letter(second)
    else:  # sin 2(x + 1)
        is_unclear = is_number and second.kind in ("brackets", "fraction")
    if is_unclear:
        raise unclear_reach(text, head.start, first.start, first.end, second.end)


def _check_neighbours(text: str, item: Piece, following: Piece | Head) -> None:
    if isinstance(following, Piece) and following.kind == "number":
        is_subscript = item.kind == "letter" and not item.exponent and item.end == following.start
        if is_subscript or not following.exponent:
            message = "Put a sign before this number: * for a product, or ^ for a power."
            if is_subscript:
                message += " For a subscript, put _ before it."
            raise fault(text, following.start, message)
    if isinstance(following, Piece) and isinstance(item.expr, Number):
        match following.expr:
            case Quotient(Number(), Number()) if following.kind == "fraction":
                whole, part = text[item.start : item.end], text[following.start : following.end]
                typed = text[item.start : following.end]
                raise two_readings(typed, f"({whole} + {part})", f"({whole} * {part})")
    if item.exponent and item.end == following.start and _may_join_exponent(item, following):
        raise unclear_reach(text, item.start, item.exponent.start, item.end, following.end)


def _may_join_exponent(power: Piece, following: Piece | Head) -> bool:
    """True of e^3x and x^2x, but not of x^2y, x^2e^x, x^2(x + 1) or e^xsinx."""
    assert power.exponent is not None
    if power.exponent.kind in ("brackets", "fraction", "call"):
        return False
    base = _letter(power)
    if (base == E or isinstance(base, Number)) and power.exponent.kind == "number":
        return True
    if isinstance(following, Head) or following.kind != "letter" or _letter(following) == E:
        return False
    is_monomial = isinstance(base, Name) and power.exponent.kind == "number"
    return not is_monomial or base == _letter(following)


def unclear_reach(text: str, start: int, inner: int, short: int, long: int) -> InputError:
    """For an operand that starts at `inner`, and could end at `short` or at `long`."""
    lead, rest = text[start:inner].rstrip(), text[short:long].strip()
    joint = "" if rest.startswith(("/", "÷")) else "*"
    return two_readings(
        text[start:long], f"{lead}({text[inner:long]})", f"({text[start:short]}){joint}{rest}"
    )
