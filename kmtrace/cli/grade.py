"""`kmtrace grade`, which runs tests on a student's k-means program, or on a whole class's."""

import shutil
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import click

from kmtrace.classroom.reports.grade import class_document, class_json, gradescope_json, marks_csv
from kmtrace.cli.class_programs import Judging, each_submission
from kmtrace.cli.classwork import ClassOptions, class_options
from kmtrace.cli.confining import (
    UNCONFINED,
    confinement_for,
    folder_to_run_in,
    unmarked_until_judged,
)
from kmtrace.cli.output import Output, output_options, write_text
from kmtrace.cli.progress import ProgressBar
from kmtrace.errors import InputError
from kmtrace.explain.document import Section, Table, cells
from kmtrace.programs.hw1.battery import battery
from kmtrace.programs.hw1.grader import RUNS_OF_TIME, SECONDS, Grade, Program, grade
from kmtrace.programs.hw1.reports import grade_document, grade_json
from kmtrace.programs.sandbox.commands import expanded, join_command, split_command
from kmtrace.render.json import json_text
from kmtrace.words import quoted


@click.command("grade", context_settings={"allow_interspersed_args": False})
@click.argument("words", metavar="-- COMMAND...", nargs=-1)
@class_options("Grade each submission in this folder or zip, confined.")
@UNCONFINED
@click.option("--build", metavar="COMMAND", help='Run this first, such as "javac *.java".')
@click.option(
    "--timeout",
    type=click.FloatRange(0.01, 3600),
    default=SECONDS,
    metavar="SECONDS",
    help=f"Processor time for one run (default {SECONDS:g}). The large test gets 4 times that, "
    f"and all tests {RUNS_OF_TIME} times.",
)
@click.option("--list", "only_list", is_flag=True, help="List the tests, and run nothing.")
@output_options()
def command(
    words: tuple[str, ...],
    classwork: ClassOptions,
    unconfined: bool,
    build: str | None,
    timeout: float,
    only_list: bool,
    output: Output,
) -> None:
    """Test a program for HW1, and name its mistakes.

    COMMAND is run without a shell, with DATA CENTROIDS THRESHOLD FLAG added. With --each or
    --gradescope it is confined to its own copy; otherwise it runs with your rights.

    \b
    Examples:
      kmtrace grade --list
      kmtrace grade --build "javac HW1.java" -- java HW1
      kmtrace grade --each handins --build "javac *.java" --csv marks.csv -- java HW1
    """
    if only_list:
        _list_tests(output)
        return
    program = _program(words, build, timeout)
    classwork.check_beside_program(output.path, [*words, *expanded(program.build, Path())])
    output.check()
    with unmarked_until_judged(classwork.gradescope):
        _refuse_missing_commands(program)
        confinement = confinement_for(classwork, unconfined, output.path)
        if confinement:
            confinement = confinement.running(program.command).running(program.build)
        program = replace(program, confinement=confinement)
        if classwork.each:
            grades = _grade_each(program, classwork, output)
        else:
            grades = [_grade_one(program, classwork.gradescope)]
    if not classwork.each:
        _show_one(program, grades[0], output)
    is_right = all(result.is_right for result in grades)
    click.get_current_context().exit(0 if is_right else 1)


def _list_tests(output: Output) -> None:
    """Write the table of the tests that `grade` runs, for --list."""
    output.check()
    tests = [{"name": c.name, "input": c.purpose, "threshold": c.threshold} for c in battery()]
    table = Table("", cells(*tests[0]), [cells(*test.values()) for test in tests])
    section = Section("The tests", "Each is run with the flags 1, 2 and 3.", [table])
    output.show([section], lambda: {"tests": tests})


def _program(words: tuple[str, ...], build: str | None, seconds: float) -> Program:
    """Return the program to grade, from its command's words, --build and the time limit."""
    if not words:
        raise InputError("Say how to run the program, as in: kmtrace grade -- java HW1")
    try:
        building = split_command(build or "")
    except ValueError as error:
        raise InputError(f"Cannot read --build: {str(error).lower()}.") from error
    return Program(words, building, seconds)


def _refuse_missing_commands(program: Program) -> None:
    """Raise InputError if a command that builds or runs the program is not on the PATH."""
    for name in (program.command[0], *program.build[:1]):
        if Path(name).name == name and not shutil.which(name):
            raise InputError(f"There is no command {quoted(name)} on the PATH. {_advice_on(name)}")


def _advice_on(missing: str) -> str:
    """Return a sentence that suggests what to type in place of a command that was not found."""
    if " " in missing:
        return "Leave out the quotes around it."
    if missing.endswith(".py"):
        return f"To run a Python file, write: python3 {missing}"
    return f"Check that it is installed. For a file in this folder, write ./{missing}"


def _grade_one(program: Program, gradescope: str | None) -> Grade:
    """Grade the program in the current folder, and write any results for Gradescope."""
    with (
        folder_to_run_in(Path(), gradescope, program.confinement) as folder,
        ProgressBar("grading") as bar,
    ):
        result = grade(program, folder, bar.show)
    if result.outcomes[0].status == "not-started":
        raise InputError(result.outcomes[0].message)
    if gradescope:
        write_text(json_text(gradescope_json(result)), gradescope)
    return result


def _show_one(program: Program, result: Grade, output: Output) -> None:
    """Write one program's grade, with a command that repeats its first failed test.

    That test's input files are left in a temporary folder.
    """
    failure = result.first_failure
    repeat = None
    if failure and failure.status != "build-failed":
        arguments = failure.case.write(Path(mkdtemp(prefix="kmtrace-")))
        repeat = join_command([*program.command, *arguments, str(failure.flag)])
    output.show(grade_document(result, repeat), lambda: grade_json(result, repeat))


def _in_short(result: Grade) -> str:
    """Return a grade in a few words, such as 'passed 9 of 12' or 'has no mark'."""
    return "has no mark" if result.unscored else f"passed {result.score} of {len(result.outcomes)}"


def _share(result: Grade) -> Fraction | None:
    """Return the share of the tests that a program passed, or None if it has no mark."""
    return None if result.score is None else Fraction(result.score, len(result.outcomes))


def _grade_each(program: Program, classwork: ClassOptions, output: Output) -> list[Grade]:
    """Grade every submission of a class, write the summary, and return the grades."""
    judging = Judging(
        judge=partial(grade, program),
        not_run=Grade.not_run,
        in_words=_in_short,
        share=_share,
        feedback=partial(grade_document, repeat=None),
        csv_text=marks_csv,
        summary=class_document,
        json=class_json,
    )
    return list(each_submission(classwork, judging, output).values())
