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
    "The distances within a cluster are divided by its size, which counts the point itself.",
    "Divide by the number of other points in the cluster.",
)
class ACountsItself(InternalMeasures):
    def a(self, row: int) -> Fraction:
        size = len(self.members[self.labels[row]])
        return super().a(row) * (size - 1) / size


@INTERNAL_MISTAKES.add(
    "b-to-nearest-point",
    "b",
    "b is the distance to the nearest point of another cluster.",
    "Take the mean distance to each other cluster, and then the least of those.",
)
class BToNearestPoint(InternalMeasures):
    def b(self, row: int) -> Fraction:
        return min(self.distance(row, x) for j in self.other_clusters(row) for x in self.members[j])


@INTERNAL_MISTAKES.add(
    "b-over-all-others",
    "b",
    "b is the mean distance to all the points outside the cluster.",
    "Take the mean distance to each other cluster, and then the least of those.",
)
class BOverAllOthers(InternalMeasures):
    def b(self, row: int) -> Fraction:
        others = [x for j in self.other_clusters(row) for x in self.members[j]]
        return total([self.distance(row, other) for other in others]) / len(others)


@INTERNAL_MISTAKES.add(
    "distances-squared",
    "distance",
    "Squared distances stand where the distances belong.",
    "Take each root before you take the mean.",
)
class DistancesSquared(InternalMeasures):
    def distance(self, a: int, b: int) -> Fraction:
        return super().distance(a, b) ** 2


@INTERNAL_MISTAKES.add(
    "silhouette-reversed",
    "silhouette",
    "The silhouette has a − b on top.",
    "It is b − a, so that a point that fits its cluster scores above 0.",
)
class SilhouetteReversed(InternalMeasures):
    def silhouette(self, a: Number, b: Number) -> Number:
        return super().silhouette(b, a)


@INTERNAL_MISTAKES.add(
    "silhouette-over-b",
    "silhouette",
    "The silhouette is 1 − a/b, even where a is the larger.",
    "Divide by the larger of a and b.",
)
class SilhouetteOverB(InternalMeasures):
    def silhouette(self, a: Number, b: Number) -> Number:
        return 1 - a / b


@INTERNAL_MISTAKES.add(
    "mean-of-cluster-means",
    "mean silhouette",
    "The clusters' mean silhouettes are averaged as equals, whatever their sizes.",
    "Here the mean is over all the points.",
)
class MeanOfClusterMeans(InternalMeasures):
    def mean_silhouette(self, silhouettes: Sequence[Number]) -> Number:
        means = [sum(silhouettes[row] for row in rows) / len(rows) for rows in self.members]
        return sum(means) / len(means)


@INTERNAL_MISTAKES.add(
    "between-ignores-sizes",
    "between",
    "Each cluster's squared distance from the mean of all counts once, whatever its size.",
    "Multiply it by the number of points in the cluster.",
)
class BetweenIgnoresSizes(InternalMeasures):
    def between(self, cluster: int) -> Fraction:
        return super().between(cluster) / len(self.members[cluster])


@EXTERNAL_MISTAKES.add(
    "clusters-and-classes-exchanged",
    "table",
    "The clusters are taken for the classes, and the classes for the clusters.",
    "Go through the clusters, and look at the classes within each.",
)
class ClustersAndClassesExchanged(ExternalMeasures):
    def __init__(self, table: Ints) -> None:
        super().__init__(table.T)


@EXTERNAL_MISTAKES.add(
    "pairs-counted-twice",
    "pairs",
    "Each pair is counted twice, once in each order.",
    "n points make n(n − 1)/2 pairs.",
)
class PairsCountedTwice(ExternalMeasures):
    def pairs(self) -> Pairs:
        return Pairs(*(2 * count for count in super().pairs()))


@EXTERNAL_MISTAKES.add(
    "rand-for-jaccard",
    "index",
    "Rand and Jaccard are confused: the pairs that share neither count only in Rand.",
    "Look again at the two definitions.",
)
class RandForJaccard(ExternalMeasures):
    def rand(self, pairs: Pairs) -> Number:
        return super().jaccard(pairs)

    def jaccard(self, pairs: Pairs) -> Number:
        return super().rand(pairs)


@EXTERNAL_MISTAKES.add(
    "clusters-weighted-equally",
    "weighting",
    "The clusters' purities or entropies are averaged as equals, whatever their sizes.",
    "Weight each cluster by its share of the points.",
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
    "The entropy uses natural logarithms, or those to base 10.",
    "Here it is in bits: use logarithms to base 2.",
    [{"factor": log(2)}, {"factor": log(2, 10)}],
)
class AnotherLogarithm(ExternalMeasures):
    factor: float  # from bits to the other unit

    def entropy(self) -> float:
        return super().entropy() * self.factor


@EXTERNAL_MISTAKES.add(
    "nmi-scaled-otherwise",
    "nmi",
    "The mutual information is divided by the geometric mean, the larger or the smaller entropy.",
    "Here it is divided by their arithmetic mean.",
    [{"mean": staticmethod(mean)} for mean in (lambda x, y: sqrt(x * y), max, min)],
)
class NmiScaledOtherwise(ExternalMeasures):
    mean: Callable[[float, float], float]

    def scale(self, one: float, other: float) -> float:
        return self.mean(one, other)
