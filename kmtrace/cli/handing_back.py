"""What `check`, `grade` and `debug` write for a class: its marks, feedback and summary."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from kmtrace.classroom.gradebook.column import choose_column
from kmtrace.classroom.gradebook.entering import Gradebook
from kmtrace.classroom.gradebook.export import read_export
from kmtrace.classroom.marks import Mark
from kmtrace.classroom.reports.feedback_folder import FeedbackFolder
from kmtrace.classroom.reports.feedback_zip import FeedbackZip
from kmtrace.classroom.reports.marks_file import MarksFile, without_scratch_names
from kmtrace.classroom.roster import Accounts, Roster
from kmtrace.cli.classwork import ClassOptions
from kmtrace.cli.destinations import FORMAT_ENDINGS, ending
from kmtrace.cli.messages import tell
from kmtrace.cli.output import Output, document_text
from kmtrace.engine.trace import Json
from kmtrace.errors import InputError
from kmtrace.explain.document import Section
from kmtrace.files import real_path


class HandBack:
    """The outputs of one marking of a class. Make it first, since that checks them all.

    `usual_feedback` is the folder for the reports if --feedback names none. `roster` and `accounts`
    are the class's, if it has any.
    """

    def __init__(
        self,
        classwork: ClassOptions,
        output: Output,
        usual_feedback: FeedbackFolder | None = None,
        roster: Roster | None = None,
        accounts: Accounts | None = None,
    ) -> None:
        self._output = output
        self._form = "text" if output.format == "json" else output.format
        self._feedback = _feedback_at(classwork.feedback, usual_feedback)
        if self._feedback:
            classwork.refuse_among_handins(self._feedback.path)
            others = [classwork.csv, classwork.gradebook, output.path, *classwork.each]
            _refuse_among_feedback(self._feedback.path, others)
            self._feedback.check()
        self.gradebook = None
        if classwork.gradebook:
            export = read_export(classwork.gradebook)
            column = choose_column(export, classwork.column, classwork.out_of)
            self.gradebook = Gradebook(export, column, roster or {}, accounts or {})
        self.marks_file = MarksFile(classwork.csv) if classwork.csv else None

    def expect(self, marks: Sequence[Mark]) -> None:
        """Check, before the marking, that the gradebook has a row for some of these students."""
        if self.gradebook:
            self.gradebook.refuse_another_class(marks)

    def report(self, document: Callable[[], Iterable[Section]]) -> bytes:
        """Return one student's report in the summary's format, or b'' if no feedback is wanted."""
        text = document_text(document(), self._form) if self._feedback else ""
        return without_scratch_names(text).encode(errors="backslashreplace")

    def save_marks(self, marks: Iterable[Mark], csv_text: str, is_complete: bool = True) -> None:
        """Write the file of --csv: the gradebook's copy, or else the command's own `csv_text`."""
        if self.marks_file and self.gradebook:
            content = self.gradebook.filled_in(self.gradebook.enter(marks))
            self.marks_file.save_gradebook(content, is_complete)
        elif self.marks_file:
            self.marks_file.save(csv_text, is_complete)

    def finish(
        self,
        reports: Mapping[Mark, bytes],
        csv_text: str,
        summary: Iterable[Section],
        json: Callable[[], Json],
    ) -> bool:
        """Write everything, given each mark with its report.

        Return whether the gradebook, if there is one, took every mark and lacks none.
        """
        feedback = self._feedback
        addressed = {self._addressed(mark): report for mark, report in reports.items()}
        files = feedback.named(addressed, FORMAT_ENDINGS[self._form][0]) if feedback else {}
        # In this order, a run that is cut short leaves no feedback that contradicts the CSV.
        try:
            if feedback:
                feedback.clear_for(files)
        except InputError as error:
            self.save_marks(reports, csv_text, is_complete=False)
            if self.marks_file:
                raise InputError(f"{error} The marks are in {self.marks_file.latest}.") from error
            raise
        self.save_marks(reports, csv_text)
        if feedback:
            feedback.write(files)

        if entries := self.gradebook and self.gradebook.enter(reports):
            more = {"gradebook": entries.to_dict()}
            self._output.show(chain(summary, entries.document()), lambda: json() | more)
        else:
            self._output.show(summary, json)
        if feedback:
            tell(feedback.in_words(files))
        if self.marks_file and self.marks_file.fault:
            raise InputError(self.marks_file.fault)
        if self.marks_file and self.gradebook:
            tell(f"Upload {self.marks_file.latest} as {self.gradebook.export.layout}.")
        return not (entries and entries.left)

    def _addressed(self, mark: Mark) -> Mark:
        """Return the mark, without its sender if a report in that name might reach someone else."""
        is_stranger = self.gradebook and self.gradebook.students.is_stranger(mark.sender)
        return replace(mark, sender=None) if is_stranger else mark


def _feedback_at(
    name: str | None, usual: FeedbackFolder | None
) -> FeedbackFolder | FeedbackZip | None:
    """Return the zip or the folder that --feedback names, or else the usual folder."""
    if not name or (usual and Path(name) == usual.path):
        return usual
    return FeedbackZip(Path(name)) if ending(name) == ".zip" else FeedbackFolder(Path(name))


def _refuse_among_feedback(feedback: Path, others: Sequence[str | None]) -> None:
    """Raise InputError if one of these other files or folders would lie in the feedback's."""
    for name in filter(None, others):
        if real_path(name).is_relative_to(real_path(feedback)):
            raise InputError(
                f"{name} would be among the feedback. Give --feedback a folder of its own."
            )
