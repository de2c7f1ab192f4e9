"""Distances between single points: all at once in doubles, or a few at a time exactly."""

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
    """The doubles are in `unit`s, and off by at most `noise` besides their relative rounding."""

    is_square = False  # a distance is the square of a length, and the noise is in that length

    def __init__(self, points: Points) -> None:
        self.points, self.coordinates = points, points.values
        self.unit, self.noise = Fraction(1), 0.0
        self.keeps_order = False  # the doubles tie and differ just where the true distances do
        self.residue = 0.0  # what is left of 0 when 80-digit terms cancel in a mean

    @abstractmethod
    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        """From each of these coordinates to each of those."""

    @abstractmethod
    def keys(self, these: Ints, those: Ints) -> tuple[list[Key], Ints]:
        """The different keys from these rows to those; and which one each pair has, row by row."""

    @abstractmethod
    def exact(self, key: Key, squared: bool = False) -> Fraction:
        """In the user's units. A square root that is not rational has ROOT_DIGITS digits."""

    @cached_property
    def originals(self) -> Ints:
        """For each point, the first one that this metric cannot tell from it."""
        return _firsts(row.tobytes() for row in self.points.numbers + 0.0)  # -0.0 + 0.0 is 0.0

    def block(self, these: Ints, those: Ints) -> Floats:
        return self.between(self.coordinates[these], self.coordinates[those])

    def table(self, squared: bool) -> Floats:
        """n × n. Each pair is measured once, so the table is exactly symmetric."""
        size = len(self.points)
        table = np.empty((size, size))
        for rows in blocks(size, size, roomy=True):
            strip = self.between(self.coordinates[rows], self.coordinates[rows.start :], squared)
            corner = np.triu(strip[:, : len(strip)], 1)
            strip[:, : len(strip)] = corner + corner.T
            table[rows, rows.start :], table[rows.start :, rows] = strip, strip.T
        return table


class OfCoordinates(Measure):
    """A metric that adds up one term for each column. Exactly, it does so in whole numbers."""

    def whole(self, these: Ints, those: Ints) -> tuple[Whole, Whole, Whole, Ratio]:
        """These rows, those rows, the columns' weights, and the unit of the rows' numbers."""
        if self._whole_table:
            table, weights, unit = self._whole_table
            return table[these], table[those], weights, unit
        table, weights, unit = self._in_whole_numbers(np.append(these, those))
        return table[: len(these)], table[len(these) :], weights, unit

    @cached_property
    def weights(self) -> tuple[Whole, Fraction]:
        """What each column's term counts for: the smallest whole numbers, and their unit."""
        weights = self._column_weights()
        common = gcd(*weights.numerators[0])
        return weights.numerators[0] // common, Fraction(common, weights.denominator)

    def _column_weights(self) -> Exact:
        if self.points.scaling:
            return self.points.scaling.moments[1]
        return Exact.row([Fraction(1)] * self.points.dimensions)

    @abstractmethod
    def _typed(self, rows: Ints) -> Exact:
        """Some rows as they were typed, measured from an origin that suits the metric."""

    @cached_property
    def _whole_table(self) -> tuple[Whole, Whole, Ratio] | None:
        if self.points.exact_table is None:
            return None
        return self._in_whole_numbers(np.arange(len(self.points)))

    def _in_whole_numbers(self, rows: Ints) -> tuple[Whole, Whole, Ratio]:
        exact, weights = self._typed(rows), self.weights[0]
        common = gcd(*set(exact.numerators.ravel().tolist())) or 1
        table = exact.numerators // common
        kind = float if (2 * int(np.abs(table).max()) + 1) ** 2 * weights.sum() < 2**52 else object
        return table.astype(kind), weights.astype(kind), (common, exact.denominator)


class _Differences(OfCoordinates):
    """For metrics built on x − y. Decimals are scaled to whole numbers, which doubles hold well."""

    power: int

    def __init__(self, points: Points) -> None:
        super().__init__(points)
        self.coordinates = points.offsets
        sizes = np.linalg.norm(self.coordinates, self.power, axis=1)
        scaling = points.error * points.dimensions ** (1 / self.power - 1 / 2)
        self.noise = 2 * EPSILON * float(sizes.max()) + scaling + 1e-155
        if points.is_exact:
            exact = points.exact(np.arange(len(points)))
            whole = exact.numerators - exact.numerators[0]
            if (reach := int(np.abs(whole).max())) < 2**52 and exact.denominator < 10**100:
                self.coordinates, self.unit = whole.astype(float), Fraction(1, exact.denominator)
                self.noise = 0.0
                self.keeps_order = (2 * reach) ** self.power * points.dimensions < 2**50

    @abstractmethod
    def _totals(self, xs: Whole, ys: Whole, weights: Whole) -> Whole:
        """Σ weight × |x − y| ^ power, from each of the xs to each of the ys."""

    def _typed(self, rows: Ints) -> Exact:
        exact = self.points.exact(rows)
        return Exact(exact.numerators - exact.numerators[0], exact.denominator)

    def keys(self, these: Ints, those: Ints) -> tuple[list[Key], Ints]:
        xs, ys, weights, unit = self.whole(these, those)
        totals, which = distinct(self._totals(xs, ys, weights).ravel())
        return [(total, *unit) for (total,) in totals], which

    def _total(self, key: Key) -> Fraction:
        (total, above, below), weight = key, self.weights[1]
        return Fraction(
            int(total) * above**self.power * weight.numerator,
            below**self.power * weight.denominator,
        )


class Euclidean(_Differences):
    power = 2

    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        squares = squared_distances(these, those, self.keeps_order)
        return squares if squared else np.sqrt(squares, out=squares)

    def _totals(self, xs: Whole, ys: Whole, weights: Whole) -> Whole:
        if len(xs) * ys.size < FEW_TERMS:
            return np.asarray(np.square(xs[:, None] - ys) @ weights)
        return np.asarray((xs**2 @ weights)[:, None] + ys**2 @ weights - 2 * xs * weights @ ys.T)

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        return self._total(key) if squared else square_root(self._total(key))


class Manhattan(_Differences):
    power = 1

    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        return self._totals(these, those, np.ones(those.shape[1]))

    def _totals(self, xs: Whole, ys: Whole, weights: Whole) -> Whole:
        if len(xs) > len(ys):
            return self._totals(ys, xs, weights).T
        return np.array([np.abs(ys - x) @ weights for x in xs])

    def _column_weights(self) -> Exact:
        return Exact.row([square_root(w) for w in super()._column_weights().fractions()])

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        return self._total(key)


class Cosine(OfCoordinates):
    """1 − cos θ, which is half the squared distance between the points scaled to length 1."""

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
        """Points in one direction count as copies. Only those that are nearly so are examined."""
        originals = super().originals
        rows = np.unique(originals)
        slope = np.cos(np.arange(self.points.dimensions))  # any line will do to sort them along
        units = self.coordinates[rows] / np.linalg.norm(self.coordinates[rows], axis=1)[:, None]
        places = units @ slope / np.linalg.norm(slope)
        order = places.argsort()
        close = np.flatnonzero(np.diff(places[order]) <= 2 * self.noise + 1e-12)
        if (suspects := np.unique(rows[order[[close, close + 1]]])).size:
            whole = self._typed(suspects).numerators
            lowest = whole // np.gcd.reduce(whole, axis=1, keepdims=True, initial=0)
            originals[suspects] = suspects[_firsts(map(tuple, lowest.tolist()))]
        return originals[originals]

    def _typed(self, rows: Ints) -> Exact:
        exact, scaling = self.points.exact(rows), self.points.scaling
        return exact.minus(scaling.moments[0]) if scaling else exact

    def keys(self, these: Ints, those: Ints) -> tuple[list[Key], Ints]:
        xs, ys, weights, _ = self.whole(these, those)
        lengths = np.repeat(xs**2 @ weights, len(ys)), np.tile(ys**2 @ weights, len(xs))
        return distinct((xs * weights @ ys.T).ravel(), *lengths)

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        dot, one, other = map(int, key)
        lengths, scale = one * other, 10**ROOT_DIGITS
        root = isqrt(lengths * scale**2)
        if dot <= 0:
            return Fraction(root - dot * scale, root)
        # As sin²θ / (1 + cos θ), so that nothing cancels.
        return Fraction((lengths - dot**2) * scale, lengths * scale + dot * root)


def directions(points: Points) -> Floats:
    """The points' values, with z-scores near to 0 worked out again from the numbers as typed."""
    if not points.scaling:
        return points.values
    values = points.values.copy()
    for row in np.flatnonzero(np.linalg.norm(values, axis=1) < SHORT).tolist():
        values[row] = points.point(row)
    return values


def unit_vectors(table: Floats) -> Floats:
    scaled = table / np.abs(table).max(axis=1, keepdims=True)  # so that no square underflows
    return np.asarray(scaled / np.linalg.norm(scaled, axis=1, keepdims=True))


class Given(Measure):
    """The points' values are a table of distances already. A point's 'coordinate' is its id."""

    def __init__(self, points: Points) -> None:
        super().__init__(points)
        self.coordinates = np.arange(len(points), dtype=float)
        self.keeps_order = True

    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        entries: Floats = self.points.values[np.ix_(these.astype(int), those.astype(int))]
        return entries**2 if squared else entries

    def keys(self, these: Ints, those: Ints) -> tuple[list[Key], Ints]:
        return distinct(self.points.values[these[:, None], those].ravel())

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        return typed(*key) ** 2 if squared else typed(*key)


class Similarities(Given):
    """They are held with their signs changed, so that the least is the closest pair's."""

    def __init__(self, points: Points) -> None:
        super().__init__(points)
        self.noise = 2e-9 * float(np.abs(points.values).max())  # they can cancel in a mean
        self.residue = 1e-70 * max(0.0, -float(points.values.min()))

    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        return -super().between(these, those)

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        return -super().exact(key)


class Hamming(Measure):
    """A count over a count, which is one division: equal distances get equal doubles."""

    def __init__(self, points: Points) -> None:
        super().__init__(points)
        self.keeps_order = True

    def _ratio(self, these: Floats, those: Floats) -> tuple[Floats, Floats]:
        differing = np.array([np.count_nonzero(those != x, axis=1) for x in these], dtype=float)
        return differing, np.ones_like(differing)

    def between(self, these: Floats, those: Floats, squared: bool = False) -> Floats:
        return np.asarray(np.divide(*self._ratio(these, those)))

    def keys(self, these: Ints, those: Ints) -> tuple[list[Key], Ints]:
        return distinct(
            *map(np.ravel, self._ratio(self.coordinates[these], self.coordinates[those]))
        )

    def exact(self, key: Key, squared: bool = False) -> Fraction:
        return Fraction(*map(int, key))


class Jaccard(Hamming):
    def _ratio(self, these: Floats, those: Floats) -> tuple[Floats, Floats]:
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


def _firsts(items: Iterable[Hashable]) -> Ints:
    """For each item, the place of the first that equals it."""
    firsts: dict[Hashable, int] = {}
    return np.array([firsts.setdefault(item, place) for place, item in enumerate(items)])


def squared_distances(these: Floats, those: Floats, is_exact: bool = False) -> Floats:
    """|x|² + |y|² − 2 x·y in one matrix product. Pairs that this cancels away are done again."""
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
