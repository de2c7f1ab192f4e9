"""The questions of an exercise on PAM. Each follows from the student's own medoids."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from kmtrace.engine.frozen import Ints
from kmtrace.errors import InputError
from kmtrace.framework.questions.asks import FINAL
from kmtrace.framework.questions.clusters import read_labels, set_question
from kmtrace.framework.questions.formulas import Asker
from kmtrace.framework.questions.names import Names
from kmtrace.framework.questions.numbers import example, number_question
from kmtrace.framework.questions.phrases import is_none, is_same, says_stop
from kmtrace.framework.questions.question import Ask, Effort, Line, Mark, Question, right, wrong
from kmtrace.framework.questions.results import ask_results
from kmtrace.framework.task import Task
from kmtrace.methods.pam.rules import Rules, swapped
from kmtrace.methods.pam.sheet.mistakes import PAM
from kmtrace.methods.pam.steps import Medoids, PamTrace, exchange
from kmtrace.methods.pam.story import TIE, PamStory

ITERATIONS = 3  # on a blank sheet
HINTS = {
    "build": "Find the cost with each point added to the medoids, and take the least.",
    "distance": "Give each point to its nearest medoid.",
    "cost": "Add up each point's distance to its medoid.",
    "swap": "Find the cost with each point in place of each medoid, assigning all points afresh.",
}
RESTS_ON = {
    "cost": ["distance", "average"],
    **dict.fromkeys(("build", "swap"), ("distance", "cost")),
}
_FILLER = r"(?i)\b(swap\w*|replac\w*|exchang\w*|medoids?|for|by|out|instead of|becomes)\b|[↔<]"


def _lines(iteration: int) -> tuple[Line, Line, Line]:
    stage = f"iteration {iteration}"
    swap = "Which swap lowers the cost most, if any does?"
    return (
        Line(stage, "clusters", "clusters", "Who is in each cluster?", "{name, name} {name}"),
        Line(stage, "cost", "cost", "What is the cost?", example()),
        Line(stage, "swap", "swap", swap, "name for name, or none"),
    )


def blank_iterations(task: Task, story: PamStory) -> Iterator[Line]:
    for iteration in range(1, ITERATIONS + 1):
        yield from _lines(iteration)


def walk(task: Task, story: PamStory, ask: Ask) -> None:
    trace, names, last = story.trace, Names(task), len(story) - 1
    medoids, cost = trace.end.medoids, trace.end.cost
    if story.is_small:
        pam = PamWalk(task, trace, ask)
        medoids = pam.walk()
        cost = pam.rules.total(medoids)
    stage, is_extra = FINAL if story.is_small else "", story.is_small
    chosen = Line(stage, "medoids", "medoids", "What are the last medoids?", "{name, name}")
    total = Line(stage, "cost", "cost", "What is the last cost?", example(), is_extra=is_extra)
    questions = [
        set_question(
            replace(chosen, is_extra=is_extra), "swap", last, names, medoids, HINTS["swap"]
        ),
        number_question(total, "cost", last, [cost], HINTS["cost"]),
    ]
    ask_results(questions, ask, may_differ=task.any_tie and bool(story.events()))


class PamWalk:
    def __init__(self, task: Task, trace: PamTrace, ask: Ask) -> None:
        self.task, self.start, self.names, self.ask = task, trace.start, Names(task), ask
        space, self.last = self.start.space, len(trace) - 1
        self.rules, self.step = Rules(space), 0
        self.asker = Asker(ask, self.rules, PAM.under(space), lambda x: x(space), HINTS, RESTS_ON)

    def walk(self) -> Medoids:
        medoids = self.start.medoids
        while len(medoids) < self.start.k:
            medoids = self._pick(medoids)
        same = ""
        for iteration in count(1):
            clusters, cost, swap = _lines(iteration)
            labels, same = self._clusters(clusters, medoids, same)
            self._cost(cost, medoids, labels)
            if (after := self._swap(swap, medoids)) == medoids:
                break
            medoids = after
        return medoids

    def _next_step(self) -> int:
        self.step = min(self.step + 1, self.last)
        return self.step

    def _choose(self, best: list[Medoids], given: Medoids, rule: str, before: Medoids) -> Mark:
        def made_by(rules: Rules) -> bool:
            moves = rules.additions(before) if rule == "build" else [before, *rules.swaps(before)]
            return given in rules.cheapest(moves)[: 1 if given == before else None]

        if given == best[0] or (given in best and self.task.any_tie and best[0] != before):
            return right(given)
        if given in best:
            return wrong(given, "A swap must lower the cost." if best[0] == before else TIE)
        return wrong(given, HINTS[rule], self.asker.suspects(rule, made_by))

    def _pick(self, medoids: Medoids) -> Medoids:
        best = self.rules.cheapest(self.rules.additions(medoids))

        def judge(text: str) -> Mark:
            new = set(self.names.points(text)) - set(medoids)
            if len(new) != 1:
                raise InputError("Name one point that is not yet a medoid.")
            return self._choose(best, (*medoids, *new), "build", medoids)

        line = Line(f"pick {len(medoids) + 1}", "", "picks", "Which point does BUILD add?", "name")
        answer, is_choice = self.names.written(best[0][-1]), self.task.any_tie and len(best) > 1
        question = Question(line, "build", self._next_step(), answer, judge, is_choice=is_choice)
        return self.ask(question).read_as(tuple) or best[0]

    def _clusters(self, line: Line, medoids: Medoids, same: str) -> tuple[Ints, str]:
        nearest = [self.rules.nearest(row, medoids) for row in self.rules.rows]
        k, ours = len(medoids), self.rules.labels(medoids)

        def judge(text: str) -> Mark:
            labels = read_labels(text, self.names, nearest, k)
            if not all(j in allowed for j, allowed in zip(labels, nearest, strict=True)):
                found = self.asker.suspects(
                    "distance", lambda x: (x.labels(medoids) == labels).all()
                )
                return wrong(labels, HINTS["distance"], found)
            return (
                right(labels) if self.task.any_tie or (labels == ours).all() else wrong(labels, TIE)
            )

        def braced(labels: Ints) -> str:
            return self.names.braced(np.flatnonzero(labels == j) for j in range(k))

        question = Question(line, "assignment", self._next_step(), braced(ours), judge, same=same)
        given = self.ask(question).read_as(np.ndarray)
        labels = ours if given is None else given
        return labels, braced(labels)

    def _cost(self, line: Line, medoids: Medoids, labels: Ints) -> None:
        """Its second version adds up distances that were rounded to two places."""

        def cost(rules: Rules, version: int) -> float:
            if version and type(rules) is Rules:
                pairs = enumerate(labels.tolist())
                return float(sum(round(rules.distance(row, medoids[j]), 2) for row, j in pairs))
            return float(rules.cost_of(medoids, labels))

        self.ask(self.asker.question(line, "cost", self.step, cost))

    def _swap(self, line: Line, medoids: Medoids) -> Medoids:
        best = self.rules.cheapest([medoids, *self.rules.swaps(medoids)])

        def judge(text: str) -> Mark:
            return self._choose(best, self._read_swap(text, medoids), "swap", medoids)

        answer, effort = "none", Effort.VERDICT
        if best[0] != medoids:
            old, new = exchange(medoids, best[0])
            answer, effort = f"{self.names.written(new)} for {self.names.written(old)}", Effort.WORK
        is_choice = self.task.any_tie and len(best) > 1 and best[0] != medoids
        step = self._next_step()
        question = Question(line, "swap", step, answer, judge, effort, is_choice=is_choice)
        return self.ask(question).read_as(tuple) or best[0]

    def _read_swap(self, text: str, medoids: Medoids) -> Medoids:
        """A medoid and another point, in either order."""
        if is_none(re.sub(r"(?i) swaps?\b.*|[,:;(].*", "", text)) or is_same(text):
            return medoids
        try:
            named = set(self.names.points(re.sub(_FILLER, " ", text)))
        except InputError:
            if re.search("(?i)stop|converg", text) and says_stop(text):
                return medoids
            raise
        old, new = named & set(medoids), named - set(medoids)
        if len(old) != 1 or len(new) != 1:
            raise InputError("Name one medoid and the point that replaces it, or write none.")
        return swapped(medoids, medoids.index(old.pop()), new.pop())
