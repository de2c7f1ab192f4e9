"""One version of an exam as a page to print: a cover, and each question with room to work.

Nothing on it depends on how a run goes. allotting.py sees to that for the marks.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby

from kmtrace.classroom.exam import answer_spaces
from kmtrace.classroom.exam.subquestions import SubQuestion, has_open_end, subquestions
from kmtrace.classroom.exam.wording import exact_marks, marks_in_words
from kmtrace.classroom.homework.picture import points_picture
from kmtrace.coursework import Exercise, Part
from kmtrace.coursework.sheets.scoring import out_of
from kmtrace.coursework.sheets.template import rounding_advice
from kmtrace.coursework.statement import paragraphs_of, statement
from kmtrace.explain.document import Block, Paragraph, Section, Table
from kmtrace.render.page.embedding import package_text
from kmtrace.render.page.html import PAGE, section_body, text_html, whole_page

LINES_PER_MARK, LEAST_LINES, MOST_LINES = 3, 6, 24  # for an answer in words

_INSTRUCTIONS = (
    "Answer every question. Write each answer in its box or table, and show your working.",
    "After a slip, your later answers are marked against your own values.",
)


def paper(exercise: Exercise, version: str) -> str:
    """Return the HTML file of one version's paper. `version` is its letter."""
    questions = (_question(exercise, index) for index in range(len(exercise.parts)))
    body = "\n".join([*_cover(exercise, version), *(html for own in questions for html in own)])
    footer = f'"Version {version} · page " counter(page) " of " counter(pages)'
    style = f"@page {{ @bottom-center {{ content: {footer} }} }}\n"
    title = f"{exercise.title}: version {version}"
    return whole_page(title, body, style + package_text(__package__, "paper.css"))


def question_title(exercise: Exercise, index: int) -> str:
    """Return a question's heading, such as 'Question 2 · k-means'."""
    return statement(exercise, index).title if len(exercise.parts) > 1 else "Question 1"


def _cover(exercise: Exercise, version: str) -> Iterator[str]:
    """Yield the HTML of the first page: the student's name, the instructions and the marks."""
    marks = list(map(out_of, exercise.parts))
    total = sum(marks, Fraction(0))
    yield f'<header class="cover"><h1>{text_html(exercise.title)}</h1>'
    yield f'<p class="version">Version {version} · Total: {marks_in_words(total)}</p>'
    yield '<p class="blank">Name</p><p class="blank">Student number</p>'
    if len(exercise.parts) > 1:  # or else that text is its one question
        yield from (f"<p>{text_html(text)}</p>" for text in paragraphs_of(exercise.question))
    yield "<ul>"
    yield from (f"<li>{text_html(text)}</li>" for text in (*_INSTRUCTIONS, rounding_advice()))
    yield '</ul><table class="totals"><caption>For the marker</caption>'
    yield "<thead><tr><th>Question</th><th>Out of</th><th>Mark</th></tr></thead>"
    for name, own in [*enumerate(marks, 1), ("Total", total)]:
        yield f"<tr><td>{name}</td><td>{exact_marks(own)}</td><td></td></tr>"
    yield "</table></header>"


def _question(exercise: Exercise, index: int) -> Iterator[str]:
    """Yield the HTML of one question: what it gives, what it asks, and the room for it."""
    part = exercise.parts[index]
    subs = subquestions(part)
    size = "whole-page" if part.method.takes_table else "short"
    marks = f'<span class="marks">[{marks_in_words(out_of(part))}]</span>'
    yield f'<section class="question {size}">'
    yield f"<h2><span>{text_html(question_title(exercise, index))}</span>{marks}</h2>"
    yield from _given(statement(exercise, index, is_bare=True), part)
    if part.method.is_prose:
        lines = min(max(LEAST_LINES, round(LINES_PER_MARK * out_of(part))), MOST_LINES)
        yield f'<div class="ruled">{"<div></div>" * lines}</div>'
    else:
        yield from _asked(subs, part)
        room = f'<div class="room">Working for question {index + 1}</div>'
        yield f'<div class="rest"><div>{room}</div></div>'
    yield "</section>"
    if part.method.takes_table:
        yield f'<div class="room more">More room for question {index + 1}</div>'


def _given(section: Section, part: Part) -> Iterator[str]:
    """Yield the HTML of a question's words, then its data beside any grid, and then its rules."""

    def html(blocks: Iterable[Block], summary: str = "") -> str:
        lines = section_body(Section("", summary, list(blocks)), "", PAGE)
        return "\n".join(["<div>", *lines, "</div>"])

    blocks = section.blocks
    if not any(isinstance(block, Table) for block in blocks):
        yield html(blocks, section.summary)
        return
    places = [i for i, block in enumerate(blocks) if not isinstance(block, Paragraph)]
    first, end = places[0], places[-1] + 1
    yield html(blocks[:first], section.summary)
    yield '<div class="given">'
    yield from (html(alike) for _, alike in groupby(blocks[first:end], type))
    yield points_picture(part, is_squared=True) + "</div>"
    yield html(blocks[end:])


def _asked(subs: list[SubQuestion], part: Part) -> Iterator[str]:
    """Yield the HTML of the sub-questions, each with its boxes, or several with one table."""
    if part.method.task_in_words and len(part.method.topics) == 1:  # that says what to give
        yield from (answer_spaces.boxes(sub, part) for sub in subs)
        return
    for kind, group in groupby(subs, lambda sub: sub.repeated_for):
        together = list(group)
        if not kind:
            yield from (_subquestion(sub, answer_spaces.boxes(sub, part)) for sub in together)
            continue
        yield from map(_subquestion, together)
        if kind == "iteration" and (hints := " ".join(_hints(together, part))):
            yield f'<p class="hint">{hints}</p>'
        yield answer_spaces.table(together, part)


def _hints(subs: list[SubQuestion], part: Part) -> Iterator[str]:
    """Yield sentences on how to fill in a table of iterations."""
    if "responsibilities" in part.method.topics:
        yield "An iteration is an M step, and then an E step."
    if has_open_end(part):
        yield "The run may be shorter than the table, or longer."
    if any("repair" in line.name for sub in subs for line in sub.lines):
        yield "Fill in a repair only if a cluster is empty."


def _subquestion(sub: SubQuestion, boxes: str = "") -> str:
    """Return the HTML of a sub-question: its letter, its words, any boxes and its marks."""
    marks = f"[{marks_in_words(sub.marks)}]" if sub.label else ""
    return (
        f'<div class="sub"><b>{sub.label}</b>'
        f"<div><p>{text_html(sub.text)}</p>{boxes}</div>"
        f'<span class="marks">{marks}</span></div>'
    )
