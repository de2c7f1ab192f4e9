"""Finding out which method a program is, and how to call it, by trying."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kmtrace.programs.debug.calls import Call, in_each_form
from kmtrace.programs.debug.crashes import SIZED_BY_DIMENSION, described, is_hang
from kmtrace.programs.debug.em.examining import EmExaminer
from kmtrace.programs.debug.examiner import Clues, Examiner, Fault, Judgement
from kmtrace.programs.debug.inquiry import Attempt, Inquiry
from kmtrace.programs.debug.kmeans.examining import KMeansExaminer
from kmtrace.programs.debug.linkage.examining import LinkageExaminer
from kmtrace.programs.debug.plans import Planner, likeness
from kmtrace.programs.debug.runner import Runner
from kmtrace.programs.debug.subject import Subject

MOST_MUTE_RUNS = 4  # forms in which it runs but shows nothing, before another call is tried
PATIENCE = 15  # times the limit for one run, for the whole search
EXAMINERS: dict[str, type[Examiner]] = {
    "kmeans": KMeansExaminer,
    "hierarchy": LinkageExaminer,
    "gmm": EmExaminer,
}


def variants() -> list[str]:
    return list(dict.fromkeys(x for kind in EXAMINERS.values() for x in kind.variants.values()))


def likeliest_methods(subject: Subject) -> list[str]:
    """A file that has both is about the later one, as EM may take its start from k-means."""
    ranked = sorted(EXAMINERS, key=lambda name: -method_score(subject, name))
    return (
        [*named_methods(subject)[-1:], *ranked] if ranked[0] in named_methods(subject) else ranked
    )


def named_methods(subject: Subject) -> list[str]:
    """Those that have a function or a class of their own name."""
    routines = [] if subject.entry else subject.routines.values()
    return [
        name
        for name, kind in EXAMINERS.items()
        if any(
            re.search(kind.entry_words, r.name.lower()) and likeness(r, kind) > 8 for r in routines
        )
    ]


def method_score(subject: Subject, name: str) -> float:
    """By what the entry and the file are called, and by what the code speaks of."""
    kind, entry = EXAMINERS[name], subject.routines.get(subject.entry.partition(".")[0])
    routines = [entry] if entry else subject.routines.values()
    words = set(re.findall(kind.words, (entry.text if entry else subject.text).lower()))
    is_titled = bool(re.search(kind.entry_words, subject.title.lower().partition(".")[0]))
    return (
        max((likeness(routine, kind) for routine in routines), default=0)
        + 5 * is_titled
        + len(words)
    )


@dataclass
class Search:
    runner: Runner
    variant: str = ""
    k: int | None = None
    d: int | None = None
    tried: list[Inquiry] = field(default_factory=list)  # none of which came to anything

    def __post_init__(self) -> None:
        self._deadline = self.runner.seconds_used() + PATIENCE * self.runner.python.seconds

    def inquiries(self, kind: type[Examiner]) -> list[Inquiry]:
        """For the first entry that can be judged: one, or one for each variant that it offers."""
        found: list[Inquiry] = []
        for call in Planner(self.runner.subject, kind).calls():
            if found and (call.entry != found[0].call.entry or not call.variant):
                break
            is_wanted = self.variant in ("", call.variant) or not call.variant
            if is_wanted and call.variant not in [one.call.variant for one in found]:
                found += filter(None, [self._best_form(call, kind)])
        return found

    def _best_form(self, call: Call, kind: type[Examiner]) -> Inquiry | None:
        """A form in which it is right, or else the first in which it is seen to be wrong."""
        doubtful, slow_runs, mute_runs = list[Inquiry](), 0, 0
        for inquiry in self._forms(call, kind):
            attempt = inquiry.try_on("plain")
            if attempt.judgement.excuse or not (
                attempt.run.failure or attempt.fault or attempt.is_right
            ):
                attempt = max((attempt, *self._retries(inquiry)), key=_worth)
            fault = attempt.fault
            has_failed = bool(attempt.run.failure) and not is_hang(attempt.run.failure)
            if (attempt.is_right and not has_failed) or (fault and fault.explanations):
                return (
                    inquiry
                    if not doubtful or inquiry.d > 1 or doubtful[0].attempts[0].run.failure
                    else doubtful[0]
                )
            (doubtful if fault or attempt.is_right else self.tried).append(inquiry)
            slow_runs += is_hang(attempt.run.failure)
            mute_runs += not (attempt.run.failure or fault or attempt.is_right)
            if slow_runs > 1 or (slow_runs and doubtful) or mute_runs > MOST_MUTE_RUNS:
                break
        return doubtful[0] if doubtful else None

    def _retries(self, inquiry: Inquiry) -> Iterator[Attempt]:
        """A random start can spoil a run, or end it before anything shows."""
        for _ in range(5 if inquiry.attempts[-1].judgement.excuse else 2):
            last = inquiry.attempts[-1]
            if is_hang(last.run.failure) or _worth(last) > 1:
                return
            yield inquiry.try_on("plain")

    def _forms(self, call: Call, kind: type[Examiner]) -> Iterator[Inquiry]:
        forms = [
            (c, self.d or d)
            for c, d in in_each_form(call, bool(kind.variants))
            if self.d in (None, 1) or "flat" not in c.form
        ]
        forms = list(dict.fromkeys(forms))
        written = re.search(r"^\s+[kK] ?= ?([2-6]) *(#.*)?$", call.text, re.M)
        fixed = self.k or (written and int(written[1]))  # it need not work for any other
        sizes = [(c, fixed or (2 if d == 3 else 3), d) for c, d in forms]
        others = (2, 4) if call.gives("k") and not fixed else ()
        sizes += [(c, k, d) for k in others for c, d in forms if d < 3]
        for formed, k, d in sizes:
            if self.runner.seconds_used() > self._deadline:
                return
            yield self.inquiry(formed, kind, k, d)

    def inquiry(self, call: Call, kind: type[Examiner], k: int, d: int) -> Inquiry:
        may_loop = call.has_iterations or bool(re.search(r"\b(while|break)\b", call.text))
        clues = Clues(
            call.text,
            self.runner.subject.text,
            may_loop,
            call.gives("start"),
            call.variant or self.variant,
        )
        return Inquiry(self.runner, call, kind(clues), k, d)

    def sized_by_dimension(self, inquiry: Inquiry) -> Inquiry | None:
        """If it is right for k = d = 2 and for k = d = 3, a crash for k = 3, d = 2 is a mistake."""
        if inquiry.k != inquiry.d or not inquiry.call.gives("k") or self.k or self.d:
            return None
        kind, k = type(inquiry.examiner), inquiry.k
        even, uneven = (self.inquiry(inquiry.call, kind, k + 1, d) for d in (k + 1, k))
        for _ in range(2):
            run = uneven.try_on("plain").run
            if not (
                run.failure
                and run.failure.kind in ("IndexError", "ValueError")
                and run.failure.places
            ):
                return None
            message = f"It works only while k is the number of columns. {described(run.failure)}"
            fault = Fault(
                "a crash", message, None, [(SIZED_BY_DIMENSION,)], place=run.failure.places[-1]
            )
            uneven.attempts[-1] = Attempt(run, Judgement(fault=fault))
        return uneven if any(even.try_on("plain").is_right for _ in range(4)) else None


def _worth(attempt: Attempt) -> int:
    """How much it tells."""
    if attempt.fault:
        return 3 if attempt.fault.explanations else 2
    return 3 if attempt.is_right and not attempt.run.failure else int(attempt.is_right)
