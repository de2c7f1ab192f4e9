"""One input to a program: its right run, and its run under any other rules."""

from functools import cached_property
from typing import NamedTuple

from kmtrace.framework.catalogue import Suspect
from kmtrace.methods.kmeans.sheet.variation import (
    Kernels,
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
    trace: KMeansTrace
    printed: Printed


class RightRun:
    def __init__(self, trace: KMeansTrace) -> None:
        self.trace, self.printed = trace, printed_by(trace)

    @cached_property
    def _kernels(self) -> Kernels:
        return Kernels(self.trace.start.points)

    def is_right(self, listings: list[Listing]) -> bool | None:
        """Whether a right program can print this. None if there are too many close calls to try."""
        if agree(listings, self.printed, LAST_DIGIT):
            return True
        programs = RightPrograms(self._kernels, self.trace.start)
        if any(self._run(rules, listings, LAST_DIGIT) for rules in programs):
            return True
        return False if programs.all_tried else None

    def reproduce(self, suspect: Suspect[Variation], listings: list[Listing]) -> Rerun | None:
        """The suspect's run, if it prints just this."""
        return self._run(suspect.rules(self._kernels), listings, ROUNDED)

    def printed_by(self, suspect: Suspect[Variation]) -> Printed | None:
        """None if the suspect's run never ends."""
        rerun = self._run(suspect.rules(self._kernels), [], ROUNDED)
        return rerun and rerun.printed

    def _run(self, rules: Variation, listings: list[Listing], slack: float) -> Rerun | None:
        """Gives up at the first distortion that differs."""
        wanted = next((seen.rows[:, 0] for seen in listings if seen.flag == DISTORTIONS), ())
        steps = []
        try:
            for step in steps_under(rules, self.trace.start):
                steps.append(step)
                if not isinstance(step, Update) or step.iteration > len(wanted):
                    continue
                if not close(wanted[step.iteration - 1], step.distortion, slack):
                    return None
        except NoResultError:
            return None
        trace = KMeansTrace(tuple(steps))
        printed = rules.printed(trace)
        return Rerun(trace, printed) if agree(listings, printed, slack) else None
