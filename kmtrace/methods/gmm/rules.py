"""The two steps of EM, one quantity at a time.

The responsibilities are `shares`, k × n, and a `share` is one component's row of them. The M step
works in fractions as well as in doubles. A run uses fast.py, which overrides some of these rules so
that no number is too small for it. A student's mistake is one of these, changed.
"""

from dataclasses import dataclass
from math import exp, log, pi, sqrt

import numpy as np

from kmtrace.engine.frozen import Floats, Record
from kmtrace.methods.em.steps import Array as Array
from kmtrace.methods.gmm.mixture import NOTHING, Mixture

Parameters = tuple[Array, Array, Array]  # k weights, k × d means and k × d × d covariances

PARAMETERS = ("weights", "means", "variances")


@dataclass(frozen=True, eq=False)
class Settings(Record):
    covariance: str
    tol: float
    max_iter: int
    floor: float  # 0 for none
    fixed: tuple[str, ...] = ()  # the PARAMETERS that keep their starting values


class Rules:
    def __init__(self, points: Array, settings: Settings) -> None:
        self.points, self.settings = points, settings  # the points are n × d

    # The E step

    def density(self, x: Floats, mean: Floats, covariance: Floats) -> float:
        """N(x | μ, Σ)."""
        square = (x - mean) @ np.linalg.inv(covariance) @ (x - mean)
        return exp(-square / 2) / sqrt(np.linalg.det(2 * pi * covariance))

    def e_step(self, mixture: Mixture) -> tuple[Floats, float]:
        """The shares, and the log-likelihood."""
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
        return np.array([share.sum() / len(self.points) for share in shares])

    def mean(self, share: Array) -> Array:
        return np.asarray(share @ self.points / share.sum())

    def scatter(self, share: Array, mean: Array) -> Array:
        """The weighted mean of (x − μ)(x − μ)ᵀ."""
        squares = [
            r * np.outer(x - mean, x - mean) for r, x in zip(share, self.points, strict=True)
        ]
        return np.asarray(sum(squares) / share.sum())

    def covariance(self, share: Array, mean: Array) -> Array:
        matrix = self.scatter(share, mean)
        if self.settings.covariance == "spherical":
            return np.diag(np.full(len(matrix), matrix.trace() / len(matrix)))
        return np.diag(matrix.diagonal()) if self.settings.covariance == "diag" else matrix

    def parameters(self, shares: Array, before: Parameters | None) -> Parameters:
        """What is fixed stays as it was before. A component with no share gets zeros otherwise."""
        k, d = len(shares), self.points.shape[1]
        held = {
            name: before[i]
            for i, name in enumerate(PARAMETERS)
            if before and name in self.settings.fixed
        }
        means, covariances = np.zeros((k, d), shares.dtype), np.zeros((k, d, d), shares.dtype)
        has_share = shares.sum(axis=1) >= NOTHING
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
        needs_points = not {"means", "variances"} <= set(self.settings.fixed)
        empty = np.flatnonzero(shares.sum(axis=1) < NOTHING).tolist() if needs_points else []
        fitted = self.parameters(shares, before.parameters if before else None)
        return Mixture(*fitted, empty=tuple(empty)).with_floor(self.settings.floor)
