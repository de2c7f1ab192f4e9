"""The E and M steps for a mixture of coins, one quantity at a time.

A row has the heads in some tosses, and each column is tossed independently. The responsibilities
are `shares`, k × n. These rules work in fractions as well as in doubles. A run uses `FastRules`,
which avoids underflow. sheet/mistakes.py has the versions that students get wrong.
"""

from dataclasses import dataclass
from math import log

import numpy as np

from kmtrace.engine.frozen import Floats, Record
from kmtrace.engine.trace import Json
from kmtrace.methods.em.steps import Array

PARAMETERS = ("weights", "biases")


@dataclass(frozen=True, eq=False)
class Settings(Record):
    """The options of an EM run for coins: the tosses in a row, when to stop and what is fixed."""

    tosses: int
    tol: float
    max_iter: int
    fixed: tuple[str, ...]  # the PARAMETERS that keep their starting values


@dataclass(frozen=True, eq=False)
class Coins(Record):
    """The parameters of a mixture of k coins: each one's weight, and its chance of heads."""

    weights: Array  # k
    biases: Array  # k × d: the chance of heads

    def details(self) -> Json:
        """Return the parameters as plain lists, for JSON."""
        return {"weights": self.weights.tolist(), "biases": self.biases.tolist()}


class Rules:
    """The textbook formulas of the E and M steps, for a mixture of coins on these head counts."""

    def __init__(self, heads: Array, settings: Settings) -> None:
        self.heads, self.settings = heads, settings  # the heads are n × d
        self.tails = settings.tosses - heads

    # The E step

    def chances(self, bias: Array) -> Array:
        """Return the probability that a coin with this bias gives each row's sequence of tosses."""
        return np.asarray((bias**self.heads * (1 - bias) ** self.tails).prod(axis=1))

    def weighted(self, weights: Array, biases: Array) -> Array:
        """Return each coin's weight times its probability of giving each row, k × n."""
        return np.array([w * self.chances(bias) for w, bias in zip(weights, biases, strict=True)])

    def shares(self, weights: Array, biases: Array) -> Array:
        """Return the k × n responsibilities: the probability that each coin gave each row."""
        table = self.weighted(weights, biases)
        return np.asarray(table / table.sum(axis=0))

    def log_likelihood(self, weights: Array, biases: Array) -> float:
        return sum(map(log, self.weighted(weights, biases).sum(axis=0)))

    # The M step

    def weights(self, shares: Array) -> Array:
        """Return each coin's mixing weight: the mean of its responsibilities."""
        return np.asarray(shares.sum(axis=1) / len(self.heads))

    def bias(self, share: Array) -> Array:
        """Return a coin's chance of heads: its expected heads over its expected tosses."""
        heads, tails = share @ self.heads, share @ self.tails
        return np.asarray(heads / (heads + tails))

    def parameters(self, shares: Array, before: tuple[Array, Array] | None) -> tuple[Array, Array]:
        """Return the weights and biases that best fit the responsibilities.

        What is fixed stays as it was `before`, and so does the bias of a coin that has no share.
        """
        weights, biases = before or (self.weights(shares), np.array(list(map(self.bias, shares))))
        if "weights" not in self.settings.fixed:
            weights = self.weights(shares)
        if "biases" not in self.settings.fixed:
            pairs = zip(shares, biases, strict=True)
            biases = np.array([self.bias(share) if share.any() else old for share, old in pairs])
        return weights, biases


class FastRules(Rules):
    """The E and M steps for coins, with probabilities held as logarithms to avoid underflow."""

    @np.errstate(divide="ignore")
    def logs(self, coins: Coins) -> Floats:
        """Return ln(weight × probability of the row) for each coin and row, k × n.

        A side whose chance is 0 gives −∞, but only to the rows in which it came up.
        """
        logs = np.log(coins.weights)[:, None] + np.zeros(len(self.heads))
        for counts, chances in ((self.heads, coins.biases), (self.tails, 1 - coins.biases)):
            logs += np.log(np.where(chances > 0, chances, 1)) @ counts.T
            logs[(chances == 0).astype(float) @ counts.T > 0] = -np.inf
        return np.asarray(logs)

    def e_step(self, coins: Coins) -> tuple[Floats, float]:
        """Return the k × n responsibilities, and the log-likelihood."""
        logs = self.logs(coins)
        largest = logs.max(axis=0)
        shares = np.exp(logs - largest)
        totals = shares.sum(axis=0)
        return shares / totals, float((largest + np.log(totals)).sum())

    def m_step(self, shares: Floats, before: Coins | None) -> Coins:
        """Return the coins that best fit the responsibilities."""
        return Coins(*self.parameters(shares, (before.weights, before.biases) if before else None))
