"""From a program to a verdict. It is accused only where two inputs show a fault."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.programs.debug.calls import Call
from kmtrace.programs.debug.crashes import SIZED_BY_DIMENSION, crash_fault, is_hang
from kmtrace.programs.debug.examiner import Examiner, Fault, Judgement, Sample
from kmtrace.programs.debug.run import Place, Run
from kmtrace.programs.debug.runner import UNREADABLE, Runner

MORE_INPUTS = 8  # that are tried, to confirm a fault that one input has shown
SHRINKING = 1.0  # times the limit for a run, to spend on making an input smaller
MOST_SLOW_RUNS = 3  # that reach the limit, before the rest of the inputs are left out


@dataclass(frozen=True)
class Attempt:
    run: Run
    judgement: Judgement

    @property
    def fault(self) -> Fault | None:
        return self.judgement.fault

    @property
    def is_right(self) -> bool:
        return self.judgement.is_right and not self.fault


@dataclass
class Inquiry:
    """Into one way of calling a program, with data of one form and width."""

    runner: Runner
    call: Call
    examiner: Examiner
    k: int
    d: int
    attempts: list[Attempt] = field(default_factory=list)

    def attempt(self, sample: Sample, is_close: bool = False) -> Attempt:
        run = self.runner.run(self.call, sample, self.examiner.start(sample), is_close)
        try:
            with np.errstate(all="ignore"):
                judgement = self.examiner.judge(run)
        except UNREADABLE as error:  # a program's values may be anything
            judgement = Judgement(
                notes=(f"The values of one run could not be followed: {error!r}.",)
            )
        if run.failure and not (judgement.fault and judgement.fault.explanations):
            works = any(
                one.is_right and one.run.is_whole and not one.run.failure for one in self.attempts
            )
            fault, note = crash_fault(run, judgement, self.runner.subject, works)
            if fault and works:
                fault = replace(fault, explanations=self.examiner.explain_crash(sample))
            notes = (*judgement.notes, *filter(None, [note]))
            judgement = replace(judgement, fault=judgement.fault or fault, notes=notes)
        return Attempt(run, judgement)

    def try_on(self, trait: str) -> Attempt:
        sample = self.examiner.sample(self.k, self.d, trait, len(self.attempts))
        self.attempts.append(found := self.attempt(sample))
        return found

    def try_own(self, points: Floats) -> None:
        for seed in range(2):
            self.attempts.insert(seed, self.attempt(Sample(points, self.k, "own", seed)))

    def complete(self) -> None:
        """Try every kind of input, and more of the kind that shows a fault."""
        for trait in self.examiner.traits():
            if self._is_settled():
                break
            self.try_on(trait)
        for _ in range(MORE_INPUTS):
            if len(self.faulty) not in (1, 2) or self._is_settled():
                break
            self.try_on(self.faulty[0].run.sample.trait.replace("own", "plain"))

    def _is_settled(self) -> bool:
        slow = sum(is_hang(one.run.failure) for one in self.attempts)
        is_sure = any(
            one.fault and not (one.fault.is_early_end or one.fault.is_faint) for one in self.faulty
        )
        return slow >= MOST_SLOW_RUNS or (
            is_sure and len(self.faulty) > (2 if self._names() else 4)
        )

    @property
    def faulty(self) -> list[Attempt]:
        goes_on = any(one.judgement.goes_on for one in self.attempts)
        return [x for x in self.attempts if x.fault and not (x.fault.is_early_end and goes_on)]

    def _names(self) -> list[tuple[str, ...]]:
        """The explanations that most of the faulty inputs bear out, and at least two."""
        inputs = {x.run.sample.points.tobytes(): x.fault for x in self.faulty if x.fault}
        votes = Counter(name for fault in inputs.values() for name in _names_of(fault))
        return [
            name
            for name, count in votes.items()
            if count == max(2, *votes.values()) and count >= len(inputs) / 2
        ]

    def accusation(self) -> Attempt | None:
        """The clearest of the faults, with only those explanations that a second input confirms."""
        if len({one.run.sample.points.tobytes() for one in self.faulty}) < 2:
            return None
        names = self._names()
        if not (names or self.call.is_faithful):
            return None
        chosen = min(
            self.faulty,
            key=lambda one: (one.run.sample.trait != "own", not self._bears_out(one, names)),
        )
        if chosen.run.sample.trait != "own" and names != [(SIZED_BY_DIMENSION.id,)]:
            chosen = self._smallest(chosen, names)
        assert chosen.fault is not None
        kept = [e for e in chosen.fault.explanations if tuple(m.id for m in e) in names]
        fault = replace(
            chosen.fault, explanations=kept, place=chosen.fault.place or self._stored_at(chosen)
        )
        return replace(chosen, judgement=replace(chosen.judgement, fault=fault))

    def _bears_out(self, attempt: Attempt, names: list[tuple[str, ...]]) -> bool:
        return bool(attempt.fault) and set(names) <= set(_names_of(attempt.fault))

    def _smallest(self, found: Attempt, names: list[tuple[str, ...]]) -> Attempt:
        """Leave out rows for as long as the same fault shows."""
        deadline = self.runner.seconds_used() + SHRINKING * self.runner.python.seconds
        least, is_crash = self.examiner.least_rows(found.run.sample), bool(found.run.failure)
        candidates = _smaller(found.run.sample, least)
        while self.runner.seconds_used() < deadline and not is_hang(found.run.failure):
            if (sample := next(candidates, None)) is None:
                break
            tried = self.attempt(sample)
            is_alike = (
                tried.fault and found.fault and tried.fault.is_early_end == found.fault.is_early_end
            )
            if is_alike and self._bears_out(tried, names) and bool(tried.run.failure) == is_crash:
                found, candidates = tried, _smaller(sample, least)
        return found

    def _stored_at(self, found: Attempt) -> Place | None:
        """Run it again, missing no value, and see which line first holds the wrong one."""
        test = found.fault and found.fault.is_wrong_value
        if not test:
            return None
        sample = found.run.sample
        again = self.runner.run(self.call, sample, self.examiner.start(sample), is_close=True)
        sighting = again.first_sighting(test) or found.run.first_sighting(test)
        return sighting and sighting.place


def _names_of(fault: Fault | None) -> list[tuple[str, ...]]:
    return [tuple(m.id for m in found) for found in fault.explanations] if fault else []


def _smaller(sample: Sample, least: int) -> Iterator[Sample]:
    """Without a half of the rows, then a quarter, and at last one."""
    n = len(sample.points)
    for size in dict.fromkeys(max(1, min(n // parts, n - least)) for parts in (2, 4, n)):
        for first in range(0, n - size + 1, size) if n - size >= least else ():
            yield sample.without(range(first, first + size))
