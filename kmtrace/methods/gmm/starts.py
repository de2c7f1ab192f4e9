"""The three ways to start EM, each checked and turned into the first snapshot."""

from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.checks import as_numbers
from kmtrace.engine.exact import typed
from kmtrace.engine.frozen import Floats
from kmtrace.engine.points import Points
from kmtrace.errors import InputError
from kmtrace.methods.em.shares import given_shares, given_weights
from kmtrace.methods.gmm.fast import fast_rules
from kmtrace.methods.gmm.mixture import Mixture, is_positive_definite
from kmtrace.methods.gmm.rules import Settings
from kmtrace.methods.gmm.steps import Start
from kmtrace.words import count, ordinal


def from_responsibilities(points: Points, settings: Settings, given: ArrayLike) -> Start:
    """Return the first snapshot of an EM run that starts from given n × k responsibilities."""
    shares, is_rescaled = given_shares(points, given)
    return Start(0, None, points, shares, settings, "responsibilities", None, is_rescaled)


def from_kmeans(points: Points, settings: Settings, k: int, seed: int) -> Start:
    """Return the first snapshot of an EM run that starts from the clusters of k-means."""
    from kmtrace.methods.kmeans.api import trace_kmeans  # the other starts need not load it

    labels = trace_kmeans(points.values, k=k, seed=seed).end.labels
    shares = (labels == np.arange(k)[:, None]).astype(float)
    return Start(0, None, points, shares, settings, "kmeans", int(seed), False)


def from_parameters(
    points: Points,
    settings: Settings,
    means: ArrayLike,
    weights: ArrayLike | None,
    variances: ArrayLike | None,
    deviations: ArrayLike | None,
) -> Start:
    """Return the first snapshot of an EM run that starts from given means.

    By default the weights are equal, and each component has the covariance of all the data.
    """
    centres = points.centres(means, "means")
    k, d = centres.shape
    scaled, is_rescaled = given_weights(weights, k, "mean")

    if deviations is not None:
        covariances = _from_deviations(as_numbers(deviations, "standard deviations"), k, d)
    elif variances is None:
        whole = fast_rules(points, settings).m_step(np.ones((1, len(points))), None)
        if whole.failed():
            raise InputError(
                "The points have no spread in some direction, as when a column is constant. "
                "Leave that column out, or give --variance-floor."
            )
        covariances = whole.covariances.repeat(k, axis=0)
    else:
        covariances = _as_matrices(as_numbers(variances, "variances"), k, d)
    for j, matrix in enumerate(covariances):
        _check_covariance(matrix, settings.covariance, f"the {ordinal(j + 1)} component")
    mixture = Mixture(scaled, centres, covariances)
    return Start(0, mixture, points, None, settings, "parameters", None, is_rescaled)


def _from_deviations(deviations: Floats, k: int, d: int) -> Floats:
    """Convert standard deviations to k diagonal covariance matrices, each d × d.

    A component has one deviation, or a row with one for each column.
    """
    if deviations.min() <= 0:
        raise InputError(f"A standard deviation must be above 0, not {deviations.min():g}.")
    variances = np.vectorize(_squared)(deviations)
    if variances.shape == (k, d):
        return np.asarray(variances[:, :, None] * np.eye(d))
    if variances.size not in (1, k) or variances.size != max(variances.shape, default=1):
        row = f", or a row of {d}," if d > 1 else ""
        raise InputError(
            f"Got {count(variances.size, 'standard deviation')} for {count(k, 'component')}. "
            f"Give a number{row} for each component."
        )
    return _as_matrices(variances, k, d)


def _squared(deviation: float) -> float:
    """Square a standard deviation without rounding noise: 0.1 gives 0.01, and √2 gives 2."""
    square = float(typed(deviation) ** 2)
    short = float(f"{square:.12g}")
    return short if sqrt(short) == deviation else square


def _as_matrices(variances: Floats, k: int, d: int) -> Floats:
    """Convert a user's variances to k covariance matrices, each d × d.

    A component has one number, a row of d variances, or a whole matrix.
    """
    if variances.size in (1, k) and variances.size == max(variances.shape, default=1):
        return np.broadcast_to(variances.ravel(), k)[:, None, None] * np.eye(d)
    if variances.shape in ((k, d, d), (k * d, d), (k, d * d)):
        return variances.reshape(k, d, d)
    is_one_matrix = k == d and variances.shape == (d, d) and (variances == variances.T).all()
    if variances.shape == (k, d) and not (is_one_matrix and is_positive_definite(variances)):
        return variances[:, :, None] * np.eye(d)
    if is_one_matrix:
        raise InputError(
            "The variances could be one shared matrix, or a row for each component. "
            "Write out a matrix for each component."
        )
    wanted = f"a number or a {d} × {d} matrix" if d > 1 else "a number"
    raise InputError(
        f"Got {count(variances.size, 'variance')} for {count(k, 'component')}. "
        f"Give {wanted} for each component."
    )


def _check_covariance(matrix: Floats, kind: str, whose: str) -> None:
    """Check that a matrix is a valid covariance of this kind: full, diag or spherical."""
    variances = matrix.diagonal()
    if variances.min() <= 0:
        raise InputError(f"A variance must be above 0, but one of {whose} is {variances.min():g}.")
    if not np.allclose(matrix, matrix.T, rtol=1e-12, atol=0):
        raise InputError(f"The covariance of {whose} is not symmetric.")
    if not is_positive_definite(matrix):
        raise InputError(
            f"The covariance of {whose} is not positive definite: in some direction its variance "
            "is not above 0. Are the entries off the diagonal too large?"
        )
    is_diagonal = (matrix == np.diag(variances)).all()
    if (kind != "full" and not is_diagonal) or (kind == "spherical" and np.ptp(variances) > 0):
        raise InputError(f"The covariance of {whose} is not {kind}. Use --covariance full.")
