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
    title = "Ward's" if name == "ward" else name
    mistake(
        f"{name}-linkage",
        "cluster distance",
        f"You seem to have used {title} linkage, where the distance between two clusters is "
        f"{linkage.meaning}.",
        "Check which linkage the exercise asks for, and use its rule for the distance.",
        [{"instead": name}],
        when=(lambda start: not start.similarities) if linkage.squared else None,
        code_hint="Check which linkage the program should use, and how it computes that distance.",
        family="You seem to have used the wrong linkage for the distance between two clusters.",
    )(AnotherLinkage)


@mistake(
    "average-ignores-sizes",
    "cluster distance",
    "You seem to have averaged the two old distances without using the clusters' sizes.",
    "Multiply each old distance by the size of its cluster, add them, and divide by the total "
    "size.",
)
class AverageIgnoresSizes(Misreading):
    def misread(self, start: Start) -> Start:
        problem = super().misread(start)
        return replace(problem, linkage="weighted") if start.linkage == "average" else problem


@mistake(
    "table-taken-for-points",
    "cluster distance",
    "You seem to have used the rows of the distance table as coordinates.",
    "The table already holds the distances, so read them from it.",
    when=lambda start: not start.similarities,
    code_hint="The table already holds the distances. SciPy's linkage reads a square table as "
    "points, so give it squareform(table).",
)
class TableTakenForPoints(Misreading):
    def misread(self, start: Start) -> Start:
        return replace(super().misread(start), metric=start.metric or "euclidean")


@mistake(
    "similarity-taken-for-distance",
    "next merge",
    "You seem to have read the similarities as distances.",
    "A larger similarity means a closer pair, so merge the pair with the largest.",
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
    "You seem to have given the squared distance or, for Ward's linkage, the growth in the sum of "
    "squares.",
    "Some books do, but here take the square root. For Ward's linkage, give √(2 × the growth).",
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
    "You seem to have given a distance for a similarity, or the other way round.",
    "Each is 1 minus the other. Check which one the exercise asks for.",
    when=lambda start: start.similarities or start.metric in ("cosine", "jaccard"),
)
class OneMinus(Misreading):
    is_rescaled = True

    def height(self, a: int, b: int) -> Fraction:
        return 1 - super().height(a, b)
