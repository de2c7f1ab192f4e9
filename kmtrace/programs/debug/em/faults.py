"""What is shown of a wrong step in a student's EM."""

from dataclasses import replace
from typing import Any

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.engine.trace import Trace
from kmtrace.framework.catalogue import Explanation, Suspect
from kmtrace.methods.gmm.api import trace_gmm
from kmtrace.methods.gmm.mixture import Mixture
from kmtrace.methods.gmm.sheet.mistakes import Formulas
from kmtrace.programs.debug.em.rounds import Convention, Track, errors, holds, rounds, shares_in
from kmtrace.programs.debug.examiner import Fault
from kmtrace.programs.debug.run import Run
from kmtrace.programs.debug.samples import beside
from kmtrace.programs.debug.seen import Seen

BETTER = 20  # a mistake must fit so many times better than the best convention
M_STEP, E_STEP = 1, 2  # their places in a right run from the program's responsibilities


def wrong_step(
    run: Run,
    points: Floats,
    convention: Convention,
    track: Track,
    suspects: list[Suspect[Formulas]],
) -> Fault:
    """In the first round whose error is not small beside the largest."""
    rules = suspects[0].rules if suspects else Formulas
    gaps = list(errors(Formulas, points, convention, track))[rules.needs_history :]
    index = next(i for i, gap in enumerate(gaps) if gap >= max(gaps) / BETTER) + rules.needs_history
    right, own = (list(rounds(x, points, convention, track))[index] for x in (Formulas, rules))
    assert right is not None and own is not None
    explanations = [suspect.mistakes for suspect in suspects]
    if own.mixture.weights.std() < 1e-9:
        explanations = _of_equal_weights(run, right.mixture, explanations)

    may_be_in_m = any(m.rule != "responsibility" for found in explanations[:1] for m in found)
    in_m = _wrong_parameters(own.mixture, right.mixture, index + 1) if may_be_in_m else None
    spreads = _spellings(right.mixture.covariances)
    if suspects or any(holds(value, x, 1e-2) for value in run.values for x in spreads):
        step = f"iteration {index + 2}, the E step"
    else:
        step = f"iteration {index + 1}, the M step, or the E step after it"

    def replay() -> tuple[Trace[Any], int]:
        shares = (track[index] / track[index].sum(axis=0)).T
        trace = trace_gmm(points, shares, covariance=convention.form, max_iter=5)
        return trace, M_STEP if in_m else E_STEP

    fault = in_m or _wrong_shares(track[index + 1], right.shares, step)
    return replace(fault, explanations=explanations, replay=replay)


def _of_equal_weights(run: Run, right: Mixture, found: list[Explanation]) -> list[Explanation]:
    """If the right weights were seen, they are left out. If not, they are never updated."""
    is_seen = any(holds(value, right.weights) for value in run.values)
    return [e for e in found if any(m.id == "weights-never-updated" for m in e) != is_seen] or found


def _wrong_parameters(own: Mixture, right: Mixture, iteration: int) -> Fault | None:
    kinds = zip(("weights", "means", "covariances"), own.parameters, right.parameters, strict=True)
    if not (wrong := [kind for kind in kinds if not np.allclose(kind[2], kind[1])]):
        return None
    name, theirs, ours = wrong[0]
    ways = _spellings(theirs) if name == "covariances" else [theirs]
    ways += [way[0] for way in ways if way[0].size > 1]  # stored one component at a time
    return Fault(
        f"iteration {iteration}, the M step",
        f"Its {name} are not those that its own responsibilities give.",
        beside("component", [(f"c{j}", theirs[j], ours[j]) for j in range(len(ours))]),
        is_wrong_value=lambda value: any(holds(value, way) for way in ways),
    )


def _wrong_shares(own: Floats, right: Floats, step: str) -> Fault:
    def has_them(value: Seen) -> bool:
        tables = shares_in(value, own.shape[1]).values()
        return any(np.array_equal(x, own) for x in tables) or holds(value, own[0], 1e-9)

    rows = np.abs(own - right).max(axis=0).argsort()[::-1][:5]
    return Fault(
        step,
        "Its responsibilities do not follow from those before. These five are the furthest off.",
        beside("point", [(f"p{row}", own[:, row], right[:, row]) for row in sorted(rows)]),
        is_wrong_value=has_them,
    )


def _spellings(covariances: Floats) -> list[Floats]:
    """As matrices, as their diagonals, or as one number each; and as deviations."""
    diagonals = np.diagonal(covariances, axis1=1, axis2=2)
    if not np.allclose(covariances, diagonals[:, :, None] * np.eye(diagonals.shape[1])):
        return [covariances]
    short = [diagonals] if np.ptp(diagonals, axis=1).any() else [diagonals, diagonals[:, 0]]
    return [covariances, *short, *(np.sqrt(np.abs(x)) for x in short)]
