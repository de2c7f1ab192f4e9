"""The parameters of a mixture of Gaussians."""

from dataclasses import dataclass, replace

import numpy as np

from kmtrace.engine.frozen import LAST_BITS, Floats, Record
from kmtrace.engine.trace import Json

COVARIANCES = ("full", "diag", "spherical")
NEGLIGIBLE = 1e-300  # a total share or a variance below this is about to underflow
FLAT = 1e-13  # an axis this much thinner, in variance, than the columns it mixes is only rounding


@dataclass(frozen=True, eq=False)
class Mixture(Record):
    """The weights, means and covariances of k Gaussians in d dimensions."""

    weights: Floats  # k
    means: Floats  # k × d
    covariances: Floats  # k × d × d
    empty: tuple[int, ...] = ()  # components that got no share, and so have no mean or covariance
    floored: tuple[int, ...] = ()  # components whose variance was raised to the user's floor
    remainders: Floats | None = None  # k × d: what rounding took from means that are far from 0

    @property
    def parameters(self) -> tuple[Floats, Floats, Floats]:
        """The weights, the means and the covariances, as one tuple."""
        return self.weights, self.means, self.covariances

    def with_floor(self, floor: float) -> "Mixture":
        """Return the mixture with each variance below `floor`, in any direction, raised to it.

        That is the best fit among those that respect the floor.
        """
        if not floor:
            return self
        covariances, floored = self.covariances.copy(), []
        for j in sorted(set(range(len(self))) - set(self.empty)):
            variances, axes = np.linalg.eigh(covariances[j])
            if variances.min() < floor:
                raised = (axes * np.maximum(variances, floor)) @ axes.T
                covariances[j] = (raised + raised.T) / 2
                floored.append(j)
        return replace(self, covariances=covariances, floored=tuple(floored))

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def rounding_noise(self) -> Floats:
        """For each column, the standard deviation that rounding alone can give equal numbers."""
        return np.asarray(LAST_BITS * np.abs(self.means).max(axis=0))

    def failed(self) -> list[int]:
        """Return the components that have no density: those that are empty or singular.

        A variance that is only rounding noise counts as 0, unless the user's floor holds it up.
        """
        rounding = np.diag(self.rounding_noise**2)
        return [
            j
            for j, matrix in enumerate(self.covariances)
            if j in self.empty
            or not is_positive_definite(matrix if j in self.floored else matrix - rounding)
        ]

    def details(self) -> Json:
        """Return the parameters for JSON. An empty component's mean and covariance are None."""

        def known(table: Floats) -> list[object]:
            return [None if j in self.empty else row for j, row in enumerate(table.tolist())]

        return {
            "weights": self.weights.tolist(),
            "means": known(self.means),
            "covariances": known(self.covariances),
        }


def covariance_title(kind: str) -> str:
    """Return a form of covariance as a word for a sentence: 'diag' becomes 'diagonal'."""
    return "diagonal" if kind == "diag" else kind


def is_positive_definite(matrix: Floats) -> bool:
    """Return whether a covariance matrix is positive definite by more than rounding error.

    It is judged on the correlations, so that the columns' units do not matter.
    """
    if matrix.diagonal().min() < NEGLIGIBLE:
        return False
    deviations = np.sqrt(matrix.diagonal())
    return bool(np.linalg.eigvalsh(matrix / deviations / deviations[:, None]).min() > FLAT)
