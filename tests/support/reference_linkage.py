"""Hierarchical clustering from the definitions, in fractions. It shares no code with kmtrace.

A cluster maps each of its points to its weight. Square roots have 80 digits.
"""

from decimal import Context, Decimal
from fractions import Fraction
from functools import cache
from itertools import combinations

DIGITS = Context(prec=80)
ANY_METRIC = ["single", "complete", "average", "weighted"]
COMBINATIONS = [  # each linkage, with each metric that it allows
    *((linkage, "euclidean") for linkage in [*ANY_METRIC, "centroid", "median", "ward"]),
    *((linkage, metric) for linkage in ANY_METRIC for metric in ("manhattan", "cosine")),
]


@cache
def root(x):
    return Fraction(DIGITS.sqrt(DIGITS.divide(Decimal(x.numerator), Decimal(x.denominator))))


def dot(p, q):
    return sum(x * y for x, y in zip(p, q, strict=True))


def distance(p, q, metric):
    gaps = [x - y for x, y in zip(p, q, strict=True)]
    if metric == "cosine":
        return 1 - dot(p, q) / root(dot(p, p) * dot(q, q))
    return sum(map(abs, gaps)) if metric == "manhattan" else root(dot(gaps, gaps))


def z_scores(points):
    columns = []
    for column in zip(*points, strict=True):
        gaps = [x - sum(column) / len(column) for x in column]
        deviation = root(dot(gaps, gaps) / len(gaps)) or 1
        columns.append([gap / deviation for gap in gaps])
    return list(zip(*columns, strict=True))


def between_centres(one, other, points, metric):
    if metric is None:  # |Σ uᵢxᵢ|² = −½ Σ uᵢuⱼ d(i, j)², for weights u that sum to 0
        u = one | {j: -w for j, w in other.items()}
        return root(-sum(u[i] * u[j] * points[i][j] ** 2 for i, j in combinations(u, 2)))
    d = range(len(points[0]))
    p, q = ([sum(w * points[i][x] for i, w in c.items()) for x in d] for c in (one, other))
    return distance(p, q, metric)


def between(one, other, points, linkage, metric, measure):
    if linkage in ("centroid", "median", "ward"):
        factor = Fraction(2 * len(one) * len(other), len(one) + len(other))
        apart = between_centres(one, other, points, metric)
        return apart * (root(factor) if linkage == "ward" else 1)
    pairs = {(i, j): measure(min(i, j), max(i, j)) for i in one for j in other}
    if linkage in ("single", "complete"):
        return (min if linkage == "single" else max)(pairs.values())
    return sum(one[i] * other[j] * d for (i, j), d in pairs.items())


def reference_linkage(points, linkage, metric):
    """For each merge: its height, and all the closest pairs, of which the first merges.

    With no metric, `points` is a table of distances.
    """

    @cache
    def measure(i, j):
        return distance(points[i], points[j], metric) if metric else points[i][j]

    clusters = {i: {i: Fraction(1)} for i in range(len(points))}
    merges, table = [], {}
    while len(clusters) > 1:
        for a, b in combinations(sorted(clusters), 2):
            if (a, b) not in table:
                table[a, b] = between(clusters[a], clusters[b], points, linkage, metric, measure)
        least = min(table.values())
        limit = least + Fraction(1, 10**70)
        closest = sorted(pair for pair, d in table.items() if d < limit)
        a, b = closest[0]
        joined = clusters[a] | clusters.pop(b)
        halves = linkage in ("weighted", "median")
        clusters[a] = {i: w / 2 if halves else Fraction(1, len(joined)) for i, w in joined.items()}
        table = {pair: d for pair, d in table.items() if a not in pair and b not in pair}
        merges.append((float(round(least, 60)), closest))
    return merges
