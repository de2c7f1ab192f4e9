"""Generate random exercises on PAM that can be worked by hand."""

from kmtrace.framework.maker import DIMENSIONS, ITERATIONS, POINTS, K, Keys, Maker, Order, named
from kmtrace.framework.random_search import UNUSABLE, Draw, Faults, Rows, repeats, search
from kmtrace.methods.pam.api import trace_pam
from kmtrace.methods.pam.rules import Rules
from kmtrace.methods.pam.steps import Assign, Swap


def exercise(order: Order, draw: Draw) -> Keys:
    """Return the keys of a random exercise on PAM that meets the order.

    It uses Manhattan distances and random starting medoids, and none of its choices is a tie.
    """
    k, d = order.number("k", 2, 2, 3), order.number("dimensions", 2, 1, 3)
    n = order.number("points", 3 * k, k + 2, 10)
    iterations = order.number("iterations", 2, 1, k + 1)
    max_coordinate = 12 if d > 1 else 5 * n
    start = sorted(row for (row,) in draw.rows(k, 1, n - 1))

    def faults(rows: Rows) -> Faults:
        """Return how far these points miss each requirement of the exercise; 0 means it is met."""
        if repeats(rows):
            return {"distinct points": UNUSABLE}
        trace = trace_pam(rows, start=start, metric="manhattan")
        rules = Rules(trace.start.space)
        ties = 0
        for step in trace:
            if isinstance(step, Assign):
                ties += sum(len(rules.nearest(row, step.medoids)) - 1 for row in rules.rows)
            elif isinstance(step, Swap) and not step.is_last:
                ties += len(step.ties)
        return {
            f"{iterations} iterations": 2 * abs(trace.end.iteration - iterations),
            "freedom from ties": ties,
        }

    data = named(
        search(draw, lambda: draw.rows(n, d, max_coordinate), [max_coordinate] * n, faults)
    )
    return {
        "question": "Run PAM. In each iteration, give the clusters, their cost, and the best swap.",
        "kind": "pam",
        **data,
        "start": [data["names"][row] for row in start],
        "metric": "manhattan",
        "ties": "lowest",
    }


MAKER = Maker("PAM", (POINTS, K, DIMENSIONS, ITERATIONS), exercise)
