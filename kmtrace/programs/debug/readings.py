"""Choosing the one reading of a program by which all of its runs are judged."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kmtrace.programs.debug.examiner import (
    CERTAIN,
    PLAUSIBLE,
    WITHOUT_STEPS,
    Check,
    Examiner,
    Reading,
    Scope,
)
from kmtrace.programs.debug.run import Run

LIKELY = 0.45  # a likeness of some steps, from which a right result cannot excuse them


class Standing(NamedTuple):
    """How one way to read a program's variables fares over several of its runs."""

    is_right: bool  # on most of the plain inputs
    plain_score: int  # how many more of those are right than wrong
    is_plausible: bool
    depth: int  # a loop within another is the likelier to be the main one, and not restarts
    likeness: float
    strictness: tuple[int, int]  # its tier and its leniency, negated so that greater is better
    wrong: int  # how many runs are wrong
    rivals: int  # how many readings were checked in all, which is what choosing one costs


def best_reading(
    examiner: Examiner, runs: Sequence[Run], likely: Reading | None = None
) -> tuple[Reading, Standing] | None:
    """Return the reading that fits these runs best: the textbook's, unless another does better.

    The `likely` one is taken at once if it is the textbook's, and is right on every run.
    """
    found, is_strict = None, likely and not likely.tier and not likely.leniency
    for scope in [Scope(only=likely)] * bool(is_strict) + [Scope(), Scope(is_broad=True)]:
        found = _best(runs, [examiner.checks(run, scope) for run in runs])
        if found and not found[0].tier and found[1].is_right and found[1].wrong == 0:
            break
    return found


def _best(
    runs: Sequence[Run], checks: Sequence[Mapping[Reading, Check]]
) -> tuple[Reading, Standing] | None:
    """Return the best reading, given each run's checks.

    One that shows less cannot overrule one that is surely of the method's own values.
    """
    readings = dict.fromkeys(reading for found in checks for reading in found)
    standings = {reading: _standing(reading, runs, checks) for reading in readings}
    sure = [x.tier for x, standing in standings.items() if standing.likeness >= CERTAIN]
    sure += [
        1
        for x, standing in standings.items()
        if x.tier < WITHOUT_STEPS and standing.likeness >= LIKELY
    ]
    allowed = [x for x in readings if x.tier <= min(sure, default=x.tier)]
    best = max(allowed, key=lambda reading: _rank(standings[reading]), default=None)
    return None if best is None else (best, standings[best])


def _rank(standing: Standing) -> tuple[object, ...]:
    """Return a key for sorting readings, which is greater for the better one."""
    if standing.is_right:
        return True, -standing.wrong, standing.strictness, standing.plain_score
    is_textbook = standing.strictness[1] == 0
    depth = standing.depth if standing.likeness >= CERTAIN else -2
    return False, standing.is_plausible, depth, is_textbook, standing.likeness


def _standing(
    reading: Reading, runs: Sequence[Run], checks: Sequence[Mapping[Reading, Check]]
) -> Standing:
    own = [found.get(reading, Check()) for found in checks]
    plain = [x for x, run in zip(own, runs, strict=True) if run.sample.trait == "plain"]
    judged = [check for check in plain if check.right_steps or check.fault]
    likeness = sum(check.likeness for check in judged) / max(len(judged), len(plain) / 2, 1)
    plain_score = sum(check.is_right - bool(check.fault) for check in plain)
    depths = [one.depth for run in runs for one in run.passes if one.loop == reading.loop]
    return Standing(
        plain_score > 0,
        plain_score,
        likeness >= PLAUSIBLE,
        max(depths, default=-1),
        likeness,
        (-reading.tier, -reading.leniency),
        sum(bool(check.fault) for check in own),
        sum(map(len, checks)),
    )
