"""Lines of mathematics, written once and given both as text and as LaTeX."""

import re
from fractions import Fraction

from kmtrace.explain.boxes import Box, atom, row, sign_box
from kmtrace.explain.document import Formula
from kmtrace.explain.formulas import Written
from kmtrace.expressions.intervals import Interval
from kmtrace.expressions.latex import GREEK, typeset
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
_SPACED_SIGN = re.compile(r"((?<= )[=≈≠<>≤≥→+−·×/](?= )|,(?= ))")
_WORDS = re.compile(r" ?\b(?:[a-z]{2,}|\d+s)(?: [a-z]+| \d+s)*\b ?")

Piece = Written | Expr | Fraction | int | str


def written(piece: Piece) -> Written:
    """Return an expression, a number or a string as a formula, with both its text and its LaTeX.

    A string must be our own and never a user's, since it is not escaped.
    """
    if isinstance(piece, Written):
        return piece
    if isinstance(piece, Fraction | int):
        return written(number(piece))
    if isinstance(piece, str):
        parts = enumerate(_SPACED_SIGN.split(piece))  # every second one is a sign
        return Written.of(piece, row(*(_typeset_string(x, i % 2 == 1) for i, x in parts)))
    return Written.of(text(piece), typeset(piece))


def _typeset_string(part: str, is_sign: bool) -> Box:
    """Typeset a lone sign, or the text between two signs, whose words are set upright."""
    latex = _WORDS.sub(r"\\text{\g<0>}", part).translate(str.maketrans(SIGNS))
    return sign_box(latex, part) if is_sign else atom(latex, part)


def line(template: str, *pieces: Piece) -> Written:
    """Fill each {} of a template with a piece of mathematics, as in `line("{} = {}", f, 2)`."""
    gaps = [written(gap) for gap in template.split("{}")]
    filled = [part for pair in zip(gaps, map(written, (*pieces, "")), strict=True) for part in pair]
    return Written.of("".join(p.text for p in filled), row(*(p.box for p in filled)))


def joined(joint: str, pieces: list[Piece]) -> Written:
    """Join pieces of mathematics into one formula, with `joint` between each two."""
    return line(joint.join(["{}"] * len(pieces)), *pieces)


def formula(template: str, *pieces: Piece) -> Formula:
    """Fill a template as `line` does, and return it as a block of a document."""
    return Formula(line(template, *pieces))


def equation(*sides: Piece) -> Formula:
    """Return the block a = b = c, leaving out a side that only repeats an earlier one."""
    different = {side.text: side for side in map(written, sides)}
    return formula("{}", joined(" = ", list(different.values())))


def with_decimal(e: Expr) -> Written:
    """Write an expression followed by its decimal value: '11/12 ≈ 0.916667', '1/4 = 0.25', '3'."""
    value = None if variables(e) else value_at(e)
    if value is None or isinstance(e.part if isinstance(e, Negative) else e, Number):
        return written(e)
    is_exact = rational(e) == Fraction(shown(value).replace("−", "-"))
    return line("{} = {}" if is_exact else "{} ≈ {}", e, rounded(value))


def rounded(value: Interval) -> Written:
    """Write the number that an interval holds as a rounded decimal."""
    digits, _, power = shown(value).replace("−", "-").partition("e")
    return Written(shown(value), latex=rf"{digits} \times 10^{{{int(power)}}}" if power else digits)
