"""The distance between two points, by each metric, in fractions.

A root that is not a fraction has 80 digits. For whole tables at speed, see measures.py.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm

from kmtrace.engine.exact import square_root

Point = Sequence[Fraction]

SAME = Fraction(1, 10**60)  # a relative tolerance: closer numbers differ only by a rounded root


def squared_euclidean(x: Point, y: Point) -> Fraction:
    """Return the sum of squared differences between two points."""
    return total([(a - b) ** 2 for a, b in zip(x, y, strict=True)])


def euclidean(x: Point, y: Point) -> Fraction:
    """Return the straight-line distance between two points."""
    return square_root(squared_euclidean(x, y))


def manhattan(x: Point, y: Point) -> Fraction:
    """Return the sum of absolute differences between two points."""
    return total([abs(a - b) for a, b in zip(x, y, strict=True)])


def dot(x: Point, y: Point) -> Fraction:
    return total([a * b for a, b in zip(x, y, strict=True)])


def cosine(x: Point, y: Point) -> Fraction:
    """Return the cosine distance, 1 − cos θ, where θ is the angle between x and y.

    The root is taken last, so that equal angles give equal distances.
    """
    size = square_root(dot(x, y) ** 2 / (dot(x, x) * dot(y, y)))
    return 1 - size if dot(x, y) > 0 else 1 + size


def hamming(x: Point, y: Point) -> Fraction:
    """Return the number of columns in which the points differ."""
    return Fraction(sum(a != b for a, b in zip(x, y, strict=True)))


def jaccard(x: Point, y: Point) -> Fraction:
    """Return the Jaccard distance between rows of 0s and 1s: 1 − (1s in both) / (1s in either)."""
    both = dot(x, y)
    either = both + hamming(x, y)
    return 1 - both / either if either else Fraction(0)


METRICS: dict[str, Callable[[Point, Point], Fraction]] = {
    metric.__name__: metric for metric in (euclidean, manhattan, cosine, hamming, jaccard)
}
DEFAULT_METRIC = "euclidean"


def metric_title(metric: str) -> str:
    """Return a metric's name as it is spelt in a sentence: "Euclidean", but "cosine"."""
    return metric if metric == "cosine" else metric.title()


def total(numbers: Sequence[Fraction]) -> Fraction:
    """Return the sum of some fractions.

    They are added over their common denominator, which is far quicker than one at a time.
    """
    denominator = lcm(*(number.denominator for number in numbers))
    return Fraction(sum(x.numerator * (denominator // x.denominator) for x in numbers), denominator)


def smallest(numbers: Sequence[Fraction]) -> list[int]:
    """Return the indices of the smallest number and of all that tie with it, in order."""
    least = min(numbers)
    return [place for place, number in enumerate(numbers) if number - least <= SAME * abs(least)]
