"""The one list of what a part asks: its text, its sheet, its practice and its total all use it."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from kmtrace.coursework import Exercise, Part, work
from kmtrace.coursework.exercise import blaming
from kmtrace.errors import InputError
from kmtrace.framework.questions.asks import FINAL, AskedStep, Asks
from kmtrace.framework.questions.numbers import in_decimals
from kmtrace.framework.questions.question import Ask, Line, Mark, Question
from kmtrace.framework.questions.quoting import Quoting
from kmtrace.framework.status import Status

_questions_cache: "WeakKeyDictionary[Part, list[Question]]" = WeakKeyDictionary()
_quoting_cache: "WeakKeyDictionary[Part, Quoting]" = WeakKeyDictionary()


def walk(part: Part, ask: Ask) -> None:
    """Call `ask` with each of a part's questions in order, going on from the marks it returns.

    A part that follows from the student's own earlier choice has none: a person must read it.
    """
    if not part.follows:
        worked = work(part)
        if part not in _quoting_cache:
            _quoting_cache[part] = Quoting(part.names if part.table else ())
        quoting = _quoting_cache[part]
        has_fractions = worked.story.notation.fractions

        def ask_as_written(question: Question) -> Mark:
            """Ask a question whose answer is written as the worked solution writes numbers."""
            return ask(quoting.applied_to(question if has_fractions else in_decimals(question)))

        with blaming(part.place):
            part.method.walk(part, worked, ask_as_written)


def all_questions(part: Part) -> list[Question]:
    """Return every question that could be asked of a part, in order, marked or not.

    Each judges an answer as if all the earlier answers were those of the answer key.
    """
    if part not in _questions_cache:
        found = []

        def ask(question: Question) -> Mark:
            """Collect the question, and let the walk go on from its right answer."""
            found.append(question)
            return Mark(Status.RIGHT)

        walk(part, ask)
        _questions_cache[part] = found
    return _questions_cache[part]


def is_asked(line: Line, part: Part) -> bool:
    """Return whether this line of the sheet is marked, according to the part's key `asks`."""
    if part.asks is None:
        return not line.is_extra
    return any(wish.covers(line.stage, line.topic) for wish in part.asks)


def is_asked_each_time(line: Line, part: Part) -> bool:
    """Return whether a marked line is asked in every iteration or merge, and not just in some."""
    return part.asks is None or AskedStep("", line.topic) in part.asks


def questions(part: Part) -> list[Question]:
    """Return the questions of a part that carry marks, as its answer key lists them."""
    lines = [question.line for question in all_questions(part)]
    for wish in part.asks or ():
        if lines and not any(wish.covers(x.stage, x.topic) for x in lines):
            with blaming(part.place):
                raise InputError(f"This run has no '{wish}' to mark. Change what 'asks' lists.")
    return [q for q in all_questions(part) if is_asked(q.line, part) and not q.is_needless]


def all_lines(part: Part) -> list[Line]:
    """Return the lines that a part's blank answer sheet would have if every step were marked."""
    lines = [question.line for question in all_questions(part)]
    staged = [i for i, line in enumerate(lines) if line.stage.startswith("iteration")]
    if staged:
        lines[staged[0] : staged[-1] + 1] = part.method.blank_iterations(part, work(part))
    return lines


def blank_lines(part: Part) -> list[Line]:
    """Return the lines of a part's blank answer sheet: those of the steps that are marked."""
    marked = questions(part)
    lines = [line for line in all_lines(part) if is_asked(line, part)]
    staged = [wish for wish in part.asks or () if wish.stage]
    later = [
        question.line
        for question in marked
        if question.line not in lines
        and any(wish.covers(question.line.stage, question.line.topic) for wish in staged)
    ]
    return sorted([*lines, *later], key=lambda line: line.is_extra and line.stage in ("", FINAL))


def asking_only(exercise: Exercise, asks: str) -> Exercise:
    """Return the exercise with only these steps marked, as in 'clusters, final centroids'.

    Each part takes the steps that its method has. Its marks are then one for each step.
    """
    topics = [topic for part in exercise.parts for topic in part.method.topics]
    wishes = Asks(topics).read(asks)
    parts = (
        replace(
            part,
            asks=tuple(wish for wish in wishes if wish.topic in part.method.topics),
            marks=None,
            marks_by_step={},
        )
        for part in exercise.parts
    )
    return replace(exercise, parts=tuple(parts))
