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


@mistake(
    "manhattan-distance",
    "assignment",
    "Points are assigned by the sum of absolute differences, not by Euclidean distance.",
    "Square each difference before adding them up.",
    when=lambda conventions: conventions.is_euclidean,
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
    "Points are assigned by Euclidean distance, where the exercise asks for another.",
    "Look again at which distance the rules name.",
    when=lambda conventions: not conventions.is_euclidean,
)
class EuclideanDistance(Variation):
    def nearest_of_finite(self, placement: Placement) -> Nearest:
        return self.cached_rules.with_conventions(metric="euclidean").nearest(placement)


@mistake(
    "least-cosine",
    "assignment",
    "Each point goes to the centroid with the least cosine, which is the least like it.",
    "The distance is 1 − cos θ, so the nearest centroid has the greatest cosine.",
    when=lambda conventions: conventions.metric == "cosine",
)
class LeastCosine(Variation):
    def nearest_of_finite(self, placement: Placement) -> Nearest:
        # To negate a centroid negates its cosine with every point.
        return super().nearest_of_finite(Placement.at(-placement.values))


@mistake(
    "rounded-distances",
    "assignment",
    "Distances are rounded before they are compared, so a close call looks like a tie.",
    "Keep distances as doubles. Round only what you print.",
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
    "A point that is equally near two centroids goes to the larger id.",
    "Replace the best so far only when a centroid is strictly nearer: <, not <=.",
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
    "An orphan is never moved, so its mean is 0/0 and its centroid turns NaN.",
    "Before the update, move each centroid that has no point onto the farthest point.",
    [{"nan_wins": way} for way in ("never", "first", "always")],
)(NoRepair)
mistake(
    "orphan-left-in-place",
    ORPHANS,
    "An orphan is left where it is.",
    "Before the update, move it onto the point that is farthest from its own centroid.",
    [{"empty": None}],
)(NoRepair)
mistake(
    "orphan-sent-to-origin",
    ORPHANS,
    "An orphan is not repaired, and its empty sum puts it at the origin.",
    "Before the update, move it onto the point that is farthest from its own centroid.",
    [{"empty": 0.0}],
)(NoRepair)


@mistake(
    "orphan-repaired-once",
    ORPHANS,
    "The search for orphans is not repeated until none is left.",
    "One repair can orphan any other centroid. After each, look again from the first.",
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
    "Of several orphans, the one with the highest id is repaired first.",
    "Stop looking at the first centroid that has no point.",
)
class LastOrphanFirst(Variation):
    def orphans(self, step: Assign) -> tuple[int, ...]:
        return super().orphans(step)[-1:]


@mistake(
    "farthest-from-orphan",
    ORPHANS,
    "The orphan moves to the point that is farthest from the orphan itself.",
    "Measure each point against the centroid that it is assigned to.",
)
class FarthestFromOrphan(Variation):
    def farthest(self, orphan: int, step: Assign) -> tuple[int, ...]:
        all_with_orphan = replace(step, labels=np.full(len(self.points), orphan))
        return super().farthest(orphan, all_with_orphan)


@mistake(
    "farthest-tie-to-larger-id",
    ORPHANS,
    "Of two points that are equally far from their centroids, the orphan takes the later one.",
    "Replace the farthest so far only when a point is strictly farther: >, not >=.",
)
class FarthestTieToLargerId(Variation):
    def farthest(self, orphan: int, step: Assign) -> tuple[int, ...]:
        return super().farthest(orphan, step)[::-1]


@mistake(
    "no-assignment-after-repair",
    ORPHANS,
    "The farthest point is handed to the orphan, but the other points are not assigned again.",
    "After moving the orphan, assign every point afresh: its neighbours may follow.",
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
    "The farthest point is given the orphan's label, but the orphan is not moved onto it. The next "
    "assignment takes the point back, so the repair never ends.",
    "Move the centroid itself onto the point, and then assign again.",
    [{"by_hand": False}],
)
class OrphanRelabelledNotMoved(Variation):
    def repair(self, orphan: int, step: Assign) -> Orphan:
        return replace(super().repair(orphan, step), placement=step.placement)


@mistake(
    "orphan-shares-array",
    ORPHANS,
    "The orphan's centroid is the instance's own array, so copying the mean into it overwrites "
    "that data point.",
    "Copy the instance when you move the orphan: clone() in Java, list() or .copy() in Python.",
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
    "The orphan's centroid is the instance's own array, so zeroing it and summing into it "
    "destroys that data point and spoils the mean.",
    "Copy the instance when you move the orphan: clone() in Java, list() or .copy() in Python.",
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
    "The means lose their fractions, as in integer division.",
    "Add, divide and store the centroids as floating-point numbers: in numpy, X.astype(float).",
    [{"to_whole": np.trunc}, {"to_whole": np.floor}],
    when=lambda conventions: conventions.centre == "mean",
)
class IntegerMeans(Variation):
    to_whole: np.ufunc

    def moved(self, step: Assign) -> Placement:
        return Placement.at(self.to_whole(super().moved(step).values))


@mistake(
    "mean-for-centre",
    "mean",
    "The centroid moves to the mean, where the exercise asks for the median or the medoid.",
    "Look again at which centre the rules name.",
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
    "Of an even count, one of the middle two values is taken for the median.",
    "Take the midpoint of the middle two.",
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
    "The distortion is measured to the centroids as they were before the update.",
    "Move the centroids first, then measure.",
)
class DistortionBeforeUpdate(Variation):
    def sums(self, step: Assign, moved: Placement) -> Floats:
        return super().sums(step, step.placement)


@mistake(
    "distortion-after-reassigning",
    "distortion",
    "The distortion measures each point to its nearest new centroid, not to its own.",
    "Keep this iteration's assignment while you measure.",
)
class DistortionAfterReassigning(Variation):
    def sums(self, step: Assign, moved: Placement) -> Floats:
        return super().sums(replace(step, labels=self.nearest(moved)[0]), moved)


@mistake(
    "distortion-unsquared",
    "distortion",
    "The distortion adds up distances, not squared distances.",
    "Square each distance, or leave out the square root.",
    when=lambda conventions: conventions.squares,
)
class DistortionUnsquared(Variation):
    def parts(self, squares: Floats) -> Floats:
        return np.sqrt(super().parts(squares))


@mistake(
    "distortion-squared",
    "distortion",
    "The distortion adds up squares, which is right only for Euclidean distance and means.",
    "Add up the distances as they are, by the metric that the rules name.",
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
    "The distortion is divided by the number of points.",
    "It is a sum, not a mean.",
)
class DistortionAveraged(Variation):
    def parts(self, squares: Floats) -> Floats:
        return super().parts(squares) / len(squares)


@mistake(
    "absolute-threshold",
    "stopping",
    "The threshold is compared with the change in distortion, not with the relative change.",
    "Divide the change by the previous distortion.",
)
class AbsoluteThreshold(Variation):
    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        return None if before is None else abs(now - before)


@mistake(
    "signed-change",
    "stopping",
    "The change keeps its sign. A fall is negative, so the run stops at the second iteration.",
    "Take the absolute value before comparing with the threshold.",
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
    "The change is divided by the new distortion, not by the previous one.",
    "Divide by the distortion of the iteration before.",
)
class ChangeOverNewDistortion(Variation):
    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        if before and now:
            return abs(now - before) / now
        return super().change(before, now)


@mistake(
    "previous-distortion-starts-at-one",
    "stopping",
    "The first distortion is compared with a made-up 1, so a run can stop after one iteration.",
    "There is nothing to compare with until the second iteration.",
)
class PreviousDistortionStartsAtOne(Variation):
    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        return super().change(Fraction(1) if before is None else before, now)


@mistake(
    "threshold-ignored",
    "stopping",
    "The run goes on until nothing changes, whatever the threshold.",
    "Stop as soon as the relative change is below the threshold.",
)
class ThresholdIgnored(Variation):
    def change(self, before: Fraction | None, now: Fraction) -> Fraction | None:
        return Fraction(0) if before == now else None


@mistake(
    "extra-assignment",
    "output",
    "The points are assigned once more after the last update.",
    "Print the labels that the last means were taken from.",
)
class ExtraAssignment(Variation):
    def printed(self, trace: KMeansTrace) -> Printed:
        labels, _ = self.nearest(trace.end.placement)
        return super().printed(trace)._replace(labels=labels[:, None].astype(float))


@mistake(
    "last-distortion-missing",
    "output",
    "The last iteration's distortion is left out.",
    "Record the distortion before you test whether to stop.",
)
class LastDistortionMissing(Variation):
    def printed(self, trace: KMeansTrace) -> Printed:
        right = super().printed(trace)
        return right._replace(distortions=right.distortions[:-1])


@mistake("labels-from-one", "output", "Clusters are numbered from 1.", "Number them from 0.")
class LabelsFromOne(Variation):
    def printed(self, trace: KMeansTrace) -> Printed:
        right = super().printed(trace)
        return right._replace(labels=right.labels + 1)
