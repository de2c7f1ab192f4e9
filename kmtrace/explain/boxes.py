"""A typeset formula as nested boxes, as TeX sees it. A page uses them to break long lines.

Each box knows its LaTeX and its width. Widths are estimates, counted in digits.
"""

from dataclasses import dataclass

_WIDE = frozenset("=<>+-−≈×≤≥∑√")  # with the space around them, each takes two digits' room


@dataclass(frozen=True)
class Box:
    """A piece of a typeset formula. A plain Box is never broken between lines."""

    latex: str
    width: int
    is_tall: bool = False  # it holds a fraction, a sum or a matrix


@dataclass(frozen=True, kw_only=True)
class Sign(Box):
    """A relation, an operator or a comma, at which a line may break."""

    symbol: str


@dataclass(frozen=True, kw_only=True)
class Row(Box):
    """Boxes side by side."""

    parts: tuple[Box, ...]


@dataclass(frozen=True, kw_only=True)
class Fenced(Box):
    """A box between two brackets. While they stretch to its height, no line can break inside."""

    opening: str
    inside: Box
    closing: str
    stretches: bool


@dataclass(frozen=True, kw_only=True)
class Stack(Box):
    """A fraction, with one box above its bar and one below."""

    above: Box
    below: Box


def text_width(text: str) -> int:
    """Estimate the width that a formula's plain text will have once it is typeset."""
    return sum(2 if letter in _WIDE else 1 for letter in text if letter != " ")


def atom(latex: str, text: str | None = None) -> Box:
    """Return a box that cannot be broken. `text` is what it shows, if that is not its LaTeX."""
    shown = latex if text is None else text
    return Box(latex, text_width(shown), is_tall="∑" in shown)


def sign_box(latex: str, symbol: str) -> Sign:
    """Return a box for a sign, such as = or +, at which a line may break."""
    return Sign(latex, text_width(symbol), symbol=symbol)


def row(*parts: Box) -> Row:
    """Return these boxes side by side, as one box."""
    latex, width = "".join(part.latex for part in parts), sum(part.width for part in parts)
    return Row(latex, width, any(part.is_tall for part in parts), parts=parts)


def fenced(opening: str, inside: Box, closing: str, stretches: bool = True) -> Fenced:
    """Return a box between two brackets, which are given in LaTeX and by default stretch."""
    left, right = (r"\left", r"\right") if stretches else ("", "")
    return Fenced(
        f"{left}{opening}{inside.latex}{right}{closing}",
        inside.width + 2,
        inside.is_tall,
        opening=opening,
        inside=inside,
        closing=closing,
        stretches=stretches,
    )


def stack(above: Box, below: Box) -> Stack:
    """Return the fraction of two boxes, one above the other."""
    latex = rf"\frac{{{above.latex}}}{{{below.latex}}}"
    return Stack(latex, max(above.width, below.width), True, above=above, below=below)


def in_braces(command: str, inside: Box, more_width: int = 0) -> Box:
    """Return a box that is the argument of a command, such as ^ or \\sqrt, and so cannot break."""
    return Box(f"{command}{{{inside.latex}}}", inside.width + more_width, inside.is_tall)
