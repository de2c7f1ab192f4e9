"""Mathematics as values. `str` gives the text, and render/page/notation.py gives the LaTeX.

Python's operators build a formula, with brackets where a reader needs them:

>>> x, m = letter("x"), numeral("-2")
>>> print(line(letter("d") ** 2, "=", (x - m) ** 2 / 3))
d² = (x − (-2))² / 3
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import reduce
from itertools import islice
from operator import add

from kmtrace.explain.boxes import Box, atom, row, sign_box

MOST_COORDINATES = 8

LETTERS = {
    "μ": r"\mu",
    "σ": r"\sigma",
    "π": r"\pi",
    "Σ": r"\Sigma",
    "ℓ": r"\ell",
    "∑": r"\sum",
    "θ": r"\theta",
}
SIGNS = {"≈": r"\approx", "≥": r"\geq", "−": "-", "×": r"\times", "·": r"\cdot"}
_RAISED = str.maketrans("0123456789T", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵀ")
_LOWERED = {"i": "ᵢ", "j": "ⱼ", "k": "ₖ"}


class Binding(IntEnum):
    """How tightly a term holds together, from the loosest. It decides where brackets are needed."""

    SUM = auto()
    NEGATIVE = auto()  # -2
    RATIO = auto()  # 2/3
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


@dataclass(frozen=True)
class Term:
    """A formula or a part of one: its plain text, and the parts from which it is typeset."""

    text: str
    parts: tuple["Term", ...] = ()
    binding: Binding = Binding.ATOM

    def __str__(self) -> str:
        return self.text

    def walk(self) -> Iterator["Term"]:
        """Yield this term and every term inside it."""
        yield self
        for part in self.parts:
            yield from part.walk()

    def held(self, binding: Binding = Binding.PRODUCT) -> "Term":
        """Return the term in brackets, unless it binds at least as tightly as `binding`."""
        return self if self.binding >= binding else brackets(self)

    def __add__(self, other: "Term") -> "Term":
        return run(self, sign("+"), other, binding=Binding.SUM)

    def __sub__(self, other: "Term") -> "Term":
        return run(self, sign("−"), other.held(Binding.RATIO), binding=Binding.SUM)

    def __mul__(self, other: "Term") -> "Term":
        return run(self.held(), sign("×"), other.held(), binding=Binding.PRODUCT)

    def __truediv__(self, other: "Term | int") -> "Term":
        above = self.held()
        below = numeral(str(other)) if isinstance(other, int) else other.held(Binding.POWER)
        return Over(f"{above} / {below}", (above, sign("/"), below), Binding.PRODUCT)

    def __pow__(self, power: int | str) -> "Term":
        raised = Written(str(power).translate(_RAISED), latex=f"^{{{power}}}")
        base = self.held(Binding.ATOM)
        return Close(f"{base}{raised}", (base, raised), Binding.POWER)


@dataclass(frozen=True, kw_only=True)
class Written(Term):
    """A formula, or a piece of one, whose LaTeX is spelt out beside its text."""

    latex: str
    layout: Box | None = field(default=None, compare=False)  # if a line may break within it

    @staticmethod
    def of(text: str, layout: Box) -> "Written":
        """Return the formula that has this text and is typeset as this box."""
        return Written(text, latex=layout.latex, layout=layout)

    @property
    def box(self) -> Box:
        """The formula as it is typeset."""
        return self.layout or atom(self.latex, self.text)

    def to_dict(self) -> dict[str, str]:
        return {"text": self.text, "latex": self.latex}


class UserText(Term):
    """A user's text, which no format may take for mathematics."""


class PowerOfTen(Written):
    """A number that is 2e-9 in text, but is typeset as a product with a power of ten."""


class Close(Term):
    """A term whose parts stand side by side, with no sign between them."""


class Over(Term):
    """A fraction. Its parts are the numerator, the slash and the denominator."""


class Root(Term):
    """A square root. Its one part is what stands under the sign."""


class Matrix(Term):
    """A matrix. Its parts are the rows, and their parts are the entries."""


@dataclass(frozen=True, kw_only=True)
class Brackets(Term):
    """A term or a list in a pair of brackets. Its one part is what they hold."""

    pair: str
    is_list: bool = False  # so they cannot be left out


COMMA, DOTS = Written.of(", ", sign_box(", ", ",")), Written("…", latex=r"\ldots")
GIVEN = Written.of(" | ", sign_box(r" \mid ", "|"))
SO = Written.of(", so ", row(COMMA.box, atom(r"\text{ so}\ ", "so")))


def run(*parts: Term, binding: Binding = Binding.ATOM) -> Term:
    """Join terms into one, in this order, with nothing added between them."""
    return Term("".join(map(str, parts)), parts, binding)


def sign(text: str) -> Term:
    """Return a relation or an operator, such as = or ×, with a space on each side."""
    return Written.of(f" {text} ", sign_box(f" {SIGNS.get(text, text)} ", text))


def line(*pieces: Term | str) -> Term:
    """Join terms into one line of a formula. A string among them is a sign, such as = or ≈."""
    parts = (sign(piece) if isinstance(piece, str) else piece for piece in pieces)
    return run(*parts, binding=Binding.SUM)


def equation(*sides: Term, relation: str = "=") -> Term:
    """Join terms into a chain such as a = b = c, with the given relation between them."""
    return line(*[piece for side in sides for piece in (sign(relation), side)][1:])


def numeral(text: str) -> Term:
    """Return the term for a number that is spelt as 3, -0.25, 14/3 or 2e-9."""
    binding = Binding.NEGATIVE if text.startswith("-") else Binding.ATOM
    if "/" in text:
        size = ratio(*map(numeral, text.removeprefix("-").split("/")))
        return size if binding > size.binding else run(numeral("-"), size, binding=binding)
    digits, _, power = text.partition("e")
    if power:
        box = atom(rf"{digits} \times 10^{{{int(power)}}}", f"{digits}×10{int(power)}")
        return PowerOfTen(text, (), binding, latex=box.latex, layout=box)
    return Written(text, (), binding, latex=text)


def ratio(above: Term, below: Term) -> Term:
    """Return a fraction such as 14/3, which is read as one number."""
    return Over(f"{above}/{below}", (above, Written("/", latex="/"), below), Binding.RATIO)


def letter(name: str, index: int | str = "") -> Term:
    """Return a letter with an optional subscript, such as x, μ1 or rᵢⱼ."""
    lowered = "".join(_LOWERED.get(each, each) for each in str(index))
    latex = LETTERS.get(name, name)
    return Written(name + lowered, latex=f"{latex}_{{{index}}}" if lowered else latex)


def words(text: str) -> Term:
    """Return a few words inside a formula. They are not escaped: a user's text needs UserText."""
    return Written(text, latex=rf"\text{{{text}}}")


def beside(*parts: Term, gap: str = " ") -> Term:
    """Put terms side by side with no sign, as in 'ln 2' or, with no gap, '9√10'."""
    between = Written(gap, latex=r"\," if gap else " ")
    spaced = tuple(piece for part in parts for piece in (between, part))[1:]
    return Close("".join(map(str, spaced)), spaced, Binding.PRODUCT if gap else Binding.ATOM)


def brackets(*items: Term, pair: str = "()") -> Term:
    """Put brackets round one term, or round several with commas between them."""
    inside = run(*[piece for item in items for piece in (COMMA, item)][1:])
    return Brackets(f"{pair[0]}{inside}{pair[1]}", (inside,), pair=pair, is_list=len(items) > 1)


def bars(term: Term) -> Term:
    """Put a term between vertical bars, as for an absolute value or a length."""
    return brackets(term, pair="||")


def function(name: str) -> Term:
    """Return a function's name, such as ln or max, which is typeset upright."""
    if name == "log2":
        return Written("log₂", latex=r"\log_{2}")
    is_known = name in ("ln", "exp", "min", "max")
    return Written(name, latex=f"\\{name}" if is_known else rf"\operatorname{{{name}}}")


def call(name: str, *arguments: Term) -> Term:
    """Return a function applied to its arguments, such as d(A, B) or min(2, 3)."""
    if len(name) == 1:
        return beside(letter(name), brackets(*arguments), gap="")
    listed = brackets(*arguments)
    return Close(f"{function(name)}{listed}", (function(name), listed))


def square_root(square: Term) -> Term:
    """Return the square root of a term."""
    held = square.held(Binding.ATOM)
    return Root(f"√{held}", (held,))


def vector(items: Iterable[Term]) -> Term:
    """Return coordinates as '(1, 2)'. A single one gets no brackets, and many are cut short."""
    parts = list(islice(items, MOST_COORDINATES + 1))
    if len(parts) > MOST_COORDINATES:
        parts[4:] = [DOTS]
    return parts[0] if len(parts) == 1 else brackets(*parts)


def matrix(rows: Iterable[Iterable[Term]]) -> Term:
    """Return the matrix that has these rows of entries."""
    parts = tuple(Term("", tuple(entries)) for entries in rows)
    texts = (f"[{', '.join(map(str, part.parts))}]" for part in parts)
    return Matrix(f"[{', '.join(texts)}]", parts)


def added(terms: Sequence[Term], most: int = 30) -> Term:
    """Return the sum 'a + b + c' of these terms, with the middle of a long one left out."""
    return reduce(add, shortened(terms, most))


def shortened(terms: Sequence[Term], most: int) -> Sequence[Term]:
    """Return the terms or, if there are more than `most`, the first two, dots and the last."""
    return terms if len(terms) <= most else [*terms[:2], DOTS, terms[-1]]
