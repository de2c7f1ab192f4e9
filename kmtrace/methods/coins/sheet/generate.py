"""Generating random exercises on EM for coins."""

import numpy as np

from kmtrace.framework.maker import ITERATIONS, POINTS, Keys, Maker, Order
from kmtrace.framework.random_search import Draw, Faults, Rows, search
from kmtrace.methods.coins.api import trace_coins
from kmtrace.methods.coins.steps import EStep


def exercise(order: Order, draw: Draw) -> Keys:
    """Generate an exercise on EM for two coins, and return the keys of its file.

    The biases and weights are in tenths, and no row belongs almost wholly to one coin.
    """
    n, iterations = order.number("points", 4, 3, 8), order.number("iterations", 1, 1, 3)
    tosses = draw.between(max(4, n - 2), 7)
    low = draw.between(2, 5)
    biases = [low / 10, (low + draw.between(2, 3)) / 10]
    weight = draw.one_of([3, 4, 6, 7])
    start = {"biases": biases, "weights": [weight / 10, (10 - weight) / 10]}
    settings: Keys = {"tosses": tosses, **start, "max_iter": iterations, "tol": 0}

    def faults(rows: Rows) -> Faults:
        """Return how far these rows are from each requirement; 0 means that it is met."""
        trace = trace_coins(rows, **settings)
        shares = np.array([step.responsibilities for step in trace if isinstance(step, EStep)])
        return {
            "different rows": max(0, min(n, 4) - len({row[0] for row in rows})),
            "rows that are shared": float((shares.max(axis=2) > 0.99).sum()),
            "separate coins": int(np.ptp(trace.end.mixture.biases) < 0.15),
        }

    def fresh() -> Rows:
        """Draw a random number of heads for each row."""
        return [[draw.between(0, tosses)] for _ in range(n)]

    return {
        "question": "Fit two coins by EM. Give the responsibilities of each E step, and the "
        "weights and biases of each M step.",
        "kind": "coins",
        "one_based": True,
        "points": [row[0] for row in search(draw, fresh, [tosses] * n, faults)],
        **settings,
    }


MAKER = Maker("EM for coins", (POINTS, ITERATIONS), exercise)
