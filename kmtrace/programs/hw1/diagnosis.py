"""The verdict on a program's output: right or not, where it first goes wrong, and why."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.engine.trace import Json
from kmtrace.explain.document import Paragraph, Section
from kmtrace.explain.formulas import Term, vector
from kmtrace.explain.story import Notation
from kmtrace.framework.catalogue import Explanation, explanations_json, explanations_text
from kmtrace.framework.status import Status
from kmtrace.methods.kmeans.conventions import USUAL
from kmtrace.methods.kmeans.sheet.mistakes import KMEANS
from kmtrace.methods.kmeans.steps import KMeansStep, KMeansTrace, Update
from kmtrace.methods.kmeans.story.story import KMeansStory
from kmtrace.programs.hw1.leeway import SMALL
from kmtrace.programs.hw1.outputs import (
    DISTORTIONS,
    FLAGS,
    LABELS,
    LAST_DIGIT,
    NOUNS,
    ROUNDED,
    Listing,
    agree,
    close,
)
from kmtrace.programs.hw1.printing import java_format
from kmtrace.programs.hw1.problem import RightRun
from kmtrace.words import count, listing, ordinal


@dataclass(frozen=True)
class Divergence:
    """The first place where a program's output departs from the correct run."""

    step: int  # of the right trace
    iteration: int
    message: str
    is_located: bool  # False if we know only that the run ends wrongly

    def to_dict(self) -> Json:
        iteration = self.iteration if self.is_located else None
        return {"iteration": iteration, "step": self.step, "message": self.message}


@dataclass(frozen=True)
class Diagnosis:
    """The verdict on one run's output, with its first difference and the likely mistakes."""

    trace: KMeansTrace
    verdict: Status
    notes: list[str]
    difference: Divergence | None = None
    explanations: list[Explanation] = field(default_factory=list)

    def to_dict(self) -> Json:
        return {
            "correct": self.verdict is Status.RIGHT,
            "verdict": self.verdict,
            **explanations_json(self.explanations, in_code=True),
            "first_difference": self.difference.to_dict() if self.difference else None,
            "notes": self.notes,
        }

    def findings(self) -> list[Paragraph]:
        """Return paragraphs that name a wrong output's likely mistakes, and then any notes."""
        found = explanations_text(self.explanations, "this output")
        return [*(found if self.verdict is Status.WRONG else []), *map(Paragraph, self.notes)]

    def document(self) -> Iterator[Section]:
        """Yield the report: the verdict and, unless it is right, what should have happened."""
        if (first := self.difference) is None:
            yield Section("Right", "Your program printed the right numbers.", self.findings())
            return
        title = self.verdict.capitalize()
        if first.is_located:
            title += f": the first difference is in iteration {first.iteration}"
        yield Section(title, first.message, self.findings())
        story = KMeansStory(self.trace, Notation())
        steps = [i for i, step in enumerate(self.trace) if step.iteration == first.iteration]
        told = [Paragraph(f"{s.title}. {s.summary}") for s in map(story.step, steps)]
        yield Section(f"What should happen in iteration {first.iteration}", "", told)
        if story.is_small:
            yield story.step(first.step)


def diagnose(trace: KMeansTrace, listings: list[Listing]) -> Diagnosis:
    """Judge a program's outputs against the correct run, and find mistakes that reproduce them."""
    problem = RightRun(trace)
    notes = layout_notes(listings)
    is_right = problem.is_right(listings)
    if is_right:
        if not agree(listings, problem.printed, LAST_DIGIT):
            notes.append(
                "They differ from kmtrace's own numbers, but only through a choice that HW1 leaves "
                "open. For example, rounding in floating-point numbers can break a tie either way."
            )
        return Diagnosis(trace, Status.RIGHT, notes)

    # Only a distortion ends a wrong guess early, and a thousand whole runs would take minutes.
    is_quick = trace.start.points.values.size <= SMALL or any(
        s.flag == DISTORTIONS for s in listings
    )
    suspects = KMEANS.under(USUAL).search(
        lambda s: bool(problem.reproduce(s, listings)), in_pairs=is_quick
    )
    if is_right is None:  # so what looks like a mistake with ties may be only rounding
        suspects = [s for s in suspects if not any("tie" in m.id for m in s.mistakes)]
    is_undecided = is_right is None and not suspects
    if is_undecided:
        notes.append(
            "Your output may still be right. Rounding in floating-point numbers can break a tie "
            "either way, and this data has too many ties to try every way. Test your program on "
            "whole numbers, or with kmtrace grade."
        )
    elif len(listings) < 3:
        missing = [f"--output{flag}" for flag in FLAGS if all(s.flag != flag for s in listings)]
        notes.append(f"For a more certain diagnosis, also give {listing(missing)}.")
    runs = [run.trace for suspect in suspects if (run := problem.reproduce(suspect, listings))]
    difference = first_difference(problem, listings, runs)
    verdict = Status.UNDECIDED if is_undecided else Status.WRONG
    return Diagnosis(trace, verdict, notes, difference, [s.mistakes for s in suspects])


def layout_notes(listings: list[Listing]) -> list[str]:
    """Return a note on the outputs that are not formatted as HW1 asks, if there are any."""
    flags = sorted({seen.flag for seen in listings if not seen.is_plain})
    note = (
        f"With {'flags' if len(flags) > 1 else 'flag'} {listing(flags)}, the output is not in the "
        "format that HW1 asks for, but its numbers could be read. Print labels as whole numbers, "
        "and other numbers with a decimal point and three places. Put commas between them and no "
        "spaces, as in 1.500,-2.000."
    )
    return [note] if flags else []


def first_difference(problem: RightRun, seen: list[Listing], runs: list[KMeansTrace]) -> Divergence:
    """Return where, and how, some wrong outputs first depart from the correct run.

    `runs` are mistaken runs that reproduce the output. If they all leave the correct run at the
    same step, they locate what the output alone cannot.
    """
    trace = problem.trace
    lines = ((one, one.first_difference(problem.printed, LAST_DIGIT)) for one in seen)
    wrong, line = max(((one, n) for one, n in lines if n is not None), key=lambda d: d[0].flag)
    message = _describe_difference(wrong, line, problem.printed[wrong.flag - 1])
    step = len(trace) - 1
    is_located = wrong.flag == DISTORTIONS  # the only output with a line for each iteration
    if is_located and line < len(trace.updates):
        ends_early = line == len(wrong.rows)
        update = trace.updates[line - 1 if ends_early else line]
        step = trace.steps.index(update)
    departures = {_first_differing_step(trace, run) for run in runs}
    if len(departures) == 1:
        step, is_located = min(step, *departures), True
    return Divergence(step, trace[step].iteration, message, is_located)


def _first_differing_step(right: KMeansTrace, other: KMeansTrace) -> int:
    """Return the index of the first step at which two runs differ, or else of the right's last."""
    pairs = enumerate(zip(right, other, strict=False))
    return next((i for i, (one, two) in pairs if not _same_step(one, two)), len(right) - 1)


def _same_step(one: KMeansStep, other: KMeansStep) -> bool:
    """Return whether two k-means steps are alike, apart from rounding."""
    if isinstance(one, Update) and isinstance(other, Update):
        ends_alike = bool(one.stopped) == bool(other.stopped)
        if not ends_alike or not np.isclose(one.distortion, other.distortion, 1e-9, ROUNDED):
            return False
    return (
        one.kind == other.kind
        and np.array_equal(np.asarray(one.labels), np.asarray(other.labels))
        and np.allclose(one.centroids, other.centroids, rtol=1e-9)
    )


def _describe_difference(seen: Listing, line: int, expected: Floats) -> str:
    """Return a sentence that says what is on a wrong line of output, and what should be."""
    noun = NOUNS[seen.flag]
    if line == min(len(seen.rows), len(expected)):
        each = ("cluster", "point", "iteration")[seen.flag - 1]
        return (
            f"The output has {count(len(seen.rows), noun)}, but should have {len(expected):,}: "
            f"one for each {each}."
        )
    what = (
        f"{ordinal(line + 1)} centroid (c{line})",
        f"label of the {ordinal(line + 1)} point (p{line})",
        f"distortion of iteration {line + 1}",
    )[seen.flag - 1]
    got, wanted = seen.rows[line], expected[line]
    if len(got) > 3:
        column = int(close(got, wanted, LAST_DIGIT).argmin())
        what = f"{ordinal(column + 1)} coordinate of the {what}"
        got = got[[column]]
        wanted = wanted[[column]]
    got_text, wanted_text = (
        vector(Term(_format_number(value, seen.flag)) for value in row.tolist())
        for row in (got, wanted)
    )
    return f"The {what} is {got_text}, but should be {wanted_text}."


def _format_number(value: float, flag: int) -> str:
    """Format a number as HW1 prints it for this flag: a whole label, or three places."""
    if flag == LABELS or not np.isfinite(value):
        return f"{value:g}".replace("nan", "NaN")
    return java_format(value)
