"""The ways to pick the rows that the centroids start on.

Each is a generator of rows that goes on from any `given` ones. Its caller takes as many as it
needs.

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
    """Yield the rows in their order in the data, except for the `given` ones."""
    yield from (row for row in range(len(rules.points)) if row not in given)


def random_rows(rules: FastRules, given: list[int], random: Random) -> Iterator[int]:
    """Yield the rows in random order, except for the `given` ones."""
    return shuffled([row for row in range(len(rules.points)) if row not in given], random)


def shuffled(rows: list[int], random: Random) -> Iterator[int]:
    """Yield the rows in uniformly random order, removing each from the list as it is drawn."""
    while rows:
        yield rows.pop(int(random.random() * len(rows)))


def kmeans_plus_plus_rows(rules: FastRules, given: list[int], random: Random) -> Iterator[int]:
    """Yield starting rows by k-means++, going on from the `given` ones.

    A row's chance is proportional to its squared distance to the nearest row picked so far.
    """
    rows = given.copy()
    if not rows:
        rows.append(next(random_rows(rules, [], random)))
        yield rows[0]
    # `squares_to_nearest` reads `rows` as it grows, so each new pick gives one more round.
    for picked, weights in enumerate(squares_to_nearest(rules, rows), 1):
        if picked == len(rows):
            cumulative = np.cumsum(weights)
            rows.append(int(np.argmax(cumulative > random.random() * cumulative[-1])))
            yield rows[-1]


def squares_to_nearest(rules: FastRules, rows: Sequence[int]) -> Iterator[Floats]:
    """Yield, after each row in turn, every point's squared distance to the nearest row so far."""
    squares = np.full(len(rules.points), np.inf)
    for row in rows:
        squares = np.minimum(squares, rules.estimator.distances_to_point(row) ** 2)
        yield squares


def farthest_rows(rules: FastRules, given: list[int], random: Random) -> Iterator[int]:
    """Yield starting rows farthest-first: each is the farthest from its nearest earlier pick.

    With no `given` rows, the first pick is row 0.
    """
    rows = given.copy()
    while True:
        rows.append(farthest_from(rules, rows)[0] if rows else 0)
        yield rows[-1]


def farthest_from(rules: FastRules, rows: Sequence[int]) -> tuple[int, ...]:
    """Return the point that is farthest from the nearest of these rows, and any that tie."""
    placement = Placement.on(rows, rules.points)
    labels, _ = rules.nearest(placement)
    return rules.farthest_points(placement, labels)


INITS: dict[str, Picker] = {
    "first": first_rows,
    "random": random_rows,
    "kmeans++": kmeans_plus_plus_rows,
    "farthest": farthest_rows,
}
SEEDED = ("random", "kmeans++")  # the ways whose picks depend on the seed
DEFAULT_INIT = "kmeans++"
