"""Breaking a long formula into pieces that each fit a line, at the best places that it offers."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from kmtrace.explain.boxes import Box, Fenced, Row, Sign, Stack, atom, fenced, row, sign_box

LINE = 72  # the width of a line, counted in digits

_RELATIONS, _PLUS_OR_MINUS = "=<>≈≤≥≠→", "+−"
# Where to break, best first: at which signs, and inside at most how many brackets.
_PLACES = [
    (",", 0),
    (_RELATIONS, 0),
    (_PLUS_OR_MINUS, 0),
    ("/", 0),
    *((_PLUS_OR_MINUS, depth) for depth in range(1, 4)),
    ("×·|/", 3),
    *((",", depth) for depth in range(1, 4)),
]


class _Token(NamedTuple):
    """One of the boxes in a line, and how many brackets it is inside."""

    box: Box
    depth: int


def pieces(formula: Box, room: int = LINE) -> list[Box]:
    """Cut a formula into pieces no wider than `room`, where it can be. Each is sound LaTeX."""
    return _joined(_cut(list(_tokens(formula)), room))


def nested_pieces(formula: Box, room: int, narrow_room: int) -> list[list[Box]]:
    """Cut a formula into pieces for `room`, and each of those again for a narrow screen.

    The second cut is only at signs. It rewrites no fraction, since a wide screen shows it too.
    """
    wide = _cut(list(_tokens(formula)), room)
    cut_again = (_joined(_cut(piece, narrow_room, may_rewrite=False)) for piece in wide)
    return list(filter(None, cut_again))


def lines(formula: Box) -> list[str]:
    """Return a formula's lines of LaTeX, for a format that cannot fill lines with pieces itself."""
    filled: list[Box] = []
    for piece in pieces(formula):
        if filled and filled[-1].width + piece.width <= LINE:
            filled[-1] = row(filled[-1], atom(" "), piece)
        else:
            filled.append(piece)
    return [line.latex for line in filled]


def continued(piece: str) -> str:
    """Prefix a later piece, so that its leading sign is spaced as if something stood before it."""
    return "{}" + piece


def _tokens(box: Box, depth: int = 0) -> Iterator[_Token]:
    """Yield the boxes that stand side by side in this one, between which a line could break."""
    if isinstance(box, Row):
        for part in box.parts:
            yield from _tokens(part, depth)
    elif isinstance(box, Fenced) and not box.stretches:
        yield _Token(Box(box.opening, 1), depth)
        yield from _tokens(box.inside, depth + 1)
        yield _Token(Box(box.closing, 1), depth)
    else:
        yield _Token(box, depth)


def _joined(parts: list[list[_Token]]) -> list[Box]:
    """Join the tokens of each part of a line into one box, and leave out any that is blank."""
    rows = (row(*(token.box for token in part)) for part in parts)
    return [Box(_trimmed(x.latex), x.width, x.is_tall) for x in rows if x.latex.strip()]


def _cut(tokens: list[_Token], room: int, may_rewrite: bool = True) -> list[list[_Token]]:
    """Cut a line at its best kind of sign, and cut again any piece that is still too wide."""
    if sum(token.box.width for token in tokens) <= room:
        return [tokens]
    for symbols, deepest in _PLACES:
        if cuts := list(_places_to_cut(tokens, symbols, deepest)):
            parts = (tokens[start:end] for start, end in pairwise([0, *cuts, len(tokens)]))
            return [piece for part in parts for piece in _cut(part, room, may_rewrite)]
    if not may_rewrite:
        return [tokens]
    for opened in (_with_a_slash(tokens, room), _with_fixed_brackets(tokens)):
        if opened != tokens:
            return _cut(opened, room)
    return [tokens]


def _places_to_cut(tokens: list[_Token], symbols: str, deepest: int) -> Iterator[int]:
    """Yield the index before each of these signs, or after each comma, that follows a value."""
    follows_a_value = False
    for index, (box, depth) in enumerate(tokens):
        if isinstance(box, Sign) and box.symbol in symbols and depth <= deepest and follows_a_value:
            cut = index + 1 if box.symbol == "," else index
            if cut < len(tokens):
                yield cut
        if box.width:  # and so not just space
            follows_a_value = not isinstance(box, Sign)


def _with_a_slash(tokens: list[_Token], room: int) -> list[_Token]:
    """Rewrite the first fraction that is too wide as (above) / (below), which can be broken."""
    for index, (box, depth) in enumerate(tokens):
        if isinstance(box, Stack) and box.width > room:
            above, below = (_large("(", half, ")") for half in (box.above, box.below))
            flat: Box = row(above, sign_box(" / ", "/"), below)
            if not _stands_alone(tokens, index):
                flat = _large("[", flat, "]")
            return [*tokens[:index], *_tokens(flat, depth), *tokens[index + 1 :]]
    return tokens


def _stands_alone(tokens: list[_Token], index: int) -> bool:
    """Whether nothing follows a token, and at most a relation, a plus or a minus comes before."""
    signs = _RELATIONS + _PLUS_OR_MINUS
    before = (token.box for token in tokens[:index] if token.box.width)
    is_last = not any(token.box.width for token in tokens[index + 1 :])
    return is_last and all(isinstance(box, Sign) and box.symbol in signs for box in before)


def _with_fixed_brackets(tokens: list[_Token]) -> list[_Token]:
    """Give brackets that stretch a fixed size, so that a line can break between them."""
    opened: list[_Token] = []
    for box, depth in tokens:
        fixed = _large(box.opening, box.inside, box.closing) if isinstance(box, Fenced) else box
        opened += _tokens(fixed, depth)
    return opened


def _large(opening: str, inside: Box, closing: str) -> Box:
    """Return a box between large brackets of a fixed size."""
    return fenced(rf"\Bigl{opening}", inside, rf"\Bigr{closing}", stretches=False)


def _trimmed(latex: str) -> str:
    """Remove the spaces at both ends, except one after a backslash, which is a command."""
    trimmed = latex.strip(" ")
    return f"{trimmed} " if trimmed.endswith("\\") else trimmed
