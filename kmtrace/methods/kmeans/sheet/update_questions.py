"""The questions on where each centroid moves to, and on the distortion that is left."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from kmtrace.engine.exact import typed
from kmtrace.engine.metrics import total
from kmtrace.framework.catalogue import Suspect
from kmtrace.framework.questions.asks import FINAL
from kmtrace.framework.questions.mistaken import MistakenAnswers
from kmtrace.framework.questions.numbers import carried, number_question, written
from kmtrace.framework.questions.question import (
    Effort,
    Line,
    Mark,
    Question,
    right,
    wrong,
)
from kmtrace.framework.questions.typed import TypedNumbers, read_numbers
from kmtrace.framework.questions.working import Parsed
from kmtrace.framework.status import Status
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.sheet.asker import KMeansAsker, mistaken_answers, suspects
from kmtrace.methods.kmeans.sheet.lines import Lines
from kmtrace.methods.kmeans.sheet.variation import CachedRules, Variation
from kmtrace.methods.kmeans.steps import Assign

# Each is (scale, nudge), for floor(x × scale + nudge) / scale.
SHORTENINGS = (
    *((scale, 0.5 + 1e-9) for scale in (10, 100, 1000)),  # rounded to one, two or three places
    *((scale, 1e-9) for scale in (100, 1000)),  # cut off
)
HINTS = {
    "mean": "Add up their coordinates, and divide by how many points there are.",
    "median": "Sort each coordinate, and take its middle value, or the midpoint of the middle two.",
    "medoid": "For each one, add up its distances to the others. Take the one with the least sum.",
}


def ask_centroids(asker: KMeansAsker, lines: Lines, step: Assign) -> tuple[Placement, Placement]:
    """Ask where each centroid moves to, and return two versions of the answers.

    The first is what later steps build on, and is exact wherever the answers are right. The
    second is just as they were typed.
    """
    centres = asker.cached_rules.centres(step.labels, step.placement)
    if step.conventions.centre == "medoid":
        rows = {c: _ask_medoid(asker, lines, step, centres, c) for c in range(asker.k)}
        chosen = {c: row for c, row in rows.items() if row is not None}
        placement = centres.with_centroids_on(chosen, step.points)
        return placement, placement
    marks = [asker.ask(_centroid_question(asker, lines, step, centres, c)) for c in range(asker.k)]
    best, as_typed = np.swapaxes(list(map(carried, marks, centres.values)), 0, 1)
    if step.conventions.metric == "cosine":  # the origin has no direction, so nothing follows it
        for version in (best, as_typed):
            at_origin = ~version.any(axis=1)
            version[at_origin] = centres.values[at_origin]
    is_exact = np.array_equal(best, centres.values)
    placement = centres if is_exact else Placement.at(best)
    return placement, Placement.at(as_typed)


def _centroid_question(
    asker: KMeansAsker, lines: Lines, step: Assign, centres: Placement, c: int
) -> Question:
    """Return the question on where centroid `c` moves to. `centres` has the right answers."""
    name = asker.names.cluster(c)
    is_empty = c in step.orphans and step.conventions.empty == "keep"
    question = number_question(
        lines.centroid(c),
        "mean",
        asker.step,
        [centres.values[c]],
        f"{name} has no point, so it stays where it is."
        if is_empty
        else _centre_hint(asker, step, c),
        lambda fits: suspects(
            asker.cached_rules, ["mean"], lambda r: fits(r.moved(step).values[c])
        ),
    )

    def read(text: str) -> Parsed:
        """Read a centroid that is typed as coordinates, or as the name of a point."""
        row = asker.names.named_by(text)
        return question.read(text if row is None else written(step.points.values[row]))

    def judge(given: TypedNumbers) -> Mark:
        mark = question.judge(given)
        others = [j for j in range(asker.k) if given.fit(centres.values[j])]
        if mark.status is not Status.WRONG or not others:
            return mark
        hint = (
            f"That is where {asker.names.cluster(others[0])} goes, so you may have exchanged "
            f"their names. {name} is the centroid that was at {written(step.centroids[c])}."
        )
        return replace(mark, hint=hint, explanations=(), is_exchange=True)

    def mistaken() -> MistakenAnswers:
        return mistaken_answers(
            asker.cached_rules, ["mean"], lambda rules: written(rules.moved(step).values[c])
        )

    question = replace(question, mistaken=mistaken)
    if question.line.stage == FINAL:
        return replace(question, read=read, judge=judge)
    same = written(step.centroids[c])
    is_given = len(step.members(c)) < 2 or (step.iteration == 1 and same == question.answer)
    effort = Effort.LITTLE if is_given else Effort.WORK
    return replace(
        question,
        read=read,
        judge=judge,
        effort=effort,
        same=same,
        is_unchanged=c in asker.settled,
    )


def _centre_hint(asker: KMeansAsker, step: Assign, c: int) -> str:
    """Return a hint on how to find cluster c's centre, which names the student's members."""
    members = asker.names.listing(step.members(c).tolist()) or "no point"
    return f"{asker.names.cluster(c)} has {members}. {HINTS[step.conventions.centre]}"


def _ask_medoid(
    asker: KMeansAsker, lines: Lines, step: Assign, centres: Placement, c: int
) -> int | None:
    """Ask for cluster c's medoid, by name or coordinates, and return the row given, if any."""
    by_place = _centroid_question(asker, lines, step, centres, c)
    members = step.members(c).tolist()
    tied = asker.cached_rules.medoids(members) if members else []
    allowed = tied if asker.task.any_tie else tied[:1]

    def read(text: str) -> Parsed:
        """Read a medoid as its row. An answer that is no data point is read as coordinates."""
        row = _parse_point(asker, text, allowed)
        return by_place.read(text) if row is None else Parsed(row, asker.names.written(row))

    def judge(given: int | TypedNumbers) -> Mark:
        if isinstance(given, TypedNumbers):
            return replace(by_place.judge(given), reading=None)
        if given in allowed:
            return right(given)
        tie = "This is a tie, so take the point that comes first in the table."
        return wrong(given, tie if given in tied else _centre_hint(asker, step, c))

    if members and asker.names.row_of(by_place.answer) not in (None, tied[0]):
        by_place = replace(by_place, answer=asker.names.written(tied[0]))  # its place is a name
    by_name = replace(by_place, read=read, judge=judge, is_choice=len(allowed) > 1)
    return asker.ask(by_name if members else by_place).read_as(int)


def _parse_point(asker: KMeansAsker, text: str, likeliest: list[int]) -> int | None:
    """Return the row that an answer names or gives the coordinates of, or None.

    Where the coordinates fit several rows, one of the `likeliest` is preferred.
    """
    if (named := asker.names.row_of(text)) is not None:
        return named
    values = asker.cached_rules.points.values
    place = read_numbers(text, values[0])
    return next((row for row in [*likeliest, *range(len(values))] if place.fit(values[row])), None)


def ask_distortion(
    asker: KMeansAsker,
    lines: Lines,
    step: Assign,
    placements: Sequence[Placement],
    before: Sequence[Fraction] | None,
) -> tuple[Fraction, ...]:
    """Ask for the distortion, and return the value to build on and the value as typed.

    The first is exact if the answer is right. `placements` has the versions of the centroids
    that it may be measured to, and `before` the last iteration's two values.
    """
    sums = [total(asker.cached_rules.costs(placement, step.labels)) for placement in placements]
    question = distortion_question(
        lines.distortion(), asker.step, asker.cached_rules, step, placements, sums
    )
    same = written(float(before[0])) if before else ""
    mark = asker.ask(replace(question, same=same, is_unchanged=len(asker.settled) == asker.k))
    best, as_typed = (typed(float(value)) for value in carried(mark, float(sums[0])))
    if not mark.departs:
        best = sums[0]
    return best, as_typed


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

    def mistaken() -> MistakenAnswers:
        return mistaken_answers(
            cached_rules, ["distortion"], lambda rules: written(rules.sums(step, moved[0]).sum())
        )

    def from_rounded_terms() -> Iterator[float]:
        """Yield the sums that come from rounding or cutting off each distance, or each square."""
        rules = Variation(cached_rules)
        for placement, (scale, nudge) in product(moved, SHORTENINGS):
            squares = rules.squares(placement.values, step.labels)
            distances = np.floor(np.sqrt(squares) * scale + nudge) / scale
            yield rules.parts(distances**2).sum()
            yield (np.floor(rules.parts(squares) * scale + nudge) / scale).sum()

    verb = "Square" if step.conventions.squares else "Take"
    hint = f"{verb} each point's distance to its own cluster's new centroid, and add them all."
    versions = list(map(float, sums))
    question = number_question(
        line,
        "distortion",
        index,
        versions,
        hint,
        matching_mistakes,
        rounded_early=from_rounded_terms,
    )
    effort = Effort.WORK if sums[0] else Effort.LITTLE
    return replace(question, effort=effort, mistaken=mistaken)
