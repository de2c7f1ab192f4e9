"""Generate random exercises on DBSCAN that can be worked by hand."""

from kmtrace.framework.maker import POINTS, TIE, K, Keys, Maker, Order, named, tie_demand
from kmtrace.framework.random_search import UNUSABLE, Draw, Faults, Rows, repeats, search
from kmtrace.methods.dbscan.api import trace_dbscan
from kmtrace.methods.dbscan.steps import Grow


def exercise(order: Order, draw: Draw) -> Keys:
    """Return the keys of a random exercise on DBSCAN that meets the order.

    Its points lie on a small grid, and include core, border and noise points. A tie is a border
    point that two clusters reach.
    """
    ties_wanted = 1 if order["tie"] else 0
    k = order.number("k", 2, 1 + ties_wanted, 3)
    min_points = 3 + ties_wanted
    fewest_points = k * min_points + 1
    n = order.number("points", fewest_points + 2, fewest_points, 15)
    max_coordinate = 3 * k + 3

    def faults(rows: Rows) -> Faults:
        """Return how far these points miss each requirement of the exercise; 0 means it is met."""
        if repeats(rows):
            return {"distinct points": UNUSABLE}
        trace = trace_dbscan(rows, 2, min_points)
        result = trace.result
        shared = sum(len(step.shared) for step in trace if isinstance(step, Grow))
        noise = len(result["noise"])
        return {
            f"{k} clusters": 2 * abs(max(result["labels"]) + 1 - k),
            "a border point for each": max(0, k - len(result["border"])),
            "one or two points of noise": max(0, noise - 2) if noise else 1,
            tie_demand(order): abs(shared - ties_wanted),
        }

    rows = search(
        draw, lambda: draw.rows(n, 2, max_coordinate), [max_coordinate] * n, faults, tries=9000
    )
    return {
        "question": "Find each point's neighbours. Say which points are core, border and noise, "
        "and give the clusters.",
        "kind": "dbscan",
        **named(rows),
        "eps": 2,
        "min_points": min_points,
        "ties": "lowest",
    }


MAKER = Maker("DBSCAN", (POINTS, K, TIE), exercise)
