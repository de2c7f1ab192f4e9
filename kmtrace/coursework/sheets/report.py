"""A marked sheet, as a document and as JSON."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from kmtrace.coursework import Exercise
from kmtrace.coursework.exercise import format_marks
from kmtrace.coursework.sheets.marker import Marked
from kmtrace.coursework.sheets.scoring import Score, score
from kmtrace.coursework.sheets.sheet import ForeignSheetError, Sheet, read_answers
from kmtrace.coursework.sheets.template import UNMARKED
from kmtrace.engine.trace import Json
from kmtrace.explain.document import Cell, Highlight, Paragraph, Row, Section, Table, cells
from kmtrace.framework.catalogue import explanations_json, explanations_text
from kmtrace.framework.questions.phrases import is_none, is_same
from kmtrace.framework.status import Status
from kmtrace.words import count, listing, quoted

_WORST_FIRST = (
    Status.WRONG,
    Status.UNREADABLE,
    Status.BLANK,
    Status.UNDECIDED,
    Status.RIGHT,
)
_UNSETTLED = Status.UNREADABLE, Status.UNDECIDED


class Report:
    """One student's answer sheet, marked against an exercise, with its score and feedback.

    `owner` is whose sheet it is, in words. Right values are shown only if `reveal`.
    """

    def __init__(self, exercise: Exercise, sheet: Sheet, owner: str, reveal: bool = False) -> None:
        self.exercise, self.owner, self._reveal = exercise, owner, reveal
        self.answers = read_answers(sheet, exercise)
        self._student = sheet.student
        if self.answers.strays and not any(self.answers.parts) and not self.answers.has_known_keys:
            raise ForeignSheetError(
                f"{sheet.source} answers none of the questions of {quoted(exercise.title, 80)}. "
                "Is it for another exercise?"
            )
        self.scores = list(map(score, exercise.parts, self.answers.parts))
        self.lines = [line for part in self.scores for line in part.lines]
        self.score = sum((part.marks for part in self.scores), Fraction(0))
        self.out_of = sum((part.out_of for part in self.scores), Fraction(0))
        self._statuses = [line.mark.status for line in self.lines]
        self.status = min(self._statuses, key=_WORST_FIRST.index, default=Status.UNDECIDED)

    @property
    def in_words(self) -> str:
        """The score as text, such as '7.5 of 10'."""
        return _marks_out_of(self.score, self.out_of)

    @property
    def unsettled(self) -> list[Marked]:
        """The unreadable and undecided answers, which only a person can mark."""
        return [line for line in self.lines if line.mark.status in _UNSETTLED]

    @property
    def undecided_parts(self) -> list[int]:
        """The indices of the parts that only a person can finish marking. They have no score.

        A blank step is undecided too if the sheet has a stray line, which may be its answer.
        """
        has_strays = bool(self.answers.strays)
        return [
            index
            for index, part in enumerate(self.scores)
            if any(x.mark.status in _UNSETTLED or (has_strays and not x.typed) for x in part.lines)
        ]

    def document(self) -> Iterator[Section]:
        """Yield the student's feedback: the overall score, and then a section for each part."""
        yield self.opening()
        yield from map(self.section, range(len(self.scores)))

    def opening(self) -> Section:
        """Return the feedback's first section: the score, and a count of answers by status."""
        counts = Counter(self._statuses)
        tally = (f"{counts[status]} {status}" for status in Status if counts[status])
        summary = f"Of {count(len(self.lines), 'answer')}: {listing(tally) or 'none'}."
        if self.unsettled:
            summary += " What is unreadable or undecided is not wrong, but has no marks yet."
        if self.undecided_parts:
            summary += f" The rest earns {self.in_words}."
        title = f"{self.owner}: {'no mark yet' if self.undecided_parts else self.in_words}"
        return Section(title, summary, list(map(Paragraph, self.notes())))

    def notes(self) -> list[str]:
        """Return a note that lists the sheet's lines that answer no question, if there are any."""
        if not (strays := self.answers.strays):
            return []
        lines = listing(f"{quoted(row.text)} (line {row.number})" for row in strays)
        return [f"Passed over, as no answer to any question: {lines}."]

    def section(self, index: int) -> Section:
        """Return the feedback on the part at `index`: a table of marked answers, and remarks."""
        part, scored = self.exercise.parts[index], self.scores[index]
        rows = [_row(line, scored) for line in scored.lines]
        table = [Table("", cells("question", "mark", "your answer"), rows)] if rows else []
        has_marks = rows and len(self.scores) > 1 and index not in self.undecided_parts
        title = (
            f"{part.title}: {_marks_out_of(scored.marks, scored.out_of)}"
            if has_marks
            else part.title
        )
        return Section(title, _summary(scored), [*table, *map(Paragraph, self._remarks(index))])

    def _remarks(self, index: int) -> Iterator[str]:
        """Yield the comments on a part's answers that are not right, unearned or unasked."""
        scored = self.scores[index]
        for line in scored.lines:
            mark = line.mark
            if mark.status is Status.RIGHT or line.repeats_slip or not (line.typed or self._reveal):
                continue
            said = mark.hint.splitlines()[:1]  # the rest points into the answer, shown above
            if mark.explanations:
                said = [p.text for p in explanations_text(list(mark.explanations), "this answer")]
            if self._reveal:
                said.append(_right_answer_sentence(line))
            yield " ".join(filter(None, [f"{line.question.key} is {mark.status}.", *said]))
        if any(_is_unearned(line, scored) for line in scored.lines):
            yield (
                "'No mark' means that the answer follows from your own values, but took no work, "
                "as with a yes or no, a copy or a forced choice. Such an answer earns its mark "
                "only with enough right work behind it."
            )
        if unasked := self._unasked(index):
            keys = listing(map(quoted, unasked))
            yield f"Not marked, since it is not asked for or your run has no such step: {keys}."

    def _unasked(self, index: int) -> list[str]:
        """Return the keys in this part that the student answered, but that were not marked."""
        asked = {line.question.key for line in self.scores[index].lines}
        return [
            key
            for key, typed in self.answers.parts[index].items()
            if not (key in asked or is_none(typed) or is_same(typed))
        ]

    def to_dict(self) -> Json:
        """Return the score, and the mark of every answer, as JSON."""
        found = [found for line in self.lines for found in line.mark.explanations]
        return {
            "student": self._student or None,
            "score": None if self.undecided_parts else as_number(self.score),
            "earned": as_number(self.score),
            "out_of": as_number(self.out_of),
            "correct": self.status is Status.RIGHT,
            "verdict": self.status.value,
            "right": sum(int(part.share * part.steps) for part in self.scores),
            "total": sum(part.steps for part in self.scores),
            "mistakes": explanations_json(found)["mistakes"],
            "notes": self.notes(),
            "parts": list(map(self._part_json, range(len(self.scores)))),
        }

    def _part_json(self, index: int) -> Json:
        """Return the score and the marked answers of the part at `index`, as JSON."""
        scored = self.scores[index]
        first_wrong = _first_wrong(scored)
        return {
            "title": self.exercise.parts[index].title,
            "score": None if index in self.undecided_parts else as_number(scored.marks),
            "earned": as_number(scored.marks),
            "out_of": as_number(scored.out_of),
            "first_wrong": first_wrong.question.key if first_wrong else None,
            "answers": [self._line_json(line, scored) for line in scored.lines],
            "not_asked": self._unasked(index),
        }

    def _line_json(self, line: Marked, scored: Score) -> Json:
        """Return one marked answer as JSON. It has the right value only if that is revealed."""
        question = line.question
        in_key = line.original.answer if line.original else None
        return {
            "key": question.key,
            "rule": question.rule,
            "answer": line.typed,
            "status": line.mark.status.value,
            "earns": question.key in scored.earning,
            "hint": line.mark.hint,
            **explanations_json(list(line.mark.explanations)),
            **({"expected": question.answer, "in_key": in_key} if self._reveal else {}),
        }


def as_number(marks: Fraction) -> float:
    """Return marks as a number for JSON: an int if whole, or else rounded to two places."""
    return int(marks) if marks.denominator == 1 else float(format_marks(marks))


def _marks_out_of(marks: Fraction, out_of: Fraction) -> str:
    """Return a score as text, such as '7.5 of 10'."""
    return f"{format_marks(marks)} of {format_marks(out_of)}"


def _is_unearned(line: Marked, scored: Score) -> bool:
    """Return whether an answer is right but earns no mark, since it took too little work."""
    return line.mark.status is Status.RIGHT and line.question.key not in scored.earning


def _row(line: Marked, scored: Score) -> Row:
    """Return an answer's row in the feedback table: its question, its mark and what was typed."""
    status = "no mark" if _is_unearned(line, scored) else line.mark.status.value
    key = line.question.key
    typed = line.typed.replace("\n", " | ")
    if line.mark.status is not Status.WRONG:
        return cells(key, status, typed)
    if key in scored.earning:
        return cells(key, "same slip", typed)
    return [Cell(text, Highlight.WRONG) for text in (key, "WRONG", typed)]


def _first_wrong(scored: Score) -> Marked | None:
    """Return the first wrong answer in a marked part, or None if there is none."""
    return next((line for line in scored.lines if line.mark.status is Status.WRONG), None)


def _summary(scored: Score) -> str:
    """Return a few sentences on how a part went, naming its first wrong step if it has one."""
    if not scored.lines:
        return UNMARKED
    if not any(line.typed for line in scored.lines):
        return "This part is blank."
    if (first := _first_wrong(scored)) is None:
        is_right = all(line.mark.status is Status.RIGHT for line in scored.lines)
        return "All right." if is_right else "Nothing is wrong, but not all could be marked."
    text = f"The first wrong step is '{first.question.key}'."
    if first.question.step and first is not scored.lines[-1]:
        text += " Later steps are marked against your own values."
    if scored.share != Fraction(len(scored.earning), scored.steps):
        text += f" Your run has {count(len(scored.lines), 'step')}, which share the marks."
    return text


def _right_answer_sentence(line: Marked) -> str:
    """Return a sentence that gives the right answer, and the answer key's if that differs."""
    answer = line.question.answer
    if line.original is None or line.original.answer == answer:
        return f"It should be {answer}."
    return f"From your earlier answers it should be {answer}; the key has {line.original.answer}."
