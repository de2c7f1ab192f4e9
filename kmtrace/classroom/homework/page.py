"""Writing homework.html, which holds every student's questions but no answer, name or id."""

import hashlib
import json
import unicodedata
from collections.abc import Iterator, Mapping

import numpy as np

from kmtrace.classroom.assignment.folder import ClassRecord
from kmtrace.classroom.handins.owners import Owners
from kmtrace.classroom.homework.form import Form
from kmtrace.classroom.homework.picture import points_picture
from kmtrace.coursework import Exercise, Part
from kmtrace.coursework.sheets.template import rounding_advice, sheet_header
from kmtrace.coursework.statement import introduction, statement
from kmtrace.engine.frozen import Floats
from kmtrace.engine.trace import Json
from kmtrace.framework.statements import MOST_COLUMNS, MOST_ROWS
from kmtrace.render.page.embedding import data_element, package_text, script_element
from kmtrace.render.page.html import PAGE, section_body, text_html, whole_page
from kmtrace.render.palette import COLOURS
from kmtrace.words import listing, printable

_SCRIPTS = ("elements.js", "controls.js", "form.js", "sheet.js", "homework.js")
# What students call the ids that a roster may have, by their kinds: see ../headings.py.
_ID_NAMES = {
    "student number": ("studentid", "idnumber", "studentnumber", "sid", "sisuserid"),
    "user name": ("username", "sisloginid"),
    "email address": ("emailaddress", "email"),
}


def homework_page(record: ClassRecord, exercises: Mapping[str, Exercise]) -> str:
    """Return the HTML of the page for a class, given each student's exercise by their id."""
    # Each different piece of JSON is stored once, and known by its index: most forms are alike.
    shared: dict[str, int] = {}

    def share(piece: Json) -> int:
        return shared.setdefault(json.dumps(piece), len(shared))

    students, spellings = {}, {}
    owners = Owners(record.students, record.accounts)
    # The order is that of the hashes, which says nothing about the roster's.
    for id in sorted(record.students, key=lambda id: id_hash(id, record.code)):
        exercise, key = exercises[id], id_hash(id, record.code)
        parts = [
            {"question": share(_question(exercise, index)), "form": share(Form(part).to_dict())}
            for index, part in enumerate(exercise.parts)
        ]
        students[key] = {"initials": _initials(record.students[id]), "parts": parts}
        for other in _ids_of(id, record):
            if owners.named(other) == id:  # so `check` will know whose a sheet with it is
                spellings[id_hash(other, record.code)] = key

    exercise = next(iter(exercises.values()))
    data = {
        "code": record.code,
        "header": sheet_header(exercise, record.code),
        "colours": COLOURS,
        "spellings": dict(sorted(spellings.items())),
        "students": students,
        "shared": list(map(json.loads, shared)),
    }
    body = package_text(__package__, "homework.html").format(
        title=text_html(exercise.title),
        id_names=_id_names(record),
        introduction="".join(_introduction(exercise)),
        rounding=text_html(rounding_advice()),
    )
    scripts = data_element("class", data) + script_element(__package__, *_SCRIPTS)
    return whole_page(exercise.title, body + scripts, package_text(__package__, "homework.css"))


def id_hash(id: str, code: str) -> str:
    """Return the hash by which the page knows an id. homework.js hashes what is typed alike."""
    plain = unicodedata.normalize("NFC", id).strip().lower()
    return hashlib.sha256(f"{code} {plain}".encode()).hexdigest()[:16]


def _ids_of(id: str, record: ClassRecord) -> list[str]:
    """Return a student's id on the roster, and each other id of theirs that they may know."""
    known = [kind for kinds in _ID_NAMES.values() for kind in kinds]
    return [id, *(value for kind, value in record.accounts.get(id, {}).items() if kind in known)]


def _id_names(record: ClassRecord) -> str:
    """Return what to ask a student for, such as 'student number or email address'."""
    found = {kind for ids in record.accounts.values() for kind in ids}
    names = [name for name, kinds in _ID_NAMES.items() if found & set(kinds)]
    is_platforms = bool(found & {"canvas", "moodle"})  # then the roster's id is the platform's own
    return listing(names if names and is_platforms else ["id", *names], last="or")


def _initials(name: str) -> str:
    """Return 'A. L.' for Ann Lee or 'Lee, Ann', by which she sees that she typed her own id."""
    last, _, first = name.partition(",")
    return " ".join(
        f"{word[0].upper()}." for word in f"{first} {last}".split() if word[0].isalpha()
    )


def _introduction(exercise: Exercise) -> Iterator[str]:
    """Yield the HTML of an exercise's opening text, which is the same for everyone."""
    for section in introduction(exercise):
        yield from section_body(section, "", PAGE)


def _question(exercise: Exercise, index: int) -> Json:
    """Return one part's question: its title, its HTML, its picture and any tables to download."""
    section, part = statement(exercise, index), exercise.parts[index]
    return {
        "title": printable(section.title) if len(exercise.parts) > 1 else "The question",
        "html": "".join(section_body(section, "", PAGE)),
        "picture": points_picture(part),
        "files": dict(_large_tables(part)),
    }


def _large_tables(part: Part) -> Iterator[tuple[str, str]]:
    """Yield a file's name and CSV text for each table that is too large for the question."""
    tables: dict[str, Floats] = {part.data.holds: part.data.values} if part.table else {}
    tables |= {name: x for name, x in part.settings.items() if isinstance(x, np.ndarray)}
    for name, table in tables.items():
        rows = table.reshape(len(table), -1)
        if len(rows) > MOST_ROWS or rows.shape[1] > MOST_COLUMNS:
            lines = (",".join(repr(x).removesuffix(".0") for x in row) for row in rows.tolist())
            yield f"{name}.csv", "".join(f"{line}\n" for line in lines)
