"""The mistakes that people make in hierarchical clustering.

Each is a subclass of `Misreading`. The decorator gives its id, the rule that it breaks, what the
student did, and a hint.
"""

from dataclasses import replace
from fractions import Fraction

from kmtrace.framework.any_metric import another_metric
from kmtrace.framework.catalogue import Catalogue
from kmtrace.methods.hierarchy.fast.rules import ExactRules
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.steps import Start


class Misreading(ExactRules):
    """The base class of the mistakes in hierarchical clustering.

    Such a mistake does the right work on another problem, or gives its heights on another scale.
    """

    is_rescaled = False  # it changes the heights, even if it reads the problem rightly

    def __init__(self, start: Start) -> None:
        super().__init__(self.misread(start))

    def misread(self, start: Start) -> Start:
        """Return the problem that the student solves in place of `start`. Here it is the same."""
        return start


LINKAGE: Catalogue[Misreading] = Catalogue()
mistake = LINKAGE.add


class AnotherLinkage(Misreading):
    """The mistake of using the linkage named by `instead`, and not the exercise's own."""

    instead: str  # the linkage that is used

    def misread(self, start: Start) -> Start:
        if (start.linkage, self.instead) == ("average", "weighted"):  # see AverageIgnoresSizes
            return super().misread(start)
        return replace(super().misread(start), linkage=self.instead)


for name, linkage in LINKAGES.items():
    mistake(
        f"{name}-linkage",
        "cluster distance",
        f"Clusters are compared by {name} linkage: their distance is {linkage.meaning}.",
        "Look again at which linkage the exercise asks for.",
        [{"instead": name}],
        when=(lambda start: not start.similarities) if linkage.squared else None,
    )(AnotherLinkage)


@mistake(
    "average-ignores-sizes",
    "cluster distance",
    "The two old distances are averaged as equals, whatever the clusters' sizes.",
    "Weight each old distance by the number of points in its cluster.",
)
class AverageIgnoresSizes(Misreading):
    def misread(self, start: Start) -> Start:
        problem = super().misread(start)
        return replace(problem, linkage="weighted") if start.linkage == "average" else problem


@mistake(
    "table-taken-for-points",
    "cluster distance",
    "Each row of the table of distances is taken for a point's coordinates.",
    "The table holds the distances already. Read them off; do not measure between its rows.",
    when=lambda start: not start.similarities,
)
class TableTakenForPoints(Misreading):
    def misread(self, start: Start) -> Start:
        return replace(super().misread(start), metric=start.metric or "euclidean")


@mistake(
    "similarity-taken-for-distance",
    "next merge",
    "The similarities are read as distances, so the least similar pair merges.",
    "A greater similarity means a closer pair.",
    when=lambda start: start.similarities,
)
class SimilarityTakenForDistance(Misreading):
    def misread(self, start: Start) -> Start:
        return replace(super().misread(start), similarities=False)


@another_metric(
    LINKAGE,
    "cluster distance",
    when=lambda start: start.metric is not None and not LINKAGES[start.linkage].squared,
)
class AnotherMetric(Misreading):
    metric: str

    def misread(self, start: Start) -> Start:
        problem = super().misread(start)
        if LINKAGES[problem.linkage].squared:  # such a linkage is only for Euclidean distance
            return problem
        return replace(problem, metric=self.metric)


@mistake(
    "height-squared",
    "cluster distance",
    "The square of the distance is given or, for Ward's linkage, the growth in the sum of squares.",
    "Some books do so. Here the height is the root: for Ward's, of twice the growth.",
    [{"halved": False}, {"halved": True}],
    when=lambda start: LINKAGES[start.linkage].squared,
)
class HeightSquared(Misreading):
    is_rescaled = True
    halved: bool  # for Ward's linkage, half the square is the growth in the sum of squares

    def height(self, a: int, b: int) -> Fraction:
        square = super().height(a, b) ** 2
        return square / 2 if self.halved and self.linkage.name == "ward" else square


@mistake(
    "one-minus",
    "cluster distance",
    "1 − x is given for x: a distance where a similarity belongs, or the other way round.",
    "Look again at which of the two the exercise works with.",
    when=lambda start: start.similarities or start.metric in ("cosine", "jaccard"),
)
class OneMinus(Misreading):
    is_rescaled = True

    def height(self, a: int, b: int) -> Fraction:
        return 1 - super().height(a, b)
