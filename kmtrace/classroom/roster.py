"""Reading a class's roster. A student's id is text, and is also used to name their files."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from kmtrace.errors import InputError
from kmtrace.tables import ReadOptions
from kmtrace.tables.cells import tidy
from kmtrace.tables.formats import open_grid
from kmtrace.tables.grid import Grid, Row
from kmtrace.words import quoted

MOST_STUDENTS = 2000

# Headings in lower case with no spaces, the likeliest first.
_IDS = (
    *("id", "studentid", "idnumber", "studentnumber", "sid", "sisuserid", "identifier"),
    *("username", "emailaddress", "email"),
)
_NAMES = ("name", "fullname", "studentname", "student")
_FIRST_NAMES, _LAST_NAMES = ("firstname", "givenname"), ("lastname", "surname", "familyname")
_FILE_NAME = re.compile(
    r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w[\w.@+ -]{0,63}(?<![. ])", re.I
)

Roster = dict[str, str]  # each id's name, which may be empty
Accounts = dict[str, dict[str, str]]  # each id's other ids, by their kinds: see `_accounts`


class RosterFile(NamedTuple):
    """What was read from a roster: the students' ids and names, and their other accounts."""

    students: Roster  # in order
    id_heading: str  # of the column that gave their ids
    accounts: Accounts


def in_words(id: str, name: str) -> str:
    """Return a student as 'Name (id)', or as the id alone if there is no name."""
    return f"{name} ({id})" if name else id


def is_file_name(text: str) -> bool:
    """Return whether Linux, macOS and Windows all let a file have this name."""
    return bool(_FILE_NAME.fullmatch(text))


def read_roster(argument: str) -> RosterFile:
    """Read the students' ids and names from a table, such as an export of Canvas or Moodle.

    Raise InputError if an id is missing, is repeated, or cannot name a file.
    """
    grid, header, rows = _find_header(argument)
    headings = _headings(header)
    records = [(row, dict(zip(headings, row.cells, strict=False))) for row in rows]
    choices = [key for key in _IDS if key in headings]
    records = list(dropwhile(lambda record: _is_canvas_extra(record[1], choices), records))
    key = next((key for key in choices if all(cells.get(key) for _, cells in records)), choices[0])

    roster: Roster = {}
    taken: dict[str, Row] = {}
    for row, cells in records:
        id = cells.get(key, "")
        if any(row.cells[len(headings) :]):
            raise grid.error("it has more cells than the header. Quote a name with a comma.", row)
        if not id:
            raise grid.error(f"{row.excerpt()} has no id.", row)
        if not is_file_name(id):
            advice = "Use up to 64 letters, digits and . _ - @ +"
            raise grid.error(f"the id {quoted(id)} cannot name a file. {advice}", row)
        if (first := taken.setdefault(id.casefold(), row)) is not row:
            raise grid.error(f"the id {quoted(id)} is also on {grid.unit} {first.line}.", row)
        roster[id] = tidy(_full_name(cells))
    if not 0 < len(roster) <= MOST_STUDENTS:
        raise grid.error(f"a roster has 1 to {MOST_STUDENTS:,} students, not {len(roster):,}.")
    accounts = {cells[key]: found for _, cells in records if (found := _accounts(cells, key))}
    return RosterFile(roster, header.cells[headings.index(key)], accounts)


def _accounts(cells: dict[str, str], id_key: str) -> dict[str, str]:
    """Return a student's other ids by their headings, and the numbers in a platform's file names.

    A column `ID` holds Canvas's numbers only in Canvas's own export.
    """
    found = {key: cells.get(key, "") for key in (*_IDS, "sisloginid") if key != id_key}
    if "sisuserid" in cells or "sisloginid" in cells or {"student", "section"} <= cells.keys():
        found["canvas"] = cells.get("id", "")
    if participant := re.fullmatch(r"\D+(\d+)", cells.get("identifier", "")):
        found["moodle"] = participant[1]
    return {kind: value for kind, value in found.items() if value}


def _find_header(argument: str) -> tuple[Grid, Row, list[Row]]:
    """Open a roster, and return its grid of cells, its header row and the rows below that."""
    for grid in _grids_by_delimiter(argument):
        for index, row in enumerate(grid.rows[:10]):
            if set(_headings(row)) & set(_IDS):
                return grid, row, grid.rows[index + 1 :]
    raise InputError(
        f"{quoted(argument, 200)} has no column headed id. Start it with the line: id,name"
    )


def _grids_by_delimiter(argument: str) -> Iterator[Grid]:
    """Yield the file split into cells at each possible delimiter in turn.

    A table of words has no numbers to show its delimiter, so the caller looks for a header.
    """
    for delimiter in ("tab", "semicolon", "comma", "pipe"):
        yield open_grid(argument, ReadOptions(delimiter=delimiter))


def _is_canvas_extra(cells: dict[str, str], ids: list[str]) -> bool:
    """Return whether this row is no student, but one such as Canvas's 'Points Possible'."""
    is_nobody = cells.get("student") in ("", "Points Possible")
    return is_nobody and not any(map(cells.get, ids))


def _headings(row: Row) -> list[str]:
    """Return a row's cells in lower case, without spaces or punctuation, to match as headings."""
    return [re.sub(r"[\s_#.-]", "", cell.casefold()) for cell in row.cells]


def _full_name(cells: dict[str, str]) -> str:
    """Return a student's name from their row: the full name, or the first and last joined."""

    def first_of(keys: tuple[str, ...]) -> str:
        """Return the first cell under one of these headings that is not empty, or else ''."""
        return next((cells[key] for key in keys if cells.get(key)), "")

    return first_of(_NAMES) or f"{first_of(_FIRST_NAMES)} {first_of(_LAST_NAMES)}".strip()
