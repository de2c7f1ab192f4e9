"""Ask and mark the questions of an exercise on hierarchical clustering.

Each question follows from the student's own earlier answers, so that one error costs marks once.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import trunc

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.exact import typed
from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.explain.numbers import as_constant
from kmtrace.framework.catalogue import Suspect
from kmtrace.framework.questions.controls import Distances, Groups, Merge, Numbers
from kmtrace.framework.questions.names import Names
from kmtrace.framework.questions.numbers import carried, number_question, written
from kmtrace.framework.questions.question import Ask, Effort, Line, Mark, Question, right, wrong
from kmtrace.framework.questions.results import ask_results
from kmtrace.framework.questions.typed import TypedNumbers, read_numbers
from kmtrace.framework.questions.working import Parsed
from kmtrace.framework.status import Status
from kmtrace.framework.task import Task
from kmtrace.methods.hierarchy.fast.rules import ExactRules
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.rules import Rules, pair_of
from kmtrace.methods.hierarchy.sheet.answers import Merged, labelled_row, place_in_row, read_merge
from kmtrace.methods.hierarchy.sheet.mistaken import with_mistaken_answers
from kmtrace.methods.hierarchy.sheet.mistakes import LINKAGE, Misreading
from kmtrace.methods.hierarchy.steps import HierarchyTrace, Pair, Start
from kmtrace.methods.hierarchy.story.story import HierarchyStory
from kmtrace.words import count

# Replays one of the student's answers on a table of distances. None means that the two disagree.
Move = Callable[[Rules], Rules | None]


def walk(task: Task, story: HierarchyStory, ask: Ask) -> None:
    """Ask an exercise's questions in order: each merge if it is small, or else just results."""
    trace = story.trace
    if story.is_small:
        LinkageWalk(task, trace, with_mistaken_answers(task, trace.start, ask)).walk()
        return
    last = len(trace) - 1
    height = trace.merges[-1].height
    hint = f"Use {trace.start.linkage} linkage."
    line = Line(
        "",
        "last height",
        "heights",
        "How high is the last merge?",
        Numbers(),
        wanted="the height of the last merge",
    )
    questions = [
        _on_any_scale(
            trace.start, lambda x: number_question(line, "next merge", last, [x * height], hint)
        )
    ]
    for k in trace.cuts:
        sizes = [np.bincount(trace.labels(k))]
        name, which = (f"sizes {k}", f" into {k}") if trace.start.more_cuts else ("sizes", "")
        line = Line(
            "",
            name,
            "cut",
            f"How many points are in each cluster of the cut{which}?",
            Numbers(tuple(f"size {j + 1}" for j in range(k))),
            wanted="the size of each cluster of the cut",
        )
        questions.append(
            number_question(line, "cut", last, sizes, hint, any_order=True, is_count=True)
        )
    ask_results(questions, ask, may_differ=task.any_tie and any(m.ties for m in trace.merges))


class LinkageWalk:
    """Asks about each merge in turn, keeping the distance table that follows from the answers."""

    def __init__(self, task: Task, trace: HierarchyTrace, ask: Ask) -> None:
        self.task = task
        self.start = trace.start
        self.ask = ask
        self.names = Names(task)
        self.mistakes = LINKAGE.under(self.start)
        self.history: list[Move] = []
        self.tables_by_mistake: dict[Suspect[Misreading], list[Rules | None]] = {}
        self.is_height_given = False  # on the line of the merge that is being asked about
        # Each number in a wrong row, and what copying it shows.
        self.wrong_numbers: dict[str, Effort] = {}
        # Versions of the student's table: exact where it is right; just as typed; and, for points,
        # as it would be if the first distances were rounded to two or three places, or cut to two.
        table = ExactRules(self.start)
        self.tables: list[Rules] = [table, table]
        if task.data.holds == "points":
            self.tables += [
                _shortened(table, 2, round),
                _shortened(table, 3, round),
                _shortened(table, 2, trunc),
            ]
        # For each version of the table, the height of each merged cluster's node.
        self.node_heights: list[dict[int, float]] = [{} for _ in self.tables]

    def walk(self) -> None:
        """Ask for each merge, its height and the new distances, and then for the cut, if any."""
        size = len(self.start.points)
        clusters = {size: self.tables[0].members}  # by how many there are
        cuts = list(self.start.cuts)
        for step in range(1, size):
            pair = self.ask_merge(step)
            self.ask_height(step, pair)
            if self.start.halves_heights:
                self.ask_branches(step, pair)
            if not cuts and self._passes_cut(pair):
                cuts = [size - step + 1]
            self.ask_distances(step, pair)
            clusters[size - step] = self.tables[0].members
        for k in cuts or ([] if self.start.cut_height is None else [1]):
            self.ask(self._cut_question(size - 1, list(clusters[k].values())))

    def _effort(self, distances: Iterable[float], clusters: int) -> Effort:
        """Return how much of the method a right answer with these distances would show.

        It shows little if it only repeats the student's own wrong row, or the one distance that is
        left.
        """
        usual = Effort.WORK if clusters > 2 else Effort.LITTLE
        efforts = {self.wrong_numbers.get(written(distance), usual) for distance in distances}
        return next(effort for effort in Effort if effort in efforts)

    def _passes_cut(self, pair: Pair) -> bool:
        """Return whether this pair merges beyond the height at which the tree is to be cut."""
        sign, limit = self.start.sign, self.start.cut_height
        return limit is not None and sign * float(self.tables[0].height(*pair)) > sign * limit

    def _suspects(self, moves: int, fits: Callable[[Rules], bool]) -> list[Suspect[Misreading]]:
        """Return the known mistakes that would give this answer and the `moves` answers before it.

        Each mistake is taken to be made from the start. `fits` says whether a table gives this
        answer.
        """

        def explains_answers(suspect: Suspect[Misreading]) -> bool:
            """Return whether making this mistake throughout gives the student's answers."""
            table = self._table_with_mistake(suspect, moves)
            return table is not None and fits(table)

        return self.mistakes.search(explains_answers)

    def _table_with_mistake(self, suspect: Suspect[Misreading], moves: int) -> Rules | None:
        """Return the distance table that a suspected mistake gives after `moves` answers.

        Return None if it disagrees with one of those answers, or if the mistake changes nothing in
        this problem.
        """
        if suspect not in self.tables_by_mistake:
            first = suspect.rules(self.start)
            is_right = first.start == self.start and not first.is_rescaled
            self.tables_by_mistake[suspect] = [None if is_right else first]
        tables = self.tables_by_mistake[suspect]
        for move in self.history[len(tables) - 1 : moves]:
            latest = tables[-1]
            tables.append(None if latest is None else move(latest))
        return tables[moves]

    def _record(self, mark: Mark, read: Callable[[Rules], Sequence[ArrayLike]]) -> None:
        """Add a numeric answer to the history that any suspected mistake must reproduce.

        `read` gets the same numbers from a table of distances, in each way that they may be given.
        """
        if mark.reading or mark.status is Status.RIGHT:
            answer = mark.read_as(TypedNumbers) or TypedNumbers.exactly(
                np.array(read(self.tables[0])[0])
            )
            self.history.append(lambda table: table if any(map(answer.fit, read(table))) else None)

    def ask_merge(self, step: int) -> Pair:
        """Ask which two clusters merge at this step, and return the pair to go on with."""
        tables = self.tables
        table = tables[0]
        moves = len(self.history)
        closest = table.closest()[1]
        best = "greatest similarity" if self.start.similarities else "smallest distance"
        closer = "more similar" if self.start.similarities else "closer"
        ties_allowed = None if self.task.any_tie else 1
        allowed = {pair for version in tables[:2] for pair in version.closest()[1][:ties_allowed]}

        def as_text(pair: Pair) -> str:
            return self.names.braced(table.members[first] for first in pair)

        def read(text: str) -> Parsed:
            merged = read_merge(text, self.names, table.members)
            if merged.pair and merged.is_whole:
                return Parsed(merged, as_text(merged.pair))
            return Parsed(merged, self.names.braced(map(sorted, merged.sides)))

        def judge(merged: Merged) -> Mark:
            """Mark the student's answer to which two clusters merge."""
            pair, height = merged.pair, merged.height
            if pair is None or not merged.is_whole:
                now = ", ".join(self.names.shown_braced(rows) for rows in table.members.values())
                return wrong(pair, f"Merge two of the clusters that you have by now: {now}.")
            heights = np.array([float(version.height(*pair)) for version in tables])
            scaled = (scale * heights for scale in _scales(self.start))
            if height and not any(read_numbers(height, x[0]).fit(*x) for x in scaled):
                raise InputError("Give the height on its own line.")
            self.is_height_given = bool(height)
            if pair in allowed:
                return right(pair)
            if pair in closest:
                return wrong(
                    pair, "This is a tie, so merge the pair that comes first in the table."
                )
            found = self._suspects(moves, lambda other: pair in other.closest()[1])
            both = " and ".join(self.names.shown_braced(table.members[first]) for first in pair)
            return wrong(pair, f"Find the {best}.", found, f"Another pair is {closer} than {both}.")

        prompt = "Which two clusters merge?"
        rule = "ties" if len(closest) > 1 else "next merge"
        wanted = "the two clusters that merge"
        line = Line(f"merge {step}", "", "merges", prompt, Merge(), wanted=wanted)
        effort = self._effort([float(table.height(*closest[0]))], len(table.members))
        question = Question(line, rule, step, as_text(closest[0]), read, judge, effort)
        self.is_height_given = False
        mark = self.ask(replace(question, is_choice=len(allowed) > 1))
        pair: Pair = mark.read_as(tuple) or closest[0]
        self.history.append(lambda other: other if pair in other.closest()[1] else None)
        return pair

    def ask_height(self, step: int, pair: Pair) -> None:
        """Ask for the height at which this pair of clusters merges."""
        moves = len(self.history)

        def read(table: Rules) -> float:
            """Return the distance at which the pair merges according to this table."""
            return float(table.height(*pair))

        prompt = "How similar are they?" if self.start.similarities else "How far apart are they?"
        half = ""
        if self.start.halves_heights:
            prompt, half = f"{prompt} Or give their node's height.", ", or half of it"
        both = " and ".join(self.names.shown_braced(self.tables[0].members[x]) for x in pair)
        wanted = "the height of the merge"

        def question_on(scale: float) -> Question:
            """Return the question whose answer is the distance times this scale."""
            return number_question(
                Line(f"merge {step}", "height", "heights", prompt, Numbers(), wanted=wanted),
                "next merge",
                step,
                [scale * read(table) for table in self.tables],
                f"The height is your table's entry for {both}{half}.",
                lambda fits: self._suspects(moves, lambda table: fits(scale * read(table))),
            )

        question = _on_any_scale(self.start, question_on)
        effort = self._effort([read(self.tables[0])], len(self.tables[0].members))
        mark = self.ask(replace(question, effort=effort, is_answered=self.is_height_given))
        self._record(mark, lambda table: [scale * read(table) for scale in _scales(self.start)])

    def ask_branches(self, step: int, pair: Pair) -> None:
        """Ask for the lengths of the two branches under a merge's node, if the exercise says to."""
        versions = []
        for table, nodes in zip(self.tables, self.node_heights, strict=True):
            height = float(table.height(*pair)) / 2
            versions.append([height - nodes.get(cluster, 0) for cluster in pair])
            nodes[pair[0]] = height
        line = Line(
            f"merge {step}",
            "branch lengths",
            "branch lengths",
            "How long is the branch from the new node to each of the two clusters?",
            Numbers(("one branch", "the other")),
            is_extra=True,
            wanted="the lengths of the two branches under the new node",
        )
        hint = "The new node is at half the distance. Subtract the height of each node under it."
        self.ask(number_question(line, "next merge", step, versions, hint, any_order=True))

    def ask_distances(self, step: int, pair: Pair) -> None:
        """Merge the pair, ask for the new cluster's distances, and go on with the student's."""
        before, new = self.tables[0], pair[0]
        self.tables = [table.merged(*pair) for table in self.tables]
        self.history.append(lambda table: table.merged(*pair))
        moves = len(self.history)
        if len(self.tables[0].members) == 1:
            return

        @cache
        def row_by(linkage: str) -> list[float]:
            """Return the new cluster's distances as this linkage would give them."""
            other = copy(before)
            other.linkage = LINKAGES[linkage]
            return _row(other.rewritten(_heights(before)).merged(*pair), new)

        def row_with_mistake(suspect: Suspect[Misreading]) -> list[float]:
            """Return the new cluster's distances if the mistake is made only at this merge."""
            return row_by(suspect.rules(self.start).linkage.name)

        how = (
            "similar is the new cluster to"
            if self.start.similarities
            else "far is the new cluster from"
        )
        prompt = f"How {how} each other one?"
        members, row = self.tables[0].members, _row(self.tables[0], new)
        merged = self.names.shown_braced(members[new])
        noun = "similarity" if self.start.similarities else "distance"
        wanted = f"the new cluster's {noun} to each of the others"
        question = number_question(
            Line(f"merge {step}", "distances", "distances", prompt, Distances(), wanted=wanted),
            "cluster distance",
            step,
            [_row(table, new) for table in self.tables],
            f"Here the distance between two clusters is {LINKAGES[self.start.linkage].meaning}."
            if not self.start.similarities
            else f"Apply {self.start.linkage} linkage to the two clusters.",
            lambda fits: (
                self._suspects(moves, lambda table: fits(_row(table, new)))
                or self.mistakes.search(
                    lambda suspect: fits(row_with_mistake(suspect)), in_pairs=False
                )
            ),
            lambda label: place_in_row(label, self.names, members, new),
        )
        clusters, tables = [rows for c, rows in members.items() if c != new], self.tables

        def read(text: str) -> Parsed:
            given = question.read(text).value
            return Parsed(given, labelled_row(self.names, clusters, given.values.tolist()))

        def judge(given: TypedNumbers) -> Mark:
            """Mark the row, and point to the first of its numbers that is wrong."""
            mark, rows = question.judge(given), np.transpose([_row(x, new) for x in tables])
            if mark.status is not Status.WRONG:
                return mark
            # A known mistake may give numbers that all lie within the effects of rounding.
            off = [
                cluster
                for allowed in (rows, rows[:, :1])
                for cluster, number, right in zip(clusters, given.typed, allowed, strict=True)
                if not number.stands_for(right)
            ]
            seen = f"Look again at the {noun} from {merged} to {self.names.shown_braced(off[0])}."
            return replace(mark, hint=f"{seen} {mark.hint}", seen=seen)

        answer = labelled_row(self.names, clusters, row)
        effort = self._effort(row, len(before.members))
        mark = self.ask(replace(question, answer=answer, read=read, judge=judge, effort=effort))
        self._record(mark, lambda table: [_row(table, new)])
        if mark.reading:
            best, as_typed = carried(mark, row)
            if mark.departs:
                are_alike = len(set(best)) == 1 and np.sum(~np.isclose(best, row, rtol=0.01)) > 1
                effort = Effort.NONE if are_alike and not mark.explanations else Effort.LITTLE
                self.wrong_numbers = dict.fromkeys(map(written, best), effort) | self.wrong_numbers
            own, *others = self.tables
            self.tables = [
                _with_row(own, new, best),
                *(_with_row(b, new, as_typed) for b in others),
            ]

    def _cut_question(self, step: int, clusters: list[list[int]]) -> Question:
        """Return the question that asks who is in each cluster once the tree is cut."""

        def read(text: str) -> Parsed:
            given = sorted(sorted(rows) for _, rows in self.names.groups(text))
            return Parsed(given, self.names.braced(given))

        def judge(given: list[list[int]]) -> Mark:
            return right(None) if given == clusters else wrong(None, hint)

        hint = f"Undo the last merges, until you have {count(len(clusters), 'cluster')}."
        prompt = f"Cut the tree into {count(len(clusters), 'cluster')}. Who is in each?"
        if (height := self.start.cut_height) is not None:
            hint = "Keep the merges up to that height, and undo the rest."
            prompt = f"Cut the tree at {as_constant(height)}. Who is in each cluster?"
        answer = self.names.braced(clusters)
        line = Line(
            "",
            f"cut {len(clusters)}" if self.start.more_cuts else "cut",
            "cut",
            prompt,
            Groups(len(clusters) if self.start.cut else None),
            wanted=f"the clusters of {'each' if self.start.more_cuts else 'the'} cut",
        )
        return Question(line, "cut", step, answer, read, judge)


def _scales(start: Start) -> tuple[float, ...]:
    """Return what a merge's distance may be multiplied by to give its height: for UPGMA, ½ too."""
    return (1, 0.5) if start.halves_heights else (1,)


def _on_any_scale(start: Start, question_on: Callable[[float], Question]) -> Question:
    """Return a question about a merge's height, which is right on any one of its scales.

    `question_on` makes the question for one scale. A number between two right ones is wrong.
    """
    questions = list(map(question_on, _scales(start)))

    def judge(answer: TypedNumbers) -> Mark:
        """Return the best of the marks: a right one, or else one that names a mistake."""
        marks = [question.judge(answer) for question in questions]
        return max(marks, key=lambda mark: (mark.status is Status.RIGHT, bool(mark.explanations)))

    halved = "Half of a height, which is the height of its node, is right too."
    return replace(questions[0], judge=judge, also_right=halved if start.halves_heights else "")


def _heights(table: Rules) -> dict[Pair, Fraction]:
    """Return the distance, or similarity, of every pair of clusters in a table."""
    return {pair: table.height(*pair) for pair in table.entries}


def _shortened(table: Rules, places: int, to_whole: Callable[[Fraction], int]) -> Rules:
    """Return a copy of a table with every distance rounded or cut off to some decimal places."""
    scale = 10**places
    heights = _heights(table).items()
    return table.rewritten({pair: Fraction(to_whole(x * scale), scale) for pair, x in heights})


def _row(table: Rules, a: int) -> list[float]:
    """Return the distances from cluster a to each of the other clusters."""
    return [float(table.height(a, b)) for b in table.members if b != a]


def _with_row(table: Rules, a: int, row: Floats) -> Rules:
    """Return a copy of a table with new distances from cluster a. Unchanged ones stay exact."""
    changes = zip((b for b in table.members if b != a), row.tolist(), _row(table, a), strict=True)
    return table.rewritten({pair_of(a, b): typed(new) for b, new, old in changes if new != old})
