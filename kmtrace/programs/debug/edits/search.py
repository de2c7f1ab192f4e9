"""Trying edits, the most suspicious first, until one or two make a program right on every input."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice
from typing import Any

from kmtrace.programs.debug.edits.edit import Code, Edit
from kmtrace.programs.debug.edits.moves import MOVES
from kmtrace.programs.debug.edits.mutations import MUTATIONS
from kmtrace.programs.debug.edits.templates import TEMPLATES
from kmtrace.programs.debug.examiner import Reading, Scope
from kmtrace.programs.debug.inquiry import Inquiry, Probe
from kmtrace.programs.debug.run import Run
from kmtrace.programs.debug.samples import Sample
from kmtrace.programs.debug.source import Source, Splice

# The search is limited by steps and not by seconds, so that it ends alike on any machine.
BUDGET = 400_000
STEPS_FOR_A_RUN = 600  # what starting one costs, as a number of steps
PAIRED = 16  # of the likeliest edits, that are tried two at a time
CALLS_FOR_A_STEP = 5  # of Python functions, as in SciPy, that cost as much as one step
MOST_READINGS = 4
FRESH = 10  # inputs of the kind that showed the fault, which an edit must pass too

# A formula on such a line is a ridge, a floor or a tolerance, which a program is free to choose.
_CONVENTION = re.compile(
    r"eye\(|identity|ridge|\breg|jitter|eps|floor|clip|\btol|thresh|smooth|\de-\d|\b0?\.00", re.I
)

Fix = tuple[Edit, ...]


def is_convention(fix: Fix, inquiry: Inquiry) -> bool:
    """Return whether a fix may only turn one lawful variant into another, and so proves nothing."""
    if inquiry.is_right_on_decimals:
        return False
    if inquiry.examiner.has_own_variant:
        return True
    texts = [change.old for edit in fix if edit.is_formula for change in edit.changes]
    texts += [x.source.text[a:b] + new for x in fix for a, b, new in x.splices]
    return inquiry.stops_after is None and any(map(_CONVENTION.search, texts))


def _merged(fix: Fix) -> Fix:
    """Return a fix in which two edits to the same line have become one."""
    first, last = fix[0], fix[-1]
    lines = [{change.line for change in edit.changes} for edit in (first, last)]
    if first is last or first.source is not last.source or not lines[0] & lines[1]:
        return fix
    splices, why = first.splices + last.splices, f"{first.why} {last.why}"
    return (Edit(first.source, splices, why, 0, is_formula=first.is_formula or last.is_formula),)


class EditSearch:
    """The search for a fix to a program whose inquiry has found faults."""

    def __init__(self, inquiry: Inquiry, on_progress: Callable[[str, int, int], None]) -> None:
        self._inquiry, self._on_progress = inquiry, on_progress
        self._faulty = sorted(
            inquiry.faulty, key=lambda probe: (probe.trait != "plain", probe.run.steps)
        )
        self._first = self._faulty[0]
        self._traits = {probe.trait for probe in self._faulty}
        ended = [probe.run.steps for probe in inquiry.probes if not probe.run.failure]
        is_about_the_end = inquiry.stops_after is not None or self._first.fault.step == "the loop"
        self._plan: dict[str, Any] = {
            "most_steps": 1000 + (15 if is_about_the_end else 3) * max(ended, default=5000)
        }
        self._quick = {} if is_about_the_end else {"cut": inquiry.examiner.rounds}
        self._spent, self._weight = 0, 1.0  # the latter is what one of this program's steps costs
        self._partial: list[Edit] = []  # each mends some inputs, but not all

    def find(self) -> Fix | None:
        """Return one edit or two after which every probe passes, or None."""
        if self._first.fault.step == "the objective":  # any other number would pass for a fix
            return None
        edits = self._candidates()
        for fix in self._fixes(edits):
            if self._spent > BUDGET:
                break
            self._on_progress("trying edits", self._spent, BUDGET)
            if self._is_fix(fix):
                return _merged(fix)
        return None

    def _fixes(self, edits: list[Edit]) -> Iterator[Fix]:
        """Yield likely single edits, then pairs, and then the rest."""
        likely = [edit for edit in edits if edit.rank < 3]
        yield from ((edit,) for edit in likely)
        yield from self._with_partial(likely)
        yield from (
            x
            for x in combinations([x for x in edits if not x.is_formula][:PAIRED], 2)
            if not x[0].is_near(x[1])
        )
        yield from ((edit,) for edit in edits if edit.rank >= 3)
        yield from self._with_partial(likely)

    def _with_partial(self, edits: list[Edit]) -> Iterator[Fix]:
        """Yield each edit that has mended some inputs, together with each likely other edit."""
        partial, self._partial = self._partial[:2], []
        for first in partial:
            others = sorted(edits, key=lambda edit: not edit.trait)
            yield from ((first, edit) for edit in islice(others, 80) if not edit.is_near(first))

    def _candidates(self) -> list[Edit]:
        """Return the edits to the lines that ran, the most suspicious first."""
        inquiry, subject = self._inquiry, self._inquiry.runner.subject
        traced = inquiry.run(self._first.run.sample, wants_lines=True, **self._plan)
        ran = traced.lines
        self._weight = 1 + traced.calls / CALLS_FOR_A_STEP / max(traced.steps, 1)
        loop = subject.loop_at(inquiry.plan.loop)
        main = [loop.node] if loop else []
        inside = [(subject.source_of(x), x) for node in main for x in (node, *subject.reach(node))]
        found: dict[tuple[Source, tuple[Splice, ...]], tuple[float, Edit]] = {}
        for source in subject.sources:
            code = Code(source, {place.line for place in ran if place.file == source.file})
            spans = [source.span(node) for own, node in inside if own is source]
            for edit in (x for make in (*TEMPLATES, *MOVES, *MUTATIONS) for x in make(code)):
                is_inside = not main or any(a <= edit.splices[0].start <= b for a, b in spans)
                rank = edit.rank + (0 if is_inside or edit.trait else 1.5)
                if edit.trait:
                    rank += -1 if edit.trait in self._traits and "plain" not in self._traits else 3
                found.setdefault((source, edit.splices), (rank, edit))
        ranked = sorted(found.values(), key=lambda pair: pair[0])
        return [replace(edit, rank=rank) for rank, edit in ranked]

    def _is_fix(self, fix: Fix) -> bool:
        """Return whether the edited program passes the failed probes, the rest, and new ones."""
        inquiry = self._inquiry
        run = self._run(self._first.run.sample, fix, **self._quick)
        if run.failure and not run.is_cut and not self._first.run.failure:
            return False
        for reading in self._right_readings(run)[:3]:
            mended = (self._probe(x.run.sample, fix, reading) for x in self._faulty[:4])
            if not self._all_pass(mended, 0.5):
                continue
            fresh = [
                inquiry.sample(trait, 200 + seed)
                for seed, trait in enumerate(
                    [self._first.trait] * FRESH + [*dict.fromkeys(inquiry.examiner.traits)]
                )
            ]
            samples = [*(probe.run.sample for probe in inquiry.probes), *fresh]
            judged = sum(x.is_right or bool(x.describe) for x in inquiry.probes) / len(
                inquiry.probes
            )
            if self._all_pass((self._probe(x, fix, reading) for x in samples), 0.6 * judged):
                return True
            self._partial += fix[:1] * (len(fix) == 1)
            break
        return False

    def _right_readings(self, run: Run) -> list[Reading]:
        """Return the readings under which an edited run is right, and does all the work."""
        checks = (self._inquiry.examiner.checks(run, Scope(only=x)) for x in self._readings)
        least = self._first.check.work
        return [
            x for found in checks for x in found if found[x].is_right and found[x].work >= least
        ]

    @cached_property
    def _readings(self) -> list[Reading]:
        """The readings by which an edited program may be right: the likeliest of the textbook's."""
        inquiry, old = self._inquiry, self._inquiry.reading
        if inquiry.is_right_on_decimals:
            return [old]
        checks = inquiry.examiner.checks(self._first.run, Scope())
        alike = [
            x for x in checks if (x.view, x.loop) == (old.view, old.loop) and x.tier <= old.tier
        ]
        alike.sort(key=lambda reading: -checks[reading].likeness)
        alike.sort(key=lambda reading: reading.where != old.where)
        return list(dict.fromkeys([old, *alike[:MOST_READINGS]]))

    def _all_pass(self, probes: Iterator[Probe], least_share: float) -> bool:
        """Return whether no probe has a fault, and enough are right without skipping any work."""
        passed = []
        for probe in probes:
            is_cut = any(one.size is None and one.end == "cut" for one in probe.run.passes)
            if probe.describe or (is_cut and not self._quick and not probe.check.is_unfinished):
                return False
            is_whole = not probe.run.failure or probe.run.is_cut or self._inquiry.always_fails
            passed.append(probe.is_right and is_whole and not probe.stops_at_once)
        return sum(passed) >= max(1, least_share * len(passed))

    def _probe(self, sample: Sample, fix: Fix, reading: Reading) -> Probe:
        return self._inquiry.probe(self._run(sample, fix), reading)

    def _run(self, sample: Sample, fix: Sequence[Edit], **plan: Any) -> Run:
        splices: dict[Source, list[Splice]] = {}
        for edit in fix:
            splices.setdefault(edit.source, []).extend(edit.splices)
        run = self._inquiry.run(sample, splices, **self._plan | plan)
        is_slow = run.failure and run.failure.kind in ("OutOfTime", "timeout", "memory")
        self._spent += int(run.steps * self._weight) + STEPS_FOR_A_RUN + BUDGET // 8 * bool(is_slow)
        return run
