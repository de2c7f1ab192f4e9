"""From marked answers to a score. docs/marks.md gives the rules, with their reasons."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import dropwhile

from kmtrace.coursework import Part
from kmtrace.coursework.sheets.asked import questions
from kmtrace.coursework.sheets.marker import Marked, mark_sheet
from kmtrace.framework.questions.asks import FINAL, AskedStep
from kmtrace.framework.questions.phrases import is_same
from kmtrace.framework.questions.question import Effort, Line
from kmtrace.framework.status import Status


@dataclass(frozen=True)
class Score:
    """The marked answers to one part of one sheet, and the share of its marks that they earn."""

    lines: list[Marked]
    earning: set[str]  # the keys of the lines that earn their marks
    steps: int  # how many the answer key has
    share: Fraction  # of the part's marks that was earned
    out_of: Fraction

    @property
    def marks(self) -> Fraction:
        """The marks earned, rounded to two places, but never rounded up to full marks."""
        if self.share == 1:
            return self.out_of
        most = max(Fraction(0), self.out_of - Fraction(1, 100))
        return min(round(self.share * self.out_of, 2), most)

    @property
    def first_wrong(self) -> Marked | None:
        """The first wrong answer, or None if there is none."""
        return next((line for line in self.lines if line.mark.status is Status.WRONG), None)


def out_of(part: Part) -> Fraction:
    """Return a part's full marks: those that the exercise sets, or one for each marked step.

    A part with nothing for a machine to mark has none, unless it is a prose question.
    """
    steps = len(questions(part))
    is_marked = steps or part.method.is_prose
    return part.marks if is_marked and part.marks is not None else Fraction(steps)


def marks_by_key(part: Part) -> dict[str, Fraction]:
    """Return what each line of a part's answer key is worth, by its key."""
    groups = {question.key: _group(question.line, part) for question in questions(part)}
    sizes = Counter(groups.values())
    shares = _shares(sizes, part)
    return {key: out_of(part) * shares[group] / sizes[group] for key, group in groups.items()}


def score(part: Part, answers: Mapping[str, str]) -> Score:
    """Mark a student's answers to one part, and return the score.

    A slip can change the length of a run. One that was finished is marked out of its own steps, and
    any other out of no fewer than the answer key's, so that stopping early never pays.
    """
    run = mark_sheet(part, answers)
    earning = _earning_keys(run)
    has_slipped = any(line.mark.departs for line in run)
    lines = [x for x in run if x.typed or x.is_implied or x.original or not has_slipped]
    is_finished = bool(run) and run[-1].question.key in earning

    # Each group of steps that the part gives marks to is scored by itself.
    own = Counter(_group(line.question.line, part) for line in lines)
    earned = Counter(_group(x.question.line, part) for x in lines if x.question.key in earning)
    in_key = Counter(_group(question.line, part) for question in questions(part))
    owed = own if is_finished else own | in_key
    shares = _shares(owed, part)
    share = sum((shares[group] * earned[group] / owed[group] for group in owed), Fraction(0))
    return Score(lines, earning, in_key.total(), share, out_of(part))


def _shares(groups: Iterable[AskedStep | None], part: Part) -> dict[AskedStep | None, Fraction]:
    """Return the share of a part's marks that each of these groups of steps has."""
    worth = {group: part.marks_by_step[group] if group else Fraction(1) for group in groups}
    return {group: marks / (sum(worth.values()) or 1) for group, marks in worth.items()}


def _group(line: Line, part: Part) -> AskedStep | None:
    """Return the key of the part's table `marks` that a line belongs to, or None with no table."""
    keys = [key for key in part.marks_by_step if key.pays_for(line.stage, line.topic)]
    return max(keys, key=lambda key: (key.topic == line.topic, bool(key.stage)), default=None)


def _earning_keys(run: Sequence[Marked]) -> set[str]:
    """Return the keys of the answers that earn their marks.

    A right answer that takes work always does. One that takes little, such as a yes or a no, needs
    a line that supports it to show work, and the part to hold as much work as guessing.
    """
    right = [
        i for i, line in enumerate(run) if line.repeats_slip or line.mark.status is Status.RIGHT
    ]
    efforts = {i: _effort(run[i], run[:i]) for i in right}
    earning = {i for i in right if efforts[i] is Effort.WORK}
    mistaken = _worked_with_one_mistake(run)
    if len(earning) >= _count_guesses(run):
        waiting = {i for i in right if efforts[i] in (Effort.LITTLE, Effort.VERDICT)}
        for i in sorted(waiting):
            support = set(_supporting_lines(i, run, efforts[i])) - waiting
            if support & (earning | mistaken) or not support:
                earning.add(i)
            waiting.remove(i)
    return {run[i].question.key for i in earning}


def _worked_with_one_mistake(run: Sequence[Marked]) -> set[int]:
    """Return the indices of the wrong answers, if one known mistake explains a whole sheet.

    They earn nothing, but they were worked out, so they support other answers as right work does.
    """
    faulty = {
        i: {mistake.id for mistake in line.mark.mistakes}
        for i, line in enumerate(run)
        if line.mark.status is not Status.RIGHT and not line.repeats_slip
    }
    return set(faulty) if faulty and set.intersection(*faulty.values()) else set()


def _count_guesses(run: Sequence[Marked]) -> int:
    """Return how many of the wrong answers may have been guesses.

    Those that known mistakes reproduce, before anything else has gone wrong, were worked out.
    """
    wrong = (
        line.mark for line in run if line.mark.status is Status.WRONG and not line.repeats_slip
    )
    return len(list(dropwhile(lambda mark: mark.explanations, wrong)))


def _effort(line: Marked, earlier: Sequence[Marked]) -> Effort:
    """Return how much work a right answer shows, given the student's earlier answers.

    A copy of an earlier answer, or a repeated slip, shows little.
    """
    original = line.original
    question = original if original and line.mark.matches_answer_key else line.question
    if question.effort is Effort.NONE and original and original.effort is Effort.NONE:
        return Effort.LITTLE  # the exercise made it so, and not the student
    topics = {other.question.line.topic for other in earlier if other.typed}
    is_copy = question.answer == question.same and question.line.topic in topics
    is_own_end = (
        question.line.stage in ("", FINAL) and original and original.answer != question.answer
    )
    is_repeat = line.repeats_slip and not line.mark.is_exchange
    is_unwritten = line.is_implied or is_same(line.typed, question.line.stage)
    is_slight = is_copy or is_own_end or is_repeat or is_unwritten
    if question.effort is Effort.WORK and is_slight:
        return Effort.LITTLE
    return question.effort


def _supporting_lines(index: int, run: Sequence[Marked], effort: Effort) -> list[int]:
    """Return the indices of the lines whose work supports the answer at `index`.

    They are the lines of its own stage, such as one iteration, and of the stage before, unless the
    answer is a yes or a no. A line about the whole run is supported by all the others.
    """
    stages = [line.question.line.stage for line in run]
    own = stages[index]
    before = [stage for stage in stages[:index] if stage != own][-1:]
    near = {own} if effort is Effort.VERDICT else {own, *before}
    return [
        j for j, stage in enumerate(stages) if j != index and (stage in near or own in ("", FINAL))
    ]
