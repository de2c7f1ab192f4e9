"""Local search for an exercise's numbers: draw some at random, then improve them one by one."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import TypeVar

from kmtrace.errors import InputError
from kmtrace.words import listing

Item = TypeVar("Item")
Rows = list[list[int]]
Faults = dict[str, float]  # how far a candidate is from each requirement; 0 if it is met

UNUSABLE = 100  # the cost of a candidate that is not worth running the method on
TRIES = 3000  # counted, not timed, so that a seed ends the same way on any machine
PATIENCE = 120  # nudges with no gain, before drawing afresh


class Draw:
    """A seeded source of random numbers, which gives the same ones on every machine.

    Only `Random.random` is used, because Python promises its sequence in every version.
    """

    def __init__(self, seed: str) -> None:
        self._random = Random(seed)

    def between(self, low: int, high: int) -> int:
        """Return a random whole number from `low` to `high`, both included."""
        return low + int(self._random.random() * (high - low + 1))

    def one_of(self, items: Sequence[Item]) -> Item:
        """Return one of the items at random."""
        return items[self.between(0, len(items) - 1)]

    def rows(self, count: int, width: int, most: int) -> Rows:
        """Return `count` distinct random rows, each of `width` whole numbers from 0 to `most`."""
        rows: Rows = []
        while len(rows) < count:
            if (row := [self.between(0, most) for _ in range(width)]) not in rows:
                rows.append(row)
        return rows

    def nudged(self, rows: Rows, most: Sequence[int]) -> Rows:
        """Return a copy of the rows with one number changed at random, usually by a little.

        `most` holds the largest number allowed in each row.
        """
        copy = [list(row) for row in rows]
        at = self.between(0, len(rows) - 1)
        column = self.between(0, len(rows[at]) - 1)
        step = self.one_of([-1, 1]) * self.one_of([1, 1, 2, self.between(1, most[at])])
        copy[at][column] = (rows[at][column] + step) % (most[at] + 1)
        return copy


def search(
    draw: Draw,
    fresh: Callable[[], Rows],
    most: Sequence[int],
    faults: Callable[[Rows], Faults],
    tries: int = TRIES,
) -> Rows:
    """Search at random for rows that meet every requirement. Raise InputError if none is found.

    `fresh` draws new rows, and `most` holds the largest number allowed in each row. `faults` says
    how far a candidate is from each requirement, where 0 means that it is met.
    """
    rows: Rows = []
    nearest: Faults = {}
    judged: dict[str, Faults] = {}  # small nudges often lead to the same candidate again
    cost, tries_without_gain = 0.0, PATIENCE
    for _ in range(tries):
        is_fresh = tries_without_gain >= PATIENCE
        candidate = fresh() if is_fresh else draw.nudged(rows, most)
        if (key := str(candidate)) not in judged:
            judged[key] = faults(candidate)
        found = judged[key]
        total = sum(found.values())
        if total == 0:
            return candidate
        tries_without_gain = 0 if is_fresh or total < cost else tries_without_gain + 1
        if is_fresh or total <= cost:
            rows, cost = candidate, total
        if not nearest or total < sum(nearest.values()):
            nearest = found
    missed = listing(demand for demand, distance in nearest.items() if distance)
    raise InputError(
        f"None of {tries:,} draws met the order: the nearest lacked {missed}. "
        "Ask for less, or try another seed."
    )


def repeats(rows: Rows) -> int:
    """Return how many rows are copies of an earlier row."""
    return len(rows) - len(set(map(tuple, rows)))


def is_tidy(value: float, parts: int = 2) -> bool:
    """Return whether the value is a multiple of 1 / `parts`, to nine decimal places."""
    return (Fraction(f"{value:.9f}") * parts).denominator == 1
