"""The mistakes that people make in DBSCAN.

Each is a subclass of the right `Rules`. The decorator gives its id, the rule that it breaks, what
the student did, and a hint.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from kmtrace.engine.frozen import Flags, Ints
from kmtrace.engine.metrics import SAME
from kmtrace.framework.any_metric import another_metric
from kmtrace.framework.catalogue import Catalogue
from kmtrace.methods.dbscan.rules import Rules
from kmtrace.methods.dbscan.steps import Start

DBSCAN: Catalogue[Rules] = Catalogue()
mistake = DBSCAN.add


@mistake(
    "radius-left-out",
    "neighbourhood",
    "You seem to have left out a neighbour whose distance is exactly the radius.",
    "Count every point whose distance is less than or equal to the radius.",
)
class RadiusLeftOut(Rules):
    def is_near(self, distance: Fraction) -> bool:
        return distance == 0 or distance < self.start.radius * (1 - SAME)


@mistake(
    "square-against-radius",
    "neighbourhood",
    "You seem to have compared the squared distance with the radius.",
    "Take the square root first, or square the radius too.",
    when=lambda start: start.space.metric == "euclidean",
)
class SquareAgainstRadius(Rules):
    def distance(self, a: int, b: int) -> Fraction:
        return super().distance(a, b) ** 2


@another_metric(DBSCAN, "neighbourhood", when=lambda start: start.space.metric is not None)
class AnotherMetric(Rules):
    metric: str

    def __init__(self, start: Start) -> None:
        super().__init__(replace(start, space=replace(start.space, metric=self.metric)))


@mistake(
    "itself-not-counted",
    "core",
    "You seem to have asked for one neighbour too many for a core point.",
    "Count the point itself as one of its neighbours. Exactly the minimum number is enough.",
)
class ItselfNotCounted(Rules):
    def are_core(self, counts: Ints) -> Flags:
        return super().are_core(counts - 1)


@mistake(
    "grows-from-border",
    "reach",
    "You seem to have let a cluster grow from a border point.",
    "Add only the neighbours of core points. A border point joins a cluster, but brings no "
    "neighbours with it.",
)
class GrowsFromBorder(Rules):
    def grows_from(self, are_core: Flags) -> Flags:
        return np.ones_like(are_core)


@mistake(
    "noise-never-revised",
    "reach",
    "You seem to have left a point as noise after a cluster reached it.",
    "When a core point has a noise point as its neighbour, change that point to a border point.",
)
class NoiseNeverRevised(Rules):
    def newly_reached(self, sources: Ints, is_open: Flags) -> Ints:
        """Return the neighbours of the sources, without the border points already called noise.

        The points are visited in order, so those are the ones before the cluster's first point.
        """
        if is_open[sources].any():  # a cluster begins
            self.first_point = sources[0]
            self.is_core = self.are_core(self.counts())
        found = super().newly_reached(sources, is_open)
        return np.asarray(found[self.is_core[found] | (found > self.first_point)])
