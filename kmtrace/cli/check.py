"""`kmtrace check`, which marks an answer sheet or a class's sheets, or writes a blank one."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from kmtrace.classroom.assignment.folder import ClassFolder
from kmtrace.classroom.handins.files import files_at
from kmtrace.classroom.reports.gradescope import left_for_a_person
from kmtrace.classroom.reports.gradescope_sheet import (
    METADATA,
    Account,
    read_accounts,
    refuse_anothers_sheet,
    sheet_results,
    students_of,
)
from kmtrace.classroom.sheets import Assignment, ClassMarks
from kmtrace.cli.classwork import ClassOptions, class_options
from kmtrace.cli.exercises import open_exercise, swap_options
from kmtrace.cli.messages import tell
from kmtrace.cli.output import Output, document_text, output_options, write_text
from kmtrace.cli.progress import ProgressBar
from kmtrace.cli.reading import refuse_two_stdins
from kmtrace.coursework import Exercise, bundled_exercises
from kmtrace.coursework.exercise import blaming
from kmtrace.coursework.sheets.asked import asking_only
from kmtrace.coursework.sheets.report import Report
from kmtrace.coursework.sheets.template import answer_key, template
from kmtrace.errors import InputError
from kmtrace.files import write_originals
from kmtrace.framework.status import Status
from kmtrace.render.json import json_text
from kmtrace.tables import ReadOptions
from kmtrace.words import quoted

EXIT_STATUS = {Status.RIGHT: 0, Status.UNREADABLE: 2}  # and otherwise 1


@click.command("check")
@click.argument("name", metavar="EXERCISE")
@click.argument("answers", required=False)
@click.option("--template", "is_template", is_flag=True, help="Write the sheet to fill in.")
@click.option("--reveal", is_flag=True, help="Show the right values. With --template: the key.")
@click.option("--asks", metavar="LIST", help="Mark only these, as in: clusters,centroids.")
@class_options("Mark every sheet in this folder or zip.")
@click.option("--prose-marks", metavar="TABLE", help="A --csv with your marks for prose questions.")
@output_options()
@swap_options
def command(
    name: str,
    answers: str | None,
    is_template: bool,
    reveal: bool,
    asks: str | None,
    classwork: ClassOptions,
    prose_marks: str | None,
    data: str | None,
    centroids: str | None,
    output: Output,
    reading: ReadOptions,
) -> None:
    """Mark an exercise that was worked by hand.

    EXERCISE is a file, a bundled name, a saved trace, or the folder that `kmtrace assign` wrote.
    ANSWERS is a filled-in sheet, or - for standard input. After a wrong step, later steps are
    marked against your own values. The exit status is 1 until all is right.

    \b
    Examples:
      kmtrace check hw1-cities --template -o cities.answers
      kmtrace check hw1-cities cities.answers
      kmtrace assign quiz.toml --roster roster.csv -o week5
      kmtrace check week5 --each week5/keys --csv marks.csv
    """
    modes = [is_template, answers is not None, bool(classwork.each)]
    if modes.count(True) != 1:
        raise InputError("Give one of: a sheet to mark, --each for a class's, or --template.")
    if is_template and (classwork.feedback or classwork.gradebook or classwork.gradescope):
        raise InputError("--feedback and --gradebook go with --each, --gradescope with a sheet.")
    if prose_marks and not classwork.each:
        raise InputError("--prose-marks holds the marks of a class. Give --each too.")
    refuse_two_stdins(answers, data, centroids)
    folder = ClassFolder(Path(name))
    if folder.record_file.is_file() or (folder.path.is_dir() and name not in bundled_exercises()):
        if is_template or data or centroids or asks is not None:
            raise InputError(f"{name} is a folder. Name one exercise file for this.")
        assignment = folder.assignment()
        home = folder.path
        files = [str(folder.record_file)]
    else:
        exercise = open_exercise(name, data, centroids, reading)
        if asks is not None:
            with blaming("--asks"):
                exercise = asking_only(exercise, asks)
        if is_template:
            _write_sheet(exercise, reveal, output)
            return
        assignment = Assignment(lambda id: exercise)
        home = Path()
        files = list(exercise.files)

    inputs = [answers, prose_marks, *files]
    output.check(*inputs)
    classwork.check(output.path, inputs)
    if classwork.each:
        from kmtrace.cli.check_class import check_class  # one sheet need not wait for it

        is_right = check_class(assignment, classwork, home, reveal, output, prose_marks)
        click.get_current_context().exit(0 if is_right else 1)
    if classwork.gradescope:
        report = _check_for_gradescope(assignment, str(answers), reveal, classwork.gradescope)
    else:
        report = _check_one(assignment, str(answers), reveal)
    output.show(report.document(), report.to_dict)
    click.get_current_context().exit(EXIT_STATUS.get(report.status, 1))


def _check_one(
    assignment: Assignment, answers: str, reveal: bool, accounts: Sequence[Account] | None = None
) -> Report:
    """Mark one student's sheet. `answers` may be a folder that holds it, as Gradescope's does."""
    if answers != "-" and not os.path.exists(answers):  # noqa: PTH110
        raise InputError(
            f"There is no file {quoted(answers, 200)}. --template writes one to fill in."
        )
    senders = [] if accounts is None else students_of(accounts, assignment)
    marks = ClassMarks(assignment, reveal)
    with ProgressBar("marking"):
        for file in files_at(answers):
            marks.take(file, senders=senders)
    if accounts is not None:
        for line in marks.student_lines:
            refuse_anothers_sheet(line, accounts, assignment)
    return marks.only_report()


def _check_for_gradescope(
    assignment: Assignment, answers: str, reveal: bool, results: str
) -> Report:
    """Mark one sheet, and write Gradescope's JSON to `results`, even if it cannot be marked."""
    try:
        accounts = read_accounts([Path(results).parent, *filter(Path.is_dir, [Path(answers)])])
        if accounts is None:
            tell(f"There is no {METADATA}, so the sheet is not compared with an account.")
        report = _check_one(assignment, answers, reveal, accounts)
    except InputError as error:  # the student sees it at once, and can hand in again
        write_text(json_text(left_for_a_person(f"Not marked. {error}")), results)
        raise
    write_text(json_text(sheet_results(report, partial(document_text, form="text"))), results)
    return report


def _write_sheet(exercise: Exercise, is_filled: bool, output: Output) -> None:
    """Write the exercise's blank answer sheet or, if `is_filled`, its answer key."""
    output.check(*exercise.files, text_endings=(".answers", ".txt"))
    if output.format not in ("text", "json"):
        raise InputError("A sheet is plain text. To print the questions, use solve --questions.")
    with ProgressBar("working the exercise"):
        text = answer_key(exercise) if is_filled else template(exercise)
    if output.format == "json":
        output.show((), lambda: {"sheet": text})
    elif output.path:
        write_originals({Path(output.path): text.encode(errors="backslashreplace")})
    else:
        write_text(text, None)
