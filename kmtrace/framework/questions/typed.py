"""Numbers as a student typed them: their values, and how far each may have been rounded."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.framework.questions.entries import Entry, Place, entries, plain
from kmtrace.words import SUBSCRIPTS, quoted

NOISE = 1e-12  # the rounding error of our own doubles, relative to the number
TWO_PLACES = 0.005  # how far 0.10 or 1.00 may be off, even if its zeros are left out
WORKING_TOLERANCE = (
    0.05  # how near working must come to its result, since it may use rounded values
)


class TypedNumber(NamedTuple):
    """One number that a student typed, with how far its rounding may have moved it."""

    value: float
    tolerance: float  # half of its last place, if it looks rounded; otherwise 0
    is_precise: bool  # enough digits to count as rounded
    coarse_tolerance: float = 0.0  # how far it may be off, if it has too few digits to be accepted

    def is_near(self, value: float) -> bool:
        """Return whether `value` is within 5% of this number, beyond what rounding explains."""
        return abs(value - self.value) <= WORKING_TOLERANCE * abs(value) + max(
            self.tolerance, self.coarse_tolerance
        )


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
        return TypedNumbers(tuple(TypedNumber(value, 0.0, True) for value in flat(values).tolist()))

    @property
    def values(self) -> Floats:
        return np.array([number.value for number in self.typed])

    @property
    def is_rounded(self) -> bool:
        """Whether any of the numbers is a decimal that may have been rounded."""
        return any(number.tolerance and number.value % 1 for number in self.typed)

    def is_close_to(self, values: ArrayLike) -> bool:
        """Return whether the answer is rounded, and each number is within about 1% of `values`."""
        allowed = np.abs(flat(values)) / 100 + [2 * number.tolerance for number in self.typed]
        return self.is_rounded and bool((np.abs(self.values - flat(values)) <= allowed).all())

    def fit(
        self,
        *versions: ArrayLike,
        units: float = 1,
        allow_few_digits: bool = False,
        use_coarse_tolerance: bool = False,
    ) -> bool:
        """Return whether the typed numbers match the right ones, allowing for their rounding.

        Each of `versions` is one acceptable list of values. A number must equal its value in one of
        them or, if it is rounded, lie among them. `units` multiplies each number's tolerance.
        `allow_few_digits` lets a number with too few digits count as rounded, and
        `use_coarse_tolerance` holds each number to its coarse tolerance.
        """
        table = np.array([flat(version) for version in versions])
        typed = list(self.typed)
        if self.any_order:
            table, typed = np.sort(table), sorted(typed)
        for (value, tolerance, is_precise, coarse_tolerance), column in zip(
            typed, table.T, strict=True
        ):
            tolerance = max(tolerance, coarse_tolerance) if use_coarse_tolerance else tolerance
            noise = NOISE * (abs(value) or 0.01)
            allowed = noise + tolerance * units * (1 + 1e-9)
            is_among = column.min() - allowed <= value <= column.max() + allowed
            is_rounded = tolerance > 0 and (is_precise or allow_few_digits)
            if not (np.abs(column - value).min() <= noise or (is_rounded and is_among)):
                return False
        return True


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

    The size of `like` settles only whether 1,234 is near to one or to a thousand.
    """
    found = entries(plain(text), flat(like).size, place)
    found, ambiguity = _sorted_by_label(found, place)
    is_large = bool(np.abs(flat(like)).max() >= 100)
    conflict = ambiguity
    typed = []
    for entry in found:
        written, is_sure = _without_remark(_standard_notation(entry.value, is_large))
        number = _parse_number(written, is_probability)
        typed.append(number)
        if not is_sure:
            ambiguity = f"Is {quoted(written)} a product? Put * in it, or give the number alone."
        for working in entry.working:
            with suppress(InputError):  # such as min(6, 8), which we do not check
                if not number.is_near(_parse_number(_standard_notation(working, is_large)).value):
                    conflict = f"{quoted(working)} is not {quoted(written)}. Which is your answer?"
    return TypedNumbers(tuple(typed), conflict=conflict, ambiguity=ambiguity)


def read_whole(text: str) -> int:
    """Parse an answer that must be one whole number, or raise InputError."""
    answer = read_numbers(text, like=0)
    if answer.conflict or not answer.values[0].is_integer():
        raise InputError("Give a whole number.")
    return int(answer.values[0])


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


def _standard_notation(text: str, is_large: bool) -> str:
    """Rewrite a number's mixed fraction, decimal comma or thousands marks for the parser.

    `is_large` says that the right answer is large, so that 1,234 is over a thousand.
    """
    if (is_large or "." in text) and re.fullmatch(r"[-−]?\d{1,3}([, ]\d{3})+(\.\d+)?", text):
        return re.sub("[, ]", "", text)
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
        if (
            both[2]
            and abs(first.value - second.value) <= first.tolerance + second.tolerance + NOISE
        ):
            return both[1], True
    return text, False


def _parse_number(text: str, is_probability: bool = False) -> TypedNumber:
    """Evaluate one typed number or expression, and judge from its digits how it was rounded."""
    from kmtrace.expressions.constants import read_constant  # its parser is slow to load

    if cut := re.fullmatch(r"([-−]?\d*\.(\d+))(?:\.\.\.?|…)", text):  # not rounded, but cut short
        return TypedNumber(float(read_constant(cut[1])), 10.0 ** -len(cut[2]), len(cut[2]) > 1)
    constant = read_constant(text)
    value, places = float(constant), constant.places
    if not abs(value) < 1e100:
        raise InputError(f"{quoted(text)} is too large to work with.")
    may_lack_zeros = is_probability or abs(value) >= 0.1
    if places is not None:
        has_digits = (constant.significant_digits or 0) >= 2
        tolerance = 10.0 ** -max(places, -100) / 2
        if not has_digits and places < 2 and may_lack_zeros:
            return TypedNumber(
                value,
                TWO_PLACES,
                True,
                coarse_tolerance=min(tolerance, 0.05) if is_probability else tolerance,
            )
        return TypedNumber(
            value, tolerance, has_digits or (places >= 2 and (is_probability or value != 0))
        )
    if decimals := re.findall(r"\.(\d{2,})", text):  # such as sqrt(16.53)
        return TypedNumber(value, 10.0 ** -max(map(len, decimals)) / 2, True)
    if "/" in text and (rounded := re.findall(r"[1-9]\d+\.\d", text)):  # such as 21.3/29.9
        return TypedNumber(value, abs(value) * sum(0.05 / float(x) for x in rounded), True)
    if not (whole := re.fullmatch(r"[-−]?(\d+)", text)):
        return TypedNumber(value, 0, True)
    if len(whole[1]) > 2:
        tolerance = 0.5
    elif may_lack_zeros:
        tolerance = TWO_PLACES
    else:
        tolerance = 0
    return TypedNumber(value, tolerance, True, coarse_tolerance=0.05 if is_probability else 0.5)
