"""Distances between points: whole tables at once in doubles, or a few at a time exactly.

There is a `Measure` for each metric. metrics.py has the same distances, written plainly.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import cached_property
from math import gcd, isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmtrace.engine.blocks import blocks, distinct
from kmtrace.engine.exact import ROOT_DIGITS, Exact, square_root, typed
from kmtrace.engine.frozen import EPSILON, Floats, Ints
from kmtrace.engine.points import Points

Key = tuple[Any, ...]  # a few numbers that fix a distance exactly
Whole = NDArray[Any]  # whole numbers: doubles if no sum of products can round, and else Python's
Ratio = tuple[int, int]  # a numerator and a denominator

FEW_TERMS = 4000  # up to here subtracting is quicker than a matrix product
SHORT = 1e-3  # z-scores this near to 0 have lost too many digits to give a direction


class Measure(ABC):
    """The distances among one set of points by one metric, both in doubles and exactly.

    A distance in doubles counts in multiples of `unit`. Besides its relative rounding error, it is
    off by at most `noise`. Where that leaves a comparison open, `keys` and `exact` settle it.
    """

    is_square = False  # a distance is the square of a length, and the noise is in that length

    def __init__(self, points: Points) -> None:
        self.points, self.coordinates = points, points.values
        self.unit, self.noise = Fraction(1), 0.0
        self.keeps_order = False  # the doubles tie and differ just where the true distances do
        self.residue = 0.0  # an exact mean below this is 0: its 80-digit terms have cancelled

    @abstractmethod
    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        """Return the table of distances, in doubles, between two sets of rows of `coordinates`.

        Only Euclidean distances and given ones can be `squared`.
        """

    @abstractmethod
    def keys(self, these: Ints, those: Ints) -> tuple[list[Key], Ints]:
        """Return the distinct keys of all pairs of these rows and those, and each pair's index.

        A key is a few numbers that fix a distance exactly; `exact` turns it into that distance. The
        indices point into the list of keys, and run through the pairs row by row.
        """

    @abstractmethod
    def exact(self, key: Key, squared: bool = False) -> Fraction:
        """Return the distance that a key from `keys` stands for, in the user's units.

        A square root that is not rational has ROOT_DIGITS digits.
        """

    def paired_keys(self, ones: Ints, others: Ints) -> tuple[list[Key], Ints]:
        """Return what `keys` does, but for each row of `ones` with just its match in `others`."""
        pairs = np.column_stack([ones, others])
        return [self.keys(pair[:1], pair[1:])[0][0] for pair in pairs], np.arange(len(pairs))

    @cached_property
    def originals(self) -> Ints:
        """For each point, the id of the first point that this metric cannot tell from it."""
        # Adding 0.0 turns -0.0 into 0.0.
        return _first_indices(row.tobytes() for row in self.points.numbers + 0.0)

    def block(self, these: Ints, those: Ints) -> Floats:
        """Return the table of distances, in doubles, from the points with these ids to those."""
        return self.between(self.coordinates[these], self.coordinates[those])

    def table(self, squared: bool) -> Floats:
        """Return the n × n table of distances between all the points, in doubles.

        Each pair is measured once, so the table is exactly symmetric.
        """
        size = len(self.points)
        table = np.empty((size, size))
        for rows in blocks(size, size, large=True):
            strip = self.between(self.coordinates[rows], self.coordinates[rows.start :], squared)
            corner = np.triu(strip[:, : len(strip)], 1)
            strip[:, : len(strip)] = corner + corner.T
            table[rows, rows.start :], table[rows.start :, rows] = strip, strip.T
        return table


class OfCoordinates(Measure):
    """A metric that adds up one term for each column, and works in integers to be exact."""

    def whole(self, these: Ints, those: Ints) -> tuple[Whole, Whole, Whole, Ratio]:
        """Return two sets of points with their coordinates scaled to whole numbers.

        The result holds these rows, those rows, the columns' weights, and the fraction that a 1 in
        the rows stands for.
        """
        if self._whole_table:
            table, weights, unit = self._whole_table
            return table[these], table[those], weights, unit
        table, weights, unit = self._in_whole_numbers(np.append(these, those))
        return table[: len(these)], table[len(these) :], weights, unit

    @cached_property
    def weights(self) -> tuple[Whole, Fraction]:
        """The weight of each column's term, as the smallest whole numbers and their common unit."""
        weights = self._column_weights()
        common = gcd(*weights.numerators[0])
        return weights.numerators[0] // common, Fraction(common, weights.denominator)

    def _column_weights(self) -> Exact:
        """Return the weight of each column's term: 1 / variance for z-scores, and otherwise 1."""
        if self.points.scaling:
            return self.points.scaling.moments[1]
        return Exact.row([Fraction(1)] * self.points.dimensions)

    @abstractmethod
    def _typed(self, rows: Ints) -> Exact:
        """Return some rows exactly as typed, measured from an origin that suits the metric."""

    @cached_property
    def _whole_table(self) -> tuple[Whole, Whole, Ratio] | None:
        """All the points scaled to whole numbers, or None if that would take too long."""
        if self.points.exact_table is None:
            return None
        return self._in_whole_numbers(np.arange(len(self.points)))

    def _in_whole_numbers(self, rows: Ints) -> tuple[Whole, Whole, Ratio]:
        """Return some rows scaled to whole numbers, the columns' weights, and the rows' unit."""
        exact = self._typed(rows)
        weights = self.weights[0]
        common = gcd(*set(exact.numerators.ravel().tolist())) or 1
        table = exact.numerators // common
        largest_sum = (2 * int(np.abs(table).max()) + 1) ** 2 * weights.sum()
        dtype = float if largest_sum < 2**52 else object
        return table.astype(dtype), weights.astype(dtype), (common, exact.denominator)


class _Differences(OfCoordinates):
    """The base of Euclidean and Manhattan distance, which add up a `power` of each |x − y|.

    Where it can, it scales decimals to whole numbers, which doubles hold exactly.
    """

    power: int

    def __init__(self, points: Points) -> None:
        super().__init__(points)
        self.coordinates = points.offsets
        sizes = np.linalg.norm(self.coordinates, self.power, axis=1)
        scaling_error = points.error * points.dimensions ** (1 / self.power - 1 / 2)
        self.noise = 2 * EPSILON * float(sizes.max()) + scaling_error + 1e-155
        if points.is_exact:
            exact = points.exact(np.arange(len(points)))
            whole = exact.numerators - exact.numerators[0]
            if (largest := int(np.abs(whole).max())) < 2**52 and exact.denominator < 10**100:
                self.coordinates, self.unit = whole.astype(float), Fraction(1, exact.denominator)
                self.noise = 0.0
                self.keeps_order = (2 * largest) ** self.power * points.dimensions < 2**50

    @abstractmethod
    def _totals(self, xs: Whole, ys: Whole, weights: Whole) -> Whole:
        """Return the table of Σ weight × |x − y| ^ power, from each of the xs to each of the ys."""

    def _typed(self, rows: Ints) -> Exact:
        """Return some rows exactly as typed, measured from the first of them."""
        exact = self.points.exact(rows)
        return Exact(exact.numerators - exact.numerators[0], exact.denominator)

    def keys(self, these: Ints, those: Ints) -> tuple[list[Key], Ints]:
        """Return the distinct exact sums for all pairs, with their unit, and each pair's index."""
        xs, ys, weights, unit = self.whole(these, those)
        totals, which = distinct(self._totals(xs, ys, weights).ravel())
        return [(total, *unit) for (total,) in totals], which

    def paired_keys(self, ones: Ints, others: Ints) -> tuple[list[Key], Ints]:
        """Return the distinct exact sums for these pairs, with their unit, and each one's index."""
        xs, ys, weights, unit = self.whole(ones, others)
        totals, which = distinct(np.abs(xs - ys) ** self.power @ weights)
        return [(total, *unit) for (total,) in totals], which

    def _total(self, key: Key) -> Fraction:
        """Return the exact Σ weight × |x − y| ^ power of a key, in the user's units."""
        total, unit_numerator, unit_denominator = key
        weight = self.weights[1]
        return Fraction(
            int(total) * unit_numerator**self.power * weight.numerator,
            unit_denominator**self.power * weight.denominator,
        )


class Euclidean(_Differences):
    """Straight-line distance: the square root of the sum of squared differences."""

    power = 2

    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        """Return the table of Euclidean distances, or their squares, from these rows to those."""
        squares = squared_distances(these, those, self.keeps_order)
        return squares if squared else np.sqrt(squares, out=squares)

    def _totals(self, xs: Whole, ys: Whole, weights: Whole) -> Whole:
        """Return the table of Σ weight × (x − y)², from each of the xs to each of the ys."""
        if len(xs) * ys.size < FEW_TERMS:
            return np.asarray(np.square(xs[:, None] - ys) @ weights)
        return np.asarray((xs**2 @ weights)[:, None] + ys**2 @ weights - 2 * xs * weights @ ys.T)

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        """Return the Euclidean distance, or its square, that a key from `keys` stands for."""
        return self._total(key) if squared else square_root(self._total(key))


class Manhattan(_Differences):
    """City-block distance: the sum of absolute differences."""

    power = 1

    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        """Return the table of Manhattan distances from these rows to those."""
        return self._totals(these, those, np.ones(those.shape[1]))

    def _totals(self, xs: Whole, ys: Whole, weights: Whole) -> Whole:
        """Return the table of Σ weight × abs(x − y), from each of the xs to each of the ys."""
        if len(xs) > len(ys):
            return self._totals(ys, xs, weights).T
        return np.array([np.abs(ys - x) @ weights for x in xs])

    def _column_weights(self) -> Exact:
        """Return each column's weight: 1 / standard deviation for z-scores, and otherwise 1."""
        return Exact.row([square_root(w) for w in super()._column_weights().fractions()])

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        """Return the Manhattan distance that a key from `keys` stands for."""
        return self._total(key)


class Cosine(OfCoordinates):
    """Cosine distance, 1 − cos θ: half the squared distance between points scaled to length 1."""

    is_square = True

    def __init__(self, points: Points) -> None:
        super().__init__(points)
        table = directions(points)
        self.coordinates = unit_vectors(table)
        self.noise = 4 * (points.dimensions + 4) * EPSILON
        if points.scaling:
            self.noise += 2 * points.error / max(SHORT, np.linalg.norm(table, axis=1).min())
        elif np.abs(table).max() < 2**5 and (table % 1 == 0).all():
            self.keeps_order = bool(np.square(table).sum(axis=1).max() < 2**11)
        if self.keeps_order:
            self.coordinates, self.noise = table, 0.0

    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        """Return the table of cosine distances from these rows to those."""
        if not self.keeps_order:
            return squared_distances(these, those) / 2
        # For small whole numbers sin²θ is one division, so equal angles get equal doubles.
        dots = these @ those.T
        lengths = np.outer(np.square(these).sum(axis=1), np.square(those).sum(axis=1))
        sines = (lengths - dots**2) / lengths
        opposite = 1 + np.sqrt(dots**2 / lengths)
        return np.asarray(np.where(dots > 0, sines / opposite, opposite))

    @cached_property
    def originals(self) -> Ints:
        """For each point, the id of the first point that lies in exactly the same direction.

        Only points whose directions are nearly the same in doubles are compared exactly.
        """
        originals = super().originals
        rows = np.unique(originals)
        axis = np.cos(np.arange(self.points.dimensions))  # any line will do to sort them along
        units = self.coordinates[rows] / np.linalg.norm(self.coordinates[rows], axis=1)[:, None]
        projections = units @ axis / np.linalg.norm(axis)
        order = projections.argsort()
        close = np.flatnonzero(np.diff(projections[order]) <= 2 * self.noise + 1e-12)
        candidates = np.unique(rows[order[[close, close + 1]]])
        if candidates.size:
            whole = self._typed(candidates).numerators
            lowest_terms = whole // np.gcd.reduce(whole, axis=1, keepdims=True, initial=0)
            originals[candidates] = candidates[_first_indices(map(tuple, lowest_terms.tolist()))]
        return originals[originals]

    def _typed(self, rows: Ints) -> Exact:
        """Return some rows exactly as typed, less the columns' means if they are standardized."""
        exact, scaling = self.points.exact(rows), self.points.scaling
        return exact.minus(scaling.moments[0]) if scaling else exact

    def keys(self, these: Ints, those: Ints) -> tuple[list[Key], Ints]:
        """Return the distinct (x·y, |x|², |y|²) of all pairs, and each pair's index among them."""
        xs, ys, weights, _ = self.whole(these, those)
        lengths = np.repeat(xs**2 @ weights, len(ys)), np.tile(ys**2 @ weights, len(xs))
        return distinct((xs * weights @ ys.T).ravel(), *lengths)

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        """Return the cosine distance, to 80 digits, for a key of (x·y, |x|², |y|²)."""
        dot, one, other = map(int, key)
        lengths = one * other
        scale = 10**ROOT_DIGITS
        root = isqrt(lengths * scale**2)
        if dot <= 0:
            return Fraction(root - dot * scale, root)
        # As sin²θ / (1 + cos θ), so that nothing cancels.
        return Fraction((lengths - dot**2) * scale, lengths * scale + dot * root)


def directions(points: Points) -> Floats:
    """Return the points' values, accurate enough to take each one's direction from the origin.

    Z-scores near to 0 have lost digits, so they are worked out again from the numbers as typed.
    """
    if not points.scaling:
        return points.values
    values = points.values.copy()
    for row in np.flatnonzero(np.linalg.norm(values, axis=1) < SHORT).tolist():
        values[row] = points.point(row)
    return values


def unit_vectors(table: Floats) -> Floats:
    """Return each row scaled to length 1."""
    scaled = table / np.abs(table).max(axis=1, keepdims=True)  # so that no square underflows
    return np.asarray(scaled / np.linalg.norm(scaled, axis=1, keepdims=True))


class Given(Measure):
    """Distances that are looked up in the user's n × n table. A point's coordinate is its id."""

    def __init__(self, points: Points) -> None:
        super().__init__(points)
        self.coordinates = np.arange(len(points), dtype=float)
        self.keeps_order = True

    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        """Look up the table of distances from the points with these ids to those."""
        entries: Floats = self.points.values[np.ix_(these.astype(int), those.astype(int))]
        return entries**2 if squared else entries

    def keys(self, these: Ints, those: Ints) -> tuple[list[Key], Ints]:
        """Return the distinct entries from these rows to those, and each pair's index in them."""
        return distinct(self.points.values[these[:, None], those].ravel())

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        """Return an entry of the table, or its square, as the fraction that was typed."""
        return typed(*key) ** 2 if squared else typed(*key)


class Similarities(Given):
    """A user's table of similarities, negated so that the closest pair has the least value."""

    def __init__(self, points: Points) -> None:
        super().__init__(points)
        self.noise = 2e-9 * float(np.abs(points.values).max())  # they can cancel in a mean
        self.residue = 1e-70 * max(0.0, -float(points.values.min()))

    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        """Look up the similarities of the points with these ids to those, and negate them."""
        return -super().between(these, those)

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        """Return a similarity as the fraction that was typed, negated."""
        return -super().exact(key)


class Hamming(Measure):
    """Hamming distance: the number of columns in which two points differ.

    It is held as a count over a count, for Jaccard's sake. That is one division, so equal distances
    get equal doubles.
    """

    def __init__(self, points: Points) -> None:
        super().__init__(points)
        self.keeps_order = True

    def _ratio(self, these: Floats, those: Floats) -> tuple[Floats, Floats]:
        """Return the numerators and the denominators of the distances from these to those."""
        differing = np.array([np.count_nonzero(those != x, axis=1) for x in these], dtype=float)
        return differing, np.ones_like(differing)

    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        """Return the table of distances from these rows to those, each a count over a count."""
        return np.asarray(np.divide(*self._ratio(these, those)))

    def keys(self, these: Ints, those: Ints) -> tuple[list[Key], Ints]:
        """Return the distinct (numerator, denominator) of all pairs, and each pair's index."""
        return distinct(
            *map(np.ravel, self._ratio(self.coordinates[these], self.coordinates[those]))
        )

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        """Return the distance for a key of (numerator, denominator), as a fraction."""
        return Fraction(*map(int, key))


class Jaccard(Hamming):
    """Jaccard distance between rows of 0s and 1s: 1 − (1s in both) / (1s in either)."""

    def _ratio(self, these: Floats, those: Floats) -> tuple[Floats, Floats]:
        """Return for each pair the count of 1s in just one row, and of 1s in either (1 if none)."""
        both = these @ those.T
        either = these.sum(axis=1)[:, None] + those.sum(axis=1) - both
        return either - both, np.maximum(either, 1)


MEASURES: dict[str, type[Measure]] = {
    "euclidean": Euclidean,
    "manhattan": Manhattan,
    "cosine": Cosine,
    "hamming": Hamming,
    "jaccard": Jaccard,
}


def _first_indices(items: Iterable[Hashable]) -> Ints:
    """Return, for each item, the index of the first item that equals it."""
    firsts: dict[Hashable, int] = {}
    return np.array([firsts.setdefault(item, place) for place, item in enumerate(items)])


def squared_distances(these: Floats, those: Floats, is_exact: bool = False) -> Floats:
    """Return the table of squared Euclidean distances from each of these rows to each of those.

    One matrix product gives |x|² + |y|² − 2 x·y for all pairs. Close pairs lose digits that way, so
    they are measured again directly, unless `is_exact` promises that nothing is rounded.
    """
    if min(len(these), len(those)) == 1:  # then the plain way is quicker
        gaps = these - those
        return np.asarray(np.einsum("ij,ij->i", gaps, gaps)).reshape(len(these), len(those))
    d = these.shape[1]
    xs, ys = np.ones((len(these), d + 2)), np.ones((len(those), d + 2))
    for table, given, place in ((xs, these, d), (ys, those, d + 1)):
        centred = np.subtract(given, these[0], out=table[:, :d])
        table[:, place] = np.einsum("ij,ij->i", centred, centred)
    xs[:, :d] *= -2
    squares: Floats = xs @ ys.T
    if not is_exact:
        rows, columns = np.divmod(np.flatnonzero(squares < 2e-3 * xs[:, [d]]), len(those))
        for some in blocks(len(rows), d):
            gaps = these[rows[some]] - those[columns[some]]
            squares[rows[some], columns[some]] = np.einsum("ij,ij->i", gaps, gaps)
    return squares
