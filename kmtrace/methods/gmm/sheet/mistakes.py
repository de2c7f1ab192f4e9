"""The mistakes that people make in EM for a mixture of Gaussians.

Each is a subclass of `Formulas`. The decorator gives its id, the rule that it breaks, what the
student did, and a hint. `shares` are the responsibilities, k × n, and a `share` is one component's
row of them.
"""

from dataclasses import replace

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.framework.catalogue import Catalogue
from kmtrace.methods.gmm.fast import FastRules, log_weighted_densities
from kmtrace.methods.gmm.mixture import Mixture


class Formulas(FastRules):
    """The right E and M steps, with a function for each formula that a student writes down.

    A mistake overrides one of those functions.
    """

    def fitted(self, shares: Floats, old: Mixture | None) -> Mixture:
        """Return the mixture that a whole M step fits to these k × n responsibilities.

        `old` is the mixture before the step, if there is one. Only a mistake makes use of it.
        """
        means = np.array([self.mean(share) for share in shares])
        old_means = means if old is None else old.means
        covariances = np.array(list(map(self.variance, shares, means, old_means)))
        return Mixture(self.weights(shares), means, covariances)

    def variance(self, share: Floats, mean: Floats, old_mean: Floats | None) -> Floats:
        """Return one component's covariance matrix, given its responsibilities and a mean.

        That mean need not be the right one. Only a mistake makes use of `old_mean`.
        """
        fitted = Mixture(np.ones(1), mean[None], self.covariance(share, mean)[None])
        return np.asarray(fitted.with_floor(self.settings.floor).covariances[0])

    def spread(self, covariance: Floats) -> Floats:
        """Return the standard deviation in one dimension, and otherwise the covariance matrix.

        This is what a student writes on the sheet.
        """
        return np.sqrt(covariance) if covariance.size == 1 else covariance

    def shares(self, mixture: Mixture) -> Floats:
        """Return the k × n responsibilities that an E step gives for this mixture."""
        return self.e_step(mixture)[0]


def _with_variances_raised(mixture: Mixture, power: float) -> Mixture:
    """Return the mixture with each variance raised to a power.

    If a covariance matrix is not diagonal, the mixture is returned as it is.
    """
    variances = mixture.covariances * np.eye(mixture.means.shape[1])
    is_diagonal = np.array_equal(variances, mixture.covariances)
    return replace(mixture, covariances=variances**power) if is_diagonal else mixture


def _with_densities_scaled(mixture: Mixture, power: float) -> Mixture:
    """Return the mixture with each density multiplied by |Σ| to a power, through its weight."""
    return replace(mixture, weights=mixture.weights * np.linalg.det(mixture.covariances) ** power)


EM: Catalogue[Formulas] = Catalogue()
mistake = EM.add


@mistake(
    "weights-not-divided",
    "weight",
    "You seem to have used the sum of a component's responsibilities as its weight.",
    "Divide that sum by the number of points, so that the weights add up to 1.",
)
class WeightsNotDivided(Formulas):
    def weights(self, shares: Floats) -> Floats:
        return np.asarray(super().weights(shares) * shares.shape[1])


@mistake(
    "mean-divided-by-n",
    "mean",
    "You seem to have divided by the number of points to get the mean.",
    "Divide the weighted sum by the sum of that component's responsibilities.",
)
class MeanDividedByN(Formulas):
    def mean(self, share: Floats) -> Floats:
        return super().mean(share) * float(share.mean())


@mistake(
    "variance-divided-by-n",
    "variance",
    "You seem to have divided by the number of points to get the variance.",
    "Divide the weighted sum of squares by the sum of that component's responsibilities.",
)
class VarianceDividedByN(Formulas):
    def variance(self, share: Floats, mean: Floats, old_mean: Floats | None) -> Floats:
        return super().variance(share, mean, old_mean) * float(share.mean())


@mistake(
    "unweighted-variance",
    "variance",
    "You seem to have left the responsibilities out of the variance.",
    "Multiply each point's (x − μ)² by its responsibility before you add them up.",
    [{"form": form} for form in ("over n", "over the shares", "members only")],
)
class UnweightedVariance(Formulas):
    form: str

    def variance(self, share: Floats, mean: Floats, old_mean: Floats | None) -> Floats:
        counted = np.sign(share) if self.form == "members only" else np.ones_like(share)
        divisor = float(share.mean()) if self.form == "over the shares" else 1.0
        return super().variance(counted, mean, old_mean) / divisor


@mistake(
    "old-mean-in-variance",
    "variance",
    "You seem to have used the old mean in the variance.",
    "Find the new mean first, and measure from that.",
)
class OldMeanInVariance(Formulas):
    def variance(self, share: Floats, mean: Floats, old_mean: Floats | None) -> Floats:
        return super().variance(share, mean if old_mean is None else old_mean, old_mean)


@mistake(
    "bias-corrected-variance",
    "variance",
    "You seem to have used the formula for a sample variance, as with n − 1.",
    "Divide by the sum of the responsibilities, and subtract nothing from it.",
    [{"as_numpy": False}, {"as_numpy": True}],
    code_hint="Divide by the sum of the responsibilities, and subtract nothing from it. If you "
    "use np.cov, pass bias=True.",
)
class BiasCorrectedVariance(Formulas):
    as_numpy: bool  # it corrects as np.cov does with weights, and not by subtracting 1

    def variance(self, share: Floats, mean: Floats, old_mean: Floats | None) -> Floats:
        size = share.sum()
        correction = (share**2).sum() / size if self.as_numpy else 1
        return super().variance(share, mean, old_mean) * float(size / (size - correction))


@mistake(
    "variance-for-standard-deviation",
    "variance",
    "You seem to have used the variance σ² in place of the standard deviation σ.",
    "Take the square root of the variance to get σ.",
)
class VarianceForStandardDeviation(Formulas):
    def spread(self, covariance: Floats) -> Floats:
        return covariance

    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_with_variances_raised(mixture, 2))


@mistake(
    "standard-deviation-for-variance",
    "responsibility",
    "You seem to have used the standard deviation σ in place of the variance σ² in the density.",
    "Square σ first. The exponent is −(x − μ)² / (2σ²), and the factor in front is 1 / √(2πσ²).",
)
class StandardDeviationForVariance(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_with_variances_raised(mixture, 0.5))


@mistake(
    "density-without-half",
    "responsibility",
    "You seem to have left the ½ out of the density's exponent.",
    "Use −(x − μ)² / (2σ²) or, in several dimensions, −½ (x − μ)ᵀ Σ⁻¹ (x − μ).",
)
class DensityWithoutHalf(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(replace(mixture, covariances=mixture.covariances / 2))


@mistake(
    "density-without-root",
    "responsibility",
    "You seem to have left out the square root in the factor in front of the density.",
    "Use 1 / √(2πσ²) or, in several dimensions, 1 / √((2π)ᵈ |Σ|).",
)
class DensityWithoutRoot(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_with_densities_scaled(mixture, -0.5))


@mistake(
    "density-without-factor",
    "responsibility",
    "You seem to have forgotten to divide the density by σ.",
    "Divide by the whole of √(2πσ²) or, in several dimensions, of √((2π)ᵈ |Σ|).",
    [{"power": 0.5}, {"power": 1}],
)
class DensityWithoutFactor(Formulas):
    power: float  # of the determinant: ½ if its root is left out, and 1 if its root multiplies

    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_with_densities_scaled(mixture, self.power))


@mistake(
    "covariance-not-inverted",
    "responsibility",
    "You seem to have multiplied by the variance in the density's exponent.",
    "Divide by it: −(x − μ)² / (2σ²). In several dimensions, use the inverse matrix: −½ (x − μ)ᵀ "
    "Σ⁻¹ (x − μ).",
)
class CovarianceNotInverted(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        inverted = replace(mixture, covariances=np.linalg.inv(mixture.covariances).astype(float))
        return super().shares(_with_densities_scaled(inverted, 1))


@mistake(
    "weights-never-updated",
    "loop",
    "You seem to have kept the starting weights in every iteration.",
    "In each M step, set a component's weight to the mean of its responsibilities.",
)
class WeightsNeverUpdated(Formulas):
    def weights(self, shares: Floats) -> Floats:
        return np.full(len(shares), 1 / len(shares))


@mistake(
    "parameters-overwritten",
    "loop",
    "You seem to have computed the responsibilities again in the middle of the M step.",
    "Compute and store the responsibilities of all the components before you change any parameter.",
)
class ParametersOverwritten(Formulas):
    def fitted(self, shares: Floats, old: Mixture | None) -> Mixture:
        if old is None:
            return super().fitted(shares, old)
        tables = [table.copy() for table in old.parameters]  # weights, means and covariances
        for j in range(len(shares)):
            partly_updated = Mixture(tables[0].copy(), tables[1].copy(), tables[2].copy())
            new = super().fitted(self.shares(partly_updated), old)
            for table, values in zip(tables, new.parameters, strict=True):
                table[j] = values[j]
        return Mixture(tables[0], tables[1], tables[2])


@mistake(
    "weights-left-out",
    "responsibility",
    "You seem to have left the components' weights out of the E step.",
    "Multiply each density by its component's weight before you divide by the total.",
)
class WeightsLeftOut(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(replace(mixture, weights=np.ones(len(mixture))))


@mistake(
    "responsibilities-not-divided",
    "responsibility",
    "You seem to have stopped at weight × density, without dividing by the total.",
    "Divide by the sum over all the components, so that a point's responsibilities add up to 1.",
)
class ResponsibilitiesNotDivided(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return np.exp(log_weighted_densities(self.columns, mixture))
