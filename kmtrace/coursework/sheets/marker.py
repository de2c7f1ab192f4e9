"""Marking a student's answers to one part, each against their own earlier answers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from kmtrace.coursework import Part
from kmtrace.coursework.sheets.asked import is_asked, questions, walk
from kmtrace.coursework.sheets.keys import named_keys
from kmtrace.errors import InputError
from kmtrace.framework.questions.phrases import gives_up
from kmtrace.framework.questions.question import Effort, Mark, Question, right
from kmtrace.framework.questions.typed import TypedNumbers
from kmtrace.framework.status import Status

BLANK = Mark(Status.BLANK)
DEAD_END = Mark(
    Status.UNDECIDED, "The run cannot go on from your earlier answers. Mend those first."
)
BETWEEN_ANSWERS = "\n\n"  # where a sheet answers one question several times


@dataclass(frozen=True, eq=False)
class Marked:
    """One line of a student's sheet: the question, what they typed, and its mark."""

    question: Question  # as it stands after the student's earlier answers
    typed: str
    mark: Mark
    original: Question | None  # the question that the answer key has on this line
    repeats_slip: bool = False  # it is wrong only by a slip that an earlier line paid for
    is_implied: bool = False  # it is blank, but the student's other answers say it already


def mark_sheet(part: Part, answers: Mapping[str, str]) -> list[Marked]:
    """Mark a student's answers to one part, and return a line for each step of their own run.

    Each is marked against their earlier answers, so that a slip costs once.
    """
    key = {question.key: question for question in questions(part)}
    marked: list[Marked] = []
    doubts: list[str] = []  # each says why later answers cannot be called wrong
    named = named_keys(part)

    def ask(question: Question) -> Mark:
        """Mark and record the student's answer to this question, and return the mark."""
        typed, original = answers.get(question.key, ""), key.get(question.key)
        mark = _mark_all_answers(question, typed)
        if not mark.understood and gives_up(typed):
            typed, mark = "", replace(BLANK, unused_lines=tuple(typed.splitlines()))
        if not is_asked(question.line, part):  # it earns nothing, but may say how a tie went
            mark = mark if mark.status is Status.RIGHT else BLANK
        elif not question.is_needless or (typed and mark.status is not Status.RIGHT):
            if mark.status not in (Status.RIGHT, Status.BLANK):
                mark = _allow_for_slips(question, mark, typed, original, marked)
            if doubts and mark.status is Status.WRONG:
                mark = replace(mark, status=Status.UNDECIDED, hint=doubts[0], explanations=())
            is_old = any(_repeats_slip(question, mark, line) for line in marked)
            marked.append(Marked(question, typed, mark, original, is_old))
        step = named.get(question.key, question.key)
        if mark.status is Status.UNREADABLE:
            doubts.append(f"This may follow from your '{step}', which we could not read.")
        elif question.is_choice and mark.reading is None:
            doubts.append(f"This depends on how you broke the tie in '{step}'. Fill that in.")
        return mark

    try:
        walk(part, ask)
    except InputError:  # the key's run has an end, so it is the student's own that cannot go on
        marked += _not_reached(key, marked, answers)
    return _with_implied_answers(_with_one_exchange(marked))


def _not_reached(
    key: Mapping[str, Question], marked: list[Marked], answers: Mapping[str, str]
) -> list[Marked]:
    """Return a line for each of the key's questions that is not yet marked: blank, or undecided."""
    reached = {line.question.key for line in marked}
    return [
        Marked(question, answers.get(name, ""), DEAD_END if answers.get(name) else BLANK, question)
        for name, question in key.items()
        if name not in reached
    ]


def _mark_all_answers(question: Question, typed: str) -> Mark:
    """Mark what was typed for a question. Several answers whose marks differ are unreadable."""
    if not typed:
        return BLANK
    first, *others = map(question.mark, typed.split(BETWEEN_ANSWERS))
    if any(other.status is not first.status for other in others):
        return Mark(
            Status.UNREADABLE, "Your sheet has several answers to it, and they differ. Keep one."
        )
    return first


def _allow_for_slips(
    question: Question, mark: Mark, typed: str, original: Question | None, earlier: list[Marked]
) -> Mark:
    """Return a right mark in place of `mark` if an earlier slip excuses this answer.

    It does if the answer is the answer key's, or is close and may come from the unrounded slip.
    """
    slips = [line for line in earlier if line.mark.departs]
    if slips and original and (by_key := _mark_all_answers(original, typed)).status is Status.RIGHT:
        return replace(by_key, reading=mark.reading, matches_answer_key=True)  # a slip in copying
    sources = [x.mark for x in slips if not x.question.line.is_beside(question.line)]
    numbers = filter(None, (slip.read_as(TypedNumbers) for slip in sources))
    rests_on_a_slip = original is None or question.answer != original.answer
    if mark.is_close and rests_on_a_slip and any(given.is_rounded for given in numbers):
        return replace(mark, status=Status.RIGHT, hint="", explanations=())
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


def _with_one_exchange(run: list[Marked]) -> list[Marked]:
    """Return the run with an exchange of clusters' names charged only where it first shows."""
    hint = "That would be right for another cluster, so you may have exchanged their names."
    result, is_charged = [], False
    for line in run:
        if line.mark.status is Status.WRONG and _is_exchange(line, run):
            mark = line.mark if line.mark.is_exchange else replace(line.mark, hint=hint)
            mark = replace(mark, explanations=(), is_exchange=True)
            line = replace(line, mark=mark, repeats_slip=is_charged)
            is_charged = True
        result.append(line)
    return result


def _is_exchange(line: Marked, run: list[Marked]) -> bool:
    """Return whether a wrong answer is the right one for another cluster, and no copy of that."""
    own = line.question.line
    beside = [x for x in run if x is not line and x.question.line.is_beside(own)]
    if not re.search(r"\bc\d+$", own.name):  # it is about all the clusters at once
        return line.mark.is_exchange
    if any(other.mark.understood == line.mark.understood for other in beside):
        return False
    return line.mark.is_exchange or any(
        other.original and other.original.mark(line.typed).status is Status.RIGHT
        for other in beside
    )


def _with_implied_answers(run: list[Marked]) -> list[Marked]:
    """Return the run with a right mark on each blank line that the student need not fill in."""
    return [
        replace(line, mark=right(None), is_implied=True) if _is_implied(index, run) else line
        for index, line in enumerate(run)
    ]


def _is_implied(index: int, run: list[Marked]) -> bool:
    """Return whether a line is blank, but was answered elsewhere or cannot have changed.

    For the latter the student must have given it before, and have reached this iteration.
    """
    question = run[index].question
    if run[index].typed or question.effort is Effort.NONE:
        return False
    if not question.is_unchanged:
        return question.is_answered
    line = question.line
    earlier = [x for x in run[:index] if x.typed and x.question.line.stage != line.stage]
    was_given = any(x.question.line.name == line.name for x in earlier)
    if not (was_given or question.effort is Effort.VERDICT):
        return False
    stage = [x for x in run if x.question.line.stage == line.stage]
    if any(x.mark.status is Status.RIGHT for x in stage):
        return True
    if not all(x.question.is_unchanged for x in stage):
        return False
    # This iteration only finds that nothing changes. To stop just before it is to say so.
    before = run[run.index(stage[0]) - 1]
    if before.question.effort is Effort.VERDICT:
        return before.mark.status is Status.WRONG
    return bool(before.typed) and all(x.question.line.topic != "clusters" for x in stage)
