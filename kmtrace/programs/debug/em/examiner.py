"""Checking a student's EM: each round must be one right E and M step from the round before."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import pairwise, product
from operator import eq

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.methods.gmm.rules import Settings
from kmtrace.methods.gmm.sheet.mistakes import Formulas
from kmtrace.programs.debug.em.faults import wrong_round
from kmtrace.programs.debug.em.mixtures import ROLES, Track, named_role, tracks_in
from kmtrace.programs.debug.em.steps import CLOSE, SHAPES, Round, Variant
from kmtrace.programs.debug.examiner import PLAUSIBLE, Check, Examiner, Reading, Remark, Scope
from kmtrace.programs.debug.run import Pass, Run
from kmtrace.programs.debug.samples import Sample

POINTS = 24
COLLAPSE = "a component collapses or its densities underflow"
BEST_TRACKS = 3  # that are tried under the lawful variants too


class EmExaminer(Examiner):
    """Checks EM by its weights, means and covariances, or else by its responsibilities."""

    title = "EM for a mixture of Gaussians"
    entry_words = (
        r"gmm|mixture|(?<![a-z])em(?![a-z])|^em(?!pty|b)|(?<!it)(?<!el)em$|expectation_?max|\bmog"
    )
    words = r"gmm|mixture|gauss|covar|\bcov|sigma|responsib|gamma|likelihood"
    words += r"|e_?step|m_?step|pdf|posterior"
    steps = (
        (r"(?<![a-z])e_?step|^e$|expect|responsib|posterior", "shares"),
        (r"(?<![a-z])m_?step|^m$|maximi|update", "parameters"),
    )
    starts = ("centroids", "covariances", "weights", "shares", "labels")
    adapter = ("weights, means, covariances", "the parameters once they have converged")
    traits = ("plain", "plain", "integers") * 3
    rounds = most_rounds = 4
    plain_votes = 3
    small_sizes = (8, 10, 14)
    usual_excuse = COLLAPSE

    def sample(self, k: int, d: int, trait: str, seed: int, n: int = 0) -> Sample:
        """Return unlike clusters that overlap, near enough to 0 for any usual start."""
        random = np.random.RandomState(seed)
        sizes = np.arange(2, k + 2)
        labels = np.sort(random.choice(k, n or max(POINTS, 4 * k * d), p=sizes / sizes.sum()))
        centres = random.uniform(-1, 1, (k, d))
        centres[:, 0] += np.linspace(-2, 3, k)
        shapes = random.uniform(-0.6, 0.6, (k, d, d))
        shapes += np.eye(d) * random.uniform(1, 1.7, (k, 1, 1))
        noise = np.einsum("nij,nj->ni", shapes[labels], random.normal(size=(len(labels), d)))
        points = random.permutation(centres[labels] + noise)
        return Sample(points.round(0 if trait == "integers" else 2 - bool(n)), k, trait, seed)

    def start(self, sample: Sample) -> dict[str, Floats]:
        points, k = sample.points, sample.k
        groups = np.array_split(points[points[:, 0].argsort()], k)
        means = np.array([group.mean(axis=0) for group in groups]).round(2) + 0.25
        covariances = np.array([np.diag(points.var(axis=0) / 2 + 0.1).round(2)] * k)
        squares = ((points[:, None] - means) ** 2 / covariances[0].diagonal()).sum(axis=2)
        shares = np.exp(-squares / 2) + 1e-9
        shares /= shares.sum(axis=1, keepdims=True)
        values = means, covariances, np.full(k, 1 / k), shares, shares.argmax(axis=1)
        return dict(zip(self.starts, values, strict=True))

    def check_pass(
        self, run: Run, one: Pass, points: Floats, scope: Scope
    ) -> Iterator[tuple[Reading, Check]]:
        if one.depth and one.size in (run.sample.k, *points.shape):  # it is within the main loop
            return
        formulas, only = Formulas(points, Settings("full", 0, 1, 0)), scope.only
        tier, first = 2 * (one.loop is None), only.variant if only else Variant()
        assert isinstance(first, Variant)
        checked = []
        for track in tracks_in(one, points, only and only.where):
            check = self._check(run, one, formulas, points, track, first)
            yield (
                Reading(tier, only.leniency if only else 0, one.loop, "", track.where, first),
                check,
            )
            checked.append((check.likeness, track))
        checked.sort(key=lambda found: -found[0])
        for _, track in checked[:BEST_TRACKS] if scope.is_broad and not tier else ():
            for leniency, variant in enumerate(self._variants, 1):
                check = self._check(run, one, formulas, points, track, variant)
                yield Reading(tier, leniency, one.loop, "", track.where, variant), check

    def remark(self, reading: Reading, checks: list[Check]) -> Remark:
        shape = SHAPES[max(int(check.work) % 10 for check in checks)]
        return Remark("" if shape == "full" else f"Its covariances are {shape}.")

    @cached_property
    def _variants(self) -> list[Variant]:
        """The lawful changes to the E step, with each small number that the program has."""
        small = sorted(x for x in self.numbers if 1e-12 <= x <= 0.1)
        ridges, floors = [0, *(x for x in small if x >= 1e-5)], [x for x in small if x <= 1e-4]
        found = [Variant(is_diagonal=True), *(Variant(ridge) for ridge in ridges[1:])]
        for ridge, floor in product(ridges, floors):
            found += [Variant(ridge, total_floor=floor), Variant(ridge, density_floor=floor)]
        return [*found, *(x._replace(first_round=1) for x in [Variant(), *found[: len(ridges)]])]

    def _check(
        self,
        run: Run,
        one: Pass,
        formulas: Formulas,
        points: Floats,
        track: Track,
        variant: Variant,
    ) -> Check:
        """Return how one track of mixtures fares under one variant."""
        close = CLOSE if one.loop is not None else 20 * CLOSE  # a result need not have converged
        rounds = {
            index: found
            for index, (before, after) in enumerate(pairwise(track.mixtures))
            if before and after and index >= variant.first_round and len(before) == len(after)
            if (found := Round(formulas, points, before, after, variant, close)).shares is not None
        }
        if not rounds:
            return self._stopped_at_once(run, one, formulas, points, track)
        k, right = (
            len(next(iter(rounds.values())).before),
            [x for x in rounds.values() if not x.wrong_part],
        )
        excuse = COLLAPSE if run.failure else ""
        if len(right) == len(rounds):
            if len(right) < 2 and right[0].shape == "fixed":  # any starting value would pass
                return Check()
            work = 10 * k + max(SHAPES.index(x.shape or "fixed") for x in right)
            moves = sum(
                one.loop is None or np.abs(x.after.means - x.before.means).max() > 10 * CLOSE
                for x in right
            )
            return Check(moves, None, float(moves > 0), work, excuse, is_unfinished=True)
        likeness = np.mean([_likeness(x) for x in rounds.values()])
        likeness += 0.03 * sum(map(eq, map(named_role, track.where), ROLES))
        likeness *= 1 if len(track.where) == len(ROLES) else 0.55  # parameters show more
        likeness *= one.size not in (k, *points.shape) and one.loop is not None
        spreads = [x.after.covariances for x in rounds.values()]
        is_full = (
            any((x != x * np.eye(len(points.T))).any() for x in spreads)
            and track.where[1] is not None
        )
        work = 10 * k + (
            SHAPES.index("full") if is_full and np.ptp(spreads[-1], axis=0).any() else 1
        )
        return Check(
            len(right), partial(wrong_round, self, one, track, rounds), float(likeness), work
        )

    def _stopped_at_once(
        self, run: Run, one: Pass, formulas: Formulas, points: Floats, track: Track
    ) -> Check:
        """Check a loop that ends in its first round: its results should be that round's."""
        if one.count or one.end or not (start := track.mixtures[0]):
            return Check()
        found = Round(formulas, points, start, start, Variant())
        arrays = (x for value in run.results.values() for x in value.arrays.values())
        is_right = found.shares is not None and any(
            x.size == start.means.size
            and np.allclose(x.ravel(), found.right.means.ravel(), atol=CLOSE)
            for x in arrays
        )
        return Check(is_right, None, is_right, 10 * len(start), is_unfinished=True)


def _likeness(found: Round) -> float:
    """Return how much the values of one round behave as a mixture's parameters do."""
    if found.error > found.close:
        centre = found.after.weights @ found.after.means - found.points.mean(axis=0)
        is_centred = np.abs(centre).max() < CLOSE  # as it is after any M step
        return PLAUSIBLE * float(is_centred + 1.5 * np.exp(-2 * found.error))
    return 0.9 + 0.05 * found.has_right_weights + 0.05 * (found.shape is not None)
