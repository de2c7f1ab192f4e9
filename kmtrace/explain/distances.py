"""How the distance between two points is worked out, by each metric."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain

from kmtrace.engine.metrics import dot, hamming
from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Lazy, Paragraph, Table
from kmtrace.explain.formulas import (
    MOST_COORDINATES,
    Binding,
    Term,
    added,
    bars,
    equation,
    line,
    numeral,
    run,
    sign,
    square_root,
    vector,
)
from kmtrace.explain.numbers import Ending, Number

ONE = numeral("1")
EXAMPLE = "Each distance is worked out like this one:"


def distance_working(
    metric: str, x: Sequence[Number], y: Sequence[Number], xs: Sequence[Term], ys: Sequence[Term]
) -> Term:
    """Return the formula for the distance between points x and y, with their numbers put in.

    `xs` and `ys` are the points' coordinates as they are written.
    """
    match metric:
        case "euclidean" if len(x) > 1:
            return square_root(
                added(Lazy(len(x), lambda i: (xs[i] - ys[i]) ** 2), MOST_COORDINATES)
            )
        case "euclidean" | "manhattan":  # on a line the two agree
            return added(Lazy(len(x), lambda i: bars(xs[i] - ys[i])), MOST_COORDINATES)
        case "hamming":
            return added([numeral(str(int(a != b))) for a, b in zip(x, y, strict=True)])
    one, other = [Fraction(a) for a in x], [Fraction(b) for b in y]
    if metric == "jaccard":
        both, either = dot(one, other), dot(one, other) + hamming(one, other)
        return ONE - numeral(str(both)) / int(either) if either else numeral("0")
    product = run(vector(xs).held(), sign("·"), vector(ys).held(), binding=Binding.PRODUCT)
    sides = [ONE - product / (bars(vector(xs)) * bars(vector(ys)))]
    sums = dot(one, other), dot(one, one), dot(other, other)
    if all(isinstance(a, Fraction) for a in (*x, *y)) and all(map(numbers.is_short, sums)):
        above, *squares = map(numbers.as_typed, sums)
        sides.append(ONE - above / (square_root(squares[0]) * square_root(squares[1])))
    return equation(*sides)


def distance_in_full(
    metric: str,
    x: Sequence[Number],
    y: Sequence[Number],
    xs: Sequence[Term],
    ys: Sequence[Term],
    fractions: bool,
) -> Ending:
    """Return every stage of a distance but its value, as in '= √((2 − 1)² + (5 − 2)²) = √(1 + 9)'.

    `xs` and `ys` are the points' coordinates as they are written, which may be rounded.
    """
    relation = numbers.relation([*x, *y], chain(xs, ys))
    stages: list[Term | str] = [distance_working(metric, x, y, xs, ys)]
    written = zip(xs, ys, strict=True) if 1 < len(x) <= MOST_COORDINATES else ()
    gaps = [abs(Fraction(a.text) - Fraction(b.text)) for a, b in written]
    fractions = fractions and relation == "="  # a fraction of rounded numbers would look exact
    if metric == "manhattan" and gaps:
        stages += numbers.sum_equals(gaps, fractions)
    elif metric == "euclidean" and gaps:
        is_equal, squares = numbers.sum_equals([gap**2 for gap in gaps], fractions)
        stages += is_equal, square_root(squares)
    return Ending(relation, line(*stages))


def example_distance(table: Table) -> list[Block]:
    """Return the working of the first distance in a table of distances, as a model for the rest."""
    working = table.rows[0][2].working if len(table.rows) > 1 else None
    return [Paragraph(EXAMPLE), *working()] if working else []
