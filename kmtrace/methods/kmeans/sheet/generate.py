"""Generating k-means exercises, by a random search for points that are easy to work by hand."""

from contextlib import suppress
from functools import partial
from math import dist

from kmtrace.errors import InputError
from kmtrace.framework.maker import (
    DIMENSIONS,
    ITERATIONS,
    POINTS,
    TIE,
    K,
    Keys,
    Maker,
    Order,
    flat,
    named,
    tie_demand,
)
from kmtrace.framework.options import Option, Switch
from kmtrace.framework.random_search import UNUSABLE, Draw, Faults, Rows, is_tidy, repeats, search
from kmtrace.methods.kmeans.api import trace_kmeans
from kmtrace.methods.kmeans.steps import Assign, Orphan
from kmtrace.words import count


def exercise(order: Order, draw: Draw) -> Keys:
    """Search for a k-means problem with the features ordered, and return its exercise file's keys.

    `order` has the wanted numbers of points, clusters and iterations, and `draw` the random
    numbers.
    """
    orphans = 1 if order["orphan"] else 0  # how many centroids are to get no point
    k = order.number("k", 2 + orphans, 2, 5)
    d = order.number("dimensions", 2, 1, 3)
    n = order.number("points", max(6, 2 * k), 3, 15)
    if order["iterations"] == 1:
        raise InputError(
            "k-means needs 2 iterations at least: the last finds that nothing changes."
        )
    iterations = order.number("iterations", 3, 2, 6)
    if n <= k or iterations > n:
        raise InputError(
            f"{count(n, 'point')} are too few for {k} clusters and {iterations} iterations: a mean "
            "needs a cluster of two, and each iteration needs a point to move. Ask for more points."
        )
    largest = max(9, n) if d > 1 else max(20, 3 * n)

    def fresh() -> Rows:
        """Return a random candidate: n points, followed by k starting centroids."""
        points = draw.rows(n, d, largest)
        corner = draw.one_of(points)  # starts that lie close together leave more points to move
        starts = sorted(points, key=partial(dist, corner))[: k - orphans]
        far_starts = [[largest + 3] * d] if orphans else []
        return sorted(points) + starts + far_starts

    def faults(parts: int, moves: int, rows: Rows) -> Faults:
        """Run k-means on a candidate, and return a penalty for each wanted feature (0 if met).

        Means should be multiples of 1 / `parts`, and `moves` points should change cluster in each
        iteration but the first and the last.
        """
        if repeats(rows[:n]) or repeats(rows[n:]):
            return {"distinct points": UNUSABLE}
        trace = trace_kmeans(rows[:n], rows[n:], max_iter=iterations + 2)
        ties = {(s.iteration, tie) for s in trace if isinstance(s, Assign) for tie in s.ties}
        repairs = [step for step in trace if isinstance(step, Orphan)]
        means = {
            tuple(step.members(j)): c
            for step in trace.updates
            for j, c in enumerate(step.centroids)
        }
        relabelled = [step.relabelled or 0 for step in trace.updates[1:-1]]
        wanted_ties = 1 if order["tie"] else 0
        tied_repairs = sum(len(repair.farthest) > 1 for repair in repairs)
        return {
            "points that move": 2 * sum(moved < moves for moved in relabelled),
            f"{iterations} iterations": 4 * abs(trace.end.iteration - iterations),
            "one orphan" if orphans else "freedom from orphans": 4 * abs(len(repairs) - orphans),
            tie_demand(order): abs(len(ties) - wanted_ties) + tied_repairs,
            "tidy means": sum(not is_tidy(x, parts) for mean in means.values() for x in mean) / 2,
        }

    ceilings = [largest] * (n + k - orphans) + [largest + 5] * orphans
    # Where two points move in an iteration, no single slip can end the run there. Longer runs
    # seldom allow that. If no whole or half means are found, 2.25 and 3.4 are let in.
    moves = 2 if iterations == 3 else 0
    for parts, tries in ((2, 600), (20, 1200)):
        with suppress(InputError):
            rows = search(draw, fresh, ceilings, partial(faults, parts, moves), tries)
            break
    else:
        rows = search(draw, fresh, ceilings, partial(faults, 20, 0))
    return {
        "question": "Run k-means from the given centroids. For each iteration, give every point's "
        "cluster, the new centroids, the distortion, and whether the run stops.",
        "kind": "kmeans",
        **named(sorted(rows[:n])),
        "centroids": flat(rows[n:]),
        "ties": "lowest",
    }


ORPHAN = Option("orphan", Switch(), "With exactly one orphan; otherwise none.", False)
MAKER = Maker("k-means", (POINTS, DIMENSIONS, K, ITERATIONS, ORPHAN, TIE), exercise)
