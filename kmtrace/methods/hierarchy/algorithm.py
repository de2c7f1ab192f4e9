"""Hierarchical clustering: merge the two closest clusters until only one is left.

A cluster goes by the id of its smallest member, so merging b into a leaves a and retires b.
"""

from collections.abc import Iterator

from kmtrace.methods.hierarchy.rules import Rules
from kmtrace.methods.hierarchy.steps import MOST_TIES, Merge, Start


def agglomerate(start: Start, rules: Rules) -> Iterator[Start | Merge]:
    """Merge the closest clusters until one is left, yielding the start and then each merge."""
    # Every point begins as a cluster of its own.
    yield start

    for _ in range(len(start.points) - 1):
        # 1. Find the closest pair. In a tie, the lowest pair merges.
        height, (pair, *ties) = rules.closest()

        # 2. Merge it. The linkage gives the new cluster's distance to each of the others.
        size = rules.merge(*pair)
        yield Merge(pair, height, size, tuple(ties[:MOST_TIES]))
