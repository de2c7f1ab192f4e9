"""The correct k-means run on one input, and reruns of that input with known mistakes."""

from functools import cached_property
from typing import NamedTuple

from kmtrace.framework.catalogue import Suspect
from kmtrace.methods.kmeans.sheet.variation import (
    CachedRules,
    NoResultError,
    Printed,
    Variation,
    printed_by,
    steps_under,
)
from kmtrace.methods.kmeans.steps import KMeansTrace, Update
from kmtrace.programs.hw1.leeway import RightPrograms
from kmtrace.programs.hw1.outputs import DISTORTIONS, LAST_DIGIT, ROUNDED, Listing, agree, close


class Rerun(NamedTuple):
    """A k-means run under changed rules, and what an HW1 program would print for it."""

    trace: KMeansTrace
    printed: Printed


class RightRun:
    """The correct k-means run on one input, which can be run again with known mistakes."""

    def __init__(self, trace: KMeansTrace) -> None:
        self.trace, self.printed = trace, printed_by(trace)

    @cached_property
    def _cached_rules(self) -> CachedRules:
        """The correct rules with a cache of their results, which all the reruns share."""
        return CachedRules(self.trace.start.points)

    def is_right(self, listings: list[Listing]) -> bool | None:
        """Return whether a correct program could print these outputs, allowing for rounding.

        Return None if there are too many near ties to try every way of deciding them.
        """
        if agree(listings, self.printed, LAST_DIGIT):
            return True
        programs = RightPrograms(self._cached_rules, self.trace.start)
        if any(self._run(rules, listings, LAST_DIGIT) for rules in programs):
            return True
        return False if programs.all_tried else None

    def reproduce(self, suspect: Suspect[Variation], listings: list[Listing]) -> Rerun | None:
        """Return the k-means run with a suspect's mistakes if it prints these outputs, or None."""
        return self._run(suspect.rules(self._cached_rules), listings, ROUNDED)

    def printed_by(self, suspect: Suspect[Variation]) -> Printed | None:
        """Return what a program with a suspect's mistakes prints, or None if it gives no result."""
        rerun = self._run(suspect.rules(self._cached_rules), [], ROUNDED)
        return rerun.printed if rerun else None

    def _run(self, rules: Variation, listings: list[Listing], tolerance: float) -> Rerun | None:
        """Return the k-means run under these rules if it ends and matches the outputs, or None.

        It gives up at the first distortion that differs.
        """
        wanted = next((seen.rows[:, 0] for seen in listings if seen.flag == DISTORTIONS), ())
        steps = []
        try:
            for step in steps_under(rules, self.trace.start):
                steps.append(step)
                if not isinstance(step, Update) or step.iteration > len(wanted):
                    continue
                if not close(wanted[step.iteration - 1], step.distortion, tolerance):
                    return None
        except NoResultError:
            return None
        trace = KMeansTrace(tuple(steps))
        printed = rules.printed(trace)
        return Rerun(trace, printed) if agree(listings, printed, tolerance) else None
