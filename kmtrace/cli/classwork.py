"""The options that `check`, `grade` and `debug` share, such as --each, --csv and --gradebook."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path

import click

from kmtrace.cli.destinations import check_destination
from kmtrace.cli.options import Command, bundle
from kmtrace.errors import InputError
from kmtrace.files import real_path
from kmtrace.overwriting import refuse_overwriting, refuse_replacing, refuse_replacing_by_result


@dataclass(frozen=True)
class ClassOptions:
    """The options of a command that gives marks: where the work is, and where the marks go."""

    each: tuple[str, ...]  # folders and zips
    csv: str | None
    gradescope: str | None
    command: list[str] = field(default_factory=list)  # the words that build and run a program
    feedback: str | None = None  # a folder or a zip
    gradebook: str | None = None
    column: str | None = None
    out_of: float | None = None

    def check(self, output: str | None, inputs: Sequence[str | None]) -> None:
        """Check that the options go together, and that their files would replace nobody's work."""
        self._check_together()
        outputs = [output, self.csv, self.gradescope, self.feedback]
        refuse_overwriting(outputs, [*self.each, self.gradebook, *inputs])
        check_destination(self.csv, "The marks", [".csv"])
        check_destination(self.gradescope, "Gradescope's results", [".json"])
        for name in filter(None, [self.csv, self.gradescope]):
            refuse_replacing(Path(name), by_marks=True)
        if output and (self.each or self.command):
            refuse_replacing_by_result(Path(output))

    def _check_together(self) -> None:
        """Raise InputError if an option lacks one that it needs, or has one that it excludes."""
        if self.csv and not self.each:
            raise InputError("--csv holds the marks of a class. Give --each too.")
        if (self.feedback or self.gradebook) and not self.each:
            raise InputError("--feedback and --gradebook are for a class. Give --each too.")
        if self.gradescope and self.each:
            raise InputError("Gradescope's results are for one submission. Leave out --each.")
        if self.gradebook and not self.csv:
            raise InputError("The marks go into a copy of the gradebook. Name the copy with --csv.")
        if not self.gradebook and (self.column, self.out_of) != (None, None):
            raise InputError("--column and --out-of describe a gradebook. Give --gradebook too.")
        if self.out_of is not None and not (isfinite(self.out_of) and self.out_of > 0):
            raise InputError("--out-of is a number of points, above 0.")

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

    def refuse_among_handins(self, *outputs: str | Path | None) -> None:
        """Raise InputError if one of these outputs would lie in a folder of --each."""
        for name in filter(None, outputs):
            if any(real_path(name).is_relative_to(real_path(source)) for source in self.each):
                raise InputError(f"{name} would be among the hand-ins. Write it somewhere else.")

    def private_places(self) -> list[str]:
        """Return the hand-ins, marks and feedback, which a student's program must not see."""
        return [name for name in (*self.each, self.csv, self.gradebook, self.feedback) if name]


def class_options(each: str) -> Callable[[Command], Command]:
    """Return a decorator that adds --each, --csv and the like, as a command's `classwork`.

    `each` is the help of --each.
    """
    options = [
        click.option("--each", metavar="HANDINS", multiple=True, help=f"{each} Repeatable."),
        click.option("--csv", metavar="FILE", help="With --each: write the marks here."),
        click.option(
            "--gradebook", metavar="EXPORT", help="Make --csv a copy of this Canvas or Moodle CSV."
        ),
        click.option("--column", metavar="HEADING", help="The gradebook's column for the marks."),
        click.option(
            "--out-of", type=float, metavar="POINTS", help="Its maximum, if the export has none."
        ),
        click.option(
            "--feedback",
            metavar="PLACE",
            help="A folder for each one's report, or a .zip to upload.",
        ),
        click.option("--gradescope", metavar="FILE", help="Write Gradescope's results.json here."),
    ]
    return bundle(options, ClassOptions, "classwork")
