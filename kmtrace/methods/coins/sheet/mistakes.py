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
    "A row's chance has the heads, but not the tails.",
    "Multiply by 1 − θ for each tail.",
)
class TailsLeftOut(Rules):
    def chances(self, bias: Array) -> Array:
        return np.asarray((bias**self.heads).prod(axis=1))


@mistake(
    "heads-and-tails-exchanged",
    "responsibility",
    "The bias is taken for the chance of tails.",
    "Raise θ to the number of heads, and 1 − θ to the number of tails.",
)
class HeadsAndTailsExchanged(Rules):
    def chances(self, bias: Array) -> Array:
        return super().chances(1 - bias)


@mistake(
    "weights-left-out",
    "responsibility",
    "The E step compares the chances without the coins' weights.",
    "Multiply each coin's chance by its weight.",
)
class WeightsLeftOut(Rules):
    def shares(self, weights: Array, biases: Array) -> Array:
        return super().shares(np.ones(len(weights)), biases)


@mistake(
    "responsibilities-not-divided",
    "responsibility",
    "The weighted chances are not divided by their total.",
    "A row's responsibilities add up to 1.",
)
class ResponsibilitiesNotDivided(Rules):
    def shares(self, weights: Array, biases: Array) -> Array:
        return self.weighted(weights, biases)


@mistake(
    "weights-not-divided",
    "weight",
    "A weight is the sum of the coin's responsibilities, undivided.",
    "Divide by the number of rows, so that the weights add up to 1.",
)
class WeightsNotDivided(Rules):
    def weights(self, shares: Array) -> Array:
        return np.asarray(shares.sum(axis=1))


@mistake(
    "bias-over-all-tosses",
    "bias",
    "A coin's expected heads are divided by all the tosses.",
    "Divide by the coin's own expected tosses: its heads and its tails.",
)
class BiasOverAllTosses(Rules):
    def bias(self, share: Array) -> Array:
        return np.asarray(super().bias(share) * share.mean())


@mistake(
    "bias-is-mean-heads",
    "bias",
    "A coin's expected heads are divided by its rows, and not by their tosses.",
    "Divide by the number of tosses in a row too.",
)
class BiasIsMeanHeads(Rules):
    def bias(self, share: Array) -> Array:
        return super().bias(share) * self.settings.tosses


@mistake(
    "rows-not-shared",
    "bias",
    "Each row goes wholly to its likelier coin.",
    "Every coin takes a part of every row, by its responsibility.",
)
class HardAssignment(Rules):
    def bias(self, share: Array) -> Array:
        return super().bias((share > 0.5).astype(float))


@mistake(
    "coefficients-put-in",
    "likelihood",
    "The log-likelihood has the binomial coefficients in it.",
    "Here they are left out. They change no responsibility.",
)
class BinomialCoefficientsPutIn(Rules):
    def log_likelihood(self, weights: Array, biases: Array) -> float:
        coefficients = (comb(self.settings.tosses, int(heads)) for heads in self.heads.ravel())
        return super().log_likelihood(weights, biases) + sum(map(log, coefficients))
