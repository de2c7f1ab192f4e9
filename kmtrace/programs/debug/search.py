"""Finding out how to call a program, and which of its loops is the method's, by trying."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from kmtrace.programs.debug.calling.call import Call
from kmtrace.programs.debug.calling.entries import Entry, entries
from kmtrace.programs.debug.calling.forms import Form, authors_form, forms_for
from kmtrace.programs.debug.calling.planner import calls_for
from kmtrace.programs.debug.crashes import TOO_SLOW, is_misspelt
from kmtrace.programs.debug.examiner import WITHOUT_STEPS, Examiner, Reading, Scope
from kmtrace.programs.debug.readings import Standing, best_reading
from kmtrace.programs.debug.run import LoopPlan, Run
from kmtrace.programs.debug.runner import Runner
from kmtrace.programs.debug.samples import Sample
from kmtrace.programs.debug.syntax import Function, Loop

MOST_STEPS = 60_000  # of one trial run
MOST_RUNS = 600  # for the likeliest method; one entry may take a third of them
MOST_READINGS = 10  # runs of one entry that have values to read
MOST_SLOW_RUNS = 3
HOPELESS = ("NameError", "ModuleNotFoundError", "SyntaxError")  # whatever the form of the data


class Trial(NamedTuple):
    """One call in one form, with a run of it in which every loop was recorded."""

    call: Call
    examiner: Examiner
    run: Run
    reading: Reading | None = None
    standing: Standing | None = None

    @property
    def is_right(self) -> bool:
        return bool(self.standing and self.standing.is_right)

    @property
    def shows_steps(self) -> bool:
        """Whether the method's steps seem to have been seen, and not just its result."""
        return self.is_understood and self.reading is not None and self.reading.tier < WITHOUT_STEPS

    @property
    def worth(self) -> tuple[float, ...]:
        """How far it got. Of two trials, the greater is the better."""
        has_ended, steps = not self.run.failure, min(self.run.steps, 20)
        return self.is_right, self.shows_steps, self.is_understood, has_ended, steps

    @property
    def likeness(self) -> float:
        return self.standing.likeness if self.standing else 0

    @property
    def is_understood(self) -> bool:
        return bool(self.standing and (self.standing.is_right or self.standing.is_plausible))


@dataclass
class Search:
    """Tries the calls of one program. `variant`, `k` and `d` are the user's, if they gave any."""

    runner: Runner
    variant: str = ""
    k: int | None = None
    d: int | None = None
    failed: dict[type[Examiner], Trial] = field(default_factory=dict)  # each one's first attempt
    _slow_runs: int = 0
    _runs_left: int | None = None
    _forms: dict[object, list[Form]] = field(default_factory=dict)

    def trials(self, kind: type[Examiner]) -> list[Trial]:
        """Return a trial of the first entry that is understood, or one for each of its linkages."""
        weak: list[Trial] = []
        self._runs_left = MOST_RUNS if self._runs_left is None else MOST_RUNS // 6
        for entry in entries(self.runner.subject, kind):
            holders = self.runner.subject.source_of(entry.node).ancestors(entry.node)
            is_in_function = isinstance(entry.node, Loop) and any(
                isinstance(x, Function) for x in holders
            )
            if is_in_function and any(trial.is_right for trial in weak):  # it was recorded already
                continue
            tried = [self._best_trial(entry, kind, *x) for x in self._variants(entry, kind).items()]
            found = [trial for trial in tried if trial and trial.is_understood]
            if any(isinstance(holder, Loop) for holder in holders):  # it may be only part of a step
                found = [trial for trial in found if trial.is_right]
            is_named = bool(
                self.runner.subject.entry or re.search(kind.entry_words, entry.name.lower())
            )
            telling = (x.shows_steps and (is_named or x.is_right) for x in found)
            if any(telling) or any(map(_is_explained, found)):
                return found
            found = [x for x in found if x.shows_steps or x.is_right or self.runner.subject.entry]
            weak = max(weak, found, key=lambda some: [(x.is_right, x.likeness) for x in some])
            if first := next(filter(None, tried), None):
                self.failed.setdefault(kind, first)
                if first.run.failure and is_misspelt(first.run.failure, self.runner.subject):
                    break
        return weak

    def _variants(self, entry: Entry, kind: type[Examiner]) -> dict[str, str]:
        """Return the word by which the program may be told each linkage that it mentions."""
        text = self.runner.subject.text_with_uses(entry.owner or entry.node)
        literals = re.findall(r"""["']([\w -]{1,20})["']""", text)[::-1]
        keys = {x: re.sub(r"[ _-]?(link(age)?|distance)$", "", x.lower()) for x in literals}
        words = {kind.variants[key]: word for word, key in keys.items() if key in kind.variants}
        if self.variant in words:
            return {self.variant: words[self.variant]}
        return dict(sorted(words.items())) if len(words) > 1 else {self.variant: ""}

    def _best_trial(
        self, entry: Entry, kind: type[Examiner], variant: str, word: str
    ) -> Trial | None:
        """Return the first call and form in which an entry is right, or else the most telling."""
        best: Trial | None = None
        hopeless: list[tuple[object, ...]] = []  # calls that fail whatever the form
        readings = 0
        for count, (call, k) in enumerate(self._attempts(entry, kind, word)):
            is_spent = count > MOST_RUNS / 3 or not self._runs_left
            if is_spent or readings > MOST_READINGS or self._slow_runs > MOST_SLOW_RUNS:
                break
            if call.statements in hopeless:
                continue
            is_told = bool(word) and (call.gives_word or self.variant == variant)
            examiner = kind(
                call.text,
                self.runner.subject.text,
                variant if is_told else self.variant,
                bool(self.variant),
            )
            trial = self.trial(call, examiner, k)
            failure, self._runs_left = trial.run.failure, (self._runs_left or 1) - 1
            if failure and is_misspelt(failure, self.runner.subject) and not trial.is_right:
                return trial._replace(reading=None, standing=None)
            if failure and failure.kind in HOPELESS and not trial.run.passed_over:
                hopeless.append(call.statements)
            readings += trial.reading is not None and (not failure or trial.is_understood)
            is_only_result = trial.reading and trial.reading.tier >= WITHOUT_STEPS
            if best and best.shows_steps and is_only_result:
                continue
            if not failure and (trial.is_right or _is_explained(trial)):
                return trial
            readings += 3 * trial.is_right
            if best is None or trial.worth > best.worth:
                best = trial
        return best

    def _attempts(
        self, entry: Entry, kind: type[Examiner], word: str
    ) -> Iterator[tuple[Call, int]]:
        """Yield each call in each form with each k. The likeliest forms of all calls come first."""
        calls = list(calls_for(self.runner.subject, entry, kind, word))
        for turn in range(3):
            for call in calls:
                forms, sizes = self._forms_of(call, kind), self._sizes(call)
                usual = [x for x in forms if x.width <= 2 or x is forms[0]]
                if turn == 0:
                    pairs = [(form, sizes[0]) for form in usual]
                elif turn == 1:
                    pairs = [(form, k) for k in sizes[1:] for form in usual]
                else:
                    pairs = [
                        (x, 2 if x.width == sizes[0] else sizes[0]) for x in forms if x not in usual
                    ]
                yield from ((replace(call, form=form), self.k or k) for form, k in pairs)

    def _sizes(self, call: Call) -> list[int]:
        """Return the values of k to try. The author's comes first, as code may depend on it."""
        if self.k or not (call.gives("k") or call.gives("start")):
            return [self.k or 3]
        return list(dict.fromkeys([call.authors_k if 2 <= call.authors_k <= 4 else 3, 3, 2]))

    def _forms_of(self, call: Call, kind: type[Examiner]) -> list[Form]:
        """Return the forms in which to give a call its points, first that of the author's own."""
        forms = forms_for(call.data_role, call.text, "pandas" in self.runner.subject.text)
        forms = [x for x in forms if kind.variants or "distance" not in x.kind]
        if call.own_data and call.data_role != "distances":
            forms = self._authors_forms(call, kind) + forms
        if self.d:
            forms = [x._replace(width=self.d) for x in forms if self.d == 1 or "flat" not in x.kind]
        return list(dict.fromkeys(forms))

    def _authors_forms(self, call: Call, kind: type[Examiner]) -> list[Form]:
        """Make the author's own data, and return its form if it is one that we can give."""
        if call.own_data not in self._forms:
            making, plan = replace(call, statements=call.own_data), LoopPlan(None, 0, 0, MOST_STEPS)
            run = self.runner.run(making, kind("", "").sample(3, 2, "plain", 0), {}, plan)
            form = authors_form(run.form) if run.form else None
            self._forms[call.own_data] = [form] if form else []
        return self._forms[call.own_data]

    def trial(self, call: Call, examiner: Examiner, k: int) -> Trial:
        """Run a call and read its loops. A random start can spoil a run, so a few are tried."""
        trials: list[Trial] = []
        for seed in range(4):
            run = self.survey(call, examiner, examiner.sample(k, call.form.width, "plain", seed))
            self._slow_runs += bool(run.failure and run.failure.kind in TOO_SLOW)
            trial = Trial(call, examiner, run, *best_reading(examiner, [run]) or ())
            trials.append(trial)
            is_spoilt = (
                any(len(one.rounds) > 1 or one.depth for one in run.passes) and trial.reading
            )
            if not is_spoilt or (trial.shows_steps and not run.failure) or self._slow_runs:
                break
            if seed and not (
                trial.is_understood or (run.failure and run.failure.kind == "ZeroDivisionError")
            ):
                break
        return max(trials, key=lambda trial: trial.worth)

    def survey(self, call: Call, examiner: Examiner, sample: Sample) -> Run:
        """Run a call with all its loops recorded, and none cut before it has seen every point."""
        n = len(sample.points)
        is_whole = examiner.rounds > n
        kept, cut = (5 * n, examiner.rounds) if is_whole else (examiner.rounds, n + 2)
        plan = LoopPlan(
            None, kept, cut, MOST_STEPS, 1 + (not is_whole), True, -2 if is_whole else n
        )
        start = examiner.start(sample) if call.gives("start") else {}
        return self.runner.run(call, sample, start, plan)


def _is_explained(trial: Trial) -> bool:
    """Return whether a known mistake gives a trial's values, so that its call must be right."""
    if not (trial.reading and trial.is_understood) or trial.run.failure:
        return False
    check = trial.examiner.checks(trial.run, Scope(only=trial.reading)).get(trial.reading)
    with np.errstate(all="ignore"):
        return bool(check and check.fault and check.fault().explanations)
