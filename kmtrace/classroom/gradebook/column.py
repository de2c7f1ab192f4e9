"""The column of a gradebook that the marks go in, and how a mark is written there."""

import re
from dataclasses import dataclass
from fractions import Fraction
from math import floor

from kmtrace.classroom.gradebook.export import Export, Layout
from kmtrace.classroom.headings import ID_KEYS
from kmtrace.errors import InputError
from kmtrace.words import folded, quoted

# Canvas puts an assignment's number after its title, and Moodle the way that its grades are shown.
_AFTER_TITLE = re.compile(r"\s*\([^()]*\)$")
_NOT_MOODLE_POINTS = re.compile(r"\((?:Percentage|Letter|Feedback)\)$|\btotal \(Real\)$")


@dataclass(frozen=True)
class Column:
    """A column for marks: its place, its heading and the points that full marks earn."""

    index: int
    heading: str
    maximum: Fraction
    decimal_mark: str = "."

    def points(self, share: Fraction) -> str:
        """Return this share of the maximum as a cell's text, to two places. A half rounds up."""
        hundredths = floor(share * self.maximum * 100 + Fraction(1, 2))
        hundredths = min(hundredths, floor(self.maximum * 100))  # Moodle skips what is over
        return f"{hundredths // 100}{self.decimal_mark}{hundredths % 100:02}"


def number_in(cell: str) -> Fraction | None:
    """Return the number in a cell, or None. As for Canvas, its last . or , is the decimal mark."""
    if not re.fullmatch(r"-?[0-9]{1,9}(?:[.,][0-9]{1,9}){0,3}", cell):
        return None
    whole, _, decimals = cell.replace(",", ".").rpartition(".")
    return Fraction(f"{whole.replace('.', '')}.{decimals}" if whole else decimals)


def choose_column(export: Export, wanted: str | None, out_of: float | None) -> Column:
    """Return the column that has the `wanted` heading, or else the only one that takes marks.

    `out_of` is its maximum, for an export that states none. Raise InputError if either is unclear.
    """
    maxima = _MAXIMA[export.layout](export)
    if not maxima:
        raise InputError(
            f"{export.source} has no column for points. Make the assignment, and export again."
        )
    index = _index_of(wanted, {i: export.header.texts[i] for i in maxima}, export.source)
    heading, stated = export.header.texts[index], number_in(maxima[index])
    given = None if out_of is None else Fraction(str(out_of))
    if stated and given and stated != given:
        raise InputError(
            f"{export.source} says that {quoted(heading, 100)} is out of {maxima[index]}. "
            "Leave out --out-of."
        )
    if not (maximum := stated or given):
        raise InputError(
            f"{export.source} does not say how many points {quoted(heading, 100)} is worth. "
            "Say so, as with --out-of 20."
        )
    has_comma = re.search(r",\d+$", maxima[index])
    return Column(index, heading, maximum, "," if has_comma else ".")


def _index_of(wanted: str | None, headings: dict[int, str], source: str) -> int:
    """Return the position of the one heading that is meant, or ask which it is."""
    found = [index for index, heading in headings.items() if wanted in (None, heading)]
    if wanted is not None and not found:
        found = [index for index, x in headings.items() if folded(wanted) in _spellings(x)]
    if len(found) == 1:
        return found[0]
    if wanted is None:
        fault = "has several columns for marks"
    else:
        fault = f"has {len(found) or 'no'} columns for marks that are headed {quoted(wanted, 100)}"
    choices = (f'  --column "{headings[index]}"' for index in found or headings)
    raise InputError("\n".join([f"{source} {fault}. Choose one:", *choices]))


def _spellings(heading: str) -> set[str]:
    """Return a heading in lower case, with and without what the platform adds to the title."""
    title = _AFTER_TITLE.sub("", heading)
    return {folded(heading), folded(title), folded(title.partition(": ")[2] or title)}


def _canvas_maxima(export: Export) -> dict[int, str]:
    """Return each assignment's column with its cell in the row 'Points Possible', or with ''.

    The totals say 'read only' there, and the teacher's notes have no number in their heading.
    """
    rows = (row.texts for row in export.rows if row.texts[0] == "Points Possible")
    points = dict(enumerate(next(rows, [])))
    return {
        index: points.get(index, "")
        for index, heading in enumerate(export.header.texts)
        if index > export.keys.index("section")
        and not heading.startswith("Override ")
        and (
            number_in(points[index]) is not None
            if points.get(index)
            else re.search(r"\(\d+\)$", heading)
        )
    }


def _worksheet_maxima(export: Export) -> dict[int, str]:
    """Return the column of the grade, with the maximum that the worksheet gives."""
    if "scale" in export.keys:
        raise InputError(
            f"{export.source} is of an assignment that is graded on a scale. "
            "Set its grade's type to Point, and download the worksheet again."
        )
    maxima = {export.record(row).get("maximumgrade", "") for row in export.rows}
    return {export.keys.index("grade"): maxima.pop() if len(maxima) == 1 else ""}


def _moodle_maxima(export: Export) -> dict[int, str]:
    """Return each column that may be for points, with '', since this export states no maximum.

    They lie between the students' ids and the time of the download.
    """
    last_id = max(index for index, key in enumerate(export.keys) if key in ID_KEYS)
    return {
        index: ""
        for index, heading in enumerate(export.header.texts)
        if index > last_id
        and _AFTER_TITLE.search(heading)
        and not _NOT_MOODLE_POINTS.search(heading)
    }


_MAXIMA = {
    Layout.CANVAS: _canvas_maxima,
    Layout.WORKSHEET: _worksheet_maxima,
    Layout.MOODLE: _moodle_maxima,
}
