"""The mistakes that people make in EM for a mixture of Gaussians."""

from dataclasses import replace

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.framework.catalogue import Catalogue
from kmtrace.methods.gmm.fast import FastRules, log_weighted_densities
from kmtrace.methods.gmm.mixture import Mixture


class Formulas(FastRules):
    """The rules, in the pieces that a student writes down."""

    needs_history = False  # it uses the parameters of the round before

    def fitted(self, shares: Floats, old: Mixture | None) -> Mixture:
        """A whole M step."""
        means = np.array([self.mean(share) for share in shares])
        olds = means if old is None else old.means
        covariances = np.array(list(map(self.variance, shares, means, olds)))
        return Mixture(self.weights(shares), means, covariances)

    def variance(self, share: Floats, mean: Floats, old_mean: Floats | None) -> Floats:
        """Or covariance, about the given mean, which need not be the right one."""
        fitted = Mixture(np.ones(1), mean[None], self.covariance(share, mean)[None])
        return np.asarray(fitted.with_floor(self.settings.floor).covariances[0])

    def spread(self, covariance: Floats) -> Floats:
        """What is written down: on a line the standard deviation, and otherwise the matrix."""
        return np.sqrt(covariance) if covariance.size == 1 else covariance

    def shares(self, mixture: Mixture) -> Floats:
        return self.e_step(mixture)[0]


def _to_the_power(mixture: Mixture, power: float) -> Mixture:
    """Only where each column has a variance of its own, as on a line."""
    variances = mixture.covariances * np.eye(mixture.means.shape[1])
    is_diagonal = np.array_equal(variances, mixture.covariances)
    return replace(mixture, covariances=variances**power) if is_diagonal else mixture


def _peaked(mixture: Mixture, power: float) -> Mixture:
    """As if each density had another factor of its determinant to this power."""
    return replace(mixture, weights=mixture.weights * np.linalg.det(mixture.covariances) ** power)


EM: Catalogue[Formulas] = Catalogue()
mistake = EM.add


@mistake(
    "weights-not-divided",
    "weight",
    "A weight is the sum of the component's responsibilities, undivided.",
    "Divide by the number of points, so that the weights add up to 1.",
)
class Undivided(Formulas):
    def weights(self, shares: Floats) -> Floats:
        return np.asarray(super().weights(shares) * shares.shape[1])


@mistake(
    "mean-divided-by-n",
    "mean",
    "The weighted sum of the points is divided by the number of points.",
    "Divide by the sum of the component's responsibilities.",
)
class MeanOverN(Formulas):
    def mean(self, share: Floats) -> Floats:
        return super().mean(share) * float(share.mean())


@mistake(
    "variance-divided-by-n",
    "variance",
    "The weighted sum of squares is divided by the number of points.",
    "Divide by the sum of the component's responsibilities.",
)
class VarianceOverN(Formulas):
    def variance(self, share: Floats, mean: Floats, old_mean: Floats | None) -> Floats:
        return super().variance(share, mean, old_mean) * float(share.mean())


@mistake(
    "unweighted-variance",
    "variance",
    "The squared deviations are added up without the responsibilities.",
    "Multiply each point's squared deviation by its responsibility.",
    [{"form": form} for form in ("over n", "over the shares", "members only")],
)
class Unweighted(Formulas):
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
class OldMean(Formulas):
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
class BiasCorrected(Formulas):
    as_numpy: bool

    def variance(self, share: Floats, mean: Floats, old_mean: Floats | None) -> Floats:
        less = (share**2).sum() / share.sum() if self.as_numpy else 1
        return super().variance(share, mean, old_mean) * float(share.sum() / (share.sum() - less))


@mistake(
    "variance-for-standard-deviation",
    "variance",
    "The variance stands where the standard deviation belongs.",
    "σ is the square root of the variance σ².",
)
class VarianceForDeviation(Formulas):
    def spread(self, covariance: Floats) -> Floats:
        return covariance

    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_to_the_power(mixture, 2))


@mistake(
    "standard-deviation-for-variance",
    "responsibility",
    "The density has the standard deviation where the variance belongs.",
    "The exponent is −(x − μ)² / (2σ²), and the factor in front is 1 / √(2πσ²).",
)
class DeviationForVariance(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_to_the_power(mixture, 0.5))


@mistake(
    "density-without-half",
    "responsibility",
    "The density's exponent lacks its factor of ½.",
    "The exponent is −(x − μ)² / (2σ²), or −½ (x − μ)ᵀ Σ⁻¹ (x − μ).",
)
class WithoutHalf(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(replace(mixture, covariances=mixture.covariances / 2))


@mistake(
    "density-without-root",
    "responsibility",
    "The density is divided by the variance, or the determinant, and not by its square root.",
    "The factor in front is 1 / √(2πσ²), or 1 / √((2π)ᵈ |Σ|).",
)
class WithoutRoot(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_peaked(mixture, -0.5))


@mistake(
    "density-without-factor",
    "responsibility",
    "The density is not divided by the root of the variance, or of the determinant.",
    "The factor in front is 1 / √(2πσ²), or 1 / √((2π)ᵈ |Σ|). All of it divides.",
    [{"power": 0.5}, {"power": 1}],
)
class WithoutFactor(Formulas):
    power: float  # 1 if the root multiplies

    def shares(self, mixture: Mixture) -> Floats:
        return super().shares(_peaked(mixture, self.power))


@mistake(
    "covariance-not-inverted",
    "responsibility",
    "The exponent multiplies by the variance, or the covariance, where it should divide.",
    "The exponent is −(x − μ)² / (2σ²), or −½ (x − μ)ᵀ Σ⁻¹ (x − μ).",
)
class NotInverted(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        inverted = replace(mixture, covariances=np.linalg.inv(mixture.covariances).astype(float))
        return super().shares(_peaked(inverted, 1))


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
class Overwritten(Formulas):
    needs_history = True

    def fitted(self, shares: Floats, old: Mixture | None) -> Mixture:
        if old is None:
            return super().fitted(shares, old)
        tables = [table.copy() for table in old.parameters]
        for j in range(len(shares)):
            new = super().fitted(
                self.shares(Mixture(tables[0].copy(), tables[1].copy(), tables[2].copy())), old
            )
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
class NotDivided(Formulas):
    def shares(self, mixture: Mixture) -> Floats:
        return np.exp(log_weighted_densities(self.columns, mixture))
