"""Generate random exercises on the measures of a clustering that can be worked by hand."""

from kmtrace.framework.maker import POINTS, K, Keys, Maker, Order, named
from kmtrace.framework.random_search import UNUSABLE, Draw, Faults, Rows, repeats, search
from kmtrace.methods.score.api import trace_score


def exercise(order: Order, draw: Draw) -> Keys:
    """Return the keys of a random exercise on the measures of a clustering that meets the order.

    Its points lie on a line, in clusters that are fair but not perfect, and have two classes.
    """
    k = order.number("k", 2, 2, 3)
    n = order.number("points", 2 * k + 1, 2 * k, 10)
    labels = sorted([*range(k)] * 2 + [draw.between(0, k - 1) for _ in range(n - 2 * k)])
    while True:
        classes = [draw.one_of("xy") for _ in range(n)]
        pairs = trace_score(labels=labels, classes=classes).result["pairs"]
        if min(pairs) > 0:
            break

    def faults(rows: Rows) -> Faults:
        """Return how far these points miss each requirement of the exercise; 0 means it is met."""
        if repeats(rows):
            return {"distinct points": UNUSABLE}
        result = trace_score(rows, labels).result
        return {
            "a fair clustering": max(0, 0.25 - result["silhouette"]),
            "a point that fits badly": max(0, min(result["silhouettes"]) + 0.05),
            "silhouettes that are not 0": result["silhouettes"].count(0),
        }

    rows = search(draw, lambda: draw.rows(n, 1, 5 * n), [5 * n] * n, faults)
    return {
        "question": "Work out each point's silhouette and their mean, the sums of squares, and the "
        "measures against the classes.",
        "kind": "score",
        **named(rows),
        "labels": labels,
        "classes": classes,
    }


MAKER = Maker("Measures of a clustering", (POINTS, K), exercise)
