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

NOISE = 1e-12  # in our own doubles, relative to the number
TWO_PLACES = 0.005  # how far 0.10 or 1.00 may be off, even if its zeros are left out
LOOSELY = 0.05  # how near working must come to its result, since it may use rounded values


class Typed(NamedTuple):
    value: float
    reach: float  # half of its last place, if it looks rounded; otherwise 0
    is_precise: bool  # enough digits to count as rounded
    blur: float = 0.0  # how far it could be off, if it was rounded too hard to be taken so

    def is_near(self, value: float) -> bool:
        return abs(value - self.value) <= LOOSELY * abs(value) + max(self.reach, self.blur)


@dataclass(frozen=True)
class TypedNumbers:
    typed: tuple[Typed, ...]
    any_order: bool = False
    conflict: str = ""  # why it cannot be called right, even if it fits
    doubt: str = ""  # why it cannot be called wrong, even if it does not

    @staticmethod
    def exactly(values: ArrayLike) -> "TypedNumbers":
        return TypedNumbers(tuple(Typed(value, 0.0, True) for value in flat(values).tolist()))

    @property
    def values(self) -> Floats:
        return np.array([number.value for number in self.typed])

    @property
    def is_rounded(self) -> bool:
        return any(number.reach and number.value % 1 for number in self.typed)

    def is_close_to(self, values: ArrayLike) -> bool:
        """Whether it is rounded, and no number is off by more than a hundredth of itself."""
        room = np.abs(flat(values)) / 100 + [2 * number.reach for number in self.typed]
        return self.is_rounded and bool((np.abs(self.values - flat(values)) <= room).all())

    def fit(
        self, *versions: ArrayLike, units: float = 1, vaguely: bool = False, blurred: bool = False
    ) -> bool:
        """Whether each number is that of a version or, if rounded, lies among the versions."""
        table, typed = np.array([flat(version) for version in versions]), list(self.typed)
        if self.any_order:
            table, typed = np.sort(table), sorted(typed)
        for (value, reach, is_precise, blur), column in zip(typed, table.T, strict=True):
            reach = max(reach, blur) if blurred else reach
            noise = NOISE * (abs(value) or 0.01)
            room = noise + reach * units * (1 + 1e-9)
            is_among = column.min() - room <= value <= column.max() + room
            is_rounded = reach > 0 and (is_precise or vaguely)
            if not (np.abs(column - value).min() <= noise or (is_rounded and is_among)):
                return False
        return True


def flat(values: ArrayLike) -> Floats:
    return np.array(values, dtype=float).ravel()


def by_number(label: str) -> int | None:
    """The place of x or y, or of a label with a number or a last capital: c0, π₂, r_12, P(B)."""
    if axis := re.search(r"^[xyz]\b(?![_\d])|(?<![a-z(|])[xyz]$", label, re.IGNORECASE):
        return "xyz".index(axis[0].lower())
    if capital := re.search(r"(?<![A-Z])([A-D])[)}]?$", label):
        return "ABCD".index(capital[1])
    digits = re.sub(r"\D", "", label.translate(SUBSCRIPTS))
    return int(digits) if 0 < len(digits) < 9 and re.search(r"[^\W\d]", label) else None


def read_numbers(
    text: str, like: ArrayLike, is_probability: bool = False, place: Place = by_number
) -> TypedNumbers:
    """As many as `like` has, put in the order of their labels.

    The size of `like` settles only whether 1,234 is near to one or to a thousand.
    """
    found = entries(plain(text), flat(like).size, place)
    found, doubt = _in_order(found, place)
    is_large, typed, conflict = bool(np.abs(flat(like)).max() >= 100), [], doubt
    for entry in found:
        written, is_sure = _without_remark(_as_mathematics(entry.value, is_large))
        typed.append(number := _typed(written, is_probability))
        if not is_sure:
            doubt = f"Is {quoted(written)} a product? Put * in it, or give the number alone."
        for working in entry.working:
            with suppress(InputError):  # such as min(6, 8), which we do not check
                if not number.is_near(_typed(_as_mathematics(working, is_large)).value):
                    conflict = f"{quoted(working)} is not {quoted(written)}. Which is your answer?"
    return TypedNumbers(tuple(typed), conflict=conflict, doubt=doubt)


def read_whole(text: str) -> int:
    answer = read_numbers(text, like=0)
    if answer.conflict or not answer.values[0].is_integer():
        raise InputError("Give a whole number.")
    return int(answer.values[0])


def _in_order(found: list[Entry], place: Place) -> tuple[list[Entry], str]:
    """The entries sorted by their labels, and any doubt that the order is the student's."""
    labels = [entry.labels[0] if entry.labels else "" for entry in found]
    if not any(labels[1:]):  # a label for the whole list, or none
        return found, ""
    places = [where for label in labels if label and (where := place(label)) is not None]
    if not places and len(set(labels)) == 1:
        return found, ""
    if not places:
        return found, "We cannot tell which number is which. Label them as the sheet does."
    steps = {later - earlier for earlier, later in pairwise(sorted(places))}
    if len(places) < len(found) or steps not in ({1}, {10}):  # r11 and r21 are ten apart
        raise InputError("Give each number its own label, or none of them.")
    return [entry for _, entry in sorted(zip(places, found, strict=True))], ""


def _as_mathematics(text: str, is_large: bool) -> str:
    """With no mixed number, decimal comma or mark between thousands."""
    if (is_large or "." in text) and re.fullmatch(r"[-−]?\d{1,3}([, ]\d{3})+(\.\d+)?", text):
        return re.sub("[, ]", "", text)
    mixed = re.fullmatch(r"([-−]?)(\d+)(?: (?:and )?(\d+)/(\d+)| ?([¼-¾⅐-⅞]))", text)
    if mixed and (mixed[5] or float(mixed[3]) < float(mixed[4])):
        return f"{mixed[1]}({mixed[2]} + {mixed[5] or f'{mixed[3]}/{mixed[4]}'})"
    text = re.sub(r"(?<=\d) ?x ?(?=10\^)", "×", text)
    return re.sub(r"^([-−]?\d+),(\d+)$", r"\1.\2", text)


def _without_remark(text: str) -> tuple[str, bool]:
    """'54 (52+2)' is 54, as the brackets only repeat it. Also, whether the reading is certain."""
    if not (both := re.fullmatch(r"([-−]?[\d./]*[\d.])( ?)\([=≈~]?(.*)\)", text)):
        return text, True
    with suppress(InputError):
        first, second = _typed(both[1]), _typed(both[3])
        if both[2] and abs(first.value - second.value) <= first.reach + second.reach + NOISE:
            return both[1], True
    return text, False


def _typed(text: str, is_probability: bool = False) -> Typed:
    from kmtrace.expressions.constants import read_constant  # its parser is slow to load

    if cut := re.fullmatch(r"([-−]?\d*\.(\d+))(?:\.\.\.?|…)", text):  # not rounded, but cut short
        return Typed(float(read_constant(cut[1])), 10.0 ** -len(cut[2]), len(cut[2]) > 1)
    constant = read_constant(text)
    value, places = float(constant), constant.places
    if not abs(value) < 1e100:
        raise InputError(f"{quoted(text)} is too large to work with.")
    may_lack_zeros = is_probability or abs(value) >= 0.1
    if places is not None:
        has_digits, reach = (constant.significant_digits or 0) >= 2, 10.0 ** -max(places, -100) / 2
        if not has_digits and places < 2 and may_lack_zeros:
            return Typed(
                value, TWO_PLACES, True, blur=min(reach, 0.05) if is_probability else reach
            )
        return Typed(value, reach, has_digits or (places >= 2 and (is_probability or value != 0)))
    if decimals := re.findall(r"\.(\d{2,})", text):  # such as sqrt(16.53)
        return Typed(value, 10.0 ** -max(map(len, decimals)) / 2, True)
    if "/" in text and (rounded := re.findall(r"[1-9]\d+\.\d", text)):  # such as 21.3/29.9
        return Typed(value, abs(value) * sum(0.05 / float(x) for x in rounded), True)
    if not (whole := re.fullmatch(r"[-−]?(\d+)", text)):
        return Typed(value, 0, True)
    reach = 0.5 if len(whole[1]) > 2 else TWO_PLACES if may_lack_zeros else 0
    return Typed(value, reach, True, blur=0.05 if is_probability else 0.5)
