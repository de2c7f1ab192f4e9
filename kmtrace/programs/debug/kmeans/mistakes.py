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
    "The new centroids are never used, so the old ones stay for ever.",
    "Store what the update gives in the variable that the next assignment reads.",
)
NEVER_ASSIGNED_AGAIN = Mistake(
    "never-assigned-again",
    "loop",
    "The points keep their first clusters, however the centroids move.",
    "Assign every point again inside the loop, and keep the result.",
)
STOPS_AT_ONCE = Mistake(
    "old-centroids-aliased",
    "loop",
    "The test for stopping passes at once, as it does when the old and the new are one object.",
    "Keep a copy of the old values: old = new.copy(), or copy.deepcopy for lists of lists.",
)
OVER_ALL_CENTROIDS = Mistake(
    "objective-over-all-centroids",
    "distortion",
    "The objective adds up each point's distances to all the centroids.",
    "Count only the distance to the point's own centroid.",
)


class Measuring(Variation):
    """Each point goes to the centroid with the least of some measure."""

    def measure(self, gaps: Floats) -> Floats:
        """n × k, from the n × k × d differences between points and centroids."""
        return np.asarray(np.linalg.norm(gaps, axis=2))

    def chosen(self, table: Floats) -> Ints:
        return np.asarray(table.argmin(axis=1))

    def nearest_of_finite(self, placement: Placement) -> Nearest:
        return self.chosen(self.measure(self.points.values[:, None] - placement.values)), ()


@mistake(
    "sum-squared",
    "assignment",
    "The differences are added up and then squared, so they cancel one another.",
    "Square each difference first: sum((a - b) ** 2), not sum(a - b) ** 2.",
)
class SumSquared(Measuring):
    def measure(self, gaps: Floats) -> Floats:
        return np.asarray(gaps.sum(axis=2) ** 2)


@mistake(
    "column-left-out",
    "assignment",
    "The distance leaves out one of the coordinates.",
    "Add up the squared differences over every column.",
    [{"columns": slice(-1)}, {"columns": slice(1, None)}],
)
class ColumnLeftOut(Measuring):
    columns: slice

    def measure(self, gaps: Floats) -> Floats:
        return super().measure(gaps[:, :, self.columns])


@mistake(
    "cosine-distance",
    "assignment",
    "Points are assigned by the angle between them, not by Euclidean distance.",
    "Add up the squared differences.",
)
class ByAngle(Measuring):
    def measure(self, gaps: Floats) -> Floats:
        centroids = self.points.values[0] - gaps[0]
        return np.asarray(-self.points.values @ centroids.T / np.linalg.norm(centroids, axis=1))


@mistake(
    "farthest-centroid",
    "assignment",
    "Each point goes to the centroid that is farthest from it.",
    "Take the least distance: argmin, or <.",
)
class Farthest(Measuring):
    def chosen(self, table: Floats) -> Ints:
        return super().chosen(-table)


@mistake(
    "finite-minimum",
    "assignment",
    "The search for the least distance starts at a finite number, and misses any that is larger.",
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
    "The least distance so far is carried from one point to the next.",
    "Start the search afresh for each point.",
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
    "A centroid moves each time that it gets a point, so later points meet other centroids.",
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
        """k × d and k × 1."""
        is_member = np.arange(len(step.centroids))[:, None] == step.labels
        return is_member @ self.points.values, is_member.sum(axis=1, keepdims=True)

    def moved(self, step: Assign) -> Placement:
        sums, counts = self.totals(step)
        return Placement.at(sums / np.where(counts, counts, np.nan))


@mistake(
    "sums-not-reset",
    "mean",
    "The sums, the counts or the lists of members still hold those of earlier iterations.",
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
    "The points are added to the old centroid, which so counts towards its own mean.",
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
    "A cluster's sum is divided by something other than its number of points.",
    "Count the members of that cluster, starting from 0.",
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
    "One mean is taken over all the coordinates together.",
    "Take a mean of each column: axis=0.",
)
class OverAllCoordinates(Averaging):
    def totals(self, step: Assign) -> tuple[Floats, Floats]:
        sums, counts = super().totals(step)
        return np.broadcast_to(sums.mean(axis=1, keepdims=True), sums.shape), counts


@mistake(
    "duplicates-skipped",
    "mean",
    "Equal points count only once, as they do in a set or among the keys of a dict.",
    "Keep the points in a list, or go by their indices.",
)
class DuplicatesSkipped(Averaging):
    def totals(self, step: Assign) -> tuple[Floats, Floats]:
        points, rows = np.unique(self.points.values, axis=0, return_index=True)
        is_member = np.arange(len(step.centroids))[:, None] == step.labels[rows]
        return is_member @ points, is_member.sum(axis=1, keepdims=True)


@mistake(
    "last-point-left-out",
    "mean",
    "The last point counts towards no centroid.",
    "Look at the range of the loop over the points.",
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
    "A centroid moves to the median of its points.",
    "k-means takes the mean.",
)
class MedianForMean(Variation):
    def moved(self, step: Assign) -> Placement:
        return self.cached_rules.with_conventions(centre="median").centres(
            step.labels, step.placement
        )
