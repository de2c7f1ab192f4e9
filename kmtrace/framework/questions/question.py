"""One question, and the mark for one answer to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, TypeVar

from kmtrace.errors import InputError
from kmtrace.framework.catalogue import Explanation, Mistake, Suspect, distinct_mistakes
from kmtrace.framework.questions.phrases import is_same
from kmtrace.framework.status import Status

MOST_LETTERS, MOST_BRACKETS = 2000, 200  # in one answer

Reading = TypeVar("Reading")


@dataclass(frozen=True)
class Mark:
    """The verdict on one answer, with a hint and any known mistakes that explain it.

    Nothing in it gives the right answer away.
    """

    status: Status
    hint: str = ""
    explanations: Sequence[Explanation] = ()  # each reproduces the answer
    reading: object = field(default=None, repr=False)  # the answer as it was understood
    matches_answer_key: bool = (
        False  # right by the key, though not by the student's own earlier answers
    )
    is_close: bool = False  # not right, but within a hundredth of it

    @property
    def mistakes(self) -> list[Mistake]:
        """The known mistakes that would give this answer."""
        return distinct_mistakes(self.explanations)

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


def wrong(reading: object, hint: str, suspects: Sequence[Suspect[Any]] = ()) -> Mark:
    """Return the mark for a wrong answer. `suspects` are the known mistakes that reproduce it."""
    return Mark(Status.WRONG, hint, [suspect.mistakes for suspect in suspects], reading)


@dataclass(frozen=True)
class Line:
    """A line of a blank answer sheet. Stored sheets hold its key, so that must never change."""

    stage: str  # such as "iteration 2" or "merge 3"; empty if it is about the whole run
    name: str
    topic: str  # what an exercise's `asks` calls it
    prompt: str
    example: str  # of the answer's form
    alias: str = ""  # a name that may stand in place of `name`, and then labels the answer
    is_extra: bool = False  # it is marked only if `asks` names it

    @property
    def key(self) -> str:
        """The text before the = on the sheet, such as 'iteration 2 labels'."""
        return f"{self.stage} {self.name}".strip()

    def is_beside(self, other: "Line") -> bool:
        """Return whether both lines have one stage and topic, so that neither rests on the other.

        An example is the labels of two points in the same iteration.
        """
        return (self.stage, self.topic) == (other.stage, other.topic)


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
    judge: Callable[[str], Mark] = field(repr=False)
    effort: Effort = Effort.WORK
    same: str = ""  # the answer that "same" stands for
    is_choice: bool = False  # other answers are right too, and lead elsewhere
    is_used_later: bool = False  # a later step needs its answer, which no table shows
    is_needless: bool = False  # the run has no such step, so it counts only if one is claimed

    @property
    def key(self) -> str:
        """The text before the = on the sheet, such as 'iteration 2 labels'."""
        return self.line.key

    def mark(self, typed: str) -> Mark:
        """Mark a typed answer. One that cannot be parsed is unreadable, and never wrong."""
        is_long = len(typed) > max(MOST_LETTERS, 2 * len(self.answer))
        if not typed.strip() or is_long or sum(map(typed.count, "([{")) > MOST_BRACKETS:
            return Mark(Status.UNREADABLE, f"Type an answer, such as {self.line.example}")
        try:
            is_repeated = self.same and is_same(typed, self.line.stage)
            return self.judge(self.same if is_repeated else typed.strip())
        except InputError as error:
            return Mark(Status.UNREADABLE, str(error))


Ask = Callable[[Question], Mark]  # a mark with no reading means: go on from the right answer
