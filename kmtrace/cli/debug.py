"""`kmtrace debug`, which finds the edit that fixes a student's own Python code."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import click

from kmtrace.classroom.reports.debug import SCORES, verdicts_csv, verdicts_document, verdicts_json
from kmtrace.classroom.reports.gradescope import gradescope_results, gradescope_test
from kmtrace.cli.class_programs import Judging, each_submission
from kmtrace.cli.classwork import ClassOptions, class_options
from kmtrace.cli.confining import (
    UNCONFINED,
    confinement_for,
    folder_to_run_in,
    unmarked_until_judged,
)
from kmtrace.cli.destinations import check_destination
from kmtrace.cli.messages import tell
from kmtrace.cli.options import table_option
from kmtrace.cli.output import TUI, Output, document_text, output_options, write_text
from kmtrace.cli.progress import ProgressBar
from kmtrace.cli.reading import reading_options, report
from kmtrace.cli.replay import replay_trace
from kmtrace.errors import InputError
from kmtrace.framework.status import Status
from kmtrace.overwriting import refuse_overwriting
from kmtrace.programs.debug.finding import ENDINGS, program_in
from kmtrace.programs.debug.methods import EXAMINERS, LINKAGES
from kmtrace.programs.debug.report import verdict_document, verdict_json
from kmtrace.programs.debug.reproducer import reproducer
from kmtrace.programs.debug.runner import SECONDS, Python, find_python
from kmtrace.programs.debug.verdict import Verdict, Wishes, examine_file, not_examined
from kmtrace.programs.sandbox.confinement import Confinement
from kmtrace.render.json import json_text
from kmtrace.tables import ReadOptions, read_table
from kmtrace.words import quoted


@click.command("debug")
@click.argument("target", metavar="FILE[:NAME]", required=False)
@click.option(
    "--algorithm", type=click.Choice(list(EXAMINERS)), help="If the code does not show it."
)
@click.option("--linkage", type=click.Choice(LINKAGES), help="The one that it should use.")
@table_option("--data", "TABLE", "Try it on your own table first.")
@click.option(
    "-k", type=click.IntRange(2, 20), metavar="K", help="The number of clusters (default 3)."
)
@click.option(
    "--python", metavar="PATH", help="The Python to run it in (default: the one on the PATH)."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.05, 600),
    default=SECONDS,
    metavar="SECONDS",
    help=f"Processor time for one round (default {SECONDS:g}).",
)
@click.option(
    "--reproducer", "script", metavar="FILE.py", help="Write a script that shows the fault."
)
@click.option("--reveal", is_flag=True, help="Show the edit in a class's feedback too.")
@class_options("Judge each submission in this folder or zip, confined.")
@UNCONFINED
@output_options(TUI)
@reading_options
def command(
    target: str | None,
    algorithm: str | None,
    linkage: str | None,
    data: str | None,
    k: int | None,
    python: str | None,
    timeout: float,
    script: str | None,
    reveal: bool,
    classwork: ClassOptions,
    unconfined: bool,
    output: Output,
    reading: ReadOptions,
) -> None:
    """Find the edit that fixes your own Python code.

    FILE is a .py or .ipynb with k-means, linkage or EM in it. NAME is the function or class that
    runs it, if kmtrace picks another. The exit status is 0 only if the verdict is right.

    \b
    Examples:
      kmtrace debug mine.py
      kmtrace debug mine.py:kmeans --data penguins -k 3
    """
    if not (target or classwork.each):
        raise InputError("Name your file, as in: kmtrace debug mine.py")
    file, entry = _file_and_entry(target or "")
    output.check(file, data)
    classwork.check(output.path, [file, data])
    if script and classwork.each:
        raise InputError("--reproducer is for one program. Leave out --each.")
    refuse_overwriting([script, output.path], [file, data])
    check_destination(script, "A reproducer", (".py",))
    with ExitStack() as stack:
        with unmarked_until_judged(classwork.gradescope):
            table = read_table(data, reading) if data else None
            if table:
                report(table)
            wishes = Wishes(algorithm, linkage or "", table.values if table else None, k)
            confinement = confinement_for(classwork, unconfined, output.path)
            found = find_python(python, timeout, confinement)
            if classwork.each:
                verdicts = _debug_each(file, entry, found, wishes, classwork, output, reveal)
            else:
                path = stack.enter_context(_program_at(file, classwork.gradescope, confinement))
                verdicts = [_debug_one(path, entry, found, wishes, classwork.gradescope, reveal)]
        if not classwork.each:  # the report quotes the program, so any copy must still be there
            _show_one(verdicts[0], output, reveal or not classwork.gradescope)
            _write_reproducer(verdicts[0], script)
    is_right = all(verdict.outcome is Status.RIGHT for verdict in verdicts)
    click.get_current_context().exit(0 if is_right else 1)


def _file_and_entry(target: str) -> tuple[str, str]:
    """Split FILE:NAME into the file and the function or class to call, which may be ''."""
    file, _, entry = target.rpartition(":")
    is_named = file and not os.path.exists(target) and entry.replace(".", "").isidentifier()  # noqa: PTH110
    return (file, entry) if is_named else (target, "")


@contextmanager
def _program_at(
    file: str, gradescope: str | None, confinement: Confinement | None
) -> Iterator[Path]:
    """Yield the path of the program to judge, or of its copy if it is confined for Gradescope.

    `file` may be a folder that holds the program, as Gradescope's does.
    """
    if not os.path.exists(file):  # noqa: PTH110
        raise InputError(f"There is no file {quoted(file, 200)}.")
    path = Path(file)
    with folder_to_run_in(
        path if path.is_dir() else path.parent, gradescope, confinement
    ) as folder:
        yield program_in(folder, "") if path.is_dir() else folder / path.name


def _debug_one(
    path: Path, entry: str, python: Python, wishes: Wishes, gradescope: str | None, reveal: bool
) -> Verdict:
    """Judge one program and return its verdict. Write Gradescope's results if they are wanted."""
    with ProgressBar("trying it") as bar:
        verdict = examine_file(path, entry, python, replace(wishes, on_progress=bar.show))
    if gradescope:
        text = document_text(verdict_document(verdict, reveal), "text")
        score = SCORES[verdict.outcome]
        summary = f"The verdict is {verdict.outcome}. {verdict.reason}".strip()
        results = gradescope_results(score, summary, [gradescope_test(path.name, score, 1, text)])
        write_text(json_text(results), gradescope)
    return verdict


def _show_one(verdict: Verdict, output: Output, reveal: bool) -> None:
    """Write the report on one program, after replaying its wrong step if --tui was given."""
    output.show(
        verdict_document(verdict, reveal),
        lambda: verdict_json(verdict),
        replay=lambda: _replay(verdict),
    )


def _write_reproducer(verdict: Verdict, path: str | None) -> None:
    """Write a script that shows the program's fault, if one is wanted, or say why there is none."""
    if path and (script := reproducer(verdict)):
        write_text(script, path)
    elif path:
        tell(f"There is no fault to show, so {quoted(path, 200)} was not written.")


def _replay(verdict: Verdict) -> bool:
    """Open the TUI at the program's wrong step, if it has one, and always return False.

    False makes the caller print the report afterwards, which has the edit.
    """
    if (fault := verdict.fault) and fault.replay:
        trace, position = fault.replay()
        lead = f"This is a right run, from where your code stood at this step ({fault.step})."
        replay_trace(trace, position, f"{lead} In your code: {fault.message}")
    else:
        tell("There is no wrong step of a textbook run to replay.")
    return False


def _share(verdict: Verdict) -> Fraction | None:
    """Return 1 for a right program, 0 for a wrong one, and None for an undecided one."""
    score = SCORES[verdict.outcome]
    return None if score is None else Fraction(score)


def _debug_each(
    file: str,
    entry: str,
    python: Python,
    wishes: Wishes,
    classwork: ClassOptions,
    output: Output,
    reveal: bool,
) -> list[Verdict]:
    """Judge every submission of a class, write the summary, and return the verdicts."""

    def judge(folder: Path, progress: object) -> Verdict:
        """Find the program in one submission's folder, and return its verdict."""
        return examine_file(program_in(folder, Path(file).name), entry, python, wishes)

    judging = Judging(
        judge=judge,
        not_run=not_examined,
        in_words=lambda verdict: f"is {verdict.outcome}",
        share=_share,
        feedback=lambda verdict: verdict_document(verdict, reveal),
        csv_text=verdicts_csv,
        summary=verdicts_document,
        json=verdicts_json,
        lone_endings=ENDINGS,
    )
    return list(each_submission(classwork, judging, output).values())
