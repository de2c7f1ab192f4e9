"""The tree that a student's program has built, read from whatever it returned or held."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.programs.debug.run import Pass, Where
from kmtrace.programs.debug.seen import KnownPoints, Seen

Cluster = frozenset[int]

SCIPY, BY_MEMBER = "as SciPy numbers them", "by a member"
BY_PLACE, NEW_ONE_LAST = "by place", "by place, the new one last"
TABLE, CHAIN, LOOSE, FINAL = range(4)  # the tiers of the ways to read a tree


class Node(NamedTuple):
    """What a program says of one of its clusters."""

    height: float | None = None
    size: float | None = None


@dataclass(frozen=True)
class Tree:
    """What is known of a program's merges: some of its clusters, or only their heights."""

    tier: int
    nodes: dict[Cluster, Node] = field(default_factory=dict)  # in the program's own order
    is_sure: bool = False  # its values can mean nothing else
    bad_row: Floats | None = None  # the row after `nodes`, which names no two of the clusters
    heights: tuple[float, ...] = ()


def trees_in(one: Pass, rows: KnownPoints) -> Iterator[tuple[Where, Tree]]:
    """Yield each tree that a loop's rounds, or a run's results, may describe."""
    n = len(rows.points)
    for name, value in one.rounds[-1].items():
        for path, table in value.arrays.items():
            for how, tree in _from_table(table, n, one.loop is None):
                yield (name, (path, how)), tree
        for by_index in (False, True):
            if len(nodes := _nested(value.tree, rows, by_index)) >= n // 2:
                yield (name, by_index), Tree(LOOSE, nodes)
    for where, track in one.tracks(lambda value: value.groupings(rows)).items():
        known = [labels for labels in track if labels is not None]
        if one.loop is None and 0 < known[0].max() < n - 2:
            yield where, Tree(FINAL, _clusters_in(known))
        elif known[0].max() >= n - 2 and known[-1].max() < known[0].max() - 1:
            is_chain = all(
                len({*zip(a, b, strict=True)}) == a.max() + 1 for a, b in pairwise(known)
            )
            yield where, Tree(CHAIN if is_chain else LOOSE, _clusters_in(known), is_chain)
    if one.loop is not None:
        yield from _from_each_round(one, n)


def _from_each_round(one: Pass, n: int) -> Iterator[tuple[Where, Tree]]:
    """Yield the trees of a program that keeps only each merge's height, or its pair, in turn."""
    for where, numbers in one.tracks(_numbers_in).items():
        heights = tuple(x for x in numbers[1:] if x is not None)
        if n // 2 <= len(heights) < n:
            yield where, Tree(LOOSE, heights=heights)
    for where, pairs in one.tracks(_pairs_in).items():
        table = np.array([pair for pair in pairs[1:] if pair is not None])
        yield from (((where[0], (where[1], how)), x) for how, x in _from_table(table, n, False))


def _numbers_in(value: Seen) -> dict[Hashable, float]:
    return {"height": value.tree} if isinstance(value.tree, float) else {}


def _pairs_in(value: Seen) -> dict[Hashable, Floats]:
    return {path: x for path, x in value.arrays.items() if x.shape == (2,)}


def _clusters_in(track: list[Ints]) -> dict[Cluster, Node]:
    """Return every cluster of two points or more that any of these labellings has."""
    groups = (np.flatnonzero(labels == j) for labels in track for j in range(labels.max() + 1))
    return {frozenset(group.tolist()): Node() for group in groups if len(group) > 1}


def _from_table(table: Floats, n: int, is_result: bool) -> Iterator[tuple[Hashable, Tree]]:
    """Yield each way to read a table whose rows have two ids, and perhaps a height and a size."""
    if not (table.ndim == 2 and n // 2 <= len(table) < n and 2 <= table.shape[1] <= 5):
        return
    # Each row of three may have its height first.
    for has_moved, rows in enumerate(
        [table, np.roll(table, -1, axis=1)][: 1 + (len(table.T) == 3)]
    ):
        ids = rows[:, :2]
        if not np.isfinite(rows[0]).all() or (ids[0] % 1).any():
            continue
        is_scipys = is_result and rows.shape == (n - 1, 4)
        has_new_ids = bool(ids.max() >= n or ids.min() < 0)
        for first, numbering in product((0, 1), (SCIPY, BY_MEMBER, BY_PLACE, NEW_ONE_LAST)):
            nodes, bad_row = _merges(rows, n, numbering, first)
            is_sure = is_scipys and has_new_ids and (numbering, first) == (SCIPY, 0)
            tier = TABLE if is_scipys else LOOSE
            yield (numbering, first, has_moved), Tree(tier, nodes, is_sure, bad_row)


def _merges(
    table: Floats, n: int, numbering: str, first: int
) -> tuple[dict[Cluster, Node], Floats | None]:
    """Return the clusters that a table's rows make, and the first row that makes none, if any."""
    live: dict[float, Cluster] = {row: frozenset([row]) for row in range(n)}
    nodes: dict[Cluster, Node] = {}
    for step, row in enumerate(table):
        ids = sorted((row[:2] - first).tolist())
        if numbering == BY_MEMBER:
            ids = sorted(next((c for c in live if x in live[c]), -1) for x in ids)
        if ids[0] == ids[1] or not set(ids) <= live.keys():
            return nodes, row
        merged = live[ids[0]] | live.pop(ids[1])
        if numbering in (SCIPY, NEW_ONE_LAST):
            del live[ids[0]]
            ids[0] = n + step
        live[ids[0]] = merged
        if numbering in (BY_PLACE, NEW_ONE_LAST):
            live = dict(enumerate(live.values()))
        nodes[merged] = Node(*row[2:4].tolist())
    return nodes, None


def _nested(tree: Any, rows: KnownPoints, by_index: bool) -> dict[Cluster, Node]:
    """Return the clusters in nested lists or objects, such as a history or a tree of nodes."""
    n, found = len(rows.points), dict[Cluster, Node]()

    def under(item: Any, is_outermost: bool) -> Cluster:
        if isinstance(item, dict):
            parts = [x for x in item["values"] if isinstance(x, list | dict)]
        elif not isinstance(item, list):
            return frozenset([item] if by_index and type(item) is int and 0 <= item < n else [])
        elif not by_index and not any(isinstance(x, list | dict) for x in item):
            twins = rows.members(item, False) or ()
            return frozenset(row for row in range(n) if rows.twins[row] in twins)
        else:
            has_lists = any(isinstance(x, list) for x in item) and len(item) > 2
            parts = [x for x in item if isinstance(x, list | dict) or not has_lists]
        members = [under(part, False) for part in parts]
        cluster = frozenset[int]().union(*members)
        if 1 < len(cluster) < n and not is_outermost:
            found[cluster] = Node()
        return cluster

    with suppress(RecursionError):
        under(tree, True)
    return found if any(len(cluster) > 2 for cluster in found) else {}
