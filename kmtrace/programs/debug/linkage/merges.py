"""The merges of a student's program, read from whatever it returned or held."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.programs.debug.run import Run
from kmtrace.programs.debug.seen import KnownPoints, renumbered

Cluster = tuple[int, ...]
Clusters = frozenset[Cluster]

SCIPY = "as SciPy numbers them"


class Stage(NamedTuple):
    """How things stand after one merge, or after several."""

    clusters: Clusters | None  # None where the program's row makes no sense
    height: float | None = None
    size: float | None = None
    row: Floats | None = None  # of its table of merges
    labels: Ints | None = None


@dataclass(frozen=True)
class Course:
    stages: list[Stage]
    reading: str  # how the program's values were read
    is_sure: bool = True  # they can mean nothing else, so a fault in them is the program's

    @property
    def is_table(self) -> bool:
        return self.stages[0].row is not None


def courses(run: Run, rows: KnownPoints) -> Iterator[Course]:
    """The fullest first. Those of the results come before any that were only watched."""
    n = len(rows.points)
    for value in run.results:
        for table in value.arrays.values():
            yield from _from_table(table, n)
        for part in value.parts.values():
            yield from filter(None, [_from_pairs(part, rows)])
    returned = [x for value in run.results for x in value.groupings(rows).values()]
    finals = {len(set(x.tolist())): _stage(x) for x in returned if 1 <= x.max() < n - 1}
    if len(finals) > 2:
        yield Course([finals[size] for size in sorted(finals, reverse=True)], "clusters")
    if chains := [
        c for c in map(_chain, run.tracks(lambda value: value.groupings(rows))) if len(c) > 1
    ]:
        chain = max(chains, key=len)
        last = [x for size, x in finals.items() if size <= len(chain[-1].clusters or ())][:1]
        yield Course(chain + last, "clusters")
    for table in _watched_tables(run):
        yield from (replace(course, is_sure=False) for course in _from_table(table, n))
    for size, stage in sorted(finals.items(), key=lambda item: item[0] != run.sample.k):
        yield Course([stage], "clusters", is_sure=size == run.sample.k or len(finals) == 1)


def _watched_tables(run: Run) -> Iterator[Floats]:
    """For a program that prints its merges: a table as it ended, or a pair from each pass."""
    for track in run.tracks(lambda value: value.arrays):
        if track[-1].ndim == 2:
            yield track[-1]
        elif all(x.shape == track[0].shape and x.ndim == 1 for x in track):
            yield np.array(track)


def _stage(labels: Ints) -> Stage:
    groups = (tuple(np.flatnonzero(labels == j).tolist()) for j in np.unique(labels))
    return Stage(frozenset(groups), labels=labels)


def _chain(track: list[Ints]) -> list[Stage]:
    """From all the points apart, for as long as each value is one merge on from the last."""
    chain, before = [], renumbered(range(len(track[0])))
    for labels in track:
        if (
            labels.max() == before.max() - 1
            and len(set(zip(before, labels, strict=True))) == before.max() + 1
        ):
            chain.append(_stage(before := labels))
        elif labels.max() != before.max() or not np.array_equal(labels, before):
            break
    return chain


def _from_table(table: Floats, n: int) -> Iterator[Course]:
    """Each row has two ids, which programs give in many ways, and perhaps a height and a size."""
    if not (table.ndim == 2 and n // 2 < len(table) < n and 2 <= table.shape[1] <= 5):
        return
    if (table[:, 0] % 1).any() and table.shape[1] == 3:  # the height comes first
        table = np.roll(table, -1, axis=1)
    if not np.isfinite(table[0]).all() or (table[0, :2] % 1).any():
        return
    ids = table[:, :2]
    looks_like_scipy = table.shape == (n - 1, 4) and bool(ids.max() >= n or ids.min() < 0)
    for first in (0, 1):
        for reading in (SCIPY, "by a member", "by place", "by place, the new one last"):
            name = reading + (", from 1" if first else "")
            stages = list(_stages(table, n, reading, first))
            yield Course(stages, name, is_sure=looks_like_scipy and name == SCIPY)


def _stages(table: Floats, n: int, reading: str, first: int) -> Iterator[Stage]:
    live: dict[float, Cluster] = {row: (row,) for row in range(n)}
    for step, row in enumerate(table):
        ids = sorted((row[:2] - first).tolist())
        if reading == "by a member":
            ids = sorted(next((c for c in live if x in live[c]), -1) for x in ids)
        if ids[0] == ids[1] or not set(ids) <= live.keys():
            yield Stage(None, row=row)
            return
        merged = tuple(sorted(live[ids[0]] + live.pop(ids[1])))
        if reading in (SCIPY, "by place, the new one last"):
            del live[ids[0]]
            ids[0] = n + step
        live[ids[0]] = merged
        if reading.startswith("by place"):
            live = dict(enumerate(live.values()))
        height, size = [*row[2:].tolist(), None, None][:2]
        yield Stage(frozenset(live.values()), height, size, row)


def _from_pairs(merges: list[Any], rows: KnownPoints) -> Course | None:
    """For each merge: the members of its two clusters, and perhaps its height."""
    n = len(rows.points)
    if not 2 <= len(merges) < n or len(set(rows.twins)) < n:
        return None
    if rows.grouped(merges) is not None:  # these are the clusters that it ends with
        return None
    for by_index in (False, True):
        clusters: set[Cluster] = {(row,) for row in range(n)}
        stages = []
        for merge in merges:
            items = merge["values"] if isinstance(merge, dict) else merge
            if not isinstance(items, list):
                return None
            named = (
                tuple(sorted(rows.members(x, by_index) or ()))
                for x in items
                if not isinstance(x, float)
            )
            if len(pair := [x for x in dict.fromkeys(named) if x in clusters][:2]) < 2:
                break
            clusters = clusters - set(pair) | {tuple(sorted(pair[0] + pair[1]))}
            heights = [x for x in items if isinstance(x, float)]
            stages.append(Stage(frozenset(clusters), heights[0] if len(heights) == 1 else None))
        else:
            if any(
                isinstance(x, list)
                for merge in merges[-1:]
                for x in (merge["values"] if isinstance(merge, dict) else merge)
            ):
                return Course(stages, "merges")
    return None
