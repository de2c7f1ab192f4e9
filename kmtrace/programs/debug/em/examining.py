"""Judging a student's EM by what was seen of a run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product, takewhile

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.framework.catalogue import Suspect
from kmtrace.methods.gmm.mixture import covariance_title
from kmtrace.methods.gmm.sheet.mistakes import EM, Formulas
from kmtrace.programs.debug.crashes import is_hang
from kmtrace.programs.debug.em.faults import BETTER, wrong_step
from kmtrace.programs.debug.em.fixed_point import by_results
from kmtrace.programs.debug.em.rounds import (
    RIDGES,
    SHAPES,
    Convention,
    Track,
    errors,
    holds,
    is_sound,
    rounds,
    tracks_in,
)
from kmtrace.programs.debug.examiner import Examiner, Judgement, Sample
from kmtrace.programs.debug.run import Run

POINTS = 24
EXACT, CLOSE, FAR = 1e-7, 2e-3, 0.02  # errors in a responsibility
SLOW = "EM is slow to converge"
COLLAPSE = "a component collapses or its densities underflow"
NUMERICAL = "linalg|singular|definite|nan|domain|overflow|division|floatingpoint|assertion"
IN_CODE = EM.only("mean", "variance", "responsibility", "loop")


class EmExaminer(Examiner):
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
    iterations = (5, 300)
    starts = ("centroids", "covariances", "weights", "shares", "labels")
    adapter = ("weights, means, covariances", "the parameters once they have converged")

    def sample(self, k: int, d: int, trait: str, seed: int) -> Sample:
        """Unlike clusters that overlap, near enough to 0 for any usual start."""
        random = np.random.RandomState(seed)
        sizes = np.arange(2, k + 2)
        labels = np.sort(random.choice(k, max(POINTS, 4 * k * d), p=sizes / sizes.sum()))
        centres = random.uniform(-1, 1, (k, d))
        centres[:, 0] += np.linspace(-2, 3, k)
        shapes = random.uniform(-0.6, 0.6, (k, d, d))
        shapes += np.eye(d) * random.uniform(1, 1.7, (k, 1, 1))
        noise = np.einsum("nij,nj->ni", shapes[labels], random.normal(size=(len(labels), d)))
        points = random.permutation(centres[labels] + noise)
        return Sample(points.round(0 if trait == "integers" else 2), k, trait, seed)

    def traits(self) -> Iterator[str]:
        yield from ("plain", "plain", "integers", "plain")

    def least_rows(self, sample: Sample) -> int:
        return sample.k * (len(sample.points[0]) + 2)

    def start(self, sample: Sample) -> dict[str, Floats]:
        points, k = sample.points, sample.k
        groups = np.array_split(points[points[:, 0].argsort()], k)
        means = np.array([group.mean(axis=0) for group in groups]).round(2) + 0.25
        covariances = np.array([np.diag(points.var(axis=0) / 2 + 0.1).round(2)] * k)
        squares = ((points[:, None] - means) ** 2 / covariances[0].diagonal()).sum(axis=2)
        shares = np.exp(-squares / 2) + 1e-9
        shares /= shares.sum(axis=1, keepdims=True)
        return {
            "centroids": means,
            "covariances": covariances,
            "weights": np.full(k, 1 / k),
            "shares": shares,
            "labels": shares.argmax(axis=1),
        }

    def judge(self, run: Run) -> Judgement:
        tracks, found = tracks_in(run, len(run.sample.points)), []
        for points, note in run.versions():
            sound = [[*takewhile(lambda x: is_sound(points, x), t[:-1])] for t in tracks]  # noqa: B023
            usable = [t[: len(s) + 1] for t, s in zip(tracks, sound, strict=True) if s]
            found.append(
                judgement := _judged(run, points, usable) if usable else by_results(run, points)
            )
            if judgement.is_right:
                found = [replace(judgement, notes=(*filter(None, [note]), *judgement.notes))]
                break
        best = max(
            found,
            key=lambda one: (bool(one.fault and one.fault.explanations), bool(one.fault)),
        )
        excuse = SLOW if is_hang(run.failure) else COLLAPSE if _is_numerical(run) else ""
        return replace(best, excuse=excuse)


def _is_numerical(run: Run) -> bool:
    """Whether it failed as right code does when EM degenerates."""
    if not run.failure:
        return False
    said = f"{run.failure.kind} {run.failure.message}".lower()
    has_nan = any(np.isnan(x).any() for value in run.values for x in value.arrays.values())
    return has_nan or bool(re.search(NUMERICAL, said))


def _worst(
    rules: type[Formulas], points: Floats, convention: Convention, track: Track, limit: float
) -> float:
    """The largest error, or the first past the limit. A first round has no means from before."""
    found = 0.0
    for error in islice(errors(rules, points, convention, track), rules.needs_history, None):
        if (found := max(found, error)) > limit:
            break
    return found if len(track) > 1 + rules.needs_history else 1.0


def _best_fit(points: Floats, tracks: list[Track]) -> tuple[float, Convention, Track]:
    """The least error that any convention leaves."""
    best = 1.0, Convention(), tracks[0]
    for ridge, shape, track in product(RIDGES, SHAPES, tracks):
        if best[0] <= EXACT:
            break
        if (error := _worst(Formulas, points, Convention(shape, ridge), track, best[0])) < best[0]:
            best = error, Convention(shape, ridge), track
    return best


def _judged(run: Run, points: Floats, tracks: list[Track]) -> Judgement:
    tracks = sorted(tracks, key=len, reverse=True)
    tracks = [track for track in tracks if len(track) >= min(3, len(tracks[0]))]
    error, convention, track = _best_fit(points, tracks)
    later = [track[1:] for track in tracks if len(track) > 2]
    later_error = _best_fit(points, later)[0] if later and error > EXACT else 0
    fitting: dict[Suspect[Formulas], tuple[Convention, Track]] = {}

    def fits(suspect: Suspect[Formulas]) -> bool:
        rival = later_error if suspect.rules.needs_history else error
        if rival <= 100 * EXACT:
            return False
        limit = min(rival / BETTER, CLOSE / 2)
        ridges = (0, 1e-3, 1e-2) if len(suspect.mistakes) == 1 else (0,)
        for shape, ridge, own in product(SHAPES[:3], ridges, tracks[:3]):
            found = _worst(suspect.rules, points, Convention(shape, ridge), own, limit)
            if found <= limit and (found < 10 * EXACT or _uses(run, suspect.rules, points, own)):
                fitting[suspect] = Convention(shape, ridge), own
                return True
        return False

    if error > 100 * EXACT and (suspects := IN_CODE.search(fits, in_pairs=error > CLOSE)):
        fault = wrong_step(run, points, *fitting[suspects[0]], suspects)
        return Judgement(fault=fault, is_understood=True)
    if error <= CLOSE:
        return Judgement(True, notes=tuple(_notes(convention)), is_understood=True, goes_on=True)
    is_understood = _uses(run, Formulas, points, track)
    is_wrong = error > FAR and is_understood and _is_soft(track) and _learns_spreads(points, track)
    return Judgement(
        fault=wrong_step(run, points, convention, track, []) if is_wrong else None,
        is_understood=is_understood,
    )


def _uses(run: Run, rules: type[Formulas], points: Floats, track: Track) -> bool:
    """Whether the means that some rules give were seen. If not, the tables may be of restarts."""
    found = list(rounds(rules, points, Convention(), track))[rules.needs_history]
    return found is not None and any(holds(value, found.mixture.means) for value in run.values)


def _is_soft(track: Track) -> bool:
    """Tables of 0 and 1 are more likely those of k-means, run to find a start."""
    return all(((x > 0.01) & (x < 0.99)).any() for x in track[1:])


def _learns_spreads(points: Floats, track: Track) -> bool:
    """If each log-odds is linear in the point, the covariances are shared, and may be fixed."""
    odds, design = np.log(track[1] + 1e-300), np.column_stack([points, np.ones(len(points))])
    wanted = (odds - odds[0]).T
    return not np.allclose(design @ np.linalg.lstsq(design, wanted)[0], wanted, atol=1e-3)


def _notes(convention: Convention) -> Iterator[str]:
    if convention.shape == "fixed":
        yield "Its variances stay at 1."
    elif convention.shape != SHAPES[0]:
        yield f"Its covariances are {covariance_title(convention.shape)}."
    if convention.ridge >= 1e-4:
        yield "It adds a small ridge to the covariances."
