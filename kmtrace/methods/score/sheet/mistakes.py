"""The mistakes that people make in measuring a clustering.

`INTERNAL_MISTAKES` has those of the internal measures, such as the silhouette, which use only
distances. `EXTERNAL_MISTAKES` has those of the external measures, which compare the clusters with
known classes. Each mistake is a subclass of the right rules. The decorator gives its id, the rule
that it breaks, what the student did, and a hint.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import log, sqrt

from kmtrace.engine.frozen import Ints
from kmtrace.engine.metrics import total
from kmtrace.framework.catalogue import Catalogue
from kmtrace.methods.score.rules import ExternalMeasures, InternalMeasures, Number, Pairs

INTERNAL_MISTAKES: Catalogue[InternalMeasures] = Catalogue()
EXTERNAL_MISTAKES: Catalogue[ExternalMeasures] = Catalogue()


@INTERNAL_MISTAKES.add(
    "a-counts-itself",
    "a",
    "You seem to have counted the point itself in its mean distance a.",
    "Divide by the number of other points in its cluster.",
)
class ACountsItself(InternalMeasures):
    def a(self, row: int) -> Fraction:
        size = len(self.members[self.labels[row]])
        return super().a(row) * (size - 1) / size


@INTERNAL_MISTAKES.add(
    "b-to-nearest-point",
    "b",
    "You seem to have taken b as the distance to the nearest point of another cluster.",
    "Find the mean distance to each other cluster, and take the smallest of those means.",
)
class BToNearestPoint(InternalMeasures):
    def b(self, row: int) -> Fraction:
        return min(self.distance(row, x) for j in self.other_clusters(row) for x in self.members[j])


@INTERNAL_MISTAKES.add(
    "b-over-all-others",
    "b",
    "You seem to have taken b as the mean distance to all the points of the other clusters "
    "together.",
    "Find the mean distance to each other cluster, and take the smallest of those means.",
)
class BOverAllOthers(InternalMeasures):
    def b(self, row: int) -> Fraction:
        others = [x for j in self.other_clusters(row) for x in self.members[j]]
        return total([self.distance(row, other) for other in others]) / len(others)


@INTERNAL_MISTAKES.add(
    "distances-squared",
    "distance",
    "You seem to have used squared distances.",
    "Take the square root of each one before you find the mean.",
)
class DistancesSquared(InternalMeasures):
    def distance(self, a: int, b: int) -> Fraction:
        return super().distance(a, b) ** 2


@INTERNAL_MISTAKES.add(
    "silhouette-reversed",
    "silhouette",
    "You seem to have used a − b in the silhouette.",
    "Use b − a, so that a point that fits its cluster scores above 0.",
)
class SilhouetteReversed(InternalMeasures):
    def silhouette(self, a: Number, b: Number) -> Number:
        return super().silhouette(b, a)


@INTERNAL_MISTAKES.add(
    "silhouette-over-b",
    "silhouette",
    "You seem to have divided by b in the silhouette, even when a is larger.",
    "Divide b − a by the larger of a and b.",
)
class SilhouetteOverB(InternalMeasures):
    def silhouette(self, a: Number, b: Number) -> Number:
        return 1 - a / b


@INTERNAL_MISTAKES.add(
    "mean-of-cluster-means",
    "mean silhouette",
    "You seem to have averaged the clusters' mean silhouettes.",
    "Take the mean over all the points, so that a larger cluster counts for more.",
)
class MeanOfClusterMeans(InternalMeasures):
    def mean_silhouette(self, silhouettes: Sequence[Number]) -> Number:
        means = [sum(silhouettes[row] for row in rows) / len(rows) for rows in self.members]
        return sum(means) / len(means)


@INTERNAL_MISTAKES.add(
    "between-ignores-sizes",
    "between",
    "You seem to have left the clusters' sizes out of the sum of squares between clusters.",
    "Multiply each centroid's squared distance from the overall mean by the number of points in "
    "its cluster.",
)
class BetweenIgnoresSizes(InternalMeasures):
    def between(self, cluster: int) -> Fraction:
        return super().between(cluster) / len(self.members[cluster])


@EXTERNAL_MISTAKES.add(
    "clusters-and-classes-exchanged",
    "table",
    "You seem to have mixed up the clusters and the classes.",
    "Take one cluster at a time, and count the classes inside it.",
)
class ClustersAndClassesExchanged(ExternalMeasures):
    def __init__(self, table: Ints) -> None:
        super().__init__(table.T)


@EXTERNAL_MISTAKES.add(
    "pairs-counted-twice",
    "pairs",
    "You seem to have counted each pair twice, once in each order.",
    "Count each pair once: n points make n(n − 1)/2 pairs.",
)
class PairsCountedTwice(ExternalMeasures):
    def pairs(self) -> Pairs:
        return Pairs(*(2 * count for count in super().pairs()))


@EXTERNAL_MISTAKES.add(
    "rand-for-jaccard",
    "index",
    "You seem to have mixed up the Rand index and the Jaccard index.",
    "Count the pairs that share neither a cluster nor a class for Rand, and leave them out for "
    "Jaccard.",
)
class RandForJaccard(ExternalMeasures):
    def rand(self, pairs: Pairs) -> Number:
        return super().jaccard(pairs)

    def jaccard(self, pairs: Pairs) -> Number:
        return super().rand(pairs)


@EXTERNAL_MISTAKES.add(
    "clusters-weighted-equally",
    "weighting",
    "You seem to have averaged over the clusters without using their sizes.",
    "Multiply each cluster's purity or entropy by its share of the points, and add these up.",
)
class ClustersWeightedEqually(ExternalMeasures):
    def purity(self) -> Fraction:
        rows = [row for row in self.table if any(row)]
        return total([Fraction(max(row), sum(row)) for row in rows]) / len(rows)

    def entropy(self) -> float:
        rows = [row for row in self.table if any(row)]
        return sum(map(self.bits, rows)) / len(rows)


@EXTERNAL_MISTAKES.add(
    "another-logarithm",
    "entropy",
    "You seem to have used natural or base-10 logarithms in the entropy.",
    "Use logarithms to base 2, so that the entropy is in bits.",
    [{"factor": log(2)}, {"factor": log(2, 10)}],
)
class AnotherLogarithm(ExternalMeasures):
    factor: float  # from bits to the other unit

    def entropy(self) -> float:
        return super().entropy() * self.factor


@EXTERNAL_MISTAKES.add(
    "nmi-scaled-otherwise",
    "nmi",
    "You seem to have divided the mutual information by the geometric mean of the two entropies, "
    "or by just one of them.",
    "Some books do, but here add the two entropies, halve the sum, and divide by that.",
    [{"mean": staticmethod(mean)} for mean in (lambda x, y: sqrt(x * y), max, min)],
)
class NmiScaledOtherwise(ExternalMeasures):
    mean: Callable[[float, float], float]

    def scale(self, one: float, other: float) -> float:
        return self.mean(one, other)
