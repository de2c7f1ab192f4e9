"""Writing an answer sheet: blank, or filled in as the key."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from itertools import cycle

from kmtrace.coursework import Exercise, Part
from kmtrace.coursework.sheets.asked import blank_lines, is_asked_each_time, questions
from kmtrace.coursework.sheets.keys import named_keys
from kmtrace.coursework.sheets.prose import KEY, QUOTE
from kmtrace.expressions.constants import ROUNDING_RULE
from kmtrace.framework.questions.controls import Numbers
from kmtrace.framework.questions.question import Line
from kmtrace.words import printable, quote_if_comma

VERSION = 2
UNMARKED = "Nothing in this part can be marked by machine."
_HOW_TO_WRITE_PROSE = (
    "Answer in your own words, on as many lines as you need. A person marks this. "
    f"If a line has a # in it, start that line with {QUOTE}."
)


def rounding_advice() -> str:
    """Return the sentences that tell a student how they may round."""
    return f"{ROUNDING_RULE} You may go on from your own rounded values."


def template(exercise: Exercise, student: str = "", assignment: str = "") -> str:
    """Return the text of a blank answer sheet for this exercise.

    `assignment` is a code that tells this sheet from those of other weeks.
    """
    parts = []
    for part in exercise.parts:
        lines = blank_lines(part)
        parts.append([*_rows(part, dict.fromkeys(lines, "")), *_how_to_go_on(part, lines)])
    return _sheet_text(exercise, parts, student, assignment)


def answer_key(exercise: Exercise, student: str = "", assignment: str = "") -> str:
    """Return the text of the exercise's answer sheet, filled in so that it earns full marks."""
    parts = [[*_rows(part, {q.line: q.answer for q in questions(part)})] for part in exercise.parts]
    return _sheet_text(exercise, parts, student, assignment)


def example_for(line: Line, part: Part) -> str:
    """Return an example of how to write a line's answer, with the part's own point names."""
    names = cycle(part.names if part.table else ["name"])
    return re.sub(r"\bname\b", lambda _: quote_if_comma(next(names)), line.control.example)


def open_iteration(part: Part, lines: list[Line]) -> int | None:
    """Return the last iteration of a part's blank lines if the run may go on after it, or None."""
    iterations = [line for line in lines if line.stage.startswith("iteration ")]
    if not any(is_asked_each_time(line, part) for line in iterations):
        return None
    last, limit = int(iterations[-1].stage.split()[1]), part.settings.get("max_iter")
    return None if last == limit else last


def _how_to_go_on(part: Part, lines: list[Line]) -> Iterator[str]:
    """Yield the comment that says how to add iterations, if the run may need more."""
    if (last := open_iteration(part, lines)) is not None:
        yield ""
        yield from _comment(
            f"If your run goes on, copy the lines of iteration {last} and number them {last + 1}, "
            f"{last + 2} and so on. For an answer that has not changed, you may write: same"
        )


def sheet_header(exercise: Exercise, assignment: str, advice: str = "") -> list[str]:
    """Return the rows that open a sheet, down to the one before the student's id."""
    rows = [*_comment(exercise.title), *_comment(advice), f"version = {VERSION}"]
    return [*rows, f"assignment = {assignment}"] if assignment else rows


def _sheet_text(exercise: Exercise, parts: list[list[str]], student: str, assignment: str) -> str:
    """Return an answer sheet's text: a header, and then the rows of each part."""
    advice = (
        f"Write each answer after its = sign, and save this file as plain text. {rounding_advice()}"
    )
    rows = [*sheet_header(exercise, assignment, advice), f"student = {student}"]
    for number, (part, own) in enumerate(zip(exercise.parts, parts, strict=True), 1):
        rows += ["", f"[part {number}]"]
        if len(parts) > 1:
            rows += _comment(part.title)
        if part.method.is_prose:
            own = [*_comment(_HOW_TO_WRITE_PROSE), f"{KEY} = "]
        rows += own or _comment(UNMARKED)
    return "".join(f"{row}\n" for row in rows)


def _rows(part: Part, answers: Mapping[Line, str]) -> Iterator[str]:
    """Yield a row 'key = answer' for each line of a sheet, with comments that explain them.

    Each kind of line is explained where it first comes. So is each point that goes by its id.
    """
    named = named_keys(part)
    has_names = bool(part.table and part.data.names)
    explained: set[str] = set()
    stage = None
    for line, answer in answers.items():
        if stage is not None and line.stage != stage and re.search(r"\d|final", line.stage + stage):
            yield ""
        hides_name = has_names and not named and re.search(r"\b(p|point )\d", line.key)
        kind = (
            line.prompt
            if hides_name or line.is_extra
            else re.sub(r"\d", "", line.name) + line.topic
        )
        if kind not in explained:
            yield from _explanation(line, part)
        yield f"{named.get(line.key, line.key)} = {answer}"
        explained.add(kind)
        stage = line.stage


def _explanation(line: Line, part: Part) -> Iterator[str]:
    """Yield a line's question as a comment, with an example unless the answer is one number."""
    form = (
        ""
        if line.control.example == Numbers().example
        else f"For example: {example_for(line, part)}"
    )
    together = list(_comment(f"{line.prompt} {form}"))
    yield from together if len(together) == 1 else (*_comment(line.prompt), *_comment(form))


def _comment(text: str) -> Iterator[str]:
    """Return the text wrapped into lines that each start with #."""
    return (f"# {printable(line)}" for line in textwrap.wrap(text, 98, break_on_hyphens=False))
