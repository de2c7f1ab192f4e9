"""The mistakes that people make in EM for a mixture of coins.

Each is a subclass of the right `Rules`. The decorator gives its id, the rule that it breaks, what
the student did, and a hint. `shares` are the responsibilities, k × n, and a `share` is one coin's
row of them.
"""

from math import comb, log

import numpy as np

from kmtrace.framework.catalogue import Catalogue
from kmtrace.methods.coins.rules import Rules
from kmtrace.methods.em.steps import Array

COINS: Catalogue[Rules] = Catalogue()
mistake = COINS.add


@mistake(
    "tails-left-out",
    "responsibility",
    "You seem to have left the tails out of a row's probability.",
    "Multiply by θ for each head, and also by 1 − θ for each tail.",
)
class TailsLeftOut(Rules):
    def chances(self, bias: Array) -> Array:
        return np.asarray((bias**self.heads).prod(axis=1))


@mistake(
    "heads-and-tails-exchanged",
    "responsibility",
    "You seem to have used the bias θ as the probability of tails.",
    "θ is the probability of heads. Multiply by θ for each head, and by 1 − θ for each tail.",
)
class HeadsAndTailsExchanged(Rules):
    def chances(self, bias: Array) -> Array:
        return super().chances(1 - bias)


@mistake(
    "weights-left-out",
    "responsibility",
    "You seem to have left the coins' weights out of the E step.",
    "Multiply the row's probability under each coin by that coin's weight, before you divide by "
    "the total.",
)
class WeightsLeftOut(Rules):
    def shares(self, weights: Array, biases: Array) -> Array:
        return super().shares(np.ones(len(weights)), biases)


@mistake(
    "responsibilities-not-divided",
    "responsibility",
    "You seem to have stopped at weight × probability, without dividing by the total.",
    "Divide by the sum over all the coins, so that a row's responsibilities add up to 1.",
)
class ResponsibilitiesNotDivided(Rules):
    def shares(self, weights: Array, biases: Array) -> Array:
        return self.weighted(weights, biases)


@mistake(
    "weights-not-divided",
    "weight",
    "You seem to have used the sum of a coin's responsibilities as its weight.",
    "Divide that sum by the number of rows, so that the weights add up to 1.",
)
class WeightsNotDivided(Rules):
    def weights(self, shares: Array) -> Array:
        return np.asarray(shares.sum(axis=1))


@mistake(
    "bias-over-all-tosses",
    "bias",
    "You seem to have divided a coin's expected heads by the number of all the tosses.",
    "Divide by that coin's own expected tosses: its expected heads plus its expected tails.",
)
class BiasOverAllTosses(Rules):
    def bias(self, share: Array) -> Array:
        return np.asarray(super().bias(share) * share.mean())


@mistake(
    "bias-is-mean-heads",
    "bias",
    "You seem to have found a coin's heads per row instead of its heads per toss.",
    "Also divide by the number of tosses in a row.",
)
class BiasIsMeanHeads(Rules):
    def bias(self, share: Array) -> Array:
        return super().bias(share) * self.settings.tosses


@mistake(
    "rows-not-shared",
    "bias",
    "You seem to have given each whole row to its more likely coin.",
    "Share every row between the coins: multiply its heads and tails by each coin's "
    "responsibility.",
)
class HardAssignment(Rules):
    def bias(self, share: Array) -> Array:
        return super().bias((share > 0.5).astype(float))


@mistake(
    "coefficients-put-in",
    "likelihood",
    "You seem to have included the binomial coefficients in the log-likelihood.",
    "Some books do, but leave them out here. They do not change the responsibilities.",
)
class BinomialCoefficientsPutIn(Rules):
    def log_likelihood(self, weights: Array, biases: Array) -> float:
        coefficients = (comb(self.settings.tosses, int(heads)) for heads in self.heads.ravel())
        return super().log_likelihood(weights, biases) + sum(map(log, coefficients))
