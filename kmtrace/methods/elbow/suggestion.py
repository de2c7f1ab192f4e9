"""Which k a curve of sums of squares suggests, and how clearly."""

from dataclasses import dataclass, replace
from math import log

SHARP = 2.5  # how many times flatter the curve must turn for a clear elbow; more at a large k
STRONG_SILHOUETTE = 0.7
ROUNDING = 1e-24  # a share of the total this small is left by points that differ in a last digit


@dataclass(frozen=True)
class Trial:
    """The scores of the best k-means run for one value of k."""

    k: int
    sum_of_squares: float
    silhouette: float | None  # there is none for one cluster, or for one point in each
    iterations: int
    seed: int | None  # the seed that repeats this run


@dataclass(frozen=True)
class Suggestion:
    """The k to choose, whether the evidence for it is clear, and the rule that chose it."""

    k: int
    is_clear: bool
    rule: str  # turn, agreement, bend, silhouette or zero: see `suggest`


def suggest(trials: list[Trial], points: int, total: float) -> Suggestion | None:
    """Return the k that the trials suggest, or None if there are too few to choose from.

    `points` is the number of points, and `total` the sum of squares at k = 1.

    Even shapeless data gives a curve that bends, since its sum falls like a power of k. On
    logarithmic axes that is a straight line, so only a sharp *turn* there is a clear elbow. Failing
    that, take the *bend* of the plain curve, which is clear only in *agreement* with a strong
    silhouette. With too few k for a bend, the *silhouette* decides. Copies of a few points need no
    curve: their sum reaches *zero*.
    """
    for place, trial in enumerate(trials):
        if trial.sum_of_squares <= ROUNDING * total:
            trials = [*trials[:place], replace(trial, sum_of_squares=0)]
            break
    scored = [trial for trial in trials if trial.silhouette is not None]
    best_by_silhouette = max(scored, key=lambda trial: trial.silhouette or 0, default=None)
    if trials[-1].sum_of_squares == 0 and 2 * trials[-1].k <= points:
        return Suggestion(trials[-1].k, True, "zero")
    if len(trials) < 3:
        if len(scored) > 1 and best_by_silhouette:
            return Suggestion(best_by_silhouette.k, False, "silhouette")
        return None

    best_score = (best_by_silhouette.silhouette or 0) if best_by_silhouette else 0
    # With more clusters than this, the sum falls because points stand alone.
    largest_k = points // 2
    turns = {
        trials[i].k: _turn(trials, i, largest_k)
        for i in range(1, len(trials) - 1)
        if trials[i].k <= largest_k and (trials[i].silhouette or 0) >= 0.8 * best_score
    }
    if sharp := [k for k, turn in turns.items() if turn >= max(SHARP, k / 2)]:
        return Suggestion(max(sharp, key=lambda k: turns[k]), True, "turn")

    first, last = trials[0], trials[-1]
    slope = (last.sum_of_squares - first.sum_of_squares) / (last.k - first.k)
    bend = min(trials[1:-1], key=lambda trial: trial.sum_of_squares - slope * trial.k)
    agrees = bend is best_by_silhouette and (bend.silhouette or 0) >= STRONG_SILHOUETTE
    return Suggestion(bend.k, agrees, "agreement" if agrees else "bend")


def _turn(trials: list[Trial], index: int, largest_k: int) -> float:
    """Return how sharply the curve flattens at a trial: its log-log slope in over its slope out.

    The luck of the starts makes single steps steep or flat, and more so the larger k is. So the
    way in counts by its flattest reading, and the way out by its steepest, over a span that grows.
    """
    here = trials[index]
    span = max(1, here.k // 5)
    behind = [t for t in trials[: index - 1] if t.k >= here.k - span] + [trials[index - 1]]
    ahead = [
        trials[index + 1],
        *(t for t in trials[index + 2 :] if t.k <= min(largest_k, here.k + span + 2)),
    ]
    best_before = min(trial.sum_of_squares for trial in trials[:index])
    is_cut_off = trials[-1].k < here.k + span
    if is_cut_off or here.sum_of_squares > 0.9 * best_before or ahead[-1].sum_of_squares == 0:
        return 0
    into = min(_steepness(trial, here) for trial in behind)
    return into / max(1e-9, *(_steepness(here, trial) for trial in ahead))


def _steepness(one: Trial, other: Trial) -> float:
    """Return how steeply the sum of squares falls between two trials, on logarithmic axes."""
    return log(one.sum_of_squares / other.sum_of_squares) / log(other.k / one.k)
