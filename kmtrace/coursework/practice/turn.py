"""One question of a practice: the student's tries at it, and the help that they are given."""

from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from kmtrace.coursework import Exercise
from kmtrace.coursework.practice.forms import Choice, Form
from kmtrace.coursework.practice.sheets import form_for
from kmtrace.coursework.sheets.template import example_for
from kmtrace.errors import InputError
from kmtrace.explain.document import Block, Paragraph
from kmtrace.framework.catalogue import Mistake
from kmtrace.framework.questions.question import Mark, Question
from kmtrace.framework.status import Status


class Outcome(Enum):
    """How a question ended. Each value is the heading of its column in the summary."""

    AT_ONCE = "right at once"
    WITH_HELP = "with help"  # after a wrong try, or a hint
    SHOWN = "shown"
    SKIPPED = "skipped"


class Check(NamedTuple):
    """An answer with its mark and, if it is wrong, the parts of it that are at fault."""

    answer: str
    mark: Mark
    faults: set[Choice]


class Hint(NamedTuple):
    text: str
    working: Sequence[Block] = ()
    shows_measures: bool = False


class Turn:
    """One question of a practice, with how the student has done on it so far."""

    def __init__(self, exercise: Exercise, part: int, question: Question) -> None:
        self.exercise, self.part, self.question = exercise, part, question
        self.outcome: Outcome | None = None
        self.wrong_tries = self.hints_taken = 0
        self.mistakes: list[Mistake] = []
        self.working: Sequence[Block] = ()  # the arithmetic of the last fault or hint

    @cached_property
    def form(self) -> Form:
        return form_for(self.exercise, self.part, self.question)

    @property
    def example(self) -> str:
        """An example of how to type the whole answer, with the exercise's own point names."""
        return example_for(self.question.line, self.exercise.parts[self.part])

    def check(self, answer: str) -> Check:
        """Mark an answer. This may be slow, but it changes nothing, so a thread can do it."""
        mark = self.question.mark(answer)
        if mark.status is not Status.WRONG:
            return Check(answer, mark, set())
        try:
            self.question.read(answer)
        except InputError:  # the answer stands among working, which the form has no place for
            answer = mark.understood
        return Check(answer, mark, self.form.faults_in(answer))

    def record(self, check: Check) -> str:
        """Take a checked answer as a try, and return what to tell the student."""
        answer, mark, faults = check
        if mark.status is Status.RIGHT:
            had_help = self.wrong_tries or self.hints_taken
            self.outcome = Outcome.WITH_HELP if had_help else Outcome.AT_ONCE
            if self.question.is_choice:
                return f"Right. There is a tie here, and we go on with {self.question.answer}."
            return "Right."
        if mark.status is not Status.WRONG:  # it was not read or settled, which costs no try
            read_as = f"We read that as {mark.understood}. " if mark.understood else ""
            return read_as + mark.advice
        self.wrong_tries += 1
        self.mistakes += [x for x in mark.mistakes if x not in self.mistakes]
        self.form.load(answer, faults)
        if faults:
            self.working = self.form.sheet.working(*min(faults))
        elif not self.hints_taken:
            self.working = [Paragraph(f"We read your answer as {mark.understood}.")]
        return f"Not yet. {mark.advice}"

    def _hints(self) -> Iterator[Hint]:
        """Yield the hints in stages: the rule, then one case worked, then the deciding numbers."""
        form, sheet = self.form, self.form.sheet
        yield from map(Hint, sheet.hints)
        so_far: list[Block] = []
        for step in sheet.first_steps:
            so_far = [Paragraph(f"{step.title}. {step.summary}".strip()), *step.blocks, *so_far]
            yield Hint("The working now has one more step of the solution, at its top.", so_far)
        if form.focus and (working := sheet.working(*form.focus)):
            yield Hint(
                "The working now shows the arithmetic for the answer that the cursor is on.",
                working,
            )
        if sheet.measure:
            yield Hint("The table now has the number that decides each choice.", (), True)

    @cached_property
    def _hint_count(self) -> int:
        return len(list(self._hints()))

    @property
    def hints_left(self) -> int:
        return self._hint_count - self.hints_taken

    def next_hint(self) -> str:
        """Give the next hint, of which there must be one left, and return its words."""
        hints = list(self._hints())
        hint = hints[self.hints_taken]
        self.hints_taken += 1
        self.working = hint.working or self.working
        self.form.shows_measures |= hint.shows_measures
        return f"Hint {self.hints_taken} of {len(hints)}. {hint.text}"

    def show_answer(self) -> str:
        """Fill in the right answer, and return a sentence that gives it."""
        self.outcome = Outcome.SHOWN
        self.form.load(self.question.answer, set())
        return f"The answer is {self.question.answer}."
