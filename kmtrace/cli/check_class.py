"""`kmtrace check --each`, which marks a class's answer sheets and writes their feedback."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from kmtrace.classroom.gradebook.entering import Gradebook
from kmtrace.classroom.handins.files import HandIn, open_handins
from kmtrace.classroom.handins.platforms import sender_in
from kmtrace.classroom.handins.submissions import own_folders
from kmtrace.classroom.marks import Mark
from kmtrace.classroom.reports.feedback_folder import FeedbackFolder
from kmtrace.classroom.reports.sheets import (
    class_json,
    is_all_right,
    mark_of,
    marks_csv,
    student_feedback,
    summary,
)
from kmtrace.classroom.sheets import Assignment, ClassMarks
from kmtrace.cli.classwork import ClassOptions
from kmtrace.cli.handing_back import HandBack
from kmtrace.cli.output import Output
from kmtrace.cli.progress import ProgressBar
from kmtrace.errors import InputError


def check_class(
    assignment: Assignment,
    classwork: ClassOptions,
    home: Path,
    reveal: bool,
    output: Output,
    prose_marks: str | None,
) -> bool:
    """Mark a class's sheets, and write the summary, the CSV and each student's feedback.

    `home` is the folder whose feedback/ takes the reports, unless --feedback is given.
    `prose_marks` is a table of the marks that a person gave. Return whether everyone is all right,
    with nothing left for a person.
    """
    classwork.refuse_among_handins(classwork.csv, output.path)
    feedback = FeedbackFolder(home / "feedback", is_known=assignment.roster is not None)
    hand_back = HandBack(classwork, output, feedback, assignment.roster, assignment.accounts)
    if hand_back.gradebook:
        assignment = _with_accounts_from(hand_back.gradebook, assignment)
    with open_handins(classwork.each) as handed_in:
        hand_back.expect(_expected(chain(*handed_in.values()), assignment))
        marks = _mark_handins(assignment, handed_in, reveal)
    if prose_marks:
        marks.enter_prose_marks(prose_marks)
    reports = {
        mark_of(student): hand_back.report(partial(student_feedback, student))
        for student in marks.students.values()
    }
    is_all_entered = hand_back.finish(
        reports, marks_csv(marks), summary(marks), partial(class_json, marks)
    )
    return is_all_entered and is_all_right(marks)


def _with_accounts_from(gradebook: Gradebook, assignment: Assignment) -> Assignment:
    """Return the assignment with the ids that the gradebook gives its students.

    So the platform's numbers tell namesakes apart, whatever the roster was made from.
    """
    accounts = {
        id: assignment.accounts.get(id, {}) | gradebook.students.accounts_of(id)
        for id in assignment.roster or {}
    }
    return replace(assignment, accounts=accounts)


def _expected(files: Iterable[HandIn], assignment: Assignment) -> list[Mark]:
    """Return an empty mark for each student who is known before any sheet is read.

    They are the senders whom a platform named, and the roster's students if it named none.
    """
    senders = [x for file in files if (x := sender_in(file.path)) and not x.is_anonymous]
    roster = assignment.roster or {}
    return [Mark(x.label, sender=x) for x in senders] or [Mark(*x) for x in roster.items()]


def _mark_handins(
    assignment: Assignment, handed_in: Mapping[Path, list[HandIn]], reveal: bool
) -> ClassMarks:
    """Mark every file of these folders and zips, and return the class's marks."""
    marks = ClassMarks(assignment, reveal)
    with ProgressBar("marking") as bar:
        for source, files in handed_in.items():
            if not files and not any(handed_in.values()):
                raise InputError(f"{source} has no files in it.")
            for done, (file, folder) in enumerate(zip(files, own_folders(files), strict=True)):
                bar.show(file.path.name, done, len(files))
                marks.take(file, folder)
    marks.close()
    return marks
