"""DBSCAN: a cluster is all that can be reached from a core point, by way of other core points."""

from collections.abc import Iterator

import numpy as np

from kmtrace.engine.trace import Snapshot
from kmtrace.methods.dbscan.rules import Rules
from kmtrace.methods.dbscan.steps import NOISE, Count, End, Grow, Start


def dbscan(start: Start, rules: Rules) -> Iterator[Snapshot]:
    """Run DBSCAN, yielding the start, the neighbour counts, each growth step, and the noise."""
    yield start

    # 1. A point with enough neighbours is a core point.
    counts = rules.counts()
    is_core = rules.are_core(counts)
    yield Count(counts, np.flatnonzero(is_core).astype(np.int32))

    # 2. The first core point that no cluster has yet begins a new one.
    cluster = 0
    labels = np.full(len(counts), NOISE)
    is_border = np.zeros(len(counts), dtype=bool)  # it is on the border of some cluster so far
    for seed in np.flatnonzero(is_core):
        if labels[seed] != NOISE:
            continue
        sources = np.array([seed])
        is_open = (labels == NOISE) | is_border  # this cluster may yet reach it

        # 3. It takes the neighbours of its newest core points, until there are none to take.
        while (reached := rules.reached(sources, np.flatnonzero(is_open))).size:
            joined = reached[~is_border[reached]]
            shared = reached[is_border[reached]]  # these stay in their earlier cluster
            labels[joined] = cluster
            is_border[joined] = ~is_core[joined]
            is_open[reached] = False
            yield Grow(cluster, *(rows.astype(np.int32) for rows in (sources, joined, shared)))
            sources = joined[rules.grows_from(is_core[joined]) & (joined != seed)]
        cluster += 1

    # 4. What no cluster reached is noise.
    yield End(np.flatnonzero(labels == NOISE).astype(np.int32))
