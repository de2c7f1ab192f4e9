"""Generating random exercises on EM for Gaussians."""

from contextlib import suppress
from functools import partial

import numpy as np

from kmtrace.errors import InputError
from kmtrace.framework.maker import ITERATIONS, POINTS, K, Keys, Maker, Order
from kmtrace.framework.random_search import UNUSABLE, Draw, Faults, Rows, is_tidy, repeats, search
from kmtrace.methods.gmm.api import trace_gmm

TABLES = 40  # of responsibilities, that are tried before an order is given up


def exercise(order: Order, draw: Draw) -> Keys:
    """Generate an exercise on EM in one dimension, and return the keys of its file.

    The responsibilities are drawn before the points, or the search would favour a few tables.
    """
    k, iterations = order.number("k", 2, 2, 3), order.number("iterations", 1, 1, 3)
    n, most = order.number("points", 2 * k, 3, 8), 10 * k
    if n < 2 * k - 1:
        raise InputError(f"{k} components need {2 * k - 1} points or more, or one would collapse.")
    for _ in range(TABLES):
        shares = _draw_responsibilities(draw, n, k)
        with suppress(InputError):
            faults = partial(_faults, shares, iterations)
            rows = search(draw, lambda: draw.rows(n, 1, most), [most] * n, faults, tries=500)
            break
    else:
        raise InputError("No draw met the order. Ask for less, or try another seed.")
    return {
        "question": "Fit Gaussians by EM, starting from the given responsibilities. Give the "
        "weights, means and standard deviations (or variances) of each M step, and the "
        "responsibilities of each E step.",
        "kind": "gmm",
        "one_based": True,
        "points": sorted(row[0] for row in rows),
        "responsibilities": shares,
        "max_iter": iterations,
        "tol": 0,
    }


def _draw_responsibilities(draw: Draw, n: int, k: int) -> list[list[float]]:
    """Draw a random n × k table of starting responsibilities, in tenths.

    Each point leans by some tenths from one component towards the next. Every component has a point
    that is mostly its own and another besides, and no two weights are equal.
    """
    while True:
        leans = sorted(draw.between(0, 10 * (k - 1)) for _ in range(n))
        tenths = np.array([[max(0, 10 - abs(x - 10 * j)) for j in range(k)] for x in leans])
        all_have_points = tenths.max(axis=0).min() >= 8 and (tenths > 0).sum(axis=0).min() >= 2
        if all_have_points and len(set(tenths.sum(axis=0))) == k and (tenths % 10).any():
            return [[tenth / 10 for tenth in row] for row in tenths.tolist()]


def _faults(shares: list[list[float]], iterations: int, rows: Rows) -> Faults:
    """Return how far these points are from each requirement of a good exercise; 0 means met."""
    if repeats(rows):
        return {"distinct points": UNUSABLE}
    points = sorted(row[0] for row in rows)
    means = [np.average(points, weights=share) for share in np.transpose(shares)]
    if untidy := sum(not is_tidy(mean) for mean in means):
        return {"tidy means": 5 + untidy}
    trace = trace_gmm(points, shares, max_iter=iterations, tol=0)
    if trace.end.kind != "e":
        return {"freedom from collapse": 10}
    fits = [step.mixture for step in trace if step.kind == "m" and step.mixture]
    top_two = np.sort(trace.result["responsibilities"])[:, -2:]
    return {
        "wide components": sum(fit.covariances.min() < 0.999 for fit in fits),
        "separate components": int(np.diff(means).min() < 1.999),
        "freedom from ties": int(np.diff(top_two).min() < 0.02),
    }


MAKER = Maker("EM", (POINTS, K, ITERATIONS), exercise)
