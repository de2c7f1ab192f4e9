"""One question, and the mark for one answer to it.

Marking has two stages. A question's `read` says what an answer means, and its `judge` says whether
that is right. So an answer that was not understood in full is never called wrong.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, TypeVar

from kmtrace.errors import InputError
from kmtrace.framework.catalogue import (
    Explanation,
    Mistake,
    Suspect,
    distinct_mistakes,
    explanations_by_hand,
)
from kmtrace.framework.questions.controls import Control
from kmtrace.framework.questions.mistaken import MistakenAnswers
from kmtrace.framework.questions.phrases import is_same
from kmtrace.framework.questions.working import Parsed, Reader, find_answer, on_one_line
from kmtrace.framework.status import Status

MOST_LETTERS, MOST_BRACKETS = 4000, 400  # in one answer

Reading = TypeVar("Reading")


@dataclass(frozen=True)
class Mark:
    """The verdict on one answer, with a hint and any known mistakes that explain it.

    Nothing in it gives the right answer away.
    """

    status: Status
    hint: str = ""
    explanations: Sequence[Explanation] = ()  # each reproduces the answer
    seen: str = ""  # how the hint starts: what we see in the student's own work
    reading: object = field(default=None, repr=False)  # the value that later steps build on
    understood: str = ""  # how the answer was read, in the sheet's own notation
    unused_lines: tuple[str, ...] = ()  # lines of the answer that were taken for working
    matches_answer_key: bool = False  # right by the key, if not by the student's earlier answers
    is_close: bool = False  # not right, but within a hundredth of it
    is_exchange: bool = False  # it would be right if two clusters exchanged their names

    @property
    def mistakes(self) -> list[Mistake]:
        """The known mistakes that would give this answer."""
        return distinct_mistakes(self.explanations)

    @property
    def advice(self) -> str:
        """What the student is told: the mistake that they seem to have made, or else the hint."""
        if self.explanations:
            return f"{self.seen} {explanations_by_hand(self.explanations)}".strip()
        return self.hint.partition("\n")[0]  # the rest points into the answer

    @property
    def departs(self) -> bool:
        """Whether the answer differs from what follows from the student's own earlier answers."""
        return self.matches_answer_key or self.status is Status.WRONG

    def read_as(self, kind: type[Reading]) -> Reading | None:
        """Return the parsed answer if it is an instance of `kind`, and otherwise None."""
        return self.reading if isinstance(self.reading, kind) else None


def right(reading: object) -> Mark:
    """Return the mark for a right answer. `reading` is the answer as it was parsed."""
    return Mark(Status.RIGHT, reading=reading)


def wrong(
    reading: object, hint: str, suspects: Sequence[Suspect[Any]] = (), seen: str = ""
) -> Mark:
    """Return the mark for a wrong answer. `suspects` are the known mistakes that reproduce it.

    `seen` points to the place in the student's own work, before the hint or the mistake.
    """
    explanations = [suspect.mistakes for suspect in suspects]
    return Mark(Status.WRONG, f"{seen} {hint}".strip(), explanations, seen, reading)


@dataclass(frozen=True)
class Line:
    """A line of a blank answer sheet. Stored sheets hold its key, so that must never change."""

    stage: str  # such as "iteration 2" or "merge 3"; empty if it is about the whole run
    name: str
    topic: str  # what an exercise's `asks` calls it
    prompt: str
    control: Control  # the form of its answer
    alias: str = ""  # a name that may stand in place of `name`, and then labels the answer
    is_extra: bool = False  # it is marked only if `asks` names it
    wanted: str = ""  # completes "Give …" in the question; by default "the" and the topic

    @property
    def key(self) -> str:
        """The text before the = on the sheet, such as 'iteration 2 clusters'."""
        return f"{self.stage} {self.name}".strip()

    def is_beside(self, other: "Line") -> bool:
        """Return whether both lines have one stage and topic, so that neither rests on the other.

        An example is the centroids of two clusters in the same iteration.
        """
        return (self.stage, self.topic) == (other.stage, other.topic)


def first_iterations(limit: int | None = None) -> range:
    """Return the iterations that a blank sheet has lines for, given the most that a run may take.

    They are the first two, whatever the run needs, so that the sheet does not give it away.
    """
    return range(1, 1 + (limit if limit is not None and limit <= 3 else 2))


class Effort(Enum):
    """How much work a right answer shows. coursework/sheets/scoring.py says what each earns."""

    WORK = auto()
    LITTLE = auto()  # it is forced, or can be copied
    VERDICT = auto()  # a yes or a no
    NONE = auto()  # the values that it comes from are all alike, and leave nothing to decide


@dataclass(frozen=True)
class Question:
    """One question about a run: its line on the sheet, its right answer, and how to mark one."""

    line: Line
    rule: str  # the rule of the method that it tests, such as "stopping"
    step: int | None  # the index of the trace's step that shows the answer
    answer: str  # earns full marks
    read: Reader = field(repr=False)
    judge: Callable[[Any], Mark] = field(repr=False)  # it is given the value that was read
    effort: Effort = Effort.WORK
    same: str = ""  # the answer that "same" stands for
    is_choice: bool = False  # other answers are right too, and lead elsewhere
    is_needless: bool = False  # the run has no such step, so it counts only if one is claimed
    is_unchanged: bool = False  # nothing that it rests on has changed since the last iteration
    is_answered: bool = False  # the student gave its right answer on an earlier line
    also_right: str = ""  # a sentence for a person who marks it, on other forms of the answer
    # Works out what each known mistake would answer, after the student's earlier answers.
    mistaken: Callable[[], MistakenAnswers] = field(default=dict, repr=False)

    @property
    def key(self) -> str:
        """The text before the = on the sheet, such as 'iteration 2 clusters'."""
        return self.line.key

    def mark(self, typed: str) -> Mark:
        """Mark a typed answer, which may have several lines, and working or reasons around it."""
        is_long = len(typed) > max(MOST_LETTERS, 2 * len(self.answer))
        if is_long or sum(map(typed.count, "([{")) > MOST_BRACKETS:
            return Mark(Status.UNREADABLE, "This is too long to read. Give just the answer.")
        if not (typed := typed.strip()):
            return Mark(Status.UNREADABLE, "Type an answer.")
        try:
            parsed = self._parsed(on_one_line(typed))
        except InputError as error:
            return self._mark_among_working(typed) or Mark(Status.UNREADABLE, str(error))
        whole = self._judged(parsed)
        if whole.status is not Status.RIGHT:
            if parsed.is_open:  # the list may have been read on into a reason that names more
                return self._mark_among_working(typed) or whole
            inner = self._mark_among_working(typed) if "\n" in typed else None
            is_clear = inner is None or inner.status is Status.WRONG
            return whole if is_clear else _in_doubt(parsed)
        first, *rest = typed.splitlines()
        with suppress(InputError):
            if rest and self._parsed(first).text == whole.understood:
                return replace(whole, unused_lines=tuple(rest))
        return whole

    def _mark_among_working(self, typed: str) -> Mark | None:
        """Mark the answer that stands among working, or return None if there is none to be found.

        It is wrong only if nothing else in the text may be the right answer.
        """
        if (found := find_answer(typed, self._parsed)) is None:
            return None
        mark = self._judged(found.answer)
        others = (self._judged(x) for x in found.others if x.text != found.answer.text)
        if found.is_contradicted or (
            mark.status is Status.WRONG
            and (not found.is_complete or any(other.status is Status.RIGHT for other in others))
        ):
            mark = _in_doubt(found.answer)
        return replace(mark, unused_lines=found.unused_lines)

    def _parsed(self, text: str) -> Parsed:
        """Read some text as one whole answer, in which "same" means the last iteration's."""
        return self.read(self.same if self.same and is_same(text, self.line.stage) else text)

    def _judged(self, parsed: Parsed) -> Mark:
        """Judge an answer that has been read, and note on its mark how it was read."""
        try:
            mark = self.judge(parsed.value)
        except InputError as error:  # it has another reading, which would get another mark
            mark = Mark(Status.UNREADABLE, str(error))
        return replace(mark, understood=parsed.text)


def _in_doubt(parsed: Parsed) -> Mark:
    """Return the mark for an answer that may have been read wrongly, or only in part."""
    hint = "We cannot tell which part is your answer. Put it alone after the = sign."
    return Mark(Status.UNREADABLE, hint, understood=parsed.text)


Ask = Callable[[Question], Mark]  # a mark with no reading means: go on from the right answer
