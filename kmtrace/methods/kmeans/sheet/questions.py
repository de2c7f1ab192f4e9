"""Asking and marking the questions of a k-means exercise.

Start at `walk`. Each question builds on the student's own earlier answers, so that one slip is not
counted again in every later step.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np

from kmtrace.framework.questions.asks import FINAL
from kmtrace.framework.questions.phrases import says_stop
from kmtrace.framework.questions.question import (
    Ask,
    Effort,
    Line,
    Mark,
    Question,
    first_iterations,
    right,
    wrong,
)
from kmtrace.framework.questions.results import ask_results, count_question
from kmtrace.framework.questions.working import Parsed
from kmtrace.framework.task import Task
from kmtrace.methods.kmeans.sheet.asker import KMeansAsker, settled_clusters
from kmtrace.methods.kmeans.sheet.assignment_questions import (
    ask_assignment,
    ask_clusters,
    ask_repair,
)
from kmtrace.methods.kmeans.sheet.lines import Lines
from kmtrace.methods.kmeans.sheet.start_questions import ask_picks
from kmtrace.methods.kmeans.sheet.update_questions import (
    ask_centroids,
    ask_distortion,
    distortion_question,
)
from kmtrace.methods.kmeans.sheet.variation import CachedRules
from kmtrace.methods.kmeans.steps import Assign, KMeansStep, KMeansTrace, Orphan
from kmtrace.methods.kmeans.stopping import History, relative_change
from kmtrace.methods.kmeans.story.story import KMeansStory

HOW_MANY = "How many iterations are there, counting the last?"


def blank_iterations(task: Task, story: KMeansStory) -> Iterator[Line]:
    """Yield the lines that a blank sheet has for its first iterations, whatever the run needs."""
    k = len(story.trace.start.centroids)
    for iteration in first_iterations(task["max_iter"]):
        yield from Lines(task, k, f"iteration {iteration}").blank(with_repair=iteration == 1)


def walk(task: Task, story: KMeansStory, ask: Ask) -> None:
    """Ask the questions of a k-means exercise in order, by calling `ask` with each.

    A small problem is asked step by step. A large one is asked only for its final distortion and
    its number of iterations.
    """
    trace = story.trace
    if story.is_small:
        KMeansWalk(task, trace, ask).walk()
        return
    end, assigned = trace.end, trace[-2]
    last = len(trace) - 1
    assert isinstance(assigned, Assign)
    line = Lines(task, 0, "").distortion()
    cached_rules = CachedRules(end.points, end.conventions)
    questions = [
        distortion_question(line, last, cached_rules, assigned, [end.placement], [end.distortion]),
        count_question(HOW_MANY, last, end.iteration),
    ]
    has_tie = any(step.ties for step in trace if isinstance(step, Assign))
    has_tie |= any(len(step.farthest) > 1 for step in trace if isinstance(step, Orphan))
    ask_results(questions, ask, may_differ=task.any_tie and has_tie)


class KMeansWalk:
    """One pass through a k-means exercise, which asks each step and goes on from the answer."""

    def __init__(self, task: Task, trace: KMeansTrace, ask: Ask) -> None:
        self.task, self.start = task, trace.start
        self.asker = KMeansAsker(task, trace.start, ask)
        self.history = History(self.start.conventions)

    def walk(self) -> None:
        """Ask about the start, and then every step of each iteration until the run stops."""
        self.start = ask_picks(self.task, self.start, self.asker.ask)
        last: KMeansStep = self.start
        as_typed = last.placement
        last_distortion = None
        for iteration in count(1):
            lines = Lines(self.task, self.asker.k, f"iteration {iteration}")
            assigned = ask_assignment(self.asker, lines.clusters(), iteration, last, as_typed)
            for number in count(1):
                if (moved := ask_repair(self.asker, lines.repair(number), assigned)) is None:
                    break
                assigned = ask_assignment(self.asker, lines.clusters(number), iteration, moved)
            self.asker.step += 1
            self.asker.settled = settled_clusters(assigned, last)
            best, as_typed = ask_centroids(self.asker, lines, assigned)
            distortion = ask_distortion(
                self.asker, lines, assigned, (best, as_typed), last_distortion
            )
            updated = replace(assigned, placement=best)
            if self.stops(lines.stop(), updated, last, last_distortion, distortion):
                self.ending(assigned)
                return
            last, last_distortion = updated, distortion

    def ending(self, step: Assign) -> None:
        """Ask for the final clusters, centroids, distortion and number of iterations.

        These serve an exercise that asks only how the run ends.
        """
        lines = Lines(self.task, self.asker.k, FINAL)
        self.asker.settled = set()
        allowed = [{label} for label in step.labels.tolist()]
        step = ask_clusters(self.asker, lines.clusters(), step, allowed, None)
        ask_distortion(self.asker, lines, step, ask_centroids(self.asker, lines, step), None)
        self.asker.ask(count_question(HOW_MANY, self.asker.step, step.iteration, is_extra=True))

    def stops(
        self,
        line: Line,
        step: Assign,
        last: KMeansStep,
        before: Sequence[Fraction] | None,
        now: Sequence[Fraction],
    ) -> bool:
        """Ask whether the run stops after this iteration, and return whether the questions end.

        `before` and `now` are the last distortion and this one, each exact and as the student typed
        it. An answer that follows from either version is right.
        """
        moved = [] if last.labels is None else np.flatnonzero(step.labels != last.labels).tolist()
        is_settled = len(self.asker.settled) == self.asker.k
        if is_settled:
            moved = []  # even if the student has exchanged the clusters' names
        relabelled = None if last.labels is None else len(moved)
        changes = map(relative_change, before or (None, None), now)
        rule = self.start.rule
        repeats = self.history.repeated(step.iteration, step.labels, step.placement)
        allowed = [
            bool(rule.reason_to_stop(step.iteration, relabelled, c, repeats)) for c in changes
        ]
        if rule.threshold is not None:
            hint = (
                "From the second iteration on, compare |(D − last D) / last D| with the threshold."
            )
        elif allowed[0] and not is_settled:
            hint = "The run has reached its last iteration, or a state that it was in before."
        elif is_settled:
            hint = "No point changed cluster in this iteration, so the run stops."
        elif moved:
            hint = f"{self.asker.names.listing(moved)} changed cluster, so the run goes on."
        else:
            hint = "The run goes on until an iteration in which no point changes cluster."

        def read(text: str) -> Parsed:
            stops = says_stop(text)
            return Parsed(stops, "yes" if stops else "no")

        def judge(stops: bool) -> Mark:
            return right(stops) if stops in allowed else wrong(None, hint)

        answer = "yes" if allowed[0] else "no"
        question = Question(line, "stopping", self.asker.step, answer, read, judge, Effort.VERDICT)
        mark = self.asker.ask(replace(question, is_unchanged=is_settled))
        # A wrong yes excuses nobody from the rest, and a wrong no opens no more steps to earn by.
        said = not allowed[0] if mark.matches_answer_key else mark.read_as(bool)
        return step.iteration == rule.max_iter or (allowed[0] if said is None else said)
