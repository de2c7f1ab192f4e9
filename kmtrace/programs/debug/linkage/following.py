"""Following a program's merges under one linkage and metric, with any choice in a tie."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.steps import Pair
from kmtrace.programs.debug.linkage.merges import Cluster, Clusters, Course, Stage
from kmtrace.programs.debug.seen import KnownPoints, rounding

MOST_WAYS = 300  # through the ties between two stages
METRICS: dict[str, Callable[[Floats], Floats]] = {
    "Euclidean": lambda gaps: np.linalg.norm(gaps, axis=2),
    "squared Euclidean": lambda gaps: (gaps**2).sum(axis=2),
    "Manhattan": lambda gaps: np.abs(gaps).sum(axis=2),
    "sum-squared": lambda gaps: np.abs(gaps.sum(axis=2)),
    "between rows": lambda gaps: _between_rows(np.linalg.norm(gaps, axis=2)),
}


def _between_rows(table: Floats) -> Floats:
    """As when a table of distances is measured again."""
    return np.asarray(np.linalg.norm(table[:, None] - table, axis=2))


class Convention(NamedTuple):
    linkage: str
    metric: str


CONVENTIONS = [
    Convention(name, metric)
    for metric in METRICS
    for name, linkage in LINKAGES.items()
    if metric in ("Euclidean", "between rows") or not linkage.squared
]


@dataclass(frozen=True, eq=False)
class Grove:
    """The clusters so far, and the table that the linkage's rule works on."""

    linkage: str
    clusters: list[Cluster]
    table: Floats

    def height(self, a: int, b: int) -> float:
        entry = float(self.table[a, b])
        return max(entry, 0) ** 0.5 if LINKAGES[self.linkage].squared else entry

    def closest(self, leeway: float = 0) -> list[Pair]:
        least = self.table.min()
        found = np.argwhere(np.triu(self.table <= least + 1e-6 * abs(least) + leeway + 1e-9))
        return [(a, b) for a, b in found.tolist()]

    def merged(self, a: int, b: int) -> "Grove":
        sizes, table = np.array(list(map(len, self.clusters))), self.table.copy()
        with np.errstate(invalid="ignore"):
            row = LINKAGES[self.linkage].rule(
                table[a], table[b], table[a, b], sizes[a], sizes[b], sizes
            )
        table[a], table[:, a], table[a, a] = row, row, np.inf
        clusters = [*self.clusters[:b], *self.clusters[b + 1 :]]
        clusters[a] = tuple(sorted(self.clusters[a] + self.clusters[b]))
        return Grove(self.linkage, clusters, np.delete(np.delete(table, b, 0), b, 1))


class Parting(NamedTuple):
    """Where a course first leaves every right one."""

    before: Grove
    stage: Stage
    what: str  # pair, height or size


class TooManyTiesError(Exception):
    pass


def parting(course: Course, rows: KnownPoints, convention: Convention) -> Parting | None:
    table = METRICS[convention.metric](rows.points[:, None] - rows.points)
    table = table**2 if LINKAGES[convention.linkage].squared else table.astype(float)
    np.fill_diagonal(table, np.inf)
    now = Grove(convention.linkage, [(row,) for row in range(len(table))], table)
    heights = np.array([stage.height or 0 for stage in course.stages])
    slack = rounding(heights) if heights.any() and (heights % 1).any() else 0

    squares = 0.0
    has_heights: bool | None = None  # the first tells; if not, they are such as similarities

    def alike(clusters: Clusters | list[Cluster]) -> list[list[int]]:
        """Where equal points are known only by their values, one may stand for another."""
        return sorted(sorted(rows.twins[row] for row in cluster) for cluster in clusters)

    for stage in course.stages:
        if stage.clusters is None:
            return Parting(now, stage, "pair")
        if len(stage.clusters) == len(now.clusters) and alike(stage.clusters) == alike(
            now.clusters
        ):
            continue
        ways = [
            w
            for w in _ways(now, len(stage.clusters), 2 * slack)
            if alike(w[0].clusters) == alike(stage.clusters)
        ]
        if not ways:
            return Parting(now, stage, "pair")
        after, height = max(ways, key=lambda way: frozenset(way[0].clusters) == stage.clusters)
        squares += height**2 / 2
        if stage.height is not None and has_heights is not False:
            is_right = _is_height(stage.height, height, squares, slack, convention)
            if has_heights is None and height:
                has_heights = is_right or stage.height == int(height)
            if has_heights and not is_right:
                return Parting(now, stage, "height")
        if stage.size is not None and stage.size != len(
            max(set(after.clusters) - set(now.clusters))
        ):
            return Parting(now, stage, "size")
        now = after
    return None


def _ways(now: Grove, size: int, leeway: float) -> list[tuple[Grove, float]]:
    """Every right way to come down to that many clusters, with the height of its last merge."""
    ways = [(now, 0.0)] if size < len(now.clusters) else []
    for _ in range(len(now.clusters) - size):
        steps = ((s.merged(*pair), s.height(*pair)) for s, _ in ways for pair in s.closest(leeway))
        ways = list(
            {frozenset(after.clusters): (after, height) for after, height in steps}.values()
        )
        if len(ways) > MOST_WAYS:
            raise TooManyTiesError
    return ways


def _is_height(
    given: float, height: float, squares: float, slack: float, convention: Convention
) -> bool:
    """Books give a height, its square or its root. For Ward's linkage they may halve the square,
    or give all the `squares` so far."""
    forms = [height, height**2]
    forms += [height**0.5] if convention.metric == "squared Euclidean" else []
    forms += [height**2 / 2, height / 2**0.5, squares] if convention.linkage == "ward" else []
    return any(abs(given - form) <= slack + 1e-7 + 1e-5 * abs(form) for form in forms)
