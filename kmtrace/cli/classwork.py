"""What `check`, `grade` and `debug` share: --each, --csv, --gradescope, and a class's loop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import click

from kmtrace.classroom.handins.files import open_handins
from kmtrace.classroom.handins.program_files import ProgramFiles, copy_of
from kmtrace.classroom.handins.submissions import by_submission
from kmtrace.classroom.reports.marks_file import MarksFile
from kmtrace.cli.destinations import check_destination
from kmtrace.cli.messages import tell
from kmtrace.cli.options import Command, bundle
from kmtrace.cli.progress import ProgressBar
from kmtrace.errors import InputError
from kmtrace.files import real_path
from kmtrace.overwriting import refuse_overwriting, refuse_replacing, refuse_replacing_by_result
from kmtrace.words import listing

Result = TypeVar("Result")


@dataclass(frozen=True)
class ClassOptions:
    """The options --each, --csv and --gradescope of a command that gives marks."""

    each: tuple[str, ...]  # folders and zips
    csv: str | None
    gradescope: str | None
    command: list[str] = field(default_factory=list)  # the words that build and run a program

    def check(self, output: str | None, inputs: Sequence[str | None]) -> None:
        """Check that the options go together, and that their files would replace nobody's work."""
        if self.csv and not self.each:
            raise InputError("--csv holds the marks of a class. Give --each too.")
        if self.gradescope and self.each:
            raise InputError("Gradescope's results are for one submission. Leave out --each.")
        refuse_overwriting([output, self.csv, self.gradescope], [*self.each, *inputs])
        check_destination(self.csv, "The marks", [".csv"])
        check_destination(self.gradescope, "Gradescope's results", [".json"])
        for name in filter(None, [self.csv, self.gradescope]):
            refuse_replacing(Path(name), by_marks=True)
        if output and (self.each or self.command):
            refuse_replacing_by_result(Path(output))

    def check_beside_program(self, output: str | None, words: Sequence[str]) -> None:
        """Check the options as `check` does, and that no output lies inside a submission.

        `words` build and run the program. They are kept in `command`, since they also show where
        the program is in a submission.
        """
        self.command[:] = words
        for name in filter(None, [output, self.csv, self.gradescope]):
            if any(real_path(source) in real_path(name).parent.parents for source in self.each):
                raise InputError(f"{name} is inside a submission. Write it somewhere else.")
        self.check(output, words)

    def private_places(self) -> list[str]:
        """Return the hand-ins and the file of marks, which a student's program must not see."""
        return [name for name in (*self.each, self.csv) if name]


def each_submission(
    classwork: ClassOptions,
    judge: Callable[[Path, Callable[[str], object]], Result],
    not_run: Callable[[str], Result],
    in_words: Callable[[Result], str],
    csv_text: Callable[[dict[str, Result]], str],
    lone_endings: Sequence[str] = (),
) -> tuple[dict[str, Result], str]:
    """Call `judge` on a copy of each submission of a class, saving the CSV after each one.

    Return the results by name, and the reason if the marks could not go into the named file.
    `not_run` makes the result for a submission that cannot be judged. A loose file with one of the
    `lone_endings` is a submission by itself.
    """
    results = dict[str, Result]()
    marks_file = MarksFile(classwork.csv) if classwork.csv else None
    program = ProgramFiles(classwork.command, lone_endings)
    with open_handins(classwork.each) as handed_in:
        submissions, loose = by_submission(handed_in, program)
        if loose:
            tell(f"Not graded, since a submission is a folder: {listing(loose)}.")
        try:
            for number, (name, files) in enumerate(submissions.items(), 1):
                place = f"{number} of {len(submissions)}"
                try:
                    with copy_of(files, program) as folder, ProgressBar(place) as bar:
                        results[name] = judge(folder, bar.show)
                except (InputError, OSError) as error:
                    results[name] = not_run(f"It could not be graded: {error}")
                if marks_file:  # after each one, so that an interruption loses nothing
                    marks_file.save(csv_text(results), is_complete=number == len(submissions))
                tell(f"{place}: {name} {in_words(results[name])}.")
        except KeyboardInterrupt:
            if marks_file and marks_file.latest:
                tell(f"Stopped. The marks so far are in {marks_file.latest}.")
            raise
    return results, marks_file.fault if marks_file else ""


def class_options(each: str) -> Callable[[Command], Command]:
    """Return a decorator that adds --each, --csv and --gradescope, as a command's `classwork`.

    `each` is the help of --each.
    """
    options = [
        click.option("--each", metavar="HANDINS", multiple=True, help=f"{each} Repeatable."),
        click.option("--csv", metavar="FILE", help="With --each: write the marks here."),
        click.option("--gradescope", metavar="FILE", help="Write Gradescope's results.json here."),
    ]
    return bundle(options, ClassOptions, "classwork")
