"""Generate random exercises on hierarchical clustering that can be worked by hand."""

import numpy as np

from kmtrace.framework.maker import (
    DIMENSIONS,
    POINTS,
    TIE,
    K,
    Keys,
    Maker,
    Order,
    named,
    tie_demand,
)
from kmtrace.framework.random_search import UNUSABLE, Draw, Faults, Rows, is_tidy, repeats, search
from kmtrace.methods.hierarchy.api import trace_hierarchy
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.options import LINKAGE


def exercise(order: Order, draw: Draw) -> Keys:
    """Return the keys of a random exercise on hierarchical clustering that meets the order.

    Its data is a table of whole distances; or points, if the linkage or the order calls for them.
    """
    linkage = order["linkage"]
    n = order.number("points", 5, 3, 10)
    needs_centres = LINKAGES[linkage].squared
    d = order.number("dimensions", 1 if needs_centres else 2, 1, 3)
    cut = {} if order["k"] is None else {"cut": order.number("k", 2, 1, n)}
    metric = "euclidean" if needs_centres or d == 1 else "manhattan"
    max_coordinate = max(12, 2 * n) if d > 1 else 8 * n

    def faults(rows: Rows) -> Faults:
        """Return how far these points miss each requirement of the exercise; 0 means it is met."""
        if repeats(rows):
            return {"distinct points": UNUSABLE}
        merges = trace_hierarchy(rows, linkage, metric=metric).merges
        ties = sum(len(merge.ties) for merge in merges)
        ties_wanted = 1 if order["tie"] else 0
        untidy = 0
        if linkage == "average":
            untidy = sum(not is_tidy(merge.height, 4) for merge in merges)
        return {
            tie_demand(order): abs(ties - ties_wanted),
            "tidy heights": untidy,
        }

    rows = search(draw, lambda: draw.rows(n, d, max_coordinate), [max_coordinate] * n, faults)
    data = named(rows) | {"metric": metric}
    if not needs_centres and order["dimensions"] is None:
        table = np.abs(np.array(rows)[:, None] - rows).sum(axis=2)
        data = {"names": data["names"], "distances": table.tolist()}
    return {
        "question": "Merge until one cluster is left. Give each merge, its height, and the new "
        "cluster's distance to each of the others.",
        "kind": "hierarchy",
        **data,
        "linkage": linkage,
        **cut,
        "ties": "lowest",
    }


MAKER = Maker("Hierarchical clustering", (POINTS, DIMENSIONS, K, LINKAGE, TIE), exercise)
