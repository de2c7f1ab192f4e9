"""Typesetting a formula: from its value to LaTeX, in boxes that a page can break into lines."""

from collections.abc import Callable
from dataclasses import dataclass

from kmtrace.explain.boxes import Box, atom, fenced, in_braces, row, sign_box, stack
from kmtrace.explain.formulas import (
    Binding,
    Brackets,
    Close,
    Matrix,
    Over,
    PowerOfTen,
    Root,
    Term,
    UserText,
    Written,
)
from kmtrace.render.page.breaking import LINE


@dataclass(frozen=True)
class Typesetter:
    """Turns formulas into LaTeX, with a user's names escaped as one format needs."""

    escape: Callable[[str], str]
    stacks: bool = True  # whether fractions are stacked; a table's cell has no room for that

    def box(self, term: Term) -> Box:
        """Typeset a formula. The box that is returned has its LaTeX and its width."""
        match term:
            case Written():
                return term.box
            case UserText():
                return atom(rf"\text{{{self.escape(term.text)}}}", term.text)
            case Close():
                return row(*map(self._as_factor, term.parts))
            case Brackets():
                inside = _without_brackets(term)
                is_stacked_ratio = self.stacks and inside.binding == Binding.RATIO
                return self.box(inside) if is_stacked_ratio else self._as_factor(term)
            case Over():
                return self._fraction(term.parts[0], term.parts[1].text, term.parts[2])
            case Root():
                return self._square_root(term.parts[0])
            case Matrix():
                return self._matrix(term)
        return row(*map(self.box, term.parts))

    def _as_factor(self, term: Term) -> Box:
        """Typeset a term with any brackets that it needs beside another term, or under a power."""
        if isinstance(term, PowerOfTen):
            return fenced("(", term.box, ")", stretches=False)
        if not isinstance(term, Brackets):
            return self.box(term)
        opening, inside, closing = term.pair[0], self.box(term.parts[0]), term.pair[1]
        return fenced(opening, inside, closing, stretches=opening == "|" or inside.is_tall)

    def _fraction(self, above: Term, slash: str, below: Term) -> Box:
        """Typeset a fraction: stacked, unless it is too long for one line."""
        stacked = stack(self.box(_without_brackets(above)), self.box(_without_brackets(below)))
        if self.stacks and stacked.width <= LINE:
            return stacked
        return row(self.box(above), sign_box(slash, "/"), self._as_factor(below))

    def _square_root(self, square: Term) -> Box:
        """Typeset a square root: under a bar, unless it is too long for one line."""
        bare = self.box(_without_brackets(square))
        if bare.width <= LINE:
            return in_braces(r"\sqrt", bare, more_width=2)
        return row(atom(r"\surd ", "√"), self._as_factor(square))

    def _matrix(self, matrix: Matrix) -> Box:
        """Typeset a matrix, whose entries have their fractions written with a slash."""
        flat = Typesetter(self.escape, stacks=False)
        rows = [[flat.box(entry) for entry in line.parts] for line in matrix.parts]
        body = r" \\ ".join(" & ".join(entry.latex for entry in line) for line in rows)
        width = max(sum(entry.width + 2 for entry in line) for line in rows)
        return Box(rf"\left[\begin{{matrix}}{body}\end{{matrix}}\right]", width, is_tall=True)


def _without_brackets(term: Term) -> Term:
    """Return a term without its round brackets, where a bar above or below it does their job."""
    is_plain = isinstance(term, Brackets) and term.pair == "()" and not term.is_list
    return term.parts[0].parts[0] if is_plain else term
