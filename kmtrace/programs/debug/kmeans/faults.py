"""Describing a wrong step of a student's k-means, and finding the mistakes that give it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise, permutations, product
from typing import Any

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.points import as_points
from kmtrace.engine.trace import Trace
from kmtrace.explain.document import Table
from kmtrace.framework.catalogue import Explanation, Suspect
from kmtrace.methods.kmeans.api import trace_kmeans
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.sheet.variation import CachedRules, Variation
from kmtrace.methods.kmeans.steps import Assign
from kmtrace.programs.debug.examiner import CERTAIN, Examiner
from kmtrace.programs.debug.fault import Fault, Witness, beside, shown
from kmtrace.programs.debug.kmeans import mistakes
from kmtrace.programs.debug.kmeans.steps import Stepper
from kmtrace.programs.debug.objectives import Objective

ASSIGNMENT, UPDATE = 1, 2  # their places in a right run from the program's centroids
AT_REST = 0.02  # of the way that is left, in one round


@dataclass
class Step:
    """The first wrong step of a variable's track, from track[index] to track[index + 1]."""

    stepper: Stepper
    name: str
    track: Sequence[Any]
    index: int
    labels: list[Ints]  # that the program holds after it

    def fault(self, examiner: Examiner, is_result: bool, likeness: float) -> Fault:
        """Return what went wrong. If `is_result`, the track is only the result, twice."""
        stepper, before, after = self.stepper, *self.track[self.index : self.index + 2]
        right, places = stepper.step(before), ", ".join(map(shown, before))
        own = next((x for x in self.labels if stepper.holds(after, stepper.centres(x))), None)
        iteration = "the result" if is_result else f"iteration {self.index + 1}"
        is_assigned = any(stepper.is_nearest(x, before) for x in self.labels)
        if own is not None and not stepper.is_nearest(own, before):
            step, position = f"{iteration}, the assignment", ASSIGNMENT
            message = f"With the centroids at {places}, not every point goes to the nearest."
            table = _labels_table(own, stepper.nearest(before))
        else:
            step, position = iteration + ", the update" * is_assigned, UPDATE
            message = f"From {places}, the centroids do not move to the means of their points."
            table = _centroids_table(after, right)
        if variant := stepper.variant.in_words:
            message += f" The right values are worked out with {variant}, which it seems to use."
        is_sure = likeness >= CERTAIN and not is_result
        is_stuck = is_sure and self._rests_off_the_means()
        is_astray = is_sure and is_assigned and own is None and self._is_astray(before, after)
        return Fault(
            step,
            message,
            table,
            self._explanations(examiner, is_stuck),
            (is_stuck or is_astray) and not examiner.has_own_variant,
            None if variant else partial(_replay, stepper, before, position),
            Witness(
                self.name, None if is_result else self.index + 1, tuple(right.ravel().tolist())
            ),
        )

    def _rests_off_the_means(self) -> bool:
        """Return whether the centroids come to rest where a right step would move them on.

        Whatever way it takes, no lawful k-means does that.
        """
        moves = [not np.array_equal(*pair) for pair in pairwise(self.track)]
        if (False, True) in pairwise(moves):  # it has paused before, as one of two buffers does
            return False
        last, final = self.track[-2:]
        if last is None or final is None or self.stepper.follows(final, final) is not False:
            return False
        if not (last.shape == final.shape == (right := self.stepper.step(final)).shape):
            return False
        return bool(np.abs(final - last).max() < AT_REST * np.abs(final - right).max())

    def _is_astray(self, before: Floats, after: Floats) -> bool:
        """Return whether rightly assigned centroids go where no lawful update would take them.

        They may go to a member of the cluster, or along the line to its mean. This is told only in
        the plane: on a line every move is along it, and of more columns some may not be meant.
        """
        points, right = self.stepper.points, self.stepper.step(before)
        if not (before.shape == after.shape == right.shape and points.shape[1] == 2):
            return False
        (x, y), (right_x, right_y) = (after - before).T, (right - before).T
        is_off_line = np.abs(x * right_y - y * right_x).max() > 0.01 * points.var()
        return bool(is_off_line) and not self.stepper.holds(points, after)

    def _explanations(self, examiner: Examiner, is_stuck: bool) -> list[Explanation]:
        """Return the known mistakes that give each step of the track, up to the one after this."""
        steps = self.track[: self.index + 3]
        track = [x for x in steps if x is not None and np.isfinite(x).all()]
        if is_stuck and np.array_equal(*steps[self.index : self.index + 2]) and self.index < 2:
            if self.index == 0 or len(track) < len(steps):
                return [(mistakes.THROWN_AWAY,)]
            if self.stepper.follows(*track[:2]):
                return [(mistakes.NEVER_ASSIGNED_AGAIN,)]
        cached = CachedRules(as_points(self.stepper.points))

        def fits(suspect: Suspect[Variation]) -> bool:
            if getattr(suspect.rules, "limit", 0) not in {0, *examiner.numbers}:
                return False
            pairs = zip(_steps_by(suspect.rules(cached), cached, track), track[1:], strict=True)
            return len(track) > 1 and all(
                len(moved) and self.stepper.holds(after, moved) for moved, after in pairs
            )

        is_usable = np.isfinite(steps[self.index + 1]).all()
        return [x.mistakes for x in mistakes.IN_CODE.search(fits, False)] if is_usable else []


def _steps_by(rules: Variation, cached: CachedRules, track: list[Floats]) -> Iterator[Floats]:
    """Yield the centroids that some rules give, from each of the program's own in turn."""
    for iteration, centroids in enumerate(track[:-1], 1):
        placement = Placement.at(np.ascontiguousarray(centroids))
        labels = rules.nearest(placement)[0]
        moved = rules.moved(Assign(cached.points, iteration, placement, labels, (), None))
        yield moved.values[np.isfinite(moved.values).all(axis=1)]


def wrong_labels(stepper: Stepper, centroids: Floats, labels: Ints) -> Fault:
    """Return the fault of a program whose steps are right, but which returns other clusters."""
    return Fault(
        "the result",
        "Its centroids are right, but the clusters that it returns are not theirs.",
        _labels_table(labels, stepper.nearest(centroids)),
        replay=partial(_replay, stepper, centroids, ASSIGNMENT),
        witness=Witness("result", None),
    )


def swapped(stepper: Stepper, name: str, track: list[Floats]) -> Fault:
    """Return the fault of two centroids that change places in every round."""
    before, after = track[:2]
    return Fault(
        "iteration 1",
        f"From {', '.join(map(shown, before))}, each centroid moves to where the other should.",
        _centroids_table(after, stepper.step(before)),
        replay=partial(_replay, stepper, before, ASSIGNMENT),
        witness=Witness(name, 1),
    )


def objectives(points: Floats, states: list[Floats]) -> Iterator[Objective]:
    """Yield the usual forms of the distortion, each with the total over all the centroids."""
    for centroids, power in product(states, (1, 2)):
        table = np.linalg.norm(points[:, None] - centroids, axis=2) ** power
        right, total = table.min(axis=1).sum(), table.sum()
        yield Objective(right, [total])
        yield Objective(right / len(points), [total / len(points), total / table.size])


def _centroids_table(own: Floats, right: Floats) -> Table:
    """Return a table of the program's centroids beside the right ones."""
    pairs = enumerate(zip(own, right, strict=False))
    return beside("centroid", [(f"c{j}", *pair) for j, pair in pairs])


def _labels_table(labels: Ints, right: Ints) -> Table:
    """Return the points whose labels differ, once the clusters are numbered to agree the most."""
    size = max(right.max(), labels.max()) + 1
    orders = (np.array(order)[labels] for order in islice(permutations(range(size)), 720))
    labels = max(orders, key=lambda own: int((own == right).sum()))
    rows = np.flatnonzero(labels != right)
    return beside("point", [(f"p{row}", f"c{labels[row]}", f"c{right[row]}") for row in rows])


def _replay(stepper: Stepper, centroids: Floats, position: int) -> tuple[Trace[Any], int]:
    return trace_kmeans(stepper.points, centroids, empty="keep"), position
