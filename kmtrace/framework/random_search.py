"""Finding numbers that meet an order: draw some, then nudge them while that does no harm."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import TypeVar

from kmtrace.errors import InputError
from kmtrace.words import listing

Item = TypeVar("Item")
Rows = list[list[int]]
Faults = dict[str, float]  # how far a draw is from each demand

UNUSABLE = 100  # the cost of a draw that the engine should not even see
TRIES = 3000  # counted, not timed, so that a seed ends the same way on any machine
PATIENCE = 120  # nudges with no gain, before drawing afresh


class Draw:
    """Only `Random.random` is used, because Python promises its sequence in every version."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed)

    def between(self, low: int, high: int) -> int:
        return low + int(self._random.random() * (high - low + 1))

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

    def rows(self, count: int, width: int, most: int) -> Rows:
        """Different rows of whole numbers from 0 to `most`."""
        rows: Rows = []
        while len(rows) < count:
            if (row := [self.between(0, most) for _ in range(width)]) not in rows:
                rows.append(row)
        return rows

    def nudged(self, rows: Rows, most: Sequence[int]) -> Rows:
        """With one number changed, usually by a little. `most` is each row's ceiling."""
        copy, at = [list(row) for row in rows], self.between(0, len(rows) - 1)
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
    """Rows with no faults. The engine is the judge: `faults` runs it on each candidate."""
    rows: Rows = []
    nearest: Faults = {}
    cost, waited = 0.0, PATIENCE
    for _ in range(tries):
        is_fresh = waited >= PATIENCE
        candidate = fresh() if is_fresh else draw.nudged(rows, most)
        found = faults(candidate)
        total = sum(found.values())
        if total == 0:
            return candidate
        waited = 0 if is_fresh or total < cost else waited + 1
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
    return len(rows) - len(set(map(tuple, rows)))


def is_tidy(value: float, parts: int = 2) -> bool:
    """Whether it is a whole number of halves, or of other parts."""
    return (Fraction(f"{value:.9f}") * parts).denominator == 1
