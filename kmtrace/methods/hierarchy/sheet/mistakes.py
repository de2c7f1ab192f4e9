"""The mistakes that people make in hierarchical clustering."""

from dataclasses import replace
from fractions import Fraction

from kmtrace.framework.any_metric import another_metric
from kmtrace.framework.catalogue import Catalogue
from kmtrace.methods.hierarchy.fast.rules import ExactRules
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.steps import Start


class Misreading(ExactRules):
    """The right work on another problem, or with its heights on another scale."""

    is_rescaled = False

    def __init__(self, start: Start) -> None:
        super().__init__(self.problem(start))

    def problem(self, start: Start) -> Start:
        return start


LINKAGE: Catalogue[Misreading] = Catalogue()
mistake = LINKAGE.add


class AnotherLinkage(Misreading):
    instead: str

    def problem(self, start: Start) -> Start:
        if (start.linkage, self.instead) == ("average", "weighted"):  # it has a name of its own
            return super().problem(start)
        return replace(super().problem(start), linkage=self.instead)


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
class IgnoresSizes(Misreading):
    def problem(self, start: Start) -> Start:
        problem = super().problem(start)
        return replace(problem, linkage="weighted") if start.linkage == "average" else problem


@mistake(
    "table-taken-for-points",
    "cluster distance",
    "Each row of the table of distances is taken for a point's coordinates.",
    "The table holds the distances already. Read them off; do not measure between its rows.",
    when=lambda start: not start.similarities,
)
class TableForPoints(Misreading):
    def problem(self, start: Start) -> Start:
        return replace(super().problem(start), metric=start.metric or "euclidean")


@mistake(
    "similarity-taken-for-distance",
    "next merge",
    "The similarities are read as distances, so the least similar pair merges.",
    "A greater similarity means a closer pair.",
    when=lambda start: start.similarities,
)
class SimilarityForDistance(Misreading):
    def problem(self, start: Start) -> Start:
        return replace(super().problem(start), similarities=False)


@another_metric(
    LINKAGE,
    "cluster distance",
    when=lambda start: start.metric is not None and not LINKAGES[start.linkage].squared,
)
class AnotherMetric(Misreading):
    metric: str

    def problem(self, start: Start) -> Start:
        problem = super().problem(start)
        return (
            problem if LINKAGES[problem.linkage].squared else replace(problem, metric=self.metric)
        )


@mistake(
    "height-squared",
    "cluster distance",
    "The square of the distance is given or, for Ward's linkage, the growth in the sum of squares.",
    "Some books do so. Here the height is the root: for Ward's, of twice the growth.",
    [{"halved": False}, {"halved": True}],
    when=lambda start: LINKAGES[start.linkage].squared,
)
class Squared(Misreading):
    is_rescaled = True
    halved: bool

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
