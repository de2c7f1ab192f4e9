"""Lines of mathematics, written once and given both as text and as LaTeX."""

import re
from fractions import Fraction

from kmtrace.explain.document import Formula
from kmtrace.explain.formulas import Written
from kmtrace.expressions.intervals import Interval
from kmtrace.expressions.latex import GREEK, latex
from kmtrace.expressions.numeric import shown, value_at
from kmtrace.expressions.text import text
from kmtrace.expressions.tree import Expr, Negative, Number, number, rational, variables

SIGNS = {letter: f"\\{name} " for letter, name in GREEK.items()} | {
    "−": "-",
    "·": r"\cdot ",
    "×": r"\times ",
    "′": "'",
    "²": "^{2}",
    "→": r"\to ",
    "≈": r"\approx ",
    "±": r"\pm ",
    "≠": r"\ne ",
    "≤": r"\le ",
    "≥": r"\ge ",
    "∞": r"\infty ",
    "…": r"\dots ",
    ",": r",\ ",
}


Piece = Written | Expr | Fraction | int | str


def written(piece: Piece) -> Written:
    """A string is one of ours, never a user's: its signs and words are turned into LaTeX."""
    if isinstance(piece, Written):
        return piece
    if isinstance(piece, Fraction | int):
        return written(number(piece))
    if isinstance(piece, str):
        words = re.sub(r" ?\b(?:[a-z]{2,}|\d+s)(?: [a-z]+| \d+s)*\b ?", r"\\text{\g<0>}", piece)
        return Written(piece, latex=words.translate(str.maketrans(SIGNS)))
    return Written(text(piece), latex=latex(piece))


def line(template: str, *pieces: Piece) -> Written:
    """`line("{} = {}", f, 2)`."""
    gaps = [written(gap) for gap in template.split("{}")]
    filled = [part for pair in zip(gaps, map(written, (*pieces, "")), strict=True) for part in pair]
    return Written("".join(p.text for p in filled), latex="".join(p.latex for p in filled))


def joined(joint: str, pieces: list[Piece]) -> Written:
    return line(joint.join(["{}"] * len(pieces)), *pieces)


def formula(template: str, *pieces: Piece) -> Formula:
    return Formula(line(template, *pieces))


def equation(*sides: Piece) -> Formula:
    """a = b = c, leaving out a side that only repeats the one before."""
    different = {side.text: side for side in map(written, sides)}
    return formula("{}", joined(" = ", list(different.values())))


def with_decimal(e: Expr) -> Written:
    """'11/12 ≈ 0.916667', '1/4 = 0.25', '3'."""
    value = None if variables(e) else value_at(e)
    if value is None or isinstance(e.part if isinstance(e, Negative) else e, Number):
        return written(e)
    is_exact = rational(e) == Fraction(shown(value).replace("−", "-"))
    return line("{} = {}" if is_exact else "{} ≈ {}", e, rounded(value))


def rounded(value: Interval) -> Written:
    digits, _, power = shown(value).replace("−", "-").partition("e")
    return Written(shown(value), latex=rf"{digits} \times 10^{{{int(power)}}}" if power else digits)
