"""An exercise as a document: its questions, inputs and rules, with or without the solution."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kmtrace.coursework.exercise import Exercise, Part, blaming, format_marks
from kmtrace.coursework.solving import work
from kmtrace.explain.document import Block, Paragraph, Section
from kmtrace.words import listing


def question_sheet(exercise: Exercise) -> list[Section]:
    """Return the exercise as it is handed out: its introduction and questions, with no answers."""
    statements = (statement(exercise, index) for index in range(len(exercise.parts)))
    return [*introduction(exercise), *statements]


def solution(exercise: Exercise, steps: Sequence[list[int] | None] = ()) -> Iterator[Section]:
    """Yield each question of an exercise, followed by its worked solution.

    `steps` says, for each part, which steps to show in full.
    """
    yield from introduction(exercise)
    for index, part in enumerate(exercise.parts):
        yield statement(exercise, index)
        yield from work(part).document(steps[index] if steps else None)


def introduction(exercise: Exercise) -> Iterator[Section]:
    """Yield the title and opening text of an exercise that has several parts.

    An exercise of one part needs none: that part's statement has its question.
    """
    if len(exercise.parts) > 1:
        yield _section(exercise.title, _paragraphs(exercise.question), [])


def statement(exercise: Exercise, index: int) -> Section:
    """Return the part at `index` as it is set: its question, inputs, rules and marks."""
    part = exercise.parts[index]
    with blaming(part.place):
        stated = list(part.method.statement(part))
    blocks = [item for item in stated if not isinstance(item, str)]
    if rules := [item for item in stated if isinstance(item, str)]:
        blocks.append(Paragraph("Rules: " + " ".join(rules)))
    if marking := " ".join(_marking(part)):
        blocks.append(Paragraph(marking))
    if len(exercise.parts) == 1:
        text = _paragraphs(exercise.question) + _paragraphs(part.question)
        return _section(exercise.title, text or [part.method.task_in_words], blocks)
    title = f"Question {index + 1} · {part.title}".removesuffix(f" · Part {index + 1}")
    section = _section(title, _paragraphs(part.question) or [part.method.task_in_words], blocks)
    return replace(section, is_question=True)


def _marking(part: Part) -> Iterator[str]:
    """Yield the sentences that say which steps of a part are marked, and for how many marks.

    Marks that the exercise does not set go unsaid, since they would tell the number of steps.
    """
    if part.asks:
        yield f"Only these are marked: {listing(part.asks, most=len(part.asks))}."
    if part.marks is not None:
        yield f"Marks: {format_marks(part.marks)}."


def _paragraphs(text: str) -> list[str]:
    """Split text at its blank lines, and join the lines of each paragraph into one."""
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph.strip()]


def _section(title: str, paragraphs: list[str], blocks: list[Block]) -> Section:
    """Return a section with the first paragraph as its summary, then the rest, then the blocks."""
    summary = paragraphs[0] if paragraphs else ""
    return Section(title, summary, [*map(Paragraph, paragraphs[1:]), *blocks])
