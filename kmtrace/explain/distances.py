"""How the distance between two points is worked out, by each metric."""

from collections.abc import Sequence
from fractions import Fraction

from kmtrace.engine.metrics import dot, hamming
from kmtrace.explain import numbers
from kmtrace.explain.formulas import (
    MOST_COORDINATES,
    Binding,
    Term,
    added,
    bars,
    equation,
    numeral,
    run,
    sign,
    square_root,
    vector,
)
from kmtrace.explain.numbers import Number

ONE = numeral("1")


def distance_working(
    metric: str, x: Sequence[Number], y: Sequence[Number], xs: list[Term], ys: list[Term]
) -> Term:
    """Return the formula for the distance between points x and y, with their numbers put in.

    `xs` and `ys` are the points' coordinates as they are written.
    """
    differences = [a - b.held() for a, b in zip(xs, ys, strict=True)]
    one, other = [Fraction(a) for a in x], [Fraction(b) for b in y]
    match metric:
        case "euclidean":
            return square_root(
                added([difference**2 for difference in differences], MOST_COORDINATES)
            )
        case "manhattan":
            return added(list(map(bars, differences)), MOST_COORDINATES)
        case "hamming":
            return added([numeral(str(int(a != b))) for a, b in zip(x, y, strict=True)])
        case "jaccard":
            both, either = dot(one, other), dot(one, other) + hamming(one, other)
            return ONE - numeral(str(both)) / int(either) if either else numeral("0")
    product = run(vector(xs).held(), sign("·"), vector(ys).held(), binding=Binding.PRODUCT)
    sides = [ONE - product / (bars(vector(xs)) * bars(vector(ys)))]
    sums = dot(one, other), dot(one, one), dot(other, other)
    if all(isinstance(a, Fraction) for a in (*x, *y)) and all(map(numbers.is_short, sums)):
        above, *squares = map(numbers.exactly, sums)
        sides.append(ONE - above / (square_root(squares[0]) * square_root(squares[1])))
    return equation(*sides)
