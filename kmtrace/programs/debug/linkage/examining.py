"""Judging a student's linkage: each merge must join a closest pair of its own clusters."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kmtrace.engine.trace import Trace
from kmtrace.framework.catalogue import Explanation, Mistake
from kmtrace.methods.hierarchy.api import trace_hierarchy
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.sheet.mistakes import LINKAGE
from kmtrace.programs.debug.examiner import Examiner, Fault, Judgement, Sample
from kmtrace.programs.debug.linkage import mistakes as known
from kmtrace.programs.debug.linkage.following import (
    CONVENTIONS,
    Convention,
    Parting,
    TooManyTiesError,
    parting,
)
from kmtrace.programs.debug.linkage.merges import Cluster, Course, courses
from kmtrace.programs.debug.run import Run
from kmtrace.programs.debug.samples import beside, with_trait
from kmtrace.programs.debug.seen import KnownPoints, Seen

POINTS = 9
NAMED = {mistake.id: mistake for mistake in LINKAGE.mistakes}


@dataclass
class LinkageExaminer(Examiner):
    title = "hierarchical clustering"
    entry_words = r"hac|agglo|(?<![a-z])ward|hierarch|linkage|agnes|ahc|hcluster|upgma|_link|slink"
    words = (
        r"link|merg|agglo|hierarch|dendro|single|complete|ward|\bhac\b|closest|min_?dist|cluster"
    )
    variants = {name: name for name in LINKAGES} | {
        "min": "single",
        "max": "complete",
        "avg": "average",
    }
    adapter = ("merges", "SciPy's table of merges, or else each point's cluster when k are left")
    most_rows = 40

    met: list[Convention] = field(default_factory=list)  # that fit all its right runs so far
    possible: list[Convention] = field(default_factory=CONVENTIONS.copy)  # that fit all its runs
    reading: str = ""  # of those runs' values
    left: int = 0  # the fewest clusters that they were seen to come down to

    def sample(self, k: int, d: int, trait: str, seed: int) -> Sample:
        random = np.random.RandomState(seed)
        if trait != "ties":
            points = random.uniform(1, 21, (POINTS, d)).round(1)
            return Sample(with_trait(points, trait), k, trait, seed)
        side = max(2, round(24 ** (1 / d)))
        places = np.unravel_index(random.choice(side**d, POINTS, replace=False), (side,) * d)
        return Sample(np.transpose(places).astype(float) + 1, k, trait, seed)

    def traits(self) -> Iterator[str]:
        yield from ("plain", "plain", "integers", "duplicates", "large", "duplicates")
        yield from ("ties",) * 10 + ("plain", "integers") * 3

    def judge(self, run: Run) -> Judgement:
        faults: list[tuple[int, Fault]] = []
        for points, note in run.versions():
            rows = KnownPoints(points)
            found = [c for c in courses(run, rows) if self.reading in ("", c.reading)]
            sure = next((course for course in found if course.is_sure), None)
            sure = sure or self._known_again(found, rows)
            if sure:  # only another way to read the same table can speak against it
                found = [c for c in found if c is sure or (c.is_table and sure.is_table)]
            with suppress(TooManyTiesError):
                if any(self._fits(course, rows) for course in found):
                    return Judgement(True, notes=tuple(filter(None, [note])), is_understood=True)
                faults += [self._fault(sure, rows, not note)] if sure else []
        return Judgement(fault=min(faults, key=lambda found: found[0])[1] if faults else None)

    def _known_again(self, found: list[Course], rows: KnownPoints) -> Course | None:
        """A watched table that begins rightly, and is as long as those of the right runs. One
        that is shorter may only lack a merge whose row was the same as the row before."""
        if not (self.reading and found):
            return None
        best, n = min(found, key=lambda course: self._progress(course, rows)), len(rows.points)
        return best if self._progress(best, rows) < n == len(best.stages) + self.left else None

    def _progress(self, course: Course, rows: KnownPoints) -> int:
        """The number of clusters that it rightly comes down to."""
        with suppress(TooManyTiesError):
            found = parting(course, rows, self.met[0])
            return len(found.before.clusters) if found else 1
        return 1

    def _fits(self, course: Course, rows: KnownPoints) -> bool:
        fitting = [c for c in self.met or self._lawful() if not parting(course, rows, c)]
        if fitting:
            self.possible = [
                c for c in self.possible if c in fitting or not parting(course, rows, c)
            ]
            self.met, self.reading = fitting, course.reading if course.is_table else ""
            self.left = min(self.left or len(rows.points), len(rows.points) - len(course.stages))
        return bool(fitting)

    def conventions(self) -> list[str]:
        if not self.met:
            return []
        linkage, metric = self.met[0]
        advice = "" if self._expected() else " If it should be another, say which with --linkage."
        return [f"It uses {linkage} linkage and {metric} distance.{advice}"]

    def _expected(self) -> str:
        """The linkage that it was told to use, or else the only one that its file speaks of."""
        pattern = rf"({'|'.join(LINKAGES)})[ _-]?link"
        named = set(re.findall(pattern, self.clues.whole_text.lower()))
        named |= set(re.findall(r"(?<![a-z])ward\b", self.clues.text.lower()))
        others = re.findall(rf"""["']({"|".join(self.variants)})["']""", self.clues.text.lower())
        return self.clues.variant or (named.pop() if len(named) == 1 and not others else "")

    def _lawful(self) -> list[Convention]:
        metrics = ["Euclidean", "squared Euclidean"]
        metrics += (
            ["Manhattan"] if re.search("manhattan|cityblock", self.clues.whole_text, re.I) else []
        )
        return [
            c for c in CONVENTIONS if c.metric in metrics and self._expected() in ("", c.linkage)
        ]

    def _fault(self, course: Course, rows: KnownPoints, is_given: bool) -> tuple[int, Fault]:
        """With the number of clusters that the program rightly came down to."""
        partings = {
            c: found for c in self.met or self._lawful() if (found := parting(course, rows, c))
        }
        convention = min(
            partings, key=lambda c: (len(partings[c].before.clusters), partings[c].what == "pair")
        )
        found = partings[convention]
        others = [c for c in self.possible if c not in partings and not parting(course, rows, c)]
        self.possible = others if is_given else self.possible
        mistakes = self._traces(found, rows) or [
            m for c in others if (m := self._mistaken(convention, c))
        ]
        explanations: list[Explanation] = [(mistake,) for mistake in dict.fromkeys(mistakes)]
        return len(found.before.clusters), _described(found, rows, convention, explanations)

    def _mistaken(self, right: Convention, used: Convention) -> Mistake | None:
        if used.metric == "sum-squared":
            return known.SUM_SQUARED
        if used.metric == "between rows":
            return NAMED["table-taken-for-points"]
        if used.metric == "Manhattan" and right.metric != "Manhattan":
            return NAMED["another-metric"] if self._expected() in ("", used.linkage) else None
        if (right.linkage, used.linkage) == ("average", "weighted"):
            return NAMED["average-ignores-sizes"]
        return NAMED[f"{used.linkage}-linkage"] if self._expected() else None

    def _traces(self, found: Parting, rows: KnownPoints) -> list[Mistake]:
        """The mistakes that leave just this behind."""
        before, stage = found.before, found.stage
        closest = before.closest()
        least = before.height(*closest[0])
        if found.what == "size":
            return [known.WRONG_SIZE]
        if not self.met:
            return []
        is_least = stage.row is None or np.isclose(stage.row[2:3], least).all()
        tied = {before.clusters[index] for pair in closest for index in pair}
        is_of_tied = stage.clusters is None or set(before.clusters) - stage.clusters <= tied
        is_tie = len(closest) > 1 and is_least and is_of_tied
        if copied := {row for pair in enumerate(rows.twins) if pair[0] != pair[1] for row in pair}:
            if is_tie:
                return [known.TIE_MERGES_ANOTHER_PAIR, known.DUPLICATES_CONFUSED]
            if stage.clusters is not None:
                return [known.DUPLICATES_SKIPPED] if least == 0 else []
            is_confused = stage.row is not None and set(stage.row[:2]) & copied
            return [known.DUPLICATES_CONFUSED] if is_confused else []
        if least > 99 and any(99 <= limit <= least**2 for limit in self.clues.numbers):
            return [known.FINITE_MINIMUM]
        return [known.TIE_MERGES_ANOTHER_PAIR] if is_tie else []

    def explain_crash(self, sample: Sample) -> Sequence[Explanation]:
        if sample.trait == "large" and any(
            99 <= x <= np.ptp(sample.points) ** 2 for x in self.clues.numbers
        ):
            return [(known.FINITE_MINIMUM,)]
        return ()


def _described(
    found: Parting, rows: KnownPoints, convention: Convention, explanations: list[Explanation]
) -> Fault:
    before, stage = found.before, found.stage
    a, b = before.closest()[0]
    number = len(rows.points) - len(before.clusters) + 1
    right = f"{_named(before.clusters[a])} and {_named(before.clusters[b])}"
    joined = sorted(set(before.clusters) - (stage.clusters or set()))
    table: list[tuple[str, Any, Any]] = []
    step = f"merge {number}"
    message = (
        f"The two clusters that merge are not a closest pair under {convention.linkage} linkage."
    )
    if stage.clusters is None:
        message = "Its row does not name two of the clusters that are left."
        table.append(("ids", stage.row[:2] if stage.row is not None else "", right))
    elif len(stage.clusters) != len(before.clusters) - 1 or len(joined) != 2:
        while len(before.clusters) > len(stage.clusters):
            before = before.merged(*before.closest()[0])
        step = "the result"
        message = (
            f"No order of right merges under {convention.linkage} linkage leaves these clusters."
        )
        own, right = (" ".join(map(_named, sorted(x))) for x in (stage.clusters, before.clusters))
        table.append(("clusters", own, right))
    else:
        own = " and ".join(map(_named, joined))
        apart = before.height(*map(before.clusters.index, joined))
        table.append(("clusters", own, right if found.what == "pair" else own))
        table.append(("their distance", apart, before.height(a, b)))
        if found.what == "height":
            message = "The right clusters merge, but at another height."
            table[1] = ("height", stage.height, apart)
        elif found.what == "size":
            message = "The right clusters merge, but the new one is given the wrong size."
            table.append(("size", stage.size, sum(map(len, joined))))

    def has_stage(value: Seen) -> bool:
        if stage.row is None:
            return any(
                np.array_equal(x, np.asarray(stage.labels)) for x in value.groupings(rows).values()
            )
        tables = (
            np.atleast_2d(x)
            for x in value.arrays.values()
            if x.shape[-1] == len(stage.row) and x.ndim < 3
        )
        return any((x == stage.row).all(axis=1).any() for x in tables)

    def replay() -> tuple[Trace[Any], int]:
        metric = "manhattan" if convention.metric == "Manhattan" else None
        return trace_hierarchy(rows.points, convention.linkage, metric=metric), number

    is_ours = convention.metric != "squared Euclidean" and _is_on_our_way(replay()[0], found)
    return Fault(
        step,
        message,
        beside("", table),
        explanations,
        has_stage,
        replay if is_ours else None,
        is_faint=step == "the result",
    )


def _is_on_our_way(trace: Any, found: Parting) -> bool:
    """Whether our own run, with its rule for ties, comes to the clusters that the program had."""
    labels = trace.labels(len(found.before.clusters))
    return all(len(set(labels[list(cluster)].tolist())) == 1 for cluster in found.before.clusters)


def _named(cluster: Cluster) -> str:
    return "{" + ", ".join(f"p{row}" for row in cluster) + "}"
