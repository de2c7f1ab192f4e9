"""The E and M steps for Gaussians, vectorised and safe from underflow.

The data is held as `columns`, d × n, because numpy is fastest along the last axis.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from kmtrace.engine.exact import all_typed
from kmtrace.engine.frozen import Floats
from kmtrace.engine.origin import Origin
from kmtrace.engine.points import Points
from kmtrace.errors import InputError
from kmtrace.methods.gmm.mixture import Mixture
from kmtrace.methods.gmm.rules import Rules, Settings


class FastRules(Rules):
    """The E and M steps for Gaussians, vectorised, and with densities held as logarithms."""

    @cached_property
    def columns(self) -> Floats:
        """The points transposed, d × n."""
        return np.ascontiguousarray(self.points.T)

    def e_step(self, mixture: Mixture) -> tuple[Floats, float]:
        return e_step(self.columns, mixture)

    def mean(self, share: Floats) -> Floats:
        """Return the mean of the points, weighted by one component's responsibilities.

        It is measured from one of the points, so that the mean of equal points is exactly there.
        """
        anchor = self.points[share.argmax()]
        return np.asarray(anchor + (self.columns - anchor[:, None]) @ (share / share.sum()))

    def scatter(self, share: Floats, mean: Floats) -> Floats:
        offsets, portions = self.columns - mean[:, None], share / share.sum()
        if self.settings.covariance != "full":  # only the diagonal is used
            return np.diag((offsets * offsets) @ portions)
        matrix = (offsets * portions) @ offsets.T
        return np.asarray((matrix + matrix.T) / 2)


class FarRules(FastRules):
    """EM for points far from 0. Each step is worked from a nearer origin, to keep its digits."""

    def __init__(self, points: Floats, settings: Settings, origin: Origin) -> None:
        super().__init__(points, settings)
        self._origin, self._near = origin, FastRules(origin.offsets, settings)

    def e_step(self, mixture: Mixture) -> tuple[Floats, float]:
        return self._near.e_step(_measured_from(self._origin, mixture))

    def m_step(self, shares: Floats, before: Mixture | None) -> Mixture:
        near_before = _measured_from(self._origin, before) if before else None
        near = self._near.m_step(shares, near_before)
        if before and "means" in self.settings.fixed:
            return replace(near, means=before.means)
        means = self._origin.add_to(near.means)
        remainders = near.means - self._origin.subtract_from(all_typed(means))
        return replace(near, means=means, remainders=remainders)


def fast_rules(points: Points, settings: Settings) -> FastRules:
    """Return the E and M arithmetic for these points: FarRules if far from 0, else FastRules."""
    if points.origin:
        return FarRules(points.values, settings, points.origin)
    return FastRules(points.values, settings)


def responsibilities(points: Points, mixture: Mixture) -> Floats:
    """Return the n × k responsibilities that an E step gives."""
    near = _measured_from(points.origin, mixture) if points.origin else mixture
    return e_step(points.offsets.T, near)[0].T


def _measured_from(origin: Origin, mixture: Mixture) -> Mixture:
    """Return the mixture with its means as offsets from the origin."""
    remainders = 0.0 if mixture.remainders is None else mixture.remainders
    offsets = origin.subtract_from(all_typed(mixture.means)) + remainders
    return replace(mixture, means=offsets, remainders=None)


def e_step(columns: Floats, mixture: Mixture) -> tuple[Floats, float]:
    """Return the k × n responsibilities and the log-likelihood, for points given d × n.

    rᵢⱼ = wⱼ N(xᵢ | μⱼ, Σⱼ) / Σₗ wₗ N(xᵢ | μₗ, Σₗ). A density can be far too small for a double, so
    the largest is divided out in log space.
    """
    logs = log_weighted_densities(columns, mixture)
    largest = logs.max(axis=0)
    if not np.isfinite(largest.sum()):
        raise InputError(
            "A point lies so many standard deviations from every mean that even the logarithm "
            "of its density overflows. Start with larger variances."
        )
    shares = np.exp(logs - largest)
    totals = shares.sum(axis=0)
    shares /= totals
    return shares, float((largest + np.log(totals)).sum())


@np.errstate(divide="ignore", over="ignore")  # a weight or a density of 0 has the logarithm −∞
def log_weighted_densities(columns: Floats, mixture: Mixture) -> Floats:
    """Return ln wⱼ + ln N(xᵢ | μⱼ, Σⱼ) for each component j and point i, k × n."""
    factors = np.linalg.cholesky(mixture.covariances)  # Σ = L Lᵀ
    squares = np.empty((len(mixture), columns.shape[1]))
    for j, whitening in enumerate(np.linalg.inv(factors)):
        scores = whitening @ (columns - mixture.means[j][:, None])
        squares[j] = np.einsum("ij,ij->j", scores, scores)
    log_spreads = np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1)
    log_peaks = np.log(mixture.weights) - log_spreads - len(columns) / 2 * np.log(2 * np.pi)
    logs: Floats = log_peaks[:, None] - squares / 2
    return logs
