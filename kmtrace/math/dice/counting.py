"""Counting the outcomes of a roll of dice without listing them.

Roll one die at a time, and remember only the measures that the event asks about, such as the sum or
the maximum. A state holds every measure but the sum, and has a row of counts: the number of ways to
reach that state with each sum.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

import numpy as np

from kmtrace.errors import InputError
from kmtrace.math.dice import formulas
from kmtrace.math.dice.events import SUM, Event, Statistic, Values, holds

MOST_WORK = 12_000_000  # additions, which is a few seconds
STATE_WORK = 12  # what one step of one state costs, in additions
MOST_CASES = 60_000
TOO_MUCH = "That is too much to count. Use fewer dice or sides, or ask about fewer things at once."

State = tuple[int, ...]
Counts = np.ndarray[Any, np.dtype[np.object_]]  # Python's integers, which never overflow


@dataclass(frozen=True)
class Case:
    """A group of outcomes that agree on every measure (sum, max and so on), and how many it has."""

    values: Values
    ways: int
    how: str = ""  # the formula for the ways, where there is one


def tally(sides: tuple[int, ...], measures: tuple[Statistic, ...]) -> list[Case]:
    """Return the number of outcomes for each combination of values that the measures can take.

    `sides` has the number of sides of each die. A textbook formula is used where there is one.
    """
    first, *others = measures
    if not others and first.kind in formulas.KINDS and len(set(sides)) == 1:
        found = formulas.distribution(first, len(sides), sides[0])
        return [Case({first: value}, ways, how) for value, ways, how in found if ways]
    return _die_by_die(sides, measures)


def _die_by_die(sides: tuple[int, ...], measures: tuple[Statistic, ...]) -> list[Case]:
    """Count the outcomes for each combination of the measures' values by dynamic programming.

    Raise InputError if that would take too long.
    """
    tracked = [measure for measure in measures if measure != SUM]
    rows = {tuple(0 for _ in tracked): np.ones(1, dtype=object)}
    work = 0
    for die, faces in enumerate(sides, 1):
        if tracked:
            work += len(rows) * faces * STATE_WORK
        after: dict[State, Counts] = {}
        for state, row in rows.items():
            for new, low, high in _moves(tracked, state, die, faces):
                work += len(row) + STATE_WORK
                if work > MOST_WORK:
                    raise InputError(TOO_MUCH)
                ways = (
                    _add_die(row, low, high, faces) if SUM in measures else row * (high - low + 1)
                )
                after[new] = after[new] + ways if new in after else ways
        rows = after
    return _cases(rows, tracked, measures, len(sides))


def _moves(
    tracked: list[Statistic], state: State, die: int, faces: int
) -> Iterator[tuple[State, int, int]]:
    """Yield each state that rolling this die can lead to, with the range of faces that does so.

    A state holds the value so far of each tracked measure. The range is its lowest and highest
    face.
    """

    def following(face: int) -> State:
        """Return the state after the die shows this face."""
        return tuple(_updated(m, old, die, face) for m, old in zip(tracked, state, strict=True))

    for new, run in groupby(range(1, faces + 1), following):
        found = list(run)
        yield new, found[0], found[-1]


def _updated(measure: Statistic, old: int, die: int, face: int) -> int:
    """Return a measure's running value after die number `die` shows `face`. It starts at 0."""
    match measure.kind:
        case "max":
            return max(old, face)
        case "min":
            return min(old or face, face)
        case "product":
            return (old or 1) * face
        case "count":
            return old + 1 if face in measure.faces else old
        case "distinct":  # one bit for each face that has shown
            return old | 1 << face
    return face if die == measure.die else old


def _add_die(row: Counts, low: int, high: int, faces: int) -> Counts:
    """Return the number of ways to get each sum after adding a die that shows `low` to `high`.

    Each new count is the sum of a window of the old counts in `row`.
    """
    changes = np.zeros(len(row) + faces, dtype=object)
    changes[low - 1 : low - 1 + len(row)] = row
    changes[high : high + len(row)] -= row
    return np.cumsum(changes[:-1])


def _cases(
    rows: dict[State, Counts],
    tracked: list[Statistic],
    measures: tuple[Statistic, ...],
    lowest: int,
) -> list[Case]:
    """Convert the final counts for each state and sum into a sorted list of cases.

    `lowest` is the smallest possible sum, which the first count of each row belongs to.
    """
    if sum(np.count_nonzero(row) for row in rows.values()) > MOST_CASES:
        raise InputError(TOO_MUCH)
    counts: Counter[State] = Counter()
    for state, row in rows.items():
        known = {
            measure: value.bit_count() if measure.kind == "distinct" else value
            for measure, value in zip(tracked, state, strict=True)
        }
        for offset in np.flatnonzero(row).tolist():
            total = lowest + offset  # the sum is the only measure that is not in the state
            counts[tuple(known.get(measure, total) for measure in measures)] += row[offset]
    return [Case(dict(zip(measures, key, strict=True)), counts[key]) for key in sorted(counts)]


def where(cases: Iterable[Case], event: Event | None) -> list[Case]:
    """Return the cases in which the event happens, or all of them if the event is None."""
    return [case for case in cases if event is None or holds(event, case.values)]


def ways(cases: Iterable[Case]) -> int:
    """Return the total number of outcomes in these cases."""
    return sum(case.ways for case in cases)


def listed(rolls: Iterable[tuple[int, ...]], measures: tuple[Statistic, ...]) -> list[Case]:
    """Return one case for each roll, with its measures. This is counting by brute force."""
    return [Case({measure: measure.of(roll) for measure in measures}, 1) for roll in rolls]


def probability(cases: list[Case], event: Event, given: Event | None = None) -> Fraction | None:
    """Return P(event | given) from the counted cases, or None if the condition never happens."""
    possible = where(cases, given)
    return Fraction(ways(where(possible, event)), ways(possible)) if possible else None
