"""The distance table and the membership after any merge, and how each entry arose."""

from bisect import bisect
from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmtrace.explain import numbers
from kmtrace.explain.document import (
    Cell,
    Group,
    Groups,
    Highlight,
    Lazy,
    Row,
    Table,
    lazy_row,
)
from kmtrace.explain.numbers import Ending, Number
from kmtrace.explain.story import Notation, listed_names
from kmtrace.methods.hierarchy.fast.closest import FEW_POINTS
from kmtrace.methods.hierarchy.fast.rules import ExactRules
from kmtrace.methods.hierarchy.fast.table import Change, DistanceTable
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.rules import pair_of
from kmtrace.methods.hierarchy.steps import HierarchyTrace
from kmtrace.methods.hierarchy.story.working import entry_working

LONGEST_LABEL = 16
MOST_ALONE = 12
MOST_LEAVES = 30  # of a dendrogram


class HierarchyBoard:
    """A small problem has its rules at every step. A large one has one table of doubles, which
    is wound forward or back to the step that is asked about."""

    def __init__(self, trace: HierarchyTrace, notation: Notation) -> None:
        self.trace, self.start, self.notation = trace, trace.start, notation
        self.points, self.linkage = trace.start.points, LINKAGES[trace.start.linkage]
        is_table = trace.start.metric is None
        self.names = notation.row_names(self.points.names, len(trace))
        self.listed = listed_names(self.points, self.names)
        self.short_names = notation.row_names(
            (is_table and self.points.columns) or self.names, len(trace)
        )
        self.noun, self.letter = (
            ("similarity", "s") if self.start.similarities else ("distance", "d")
        )
        self.closest = "most similar" if self.start.similarities else "closest"
        self.has_centres = self.linkage.squared and not is_table
        self.is_exact = len(trace) <= FEW_POINTS and self.points.raw is None
        self.clusters, self.forest = lru_cache(4)(trace.clusters), trace.forest()
        self._changes: list[Change] = []

    @cached_property
    def _rules(self) -> list[ExactRules]:
        first, pairs = ExactRules(self.start), (merge.pair for merge in self.trace.merges)
        return list(accumulate(pairs, lambda rules, pair: rules.merged(*pair), initial=first))

    @cached_property
    def _table(self) -> tuple[DistanceTable, float]:
        """With how many of its units make one of the user's."""
        measure = self.start.measure()
        scale = float(measure.unit.denominator) ** (1 + self.linkage.squared)
        return DistanceTable(measure, self.linkage), scale

    def entry(self, step: int, one: int, other: int) -> Number:
        """The distance between two clusters after a step, or their similarity; the square of the
        distance, if the linkage squares."""
        if self.is_exact:
            return self.start.sign * self._rules[step].entries[pair_of(one, other)]
        table, scale = self._table
        while len(self._changes) > step:
            table.undo(self._changes.pop())
        for index in range(len(self._changes), step):
            self._changes.append(table.merge(*self.trace.merges[index].pair))
        return self.start.sign * float(table.entries[one, other]) / scale

    def written(self, entry: Number, digits: int = numbers.PLACES) -> Ending:
        """An entry as a height: '105.8', '25/3 ≈ 8.3333', '√13 ≈ 3.6056'."""
        spelt = numbers.root if self.linkage.squared else numbers.distance
        return spelt(entry, self.notation.fractions, digits)

    @cached_property
    def _steps_of(self) -> dict[int, list[int]]:
        """For each cluster id, the steps at which it grew."""
        steps: dict[int, list[int]] = {cluster: [0] for cluster in range(len(self.trace))}
        for step, merge in enumerate(self.trace.merges, 1):
            steps[merge.pair[0]].append(step)
        return steps

    def made_at(self, step: int, cluster: int) -> int:
        """The step that made a cluster as it stands after this one; 0 for a single point."""
        steps = self._steps_of[cluster]
        return steps[bisect(steps, step) - 1]

    @cached_property
    def cut(self) -> int:
        """The number of clusters that was asked for; or else, of those that the tree shows, the
        one that lasts over the most height."""
        last = reversed(self.trace.merges[-MOST_LEAVES:])
        gaps = [self.start.sign * (above.height - below.height) for above, below in pairwise(last)]
        return self.trace.cut or (2 + gaps.index(max(gaps)) if gaps else 1)

    def colour(self, step: int, cluster: int) -> int:
        return self.colours[self._node(step, cluster)]

    def _node(self, step: int, cluster: int) -> int:
        made = self.made_at(step, cluster)
        return len(self.trace) + made - 1 if made else cluster

    @cached_property
    def colours(self) -> list[int]:
        """By node. In a merge the larger side keeps its colour, and those of the cut come first."""
        size = len(self.trace)
        origins, sizes, absorbed = list(range(size)), [1] * size, []
        for sides in self.forest.children:
            larger, smaller = sorted(sides, key=sizes.__getitem__, reverse=True)
            origins.append(origins[larger])
            sizes.append(sizes[larger] + sizes[smaller])
            absorbed.append(origins[smaller])
        step = size - self.cut
        in_cut = [origins[self._node(step, cluster)] for cluster in self.trace.clusters(step)]
        ranks = {origin: i for i, origin in enumerate([*in_cut, *reversed(absorbed[:step])])}
        return [ranks[origin] for origin in origins]

    @cached_property
    def _centres(self) -> list[NDArray[Any]]:
        """By node: the points, and then the cluster that each merge made."""
        rows = range(len(self.trace))
        exact = (np.array(self.points.point(row)) for row in rows)
        centres = list(exact if len(rows) <= FEW_POINTS else self.points.values)
        sizes = [1] * len(rows)
        for a, b in self.forest.children:
            centres.append(self.linkage.centre(centres[a], centres[b], sizes[a], sizes[b]))
            sizes.append(sizes[a] + sizes[b])
        return centres

    @cached_property
    def centre_digits(self) -> int:
        return numbers.places_among(self.points.values)

    def place(self, step: int, cluster: int) -> numbers.Ending:
        centre = self.centre(step, cluster)
        return numbers.vector_equals(centre, self.notation.fractions, self.centre_digits)

    def centre(self, step: int, cluster: int) -> list[Number]:
        centre = self._centres[self._node(step, cluster)]
        return list(centre if self.is_exact else centre.astype(float))

    def label(self, members: Sequence[int]) -> str:
        """'MA+MI', or 'MA+4 more' where that would be long."""
        text = "+".join(self.short_names[row] for row in members[:LONGEST_LABEL])
        if len(members) == 1 or len(text) <= LONGEST_LABEL:
            return text
        shorter = f"{self.short_names[members[0]]}+{len(members) - 1:,} more"
        return text if len(text) <= len(shorter) + 4 and len(members) < LONGEST_LABEL else shorter

    def label_at(self, step: int, cluster: int) -> str:
        return self.label(self.clusters(step)[cluster])

    def groups(self, step: int) -> Groups:
        """Where many points are still alone, they share one list."""
        clusters, name = self.clusters(step), self.listed.__getitem__
        alone = [cluster for cluster, rows in clusters.items() if len(rows) == 1]
        alone = alone if len(alone) > MOST_ALONE else []
        came: dict[int, list[int]] = {}
        if step:
            a, b = self.trace.merges[step - 1].pair
            came[a] = self.clusters(step - 1)[b]
        groups = [
            Group(
                self.label(rows),
                self.colour(step, j),
                tuple(map(name, rows)),
                tuple(map(name, came.get(j, ()))),
            )
            for j, rows in clusters.items()
            if len(rows) > 1 or not alone
        ]
        if alone:
            groups.append(Group("alone", None, tuple(map(name, alone))))
        return Groups(tuple(groups))

    def distance_table(self, step: int) -> Table:
        """Between all clusters after a step. The pair that merges next is marked."""
        ids, merges = list(self.clusters(step)), self.trace.merges
        new = merges[step - 1].pair[0] if step else None
        marks: dict[tuple[int, int], Highlight] = {}
        if step < len(merges):
            marks = dict.fromkeys(merges[step].ties, Highlight.TIED)
            marks[merges[step].pair] = Highlight.CHOSEN | (
                Highlight.TIED if marks else Highlight.NONE
            )
        digits = self._digits(step, ids, marks)

        def heading(index: int) -> Cell:
            return Cell(self.label_at(step, ids[index]), cluster=self.colour(step, ids[index]))

        def cell(one: int, index: int) -> Cell:
            other = ids[index]
            if one == other:
                return Cell(self._own(step, one))
            mark = marks.get((one, other), Highlight.NONE) | (
                Highlight.CHANGED if new in (one, other) else Highlight.NONE
            )
            distance = self.written(self.entry(step, one, other), digits).value
            return Cell.of(distance, mark, working=partial(entry_working, self, step, one, other))

        def row(index: int) -> Row:
            return lazy_row((heading(index),), len(ids), partial(cell, ids[index]))

        header = lazy_row((Cell(""),), len(ids), heading)
        star = f"the {self.closest} pair, which merges next" if marks else ""
        title = "Similarities" if self.start.similarities else "Distances"
        return Table(title, header, Lazy(len(ids), row), star)

    def _own(self, step: int, cluster: int) -> str:
        """The cell on the diagonal."""
        if not self.start.similarities:
            return "0"
        diagonal = self.points.values.diagonal()
        is_known = self.made_at(step, cluster) == 0 or diagonal.min() == diagonal.max()
        return numbers.given(diagonal[cluster]) if is_known and diagonal.any() else "-"

    def _digits(self, step: int, ids: list[int], marks: dict[tuple[int, int], Highlight]) -> int:
        pairs = [(a, b) for a in ids for b in ids if a < b] if self.is_exact else []
        entries = [self.entry(step, *pair) for pair in pairs if marks.get(pair) != Highlight.TIED]
        power = 0.5 if self.linkage.squared else 1
        return numbers.digits_apart(self.start.sign * float(entry) ** power for entry in entries)
