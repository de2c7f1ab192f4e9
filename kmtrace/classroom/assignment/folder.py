"""The folder of an assignment, which `assign` writes and `check` reads.

class.json      the assignment's code, and the students
homework.html   the one page that the whole class gets
students/ID/    what one student gets: ID.html, ID.toml and ID.answers
keys/           ID.answers for each
feedback/       what `check --each` tells each student
"""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

from kmtrace.classroom.roster import Accounts, Roster, file_stem, is_file_name
from kmtrace.classroom.sheets import Assignment
from kmtrace.coursework import Exercise, load_exercise
from kmtrace.errors import InputError
from kmtrace.files import read_within

VERSION = 2  # version 1 has no accounts
RECORD = "class.json"


@dataclass
class ClassRecord:
    """The content of class.json: which assignment a folder holds, and who has been given it."""

    code: str  # that its sheets carry
    recipe: str  # a digest of the recipe that it was made from
    students: Roster = field(default_factory=dict)
    drawn: list[str] = field(default_factory=list)  # a digest of each problem that was given out
    accounts: Accounts = field(default_factory=dict)

    def text(self) -> str:
        """Return the record as the JSON text of class.json."""
        return json.dumps({"version": VERSION, **asdict(self)}, ensure_ascii=False, indent=1) + "\n"


@dataclass(frozen=True)
class ClassFolder:
    """The folder that `kmtrace assign` writes, with each student's exercise and answer key."""

    path: Path

    @property
    def record_file(self) -> Path:
        """The path of the folder's class.json."""
        return self.path / RECORD

    @property
    def homework(self) -> Path:
        """The path of the page on which every student answers."""
        return self.path / "homework.html"

    def record(self) -> ClassRecord:
        """Read and validate the folder's class.json."""
        if not self.record_file.is_file():
            raise InputError(
                f"{self.path} has no {RECORD}. Give the folder that `assign` wrote, "
                "or run `assign` again if it did not finish."
            )
        content = read_within(self.record_file, 10, "a class")
        try:
            fields = json.loads(content)
            if is_known := fields.pop("version") <= VERSION:
                record = ClassRecord(**fields)
                is_known = all(map(is_file_name, map(file_stem, record.students.keys()))) and all(
                    id in record.students and all(isinstance(x, str) for x in others.values())
                    for id, others in record.accounts.items()
                )
        except (ValueError, TypeError, KeyError, AttributeError):
            is_known = False
        if not is_known:
            raise InputError(f"{self.record_file} is damaged, or is from a later kmtrace.")
        return record

    def own(self, student: str, ending: str) -> Path:
        """Return the path of this student's own file with this extension, such as ID.toml."""
        stem = file_stem(student)
        return self.path / "students" / stem / f"{stem}{ending}"

    def key(self, student: str) -> Path:
        """Return the path of this student's answer key."""
        return self.path / "keys" / f"{file_stem(student)}.answers"

    def assignment(self) -> Assignment:
        """Return what marking needs from this folder: the roster, and each student's exercise."""
        record = self.record()
        return Assignment(cache(self.exercise), record.students, record.code, record.accounts)

    def exercise(self, student: str) -> Exercise:
        """Load this student's own exercise from the folder."""
        return load_exercise(str(self.own(student, ".toml")))
