"""Reading what a program printed, and comparing it with what a run would print."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.methods.kmeans.sheet.variation import Printed
from kmtrace.words import count, quoted

CENTROIDS, LABELS, DISTORTIONS = FLAGS = (1, 2, 3)
NOUNS = {CENTROIDS: "centroid", LABELS: "label", DISTORTIONS: "distortion"}
# Tolerances for a number that is printed to three places.
ROUNDED = 0.0005  # if it was rounded to the nearest
LAST_DIGIT = 0.001  # if it may have been rounded either way

# A pattern must match a run of digits in only one way, or a long run takes quadratic time.
_NUMBER = re.compile(r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.I | re.A)
_PLAIN = re.compile(r"-?\d+\.\d{3}|nan", re.I)
_WITH_COMMA = re.compile(r"-?(?<!\d)\d+,\d{3}\b|NaN")
_CELL = re.compile(r"[^,;\s]+")
_SPELLINGS = str.maketrans({"−": "-", "∞": "inf"} | dict.fromkeys("[]()\"'", " "))


@dataclass(frozen=True)
class Listing:
    """What an HW1 program printed for one flag, parsed into rows of numbers."""

    flag: int
    rows: Floats
    is_plain: bool = True  # laid out as HW1 asks

    def first_difference(self, printed: Printed, tolerance: float) -> int | None:
        """Return the index of the first line that differs from `printed`, or None if all agree.

        A line that only one of the two has counts as different.
        """
        expected = printed[self.flag - 1]
        shared = min(len(expected), len(self.rows))
        wrong = np.flatnonzero(~close(self.rows[:shared], expected[:shared], tolerance).all(axis=1))
        if wrong.size:
            return int(wrong[0])
        return None if len(expected) == len(self.rows) else shared


def close(seen: Floats | float, expected: Floats | float, tolerance: float) -> NDArray[np.bool_]:
    """Return whether each number is within the tolerance of the expected one. NaN equals NaN.

    A large number has fewer than three good places, so it gets a relative allowance too.
    """
    return np.isclose(seen, expected, rtol=1e-11, atol=tolerance + 1e-9, equal_nan=True)


def agree(listings: list[Listing], printed: Printed, tolerance: float) -> bool:
    """Return whether every one of a program's outputs matches `printed`, within the tolerance."""
    return all(listing.first_difference(printed, tolerance) is None for listing in listings)


def read_listing(text: str, flag: int, dimensions: int, source: str) -> Listing:
    """Parse what an HW1 program printed for one flag. Raise InputError if it is malformed.

    `source` names the text in error messages. The table reader is not used, since it refuses NaN
    and sets odd lines aside, and here both are evidence.
    """
    width = dimensions if flag == CENTROIDS else 1
    noun = NOUNS[flag]
    rows = []
    is_plain = True
    for number, line in enumerate(text.splitlines(), 1):
        cells = _cells(line, width)
        if not cells:
            continue
        where = f"Line {number:,} of {source}, {quoted(line.strip())},"
        if not all(map(_NUMBER.fullmatch, cells)):
            raise InputError(
                f"{where} is not just numbers. Print only the {noun}s, and send any other text to "
                "standard error."
            )
        if len(cells) != width:
            raise InputError(
                f"{where} has {count(len(cells), 'number')}. With flag {flag}, print one {noun} "
                f"on each line: that is {count(width, 'number')}."
            )
        rows.append([float(cell) for cell in cells])
        plain_cell = str.isdecimal if flag == LABELS else _PLAIN.fullmatch
        is_plain = is_plain and line == ",".join(cells) and all(map(plain_cell, cells))
    if not rows:
        raise InputError(f"There is nothing in {source}. Flag {flag} should print the {noun}s.")
    return Listing(flag, np.array(rows), is_plain)


def _cells(line: str, width: int) -> list[str]:
    """Split a line of output into the texts of its numbers, of which `width` are expected.

    In many countries Java prints 1.5 as 1,500, and still joins the numbers with commas.
    """
    line = line.translate(_SPELLINGS)
    with_commas = _WITH_COMMA.findall(line)
    if len(with_commas) == width and not _CELL.search(_WITH_COMMA.sub("", line)):
        return [cell.replace(",", ".") for cell in with_commas]
    return _CELL.findall(line)
