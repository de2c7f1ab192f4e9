"""DBSCAN's neighbourhoods for large tables.

In few dimensions a k-d tree lists the near pairs, if they are few enough to keep. Otherwise rows
are measured a block at a time, against those that a tree cannot rule out. Doubles decide most
pairs. Those too close to the radius to call are decided in fractions.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from kmtrace.engine.blocks import blocks
from kmtrace.engine.frozen import EPSILON, Flags, Floats, Ints
from kmtrace.methods.dbscan.rules import Rules
from kmtrace.methods.kdtree import KdTree, suits_a_tree

FEW_FOR_A_TREE = 2500  # up to this many points for each column, measuring every pair is quicker
MOST_KEPT = 200  # the neighbours are kept in memory if a point has up to this many, on average
SAMPLE = 500  # about this many points are counted to estimate that average
PATCH = 256  # how many points, near each other, are looked up in the tree together


class FastRules(Rules):
    """DBSCAN's rules for large tables: the same neighbours, found with arrays of doubles."""

    def neighbours(self, row: int) -> list[int]:
        """Return the rows within the radius of a point, including the point itself."""
        found = self._neighbour_pairs(np.array([row]), np.arange(len(self.rows)))
        return sorted(other for _, others in found for other in others.tolist())

    def counts(self) -> Ints:
        """Return how many neighbours each point has, measuring each pair only once."""
        if self._graph:
            return np.diff(self._graph[0]).astype(np.int32)
        counts = np.zeros(len(self.rows), dtype=int)
        is_left = np.ones(len(self.rows), dtype=bool)
        for these, those in self._candidates(np.arange(len(self.rows)), is_left):
            is_left[these] = False
            for ones, _ in self._neighbour_pairs(these, these):
                np.add.at(counts, ones, 1)
            for ends in self._neighbour_pairs(these, those[is_left[those]]):
                for rows in ends:
                    np.add.at(counts, rows, 1)
        return counts.astype(np.int32)

    def newly_reached(self, sources: Ints, is_open: Flags) -> Ints:
        """Return the neighbours of the `sources` among the points that are flagged as open."""
        if self._graph:
            starts, neighbours = self._graph
            ends = starts[sources + 1]
            counts = ends - starts[sources]
            totals = counts.cumsum()  # the sources' runs of neighbours are laid end to end
            near = neighbours.take(np.arange(totals[-1]) + (ends - totals).repeat(counts))
            return np.unique(near[is_open.take(near)])
        is_left = is_open.copy()
        for these, those in self._candidates(sources, is_left):
            for _, others in self._neighbour_pairs(these, those):
                is_left[others] = False
        return np.flatnonzero(is_open & ~is_left)

    @cached_property
    def pairs_to_measure(self) -> float:
        """About how many ordered pairs of points will be measured: all, or those a tree finds."""
        size = len(self.rows)
        if not self._tree:
            return size**2
        sample = np.random.default_rng(0).integers(size, size=SAMPLE)
        return size * float(self._tree.count_within(sample, self._thresholds[1]).mean())

    @cached_property
    def _tree(self) -> KdTree | None:
        """A k-d tree of all the points, if one would save time."""
        measure, size = self.start.space.measure, len(self.rows)
        is_useful = size > FEW_FOR_A_TREE * measure.points.dimensions and suits_a_tree(measure)
        return KdTree(measure, np.arange(size)) if is_useful else None

    @cached_property
    def _thresholds(self) -> tuple[float, float]:
        """The distances just under and over the radius, between which rounding leaves doubt.

        They are in the measure's units. A pair that falls between them is measured exactly.
        """
        space, eps = self.start.space, self.start.eps
        scale, error = float(space.measure.unit.denominator), space.error_bound(eps)
        return max(0, eps - error) * scale, (eps + error) * scale

    @cached_property
    def _graph(self) -> tuple[Ints, Ints] | None:
        """Where each point's neighbours start in one long array, and that array; or else None."""
        size = len(self.rows)
        if not self._tree or self.pairs_to_measure > MOST_KEPT * size:
            return None
        from scipy.sparse import coo_array, eye_array  # slow to load

        ones, others = self._tree.pairs(self._thresholds[1])
        is_near = self._are_near(self._tree, ones, others)
        half = coo_array((is_near, (ones, others)), shape=(size, size)).tocsr()
        graph = half + half.T + eye_array(size, dtype=bool, format="csr")
        return graph.indptr, graph.indices

    def _are_near(self, tree: KdTree, ones: Ints, others: Ints) -> Flags:
        """Return whether each of some rows is a neighbour of the matching one of some others."""
        measure, (low, high) = self.start.space.measure, self._thresholds
        distances = tree.between(ones, others)
        is_near = distances < low
        close = np.flatnonzero(~is_near & (distances <= high))
        for some in blocks(len(close), measure.points.dimensions):
            keys, which = measure.paired_keys(ones[close[some]], others[close[some]])
            is_near[close[some]] = np.array([self.is_near(measure.exact(k)) for k in keys])[which]
        return is_near

    def _candidates(self, rows: Ints, is_wanted: Flags) -> Iterator[tuple[Ints, Ints]]:
        """Yield some rows a block at a time, each with the wanted points that may be near it.

        The caller may clear flags of `is_wanted` between blocks.
        """
        patches, reach = [rows], self._thresholds[1]
        if self._tree:
            in_order = KdTree(self.start.space.measure, rows).rows_by_place
            patches = np.array_split(in_order, 1 + len(rows) // PATCH)
        for patch in patches:
            near = self._tree.around(patch, reach) if self._tree else np.flatnonzero(is_wanted)
            for band in blocks(len(patch), len(near) + 1, large=True):
                yield patch[band], near[is_wanted[near]]

    def _neighbour_pairs(self, these: Ints, those: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Yield the pairs from these rows and those that are neighbours, in batches.

        A batch is two arrays of equal length, with the two ends of each pair.
        """
        if not len(those):
            return
        table, low, high = self._rough_distances(these, those)
        found = np.flatnonzero(table <= high)
        is_sure = table.ravel()[found] < low
        ones, others = these[found // len(those)], those[found % len(those)]
        yield ones[is_sure], others[is_sure]
        ones, others = ones[~is_sure], others[~is_sure]
        if self._tree:  # there are few columns, so all the close calls can be made at once
            is_near = self._are_near(self._tree, ones, others)
            yield ones[is_near], others[is_near]
            return
        firsts = np.flatnonzero(np.diff(ones, prepend=-1))  # where each row's pairs begin
        for row, close in zip(ones[firsts], np.split(others, firsts[1:]), strict=False):
            near = self._confirmed_neighbours(row, close)
            yield np.full(len(near), row), near

    def _confirmed_neighbours(self, row: int, close: Ints) -> Ints:
        """Return the true neighbours of a point among rows that are close to its radius.

        They are measured more carefully in doubles first, and only then in fractions, because one
        outlier can widen the rough measurement's error until it covers very many rows.
        """
        space, eps = self.start.space, self.start.eps
        gaps = space.between(np.array([row]), close)[0] - eps
        is_near = gaps < 0
        is_unsure = np.abs(gaps) <= space.error_bound(eps)
        if is_unsure.any():
            distances, which = space.exactly(row, close[is_unsure])
            is_near[is_unsure] = np.array(list(map(self.is_near, distances)))[which]
        return np.asarray(close[is_near])

    def _rough_distances(self, these: Ints, those: Ints) -> tuple[Floats, float, float]:
        """Return rough distances from these rows to those, and two thresholds for reading them.

        A pair below the first is surely near, and one above the second surely not. Euclidean
        distances and their thresholds may come squared and scaled.
        """
        space, eps = self.start.space, self.start.eps
        low, high = max(0, eps - space.error_bound(eps)), eps + space.error_bound(eps)
        scale = float(space.measure.unit.denominator)
        if space.metric != "euclidean" or high * scale > 1e150:
            return space.between(these, those), low, high
        xs, ys, error = self._factors
        return xs[these] @ ys[those].T, (low * scale) ** 2 - error, (high * scale) ** 2 + error

    @cached_property
    def _factors(self) -> tuple[Floats, Floats, float]:
        """Two matrices whose product holds the squared distances, and a bound on its error.

        The product is |x|² − 2 x·y + |y|². They are built from the measure's coordinates, since the
        space's error bound allows for the rounding in just those.
        """
        points = self.start.space.measure.coordinates
        points = points - np.median(points, axis=0)
        squares, ones = np.square(points).sum(axis=1), np.ones(len(points))
        error = 8 * (points.shape[1] + 4) * EPSILON * float(squares.max())
        xs = np.column_stack([points, squares, ones])
        ys = np.column_stack([-2 * points, ones, squares])
        return xs, ys, error
