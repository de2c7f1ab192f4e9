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

    needs_history = False  # whether its M step uses the parameters of the iteration before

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
    "A weight is the sum of the component's responsibilities, undivided.",
    "Divide by the number of points, so that the weights add up to 1.",
)
class WeightsNotDivided(Formulas):
    def weights(self, shares: Floats) -> Floats:
        return np.asarray(super().weights(shares) * shares.shape[1])


@mistake(
    "mean-divided-by-n",
    "mean",
    "The weighted sum of the points is divided by the number of points.",
    "Divide by the sum of the component's responsibilities.",
)
class MeanDividedByN(Formulas):
    def mean(self, share: Floats) -> Floats:
        return super().mean(share) * float(share.mean())


@mistake(
    "variance-divided-by-n",
    "variance",
    "The weighted sum of squares is divided by the number of points.",
    "Divide by the sum of the component's responsibilities.",
)
class VarianceDividedByN(Formulas):
    def variance(self, share: Floats, mean: Floats, old_mean: Floats | None) -> Floats:
        return super().variance(share, mean, old_mean) * float(share.mean())


@mistake(
    "unweighted-variance",
    "variance",
    "The squared deviations are added up without the responsibilities.",
    "Multiply each point's squared deviation by its responsibility.",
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
    "The deviations are measured from the mean as it was before this M step.",
    "Find the new mean first, and measure from that.",
)
class OldMeanInVariance(Formulas):
    needs_history = True

    def variance(self, share: Floats, mean: Floats, old_mean: Floats | None) -> Floats:
        return super().variance(share, mean if old_mean is None else old_mean, old_mean)


@mistake(
    "bias-corrected-variance",
    "variance",
    "The variance is corrected for bias, as a sample's is, and as np.cov does by default.",
    "Divide by the responsibilities' sum, not by one less. In np.cov, pass bias=True.",
    [{"as_numpy": False}, {"as_numpy": True}],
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
    "The variance stands where the standard deviation belongs.",
    "σ is the square root of the variance σ².",
)
class VarianceForStandardDeviation(Formulas):
    def spread(self, covariance: Floats) -> Floats:
        return covariance

    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_with_variances_raised(mixture, 2))


@mistake(
    "standard-deviation-for-variance",
    "responsibility",
    "The density has the standard deviation where the variance belongs.",
    "The exponent is −(x − μ)² / (2σ²), and the factor in front is 1 / √(2πσ²).",
)
class StandardDeviationForVariance(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_with_variances_raised(mixture, 0.5))


@mistake(
    "density-without-half",
    "responsibility",
    "The density's exponent lacks its factor of ½.",
    "The exponent is −(x − μ)² / (2σ²), or −½ (x − μ)ᵀ Σ⁻¹ (x − μ).",
)
class DensityWithoutHalf(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(replace(mixture, covariances=mixture.covariances / 2))


@mistake(
    "density-without-root",
    "responsibility",
    "The density is divided by the variance, or the determinant, and not by its square root.",
    "The factor in front is 1 / √(2πσ²), or 1 / √((2π)ᵈ |Σ|).",
)
class DensityWithoutRoot(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_with_densities_scaled(mixture, -0.5))


@mistake(
    "density-without-factor",
    "responsibility",
    "The density is not divided by the root of the variance, or of the determinant.",
    "The factor in front is 1 / √(2πσ²), or 1 / √((2π)ᵈ |Σ|). All of it divides.",
    [{"power": 0.5}, {"power": 1}],
)
class DensityWithoutFactor(Formulas):
    power: float  # of the determinant: ½ if its root is left out, and 1 if its root multiplies

    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_with_densities_scaled(mixture, self.power))


@mistake(
    "covariance-not-inverted",
    "responsibility",
    "The exponent multiplies by the variance, or the covariance, where it should divide.",
    "The exponent is −(x − μ)² / (2σ²), or −½ (x − μ)ᵀ Σ⁻¹ (x − μ).",
)
class CovarianceNotInverted(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        inverted = replace(mixture, covariances=np.linalg.inv(mixture.covariances).astype(float))
        return super().shares(_with_densities_scaled(inverted, 1))


@mistake(
    "weights-never-updated",
    "loop",
    "The weights stay as they started.",
    "In each M step, set a weight to the mean of that component's responsibilities.",
)
class WeightsNeverUpdated(Formulas):
    def weights(self, shares: Floats) -> Floats:
        return np.full(len(shares), 1 / len(shares))


@mistake(
    "parameters-overwritten",
    "loop",
    "Responsibilities are worked out again after some of the parameters have been replaced.",
    "Finish the E step for every component, and keep it, before you change any parameter.",
)
class ParametersOverwritten(Formulas):
    needs_history = True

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
    "The E step compares the densities without the components' weights.",
    "Multiply each density by its component's weight before you divide by the total.",
)
class WeightsLeftOut(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(replace(mixture, weights=np.ones(len(mixture))))


@mistake(
    "responsibilities-not-divided",
    "responsibility",
    "The weighted densities are not divided by their total.",
    "A point's responsibilities add up to 1.",
)
class ResponsibilitiesNotDivided(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return np.exp(log_weighted_densities(self.columns, mixture))
