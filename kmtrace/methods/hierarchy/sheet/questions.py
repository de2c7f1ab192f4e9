"""The questions of a hierarchical clustering."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np

from kmtrace.engine.exact import typed
from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.explain.numbers import as_constant
from kmtrace.framework.catalogue import Suspect
from kmtrace.framework.questions.names import Names
from kmtrace.framework.questions.numbers import carried, example, number_question, written
from kmtrace.framework.questions.question import Ask, Effort, Line, Mark, Question, right, wrong
from kmtrace.framework.questions.results import ask_results
from kmtrace.framework.questions.typed import TypedNumbers, read_numbers
from kmtrace.framework.status import Status
from kmtrace.framework.task import Task
from kmtrace.methods.hierarchy.fast.rules import ExactRules
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.rules import Rules, pair_of
from kmtrace.methods.hierarchy.sheet.answers import place_in_row, read_merge
from kmtrace.methods.hierarchy.sheet.mistakes import LINKAGE, Misreading
from kmtrace.methods.hierarchy.steps import HierarchyTrace, Pair
from kmtrace.methods.hierarchy.story.story import HierarchyStory
from kmtrace.words import count

Move = Callable[[Rules], Rules | None]  # what the student did; None where a board disagrees


def walk(task: Task, story: HierarchyStory, ask: Ask) -> None:
    trace = story.trace
    if story.is_small:
        LinkageWalk(task, trace, ask).walk()
        return
    last = len(trace) - 1
    height = trace.merges[-1].height
    hint = f"Use {trace.start.linkage} linkage."
    line = Line("", "last height", "heights", "How high is the last merge?", example())
    questions = [number_question(line, "next merge", last, [height], hint)]
    if trace.cut:
        sizes = [np.bincount(trace.labels(trace.cut))]
        prompt = "How many points are in each cluster of the cut?"
        line = Line("", "sizes", "cut", prompt, example(trace.cut))
        questions.append(number_question(line, "cut", last, sizes, hint, any_order=True))
    ask_results(questions, ask, may_differ=task.any_tie and any(m.ties for m in trace.merges))


class LinkageWalk:
    def __init__(self, task: Task, trace: HierarchyTrace, ask: Ask) -> None:
        self.task, self.start, self.ask, self.names = task, trace.start, ask, Names(task)
        self.mistakes = LINKAGE.under(self.start)
        self.history: list[Move] = []
        self.misread: dict[Suspect[Misreading], list[Rules | None]] = {}
        self.slips: dict[str, Effort] = {}  # the numbers of wrong rows, and the effort to copy each
        # The student's board at its best; as typed; and as it is if roots were rounded at first.
        board = ExactRules(self.start)
        self.boards: list[Rules] = [board, board]
        self.boards += (
            [] if task.data.holds != "points" else [_rounded(board, 2), _rounded(board, 3)]
        )

    def walk(self) -> None:
        size, cut = len(self.start.points), self.start.cut
        clusters, is_past = self.boards[0].members, False
        for step in range(1, size):
            pair = self.merge(step)
            self.height(step, pair)
            is_past = is_past or (size - step < cut if cut else self._passes_cut(pair))
            self.distances(step, pair)
            if not is_past:
                clusters = self.boards[0].members
        if cut or self.start.cut_height is not None:
            self.ask(self._cut(size - 1, list(clusters.values())))

    def _effort(self, distances: Iterable[float], clusters: int) -> Effort:
        """An answer shows little if it only repeats the student's own wrong row, or the one
        distance that is left."""
        usual = Effort.WORK if clusters > 2 else Effort.LITTLE
        efforts = {self.slips.get(written(distance), usual) for distance in distances}
        return next(effort for effort in Effort if effort in efforts)

    def _passes_cut(self, pair: Pair) -> bool:
        sign, limit = self.start.sign, self.start.cut_height
        return limit is not None and sign * float(self.boards[0].height(*pair)) > sign * limit

    def _suspects(self, moves: int, fits: Callable[[Rules], bool]) -> list[Suspect[Misreading]]:
        """The mistakes that, made from the start, give this answer and every one before it."""

        def is_guilty(suspect: Suspect[Misreading]) -> bool:
            board = self._misread(suspect, moves)
            return board is not None and fits(board)

        return self.mistakes.search(is_guilty)

    def _misread(self, suspect: Suspect[Misreading], moves: int) -> Rules | None:
        """The suspect's board after some of the student's moves, unless it disagrees with one."""
        if suspect not in self.misread:
            first = suspect.rules(self.start)
            is_right = first.start == self.start and not first.is_rescaled
            self.misread[suspect] = [None if is_right else first]
        boards = self.misread[suspect]
        for move in self.history[len(boards) - 1 : moves]:
            boards.append(boards[-1] and move(boards[-1]))
        return boards[moves]

    def _record(self, mark: Mark, read: Callable[[Rules], object]) -> None:
        if mark.reading or mark.status is Status.RIGHT:
            answer = mark.read_as(TypedNumbers) or TypedNumbers.exactly(
                np.array(read(self.boards[0]))
            )
            self.history.append(lambda board: board if answer.fit(np.array(read(board))) else None)

    def merge(self, step: int) -> Pair:
        boards, board, moves = self.boards, self.boards[0], len(self.history)
        closest = board.closest()[1]
        best = "greatest similarity" if self.start.similarities else "smallest distance"
        most = None if self.task.any_tie else 1
        allowed = {pair for version in boards[:2] for pair in version.closest()[1][:most]}

        def judge(text: str) -> Mark:
            pair, is_whole, height = read_merge(text, self.names, board.members)
            if pair is None or not is_whole:
                return wrong(pair, "Name two of the clusters as they now stand, each in full.")
            heights = [float(version.height(*pair)) for version in boards]
            if height and not read_numbers(height, heights[0]).fit(*heights):
                raise InputError("Give the height on its own line.")
            if pair in allowed:
                return right(pair)
            if pair in closest:
                return wrong(pair, "In a tie, the pair with the lowest ids merges.")
            found = self._suspects(moves, lambda other: pair in other.closest()[1])
            return wrong(pair, f"Find the {best} between two clusters.", found)

        answer = self.names.braced(board.members[first] for first in closest[0])
        prompt, rule = "Which two clusters merge?", "ties" if len(closest) > 1 else "next merge"
        line = Line(f"merge {step}", "", "merges", prompt, "{name, name} {name}")
        effort = self._effort([float(board.height(*closest[0]))], len(board.members))
        mark = self.ask(
            Question(line, rule, step, answer, judge, effort, is_choice=len(allowed) > 1)
        )
        pair: Pair = mark.read_as(tuple) or closest[0]
        self.history.append(lambda other: other if pair in other.closest()[1] else None)
        return pair

    def height(self, step: int, pair: Pair) -> None:
        moves = len(self.history)

        def read(board: Rules) -> float:
            return float(board.height(*pair))

        prompt = "How similar are they?" if self.start.similarities else "How far apart are they?"
        question = number_question(
            Line(f"merge {step}", "height", "heights", prompt, example()),
            "next merge",
            step,
            list(map(read, self.boards)),
            "The height is the table's entry for the two clusters that merge.",
            lambda fits: self._suspects(moves, lambda board: fits(read(board))),
        )
        effort = self._effort([read(self.boards[0])], len(self.boards[0].members))
        self._record(self.ask(replace(question, effort=effort)), read)

    def distances(self, step: int, pair: Pair) -> None:
        before, new = self.boards[0], pair[0]
        self.boards = [board.merged(*pair) for board in self.boards]
        self.history.append(lambda board: board.merged(*pair))
        moves = len(self.history)
        if len(self.boards[0].members) == 1:
            return

        @cache
        def row_by(linkage: str) -> list[float]:
            other = copy(before)
            other.linkage = LINKAGES[linkage]
            return _row(other.rewritten(_heights(before)).merged(*pair), new)

        def just_here(suspect: Suspect[Misreading]) -> list[float]:
            return row_by(suspect.rules(self.start).linkage.name)

        how = (
            "similar is the new cluster to"
            if self.start.similarities
            else "far is the new cluster from"
        )
        prompt = f"How {how} each other one? Put each one's members before its number."
        members, row = self.boards[0].members, _row(self.boards[0], new)
        question = number_question(
            Line(f"merge {step}", "distances", "distances", prompt, "name: 7/3, {name, name}: 4"),
            "cluster distance",
            step,
            [_row(board, new) for board in self.boards],
            f"Apply {self.start.linkage} linkage to the new cluster and each of the others.",
            lambda fits: (
                self._suspects(moves, lambda board: fits(_row(board, new)))
                or self.mistakes.search(lambda suspect: fits(just_here(suspect)), in_pairs=False)
            ),
            lambda label: place_in_row(label, self.names, members, new),
        )
        answer = self._labelled([rows for c, rows in members.items() if c != new], row)
        mark = self.ask(
            replace(question, answer=answer, effort=self._effort(row, len(before.members)))
        )
        self._record(mark, lambda board: _row(board, new))
        if mark.reading:
            best, as_typed = carried(mark, row)
            if mark.departs:
                are_alike = len(set(best)) == 1 and np.sum(~np.isclose(best, row, rtol=0.01)) > 1
                effort = Effort.NONE if are_alike and not mark.explanations else Effort.LITTLE
                self.slips = dict.fromkeys(map(written, best), effort) | self.slips
            own, *others = self.boards
            self.boards = [
                _with_row(own, new, best),
                *(_with_row(b, new, as_typed) for b in others),
            ]

    def _labelled(self, clusters: list[list[int]], row: list[float]) -> str:
        """Return a row of distances as the key gives it, each after its cluster's members."""
        labels = (
            self.names.braced([c]) if len(c) > 1 else self.names.written(c[0]) for c in clusters
        )
        return ", ".join(f"{label}: {written(x)}" for label, x in zip(labels, row, strict=True))

    def _cut(self, step: int, clusters: list[list[int]]) -> Question:
        def judge(text: str) -> Mark:
            if sorted(sorted(rows) for _, rows in self.names.groups(text)) == clusters:
                return right(None)
            return wrong(None, hint)

        hint = "Undo the last merges, until that many clusters are left."
        prompt = f"Cut the tree into {count(len(clusters), 'cluster')}. Who is in each?"
        if (height := self.start.cut_height) is not None:
            hint = "Keep the merges up to that height, and undo the rest."
            prompt = f"Cut the tree at {as_constant(height)}. Who is in each cluster?"
        answer = self.names.braced(clusters)
        line = Line("", "cut", "cut", prompt, "{name, name} {name}")
        return Question(line, "cut", step, answer, judge)


def _heights(board: Rules) -> dict[Pair, Fraction]:
    return {pair: board.height(*pair) for pair in board.entries}


def _rounded(board: Rules, places: int) -> Rules:
    return board.rewritten({pair: round(x, places) for pair, x in _heights(board).items()})


def _row(board: Rules, a: int) -> list[float]:
    return [float(board.height(a, b)) for b in board.members if b != a]


def _with_row(board: Rules, a: int, row: Floats) -> Rules:
    """An entry that is as it was stays exact."""
    changes = zip((b for b in board.members if b != a), row.tolist(), _row(board, a), strict=True)
    return board.rewritten({pair_of(a, b): typed(new) for b, new, old in changes if new != old})
