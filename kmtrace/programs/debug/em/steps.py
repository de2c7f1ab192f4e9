"""One right round of EM from a program's own parameters, and how its next ones compare."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.methods.gmm.fast import log_weighted_densities
from kmtrace.methods.gmm.mixture import Mixture
from kmtrace.methods.gmm.sheet.mistakes import Formulas
from kmtrace.programs.debug.seen import rounding

CLOSE = 1e-3  # of the data's spread, which leaves room for tiny floors
MOST_RIDGE = 0.3  # of the data's variance
UNDERFLOW = 1e-9  # below this density, a right program's guards against 0 / 0 may show
SHAPES = ("fixed", "spherical", "shared", "diagonal", "full")  # by how much of the M step they do


class Variant(NamedTuple):
    """A lawful change to the E step. Those to the M step are recognised from its results."""

    ridge: float = 0  # added to the covariances
    density_floor: float = 0  # added to each weighted density
    total_floor: float = 0  # added to each point's total
    is_diagonal: bool = False  # only the covariances' diagonals are used
    ridge_scale: str = ""  # "data" or "component", if the ridge is a share of that one's variance
    first_round: int = 0  # or 1, where the parameters mean nothing until a round has run


@dataclass
class Round:
    """A program's mixtures before and after one round. `close` is how near a value must be."""

    formulas: Formulas
    points: Floats
    before: Mixture
    after: Mixture
    variant: Variant
    close: float = CLOSE
    given_shares: Floats | None = None  # to check an M step alone

    @cached_property
    def shares(self) -> Floats | None:
        """The right responsibilities, k × n, or None where right programs may differ over them."""
        if self.given_shares is not None:
            return self.given_shares
        variant, identity = self.variant, np.eye(self.points.shape[1])
        covariances = self.before.covariances * (identity if variant.is_diagonal else 1)
        scale = {
            "": 1,
            "data": self.variances.mean(),
            "component": covariances.trace(axis1=1, axis2=2)[:, None, None] / len(identity),
        }[variant.ridge_scale]
        mixture = replace(self.before, covariances=covariances + variant.ridge * scale * identity)
        if not (np.isfinite(mixture.means).all() and self._is_sound(mixture.covariances, 1e-4)):
            return None
        distinct_means = {*map(tuple, mixture.means.round(2).tolist())}
        if len(distinct_means) < len(mixture):  # components that start alike would stay alike
            return None
        densities = np.exp(log_weighted_densities(self.formulas.columns, mixture))
        if not densities.sum(axis=0).min() > UNDERFLOW:
            return None
        densities += variant.density_floor
        shares = densities / (densities.sum(axis=0) + variant.total_floor)
        return shares if shares.sum(axis=1).min() > 0.5 else None

    @cached_property
    def right(self) -> Mixture:
        """The mixture that the M step should give, with full covariances."""
        assert self.shares is not None
        return self.formulas.fitted(self.shares, None)

    @cached_property
    def right_means(self) -> Floats:
        """The means alone, which are quicker to work out than the whole mixture."""
        assert self.shares is not None
        return np.asarray(self.shares @ self.points / self.shares.sum(axis=1, keepdims=True))

    @cached_property
    def variances(self) -> Floats:
        """The variance of each column of the data."""
        return np.asarray(self.points.var(axis=0))

    @cached_property
    def error(self) -> float:
        """How far the means are from the right ones, as a share of the data's spread."""
        gap = np.abs(self.right_means - self.after.means).max() - _rounding(self.after.means)
        return 9 if np.isnan(gap) else float(gap / np.sqrt(self.variances).mean())

    def in_order(self) -> "Round":
        """Return the round with its new components in the old order, if the program sorts them."""
        if self.error <= self.close:
            return self
        gaps = np.linalg.norm(self.right_means[:, None] - self.after.means, axis=2)
        order = gaps.argmin(axis=1).tolist()
        if order == sorted(order) or len({*order}) < len(order):
            return self
        found = replace(self, after=Mixture(*(x[order] for x in self.after.parameters)))
        return found if found.error <= self.close else self

    @cached_property
    def has_right_weights(self) -> bool:
        """Whether the weights are right, with any small count added to each component's."""
        n, k = len(self.points), len(self.right)
        right = self.right.weights / self.right.weights.sum()
        smoothed = ((n * right + extra) / (n + k * extra) for extra in (0, 0.1, 0.5, 1, 2))
        slack = self.close + _rounding(self.after.weights)
        return right.min() < 0.05 or any(
            np.abs(x - self.after.weights / self.after.weights.sum()).max() <= slack
            for x in smoothed
        )

    @cached_property
    def shape(self) -> str | None:
        """The lawful shape that its covariances have, or None. It is '' if any will do."""
        full, own = self.right.covariances, self.after.covariances
        identity = np.eye(self.points.shape[1])
        diagonal = full * identity
        forms = {
            "full": full,
            "diagonal": diagonal,
            "shared": np.average(full, axis=0, weights=self.right.weights) + 0 * full,
            "spherical": diagonal.sum(axis=(1, 2), keepdims=True) / len(identity) * identity,
        }
        shape = next((name for name, x in forms.items() if self._is_ridge(own - x, x)), None)
        if not shape and np.array_equal(own, self.before.covariances):
            return "fixed"
        return shape or (None if self._is_sound(full, 0.03) else "")  # a floor may hold it up

    @property
    def wrong_part(self) -> str:
        """'means', 'weights' or 'covariances', whichever is the first that is wrong; or ''."""
        if self.error > self.close:
            return "means"
        return "weights" if not self.has_right_weights else "covariances" * (self.shape is None)

    def _is_sound(self, covariances: Floats, least: float) -> bool:
        """Return whether no variance, in any direction, is under this share of the data's."""
        if not np.isfinite(covariances).all():
            return False
        return bool(np.linalg.eigvalsh(covariances).min() > least * self.variances.min())

    def _is_ridge(self, extra: Floats, right: Floats) -> bool:
        """Return whether what was added to the covariances is 0, or one ridge for them all.

        The ridge may be scaled by each component's size or, in several dimensions, its spread.
        """
        variance = self.variances.mean()
        slack = self.close * variance + _rounding(self.after.covariances)
        added = extra.diagonal(0, 1, 2)
        if not np.abs(extra - added[:, None] * np.eye(added.shape[1])).max() <= slack:
            return False
        scales = [np.ones(len(extra)), self.right.weights]
        scales += [variance / right.trace(axis1=1, axis2=2)] if added.shape[1] > 1 else []
        is_alike = any(
            np.ptp(added * x[:, None], axis=0).max()
            <= slack / 20 + 2 * _rounding(self.after.covariances)
            for x in scales
        )
        is_small = -slack <= added.min() and added.max() <= MOST_RIDGE * variance
        return bool(np.abs(added).max() <= slack or (is_alike and is_small))


def _rounding(values: Floats) -> float:
    """Return how far rounding may have moved these values. Whole numbers are not excused."""
    found = rounding(values)
    return found if found < 0.01 else 0
