"""Practice: a student answers an exercise one question at a time, and then sees each step."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace

from kmtrace.coursework import Exercise, work
from kmtrace.coursework.sheets.asked import questions
from kmtrace.coursework.sheets.template import example_for
from kmtrace.coursework.statement import statement
from kmtrace.errors import InputError
from kmtrace.explain.document import Block, Paragraph, Section, Table, cells
from kmtrace.explain.story import Story
from kmtrace.framework.questions.asks import FINAL
from kmtrace.framework.questions.question import Mark, Question
from kmtrace.framework.status import Status
from kmtrace.words import count, listing

TRIES = 2
LONG_RUN = 7  # iterations. Of a run as long as this, only the first few are practised.
FIRST_FEW = 3


@dataclass
class Turn:
    """One question of a practice, with how the student has done on it so far."""

    part: int  # its index in the exercise
    question: Question
    wrong: int = 0  # how many tries were wrong
    is_right: bool = False
    mistakes: tuple[str, ...] = ()
    draft: str = ""  # an answer that was being typed when the student stopped


class Practice:
    """A student's progress through an exercise that is asked one question at a time."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.turns = [
            Turn(index, question)
            for index, part in enumerate(exercise.parts)
            if not part.follows and work(part).story.is_small
            for question in _worth_practising(questions(part))
        ]
        if not self.turns:
            raise InputError("This exercise is too large to practise by hand. Replay it instead.")
        self.done = 0

    @property
    def identity(self) -> Hashable:
        """A value that is equal for practices with the same title, questions and answers."""
        return self.exercise.title, *((t.question.key, t.question.answer) for t in self.turns)

    def resume(self, earlier: "Practice") -> None:
        """Take over the progress of an earlier practice that has the same identity."""
        pairs = zip(earlier.turns, self.turns, strict=True)
        self.turns = [replace(old, question=new.question) for old, new in pairs]
        self.done = earlier.done

    def restart(self) -> None:
        """Forget every answer, and go back to the first question."""
        self.turns = [Turn(turn.part, turn.question) for turn in self.turns]
        self.done = 0

    @property
    def turn(self) -> Turn | None:
        """The question that the student is to answer now, or None if all are done."""
        return self.turns[self.done] if self.done < len(self.turns) else None

    def take(self, mark: Mark) -> str:
        """Record the mark for an answer to the current question, and return the feedback.

        The practice moves on after a right answer, or after the last try.
        """
        turn = self.turns[self.done]
        if mark.status is Status.RIGHT:
            turn.is_right = True
            self.done += 1
            if turn.question.is_choice:
                return f"Right. There is a tie here, and we go on with {turn.question.answer}."
            return "Right."
        if mark.status is not Status.WRONG:
            read_as = f"We read that as {mark.understood}. " if mark.understood else ""
            return read_as + mark.hint  # it could not be read or settled, which costs no try
        turn.wrong += 1
        turn.mistakes += tuple(mistake.message for mistake in mark.mistakes)
        if turn.wrong < TRIES:
            return f"Not yet. {mark.advice} Try once more."
        the_answer = self.give_up()
        return f"That is not right either. {the_answer}"

    def give_up(self) -> str:
        """Move on from the current question, and return a sentence that gives its answer."""
        self.done += 1
        return f"The answer is {self.turns[self.done - 1].question.answer}."

    @property
    def example(self) -> str:
        """An example of how to write the current answer, with the exercise's own point names."""
        turn = self.turns[self.done]
        return example_for(turn.question.line, self.exercise.parts[turn.part])

    def situation(self) -> tuple[list[Block], Section]:
        """Return what the student needs for the current question, and nothing that answers it.

        That is the state of the run so far, with the main table first, and the question as it was
        set.
        """
        turn = self.turns[self.done]
        part, step = self.exercise.parts[turn.part], turn.question.step
        is_about_the_end = turn.question.line.stage == FINAL or turn.question.key == "iterations"
        state = work(part).story.situation(step - 1) if step and not is_about_the_end else []
        known = [
            cells(_label(other.question, step, work(part).story), other.question.answer)
            for other in self.turns[: self.done]
            if other.part == turn.part
            and (other.question.step == step or other.question.is_used_later)
        ]
        so_far = [Table("", cells("so far", ""), known)] if known and step is not None else []
        asked = statement(self.exercise, turn.part)
        if state:  # it shows the points already, so the statement keeps only its text
            rules = [block for block in asked.blocks if isinstance(block, Paragraph)]
            asked = replace(asked, blocks=rules)
        return [*state, *so_far], asked

    def revealed(self) -> list[Section]:
        """Return the worked step of the question just closed, or [] if it has more questions."""
        last, following = self.turns[self.done - 1], self.turn
        step = last.question.step
        if following and (following.part, following.question.step) == (last.part, step):
            return []
        story = work(self.exercise.parts[last.part]).story
        if step is None:
            return list(story.document())
        return [story.revealed(step)]

    def summary(self) -> Section:
        """Return a table of how the student did on each rule, with the mistakes that they made."""
        turns = self.turns[: self.done]
        asked = Counter(turn.question.rule for turn in turns)
        first = Counter(turn.question.rule for turn in turns if turn.is_right and not turn.wrong)
        second = Counter(turn.question.rule for turn in turns if turn.is_right and turn.wrong)
        trouble = list(asked - first)
        verdict = (
            f"Practise these again: {listing(trouble)}." if trouble else "No rule gave trouble."
        )
        rows = [
            cells(rule, *map(str, (first[rule], second[rule], n - first[rule] - second[rule])))
            for rule, n in asked.items()
        ]
        named = dict.fromkeys(message for turn in turns for message in turn.mistakes)
        return Section(
            "Summary",
            f"Of {count(len(turns), 'question')}, you got {first.total()} right at once. {verdict}",
            [
                Table("", cells("rule", "first try", "second try", "shown"), rows),
                *map(Paragraph, named),
            ],
        )


def _worth_practising(asked: list[Question]) -> list[Question]:
    """Return a part's questions, without the later iterations of a long run."""
    numbers = [re.fullmatch(r"iteration (\d+)", question.line.stage) for question in asked]
    iterations = [int(found[1]) if found else 0 for found in numbers]
    if len(set(iterations) - {0}) < LONG_RUN:
        return asked
    return [question for question, i in zip(asked, iterations, strict=True) if i <= FIRST_FEW]


def _label(question: Question, step: int | None, story: Story) -> str:
    """Return a question's key as a label, with points' names in place of their ids.

    Its iteration is left out if the question is about `step`, the one under way.
    """
    key = re.sub(r"^iteration \d+ ", "", question.key) if question.step == step else question.key
    first = story.notation.id(0)
    return re.sub(r"\b(?:p|point )(\d+)\b", lambda id: story.names[int(id[1]) - first], key)
