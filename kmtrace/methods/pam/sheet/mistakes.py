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
    "You seem to have added up squared distances, as in k-means.",
    "In PAM, add up the distances without squaring them.",
)
class CostSquared(Rules):
    def cost_of(self, medoids: Medoids, labels: Ints) -> Fraction:
        return total([self.distance(row, medoids[j]) ** 2 for row, j in enumerate(labels.tolist())])


@mistake(
    "cost-averaged",
    "average",
    "You seem to have divided the cost by the number of points.",
    "The cost is a total, so do not divide it.",
)
class CostAveraged(Rules):
    def cost_of(self, medoids: Medoids, labels: Ints) -> Fraction:
        return super().cost_of(medoids, labels) / len(labels)


@mistake(
    "first-swap-that-helps",
    "swap",
    "You seem to have made the first swap that lowers the cost.",
    "Try every swap, and then make the one that lowers the cost most.",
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
    "You seem to have tried swapping a medoid only with points of its own cluster.",
    "Try each medoid with every point that is not a medoid, in any cluster.",
)
class SwapWithinCluster(Rules):
    def swaps(self, medoids: Medoids) -> list[Medoids]:
        labels = self.labels(medoids).tolist()
        return [swapped(medoids, labels[row], row) for row in self.rows if row not in medoids]


@mistake(
    "build-by-row-sums",
    "build",
    "You seem to have picked each medoid by its total distance to all the points.",
    "Pick only the first one that way. For each later pick, measure every point to its nearest "
    "medoid, and choose the pick with the smallest total.",
)
class BuildByRowSums(Rules):
    def additions(self, medoids: Medoids) -> list[Medoids]:
        alone: list[Medoids] = [(row,) for row in self.rows if row not in medoids]
        return [(*medoids, *best) for best in self.cheapest(alone)]
