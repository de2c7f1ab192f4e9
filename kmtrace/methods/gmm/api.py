"""`trace_gmm`, which checks a caller's arguments and runs EM for Gaussians."""

from collections.abc import Callable, Iterable

from numpy.typing import ArrayLike

from kmtrace.engine.checks import not_negative, one_of, some_of, whole_number
from kmtrace.engine.points import as_points
from kmtrace.errors import InputError
from kmtrace.methods import DEFAULT_SEED
from kmtrace.methods.em.algorithm import DEFAULT_MAX_ITER, DEFAULT_TOL, expectation_maximization
from kmtrace.methods.gmm import starts
from kmtrace.methods.gmm.mixture import COVARIANCES
from kmtrace.methods.gmm.rules import PARAMETERS, Settings
from kmtrace.methods.gmm.steps import GmmStep, GmmTrace
from kmtrace.words import count, listing

MOST_DIMENSIONS = 500


def trace_gmm(
    points: ArrayLike,
    responsibilities: ArrayLike | None = None,
    *,
    weights: ArrayLike | None = None,
    means: ArrayLike | None = None,
    variances: ArrayLike | None = None,
    sd: ArrayLike | None = None,
    fixed: Iterable[str] | str = (),
    k: int | None = None,
    seed: int = DEFAULT_SEED,
    covariance: str = COVARIANCES[0],
    tol: float = DEFAULT_TOL,
    max_iter: int = DEFAULT_MAX_ITER,
    variance_floor: float | None = None,
    names: Iterable[object] | None = None,
    column_names: Iterable[object] | None = None,
    on_step: Callable[[GmmStep], object] | None = None,
) -> GmmTrace:
    """Fit a mixture of Gaussians by EM, and keep every step.

    Start from one of: `responsibilities` (n × k); `means`, with `weights` and `variances` (or
    `sd`) if they are known; or k-means with `k` and `seed`. `covariance` is full, diag or
    spherical. `fixed` lists any of weights, means and variances that keep their starting values.

    The run ends when the total log-likelihood gains less than `tol`, after `max_iter` M steps,
    or when a component collapses, which a `variance_floor` prevents.

    >>> trace_gmm([1, 10, 20], [[1, 0], [0.4, 0.6], [0, 1]], max_iter=1).result["means"][1]
    [16.25]
    """
    data = as_points(points, names, column_names)
    if data.dimensions > MOST_DIMENSIONS:
        raise InputError(
            f"EM takes up to {MOST_DIMENSIONS} dimensions, not {data.dimensions:,}: every step "
            "keeps a d × d covariance for each component. Pick fewer with --columns."
        )
    has_parameters = any(value is not None for value in (weights, means, variances, sd))
    settings = Settings(
        one_of(covariance, COVARIANCES, "The covariance"),
        not_negative(tol, "tol"),
        whole_number(max_iter, "max_iter", least=0 if has_parameters else 1),
        not_negative(variance_floor or 0, "The variance floor"),
        some_of(fixed, PARAMETERS, "What is fixed"),
    )
    _check_fixed(settings, has_means=means is not None)
    if variances is not None and sd is not None:
        raise InputError("Give the variances or the standard deviations, not both.")
    if responsibilities is not None and has_parameters:
        raise InputError("Start from responsibilities or from parameters, not from both.")
    if responsibilities is not None:
        first = starts.from_responsibilities(data, settings, responsibilities)
    elif means is not None:
        first = starts.from_parameters(data, settings, means, weights, variances, sd)
    elif k is not None and not has_parameters:
        first = starts.from_kmeans(data, settings, k, seed)
    else:
        raise InputError("Say how to start: give k, responsibilities, or means.")

    if k not in (None, first.components):
        found = count(first.components, "component")
        raise InputError(f"k is {k}, but the start has {found}. Leave k out.")
    return GmmTrace.record(expectation_maximization(first, first.rules), on_step)


def _check_fixed(settings: Settings, has_means: bool) -> None:
    """Check that the parameters to hold fixed have starting values, and leave something to fit."""
    if settings.fixed and not has_means:
        raise InputError(
            f"The {listing(settings.fixed)} can be held only at values that the start gives. Start "
            "from --means, with --weights and --variances or --sd if they are known."
        )
    if settings.fixed == PARAMETERS:
        raise InputError(
            "With everything fixed, an M step has nothing to fit. For one E step, use --max-iter 0."
        )
    if "variances" in settings.fixed and settings.floor:
        raise InputError("Fixed variances cannot fall, so they take no floor. Leave one out.")
