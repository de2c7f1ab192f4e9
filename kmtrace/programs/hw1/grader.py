"""One program against the battery."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from kmtrace.errors import InputError
from kmtrace.framework.catalogue import Explanation
from kmtrace.programs.hw1.battery import Probe, battery
from kmtrace.programs.hw1.diagnosis import first_difference
from kmtrace.programs.hw1.explaining import Outcome, explain
from kmtrace.programs.hw1.outputs import FLAGS, LAST_DIGIT, Listing, agree, read_listing
from kmtrace.programs.sandbox.blame import names_a_file_in, outside_cause
from kmtrace.programs.sandbox.commands import expanded, program_path
from kmtrace.programs.sandbox.confinement import Confinement
from kmtrace.programs.sandbox.process import KEPT_ERRORS, Finished, run_program
from kmtrace.tables.sources import decode

SECONDS = 5.0  # of processor time, for one run on a small input
RUNS_OF_TIME = 20  # for the whole battery: enough to see an endless loop in every test
BUILD_SECONDS = 60.0


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    build: Sequence[str] = ()
    seconds: float = SECONDS
    confinement: Confinement | None = None


@dataclass(frozen=True)
class Grade:
    outcomes: list[Outcome]
    explanations: list[Explanation] = field(default_factory=list)
    is_explained: bool = True  # or else the explanations give only some of what it printed

    @staticmethod
    def not_run(reason: str, errors: str = "") -> "Grade":
        """Return a grade in which no test has a score."""
        return Grade([Outcome(case, "not-run", reason, errors=errors) for case in battery()])

    @property
    def passed(self) -> int:
        return sum(outcome.score == 1 for outcome in self.outcomes)

    @property
    def unscored(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.score is None]

    @property
    def score(self) -> int | None:
        """The mark. There is none unless every test has a score, since any sum could be too low."""
        return None if self.unscored else self.passed

    @property
    def is_right(self) -> bool:
        return self.passed == len(self.outcomes)

    @property
    def first_failure(self) -> Outcome | None:
        """The first test that the program is proved to fail."""
        return next((outcome for outcome in self.outcomes if outcome.score == 0), None)


def grade(program: Program, folder: Path, progress: Callable[[str], object]) -> Grade:
    if program.build:
        progress("building")
        command = expanded(program.build, folder)
        built = run_program(command, folder, BUILD_SECONDS, program.confinement)
        if built.fault:
            return _not_built(built, folder)
    tester, outcomes = _Tester(program, folder), []
    for case in battery():
        progress(case.name)
        outcomes.append(tester.test(case))
    progress("trying the known mistakes")
    return Grade(outcomes, *explain(outcomes))


def _not_built(built: Finished, folder: Path) -> Grade:
    """Fail every test if the compiler faults the student's code. Otherwise none has a score."""
    printed = built.output[-KEPT_ERRORS:].decode(errors="replace")
    said = built.errors or printed
    if cause := outside_cause(replace(built, errors=f"{built.errors}\n{printed}")):
        return Grade.not_run(f"It could not be built. {cause}", said)
    if built.fault != "crash":
        return Grade.not_run(f"The build did not finish. {built.message}", said)
    if not names_a_file_in(folder, f"{built.errors}\n{printed}"):
        doubt = "The build failed, but at no line of the program, so --build may be at fault."
        return Grade.not_run(f"{doubt} {built.message}", said)
    message = f"The build failed. {built.message}"
    return Grade([Outcome(case, "build-failed", message, errors=said) for case in battery()])


@dataclass
class _Tester:
    """Runs one program's tests, and keeps count of the time that they have used."""

    program: Program
    folder: Path
    seconds_used: float = 0.0

    def test(self, case: Probe) -> Outcome:
        listings: list[Listing] = []
        for flag in FLAGS:
            result = self._run(case, flag)
            if isinstance(result, Listing):
                listings.append(result)
            elif result.score is None and (so_far := judged(case, listings)).score == 0:
                return so_far  # an earlier flag has already failed it
            else:
                return replace(result, listings=listings)
        return judged(case, listings)

    def _run(self, case: Probe, flag: int) -> Listing | Outcome:
        """Return what it prints for one flag, or the reason that there is nothing to compare."""
        program, budget = self.program, RUNS_OF_TIME * self.program.seconds
        if self.seconds_used >= budget:
            reason = f"The {budget:g} s for all the tests were used up."
            return Outcome(case, "not-run", f"{reason} A larger --timeout gives more.", flag)
        limit = case.patience * program.seconds
        with TemporaryDirectory(prefix="kmtrace-", ignore_cleanup_errors=True) as inputs:
            command = [*program.command, *case.write(Path(inputs)), str(flag)]
            confinement = program.confinement and program.confinement.reading([Path(inputs)])
            ran = run_program(command, self.folder, limit, confinement)
        self.seconds_used += min(ran.seconds, limit)  # we may have been late in stopping it
        if cause := outside_cause(ran):
            runner = f"It was run by {program_path(command[0], self.folder)}."
            return Outcome(case, "not-run", f"{cause} {runner}", flag, ran.errors)
        if ran.fault:
            return Outcome(case, ran.fault, ran.message, flag, ran.errors)
        try:
            width = case.problem.trace.start.points.dimensions
            return read_listing(decode(ran.output, "its output"), flag, width, "its output")
        except InputError as error:
            return Outcome(case, "unreadable", str(error), flag, ran.errors)


def judged(case: Probe, listings: list[Listing]) -> Outcome:
    wrong = [seen for seen in listings if not agree([seen], case.problem.printed, LAST_DIGIT)]
    if not wrong:
        return Outcome(case, "passed", listings=listings)
    message = first_difference(case.problem, wrong[-1:], []).message
    return Outcome(case, "wrong", message, wrong[-1].flag, listings=listings)
