"""Local search for an exercise's numbers: draw some at random, then improve them one by one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import inf
from operator import itemgetter
from random import Random
from typing import NamedTuple, TypeVar

from kmtrace.errors import InputError
from kmtrace.words import listing

Item = TypeVar("Item")
Rows = list[list[int]]
Faults = dict[str, float]  # how far a candidate is from each requirement; 0 if it is met

TRIES = 20_000  # counted, not timed, so that a seed ends the same way on any machine
PATIENCE = 120  # nudges with no gain, before drawing afresh
COMPROMISES = 300  # candidates that are compared, where none grants every wish


class Wish(str):
    """The name of a requirement that is dropped where the order leaves no room for it."""

    __slots__ = ()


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

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        """Return the items in a random order."""
        return sorted(items, key=lambda _: self._random.random())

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


class Verdict(NamedTuple):
    """How near a candidate is to meeting every requirement. The smaller of two is the better."""

    stages_left: float  # minus the number of stages that it passed, or −∞ if it passed all
    distance: float  # from passing the next stage
    missed: tuple[str, ...] = ()


PERFECT = Verdict(-inf, 0)


def search(
    draw: Draw,
    fresh: Callable[[], Rows],
    most: Sequence[int],
    faults: Callable[[Rows], Iterable[Faults]],
    tries: int = TRIES,
    patience: int = PATIENCE,
) -> Rows:
    """Search at random for rows that meet every requirement. Raise InputError if none is found.

    `fresh` draws new rows, and `most` holds the largest number allowed in each row. `faults` yields
    a candidate's faults in stages, the cheap ones first, and is not resumed after a stage that
    fails. If no candidate grants every `Wish`, the search settles for one that grants most.
    """

    def climb(judge: Callable[[Iterable[Faults]], Verdict]) -> Iterator[tuple[Rows, Verdict]]:
        """Return the candidates of one search, each with this judge's verdict."""
        return islice(_climb(draw, fresh, most, lambda x: judge(faults(x)), patience), tries)

    perfect = (rows for rows, verdict in climb(_strictly) if verdict == PERFECT)
    return next(perfect, None) or _best(climb(_leniently))


def first_without_faults(
    candidates: Iterable[Item], faults: Callable[[Item], Iterable[Faults]]
) -> Item:
    """Return the first candidate that meets every requirement, or else one that grants most wishes.

    This is `search` for candidates that cannot be nudged. Raise InputError if none is usable.
    """
    rejected = []
    for candidate in candidates:
        if _strictly(faults(candidate)) == PERFECT:
            return candidate
        rejected.append(candidate)
    return _best((candidate, _leniently(faults(candidate))) for candidate in rejected)


def _best(judged: Iterable[tuple[Item, Verdict]]) -> Item:
    """Return the candidate that meets every need and grants most wishes, or raise InputError."""
    seen, usable = [], 0
    for candidate, verdict in judged:
        seen.append((verdict, candidate))
        usable += verdict.stages_left == -inf
        if verdict == PERFECT or usable == COMPROMISES:
            break
    if usable:
        return min(seen, key=itemgetter(0))[1]
    missed = min(verdict for verdict, _ in seen).missed if seen else ["tidy numbers"]
    raise InputError(
        f"No draw met the order: the nearest lacked {listing(missed)}. "
        "Ask for less, or try another seed."
    )


def _climb(
    draw: Draw,
    fresh: Callable[[], Rows],
    most: Sequence[int],
    judge: Callable[[Rows], Verdict],
    patience: int,
) -> Iterator[tuple[Rows, Verdict]]:
    """Yield candidates for ever, each a nudge from the best so far, or fresh once that is stuck."""
    verdicts: dict[str, Verdict] = {}  # small nudges often lead to the same candidate again
    while True:
        rows = fresh()
        best = judge(rows)
        yield rows, best
        tries_without_gain = 0
        while tries_without_gain < patience:
            candidate = draw.nudged(rows, most)
            if (key := str(candidate)) not in verdicts:
                verdicts[key] = judge(candidate)
            verdict = verdicts[key]
            yield candidate, verdict
            tries_without_gain = 0 if verdict[:2] < best[:2] else tries_without_gain + 1
            if verdict[:2] <= best[:2]:
                rows, best = candidate, verdict


def _strictly(stages: Iterable[Faults]) -> Verdict:
    """Judge a candidate by the first stage in which it has any fault."""
    for passed, faults in enumerate(stages):
        if distance := sum(faults.values()):
            return Verdict(-passed, distance)
    return PERFECT


def _leniently(stages: Iterable[Faults]) -> Verdict:
    """Judge a candidate by the first stage in which it misses a need, or else by all its wishes."""
    wishes = 0.0
    for passed, faults in enumerate(stages):
        if needs := {need: x for need, x in faults.items() if x and not isinstance(need, Wish)}:
            return Verdict(-passed, sum(needs.values()), tuple(needs))
        wishes += sum(faults.values())
    return Verdict(-inf, wishes)


def repeats(rows: Rows) -> int:
    """Return how many rows are copies of an earlier row."""
    return len(rows) - len(set(map(tuple, rows)))


def is_tidy(value: float, parts: int = 2) -> bool:
    """Return whether the value is a multiple of 1 / `parts`, to nine decimal places."""
    return abs(value * parts - round(value * parts)) < 1e-9 * parts
