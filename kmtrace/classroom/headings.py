"""What each column of a roster or a gradebook holds, and who the student of a row is.

A column is known by a key: its English heading in lower case, without spaces or punctuation.
"""

import re
from collections.abc import Mapping, Sequence

from kmtrace.tables.cells import tidy

# The likeliest come first.
ID_KEYS = (
    *("id", "studentid", "idnumber", "studentnumber", "sid", "sisuserid", "identifier"),
    *("username", "emailaddress", "email"),
)
_NAMES = ("name", "fullname", "studentname", "student")
_FIRST_NAMES, _LAST_NAMES = ("firstname", "givenname"), ("lastname", "surname", "familyname")

_EMAIL_ADDRESS = re.compile(r"[^\s@,;:|]+@[^\s@,;:|]+")
_PARTICIPANT = re.compile(r"(\D+)(\d+)")  # 'Participant 11', in any language

Record = Mapping[str, str]  # a row's cells, by their columns' keys


def column_keys(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Return the key of each column.

    Moodle writes its headings in the site's language, but its columns in a fixed order. So where
    the headings are not English, what the columns hold shows which is which.
    """
    keys = [re.sub(r"[\s_#.-]", "", heading.casefold()) for heading in header]
    full_rows = [row for row in rows if len(row) >= len(keys) and any(row)]
    if not full_rows or any("@" in heading for heading in header):
        return keys
    columns = [[row[index] for row in full_rows] for index in range(len(keys))]
    found = _worksheet_keys(keys, columns) or _moodle_gradebook_keys(keys, columns)
    return [found.get(index, key) for index, key in enumerate(keys)]


def _worksheet_keys(keys: list[str], columns: list[list[str]]) -> dict[int, str]:
    """Return keys by position, if this is Moodle's grading worksheet in another language.

    It starts with the participant, and has the grade just before the maximum, which all rows share.
    """
    if len(keys) < 7 or "identifier" in keys or set(keys) & {*_NAMES, *_LAST_NAMES}:
        return {}
    participants = [_PARTICIPANT.fullmatch(cell) for cell in columns[0]]
    maxima = [
        index
        for index, cells in enumerate(columns[:-2])
        if index > 2 and len(set(cells)) == 1 and re.fullmatch(r"\d+[.,]\d+", cells[0])
    ]
    if not (maxima and all(participants) and len({x[1] for x in participants if x}) == 1):
        return {}
    grade = maxima[-1] - 1
    found = {0: "identifier", grade: "grade", grade + 1: "maximumgrade"}
    if grade > 2:  # with anonymous marking there is only the status between them
        found[1] = "fullname"
    if (email := _email_column(columns[:grade])) is not None:
        found[email] = "emailaddress"
    return found


def _moodle_gradebook_keys(keys: list[str], columns: list[list[str]]) -> dict[int, str]:
    """Return keys by position, if this is Moodle's gradebook in another language.

    It starts with the first name, the last name and the id number. The email address comes later.
    """
    email = _email_column(columns)
    if email is None or email < 2 or set(keys[:2]) & {*ID_KEYS, *_FIRST_NAMES, *_LAST_NAMES}:
        return {}
    if set(keys) & set(_NAMES) or any(map(_has_digit, columns[0] + columns[1])):
        return {}
    found = {0: "firstname", 1: "lastname", email: "emailaddress"}
    if email > 2 and not set(keys) & set(ID_KEYS) and any(map(_has_digit, columns[2])):
        found[2] = "idnumber"
    return found


def _email_column(columns: list[list[str]]) -> int | None:
    """Return the position of the first column that holds only email addresses, or None."""
    found = (i for i, cells in enumerate(columns) if all(map(_EMAIL_ADDRESS.fullmatch, cells)))
    return next(found, None)


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def is_from_canvas(keys: Sequence[str]) -> bool:
    """Return whether a table with these columns is Canvas's own export."""
    is_named = "student" in keys or list(keys[:3]) == ["lastname", "firstname", "id"]
    return "sisuserid" in keys or "sisloginid" in keys or (is_named and "section" in keys)


def is_nobody(record: Record) -> bool:
    """Return whether a row is no student's, but one such as Canvas's 'Points Possible'."""
    first_name_cell = record.get("student", record.get("lastname"))
    return first_name_cell in ("", "Points Possible") and not any(map(record.get, ID_KEYS))


def is_test_student(name: str, ids: Mapping[str, str]) -> bool:
    """Return whether this is the dummy that Canvas adds to a course for its Student View.

    It has no id at the school. In any language, its login is 40 random hexadecimal digits.
    """
    has_random_login = re.fullmatch(r"[\da-f]{40}", ids.get("sisloginid", ""))
    has_its_name = name == "Student, Test" or (name == "Test Student" and "canvas" in ids)
    return bool(has_its_name or has_random_login) and "sisuserid" not in ids


def ids_in(record: Record) -> dict[str, str]:
    """Return all of a student's ids by their keys, and the number in a platform's file names.

    That number has the key 'canvas' or 'moodle'.
    """
    found = {key: record.get(key, "") for key in (*ID_KEYS, "sisloginid")}
    if is_from_canvas(list(record)):
        found["canvas"] = record.get("id", "")
    if participant := _PARTICIPANT.fullmatch(record.get("identifier", "")):
        found["moodle"] = participant[2]
    return {kind: value for kind, value in found.items() if value}


def name_in(record: Record) -> str:
    """Return a student's name from their row: the full name, or the first and last joined."""

    def first_of(keys: tuple[str, ...]) -> str:
        """Return the first cell under one of these keys that is not empty, or else ''."""
        return next((record[key] for key in keys if record.get(key)), "")

    return tidy(first_of(_NAMES) or f"{first_of(_FIRST_NAMES)} {first_of(_LAST_NAMES)}".strip())
