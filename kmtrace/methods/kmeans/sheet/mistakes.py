"""The mistakes that people make in k-means, in the order of the rules that they break.

Each is a subclass of `Variation`, which is the right rules. The decorator gives its id, the rule
that it breaks, what the student did, and a hint. An orphan is a centroid that no point is assigned
to, and to repair it is to move it onto a point.
"""

from dataclasses import replace
from fractions import Fraction
from typing import Literal

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.measures import squared_distances
from kmtrace.engine.points import Points
from kmtrace.framework.catalogue import Catalogue
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.rules import Nearest
from kmtrace.methods.kmeans.sheet.variation import CachedRules, Printed, Variation
from kmtrace.methods.kmeans.steps import Assign, KMeansStep, KMeansTrace, Orphan

KMEANS: Catalogue[Variation] = Catalogue()
mistake = KMEANS.add
ORPHANS = "orphan repair"
NOT_REPAIRED = "You seem to have skipped the repair of a centroid with no points."
REPAIR_HINT = (
    "Before the update, move such a centroid onto the point that is farthest from its own centroid."
)
COPY_HINT = (
    "Copy the point when you move a centroid onto it: clone() in Java, list() or .copy() in Python."
)


@mistake(
    "manhattan-distance",
    "assignment",
    "You seem to have assigned the points by Manhattan distance.",
    "Use Euclidean distance: square each difference before you add them up.",
    when=lambda conventions: conventions.is_euclidean,
    code_hint="Use Euclidean distance: add up (a - b) * (a - b), not abs(a - b).",
)
class ManhattanDistance(Variation):
    def nearest_of_finite(self, placement: Placement) -> Nearest:
        def labels() -> Ints:
            table = [np.abs(self.points.values - c).sum(axis=1) for c in placement.values]
            return np.asarray(np.argmin(np.round(table, 12), axis=0))

        return self.cached_rules.memoized(labels, "manhattan", placement.values), ()


@mistake(
    "euclidean-distance",
    "assignment",
    "You seem to have assigned the points by Euclidean distance.",
    "This exercise asks for a different distance. Check which one, and use that.",
    when=lambda conventions: not conventions.is_euclidean,
)
class EuclideanDistance(Variation):
    def nearest_of_finite(self, placement: Placement) -> Nearest:
        return self.cached_rules.with_conventions(metric="euclidean").nearest(placement)


@mistake(
    "least-cosine",
    "assignment",
    "You seem to have given each point to the centroid with the smallest cosine.",
    "Choose the largest cosine. The distance is 1 − cos θ, so that centroid is the nearest.",
    when=lambda conventions: conventions.metric == "cosine",
)
class LeastCosine(Variation):
    def nearest_of_finite(self, placement: Placement) -> Nearest:
        # To negate a centroid negates its cosine with every point.
        return super().nearest_of_finite(Placement.at(-placement.values))


@mistake(
    "rounded-distances",
    "assignment",
    "You seem to have rounded the distances too early.",
    "Keep enough decimal places to see which centroid is nearer, or compare the exact squared "
    "distances.",
    [
        {"rounding": (way, power, places), "everywhere": everywhere, "by_hand": way == "half up"}
        for way, power, places in [
            *(("half up", 1, places) for places in range(4)),
            ("half even", 1, 0),
            ("down", 1, 0),
            ("down", 2, 0),
        ]
        for everywhere in (False, True)
    ],
    when=lambda conventions: conventions.is_euclidean,
    code_hint="Keep the distances as floating-point numbers (double in Java), and round only what "
    "you print.",
)
class RoundedDistances(Variation):
    rounding: tuple[str, int, int]  # which way, which power of the distance, to how many places
    everywhere: bool  # in the repair and the distortion too

    def _rounded_squares(self, squares: Floats) -> Floats:
        """Return these squared distances as they are once the student has rounded them.

        The student rounds either the distance or its square, as `rounding` says.
        """
        way, power, places = self.rounding
        scaled = squares ** (power / 2) * 10**places
        if way == "half even":
            whole = np.rint(scaled)
        elif way == "half up":
            whole = np.floor(scaled + 0.5)
        else:
            whole = np.floor(scaled)
        return np.asarray((whole / 10**places) ** (2 / power))

    def farthest(self, orphan: int, step: Assign) -> tuple[int, ...]:
        if not self.everywhere:
            return super().farthest(orphan, step)
        squares = self._rounded_squares(self.squares(step.centroids, step.labels))
        return (int(squares.argmax()),)

    def nearest_of_finite(self, placement: Placement) -> Nearest:
        def labels() -> Ints:
            table = squared_distances(placement.values, self.points.values).round(10)
            return np.asarray(self._rounded_squares(table).argmin(axis=0))

        return self.cached_rules.memoized(labels, self.rounding, placement.values), ()

    def parts(self, squares: Floats) -> Floats:
        return super().parts(self._rounded_squares(squares) if self.everywhere else squares)


@mistake(
    "tie-to-larger-id",
    "ties",
    "You seem to have broken a tie in favour of the later centroid.",
    "When two centroids are equally near a point, choose the one that comes first.",
    code_hint="When two centroids are equally near a point, keep the first: compare the distances "
    "with <, not <=.",
)
class TieToLargerId(Variation):
    def nearest_of_finite(self, placement: Placement) -> Nearest:
        # With the centroids in reverse order, the first of a tie is the one with the larger id.
        from_the_end, _ = super().nearest_of_finite(placement.reversed())
        return len(placement) - 1 - from_the_end, ()


class NoRepair(Variation):
    """Mistaken k-means rules that never notice a centroid with no points (an orphan).

    The three mistakes below differ only in where the update then puts that centroid.
    """

    def orphans(self, step: Assign) -> tuple[int, ...]:
        return ()


mistake(
    "orphan-becomes-nan",
    ORPHANS,
    "You seem to have divided 0 by 0 for a centroid with no points, which gives NaN.",
    REPAIR_HINT,
    [{"nan_wins": way} for way in ("never", "first", "always")],
    family=NOT_REPAIRED,
)(NoRepair)
mistake(
    "orphan-left-in-place",
    ORPHANS,
    "You seem to have left a centroid with no points where it was.",
    REPAIR_HINT,
    [{"empty": None}],
    family=NOT_REPAIRED,
)(NoRepair)
mistake(
    "orphan-sent-to-origin",
    ORPHANS,
    "You seem to have set a centroid with no points to zero.",
    REPAIR_HINT,
    [{"empty": 0.0}],
    family=NOT_REPAIRED,
)(NoRepair)


@mistake(
    "orphan-repaired-once",
    ORPHANS,
    "You seem to have stopped repairing while a centroid still had no points.",
    "One repair can take all the points from another centroid. After each repair, check every "
    "centroid again, starting from the first.",
    [{"one_pass": one, "empty": empty} for one in (False, True) for empty in (np.nan, None)],
)
class OrphanRepairedOnce(Variation):
    one_pass: bool  # through the centroids in order; otherwise one repair an iteration
    _last_repair = (0, 0)  # the iteration and the centroid of the last repair

    def orphans(self, step: Assign) -> tuple[int, ...]:
        iteration, centroid = self._last_repair
        if step.iteration > iteration:
            return super().orphans(step)
        if not self.one_pass:
            return ()
        return tuple(orphan for orphan in super().orphans(step) if orphan > centroid)

    def repair(self, orphan: int, step: Assign) -> Orphan:
        self._last_repair = step.iteration, orphan
        return super().repair(orphan, step)


@mistake(
    "last-orphan-first",
    ORPHANS,
    "You seem to have repaired the last centroid with no points first.",
    "When several centroids have no points, start with the first of them.",
    code_hint="When several centroids have no points, start with the first of them: leave the "
    "loop as soon as you find one.",
)
class LastOrphanFirst(Variation):
    def orphans(self, step: Assign) -> tuple[int, ...]:
        return super().orphans(step)[-1:]


@mistake(
    "farthest-from-orphan",
    ORPHANS,
    "You seem to have chosen the point that is farthest from the centroid with no points.",
    "Measure each point's distance to its own centroid, and choose the point for which that is "
    "largest.",
)
class FarthestFromOrphan(Variation):
    def farthest(self, orphan: int, step: Assign) -> tuple[int, ...]:
        all_with_orphan = replace(step, labels=np.full(len(self.points), orphan))
        return super().farthest(orphan, all_with_orphan)


@mistake(
    "farthest-tie-to-larger-id",
    ORPHANS,
    "You seem to have moved the centroid with no points to the later of two equally far points.",
    "When two points are equally far from their centroids, choose the one that comes first.",
    code_hint="When two points are equally far from their centroids, keep the first: compare the "
    "distances with >, not >=.",
)
class FarthestTieToLargerId(Variation):
    def farthest(self, orphan: int, step: Assign) -> tuple[int, ...]:
        return super().farthest(orphan, step)[::-1]


@mistake(
    "no-assignment-after-repair",
    ORPHANS,
    "You seem to have given the repaired centroid only the point that it moved to.",
    "After you move a centroid that had no points, assign all the points again. Others may now be "
    "nearest to it too.",
)
class NoAssignmentAfterRepair(Variation):
    def assign(self, iteration: int, before: KMeansStep) -> Assign:
        if not isinstance(before, Orphan):
            return super().assign(iteration, before)
        labels = before.labels.copy()
        labels[before.instance] = before.centroid
        return before.assigned(iteration, labels, ())


@mistake(
    "orphan-relabelled-not-moved",
    ORPHANS,
    "You seem to have given the farthest point to the centroid with no points, without moving "
    "that centroid.",
    "Move the centroid onto the point, and then assign again. Otherwise the point goes back to "
    "its old cluster, and the repair never ends.",
    [{"by_hand": False}],
)
class OrphanRelabelledNotMoved(Variation):
    def repair(self, orphan: int, step: Assign) -> Orphan:
        return replace(super().repair(orphan, step), placement=step.placement)


@mistake(
    "orphan-shares-array",
    ORPHANS,
    "You seem to have overwritten a data point, by using its array for a repaired centroid.",
    COPY_HINT,
)
class OrphanSharesArray(Variation):
    _shared: tuple[tuple[int, int], ...] = ()  # each a centroid, and the point whose array it is

    def repair(self, orphan: int, step: Assign) -> Orphan:
        repaired = super().repair(orphan, step)
        self._shared += ((orphan, repaired.instance),)
        return repaired

    def moved(self, step: Assign) -> Placement:
        placement = super().moved(step)
        if not self._shared or step.orphans:
            return placement
        centroids = placement.values.copy()
        values = self.points.values.copy()
        for centroid, row in dict(self._shared).items():
            mean = self.mean_in_shared_array(centroids[centroid], row, step.members(centroid))
            values[row] = centroids[centroid] = mean
        if not np.array_equal(values, self.points.values):
            self.use(CachedRules(Points(values), self.conventions))
        return Placement.at(centroids)

    def mean_in_shared_array(self, mean: Floats, row: int, members: Ints) -> Floats:
        """Return what the update leaves in the array that a centroid shares with the point `row`.

        Here that is the right mean, which is worked out elsewhere and copied in.
        """
        return mean


@mistake(
    "orphan-shares-array-summed",
    ORPHANS,
    "You seem to have added up a cluster in a data point's own array, which a repaired centroid "
    "shares.",
    COPY_HINT,
)
class OrphanSharesArraySummed(OrphanSharesArray):
    def mean_in_shared_array(self, mean: Floats, row: int, members: Ints) -> Floats:
        """Return the spoilt mean that comes from summing the members into point `row`'s array."""
        total = np.zeros_like(mean)
        for member in members:
            total += total if member == row else self.points.values[member]
        return total / len(members)


@mistake(
    "integer-means",
    "mean",
    "You seem to have cut the means down to whole numbers.",
    "Keep the fraction when you divide: the mean of 1 and 2 is 1.5.",
    [{"to_whole": np.trunc}, {"to_whole": np.floor}],
    when=lambda conventions: conventions.centre == "mean",
    code_hint="Avoid integer division and integer arrays. Use double in Java; in Python use /, "
    "not //, and X.astype(float).",
)
class IntegerMeans(Variation):
    to_whole: np.ufunc

    def moved(self, step: Assign) -> Placement:
        return Placement.at(self.to_whole(super().moved(step).values))


@mistake(
    "mean-for-centre",
    "mean",
    "You seem to have moved the centroid to the mean of its points.",
    "This exercise asks for the median or the medoid. Check which one, and use that.",
    when=lambda conventions: conventions.centre != "mean",
)
class MeanForCentre(Variation):
    def moved(self, step: Assign) -> Placement:
        return self.cached_rules.with_conventions(centre="mean").centres(
            step.labels, step.placement
        )


@mistake(
    "median-not-midway",
    "mean",
    "You seem to have taken one of the two middle values as the median.",
    "With an even number of values, take the number halfway between the middle two.",
    [{"method": "lower"}, {"method": "higher"}],
    when=lambda conventions: conventions.centre == "median",
)
class MedianNotMidway(Variation):
    method: Literal["lower", "higher"]

    def moved(self, step: Assign) -> Placement:
        values = step.centroids.copy()
        for j in set(step.labels.tolist()):
            members = self.points.values[step.members(j)]
            values[j] = np.quantile(members, 0.5, axis=0, method=self.method)
        return Placement.at(values)


@mistake(
    "distortion-before-update",
    "distortion",
    "You seem to have measured the distortion to the old centroids.",
    "Move the centroids first, and measure to the new ones.",
)
class DistortionBeforeUpdate(Variation):
    def sums(self, step: Assign, moved: Placement) -> Floats:
        return super().sums(step, step.placement)


@mistake(
    "distortion-after-reassigning",
    "distortion",
    "You seem to have assigned the points again before measuring the distortion.",
    "Keep this iteration's clusters. Measure each point to the new centroid of its own cluster, "
    "even if another is now nearer.",
)
class DistortionAfterReassigning(Variation):
    def sums(self, step: Assign, moved: Placement) -> Floats:
        return super().sums(replace(step, labels=self.nearest(moved)[0]), moved)


@mistake(
    "distortion-unsquared",
    "distortion",
    "You seem to have added up the distances without squaring them.",
    "The distortion is the sum of the squared distances, so square each one first.",
    when=lambda conventions: conventions.squares,
    code_hint="The distortion is the sum of the squared distances, so leave out the square root "
    "(sqrt or norm).",
)
class DistortionUnsquared(Variation):
    def parts(self, squares: Floats) -> Floats:
        return np.sqrt(super().parts(squares))


@mistake(
    "distortion-squared",
    "distortion",
    "You seem to have added up squared distances for the distortion.",
    "In this exercise, add up the distances without squaring them. Use the distance that the "
    "exercise asks for.",
    [{"is_euclidean": False}, {"is_euclidean": True}],
    when=lambda conventions: not conventions.squares,
)
class DistortionSquared(Variation):
    is_euclidean: bool  # it squares Euclidean distances, whatever the exercise's metric

    def squares(self, centroids: Floats, labels: Ints) -> Floats:
        if self.is_euclidean:
            euclidean = self.cached_rules.with_conventions(metric="euclidean")
            return euclidean.estimator.own_distances(centroids, labels) ** 2
        return super().squares(centroids, labels)

    def parts(self, squares: Floats) -> Floats:
        return super().parts(squares) ** 2


@mistake(
    "distortion-averaged",
    "distortion",
    "You seem to have divided the distortion by the number of points.",
    "The distortion is a total, so do not divide it.",
)
class DistortionAveraged(Variation):
    def parts(self, squares: Floats) -> Floats:
        return super().parts(squares) / len(squares)


@mistake(
    "absolute-threshold",
    "stopping",
    "You seem to have compared the threshold with the change in distortion itself.",
    "Use the relative change: first divide the change by the previous distortion.",
)
class AbsoluteThreshold(Variation):
    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        return None if before is None else abs(now - before)


@mistake(
    "signed-change",
    "stopping",
    "You seem to have kept the minus sign of the change in distortion.",
    "Take the absolute value of the change before you compare it with the threshold. A negative "
    "change stops the run too early.",
)
class SignedChange(Variation):
    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        size = super().change(before, now)
        if size and before and now < before:
            return -size
        return size


@mistake(
    "change-over-new-distortion",
    "stopping",
    "You seem to have divided the change in distortion by the new distortion.",
    "Divide it by the previous distortion.",
)
class ChangeOverNewDistortion(Variation):
    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        if before and now:
            return abs(now - before) / now
        return super().change(before, now)


@mistake(
    "previous-distortion-starts-at-one",
    "stopping",
    "You seem to have started with 1 as the previous distortion.",
    "The first iteration has no previous distortion. Test whether to stop only from the second "
    "iteration on.",
)
class PreviousDistortionStartsAtOne(Variation):
    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        return super().change(Fraction(1) if before is None else before, now)


@mistake(
    "threshold-ignored",
    "stopping",
    "You seem to have ignored the threshold, and gone on until nothing changed.",
    "Stop as soon as the relative change in distortion is below the threshold.",
)
class ThresholdIgnored(Variation):
    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        return Fraction(0) if before == now else None


@mistake(
    "extra-assignment",
    "output",
    "You seem to have assigned the points once more after the last update.",
    "Print the labels from which the last centroids were computed.",
)
class ExtraAssignment(Variation):
    def printed(self, trace: KMeansTrace) -> Printed:
        labels, _ = self.nearest(trace.end.placement)
        return super().printed(trace)._replace(labels=labels[:, None].astype(float))


@mistake(
    "last-distortion-missing",
    "output",
    "You seem to have left out the last iteration's distortion.",
    "Record each distortion before you test whether to stop.",
)
class LastDistortionMissing(Variation):
    def printed(self, trace: KMeansTrace) -> Printed:
        right = super().printed(trace)
        return right._replace(distortions=right.distortions[:-1])


@mistake(
    "labels-from-one",
    "output",
    "You seem to have numbered the clusters from 1.",
    "Number them from 0.",
)
class LabelsFromOne(Variation):
    def printed(self, trace: KMeansTrace) -> Printed:
        right = super().printed(trace)
        return right._replace(labels=right.labels + 1)
