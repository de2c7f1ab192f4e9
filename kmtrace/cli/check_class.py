"""`kmtrace check --each`, which marks a class's answer sheets and writes their feedback."""

from collections.abc import Sequence
from pathlib import Path

from kmtrace.classroom.handins.files import open_handins
from kmtrace.classroom.handins.submissions import own_folders
from kmtrace.classroom.reports.feedback_folder import FeedbackFolder
from kmtrace.classroom.reports.marks_file import MarksFile
from kmtrace.classroom.reports.sheets import (
    class_json,
    is_all_right,
    marks_csv,
    student_feedback,
    summary,
)
from kmtrace.classroom.roster import is_file_name
from kmtrace.classroom.sheets import Assignment, ClassMarks
from kmtrace.cli.destinations import FORMAT_ENDINGS
from kmtrace.cli.messages import tell
from kmtrace.cli.output import Output, document_text
from kmtrace.cli.progress import ProgressBar
from kmtrace.errors import InputError
from kmtrace.files import real_path


def check_class(
    assignment: Assignment,
    sources: Sequence[str],
    csv: str | None,
    feedback: FeedbackFolder,
    reveal: bool,
    output: Output,
) -> bool:
    """Mark a class's sheets, and write the summary, the CSV and each student's feedback.

    Return whether everyone is all right, with nothing left for a person.
    """
    _check_places(sources, [name for name in (csv, output.path) if name], feedback.path)
    feedback.check()
    marks = _mark_handins(assignment, sources, reveal)
    reports = _feedback_files(marks, "text" if output.format == "json" else output.format)
    marks_file = MarksFile(csv) if csv else None

    # In this order, a run that is cut short leaves no feedback that contradicts the CSV.
    feedback.clear_for(reports)
    if marks_file:
        marks_file.save(marks_csv(marks))
    feedback.write(reports)

    output.show(summary(marks), lambda: class_json(marks))
    tell(f"Each student's feedback is in {feedback.path}.")
    if marks_file and marks_file.fault:
        raise InputError(marks_file.fault)
    return is_all_right(marks)


def _check_places(sources: Sequence[str], outputs: Sequence[str], feedback: Path) -> None:
    """Check that no output lies among the hand-ins, and nothing else in the feedback folder."""
    for name in (*outputs, str(feedback)):
        if any(real_path(name).is_relative_to(real_path(source)) for source in sources):
            raise InputError(f"{name} would be among the hand-ins. Write it somewhere else.")
    for name in (*outputs, *sources):
        if real_path(name).is_relative_to(real_path(feedback)):
            raise InputError(
                f"{name} would be among the feedback. Give --feedback a folder of its own."
            )


def _mark_handins(assignment: Assignment, sources: Sequence[str], reveal: bool) -> ClassMarks:
    """Mark every file in these folders and zips, and return the class's marks."""
    marks = ClassMarks(assignment, reveal)
    with open_handins(sources) as handed_in, ProgressBar("marking") as bar:
        for source, files in handed_in.items():
            if not files and not any(handed_in.values()):
                raise InputError(f"{source} has no files in it.")
            for done, (file, folder) in enumerate(zip(files, own_folders(files), strict=True)):
                bar.show(file.path.name, done, len(files))
                marks.take(file, folder)
    marks.close()
    return marks


def _feedback_files(marks: ClassMarks, form: str) -> dict[str, bytes]:
    """Return each student's report, by the name of its file.

    With no roster an id is whatever a student typed, and may not do as a file's name.
    """
    files = {}
    taken: set[str] = set()
    for number, (id, student) in enumerate(marks.students.items(), 1):
        stem = id if is_file_name(id) and id.casefold() not in taken else f"(row {number})"
        taken.add(stem.casefold())
        text = document_text(student_feedback(student), form)
        files[stem + FORMAT_ENDINGS[form][0]] = text.encode(errors="backslashreplace")
    return files
