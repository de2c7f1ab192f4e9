"""Checking a student's k-means: each round must be one right step from the round before."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise, takewhile

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.programs.debug.examiner import (
    MANHATTAN,
    PLAUSIBLE,
    Check,
    Examiner,
    Reading,
    Remark,
    Scope,
)
from kmtrace.programs.debug.fault import Fault
from kmtrace.programs.debug.kmeans import faults
from kmtrace.programs.debug.kmeans.mistakes import OVER_ALL_CENTROIDS
from kmtrace.programs.debug.kmeans.steps import TEXTBOOK, Stepper, Variant
from kmtrace.programs.debug.objectives import check_objectives
from kmtrace.programs.debug.run import Pass, Run
from kmtrace.programs.debug.samples import Sample, scattered
from kmtrace.programs.debug.seen import KnownPoints

POINTS = 18
EMPTY = "a cluster is empty"

# The variants that any program may use, and those that are its own only if it names them.
HARMLESS = [
    Variant(first_round=1),
    Variant(is_rounded=True),
    Variant(is_rounded=True, first_round=1),
]
HARMLESS += [Variant(x) for x in ("standardized", "rescaled", "last left out", "first left out")]
NAMED = {
    Variant("Manhattan"): f"{MANHATTAN}|minkowski",
    Variant("Manhattan", "median"): r"median",
    Variant(centre="median"): r"k.?medians",
    Variant("Chebyshev"): r"chebyshev|inf",
    Variant("cosine"): r"cosine|spherical",
    Variant("cosine", "direction"): r"cosine|spherical",
}

Track = list[Floats | None]


class KMeansExaminer(Examiner):
    """Checks k-means by its centroids or, where they are in no one variable, by its clusters."""

    title = "k-means"
    entry_words = r"k_?-?means?|lloyd|k_?medians"
    words = r"k_?means|centroid|cent(?:er|re)|argmin|nearest|closest|assign|inertia|mean|cluster"
    steps = (
        (r"assign|closest|nearest|label|e_?step|expect", "labels"),
        (r"update|move|(?:new|compute|calc\w*|get|find)_?(?:cent|mean)|m_?step|maxim", "centroids"),
    )
    starts = ("centroids",)
    adapter = ("centroids, labels", "the final centroids and each point's cluster")
    traits = (
        *("plain", "plain", "integers", "duplicates", "large", "ties", "ties", "ties") * 2,
        *("outlier", "outlier"),
    )
    rounds, most_rounds = 5, 40
    small_sizes = (5, 6, 7, 9)
    usual_excuse = EMPTY

    def points(self, k: int, d: int, trait: str, seed: int, n: int) -> Floats:
        points = scattered(n or max(POINTS, 3 * k), d, trait, seed, low=-8)
        if trait == "ties" and seed % 2:  # for a program that starts from the first points
            points[1] += (points[1] - points[0]) % 2
            points[-1] = (points[0] + points[1]) / 2
        return points

    def start(self, sample: Sample) -> dict[str, Floats]:
        rows = np.sort(np.unique(sample.points, axis=0, return_index=True)[1])
        return {"centroids": sample.points[rows[: sample.k]]}

    def check_pass(
        self, run: Run, one: Pass, points: Floats, scope: Scope
    ) -> Iterator[tuple[Reading, Check]]:
        case, reader = Case(self, run, one, points), Stepper(points)
        tier = 2 * (one.loop is None)
        centroids = one.tracks(reader.centroids_in)
        clusters = case.clusters if not scope.only or scope.only.tier % 2 else {}
        for leniency, variant in enumerate(self._variants(points.shape[1], scope)):
            if leniency == 1 and one.loop is not None:  # a variant shows only in what moves
                centroids = {x: track for x, track in centroids.items() if _states(track) > 1}
                clusters = {x: track for x, track in clusters.items() if _states(track) > 1}
            stepper = Stepper(points, variant)
            reading = Reading(
                tier, scope.only.leniency if scope.only else leniency, one.loop, "", (), variant
            )
            for where, track in centroids.items():
                if scope.has((where,)):
                    yield reading._replace(where=(where,)), case.check(stepper, where[0], track)
            for where, labels in clusters.items():
                if scope.has((where,)):
                    check = case.check(stepper, where[0], _centres(stepper, labels), True)
                    yield reading._replace(tier=tier + 1, where=(where,)), check

    def remark(self, reading: Reading, checks: list[Check]) -> Remark:
        variant = reading.variant
        assert isinstance(variant, Variant)
        if "left out" in variant.metric:
            return Remark(
                "Its distance leaves out a column. If that is not meant, it is a mistake."
            )
        if not variant.in_words:
            return Remark("It rounds its centroids." if variant.is_rounded else "")
        text = f"It uses {variant.in_words}."
        if variant in HARMLESS or self._names(variant):
            return Remark(text)
        textbook = "The textbook has Euclidean distance and the mean."
        advice = "If yours is meant, name it in a comment, such as # k-medians or # Manhattan."
        return Remark(f"{text} {textbook} {advice}", is_doubt=True)

    @cached_property
    def has_own_variant(self) -> bool:
        """Whether the code names another variant, or shares its points out, as EM does."""
        return super().has_own_variant or bool(re.search(r"exp\(|softmax|pdf\(", self.text))

    def _names(self, variant: Variant) -> bool:
        return bool(re.search(NAMED[variant], self.whole_text, re.IGNORECASE))

    def _variants(self, d: int, scope: Scope) -> list[Variant]:
        """Return the variants to check. Code that says 'Euclidean' or 'the mean' must use it."""
        if scope.only:
            return [Variant(*scope.only.variant)]  # type: ignore[misc]
        if not scope.is_broad:
            return [TEXTBOOK]
        if d == 1:  # the distances all agree
            return [TEXTBOOK, *(x for x in (*HARMLESS, *NAMED) if x.metric == TEXTBOOK.metric)]
        says_euclid = "euclid" in self.whole_text.lower()
        says_mean = bool(re.search(r"\b(the mean|average)\b", self.text.lower()))
        named = [
            x
            for x in NAMED
            if self._names(x) or not (says_mean if x.metric == "Euclidean" else says_euclid)
        ]
        return [TEXTBOOK, *(x for x in HARMLESS if d > 2 or "left out" not in x.metric), *named]


def _states(track: Sequence[Floats | Ints | None]) -> int:
    """Return how many different values a variable takes."""
    return len({x.tobytes() for x in track if x is not None})


def _centres(stepper: Stepper, track: list[Ints | None]) -> Track:
    """Return the centres of each round's clusters, or None while some cluster has no points."""
    last = max(labels.max() for labels in track if labels is not None)
    return [None if x is None or x.max() < last else stepper.centres(x) for x in track]


@dataclass
class Case:
    """One pass of one loop, in which any variable may be the centroids."""

    examiner: Examiner
    run: Run
    one: Pass
    points: Floats

    @cached_property
    def clusters(self) -> dict[tuple[str, object], list[Ints | None]]:
        """The labels that each variable gives the points, round by round."""
        rows, reader = KnownPoints(self.points), Stepper(self.points)
        return self.one.tracks(lambda value: reader.clusters_in(value, rows))

    def labels_after(self, rounds: int) -> list[Ints]:
        """Return each set of labels that the program holds after this many rounds."""
        return [x for track in self.clusters.values() if (x := track[rounds]) is not None]

    def check(
        self, stepper: Stepper, name: str, track: Track, is_of_clusters: bool = False
    ) -> Check:
        """Return how a variable's values fare as the centroids of each round."""
        known = [x for x in track if x is not None and np.isfinite(x).all()]
        is_of_rounds = self.one.loop is not None and not is_of_clusters
        if not known:
            return Check()
        if is_of_rounds and stepper.keep_swapping(known):
            return Check(0, partial(faults.swapped, stepper, name, known), 1, 2)
        last, moves = known[-1], 0
        excuse = EMPTY if stepper.may_empty(last) or track[-1] is not last else ""
        first = stepper.variant.first_round * (self.one.loop is not None)
        for index, (before, after) in list(enumerate(pairwise(track)))[first:]:
            if before is None or after is None or not np.isfinite(before).all():
                continue
            if (is_right := stepper.follows(before, after)) is False:
                if moves and stepper.is_fixed(before):  # it has converged, and starts again
                    break
                step = faults.Step(stepper, name, track, index, self.labels_after(index + 1))
                likeness = 0 if is_of_clusters else self._likeness(stepper, track, len(last))
                fault = partial(step.fault, self.examiner, self.one.loop is None, likeness)
                return Check(moves, fault, likeness, len(last))
            moves += bool(is_right) and (self.one.loop is None or not stepper.holds(before, after))
        if not moves and self.one.count == 0 and not self.one.end and not self.run.failure:
            values = self.run.results.values()  # it has left in its first round, with these
            results = (x for value in values for x in stepper.centroids_in(value).values())
            moves = any(stepper.follows(last, x) and not stepper.holds(last, x) for x in results)
        is_unfinished = not excuse and not stepper.is_fixed(stepper.step(last))
        check = Check(moves, None, float(moves > 0), len(last), excuse, is_unfinished)
        if is_of_clusters or not moves:
            return check
        states, snapshots = [*known, stepper.step(last)], [*self.one.rounds, self.run.results]
        reported = check_objectives(
            faults.objectives(self.points, states), snapshots, OVER_ALL_CENTROIDS
        )
        return replace(check, fault=self._fault_in_labels(stepper, states), objective=reported)

    def _fault_in_labels(
        self, stepper: Stepper, states: list[Floats]
    ) -> Callable[[], Fault] | None:
        """Return a fault in the labels that a program returns, after right steps to `states`."""
        is_whole = len(self.run.passes) == 1 and self.one.count < len(self.one.rounds)
        if not (is_whole and self.run.sample.trait == "plain" and "result" in self.run.results):
            return None
        returned = stepper.clusters_in(self.run.results["result"], KnownPoints(self.points))
        labels = [x for x in returned.values() if x.max() + 1 == len(states[-2])]
        if any(map(stepper.may_empty, states)) or any(
            stepper.holds(x, stepper.centres(own)) or stepper.is_nearest(own, x)
            for own in labels
            for x in states[-3:]
        ):
            return None
        return partial(faults.wrong_labels, stepper, states[-2], labels[0]) if labels else None

    @cached_property
    def _is_beside_the_work(self) -> bool:
        """Whether this may be a loop in which right centroids stand still too.

        Such a loop is part of one step, as over a cluster's members, or it comes after the run.
        """
        sizes = {size for labels in self.labels_after(0) for size in np.bincount(labels)}
        if self.one.depth or self.one.size in sizes:
            return True
        read, k = Stepper(self.points).centroids_in, self.run.sample.k
        earlier = takewhile(lambda one: one is not self.one, self.run.passes)
        main = (one for one in earlier if one.size not in (k, *self.points.shape))
        return any(_states(track) > 2 for one in main for track in one.tracks(read).values())

    def _likeness(self, stepper: Stepper, track: Track, k: int) -> float:
        """Return how much a wrong track behaves as centroids do, towards the program's labels."""
        n, d = self.points.shape
        size = self.one.count if self.one.size is None and self.one.depth else self.one.size
        if size in (n, k, d):  # the loop goes through the points, the clusters or the columns
            return 0
        if _states(track) == 1 and self._is_beside_the_work:
            return 0
        if d == 1 and k != self.run.sample.k:  # on a line, any few numbers look like centroids
            return 0
        scores, low, high = list[float](), self.points.min(axis=0), self.points.max(axis=0)
        for index, (before, after) in enumerate(pairwise(track), 1):
            if before is None or after is None or before.shape != after.shape:
                continue
            if not np.isfinite(before).all():
                continue
            agrees = any(
                stepper.is_nearest(labels, before) or stepper.holds(after, stepper.centres(labels))
                for labels in self.labels_after(index)
            )
            is_inside = bool(((low <= after) & (after <= high)).all())
            has_moved = bool((before != after).any(axis=1).sum() > 1)
            looks = (has_moved or not scores) * 0.9 * PLAUSIBLE * (1 + is_inside) + 0.1 * has_moved
            scores.append(1 if agrees else looks)
        return (max(scores) + sum(scores) / len(scores)) / 2 if scores else 0
