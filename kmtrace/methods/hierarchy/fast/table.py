"""The table of distances between clusters, as it changes from merge to merge."""

from typing import NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.engine.measures import Measure
from kmtrace.methods.hierarchy.forest import Forest
from kmtrace.methods.hierarchy.linkages import Linkage


class Change(NamedTuple):
    """The record of one merge of cluster b into a, with what is needed to undo it."""

    a: int
    b: int
    old_row: Floats  # the distances from a before the merge; the row of b is left as it was


class DistanceTable:
    """The n × n table of distances between clusters, in doubles, updated at each merge.

    Entries are in the measure's units, and squared if the linkage works on squares. The row and
    column of a cluster that has been merged away hold stale values.
    """

    def __init__(self, measure: Measure, linkage: Linkage) -> None:
        self.linkage = linkage
        self.entries = measure.table(linkage.squared)
        self.sizes = np.ones(len(self.entries))
        self.forest = Forest(len(self.entries))
        self.is_active = np.ones(len(self.entries), dtype=bool)

    def merge(self, a: int, b: int) -> Change:
        """Merge cluster b into a, update the distances from a, and return what changed."""
        entries, sizes = self.entries, self.sizes
        old_row = entries[a].copy()
        new_row = self.linkage.rule(old_row, entries[b], old_row[b], sizes[a], sizes[b], sizes)
        new_row[a] = old_row[a]
        self.is_active[b] = False
        self._write(a, new_row)
        sizes[a] += sizes[b]
        self.forest.merge(a, b)
        return Change(a, b, old_row)

    def undo(self, change: Change) -> None:
        """Reverse the latest merge, given the record that `merge` returned for it."""
        a, b, old_row = change
        self._write(a, old_row)
        self.is_active[b] = True
        self.sizes[a] -= self.sizes[b]
        self.forest.unmerge(a)

    def _write(self, cluster: int, row: Floats) -> None:
        """Store a cluster's distances in both its row and its column.

        A column is slow to write, so the rows of clusters that have been merged away are skipped.
        """
        self.entries[cluster] = row
        np.copyto(self.entries[:, cluster], row, where=self.is_active)
