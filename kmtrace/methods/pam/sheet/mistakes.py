"""The mistakes that people make in PAM.

Each is a subclass of the right `Rules`. The decorator gives its id, the rule that it breaks, what
the student did, and a hint.
"""

from dataclasses import replace
from fractions import Fraction

from kmtrace.engine.frozen import Ints
from kmtrace.engine.metrics import total
from kmtrace.engine.space import Space
from kmtrace.framework.any_metric import another_metric
from kmtrace.framework.catalogue import Catalogue
from kmtrace.methods.pam.rules import Rules, swapped
from kmtrace.methods.pam.steps import Medoids

PAM: Catalogue[Rules] = Catalogue()
mistake = PAM.add


@another_metric(PAM, "distance", when=lambda space: space.metric is not None)
class AnotherMetric(Rules):
    metric: str

    def __init__(self, space: Space) -> None:
        super().__init__(replace(space, metric=self.metric))


@mistake(
    "cost-squared",
    "cost",
    "The cost adds up squared distances, as k-means does.",
    "PAM adds up the distances themselves.",
)
class CostSquared(Rules):
    def cost_of(self, medoids: Medoids, labels: Ints) -> Fraction:
        return total([self.distance(row, medoids[j]) ** 2 for row, j in enumerate(labels.tolist())])


@mistake(
    "cost-averaged",
    "average",
    "The cost is divided by the number of points.",
    "Give the total.",
)
class CostAveraged(Rules):
    def cost_of(self, medoids: Medoids, labels: Ints) -> Fraction:
        return super().cost_of(medoids, labels) / len(labels)


@mistake(
    "first-swap-that-helps",
    "swap",
    "The first swap that lowers the cost is made, and not the best one.",
    "Try every swap before you make one.",
)
class FirstSwapThatHelps(Rules):
    def swaps(self, medoids: Medoids) -> list[Medoids]:
        cost = self.cost(medoids)
        for after_swap in super().swaps(medoids):
            if self.cost(after_swap) < cost:
                return [after_swap]
        return []


@mistake(
    "swap-within-cluster",
    "swap",
    "A medoid is only tried against the points of its own cluster.",
    "PAM tries every other point in place of every medoid.",
)
class SwapWithinCluster(Rules):
    def swaps(self, medoids: Medoids) -> list[Medoids]:
        labels = self.labels(medoids).tolist()
        return [swapped(medoids, labels[row], row) for row in self.rows if row not in medoids]


@mistake(
    "build-by-row-sums",
    "build",
    "Each pick is the point with the least total distance to all, whatever was picked before.",
    "After the first pick, a point counts only its distance to the nearest medoid.",
)
class BuildByRowSums(Rules):
    def additions(self, medoids: Medoids) -> list[Medoids]:
        alone: list[Medoids] = [(row,) for row in self.rows if row not in medoids]
        return [(*medoids, *best) for best in self.cheapest(alone)]
