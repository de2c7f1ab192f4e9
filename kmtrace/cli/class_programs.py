"""The loop of `grade --each` and `debug --each`, which judges each program of a class."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from kmtrace.classroom.handins.files import open_handins
from kmtrace.classroom.handins.program_files import ProgramFiles, copy_of
from kmtrace.classroom.handins.submissions import Entry, by_submission
from kmtrace.classroom.marks import Mark
from kmtrace.cli.classwork import ClassOptions
from kmtrace.cli.handing_back import HandBack
from kmtrace.cli.messages import tell
from kmtrace.cli.output import Output
from kmtrace.cli.progress import ProgressBar
from kmtrace.engine.trace import Json
from kmtrace.errors import InputError
from kmtrace.explain.document import Section
from kmtrace.words import listing

Result = TypeVar("Result")


@dataclass(frozen=True)
class Judging(Generic[Result]):
    """How a command judges one program, and how it reports on one result and on a class's."""

    judge: Callable[[Path, Callable[[str], object]], Result]  # given a folder, and a progress bar
    not_run: Callable[[str], Result]  # given why a submission cannot be judged
    in_words: Callable[[Result], str]  # such as 'passed 9 of 12'
    share: Callable[[Result], Fraction | None]  # of the full marks, if that is certain
    feedback: Callable[[Result], Iterable[Section]]
    csv_text: Callable[[dict[str, Result]], str]
    summary: Callable[[dict[str, Result]], Iterable[Section]]
    json: Callable[[dict[str, Result]], Json]
    lone_endings: Sequence[str] = ()  # a loose file with one of these is a submission by itself


def each_submission(
    classwork: ClassOptions, judging: Judging[Result], output: Output
) -> dict[str, Result]:
    """Judge a copy of each submission of a class, write all outputs, and return the results.

    The marks are saved after each submission, so that an interruption loses nothing.
    """
    hand_back = HandBack(classwork, output)
    program = ProgramFiles(classwork.command, judging.lone_endings)
    results: dict[str, Result] = {}
    reports: dict[Mark, bytes] = {}
    with open_handins(classwork.each) as handed_in:
        submissions, loose = by_submission(handed_in, program)
        marks = [Mark(name, sender=entry.sender) for name, entry in submissions.items()]
        hand_back.expect(marks)
        if loose:
            tell(f"Not graded, since a submission is a folder: {listing(loose)}.")
        try:
            for number, mark in enumerate(marks, 1):
                place = f"{number} of {len(marks)}"
                with ExitStack() as stack:  # a report quotes the program, so its copy must stay
                    result = _judge(submissions[mark.id], program, judging, place, stack)
                    report = hand_back.report(partial(judging.feedback, result))
                results[mark.id], said = result, f"{mark.id} {judging.in_words(result)}."
                reports[replace(mark, share=judging.share(result), doubt=said)] = report
                if number < len(marks):
                    hand_back.save_marks(reports, judging.csv_text(results), is_complete=False)
                tell(f"{place}: {said}")
        except KeyboardInterrupt:
            if hand_back.marks_file and hand_back.marks_file.latest:
                tell(f"Stopped. The marks so far are in {hand_back.marks_file.latest}.")
            raise
    summary, json = judging.summary(results), partial(judging.json, results)
    hand_back.finish(reports, judging.csv_text(results), summary, json)
    return results


def _judge(
    entry: Entry, program: ProgramFiles, judging: Judging[Result], place: str, stack: ExitStack
) -> Result:
    """Return the result of one submission. Its copy stays on disk until `stack` is closed."""
    if entry.is_text_box:
        return judging.not_run("It was typed into the text box. A program must be a file.")
    try:
        folder = stack.enter_context(copy_of(entry.files, program))
        with ProgressBar(place) as bar:
            return judging.judge(folder, bar.show)
    except (InputError, OSError) as error:
        return judging.not_run(f"It could not be graded: {error}")
