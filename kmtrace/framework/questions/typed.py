"""Numbers as a student typed them: their values, and how far each may have been rounded."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.expressions.constants import read_constant
from kmtrace.framework.questions.entries import Entry, Place, entries, plain
from kmtrace.framework.questions.working import Parsed
from kmtrace.words import SUBSCRIPTS, quoted

NOISE = 1e-12  # the rounding error of our own doubles, relative to the number
WORKING_TOLERANCE = 0.05  # how near working must come to its result, as it may use rounded values
MOST_DECIMALS = 30  # in one expression, whose rounding is followed through

_DECIMAL = re.compile(r"\d*\.\d+")
_GROUPED = {  # numbers with marks between their thousands, by their decimal mark
    ".": re.compile(r"[-−]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d+)?"),
    ",": re.compile(r"[-−]?[1-9]\d{0,2}([. '’]\d{3})+(,\d+)?"),
}


class TypedNumber(NamedTuple):
    """One number that a student typed, with the values that it may stand for if it is rounded."""

    value: float
    least: float
    most: float
    last_digit: float = 0.0  # the place value of the last digit that was typed; 0 for a fraction

    @staticmethod
    def exact(value: float) -> "TypedNumber":
        """Return a number that stands for its own value alone."""
        return TypedNumber(value, value, value)

    def widened(self, by: float) -> "TypedNumber":
        """Return this number, standing also for the values within `by` of those that it does."""
        return self._replace(least=self.least - by, most=self.most + by)

    def stands_for(self, values: Floats) -> bool:
        """Return whether this is one of the values or, if it is rounded, lies among them."""
        noise = NOISE * (abs(self.value) or 0.01)
        if self.least == self.most:
            return bool(np.abs(values - self.value).min() <= noise)
        return bool(values.min() <= self.most + noise and self.least - noise <= values.max())


@dataclass(frozen=True)
class TypedNumbers:
    """The numbers in one answer of a student, to be compared with the right ones."""

    typed: tuple[TypedNumber, ...]
    any_order: bool = False
    conflict: str = ""  # why it cannot be called right, even if it fits
    ambiguity: str = ""  # why it cannot be called wrong, even if it does not

    @staticmethod
    def exactly(values: ArrayLike) -> "TypedNumbers":
        """Return these values as an answer that is exact, with no allowance for rounding."""
        return TypedNumbers(tuple(map(TypedNumber.exact, flat(values).tolist())))

    @property
    def values(self) -> Floats:
        return np.array([number.value for number in self.typed])

    @property
    def is_rounded(self) -> bool:
        """Whether any of the numbers is a decimal that may have been rounded."""
        return any(number.least < number.most and number.value % 1 for number in self.typed)

    def widened(self, by: Callable[[TypedNumber], float]) -> "TypedNumbers":
        """Return the answer with each number allowed to be further off, by `by(number)`."""
        return replace(self, typed=tuple(number.widened(by(number)) for number in self.typed))

    def fit(self, *versions: ArrayLike) -> bool:
        """Return whether the typed numbers match the right ones, allowing for their rounding.

        Each of `versions` is one acceptable list of values.
        """
        table = np.array([flat(version) for version in versions])
        typed = list(self.typed)
        if self.any_order:
            table, typed = np.sort(table), sorted(typed)
        return all(number.stands_for(x) for number, x in zip(typed, table.T, strict=True))


def flat(values: ArrayLike) -> Floats:
    """Return the values as a one-dimensional array of floats."""
    return np.array(values, dtype=float).ravel()


def by_number(label: str) -> int | None:
    """Return the position in a list that a label such as y, c0, π₂ or P(B) implies, or None."""
    if axis := re.search(r"^[xyz]\b(?![_\d])|(?<![a-z(|])[xyz]$", label, re.IGNORECASE):
        return "xyz".index(axis[0].lower())
    if capital := re.search(r"(?<![A-Z])([A-D])[)}]?$", label):
        return "ABCD".index(capital[1])
    digits = re.sub(r"\D", "", label.translate(SUBSCRIPTS))
    return int(digits) if 0 < len(digits) < 9 and re.search(r"[^\W\d]", label) else None


def read_numbers(
    text: str, like: ArrayLike, is_probability: bool = False, place: Place = by_number
) -> TypedNumbers:
    """Parse an answer into as many numbers as `like` has, in the order of their labels.

    The size of `like` settles only whether 1,234 is near to one or to a thousand. A probability
    that is written 0 may be a small one, rounded.
    """
    sizes = np.abs(flat(like)).tolist()
    found, ambiguity = _sorted_by_label(entries(plain(text), len(sizes), place), place)
    conflict = ambiguity
    typed = []
    for entry, size in zip(found, sizes, strict=True):
        written, is_sure = _without_remark(_standard_notation(entry.value, size))
        number = _parse_number(written)
        if number.value == 0 and (is_probability or entry.value.startswith("~")):
            number = number._replace(most=min(number.last_digit, 0.01))
        typed.append(number)
        if not is_sure:
            ambiguity = f"Is {quoted(written)} a product? Put * in it, or give the number alone."
        for working in entry.working:
            if not _leads_to(_standard_notation(working, size), number):
                conflict = f"{quoted(working)} is not {quoted(written)}. Which is your answer?"
    return TypedNumbers(tuple(typed), conflict=conflict, ambiguity=ambiguity)


def _leads_to(working: str, result: TypedNumber) -> bool:
    """Return whether working comes to about its result. Working that we cannot evaluate passes."""
    try:
        value = _parse_number(working).value
    except InputError:  # such as min(6, 8)
        return True
    return abs(value - result.value) <= WORKING_TOLERANCE * abs(value) + result.last_digit


def read_whole(text: str) -> Parsed:
    """Parse an answer that must be one whole number, or raise InputError."""
    answer = read_numbers(text, like=1000)
    if answer.conflict or not answer.values[0].is_integer():
        raise InputError("Give a whole number.")
    return Parsed(int(answer.values[0]), f"{answer.values[0]:.0f}")


def _sorted_by_label(found: list[Entry], place: Place) -> tuple[list[Entry], str]:
    """Return the entries in their labels' order, and a message if that order is uncertain."""
    labels = [entry.labels[0] if entry.labels else "" for entry in found]
    if not any(labels[1:]):  # a label for the whole list, or none
        return found, ""
    positions = (place(label) for label in labels if label)
    places = [position for position in positions if position is not None]
    if not places and len(set(labels)) == 1:
        return found, ""
    if not places:
        return found, "We cannot tell which number is which. Label them as the sheet does."
    steps = {later - earlier for earlier, later in pairwise(sorted(places))}
    if len(places) < len(found) or steps not in ({1}, {10}):  # r11 and r21 are ten apart
        raise InputError("Give each number its own label, or none of them.")
    return [entry for _, entry in sorted(zip(places, found, strict=True))], ""


def _standard_notation(text: str, size: float) -> str:
    """Rewrite a number's mixed fraction, decimal comma or thousands marks for the parser.

    `size` is about how large the number should be, which tells 1,234 from 1.234.
    """
    text = text.lstrip("~ ")
    for decimal_mark, pattern in _GROUPED.items():
        if pattern.fullmatch(text):
            number = re.sub(rf"[^-−\d{decimal_mark}]", "", text).replace(",", ".")
            may_be_decimal = re.fullmatch(r"[-−]?\d+[.,]\d{3}", text)
            if not may_be_decimal or float(number.lstrip("-−")) < 30 * size:
                return number
    mixed = re.fullmatch(r"([-−]?)(\d+)(?: (?:and )?(\d+)/(\d+)| ?([¼-¾⅐-⅞]))", text)
    if mixed and (mixed[5] or float(mixed[3]) < float(mixed[4])):
        return f"{mixed[1]}({mixed[2]} + {mixed[5] or f'{mixed[3]}/{mixed[4]}'})"
    text = re.sub(r"(?<=\d) ?x ?(?=10\^)", "×", text)
    return re.sub(r"^([-−]?\d+),(\d+)$", r"\1.\2", text)


def _without_remark(text: str) -> tuple[str, bool]:
    """Return a number without brackets that only repeat it, and whether that reading is sure.

    So '54 (52+2)' is 54. Other brackets after a number are kept, and the reading is then not sure,
    since they may or may not mean a product.
    """
    if not (both := re.fullmatch(r"([-−]?[\d./]*[\d.])( ?)\([=≈~]?(.*)\)", text)):
        return text, True
    with suppress(InputError):
        first, second = _parse_number(both[1]), _parse_number(both[3])
        if both[2] and (
            first.stands_for(flat(second.value)) or second.stands_for(flat(first.value))
        ):
            return both[1], True
    return text, False


@lru_cache(maxsize=4096)  # a class types the same few numbers again and again
def _parse_number(text: str) -> TypedNumber:
    """Evaluate one typed number or expression, and find the values that it may be a rounding of."""
    text = re.sub(r"(?<=\d)(?:\.\.\.?|…)$", "", text)  # 0.333… is cut off, as 0.333 may be
    constant = read_constant(text)
    if not abs(value := float(constant)) < 1e100:
        raise InputError(f"{quoted(text)} is too large to work with.")
    if constant.places is None and not constant.is_whole:
        return _with_rounded_decimals(text, value)
    last_digit = 10.0 ** -max(constant.places or 0, -100)
    if not constant.span:
        return TypedNumber(value, value, value, last_digit)
    near, far = map(float, constant.span)
    far -= (far - value) / 1e6  # 4.66 is not 4.67 cut off
    return TypedNumber(value, min(near, far), max(near, far), last_digit)


def _with_rounded_decimals(expression: str, value: float) -> TypedNumber:
    """Return the value of an expression such as sqrt(44.2), whose decimals may be rounded.

    Each decimal in turn is moved to both ends of what it stands for, to see how the value moves.
    """
    below = above = 0.0
    for found in islice(_DECIMAL.finditer(expression), MOST_DECIMALS):
        decimal, moves = _parse_number(found[0]), [0.0]
        for end in (decimal.least, decimal.most):
            moved = f"{expression[: found.start()]}{end:.20f}{expression[found.end() :]}"
            with suppress(InputError):
                moves.append(float(read_constant(moved)) - value)
        below, above = below - min(moves), above + max(moves)
    limit = WORKING_TOLERANCE * abs(value)
    return TypedNumber(value, value - min(below, limit), value + min(above, limit))
