"""Predict, then see: a student's way through an exercise, one question at a time."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import cycle

from kmtrace.coursework import Exercise, Part, work
from kmtrace.coursework.sheets.marker import posed
from kmtrace.coursework.sheets.template import all_lines
from kmtrace.coursework.statement import statement
from kmtrace.errors import InputError
from kmtrace.explain.document import Block, Paragraph, Section, Table, cells
from kmtrace.explain.story import Story
from kmtrace.framework.catalogue import explanations_text
from kmtrace.framework.questions.question import Mark, Question
from kmtrace.framework.status import Status
from kmtrace.words import count, listing, set_off

TRIES = 2


@dataclass
class Turn:
    part: int
    question: Question
    wrong: int = 0
    is_right: bool = False
    mistakes: tuple[str, ...] = ()
    draft: str = ""  # an answer that was being typed when the student stopped


class Practice:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.turns = [
            Turn(index, question)
            for index, part in enumerate(exercise.parts)
            if not part.follows and work(part).story.is_small
            for question in _worth_asking(part)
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
        self.turns, self.done = [Turn(turn.part, turn.question) for turn in self.turns], 0

    @property
    def turn(self) -> Turn | None:
        """The question that is open, unless all are done."""
        return self.turns[self.done] if self.done < len(self.turns) else None

    def take(self, mark: Mark) -> str:
        """Counts the mark for the open question, and gives the words for the student."""
        turn = self.turns[self.done]
        if mark.status is Status.RIGHT:
            turn.is_right, self.done = True, self.done + 1
            is_ours = not turn.question.is_choice
            return (
                "Right."
                if is_ours
                else f"Right. It is a tie; we go on with {turn.question.answer}."
            )
        if mark.status is not Status.WRONG:
            return mark.hint  # it could not be read or settled, which costs no try
        turn.wrong += 1
        turn.mistakes += tuple(mistake.message for mistake in mark.mistakes)
        named = (
            explanations_text(list(mark.explanations), "this answer") if mark.explanations else []
        )
        why = " ".join(paragraph.text for paragraph in named) or mark.hint
        return f"Not yet. {why} Try once more." if turn.wrong < TRIES else f"No. {self.give_up()}"

    def give_up(self) -> str:
        self.done += 1
        return f"The answer is {self.turns[self.done - 1].question.answer}."

    @property
    def example(self) -> str:
        """The form of the open question's answer, in the problem's own names."""
        turn = self.turns[self.done]
        names = cycle(work(self.exercise.parts[turn.part]).story.names or ["name"])
        return re.sub(
            r"\ba name\b|\bname\b", lambda _: set_off(next(names)), turn.question.line.example
        )

    def situation(self) -> tuple[list[Block], Section]:
        """All that the open question needs, and nothing that answers it: how things stand, with
        the main table first, and then the question as it was set."""
        turn = self.turns[self.done]
        part, step = self.exercise.parts[turn.part], turn.question.step
        state = work(part).story.situation(step - 1) if step else []
        known = [
            cells(_label(other.question, step, work(part).story), other.question.answer)
            for other in self.turns[: self.done]
            if other.part == turn.part
            and (other.question.step == step or other.question.is_used_later)
        ]
        so_far = [Table("", cells("so far", ""), known)] if known and step is not None else []
        asked = statement(self.exercise, turn.part)
        if state:  # which has the points, and where the run has got to
            rules = [block for block in asked.blocks if isinstance(block, Paragraph)]
            asked = replace(asked, blocks=rules)
        return [*state, *so_far], asked

    def revealed(self) -> list[Section]:
        """The worked step, once the question just closed was the last about it."""
        last, following = self.turns[self.done - 1], self.turn
        step = last.question.step
        if following and (following.part, following.question.step) == (last.part, step):
            return []
        story = work(self.exercise.parts[last.part]).story
        if step is None:
            return list(story.document())
        return [story.revealed(step)]

    def summary(self) -> Section:
        turns = self.turns[: self.done]
        asked = Counter(turn.question.rule for turn in turns)
        first = Counter(turn.question.rule for turn in turns if turn.is_right and not turn.wrong)
        second = Counter(turn.question.rule for turn in turns if turn.is_right and turn.wrong)
        trouble = list(asked - first)
        verdict = f"These gave trouble: {listing(trouble)}." if trouble else "No rule gave trouble."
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


def _worth_asking(part: Part) -> list[Question]:
    """No more iterations than a blank sheet has."""
    stages = {line.stage for line in all_lines(part)}
    asked = (q for q in posed(part) if not (q.is_needless or q.line.is_extra))
    return [question for question in asked if question.line.stage in stages]


def _label(question: Question, step: int | None, story: Story) -> str:
    """Its key with names for ids, and without the iteration that is under way."""
    key = re.sub(r"^iteration \d+ ", "", question.key) if question.step == step else question.key
    first = story.notation.id(0)
    return re.sub(r"\b(?:p|point )(\d+)\b", lambda id: story.names[int(id[1]) - first], key)
