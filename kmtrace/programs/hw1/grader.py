"""Grading one HW1 program: building it, running every test, and explaining its failures."""

import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from kmtrace.errors import InputError
from kmtrace.framework.catalogue import Explanation
from kmtrace.programs.hw1.battery import Case, battery
from kmtrace.programs.hw1.diagnosis import first_difference
from kmtrace.programs.hw1.explaining import Outcome, explain
from kmtrace.programs.hw1.outputs import FLAGS, LAST_DIGIT, Listing, agree, read_listing
from kmtrace.programs.sandbox.blame import names_a_file_in, outside_cause
from kmtrace.programs.sandbox.commands import expanded, program_path
from kmtrace.programs.sandbox.confinement import Confinement
from kmtrace.programs.sandbox.process import KEPT_ERRORS, Finished, run_program
from kmtrace.tables.sources import decode

SECONDS = 5.0  # of processor time, for one run on a small input
RUNS_OF_TIME = 20  # time limits for all the tests together: enough for each to loop endlessly
BUILD_SECONDS = 60.0


@dataclass(frozen=True)
class Program:
    """How to build and run a student's program, with its time limit and its sandbox."""

    command: Sequence[str]
    build: Sequence[str] = ()
    seconds: float = SECONDS
    confinement: Confinement | None = None


@dataclass(frozen=True)
class Grade:
    """A program's result on each test, and the known mistakes that explain its failures."""

    outcomes: list[Outcome]
    explanations: list[Explanation] = field(default_factory=list)
    is_explained: bool = True  # or else the explanations give only some of what it printed

    @staticmethod
    def not_run(reason: str, errors: str = "") -> "Grade":
        """Return a grade in which no test has a score."""
        return Grade([Outcome(case, "not-run", reason, errors=errors) for case in battery()])

    @property
    def passed(self) -> int:
        """The number of tests that the program passed."""
        return sum(outcome.score == 1 for outcome in self.outcomes)

    @property
    def unscored(self) -> list[Outcome]:
        """The results of the tests that were not run, or could not be decided."""
        return [outcome for outcome in self.outcomes if outcome.score is None]

    @property
    def score(self) -> int | None:
        """The number of tests passed, or None if any has no score, as the sum may be too low."""
        return None if self.unscored else self.passed

    @property
    def is_right(self) -> bool:
        """Whether the program passed every test."""
        return self.passed == len(self.outcomes)

    @property
    def first_failure(self) -> Outcome | None:
        """The first test that the program is proved to fail."""
        return next((outcome for outcome in self.outcomes if outcome.score == 0), None)


def grade(program: Program, folder: Path, progress: Callable[[str], object]) -> Grade:
    """Build the program in a folder, run every HW1 test on it, and return its grade.

    `progress` is called with the name of each stage as it begins.
    """
    if program.build:
        progress("building")
        command = expanded(program.build, folder)
        built = run_program(command, folder, BUILD_SECONDS, program.confinement)
        if built.fault:
            return _not_built(built, folder)
    tester = _Tester(program, folder)
    outcomes = []
    for case in battery():
        progress(case.name)
        outcomes.append(tester.test(case))
    progress("trying the known mistakes")
    return Grade(outcomes, *explain(outcomes))


def _not_built(built: Finished, folder: Path) -> Grade:
    """Return the grade of a program whose build failed.

    Every test fails if the compiler points to the student's code. Otherwise no test has a score.
    """
    printed = built.output[-KEPT_ERRORS:].decode(errors="replace")
    errors = built.errors or printed
    if cause := outside_cause(replace(built, errors=f"{built.errors}\n{printed}")):
        return Grade.not_run(f"The program could not be built. {cause}", errors)
    if built.fault != "crash":
        return Grade.not_run(f"The build did not finish. {built.message}", errors)
    if not names_a_file_in(folder, f"{built.errors}\n{printed}"):
        reason = (
            "The build failed, but its messages point to no line of the program. "
            "Check the command given to --build."
        )
        return Grade.not_run(reason, errors)
    message = "The build failed, so every test counts as failed."
    return Grade([Outcome(case, "build-failed", message, errors=errors) for case in battery()])


@dataclass
class _Tester:
    """A runner of one program's tests, which keeps count of the time that they have used."""

    program: Program
    folder: Path
    seconds_used: float = 0.0

    def test(self, case: Case) -> Outcome:
        """Run the program on one test input with each of the flags, and return the outcome."""
        listings: list[Listing] = []
        for flag in FLAGS:
            result = self._run(case, flag)
            if isinstance(result, Listing):
                listings.append(result)
            elif result.score is None and (so_far := judge_outputs(case, listings)).score == 0:
                return so_far  # an earlier flag has already failed it
            else:
                return replace(result, listings=listings)
        return judge_outputs(case, listings)

    def _run(self, case: Case, flag: int) -> Listing | Outcome:
        """Run the program with one flag. Return its parsed output, or a failed Outcome."""
        program = self.program
        budget = RUNS_OF_TIME * program.seconds
        if self.seconds_used >= budget:
            reason = f"The earlier tests used up the {budget:g} s that all the tests share."
            return Outcome(case, "not-run", f"{reason} A larger --timeout allows more.", flag)
        limit = case.time_factor * program.seconds
        with TemporaryDirectory(prefix="kmtrace-", ignore_cleanup_errors=True) as inputs:
            command = [*program.command, *case.write(Path(inputs)), str(flag)]
            confinement = program.confinement and program.confinement.reading([Path(inputs)])
            ran = run_program(command, self.folder, limit, confinement)
        self.seconds_used += min(ran.seconds, limit)  # we may have been late in stopping it
        if cause := outside_cause(ran):
            runner = f"The program was run with {program_path(command[0], self.folder)}."
            return Outcome(case, "not-run", f"{cause} {runner}", flag, ran.errors)
        if ran.fault:
            return Outcome(case, ran.fault, _fault_message(ran), flag, ran.errors)
        try:
            width = case.problem.trace.start.points.dimensions
            return read_listing(decode(ran.output, "the output"), flag, width, "the output")
        except InputError as error:
            return Outcome(case, "unreadable", str(error), flag, ran.errors)


def _fault_message(ran: Finished) -> str:
    """Return a sentence that says how a run went wrong, with the meaning of any signal."""
    if ran.status is None:
        return ran.message
    if ran.status < 0:
        return f"It crashed with signal {-ran.status} ({signal.strsignal(-ran.status)})."
    return f"It ended with an error (exit status {ran.status})."


def judge_outputs(case: Case, listings: list[Listing]) -> Outcome:
    """Return a test's outcome, passed or wrong, by comparing the outputs with the right ones."""
    wrong = [seen for seen in listings if not agree([seen], case.problem.printed, LAST_DIGIT)]
    if not wrong:
        return Outcome(case, "passed", listings=listings)
    message = first_difference(case.problem, wrong[-1:], []).message
    return Outcome(case, "wrong", message, wrong[-1].flag, listings=listings)
