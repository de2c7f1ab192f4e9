"""The options that every command which gives marks shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar

import click

from kmtrace.classroom.handins import open_handins
from kmtrace.classroom.marks_file import MarksFile, is_roster
from kmtrace.classroom.submissions import by_submission, copy_of
from kmtrace.cli.destinations import FORMAT_ENDINGS, check_destination, ending
from kmtrace.cli.messages import tell
from kmtrace.cli.options import Command, bundle
from kmtrace.cli.progress import ProgressBar
from kmtrace.errors import InputError
from kmtrace.files import has_content, real_path, refuse_overwriting
from kmtrace.words import listing

Result = TypeVar("Result")
REPORT_ENDINGS = (*chain(*FORMAT_ENDINGS.values()), ".csv", ".log")


@dataclass(frozen=True)
class ClassOptions:
    each: str | None
    csv: str | None
    gradescope: str | None

    def check(self, output: str | None, inputs: Sequence[str | None]) -> None:
        """Refuse now what would otherwise fail, or do harm, after the work."""
        if self.csv and not self.each:
            raise InputError("--csv holds the marks of a class. Give --each too.")
        if self.gradescope and self.each:
            raise InputError("Gradescope's results are for one submission. Leave out --each.")
        refuse_overwriting([output, self.csv, self.gradescope], [self.each, *inputs])
        if self.csv and has_content(self.csv) and is_roster(self.csv):
            raise InputError(f"{self.csv} is a roster or a gradebook. Pick another name.")
        check_destination(self.csv, "The marks", [".csv"])
        check_destination(self.gradescope, "Gradescope's results", [".json"])

    def check_beside_program(self, output: str | None, words: Sequence[str]) -> None:
        """Like `check`, where a program is built and run in this folder by these words.

        A build may read any file in its folder, so there only an old report may be replaced.
        """
        refuse_overwriting([output, self.csv, self.gradescope], words)
        for name in filter(None, [output, self.csv, self.gradescope]):
            path = real_path(name)
            if self.each and real_path(self.each) in path.parent.parents:
                raise InputError(f"{name} is inside a submission. Write it somewhere else.")
            is_report = ending(path.name) in REPORT_ENDINGS
            if has_content(name) and path.is_relative_to(real_path(".")) and not is_report:
                raise InputError(
                    f"Writing {name} may overwrite a part of the program. Pick another name."
                )
        self.check(output, [])

    def private_places(self) -> list[str]:
        """Return the hand-ins and the file of marks, which a student's program must not see."""
        return [name for name in (self.each, self.csv) if name]


def each_submission(
    classwork: ClassOptions,
    judge: Callable[[Path, Callable[[str], object]], Result],
    not_run: Callable[[str], Result],
    in_words: Callable[[Result], str],
    csv_text: Callable[[dict[str, Result]], str],
    lone_endings: Sequence[str] = (),
) -> tuple[dict[str, Result], str]:
    """Judge each in a copy of it. Also returns any reason that the marks are not in their file.

    A loose file with one of the `lone_endings` is a submission by itself.
    """
    source, results = Path(str(classwork.each)), dict[str, Result]()
    marks_file = MarksFile(classwork.csv) if classwork.csv else None
    with open_handins(source) as handed_in:
        submissions, loose = by_submission(handed_in, source, lone_endings)
        if loose:
            tell(f"Not graded, since a submission is a folder: {listing(loose)}.")
        for number, (name, files) in enumerate(submissions.items(), 1):
            place = f"{number} of {len(submissions)}"
            try:
                with copy_of(files) as folder, ProgressBar(place) as bar:
                    results[name] = judge(folder, bar.show)
            except (InputError, OSError) as error:
                results[name] = not_run(f"It could not be graded: {error}")
            if marks_file:  # after each one, so that an interruption loses nothing
                marks_file.save(csv_text(results))
            tell(f"{place}: {name} {in_words(results[name])}.")
    return results, marks_file.fault if marks_file else ""


def class_options(each: str) -> Callable[[Command], Command]:
    """Gives a command its `classwork`. `each` is the help of --each."""
    options = [
        click.option("--each", metavar="HANDINS", help=each),
        click.option("--csv", metavar="FILE", help="With --each: write the marks here."),
        click.option("--gradescope", metavar="FILE", help="Write Gradescope's results.json here."),
    ]
    return bundle(options, ClassOptions, "classwork")
