"""k-means under every metric, centre and rule for empty clusters. It shares no code with kmtrace.

Points and centroids are tuples of fractions, in the data's own units. Distances have 80 digits,
and two that agree in 50 places are tied.
"""

from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache
from statistics import mean, median

from reference_kmeans import variances
from reference_linkage import DIGITS, dot, root

CLOSE = Fraction(1, 10**50)


class RefusedError(Exception):
    """The run has no meaning."""


def decimal(x):
    return DIGITS.divide(Decimal(x.numerator), Decimal(x.denominator))


def least(values):
    """The ids of the least value and its equals."""
    limit = min(values) + CLOSE
    return [i for i, value in enumerate(values) if value < limit]


def greatest(values):
    return least([-value for value in values])


class Reference:
    def __init__(self, points, metric, centre="mean", empty="repair", standardize=False):
        self.points, self.metric, self.centre, self.empty = points, metric, centre, empty
        self.scales = [(0, 1)] * len(points[0])
        if standardize:
            means = map(mean, zip(*points, strict=True))
            self.scales = list(zip(means, map(root, variances(points)), strict=True))
        self.scaled, self.distance = cache(self.scaled), cache(self.distance)

    def scaled(self, p):
        """A constant column becomes 0."""
        return [
            decimal(Fraction(x - m) / (s or 1)) for x, (m, s) in zip(p, self.scales, strict=True)
        ]

    def shown(self, centroids):
        return [[float(x) for x in self.scaled(c)] for c in centroids]

    def distance(self, p, q):
        p, q = self.scaled(p), self.scaled(q)
        with localcontext(DIGITS):
            gaps = [x - y for x, y in zip(p, q, strict=True)]
            if self.metric == "euclidean":
                return Fraction(dot(gaps, gaps).sqrt())
            if self.metric == "manhattan":
                return Fraction(sum(map(abs, gaps)))
            if not any(p) or not any(q):
                raise RefusedError
            return Fraction(round(1 - dot(p, q) / (dot(p, p) * dot(q, q)).sqrt(), 70))

    def distinct(self):
        """How many points, or directions, differ."""
        places = list(dict.fromkeys(self.points))
        return len({least([self.distance(p, q) for q in places])[0] for p in places})

    def to_nearest(self, rows):
        return [min(self.distance(p, self.points[row]) for row in rows) for p in self.points]

    def members(self, labels, j):
        return [p for p, label in zip(self.points, labels, strict=True) if label == j]

    def centre_of(self, members):
        if self.centre == "medoid":
            copies = Counter(members)
            totals = [sum(n * self.distance(p, q) for q, n in copies.items()) for p in copies]
            return list(copies)[least(totals)[0]]
        return tuple(map(mean if self.centre == "mean" else median, zip(*members, strict=True)))

    def assign(self, centroids, events):
        """The labels, after any repairs to the centroids."""
        while True:
            table = [[self.distance(p, c) for c in centroids] for p in self.points]
            nearest = list(map(least, table))
            labels = [tied[0] for tied in nearest]
            ties = [(i, tuple(tied)) for i, tied in enumerate(nearest) if len(tied) > 1]
            events.append(("assign", labels, ties))
            orphans = [j for j in range(len(centroids)) if j not in labels]
            if not orphans or self.empty == "keep":
                return labels
            farthest = greatest([min(row) for row in table])
            centroids[orphans[0]] = self.points[farthest[0]]
            events.append(("orphan", orphans[0], farthest))

    def run(self, centroids=None, labels=None, start=None, threshold=None):
        """Every event of the run."""
        if labels:
            labels = list(map(sorted(set(labels)).index, labels))
            centroids = [self.centre_of(self.members(labels, j)) for j in range(max(labels) + 1)]
        centroids = [self.points[row] for row in start] if start else list(centroids)
        if self.empty == "repair" and self.distinct() < len(centroids):
            raise RefusedError
        power = 2 if (self.metric, self.centre) == ("euclidean", "mean") else 1
        events, states, distortion = [("start", self.shown(centroids))], [], None
        while True:
            old_labels, labels = labels, self.assign(centroids, events)
            for j in set(labels):
                centroids[j] = self.centre_of(self.members(labels, j))
            own = map(self.distance, self.points, [centroids[j] for j in labels])
            old, distortion = distortion, sum(d**power for d in own)

            state = labels, list(centroids)
            stopped = converged(labels == old_labels, old, distortion, threshold)
            if not stopped and state in states[:-1]:
                stopped = "cycle"
            events.append(("update", self.shown(centroids), float(distortion), stopped))
            if stopped:
                return events
            states.append(state)


def converged(same_labels, old, new, threshold):
    if threshold is None:
        return "labels-unchanged" if same_labels else None
    if old is not None and abs(new - old) < max(CLOSE, threshold * old - CLOSE):
        return "below-threshold" if threshold else "distortion-repeated"
    return None
