"""Entering marks in a copy of a gradebook. Whatever is in doubt stays as it was, and is listed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from kmtrace.classroom.gradebook.column import Column, number_in
from kmtrace.classroom.gradebook.export import Cell, Export
from kmtrace.classroom.gradebook.rows import NoRowError, StudentRows
from kmtrace.classroom.marks import Mark
from kmtrace.classroom.roster import Accounts, Roster, in_words
from kmtrace.engine.trace import Json
from kmtrace.errors import InputError
from kmtrace.explain.document import Section, Table, cells
from kmtrace.words import count, quoted

_EMPTY = ("", "-")  # Moodle's gradebook has a dash for no grade


class Left(NamedTuple):
    """A student whose cell was left as it was, or a mark that has no cell, and the reason."""

    student: str
    why: str


class Changed(NamedTuple):
    """A student whose cell had other points in it."""

    student: str
    before: str
    after: str


@dataclass
class Entries:
    """What a marking puts in a gradebook's column, and what it does not."""

    column: Column
    points: dict[Cell, str] = field(default_factory=dict)
    changed: list[Changed] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)

    def document(self) -> Iterator[Section]:
        """Yield the teacher's summary of what was entered, changed and left."""
        text = (
            f"{count(len(self.points), 'mark')} went into {quoted(self.column.heading, 100)}, "
            f"scaled to {float(self.column.maximum):g} points."
        )
        yield Section("The gradebook", text)
        if self.changed:
            table = Table("", cells("student", "was", "is now"), [cells(*x) for x in self.changed])
            text = "If you gave any of these yourself, put it back before you upload."
            yield Section("Marks that replace others", text, [table])
        if self.left:
            table = Table("", cells("student", "why"), [cells(*x) for x in self.left])
            text = "Their cells are as they were, for you to fill in or to leave."
            yield Section("Not entered", text, [table])

    def to_dict(self) -> Json:
        return {
            "column": self.column.heading,
            "maximum": float(self.column.maximum),
            "entered": len(self.points),
            "changed": [x._asdict() for x in self.changed],
            "not_entered": [x._asdict() for x in self.left],
        }


class Gradebook:
    """A platform's export, with the column that this marking fills in.

    `roster` and `accounts` are those of the class, if the marks will have a roster's ids.
    """

    def __init__(self, export: Export, column: Column, roster: Roster, accounts: Accounts) -> None:
        self.export, self.column = export, column
        self.students = StudentRows(export, roster, accounts)

    def refuse_another_class(self, expected: Sequence[Mark]) -> None:
        """Raise InputError if marks are expected, and not one of them would have a row."""
        faults = []
        for mark in expected:
            try:
                self.students.find(mark)
            except NoRowError as error:
                faults.append(f"Take {in_words(mark.id, mark.name)}. {error}")
            else:
                return
        if faults:
            raise InputError(
                f"No mark could go into {self.export.source}. {faults[0]} "
                "Is it the export of this class and this assignment?"
            )

    def enter(self, marks: Iterable[Mark]) -> Entries:
        """Decide what goes in each student's cell. `filled_in` makes the file from that."""
        entries = Entries(self.column)
        by_row: dict[str, list[Mark]] = defaultdict(list)
        without_row = []
        for mark in (mark for mark in marks if not mark.is_missing):
            try:
                by_row[self.students.find(mark)].append(mark)
            except NoRowError as error:
                why = self._why(mark, error)
                if key := self.students.row_of_student.get(mark.id):
                    by_row[key].append(replace(mark, share=None, doubt=why))
                else:
                    without_row.append(Left(in_words(mark.id, mark.name), why))
        for key in self.students.rows:
            self._enter_row(key, by_row[key], entries)
        entries.left += without_row
        return entries

    def filled_in(self, entries: Entries) -> bytes:
        """Return the content of the export's copy."""
        return self.export.with_cells(entries.points)

    def _why(self, mark: Mark, error: NoRowError) -> str:
        """Return why a mark has no row, with its points, so that a person can enter them."""
        if mark.share is None:
            return f"{error} {mark.doubt}"
        return f"{error} It earns {self.column.points(mark.share)}."

    def _enter_row(self, key: str, marks: list[Mark], entries: Entries) -> None:
        """Add one student's points to the entries, or the reason that their cell stays."""
        row, student = self.students.rows[key], self.students.in_words(key)
        points = [self.column.points(mark.share) for mark in marks if mark.share is not None]
        cell = row.cells[self.column.index] if self.column.index < len(row.cells) else None
        if not marks:
            why = "No work of theirs was found."
        elif len(points) < len(marks):
            why = " ".join(mark.doubt for mark in marks if mark.share is None)
        elif len(set(points)) > 1:
            each = (f"{mark.id} earns {x}" for mark, x in zip(marks, points, strict=True))
            why = f"They handed in more than once: {', and '.join(each)}."
        elif cell is None:
            why = f"Their row is cut short. The work earns {points[0]}."
        elif self.export.record(row).get("gradecanbechanged") == "No":
            why = f"Moodle has locked their grade. The work earns {points[0]}."
        elif cell.text not in _EMPTY and number_in(cell.text) is None:  # such as EX, for excused
            why = f"Their cell says {quoted(cell.text)}. The work earns {points[0]}."
        else:
            entries.points[cell] = points[0]
            if number_in(cell.text) not in (None, number_in(points[0])):
                entries.changed.append(Changed(student, cell.text, points[0]))
            return
        entries.left.append(Left(student, why))
