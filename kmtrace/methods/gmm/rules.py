"""The E and M steps for a mixture of Gaussians, one quantity at a time.

The responsibilities are `shares`, k × n, and a `share` is one component's row of them. The M step
works in fractions as well as in doubles. A run uses fast.py, which overrides some of these rules
for speed and to avoid underflow. sheet/mistakes.py has the versions that students get wrong.
"""

from dataclasses import dataclass
from math import exp, log, pi, sqrt

import numpy as np

from kmtrace.engine.frozen import Floats, Record
from kmtrace.methods.em.steps import Array
from kmtrace.methods.gmm.mixture import NEGLIGIBLE, Mixture

Parameters = tuple[Array, Array, Array]  # k weights, k × d means and k × d × d covariances

PARAMETERS = ("weights", "means", "variances")


@dataclass(frozen=True, eq=False)
class Settings(Record):
    """The options of an EM run for Gaussians: the covariances' form, and when to stop."""

    covariance: str
    tol: float
    max_iter: int
    floor: float  # the smallest variance allowed, or 0 for no limit
    fixed: tuple[str, ...] = ()  # the PARAMETERS that keep their starting values


class Rules:
    """The textbook formulas of the E and M steps, for a Gaussian mixture on these points."""

    def __init__(self, points: Array, settings: Settings) -> None:
        self.points, self.settings = points, settings  # the points are n × d

    # The E step

    def density(self, x: Floats, mean: Floats, covariance: Floats) -> float:
        """Return the Gaussian density N(x | μ, Σ)."""
        square = (x - mean) @ np.linalg.inv(covariance) @ (x - mean)
        return exp(-square / 2) / sqrt(np.linalg.det(2 * pi * covariance))

    def e_step(self, mixture: Mixture) -> tuple[Floats, float]:
        """Return the k × n responsibilities, and the log-likelihood."""
        components = list(zip(mixture.weights, mixture.means, mixture.covariances, strict=True))
        shares, log_likelihood = [], 0.0
        for x in self.points:
            weighted = [
                weight * self.density(x, mean, spread) for weight, mean, spread in components
            ]
            shares.append([part / sum(weighted) for part in weighted])
            log_likelihood += log(sum(weighted))
        return np.transpose(shares), log_likelihood

    # The M step

    def weights(self, shares: Array) -> Array:
        """Return each component's mixing weight: the mean of its responsibilities."""
        return np.array([share.sum() / len(self.points) for share in shares])

    def mean(self, share: Array) -> Array:
        """Return the mean of the points, weighted by one component's responsibilities."""
        return np.asarray(share @ self.points / share.sum())

    def scatter(self, share: Array, mean: Array) -> Array:
        """Return the mean of (x − μ)(x − μ)ᵀ, weighted by one component's responsibilities."""
        squares = [
            r * np.outer(x - mean, x - mean) for r, x in zip(share, self.points, strict=True)
        ]
        return np.asarray(sum(squares) / share.sum())

    def covariance(self, share: Array, mean: Array) -> Array:
        """Return one component's covariance matrix: full, diagonal or spherical, as set."""
        matrix = self.scatter(share, mean)
        if self.settings.covariance == "spherical":
            return np.diag(np.full(len(matrix), matrix.trace() / len(matrix)))
        return np.diag(matrix.diagonal()) if self.settings.covariance == "diag" else matrix

    def parameters(self, shares: Array, before: Parameters | None) -> Parameters:
        """Return the weights, means and covariances that best fit the responsibilities.

        Fixed parameters stay as they were `before`. Otherwise, an empty component gets zeros.
        """
        k, d = len(shares), self.points.shape[1]
        held = {
            name: before[i]
            for i, name in enumerate(PARAMETERS)
            if before and name in self.settings.fixed
        }
        means, covariances = np.zeros((k, d), shares.dtype), np.zeros((k, d, d), shares.dtype)
        has_share = shares.sum(axis=1) >= NEGLIGIBLE
        for j in np.flatnonzero(has_share):
            means[j] = held["means"][j] if "means" in held else self.mean(shares[j])
            covariances[j] = self.covariance(shares[j], means[j])
        weights = np.where(has_share, self.weights(shares), 0)
        return (
            held.get("weights", weights),
            held.get("means", means),
            held.get("variances", covariances),
        )

    def m_step(self, shares: Floats, before: Mixture | None) -> Mixture:
        """Return the mixture fitted to the responsibilities, with any variance floor applied."""
        needs_points = not {"means", "variances"} <= set(self.settings.fixed)
        empty = np.flatnonzero(shares.sum(axis=1) < NEGLIGIBLE).tolist() if needs_points else []
        fitted = self.parameters(shares, before.parameters if before else None)
        return Mixture(*fitted, empty=tuple(empty)).with_floor(self.settings.floor)
