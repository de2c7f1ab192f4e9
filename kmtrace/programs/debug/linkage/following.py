"""Whether right merges build a program's tree, in any order and with any choice in a tie."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.steps import Pair
from kmtrace.programs.debug.linkage.trees import Cluster, Tree
from kmtrace.programs.debug.seen import rounding

MOST_STATES = 400  # on the ways through a run's ties


def _table(points: Floats, metric: str = "euclidean", **settings: Floats) -> Floats:
    """Return the table of distances between some points, by one of SciPy's metrics."""
    from scipy.spatial.distance import cdist  # slow to load, and only a linkage needs it

    return np.asarray(cdist(points, points, metric, **settings))


# Each gives the table of distances between some points. The last two are mistakes.
METRICS: dict[str, Callable[[Floats], Floats]] = {
    "Euclidean": _table,
    "squared Euclidean": lambda x: _table(x, "sqeuclidean"),
    "Manhattan": lambda x: _table(x, "cityblock"),
    "Chebyshev": lambda x: _table(x, "chebyshev"),
    "cosine": lambda x: _table(x, "cosine"),
    "standardized": lambda x: _table(x, "seuclidean", V=x.var(axis=0)),
    "sum-squared": lambda x: np.abs((x[:, None] - x).sum(axis=2)),
    "between rows": lambda x: _table(_table(x)),
}


class Variant(NamedTuple):
    """A way to do hierarchical clustering."""

    linkage: str
    metric: str = "Euclidean"
    has_heights: bool = True  # or else they are on a scale of its own, such as similarities


@dataclass(frozen=True, eq=False)
class Forest:
    """The clusters so far, and the table that the linkage's rule works on."""

    linkage: str
    clusters: list[Cluster]
    table: Floats
    squares: float = 0  # half the sum of the squared heights so far

    def height(self, a: int, b: int) -> float:
        """Return the distance between two of the clusters, by their indices."""
        entry = float(self.table[a, b])
        return max(entry, 0) ** 0.5 if LINKAGES[self.linkage].squared else entry

    def closest(self, leeway: float = 0) -> list[Pair]:
        """Return the closest pairs, and those that are within `leeway` of being so."""
        least = self.table.min()
        rows, columns = np.nonzero(self.table <= least + 1e-6 * abs(least) + leeway + 1e-9)
        return [(a, b) for a, b in zip(rows.tolist(), columns.tolist(), strict=True) if a < b]

    def merged(self, a: int, b: int) -> "Forest":
        """Return the forest after two of its clusters have merged. a is less than b."""
        sizes, table = np.array(list(map(len, self.clusters))), self.table.copy()
        row = LINKAGES[self.linkage].rule(
            table[a], table[b], table[a, b], sizes[a], sizes[b], sizes
        )
        table[a], table[:, a], table[a, a] = row, row, np.inf
        clusters = [*self.clusters[:b], *self.clusters[b + 1 :]]
        clusters[a] |= self.clusters[b]
        kept = np.arange(len(table)) != b
        return Forest(
            self.linkage, clusters, table[kept][:, kept], self.squares + self.height(a, b) ** 2 / 2
        )


class Departure(NamedTuple):
    """Where a tree leaves the right ones, as far on as that can be put."""

    forest: Forest
    what: str  # pair, row, height or size
    pair: Pair | None = None  # whose height or size is wrong


class TooManyTiesError(Exception):
    """There are too many ways through a run's ties to try them all."""


def departure(tree: Tree, points: Floats, variant: Variant) -> Departure | None:
    """Return where a tree first differs from every right one, or None if it is right."""
    table = METRICS[variant.metric](points) ** (1 + LINKAGES[variant.linkage].squared)
    np.fill_diagonal(table, np.inf)
    heights = np.array([*tree.heights, *(node.height or 0 for node in tree.nodes.values()), 0])
    slack = rounding(heights) if (heights % 1).any() else 0
    waiting = [Forest(variant.linkage, [frozenset([row]) for row in range(len(points))], table)]
    furthest, visited = Departure(waiting[0], "pair"), set()
    while waiting:
        forest = waiting.pop()
        done = len(points) - len(forest.clusters)
        unformed = [x for x in tree.nodes if not any(x <= cluster for cluster in forest.clusters)]
        if not unformed and done >= len(tree.heights):
            return None if tree.bad_row is None else Departure(forest, "row")
        found = Departure(forest, "pair")
        for a, b in forest.closest(2 * slack):
            joined = forest.clusters[a] | forest.clusters[b]
            holders = [x for x in unformed if x & joined]
            if not tree.heights and not (holders and all(joined <= x for x in holders)):
                continue
            height, size = (
                (tree.heights[done], None) if tree.heights else tree.nodes.get(joined, (None, None))
            )
            after = forest.merged(a, b)
            if (
                height is not None
                and variant.has_heights
                and not _is_height(height, forest.height(a, b), after, slack)
            ):
                found = Departure(forest, "height", (a, b))
            elif size not in (None, len(joined)):
                found = Departure(forest, "size", (a, b))
            elif (key := frozenset(after.clusters)) not in visited:
                visited.add(key)
                waiting.append(after)
        if len(forest.clusters) <= len(furthest.forest.clusters):
            furthest = found
        if len(visited) > MOST_STATES:
            raise TooManyTiesError
    return furthest


def _is_height(given: float, height: float, after: Forest, slack: float) -> bool:
    """Return whether a number stands for a height. Books give it, its square or its root.

    For Ward's linkage they may also halve the square, or give the sum of squares so far.
    """
    forms = [height, height**2, height**0.5]
    forms += [height**2 / 2, height / 2**0.5, after.squares] if after.linkage == "ward" else []
    return any(abs(given - form) <= slack + 1e-7 + 1e-5 * abs(form) for form in forms)
