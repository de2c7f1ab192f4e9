"""The mistakes that people make in measuring a clustering.

`INSIDE` has those of the internal measures, such as the silhouette, which use only distances.
`OUTSIDE` has those of the external measures, which compare the clusters with known classes. Each
mistake is a subclass of the right rules. The decorator gives its id, the rule that it breaks, what
the student did, and a hint.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import log, sqrt

from kmtrace.engine.frozen import Ints
from kmtrace.engine.metrics import total
from kmtrace.framework.catalogue import Catalogue
from kmtrace.methods.score.rules import Inside, Number, Outside, Pairs

INSIDE: Catalogue[Inside] = Catalogue()
OUTSIDE: Catalogue[Outside] = Catalogue()


@INSIDE.add(
    "a-counts-itself",
    "a",
    "The distances within a cluster are divided by its size, which counts the point itself.",
    "Divide by the number of other points in the cluster.",
)
class ACountsItself(Inside):
    def a(self, row: int) -> Fraction:
        size = len(self.members[self.labels[row]])
        return super().a(row) * (size - 1) / size


@INSIDE.add(
    "b-to-nearest-point",
    "b",
    "b is the distance to the nearest point of another cluster.",
    "Take the mean distance to each other cluster, and then the least of those.",
)
class BToNearestPoint(Inside):
    def b(self, row: int) -> Fraction:
        return min(self.distance(row, x) for j in self.other_clusters(row) for x in self.members[j])


@INSIDE.add(
    "b-over-all-others",
    "b",
    "b is the mean distance to all the points outside the cluster.",
    "Take the mean distance to each other cluster, and then the least of those.",
)
class BOverAllOthers(Inside):
    def b(self, row: int) -> Fraction:
        others = [x for j in self.other_clusters(row) for x in self.members[j]]
        return total([self.distance(row, other) for other in others]) / len(others)


@INSIDE.add(
    "distances-squared",
    "distance",
    "Squared distances stand where the distances belong.",
    "Take each root before you take the mean.",
)
class DistancesSquared(Inside):
    def distance(self, a: int, b: int) -> Fraction:
        return super().distance(a, b) ** 2


@INSIDE.add(
    "silhouette-reversed",
    "silhouette",
    "The silhouette has a − b on top.",
    "It is b − a, so that a point that fits its cluster scores above 0.",
)
class SilhouetteReversed(Inside):
    def silhouette(self, a: Number, b: Number) -> Number:
        return super().silhouette(b, a)


@INSIDE.add(
    "silhouette-over-b",
    "silhouette",
    "The silhouette is 1 − a/b, even where a is the larger.",
    "Divide by the larger of a and b.",
)
class SilhouetteOverB(Inside):
    def silhouette(self, a: Number, b: Number) -> Number:
        return 1 - a / b


@INSIDE.add(
    "mean-of-cluster-means",
    "mean silhouette",
    "The clusters' mean silhouettes are averaged as equals, whatever their sizes.",
    "Here the mean is over all the points.",
)
class MeanOfClusterMeans(Inside):
    def mean_silhouette(self, silhouettes: Sequence[Number]) -> Number:
        means = [sum(silhouettes[row] for row in rows) / len(rows) for rows in self.members]
        return sum(means) / len(means)


@INSIDE.add(
    "between-ignores-sizes",
    "between",
    "Each cluster's squared distance from the mean of all counts once, whatever its size.",
    "Multiply it by the number of points in the cluster.",
)
class BetweenIgnoresSizes(Inside):
    def between(self, cluster: int) -> Fraction:
        return super().between(cluster) / len(self.members[cluster])


@OUTSIDE.add(
    "clusters-and-classes-exchanged",
    "table",
    "The clusters are taken for the classes, and the classes for the clusters.",
    "Go through the clusters, and look at the classes within each.",
)
class ClustersAndClassesExchanged(Outside):
    def __init__(self, table: Ints) -> None:
        super().__init__(table.T)


@OUTSIDE.add(
    "pairs-counted-twice",
    "pairs",
    "Each pair is counted twice, once in each order.",
    "n points make n(n − 1)/2 pairs.",
)
class PairsCountedTwice(Outside):
    def pairs(self) -> Pairs:
        return Pairs(*(2 * count for count in super().pairs()))


@OUTSIDE.add(
    "rand-for-jaccard",
    "index",
    "Rand and Jaccard are confused: the pairs that share neither count only in Rand.",
    "Look again at the two definitions.",
)
class RandForJaccard(Outside):
    def rand(self, pairs: Pairs) -> Number:
        return super().jaccard(pairs)

    def jaccard(self, pairs: Pairs) -> Number:
        return super().rand(pairs)


@OUTSIDE.add(
    "clusters-weighted-equally",
    "weighting",
    "The clusters' purities or entropies are averaged as equals, whatever their sizes.",
    "Weight each cluster by its share of the points.",
)
class ClustersWeightedEqually(Outside):
    def purity(self) -> Fraction:
        rows = [row for row in self.table if any(row)]
        return total([Fraction(max(row), sum(row)) for row in rows]) / len(rows)

    def entropy(self) -> float:
        rows = [row for row in self.table if any(row)]
        return sum(map(self.bits, rows)) / len(rows)


@OUTSIDE.add(
    "another-logarithm",
    "entropy",
    "The entropy uses natural logarithms, or those to base 10.",
    "Here it is in bits: use logarithms to base 2.",
    [{"factor": log(2)}, {"factor": log(2, 10)}],
)
class AnotherLogarithm(Outside):
    factor: float  # from bits to the other unit

    def entropy(self) -> float:
        return super().entropy() * self.factor


@OUTSIDE.add(
    "nmi-scaled-otherwise",
    "nmi",
    "The mutual information is divided by the geometric mean, the larger or the smaller entropy.",
    "Here it is divided by their arithmetic mean.",
    [{"mean": staticmethod(mean)} for mean in (lambda x, y: sqrt(x * y), max, min)],
)
class NmiScaledOtherwise(Outside):
    mean: Callable[[float, float], float]

    def scale(self, one: float, other: float) -> float:
        return self.mean(one, other)
