"""The grammar of an expression, and the tree that each of its rules builds."""

import re
from collections.abc import Container
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

from lark import Lark, Token, Transformer_NonRecursive, UnexpectedToken, v_args
from lark.exceptions import VisitError

from kmtrace.errors import InputError
from kmtrace.expressions.parsing.calls import check_not_a_call
from kmtrace.expressions.parsing.complaints import ambiguity_error, error_at
from kmtrace.expressions.parsing.grouping import (
    FunctionHead,
    Kind,
    Piece,
    ambiguous_operand_error,
    group_factors,
)
from kmtrace.expressions.parsing.tokens import NUMBER, tokens
from kmtrace.expressions.parsing.unsupported import VECTORS, check_supported
from kmtrace.expressions.tree import (
    MOST_DIGITS,
    ONE,
    TOO_LARGE,
    Call,
    Expr,
    Name,
    Negative,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    multiplied,
)

GRAMMAR = """
    ?start: sum
    ?sum: addend (SIGN addend)*
    ?addend: term | SIGN term -> signed
    ?term: run | term TIMES operand -> times | term OVER operand -> over
    ?operand: run | SIGN run -> signed
    run: (power | head)+
    head: FUNCTION [BELOW atom] [CARET exponent | RAISED sum CLOSE]
    ?power: atom | atom CARET exponent | atom RAISED sum CLOSE -> superscript
    ?exponent: power | SIGN exponent -> signed | head power -> run
    ?atom: NUMBER -> number | LETTER -> letter | OPEN sum CLOSE -> brackets
         | FRAC atom atom -> fraction

    %declare NUMBER LETTER FUNCTION SIGN TIMES OVER CARET RAISED BELOW OPEN CLOSE FRAC
"""


def parse(text: str, start: int, numbers: Container[str]) -> Expr:
    """Parse the text from index `start` into an expression tree, or raise InputError.

    `numbers` are the letters that are known to stand for numbers, and so not for functions.
    """
    check_supported(text, start, numbers)
    parser = _parser().parse_interactive("")
    try:
        for token in list(tokens(text, start)):
            parser.feed_token(token)
        tree = parser.feed_token(Token("$END", "", len(text.rstrip())))
        return _Builder(text, numbers).transform(tree).expr
    except UnexpectedToken as error:
        message = "A number, a letter or a bracket should come here."
        raise error_at(text, error.token.start_pos or 0, message) from None
    except VisitError as error:
        raise error.orig_exc from None


@cache
def _parser() -> Lark:
    """Return the Lark parser for expressions, which is built on first use."""
    return Lark(GRAMMAR, parser="lalr", lexer="basic", maybe_placeholders=False)


def decimal_value(typed: str) -> tuple[Fraction, int]:
    """Return a numeral's exact value, and the decimal place of its last digit.

    For '4.07' that is 407/100 and 2.
    """
    found = re.fullmatch(NUMBER, typed)
    assert found is not None
    power = (found["power"] or "0").replace("−", "-")
    if len(power) > 5 or len(found["digits"]) + abs(int(power)) > MOST_DIGITS:
        raise InputError(TOO_LARGE)
    whole, _, decimals = found["digits"].partition(".")
    places = len(decimals) - int(power) + (2 if found["percent"] else 0)
    return int(whole + decimals) / Fraction(10) ** places, places


def _span(first: Token | Piece, last: Token | Piece) -> tuple[int, int]:
    """Return the start and end positions of the text that runs from `first` to `last`."""
    start = first.start if isinstance(first, Piece) else first.start_pos
    end = last.end if isinstance(last, Piece) else last.end_pos
    return start or 0, end or 0


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Piece]):
    """Turns Lark's parse tree into an expression, with one method for each rule of the grammar.

    Each result keeps its position in the text, so that an error can quote what was typed.
    """

    def __init__(self, text: str, numbers: Container[str]) -> None:
        super().__init__()
        self.text = text
        self.numbers = numbers

    def number(self, token: Token) -> Piece:
        """Build a numeral. Refuse one like 3e2x, in which the e may have lost its caret."""
        start, end = _span(token, token)
        if "e" in token and self.text[end : end + 1].isalpha():  # 3e2x, with a lost ^
            digits, _, power = token.partition("e")
            letter = self.text[end]
            raise ambiguity_error(
                token + letter, f"{digits}e^({power}{letter})", f"({token}){letter}"
            )
        return Piece(Number(decimal_value(token)[0]), start, end, "number")

    def letter(self, token: Token) -> Piece:
        """Build a variable or a named constant from its token."""
        return Piece(Name(token.value), *_span(token, token), "letter")

    def brackets(self, opening: Token, inside: Piece, closing: Token) -> Piece:
        """Build a bracketed expression. Bars and floor or ceiling brackets become a call."""
        if opening == "abs" and inside.kind == "bars" and isinstance(inside.expr, Call):  # ||w||
            raise error_at(self.text, opening.start_pos or 0, f"Double bars are a norm. {VECTORS}")
        if opening.isalpha():
            kind: Kind = "bars" if opening == "abs" else "other"
            return Piece(Call(opening.value, inside.expr), *_span(opening, closing), kind)
        return Piece(inside.expr, *_span(opening, closing), "brackets")

    def fraction(self, command: Token, top: Piece, bottom: Piece) -> Piece:
        r"""Build the quotient for LaTeX's \frac{top}{bottom}."""
        return Piece(Quotient(top.expr, bottom.expr), *_span(command, bottom), "fraction")

    def power(self, base: Piece, _: Token, exponent: Piece) -> Piece:
        """Build a power that was typed with a caret, as in x^2."""
        power = Power(base.expr, exponent.expr)
        return Piece(power, base.start, exponent.end, base.kind, base, exponent)

    def superscript(self, base: Piece, opening: Token, exponent: Piece, closing: Token) -> Piece:
        """Build a power that was typed with superscript characters, as in x²."""
        return self.power(base, opening, self.brackets(opening, exponent, closing))

    def head(self, function: Token, *scripts: Any) -> FunctionHead:
        """Build a function's name with its subscript and exponent, if any, as in log_2 or sin².

        `scripts` alternates between a mark, such as _ or ^, and the expression after it.
        """
        marks, pieces = scripts[::2], scripts[1::2]
        after = {mark.type: piece.expr for mark, piece in zip(marks, pieces, strict=False)}
        start, end = _span(function, scripts[-1] if scripts else function)
        if "BELOW" in after and function != "log":
            raise error_at(self.text, scripts[0].start_pos, "Only log takes a base.")
        exponent = after.get("CARET", after.get("RAISED"))
        return FunctionHead(function.value, start, end, after.get("BELOW"), exponent)

    def run(self, *items: Piece | FunctionHead) -> Piece:
        """Build the product of factors and functions that stand side by side, as in 2x sin x."""
        for item, following in pairwise(items):
            if isinstance(item, Piece) and isinstance(following, Piece):
                check_not_a_call(self.text, item, following, self.numbers)
        return group_factors(self.text, list(items))

    def signed(self, sign: Token, piece: Piece) -> Piece:
        """Apply a leading + or − to an expression."""
        value = Negative(piece.expr) if sign == "-" else piece.expr
        return replace(piece, expr=value, start=_span(sign, sign)[0], base=None, exponent=None)

    def times(self, left: Piece, _: Token, right: Piece) -> Piece:
        """Build a product that was typed with a multiplication sign."""
        factors = [factor for piece in (left, right) for factor in _factors(piece)]
        return Piece(
            multiplied(factors), left.start, right.end, "run", items=(_last_factor(right),)
        )

    def over(self, top: Piece, slash: Token, bottom: Piece) -> Piece:
        """Build a quotient typed with a slash. Refuse ambiguous ones: 1/2x, sin x/2, x^1/2."""
        if bottom.kind == "run":  # 1/2x
            first = bottom.items[0]
            raise ambiguous_operand_error(self.text, top.start, bottom.start, first.end, bottom.end)
        last = _last_factor(top)
        if last.end == slash.start_pos and bottom.kind == "number":
            if last.kind == "bare call":  # sin x/2
                raise ambiguous_operand_error(
                    self.text, last.start, last.items[0].start, last.end, bottom.end
                )
            power = last.exponent
            if power and power.kind == "number" and power.expr in (ONE, Negative(ONE)):  # x^1/2
                raise ambiguous_operand_error(
                    self.text, last.start, power.start, last.end, bottom.end
                )
        return Piece(Quotient(top.expr, bottom.expr), top.start, bottom.end)

    def sum(self, first: Piece, *others: Any) -> Piece:
        """Build a sum. `others` alternates between a sign and the term after it."""
        terms = [self.signed(*pair).expr for pair in zip(others[::2], others[1::2], strict=True)]
        return Piece(Sum((first.expr, *terms)), first.start, others[-1].end)


def _last_factor(piece: Piece) -> Piece:
    """Return the last factor of an unbracketed product, or the piece itself if it is not one."""
    return piece.items[-1] if piece.kind == "run" else piece


def _factors(piece: Piece) -> tuple[Expr, ...]:
    """Return the factors of an unbracketed product, or else the whole piece as one factor."""
    if piece.kind == "run" and isinstance(piece.expr, Product):
        return piece.expr.factors
    return (piece.expr,)
