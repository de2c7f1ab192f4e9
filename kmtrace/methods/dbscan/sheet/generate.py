"""Fresh exercises on DBSCAN."""

from kmtrace.framework.maker import POINTS, TIE, K, Keys, Maker, Order, named, tie_demand
from kmtrace.framework.random_search import UNUSABLE, Draw, Faults, Rows, repeats, search
from kmtrace.methods.dbscan.api import trace_dbscan
from kmtrace.methods.dbscan.steps import Grow


def exercise(order: Order, draw: Draw) -> Keys:
    """Points on a small grid, with some of each kind. A tie is a border point that is shared."""
    k, min_points = order.number("k", 2, 1 + order["tie"], 3), 3 + order["tie"]
    least = k * min_points + 1
    n = order.number("points", least + 2, least, 15)
    most = 3 * k + 3

    def faults(rows: Rows) -> Faults:
        if repeats(rows):
            return {"distinct points": UNUSABLE}
        trace = trace_dbscan(rows, 2, min_points)
        result, shared = trace.result, sum(len(s.shared) for s in trace if isinstance(s, Grow))
        return {
            f"{k} clusters": 2 * abs(max(result["labels"]) + 1 - k),
            "a border point for each": max(0, k - len(result["border"])),
            "one or two points of noise": max(0, len(result["noise"]) - 2) + (not result["noise"]),
            tie_demand(order): abs(shared - order["tie"]),
        }

    rows = search(draw, lambda: draw.rows(n, 2, most), [most] * n, faults, tries=9000)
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
