"""Ways to pick the rows that the centroids start on. Each gives the next row, after those so far.

Only `Random.random` is used, because Python promises its sequence for a seed in every version.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.methods.kmeans.fast.rules import FastRules
from kmtrace.methods.kmeans.placement import Placement

Picker = Callable[[FastRules, list[int], Random], Iterator[int]]


def first_rows(rules: FastRules, given: list[int], random: Random) -> Iterator[int]:
    yield from (row for row in range(len(rules.points)) if row not in given)


def random_rows(rules: FastRules, given: list[int], random: Random) -> Iterator[int]:
    return shuffled([row for row in range(len(rules.points)) if row not in given], random)


def shuffled(rows: list[int], random: Random) -> Iterator[int]:
    """Each row that is left is as likely as any other."""
    while rows:
        yield rows.pop(int(random.random() * len(rows)))


def spread_rows(rules: FastRules, given: list[int], random: Random) -> Iterator[int]:
    """k-means++: draw each row with odds that are its squared distance to the nearest so far."""
    rows = given.copy()
    if not rows:
        rows.append(next(random_rows(rules, [], random)))
        yield rows[0]
    for picked, odds in enumerate(squares_to_nearest(rules, rows), 1):
        if picked == len(rows):
            running = np.cumsum(odds)
            rows.append(int(np.argmax(running > random.random() * running[-1])))
            yield rows[-1]


def squares_to_nearest(rules: FastRules, rows: Sequence[int]) -> Iterator[Floats]:
    """After each of the rows in turn, every point's squared distance to the nearest of them."""
    squares = np.full(len(rules.points), np.inf)
    for row in rows:
        squares = np.minimum(squares, rules.estimator.distances_to_point(row) ** 2)
        yield squares


def farthest_rows(rules: FastRules, given: list[int], random: Random) -> Iterator[int]:
    """Farthest-first: take the row that is farthest from its nearest so far."""
    rows = given.copy()
    while True:
        rows.append(farthest_from(rules, rows)[0] if rows else 0)
        yield rows[-1]


def farthest_from(rules: FastRules, rows: Sequence[int]) -> tuple[int, ...]:
    """The point whose nearest of these rows is farthest, and any that tie with it."""
    placement = Placement.on(rows, rules.points)
    return rules.farthest_points(placement, rules.nearest(placement)[0])


INITS: dict[str, Picker] = {
    "first": first_rows,
    "random": random_rows,
    "kmeans++": spread_rows,
    "farthest": farthest_rows,
}
SEEDED = ("random", "kmeans++")
DEFAULT_INIT = "kmeans++"
DEFAULT_SEED = 0
