"""Judging one run of a student's k-means by what was seen of it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.framework.catalogue import Suspect
from kmtrace.methods.kmeans.sheet.variation import Variation
from kmtrace.programs.debug.crashes import is_hang
from kmtrace.programs.debug.examiner import Examiner, Fault, Judgement
from kmtrace.programs.debug.kmeans import faults as code_faults
from kmtrace.programs.debug.kmeans.invariants import Sight, Track
from kmtrace.programs.debug.kmeans.mistakes import (
    IN_CODE,
    NEVER_ASSIGNED_AGAIN,
    STOPS_AT_ONCE,
    THROWN_AWAY,
)
from kmtrace.programs.debug.run import Run
from kmtrace.programs.debug.seen import renumbered

EMPTY = "a cluster is empty"
# Each is another algorithm, and no mistake, in code that names it.
MEANT = {
    "manhattan-distance": r"manhattan|cityblock|\bl1\b",
    "cosine-distance": r"cosine",
    "median-for-mean": r"k.?medians",
    "moved-inside-assignment": r"macqueen|online|sequential|mini.?batch",
}


class Case(Sight):
    def __init__(self, run: Run, points: Floats, examiner: Examiner) -> None:
        super().__init__(run, points)
        self.clues = examiner.clues
        self.final = [x for value in run.results for x in self.centroids_in(value).values()]
        self.final_clusters = [x for value in run.results for x in self.clusters_in(value).values()]
        if self.clues.has_start:
            start = examiner.start(run.sample)["centroids"]
            self.tracks += [
                [start, x] for x in self.final if not (self.clues.may_loop or self.is_on_points(x))
            ]

    def judgement(self) -> Judgement:
        moves = max(map(self.moves, (*self.tracks, *self.tracks_of_means)), default=0)
        known = Judgement(
            is_understood=bool(moves or self.starts), goes_on=self._goes_on(), excuse=self._excuse()
        )
        # The clusters may be right while the centroids are a little off, so those have the say.
        if not any(map(self.moves, self.tracks)) and (fault := self._named_fault()):
            names = [found[0].id for found in fault.explanations]
            if "column-left-out" in names:  # it may hold the class, or an id
                return replace(
                    known,
                    notes=(
                        "Its distance leaves out a column. If that is not meant, it is a mistake.",
                    ),
                )
            if meant := [x for x in names if re.search(MEANT.get(x, "$^"), self.clues.text, re.I)]:
                return replace(
                    known,
                    is_right=True,
                    notes=(f"It varies k-means as its code says: {meant[0]}.",),
                )
            return replace(known, fault=fault)
        fault = self._early_end() or self._wrong_result(moves) or code_faults.objective(self)
        is_right = not fault and (
            bool(moves) or (self._ends_rightly() and not self._broken_track())
        )
        return replace(
            known, is_right=is_right, fault=fault, notes=tuple(self._notes()) if is_right else ()
        )

    @cached_property
    def starts(self) -> list[Floats]:
        """The values from which a right assignment or a right iteration was seen."""
        return [
            x
            for x in self.centroids[:200]
            if len(self.step(x)[1]) > 1 and (self.is_assigned(x) or self._next(x) is not None)
        ]

    def _next(self, centroids: Floats) -> Floats | None:
        return next(
            (x for x in self.centroids if self.follows(centroids, x) and len(x) == len(centroids)),
            None,
        )

    def _goes_on(self) -> bool:
        """Whether a second iteration moved the centroids, or the first reached the end."""
        seconds = (second for first in self.starts if (second := self._next(first)) is not None)
        has_moved = any(not self.is_fixed(x) and self._next(x) is not None for x in seconds)
        return has_moved or any(self.moves(track) > 1 for track in self.tracks_of_means)

    def _excuse(self) -> str:
        if not self.run.failure:
            return ""
        latest = [track[-1] for track in self.run.tracks(self.centroids_in)]
        is_emptied = any(
            len(self.step(x)[1]) < len(x)
            and (self.is_assigned(x) or len(self.step(x)[1]) == 1 or self.is_on_points(x))
            for x in latest
        )
        has_nan = any(np.isnan(x).any() for value in self.run.values for x in value.arrays.values())
        is_by_zero = self.run.failure.kind == "ZeroDivisionError" and any(map(self.is_open, latest))
        return EMPTY if is_emptied or has_nan or is_by_zero else ""

    def _named_fault(self) -> Fault | None:
        """A known mistake that gives every step of some variable, of which one is not right."""
        tracks = [t for t in self.tracks if self._first_wrong(t) is not None][:30]

        def track_of(suspect: Suspect[Variation]) -> Track | None:
            limit = getattr(suspect.rules, "limit", None)
            if limit and limit not in self.clues.numbers:
                return None
            return next(
                (t for t in tracks if self._gives(suspect.rules(self.cached_rules), t)), None
            )

        if not (
            found := IN_CODE.search(lambda suspect: track_of(suspect) is not None, in_pairs=False)
        ):
            return None
        track = track_of(found[0]) or []
        index = self._first_wrong(track) or 0
        labels = list(self.steps_by(found[0].rules(self.cached_rules), track))[index][0]
        return code_faults.wrong_step(
            self, index + 1, track[index], track[index + 1], labels, [s.mistakes for s in found]
        )

    def _gives(self, rules: Variation, track: Track) -> bool:
        wrong = self._first_wrong(track) or 0
        track = track[: wrong + 3]
        steps = zip(self.steps_by(rules, track), track[1:], strict=True)
        for index, ((_, centroids), after) in enumerate(steps):
            is_alike = (
                len(centroids) > 1 and len(after) == len(track[0]) and self.holds(after, centroids)
            )
            if not is_alike and not (index > wrong and self.is_on_points(after)):
                return False
        return True

    def _first_wrong(self, track: Track) -> int | None:
        steps = enumerate(pairwise(track))
        return next(
            (i for i, (x, after) in steps if not (self.follows(x, after) or self.is_open(x))), None
        )

    def _is_lawful(self, centroids: Floats) -> bool:
        return any(self.follows(x, centroids) for x in (centroids, *self.centroids))

    def _are_lawful(self, labels: Ints) -> bool:
        sources = (self.means(labels), *self.centroids)
        return any(np.array_equal(renumbered(self.step(x)[0]), labels) for x in sources)

    def _ends_rightly(self) -> bool:
        are_fixed = (self.is_fixed(self.means(labels)) for labels in self.final_clusters)
        return any(map(self._is_lawful, self.final)) or any(are_fixed)

    def _broken_track(self) -> Track | None:
        """The shortest that leads from a start to the result, though not rightly."""
        ends = [*self.final, *map(self.means, self.final_clusters)]
        tracks = [t for t in self.tracks if self._first_wrong(t) is not None]
        ending = [t for t in tracks if any(self.holds(x, end) for x in t[1:] for end in ends)]
        tracks = ending or [
            t for t in tracks if any(t[0] is x or np.array_equal(t[0], x) for x in self.starts)
        ]
        whole = [
            t
            for t in tracks
            if all(
                (np.abs(a - b).max(axis=1) > 0).sum() > 1
                for a, b in pairwise(t[:2])
                if a.shape == b.shape
            )
        ]
        return max(whole, key=lambda t: (self.is_on_points(t[0]), -len(t)), default=None)

    def _wrong_result(self, moves: int) -> Fault | None:
        if self.run.failure or any(self.is_open(x) for x in self.starts) or not self.run.is_whole:
            return None
        labels = self.final_clusters
        if moves:
            if (
                labels
                and self.final
                and not any(map(self._are_lawful, labels))
                and any(map(self.is_fixed, self.final))
            ):
                return code_faults.wrong_labels(
                    self, next(filter(self.is_fixed, self.final)), labels[0]
                )
            return None
        if self._ends_rightly() or (track := self._broken_track()) is None:
            return None
        index = self._first_wrong(track) or 0
        before, after = track[index : index + 2]
        seen = (np.frombuffer(labels, dtype=int) for labels in self.clusters)
        own = next((x for x in seen if self.holds(after, self.means(x))), None)
        if own is None and not self.is_assigned(before):
            return None
        return code_faults.wrong_step(self, index + 1, before, after, own, [])

    def _early_end(self) -> Fault | None:
        """The run makes no second move, though there is one to make."""
        if not self.starts or self._goes_on() or any(map(self.is_fixed, self.centroids)):
            return None
        if self.run.failure and not is_hang(self.run.failure):
            return None
        start = min(self.starts, key=lambda x: (self._next(x) is None, not self.is_assigned(x)))
        first = self.step(start)[1]
        if (
            self.is_open(start)
            or self.is_open(first)
            or self.is_fixed(first)
            or self._has_other_moves(start, first)
        ):
            return None
        made = self.run.first_sighting(
            lambda value: any(self.holds(x, first) for x in self.centroids_in(value).values())
        )
        if not made and not any(self.holds(x, start) for x in self.final):
            return None  # the centroids may be in variables that we cannot read
        is_kept = any(self.holds(x, first) for x in self.final) or self.is_assigned(first)
        has_looped = not made or self.run.lines > 2.5 * made.time + 5
        if not is_kept and any(self.holds(x, start) for x in self.final) and has_looped:
            mistakes = [THROWN_AWAY]
        elif not self.clues.may_loop and not has_looped:
            return None
        elif not has_looped:
            mistakes = [STOPS_AT_ONCE]
        else:
            mistakes = [NEVER_ASSIGNED_AGAIN] if is_kept else [THROWN_AWAY, NEVER_ASSIGNED_AGAIN]
        return code_faults.early_end(self, start, mistakes, made and made.place)

    def _has_other_moves(self, start: Floats, first: Floats) -> bool:
        """Whether the result, or the start's own variable, came to hold anything but these two."""
        later = [track[-1] for track in self.tracks if np.array_equal(track[0], start)]
        ends = [x for x in self.final if not self.is_on_points(x) and len(x) == len(start)]
        others = [x for x in ends or later if not (self.holds(x, start) or self.holds(x, first))]
        known = {renumbered(self.step(x)[0]).tobytes() for x in (start, first)}
        has_other_labels = self.final_clusters and not known & {
            x.tobytes() for x in self.final_clusters
        }
        return bool(has_other_labels) or (bool(others) and len(others) == len(ends or later))

    def _notes(self) -> Iterator[str]:
        if (
            self.final
            and not any(map(self.is_fixed, self.final))
            and not any(map(self.is_open, self.starts))
        ):
            yield "Its rule for stopping may end it while points would still change cluster."
        if any(np.isnan(x).any() for value in self.run.results for x in value.arrays.values()):
            yield f"A centroid turns NaN, but only when {EMPTY}."
