"""Writing an answer sheet: blank, or filled in as the key."""

import textwrap
from collections.abc import Iterator, Mapping

from kmtrace.coursework import Exercise, Part, work
from kmtrace.coursework.sheets.marker import all_questions, is_asked, questions
from kmtrace.framework.questions.question import Line
from kmtrace.words import printable

VERSION = 2
ADVICE = (
    "Write each answer after its = sign: a fraction, an expression, or a decimal that is rounded "
    "to two places or more. "
    "Leave blank the lines that your run does not need, and if it needs more, add them in the same "
    "pattern. Save this file as plain text."
)
UNMARKED = "Nothing in this part can be marked by machine."


def template(exercise: Exercise, student: str = "", assignment: str = "") -> str:
    """Return the text of a blank answer sheet for this exercise.

    `assignment` is a code that tells this sheet from those of other weeks.
    """
    lines = [dict.fromkeys(_blank_lines(part), "") for part in exercise.parts]
    return _sheet_text(exercise, lines, student, assignment)


def answer_key(exercise: Exercise, student: str = "", assignment: str = "") -> str:
    """Return the text of the exercise's answer sheet, filled in so that it earns full marks."""
    lines = [{q.line: q.answer for q in questions(part)} for part in exercise.parts]
    return _sheet_text(exercise, lines, student, assignment)


def all_lines(part: Part) -> list[Line]:
    """Return the lines that a part's blank answer sheet would have if every step were marked."""
    lines = [question.line for question in all_questions(part)]
    staged = [i for i, line in enumerate(lines) if line.stage.startswith("iteration")]
    if staged:
        lines[staged[0] : staged[-1] + 1] = part.method.blank_iterations(part, work(part))
    return lines


def _blank_lines(part: Part) -> list[Line]:
    """Return the lines of a part's blank answer sheet: those of the steps that are marked."""
    lines = [line for line in all_lines(part) if is_asked(line, part)]
    unlisted = {wish.stage for wish in part.asks or ()} - {line.stage for line in lines}
    return lines + [q.line for q in questions(part) if q.line.stage in unlisted]


def _sheet_text(
    exercise: Exercise, parts: list[dict[Line, str]], student: str, assignment: str
) -> str:
    """Return an answer sheet's text, with a header and then each part's lines and answers."""
    rows = [*_comment(exercise.title), *_comment(ADVICE), f"version = {VERSION}"]
    if assignment:
        rows.append(f"assignment = {assignment}")
    rows.append(f"student = {student}")
    for number, (part, answers) in enumerate(zip(exercise.parts, parts, strict=True), 1):
        rows += ["", f"[part {number}]"]
        if len(parts) > 1:
            rows += _comment(part.title)
        rows += _rows(answers) if answers else _comment(UNMARKED)
    return "".join(f"{row}\n" for row in rows)


def _rows(answers: Mapping[Line, str]) -> Iterator[str]:
    """Yield a row 'key = answer' for each line of a sheet, with comments that explain them.

    Each question and each form of answer is explained where it first comes.
    """
    said: set[str] = set()
    stage = None
    for line, answer in answers.items():
        remarks = [r for r in (line.prompt, f"Write it like this: {line.example}") if r not in said]
        if remarks or line.stage != stage:
            yield ""
        for remark in remarks:
            yield from _comment(remark)
        yield f"{line.key} = {answer}"
        said.update(remarks)
        stage = line.stage


def _comment(text: str) -> Iterator[str]:
    """Return the text wrapped into lines that each start with #."""
    return (f"# {printable(line)}" for line in textwrap.wrap(text, 98, break_on_hyphens=False))
