"""The mistakes of k-means that `debug` looks for: those of any program, in any dimension."""

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.framework.catalogue import Catalogue, Mistake
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.rules import Nearest
from kmtrace.methods.kmeans.sheet.mistakes import KMEANS
from kmtrace.methods.kmeans.sheet.variation import Variation
from kmtrace.methods.kmeans.steps import Assign

IN_CODE: Catalogue[Variation] = KMEANS.only("manhattan-distance", "integer-means")
mistake = IN_CODE.add

# These are seen in a run as a whole, and not in any one step.
THROWN_AWAY = Mistake(
    "centroids-thrown-away",
    "loop",
    "You seem to have computed the new centroids but gone on using the old ones.",
    "Store the new centroids in the variable that the next assignment step reads.",
)
NEVER_ASSIGNED_AGAIN = Mistake(
    "never-assigned-again",
    "loop",
    "You seem to have kept the points in their first clusters.",
    "Assign every point again inside the loop, and store the result.",
)
STOPS_AT_ONCE = Mistake(
    "old-centroids-aliased",
    "loop",
    "You seem to have compared the new values with themselves, so that the loop stops at once.",
    "old = new makes no copy. Use old = new.copy(), or copy.deepcopy for lists of lists.",
)
OVER_ALL_CENTROIDS = Mistake(
    "objective-over-all-centroids",
    "distortion",
    "You seem to have added up each point's distances to all the centroids.",
    "Count only the distance to the point's own centroid.",
)


class Measuring(Variation):
    """Each point goes to the centroid with the least of some measure."""

    def measure(self, gaps: Floats) -> Floats:
        """Return an n × k table, from the n × k × d differences between points and centroids."""
        return np.asarray(np.linalg.norm(gaps, axis=2))

    def chosen(self, table: Floats) -> Ints:
        """Return each point's label, given the table of measures."""
        return np.asarray(table.argmin(axis=1))

    def nearest_of_finite(self, placement: Placement) -> Nearest:
        return self.chosen(self.measure(self.points.values[:, None] - placement.values)), ()


@mistake(
    "sum-squared",
    "assignment",
    "You seem to have added up the differences first and squared the total.",
    "Square each difference first, so that they cannot cancel: sum((a - b) ** 2), not sum(a - b) "
    "** 2.",
)
class SumSquared(Measuring):
    def measure(self, gaps: Floats) -> Floats:
        return np.asarray(gaps.sum(axis=2) ** 2)


@mistake(
    "cosine-distance",
    "assignment",
    "You seem to have assigned the points by cosine distance.",
    "Use Euclidean distance: add up the squared differences.",
)
class ByAngle(Measuring):
    def measure(self, gaps: Floats) -> Floats:
        centroids = self.points.values[0] - gaps[0]
        return np.asarray(-self.points.values @ centroids.T / np.linalg.norm(centroids, axis=1))


@mistake(
    "farthest-centroid",
    "assignment",
    "You seem to have given each point to its farthest centroid.",
    "Choose the smallest distance: use argmin, or compare with <.",
)
class Farthest(Measuring):
    def chosen(self, table: Floats) -> Ints:
        return super().chosen(-table)


@mistake(
    "finite-minimum",
    "assignment",
    "You seem to have started the search for the smallest distance at a fixed number that is too "
    "small.",
    "Start it at math.inf, or at the first distance.",
    [
        {"limit": 10**zeros - less, "power": power, "otherwise": otherwise}
        for zeros in range(2, 10)
        for less in (0, 1)
        for power in (1, 2)
        for otherwise in ("first", "last", "as before")
    ],
)
class FiniteMinimum(Measuring):
    limit: int
    power: int
    otherwise: str  # the label of a point that is beyond the limit

    def chosen(self, table: Floats) -> Ints:
        labels = super().chosen(table)
        for row in np.flatnonzero(table.min(axis=1) ** self.power >= self.limit):
            before = labels[row - 1] if row else 0
            labels[row] = {"first": 0, "last": table.shape[1] - 1}.get(self.otherwise, before)
        return labels


@mistake(
    "minimum-not-reset",
    "assignment",
    "You seem to have carried the smallest distance over from one point to the next.",
    "Set it back to math.inf for each point.",
    [{"keeps_label": True}, {"keeps_label": False}],
)
class MinimumNotReset(Measuring):
    keeps_label: bool

    def chosen(self, table: Floats) -> Ints:
        labels, least = super().chosen(table), np.inf
        for row, distances in enumerate(table):
            if distances.min() >= least:
                labels[row] = labels[row - 1] if self.keeps_label else 0
            least = min(least, distances.min())
        return labels


@mistake(
    "moved-inside-assignment",
    "assignment",
    "You seem to have moved a centroid each time that it got a point.",
    "Assign all the points first. Only then move the centroids.",
    [{"counts_start": counts, "remembers": keeps} for counts in (0, 1) for keeps in (False, True)],
)
class MovedInside(Variation):
    counts_start: int  # the old place counts as so many points
    remembers: bool  # the counts go on from one iteration to the next
    _counts: Floats | None = None

    def nearest_of_finite(self, placement: Placement) -> Nearest:
        self._centroids, labels = placement.values.copy(), []
        if self._counts is None or not self.remembers:
            self._counts = np.full(len(placement), float(self.counts_start))
        for point in self.points.values:
            labels.append(j := np.linalg.norm(self._centroids - point, axis=1).argmin())
            self._counts[j] += 1
            self._centroids[j] += (point - self._centroids[j]) / self._counts[j]
        return np.array(labels), ()

    def moved(self, step: Assign) -> Placement:
        return Placement.at(self._centroids)


class Averaging(Variation):
    """Each centroid is some sum over some count."""

    def totals(self, step: Assign) -> tuple[Floats, Floats]:
        """Return the clusters' sums, k × d, and their counts, k × 1."""
        is_member = np.arange(len(step.centroids))[:, None] == step.labels
        return is_member @ self.points.values, is_member.sum(axis=1, keepdims=True)

    def moved(self, step: Assign) -> Placement:
        sums, counts = self.totals(step)
        return Placement.at(sums / np.where(counts, counts, np.nan))


@mistake(
    "sums-not-reset",
    "mean",
    "You seem to have kept the sums, counts or lists of members from earlier iterations.",
    "Empty them at the start of each iteration.",
    [{"keeps": keeps} for keeps in ((1, 1), (1, 0), (0, 1))],
)
class NotReset(Averaging):
    keeps: tuple[int, int]  # the sums, the counts
    _before: tuple[Floats, Floats] = np.zeros(1), np.zeros(1)

    def totals(self, step: Assign) -> tuple[Floats, Floats]:
        sums, counts = super().totals(step)
        self._before = (
            sums + self.keeps[0] * self._before[0],
            counts + self.keeps[1] * self._before[1],
        )
        return self._before


@mistake(
    "old-centroid-in-sum",
    "mean",
    "You seem to have included the old centroid in the sum for the new one.",
    "Start each sum at zero.",
    [{"extra": 0}, {"extra": 1}],
)
class OldCentroidInSum(Averaging):
    extra: int

    def totals(self, step: Assign) -> tuple[Floats, Floats]:
        sums, counts = super().totals(step)
        return sums + step.centroids, counts + self.extra


@mistake(
    "wrong-count",
    "mean",
    "You seem to have divided a cluster's sum by the wrong number.",
    "Divide by the number of points in that cluster. If you count them in a loop, start at 0.",
    [{"count": count} for count in ("one more", "n", "k", "d", "1")],
)
class WrongCount(Averaging):
    count: str

    def totals(self, step: Assign) -> tuple[Floats, Floats]:
        sums, counts = super().totals(step)
        sizes = {"n": len(self.points), "k": len(sums), "d": sums.shape[1], "1": 1}
        return sums, np.full_like(counts, sizes[self.count]) if self.count in sizes else counts + 1


@mistake(
    "mean-of-all-coordinates",
    "mean",
    "You seem to have taken one mean over all the coordinates together.",
    "Take the mean of each column: in NumPy, mean(axis=0).",
)
class OverAllCoordinates(Averaging):
    def totals(self, step: Assign) -> tuple[Floats, Floats]:
        sums, counts = super().totals(step)
        return np.broadcast_to(sums.mean(axis=1, keepdims=True), sums.shape), counts


@mistake(
    "duplicates-skipped",
    "mean",
    "You seem to have counted equal points only once.",
    "A set, or the keys of a dict, drops repeats. Keep the points in a list, or use their indices.",
)
class DuplicatesSkipped(Averaging):
    def totals(self, step: Assign) -> tuple[Floats, Floats]:
        points, rows = np.unique(self.points.values, axis=0, return_index=True)
        is_member = np.arange(len(step.centroids))[:, None] == step.labels[rows]
        return is_member @ points, is_member.sum(axis=1, keepdims=True)


@mistake(
    "last-point-left-out",
    "mean",
    "You seem to have left the last point out of the means.",
    "Check where the loop over the points ends: range(n) already stops at n - 1.",
)
class LastLeftOut(Averaging):
    """To leave out the first is no mistake: it may be taken for a header."""

    def totals(self, step: Assign) -> tuple[Floats, Floats]:
        is_member = np.arange(len(step.centroids))[:, None] == step.labels
        is_member[:, -1] = False
        return is_member @ self.points.values, is_member.sum(axis=1, keepdims=True)


@mistake(
    "median-for-mean",
    "mean",
    "You seem to have moved each centroid to the median of its points.",
    "Move it to their mean.",
)
class MedianForMean(Variation):
    def moved(self, step: Assign) -> Placement:
        return self.cached_rules.with_conventions(centre="median").centres(
            step.labels, step.placement
        )
