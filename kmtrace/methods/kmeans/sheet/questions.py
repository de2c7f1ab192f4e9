"""Asking and marking the questions of a k-means exercise.

Start at `walk`. Each question builds on the student's own earlier answers, so that one slip is not
counted again in every later step.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count, product
from typing import Any

import numpy as np

from kmtrace.engine.exact import typed
from kmtrace.engine.metrics import total
from kmtrace.errors import InputError
from kmtrace.framework.catalogue import Suspect
from kmtrace.framework.questions.asks import FINAL
from kmtrace.framework.questions.clusters import read_labels
from kmtrace.framework.questions.names import Names
from kmtrace.framework.questions.numbers import carried, number_question, written
from kmtrace.framework.questions.phrases import is_none, says_stop
from kmtrace.framework.questions.question import Ask, Effort, Line, Mark, Question, right, wrong
from kmtrace.framework.questions.results import ask_results, count_question
from kmtrace.framework.questions.typed import TypedNumbers, read_numbers
from kmtrace.framework.status import Status
from kmtrace.framework.task import Task
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.sheet.lines import ITERATIONS, Lines
from kmtrace.methods.kmeans.sheet.mistakes import KMEANS, ORPHANS
from kmtrace.methods.kmeans.sheet.start_questions import ask_picks
from kmtrace.methods.kmeans.sheet.variation import CachedRules, Variation
from kmtrace.methods.kmeans.steps import Assign, KMeansStep, KMeansTrace, Orphan
from kmtrace.methods.kmeans.stopping import History, relative_change
from kmtrace.methods.kmeans.story.story import KMeansStory

HOW_MANY = "How many iterations are there, counting the last?"
HINTS = {
    "mean": "Add up the cluster's points, and divide by how many there are.",
    "median": "Sort each coordinate, and take its middle value, or the midpoint of the middle two.",
    "medoid": "For each member, add up its distances to the others. Take the one with the least.",
}


def suspects(
    cached_rules: CachedRules,
    rules: Sequence[str],
    fits: Callable[[Variation], bool],
    in_pairs: bool = True,
) -> list[Suspect[Variation]]:
    """Return the known mistakes that would explain a student's wrong answer.

    Only mistakes that break one of the named `rules`, and that can be made by hand, are tried.
    `fits` says whether k-means with a mistake gives the answer. If no single mistake does, pairs
    are tried, unless `in_pairs` is off: an answer that is not a number is too weak evidence for
    two.
    """

    def explains_answer(suspect: Suspect[Variation]) -> bool:
        """Return whether these mistakes are relevant here, and reproduce the student's answer."""
        is_relevant = all(mistake.rule in rules for mistake in suspect.mistakes)
        return is_relevant and suspect.rules.by_hand and fits(suspect.rules(cached_rules))

    return KMEANS.under(cached_rules.conventions).search(explains_answer, in_pairs)


def blank_iterations(task: Task, story: KMeansStory) -> Iterator[Line]:
    """Yield a blank sheet's lines for a fixed number of iterations, which hides the true number."""
    k = len(story.trace.start.centroids)
    for iteration in range(1, min(task["max_iter"] or ITERATIONS, ITERATIONS) + 1):
        yield from Lines(task, k, f"iteration {iteration}").blank()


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
        self.task, self.start, self._ask = task, trace.start, ask
        self.is_stalled = False  # the student has wrongly said that no point moves
        self.names = Names(task)
        self.cached_rules = CachedRules(trace.start.points, trace.start.conventions)
        self.k = len(self.start.centroids)
        self.step = 0  # the index of the step that is being asked about
        self.history = History(self.start.conventions)

    def ask(self, question: Question) -> Mark:
        """Put a question to the student, and return the mark for the answer.

        A student who wrongly says that no point moves can copy the last iteration, which is the
        same as stopping early. So the questions that follow count as no effort.
        """
        return self._ask(replace(question, effort=Effort.NONE) if self.is_stalled else question)

    def walk(self) -> None:
        """Ask about the start, and then every step of each iteration until the run stops."""
        self.start = ask_picks(self.task, self.start, self.ask)
        last: KMeansStep = self.start
        as_typed = last.placement
        last_distortion = None
        for iteration in count(1):
            lines = Lines(self.task, self.k, f"iteration {iteration}")
            assigned = self.assignment(lines.clusters(), iteration, last, as_typed)
            for number in count(1):
                if (moved := self.repair(lines.repair(number), assigned)) is None:
                    break
                assigned = self.assignment(lines.clusters(number), iteration, moved)
            self.step += 1
            best, as_typed = self.centroids(lines, assigned)
            distortion = self.distortion(lines, assigned, (best, as_typed), last_distortion)
            updated = replace(assigned, placement=best)
            if self.stops(lines.stop(), updated, last, last_distortion, distortion):
                self.ending(assigned)
                return
            last, last_distortion = updated, distortion

    def ending(self, step: Assign) -> None:
        """Ask for the final clusters, centroids, distortion and number of iterations.

        These serve an exercise that asks only how the run ends.
        """
        lines = Lines(self.task, self.k, FINAL)
        allowed = [{label} for label in step.labels.tolist()]
        step = self._ask_clusters(lines.clusters(), step, allowed, None)
        self.distortion(lines, step, self.centroids(lines, step), None)
        self.ask(count_question(HOW_MANY, self.step, step.iteration, is_extra=True))

    def assignment(
        self, line: Line, iteration: int, before: KMeansStep, rounded: Placement | None = None
    ) -> Assign:
        """Ask which cluster each point joins, and return the step with the student's labels.

        `rounded` has the centroids as the student typed them. Labels that follow from those are
        right too.
        """
        self.step += 1
        step = self.cached_rules.assign(iteration, before)
        allowed = [{label} for label in step.labels.tolist()]
        if self.task.any_tie:
            for point, tied in step.ties:
                allowed[point] = set(tied)
        if rounded:
            labels, _ = self.cached_rules.nearest(rounded)
            for point, label in enumerate(labels.tolist()):
                allowed[point].add(label)
        return self._ask_clusters(line, step, allowed, before)

    def _ask_clusters(
        self, line: Line, step: Assign, allowed: list[set[int]], before: KMeansStep | None
    ) -> Assign:
        """Ask for the clusters' members, and return the step with the student's labels.

        `allowed` has each point's right labels. `before` is the step before, or None when the final
        clusters are asked for.
        """

        def judge(text: str) -> Mark:
            """Mark typed clusters, and look for a known mistake behind wrong ones."""
            labels = read_labels(text, self.names, allowed, self.k)
            misplaced = [
                row for row, label in enumerate(labels.tolist()) if label not in allowed[row]
            ]
            if not misplaced:
                return right(labels)
            if before is None:
                return wrong(labels, "Go on until the rule for stopping is met.")
            found = suspects(
                self.cached_rules,
                ("assignment", "ties", ORPHANS),
                lambda rules: np.array_equal(rules.assign(step.iteration, before).labels, labels),
                in_pairs=False,
            )
            name = self.names.shown[misplaced[0]]
            return wrong(labels, f"Work out {name}'s distance to every centroid again.", found)

        effort = Effort.LITTLE if len(step.orphans) == self.k - 1 else Effort.WORK
        if self.k > 1 and (step.centroids == step.centroids[0]).all():
            effort = Effort.NONE
        question = Question(
            line,
            "ties" if step.ties else "assignment",
            self.step,
            self._clusters_as_text(step),
            judge,
            effort,
            same="" if before is None or before.labels is None else self._clusters_as_text(before),
            is_choice=any(len(labels) > 1 for labels in allowed),
        )
        mark = self.ask(question)
        given = mark.read_as(np.ndarray)
        if before is not None and before.kind == "assign" and mark.status is Status.WRONG:
            self.is_stalled = np.array_equal(np.asarray(given), np.asarray(before.labels))
        return step if given is None else replace(step, labels=given)

    def _clusters_as_text(self, step: KMeansStep) -> str:
        """Return a step's clusters as a student would write them: {A, B} {C}."""
        return self.names.braced(step.members(c).tolist() for c in range(self.k))

    def repair(self, line: Line, step: Assign) -> Orphan | None:
        """Ask which empty centroid moves onto which point, and return that step, or None.

        The step is the repair that the student makes, or the right one if no answer was read.
        """
        best: tuple[int, ...] = ()
        allowed = {best}
        if orphans := self.cached_rules.orphans(step):
            self.step += 1
            farthest = self.cached_rules.farthest(min(orphans), step)
            best = min(orphans), farthest[0]
            allowed = set(product(orphans, farthest)) if self.task.any_tie else {best}

        def repair_by(rules: Variation) -> tuple[int, ...]:
            """Return the (centroid, point) of the repair under mistaken rules, or () for none."""
            if not (seen := rules.orphans(step)):
                return () if rules.empty is None else best
            return min(seen), rules.farthest(min(seen), step)[0]

        def judge(text: str) -> Mark:
            """Mark a typed repair, and look for a known mistake behind a wrong one."""
            move = self._parse_repair(text, step)
            if move in allowed:
                return right(move)
            if not orphans:
                return wrong(move, "Only a centroid with no point at all is repaired.")
            found = suspects(
                self.cached_rules, [ORPHANS], lambda rules: repair_by(rules) == move, in_pairs=False
            )
            hint = "The first centroid with no point moves to the point farthest from its own."
            return wrong(move, hint, found)

        answer = "none"
        if best:
            answer = f"{self.names.cluster(best[0])} to {self.names.written(best[1])}"
        question = Question(line, ORPHANS, self.step, answer, judge, is_choice=len(allowed) > 1)
        move = self.ask(replace(question, is_needless=not orphans)).read_as(tuple)
        move = best if move is None else move
        return step.repaired(move[0], move[1:]) if move else None

    def _parse_repair(self, text: str, step: Assign) -> tuple[int, ...]:
        """Read an answer such as "c2 to D" as (centroid, point), or "none" as ()."""
        if is_none(text):
            return ()
        if as_asked := re.fullmatch(r"c(\d{1,6}) to (.+)", text):  # whatever the points are named
            clusters, text = [int(as_asked[1]) - self.names.first_id], as_asked[2]
        else:
            clusters = [index for kind, index in self.names.tokens(text) if kind == "cluster"]
        points = self.names.points(text)
        clusters = clusters or list(step.orphans)
        if len(points) != 1 or len(clusters) != 1 or not 0 <= clusters[0] < self.k:
            example = f"{self.names.cluster(0)} to {self.names.shown[0]}"
            raise InputError(f"Name one centroid and one point, as in: {example}")
        return clusters[0], points[0]

    def centroids(self, lines: Lines, step: Assign) -> tuple[Placement, Placement]:
        """Ask where each centroid moves to, and return two versions of the answers.

        The first is what later steps build on, and is exact wherever the answers are right. The
        second is just as they were typed.
        """
        centres = self.cached_rules.centres(step.labels, step.placement)
        if step.conventions.centre == "medoid":
            rows = {c: self._ask_medoid(lines, step, centres, c) for c in range(self.k)}
            chosen = {c: row for c, row in rows.items() if row is not None}
            placement = centres.with_centroids_on(chosen, step.points)
            return placement, placement
        marks = [self.ask(self._centroid_question(lines, step, centres, c)) for c in range(self.k)]
        best, as_typed = np.swapaxes(list(map(carried, marks, centres.values)), 0, 1)
        is_exact = np.array_equal(best, centres.values)
        placement = centres if is_exact else Placement.at(best)
        return placement, Placement.at(as_typed)

    def _centroid_question(
        self, lines: Lines, step: Assign, centres: Placement, c: int
    ) -> Question:
        """Return the question on where centroid `c` moves to. `centres` has the right answers."""
        is_empty = c in step.orphans and step.conventions.empty == "keep"
        question = number_question(
            lines.centroid(c),
            "mean",
            self.step,
            [centres.values[c]],
            "A centroid with no point stays." if is_empty else HINTS[step.conventions.centre],
            lambda fits: suspects(
                self.cached_rules, ["mean"], lambda r: fits(r.moved(step).values[c])
            ),
        )

        def judge(text: str) -> Mark:
            """Mark a centroid that is typed as coordinates, or as the name of a point."""
            if (row := self.names.named_by(text)) is not None:  # the point that it is on
                text = written(step.points.values[row])
            mark = question.judge(text)
            given = mark.read_as(TypedNumbers)
            if mark.status is Status.WRONG and given and any(map(given.fit, centres.values)):
                return replace(mark, hint="That is another centroid's place. Mind their order.")
            return mark

        if question.line.stage == FINAL:
            return replace(question, judge=judge)
        same = written(step.centroids[c])
        is_given = len(step.members(c)) < 2 or (step.iteration == 1 and same == question.answer)
        effort = Effort.LITTLE if is_given else Effort.WORK
        return replace(question, judge=judge, effort=effort, same=same)

    def _ask_medoid(self, lines: Lines, step: Assign, centres: Placement, c: int) -> int | None:
        """Ask for cluster c's medoid, by name or coordinates, and return the row given, if any."""
        by_place = self._centroid_question(lines, step, centres, c)
        members = step.members(c).tolist()
        tied = self.cached_rules.medoids(members) if members else []
        allowed = tied if self.task.any_tie else tied[:1]

        def judge(text: str) -> Mark:
            """Mark a typed medoid. An answer that is no data point is marked as coordinates."""
            row = self._parse_point(text, allowed)
            if row in allowed:
                return right(row)
            if row is None:
                return replace(by_place.judge(text), reading=None)
            return wrong(row, "A tie goes to the smaller id." if row in tied else HINTS["medoid"])

        if members and self.names.row_of(by_place.answer) not in (None, tied[0]):
            by_place = replace(by_place, answer=self.names.written(tied[0]))  # its place is a name
        mark = self.ask(
            replace(by_place, judge=judge, is_choice=len(allowed) > 1) if members else by_place
        )
        return mark.read_as(int)

    def _parse_point(self, text: str, likeliest: list[int]) -> int | None:
        """Return the row that an answer names or gives the coordinates of, or None.

        Where the coordinates fit several rows, one of the `likeliest` is preferred.
        """
        if (named := self.names.row_of(re.sub(r" \((same|unchanged)\)$", "", text))) is not None:
            return named
        values = self.start.points.values
        place = read_numbers(text, values[0])
        return next(
            (row for row in [*likeliest, *range(len(values))] if place.fit(values[row])), None
        )

    def distortion(
        self,
        lines: Lines,
        step: Assign,
        placements: Sequence[Placement],
        before: Sequence[Fraction] | None,
    ) -> tuple[Fraction, ...]:
        """Ask for the distortion, and return the value to build on and the value as typed.

        The first is exact if the answer is right. `placements` has the versions of the centroids
        that it may be measured to, and `before` the last iteration's two values.
        """
        sums = [total(self.cached_rules.costs(placement, step.labels)) for placement in placements]
        question = distortion_question(
            lines.distortion(), self.step, self.cached_rules, step, placements, sums
        )
        mark = self.ask(replace(question, same=written(float(before[0])) if before else ""))
        best, as_typed = (typed(float(value)) for value in carried(mark, float(sums[0])))
        if not mark.departs:
            best = sums[0]
        return best, as_typed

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
        relabelled = None if last.labels is None else int(np.sum(step.labels != last.labels))
        changes = map(relative_change, before or (None, None), now)
        rule = self.start.rule
        repeats = self.history.repeated(step.iteration, step.labels, step.placement)
        allowed = [
            bool(rule.reason_to_stop(step.iteration, relabelled, c, repeats)) for c in changes
        ]
        hint = (
            "The run stops after an iteration in which no point changes cluster."
            if rule.threshold is None
            else "From the second iteration on, compare |(D − last D) / last D| with the threshold."
        )
        if not step.conventions.squares:
            hint += " It also stops if it has come back to an earlier state."

        def judge(text: str) -> Mark:
            """Mark a typed yes or no to whether the run stops."""
            stops = says_stop(text)
            return right(stops) if stops in allowed else wrong(None, hint)

        answer = "yes" if allowed[0] else "no"
        mark = self.ask(Question(line, "stopping", self.step, answer, judge, Effort.VERDICT))
        # A wrong yes excuses nobody from the rest, and a wrong no opens no more steps to earn by.
        said = not allowed[0] if mark.matches_answer_key else mark.read_as(bool)
        return step.iteration == rule.max_iter or (allowed[0] if said is None else said)


def distortion_question(
    line: Line,
    index: int,
    cached_rules: CachedRules,
    step: Assign,
    moved: Sequence[Placement],
    sums: Sequence[Any],
) -> Question:
    """Return the question on the distortion after the assignment `step` and its update.

    `moved` has the accepted versions of the new centroids, and `sums` the distortion by each.
    `index` is the step of the trace that shows the answer.
    """

    def matching_mistakes(fits: Callable[..., bool]) -> list[Suspect[Variation]]:
        """Return the known mistakes whose distortion `fits` the student's answer."""
        return suspects(
            cached_rules,
            ["distortion"],
            lambda rules: fits(*(rules.sums(step, p).sum() for p in moved)),
        )

    verb = "Square" if step.conventions.squares else "Take"
    hint = f"{verb} each point's distance to its own cluster's new centroid, and add them all."
    question = number_question(
        line, "distortion", index, list(map(float, sums)), hint, matching_mistakes
    )
    return replace(question, effort=Effort.WORK if sums[0] else Effort.LITTLE, is_used_later=True)
