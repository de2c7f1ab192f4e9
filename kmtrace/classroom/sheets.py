"""Marking a class's answer sheets. What cannot be marked with certainty is left to a person."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from kmtrace.classroom.handins import HandIn
from kmtrace.classroom.owners import Owners
from kmtrace.classroom.roster import Roster, in_words
from kmtrace.coursework import Exercise
from kmtrace.errors import InputError
from kmtrace.marking.sheets.report import Report
from kmtrace.marking.sheets.scoring import out_of
from kmtrace.marking.sheets.sheet import MOST_MEGABYTES, ForeignSheetError, Sheet, open_sheet
from kmtrace.words import count, listing, quoted


@dataclass(frozen=True)
class Assignment:
    exercise_of: Callable[[str], Exercise]  # given a student's id
    roster: Roster | None = None  # with none, whoever hands a sheet in is in the class
    code: str = ""


@dataclass
class Student:
    id: str
    name: str
    reports: dict[str, Report] = field(default_factory=dict)  # of their sheets, by the files' paths
    refused: list["Refused"] = field(default_factory=list)  # other files that seem to be theirs
    doubts: list[str] = field(default_factory=list)

    @property
    def report(self) -> Report | None:
        """The one that counts. A copy of it, or the blank sheet beside it, changes nothing."""
        reports = list(self.reports.values())
        filled = [report for report in reports if any(report.answers.parts)]
        filled = filled or ([] if self.refused else reports)  # the work may be in the other file
        agree = all(report.answers.parts == filled[0].answers.parts for report in filled)
        return filled[0] if filled and agree else None

    @property
    def status(self) -> str:
        if self.report:
            return "provisional" if self.notes else "marked"
        if any(any(report.answers.parts) for report in self.reports.values()):
            return "doubled"
        return self.refused[0].kind if self.refused else "missing"

    @property
    def notes(self) -> list[str]:
        """What a person should look at."""
        notes = list(self.doubts)
        if len(self.reports) > 1:
            scores = (f"{path} earns {report.in_words}" for path, report in self.reports.items())
            notes.append(f"There are {len(self.reports)} sheets: {listing(scores)}.")
        if report := self.report:
            return [*notes, *_doubts(report)]
        return [*notes, *(file.why for file in self.refused)] or ["Nothing was handed in."]


@dataclass(frozen=True)
class Refused:
    path: str
    kind: str  # unreadable or foreign
    why: str
    owner: str | None


def _doubts(report: Report) -> Iterator[str]:
    if not any(report.answers.parts):
        yield "The sheet is blank."
    if unsettled := [f"{x.question.key} is {x.mark.status}" for x in report.unsettled]:
        yield f"Not yet earning: {listing(unsettled)}."
    if (strays := report.answers.strays) and not all(line.typed for line in report.lines):
        yield f"Some steps are blank, and {count(len(strays), 'line')} could not be placed."


class ClassMarks:
    def __init__(self, assignment: Assignment, reveal: bool) -> None:
        self._assignment, self._reveal = assignment, reveal
        roster = assignment.roster or {}
        self._owners = Owners(roster)
        self.students = {id: Student(id, name) for id, name in roster.items()}
        self.refused: list[Refused] = []
        self._senders: set[str] = set()  # of the sheets that were marked

    def out_of(self) -> Fraction:
        """It is the same for everyone."""
        exercise = self._assignment.exercise_of(next(iter(self.students), ""))
        return sum(map(out_of, exercise.parts), Fraction(0))

    def take(self, file: HandIn) -> None:
        path, by_path = str(file.path), self._owners.of_path(file)
        owner = by_path
        if self._assignment.roster is None and file.submission:
            owner = file.submission
        try:
            sheet = open_sheet(file.read(MOST_MEGABYTES, "a sheet"), path)
            owner = self._owner(sheet, file, by_path)
            self._mark(sheet, self.students.get(owner) or Student(owner, ""))
        except InputError as error:
            kind = "foreign" if isinstance(error, ForeignSheetError) else "unreadable"
            self.refused.append(Refused(path, kind, str(error), owner))
            if owner in self.students:
                self.students[owner].refused.append(self.refused[-1])
            return
        self._senders.add(file.submission)
        if by_path and by_path != owner:
            for id in (owner, by_path):
                doubt = f"{path} says that it is {owner}'s, but its name points to {by_path}."
                self.students[id].doubts.append(doubt)

    def close(self) -> None:
        """With no roster, whoever sent only what cannot be marked still needs a row."""
        for file in self.refused if self._assignment.roster is None else ():
            if file.owner and file.owner not in self._senders:
                student = self.students.setdefault(file.owner, Student(file.owner, ""))
                student.refused += [] if file in student.refused else [file]

    def only_report(self) -> Report:
        """For one student's files."""
        present = [student for student in self.students.values() if student.reports]
        if len(present) == 1 and (report := present[0].report):
            return report
        if len(paths := [path for student in present for path in student.reports]) > 1:
            raise InputError(f"There are several sheets: {listing(paths)}. Hand in one.")
        raise InputError(" ".join(file.why for file in self.refused[:5]) or "There is no sheet.")

    def _mark(self, sheet: Sheet, student: Student) -> None:
        code = self._assignment.code
        if code and sheet.assignment.casefold() not in ("", code):
            raise ForeignSheetError(f"{sheet.source} is a sheet of another assignment.")
        exercise = self._assignment.exercise_of(student.id)
        owner = in_words(student.id, student.name)
        student.reports[sheet.source] = Report(exercise, sheet, owner, self._reveal)
        self.students[student.id] = student

    def _owner(self, sheet: Sheet, file: HandIn, by_path: str | None) -> str:
        if self._assignment.roster is None:
            return sheet.student or file.submission or file.path.name
        if not sheet.student and by_path is None:
            raise ForeignSheetError(f"{file.path} has no line 'student = ID', and no name we know.")
        if not (owner := self._owners.named(sheet.student) if sheet.student else by_path):
            raise ForeignSheetError(
                f"{file.path} is from {quoted(sheet.student)}, not on the roster."
            )
        return owner
