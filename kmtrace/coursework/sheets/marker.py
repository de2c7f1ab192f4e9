"""Listing the questions of an exercise's part, and marking a student's answers to them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from kmtrace.coursework import Part, work
from kmtrace.coursework.exercise import blaming
from kmtrace.errors import InputError
from kmtrace.framework.questions.question import Ask, Line, Mark, Question, right
from kmtrace.framework.questions.quoting import Quoting
from kmtrace.framework.questions.typed import TypedNumbers
from kmtrace.framework.status import Status

BLANK = Mark(Status.BLANK)

_questions_cache: "WeakKeyDictionary[Part, list[Question]]" = WeakKeyDictionary()


def _walk(part: Part, ask: Ask) -> None:
    """Call `ask` with each of a part's questions in order, going on from the marks it returns.

    A part that follows from the student's own earlier choice has none: a person must read it.
    """
    if not part.follows:
        worked = work(part)
        quoting = Quoting(part.names if part.table else ())
        with blaming(part.place):
            part.method.walk(part, worked, lambda question: ask(quoting.applied_to(question)))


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

        _walk(part, ask)
        _questions_cache[part] = found
    return _questions_cache[part]


def is_asked(line: Line, part: Part) -> bool:
    """Return whether this line of the sheet is marked, according to the part's key `asks`."""
    if part.asks is None:
        return not line.is_extra
    return any(wish.covers(line.stage, line.topic) for wish in part.asks)


def questions(part: Part) -> list[Question]:
    """Return the questions of a part that carry marks, as its answer key lists them."""
    lines = [question.line for question in all_questions(part)]
    for wish in part.asks or ():
        if lines and not any(wish.covers(x.stage, x.topic) for x in lines):
            raise InputError(f"{part.place}, key 'asks': this run has no '{wish}' to mark.")
    return [q for q in all_questions(part) if is_asked(q.line, part) and not q.is_needless]


@dataclass(frozen=True)
class Marked:
    """One line of a student's sheet: the question, what they typed, and its mark."""

    question: Question  # as it stands after the student's earlier answers
    typed: str
    mark: Mark
    original: Question | None  # the question that the answer key has on this line
    repeats_slip: bool = False  # it is wrong just as an earlier line was, to the same question


def mark_sheet(part: Part, answers: Mapping[str, str]) -> list[Marked]:
    """Mark a student's answers to one part, and return a line for each step of their own run.

    Each is marked against their earlier answers, so that a slip costs once. Several answers to one
    question have line breaks between them.
    """
    key = {question.key: question for question in questions(part)}
    marked: list[Marked] = []
    open_ties: list[str] = []

    def ask(question: Question) -> Mark:
        """Mark and record the student's answer to this question, and return the mark."""
        typed, original = answers.get(question.key, ""), key.get(question.key)
        mark = _mark_all_answers(question, typed)
        if not is_asked(question.line, part):  # it earns nothing, but may say how a tie went
            mark = mark if mark.status is Status.RIGHT else BLANK
        elif not question.is_needless or (typed and mark.status is not Status.RIGHT):
            if mark.status not in (Status.RIGHT, Status.BLANK):
                mark = _allow_for_slips(question, mark, typed, original, marked)
            if open_ties and mark.status is Status.WRONG:
                mark = _undecided(mark, open_ties[0])
            is_old = any(_repeats_slip(question, mark, line) for line in marked)
            marked.append(Marked(question, typed, mark, original, is_old))
        if question.is_choice and mark.reading is None:
            open_ties.append(question.key)
        return mark

    _walk(part, ask)
    return marked


def _mark_all_answers(question: Question, typed: str) -> Mark:
    """Mark what was typed for a question. Several answers whose marks differ are unreadable."""
    if not typed:
        return BLANK
    first, *others = map(question.mark, typed.split("\n"))
    if any(other.status is not first.status for other in others):
        return Mark(Status.UNREADABLE, "It has several answers, and they differ. Keep one.")
    return first


def _allow_for_slips(
    question: Question, mark: Mark, typed: str, original: Question | None, earlier: list[Marked]
) -> Mark:
    """Return a right mark in place of `mark` if an earlier slip excuses this answer.

    It does if the answer is the answer key's, or is close and may come from the unrounded slip.
    """
    slips = [line for line in earlier if line.mark.departs]
    if slips and original and _mark_all_answers(original, typed).status is Status.RIGHT:
        return Mark(
            Status.RIGHT, reading=mark.reading, matches_answer_key=True
        )  # the slip was in copying
    sources = [x.mark for x in slips if not x.question.line.is_beside(question.line)]
    numbers = filter(None, (slip.read_as(TypedNumbers) for slip in sources))
    if mark.is_close and any(given.is_rounded for given in numbers):
        return right(mark.reading)  # it may come from digits of the slip that the sheet lacks
    return mark


def _repeats_slip(question: Question, mark: Mark, earlier: Marked) -> bool:
    """Return whether this wrong number only repeats an earlier one to the same question.

    As when the last iteration of k-means copies a wrong sum from the one before.
    """
    now, then = mark.read_as(TypedNumbers), earlier.mark.read_as(TypedNumbers)
    if not (now and then and mark.status is earlier.mark.status is Status.WRONG):
        return False
    asked = earlier.question.line.name, earlier.question.answer
    return asked == (question.line.name, question.answer) and now.fit(then.values)


def _undecided(mark: Mark, tie: str) -> Mark:
    """Return a wrong mark as undecided, since it depends on a tie that the student left blank."""
    hint = f"This depends on how you broke the tie in '{tie}'. Fill that in."
    return replace(mark, status=Status.UNDECIDED, hint=hint, explanations=())
