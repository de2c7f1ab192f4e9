"""Typesetting a formula changes neither its numbers nor its meaning."""

import math
import re
import unicodedata
from fractions import Fraction
from functools import cache
from html import unescape
from zlib import crc32

import numpy as np
import pytest
from mpmath import mpf

from kmtrace import trace_gmm, trace_hierarchy, trace_kmeans
from kmtrace.explain.document import Formula, Table
from kmtrace.explain.formulas import (
    UserText,
    bars,
    beside,
    call,
    function,
    letter,
    line,
    matrix,
    numeral,
    vector,
)
from kmtrace.explain.numbers import surd
from kmtrace.explain.story import Notation
from kmtrace.expressions.parsing.reader import read_answer
from kmtrace.math import writing
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.registry import story_of
from kmtrace.render.page.breaking import LINE, pieces
from kmtrace.render.page.mathml import mathml
from kmtrace.render.page.notation import Typesetter
from kmtrace.render.page.tables import typeset_cell

NUMBER = r"\d+(?:\.\d+)?"


def traces():
    random = np.random.default_rng(7)
    shares = [[1, 0], [0.4, 0.6], [0, 1], [0.5, 0.5], [0.9, 0.1], [0.2, 0.8], [0.3, 0.7]]
    for d, scale in [(1, 1), (2, 1), (2, 1 / 3), (1, 1e-9), (2, 1e16), (5, 0.125), (9, 1)]:
        points = random.integers(-20, 20, (7, d)) * scale
        yield trace_kmeans(points, k=2, threshold=1e-9, max_iter=3)
        yield trace_gmm(points, responsibilities=shares, max_iter=1, variance_floor=9 * scale**2)
        for metric in ["euclidean", "manhattan", "cosine"]:
            yield trace_hierarchy(points[:3] + 50 * scale * np.eye(3, d), "average", metric=metric)
    for linkage in LINKAGES:
        yield trace_hierarchy(random.integers(-9, 9, (4, 2)), linkage)
    for kind in ["diag", "spherical"]:
        points = random.integers(-9, 9, (7, 2))
        yield trace_gmm(points, responsibilities=shares, max_iter=2, covariance=kind)
    yield trace_hierarchy(distances=[[0, 1.5, 4], [1.5, 0, 2], [4, 2, 0]])
    yield trace_kmeans(random.normal(size=(70, 1)), k=2, max_iter=1, standardize=True)
    yield trace_kmeans(random.integers(0, 99, (25, 2)), k=1)
    yield trace_gmm([0, 60, 1e5], weights=[0.5, 0.5], means=[0, 1], variances=[1, 1], max_iter=0)


@cache
def typeset():
    """Every formula of every story, with the cells and the working behind them."""
    found = {}
    for number, trace in enumerate(traces()):
        story = story_of(trace, Notation(one_based=number % 2 == 0, fractions=number % 7 != 6))
        blocks = [b for section in story.document(range(len(story))) for b in section.blocks]
        cells = [c for b in blocks if isinstance(b, Table) for row in b.rows[:2] for c in row]
        blocks += [b for cell in cells if cell.working for b in cell.working()]
        terms = [b.term for b in blocks if isinstance(b, Formula) and b.term.parts]
        found |= {term.text: Typesetter(str).box(term) for term in terms}
        found |= {cell.text: box for cell in cells if (box := typeset_cell(cell))}
    return found


def linear(latex):
    """LaTeX back in the stories' notation, with brackets wherever LaTeX had a bar."""
    latex = re.sub(r"\\(left|right|Big[lr])|\\,|(?<!\\)\\ ", " ", latex)
    latex = re.sub(
        r"\\begin\{matrix\}(.*?)\\end\{matrix\}",
        lambda m: "[" + m[1].replace("&", ",").replace("\\\\", "], [") + "]",
        latex,
    )
    rules = {
        r"\^\{([^{}]*)\}": r"^(\1)",
        r"_\{([^{}]*)\}": r"\1",
        r"\\(?:text|operatorname)\{([^{}]*)\}": r" \1 ",
        r"\\sqrt\{([^{}]*)\}": r"√(\1)",
        r"\\frac\{([^{}]*)\}\{([^{}]*)\}": r"((\1) / (\2))",
    }
    while "{" in latex:
        before = latex
        for pattern, replacement in rules.items():
            latex = re.sub(pattern, replacement, latex)
        assert latex != before
    commands = "mu sigma pi Sigma ell sum ldots approx geq times cdot mid surd"
    signs = dict(zip(commands.split(), "μσπΣl∑…≈≥×·,√", strict=True))
    return re.sub(r"\\([a-zA-Z]+?)(?=[ijk]\b|[^a-zA-Z]|$)", lambda m: signs.get(m[1], m[1]), latex)


def plain(text):
    text = re.sub("[⁻¹²ᵀ]+", r"^(\g<0>)", text.replace(" | ", ", "))
    return unicodedata.normalize("NFKC", text).replace("...", "…").replace("−", "-")


class Calculator:
    """Each side of a formula as a number, by school rules.

    Letters get arbitrary values, and functions and lists are arbitrary maps that are not linear,
    so a bracket, a sign or a bar in the wrong place changes the result.
    """

    def __init__(self, text):
        self.tokens = re.findall(
            rf"{NUMBER}(?:e[-+]?\d+)?|[^\W\d]\w*|\S", re.sub("2π", "2 π ", text)
        )
        self.bars = 0

    def takes(self, *signs):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in signs else None

    def sides(self):
        values = [self.sum()]
        while sign := self.takes(*"=≈<≥,"):
            values += [ord(sign), self.sum()]
        return values

    def sum(self):
        value = -self.product() if self.takes("-") else self.product()
        while sign := self.takes("+", "-"):
            value += self.product() * (1 if sign == "+" else -1)
        return value

    def product(self):
        value = self.side_by_side()
        while sign := self.takes(*"×·/"):
            other = self.side_by_side()
            value = value / other if sign == "/" else value * other
        return value

    def side_by_side(self):
        value = self.power()
        while self.tokens and self.tokens[0] not in "=≈<≥,+-×·/)]" + "|" * self.bars:
            value *= self.power()
        return value

    def power(self):
        value = self.atom()
        return value ** self.atom() if self.takes("^") else value

    def atom(self):
        token = self.tokens.pop(0)
        if token in "([|":
            self.bars += token == "|"
            values = self.sides()
            assert self.tokens.pop(0) == {"(": ")", "[": "]", "|": "|"}[token]
            self.bars -= token == "|"
            value = sum(v * math.sqrt(i) for i, v in enumerate(values, 1)) + (len(values) - 1)
            return abs(value) if token == "|" else value
        if token == "√":
            return abs(self.atom()) ** 0.5
        if token[0].isdigit():
            return mpf(token)  # a density can be too small for a double
        own = 1 + crc32(token.encode()) / 2**32
        if token in ("ln", "exp", "min", "max", "diag"):
            return own + abs(self.atom()) ** 0.3
        return own


def values(text):
    calculator = Calculator(text)
    sides = calculator.sides()
    assert not calculator.tokens, text
    return list(map(complex, sides))


def test_the_stories_use_all_of_the_notation():
    everything = " ".join(box.latex for box in typeset().values())
    for command in ["frac", "sqrt", "surd", "sum", "begin", "ldots", "cdot", "left|", "exp", "max"]:
        assert "\\" + command in everything


def test_every_formula_keeps_its_meaning_when_typeset_and_broken():
    for text, box in typeset().items():
        again = linear(" ".join(piece.latex for piece in pieces(box, 30)))
        assert values(again) == pytest.approx(values(plain(text)), rel=1e-9, abs=0), text


def test_every_number_is_kept_digit_for_digit_and_in_order():
    for text, box in typeset().items():
        expected = re.findall(NUMBER, re.sub(r"(?<=\d)e[-+]?0*(?=\d)", " 10 ", plain(text)))
        assert re.findall(NUMBER, box.latex) == expected
        shown = " ".join(re.sub("<.*?>", " ", mathml(piece.latex)) for piece in pieces(box))
        assert re.findall(NUMBER, unescape(shown)) == expected


def test_every_formula_breaks_into_pieces_that_fit_a_line():
    assert max(box.width for box in typeset().values()) > 3 * LINE
    assert [p for box in typeset().values() for p in pieces(box) if p.width > LINE + 4] == []


@pytest.mark.parametrize("template", ["y = {}", "2 − {} + 3", "z{}", "2 / {} z", "1, −{}"])
def test_a_fraction_too_wide_for_a_line_is_broken_with_its_meaning(template):
    terms = " - ".join(f"{i}(x + {i})" for i in range(1, 15))
    box = writing.line(template, read_answer(f"({terms})/(x + 1)")).box
    assert max(piece.width for piece in pieces(box)) <= LINE < box.width
    broken = " ".join(piece.latex for piece in pieces(box))
    assert values(linear(broken)) == pytest.approx(values(linear(box.latex)))


@pytest.mark.parametrize(
    "wrong", [r"\frac{1 + 2}{3^{2}}", r"1 + \frac{2}{3}^{2}", r"1 - \frac{2}{3^{2}}", "1 + 2 / 3"]
)
def test_the_calculator_notices_a_change_of_meaning(wrong):
    assert values(linear(wrong)) != pytest.approx(values(plain("1 + 2 / 3²")))


n = numeral
BY_HAND = {
    "σ0 = 9√10/7": (
        line(letter("σ", 0), "=", surd(Fraction(810, 49))),
        r"\sigma_{0} = \frac{9 \sqrt{10}}{7}",
    ),
    "(1 − 25/7)²": ((n("1") - n("25/7")) ** 2, r"\left(1 - \frac{25}{7}\right)^{2}"),
    "1 − (2 + 3)": (n("1") - (n("2") + n("3")), "1 - (2 + 3)"),
    "1 − (-2/3)": (n("1") - n("-2/3"), r"1 - \left(-\frac{2}{3}\right)"),
    "(2/3)²": (n("2/3") ** 2, r"\left(\frac{2}{3}\right)^{2}"),
    "(8, 9) / 3": (vector([n("8"), n("9")]) / 3, r"\frac{(8, 9)}{3}"),
    "(7/15) × 2": (n("7/15") * n("2"), r"\frac{7}{15} \times 2"),
    "1 / (2 × 3)": (n("1") / (n("2") * n("3")), r"\frac{1}{2 \times 3}"),
    "ln 2e-9": (beside(function("ln"), n("2e-9")), r"\ln\,(2 \times 10^{-9})"),
    "|A| ≥ -1": (line(bars(letter("A")), "≥", n("-1")), r"\left|A\right| \geq -1"),
    "[[1, -2], [3, 4]]": (
        matrix([[n("1"), n("-2")], [n("3"), n("4")]]),
        r"\left[\begin{matrix}1 & -2 \\ 3 & 4\end{matrix}\right]",
    ),
    "d(1/2 |, c1)": (call("d", UserText("1/2 |"), letter("c", 1)), r"d (\text{1/2 |}, c_{1})"),
}


@pytest.mark.parametrize("text", BY_HAND)
def test_by_hand(text):
    term, latex = BY_HAND[text]
    assert (term.text, Typesetter(str).box(term).latex) == (text, latex)
