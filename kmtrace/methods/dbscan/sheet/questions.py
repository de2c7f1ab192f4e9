"""The questions of an exercise on DBSCAN."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from kmtrace.engine.frozen import Flags, Ints
from kmtrace.errors import InputError
from kmtrace.framework.catalogue import Suspect
from kmtrace.framework.questions.clusters import set_question
from kmtrace.framework.questions.formulas import Asker
from kmtrace.framework.questions.names import Names
from kmtrace.framework.questions.numbers import example, number_question
from kmtrace.framework.questions.phrases import is_none
from kmtrace.framework.questions.question import Ask, Effort, Line, Mark, Question, right, wrong
from kmtrace.framework.questions.results import ask_results
from kmtrace.framework.task import Task
from kmtrace.methods.dbscan.algorithm import dbscan
from kmtrace.methods.dbscan.rules import Rules
from kmtrace.methods.dbscan.sheet.mistakes import DBSCAN
from kmtrace.methods.dbscan.steps import NOISE, DbscanTrace, Grow
from kmtrace.methods.dbscan.story import DbscanStory

HINTS = {
    "neighbourhood": "Take every point whose distance is no more than the radius.",
    "core": "Count each point's neighbours, with the point itself.",
    "reach": "A cluster takes the neighbours of each of its core points, and no others.",
}
RESTS_ON = {"core": ["neighbourhood"], "reach": ["neighbourhood", "core"]}
FORM = "{name, name}, or none"


def walk(task: Task, story: DbscanStory, ask: Ask) -> None:
    if story.is_small:
        DbscanWalk(task, story.trace, ask).walk()
        return
    result, last = story.trace.result, len(story) - 1
    sizes = {f"{kind} points": len(result[kind]) for kind in ("core", "border", "noise")}
    sizes["clusters"] = max(result["labels"]) + 1
    lines = (Line("", x, x.split()[0], f"How many {x} are there?", example()) for x in sizes)
    asked = (number_question(x, "reach", last, [sizes[x.name]], HINTS["reach"]) for x in lines)
    ask_results(asked, ask)


class Carried(Rules):
    """The student's own neighbourhoods and core points stand in place of the rules' own."""

    said: dict[int | str, frozenset[int]]  # by a point's row, or "core"

    def neighbours(self, row: int) -> list[int]:
        return sorted(self.said[row]) if row in self.said else super().neighbours(row)

    def are_core(self, counts: Ints) -> Flags:
        core = self.said.get("core")
        return super().are_core(counts) if core is None else np.isin(self.rows, list(core))


def _run(rules: Rules) -> DbscanTrace:
    return DbscanTrace.record(dbscan(rules.start, rules))


class DbscanWalk:
    def __init__(self, task: Task, trace: DbscanTrace, ask: Ask) -> None:
        self.task, self.names, self.last = task, Names(task), len(trace) - 1
        self.said: dict[int | str, frozenset[int]] = {}
        self.slips = 0  # among the neighbourhoods
        self.strays: set[int] = set()  # border points that were taken for noise, or the reverse

        def make(kind: type[Rules]) -> Rules:
            rules: Rules = type("carried", (Carried, kind), {"said": self.said})(trace.start)
            return rules

        self.asker = Asker(ask, make(Rules), DBSCAN.under(trace.start), make, HINTS, RESTS_ON)

    def walk(self) -> None:
        for row in self.asker.right.rows:
            self._neighbours(row)
        if (core := self.asker.ask(self._points("core", "core", 1)).read_as(frozenset)) is not None:
            self.said["core"] = core
        for kind in ("border", "noise"):
            self._border_or_noise(kind)
        self.asker.ask(self._clusters())

    def _question(
        self,
        line: Line,
        rule: str,
        step: int,
        rows_by: Callable[[Rules], Collection[int]],
        implied: Collection[int] = (),
    ) -> Question:
        def suspects(given: frozenset[int]) -> list[Suspect[Rules]]:
            return self.asker.suspects(rule, lambda rules: set(rows_by(rules)) == given)

        rows = rows_by(self.asker.right)
        return set_question(line, rule, step, self.names, rows, HINTS[rule], suspects, implied)

    def _neighbours(self, row: int) -> None:
        """A distance that was misjudged from its other end costs nothing more."""
        prompt = f"Which points are neighbours of {self.task.names[row]}?"
        line = Line("neighbours", self.task.notation.point(row), "neighbours", prompt, FORM)
        question = self._question(line, "neighbourhood", 1, lambda x: x.neighbours(row), [row])
        near = set(self.asker.right.neighbours(row))
        carried = near - self.said.keys() | {x for x, rows in self.said.items() if row in rows}

        def judge(text: str) -> Mark:
            mark = question.judge(text)
            return right(mark.reading) if mark.reading == carried else mark

        effort = Effort.WORK if len(near) > 1 and carried == near else Effort.LITTLE
        mark = self.asker.ask(replace(question, judge=judge, effort=effort))
        self.slips += mark.departs
        if given := mark.read_as(frozenset):
            self.said[row] = given

    def _effort(self, is_plain: bool) -> Effort:
        """Little is shown by an answer that is all or nothing, or rests on made-up neighbours."""
        return Effort.LITTLE if is_plain or self.slips > 1 else Effort.WORK

    def _points(self, kind: str, rule: str, step: int) -> Question:
        def rows_by(rules: Rules) -> list[int]:
            return list(_run(rules).result[kind])

        stage, name = ("", kind) if kind == "noise" else (kind, "")  # it is what all the rest leave
        line = Line(stage, name, kind, f"Which are the {kind} points?", FORM)
        is_plain = kind == "noise" or len(rows_by(self.asker.right)) in (0, len(self.task.names))
        return replace(self._question(line, rule, step, rows_by), effort=self._effort(is_plain))

    def _border_or_noise(self, kind: str) -> None:
        """A point that was misjudged in one of the two lists costs nothing more in the other."""
        question, result = self._points(kind, "reach", self.last), _run(self.asker.right).result
        rows = set(result[kind])

        def judge(text: str) -> Mark:
            mark = question.judge(text)
            return right(mark.reading) if mark.reading == rows ^ self.strays else mark

        if (given := self.asker.ask(replace(question, judge=judge)).read_as(frozenset)) is not None:
            self.strays = (rows ^ given) - set(result["core"]) or self.strays

    def _clusters(self) -> Question:
        run = _run(self.asker.right)
        shared = [(row, s.cluster) for s in run if isinstance(s, Grow) for row in s.shared.tolist()]

        def judge(text: str) -> Mark:
            text = re.sub(r"(?i)\b(noise|outliers?)\b *[:=]? *(\{[^}]*\}|[^;{]*)", "", text)
            groups = [] if is_none(text) else self.names.groups(text, is_complete=False)
            given, labels = sorted(sorted(rows) for _, rows in groups if rows), run.labels()
            for row, cluster in shared if self.task.any_tie else ():
                rival = np.flatnonzero(run.is_core & (labels == cluster))[0]
                if any(row in rows and rival in rows for rows in given):
                    labels[row] = cluster
            if given in (_groups(labels), _groups(self._with_strays(labels, given))):
                return right(None)
            if [rows for rows in given if rows != run.result["noise"]] == _groups(labels):
                raise InputError("Noise is in no cluster. Leave it out, or put 'noise:' before it.")
            found = self.asker.suspects("reach", lambda x: _groups(_run(x).labels()) == given)
            return wrong(None, HINTS["reach"], found)

        prompt = "Who is in each cluster? Leave out the noise."
        line = Line("clusters", "", "clusters", prompt, "{name, name} {name, name}")
        answer = self.names.braced(_groups(run.labels())) or "none"
        effort = self._effort(answer == "none" or len(self.strays) > 1)
        return Question(line, "reach", self.last, answer, judge, effort)

    def _with_strays(self, labels: Ints, given: list[list[int]]) -> Ints:
        """A point that was taken for noise is left out. The reverse joins its given group."""
        moved = labels.copy()
        for row in self.strays:
            fellows = next((rows for rows in given if row in rows), [row])
            moved[row] = labels[fellows].max() if labels[row] == NOISE else NOISE
        return moved


def _groups(labels: Ints) -> list[list[int]]:
    clusters = np.unique(labels[labels != NOISE])
    return sorted(np.flatnonzero(labels == j).tolist() for j in clusters)
