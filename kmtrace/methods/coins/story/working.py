"""The numbers of EM for coins, exact where they can be, and how each arose."""

from fractions import Fraction
from functools import cache, reduce
from operator import mul
from typing import Any

import numpy as np

from kmtrace.engine.exact import all_typed
from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Formula, Paragraph
from kmtrace.explain.formulas import Term, added, letter, line, numeral, vector
from kmtrace.explain.numbers import Ending, Number
from kmtrace.explain.story import Notation
from kmtrace.methods.coins.rules import Rules
from kmtrace.methods.coins.steps import CoinsTrace, EStep
from kmtrace.methods.em.steps import Array
from kmtrace.methods.em.story import PLACES

SMALL = {"rows": 12, "coins": 4, "columns": 6, "tosses in a row": 100}


class CoinsWorking:
    """Writes out the calculations of a run of EM for coins, in fractions where it can."""

    def __init__(self, trace: CoinsTrace, notation: Notation) -> None:
        self.trace, self.notation = trace, notation
        self.coins = range(trace.start.components)
        start = trace.start
        n, d = start.points.values.shape
        sizes = n, len(self.coins), d, d * start.settings.tosses
        self.is_small = all(x <= most for x, most in zip(sizes, SMALL.values(), strict=True))
        heads = start.points.values.astype(int)
        self.rules = Rules(heads.astype(object) if self.is_small else heads, start.settings)
        self.parameters, self.shares = cache(self._parameters), cache(self._shares)

    def _parameters(self, index: int) -> tuple[Array, Array]:
        """Return the weights and biases after a step. They are exact up to the first M step."""
        start, step = self.trace.start, self.trace[index]
        assert step.mixture is not None
        first = start.mixture
        given = (all_typed(first.weights), all_typed(first.biases)) if first else None
        if given and not step.iteration:
            return given
        if self.is_small and step.iteration == 1:
            return self.rules.parameters(self.shares(1 if given else 0), given)
        weights, biases = step.mixture.weights, step.mixture.biases
        fixed = start.settings.fixed if given else ()
        return (
            given[0] if given and "weights" in fixed else weights,
            given[1] if given and "biases" in fixed else biases,
        )

    def _shares(self, index: int) -> Array:
        """Return the k × n responsibilities at the start, or after an E step."""
        step = self.trace[index]
        if not isinstance(step, EStep):
            given = np.array(self.trace.start.given_shares)
            return all_typed(given) if self.is_small else given
        first_e_iteration = 1 if self.trace.start.mixture is None else 0
        if self.is_small and step.iteration == first_e_iteration:
            return self.rules.shares(*self.parameters(index))
        return step.responsibilities.T

    def term(self, value: Number | int) -> Term:
        """Format a number for use inside a formula."""
        exact = Fraction(value) if isinstance(value, int) else value
        return numbers.exactly(exact, self.notation.fractions, PLACES)

    def equals(self, values: Any) -> Ending:
        """Return the end of a formula with this number or vector, such as '= 2/3 ≈ 0.666667'."""
        return numbers.vector_equals(np.ravel(values).tolist(), self.notation.fractions, PLACES)

    def _relation(self, *values: Any) -> str:
        """Return '=' if all these numbers are shown exactly, and '≈' if any is rounded."""
        flat = [x for table in values for x in np.ravel(table).tolist()]
        return numbers.relation(flat, map(self.term, flat))

    def row(self, index: int, row: int) -> list[Block]:
        """Return the calculation of one row's responsibilities in the E step at `index`."""
        weights, biases = self.parameters(index)
        parts = self.rules.weighted(weights, biases)[:, row]
        blocks: list[Block] = []
        for j in self.coins:
            sides = (self.rules.heads[row], biases[j]), (self.rules.tails[row], 1 - biases[j])
            powers = [
                self.term(chance) if count == 1 else self.term(chance) ** int(count)
                for column in range(len(biases[j]))
                for count, chance in ((x[column], y[column]) for x, y in sides)
                if count
            ]
            product = reduce(mul, powers, self.term(weights[j]))
            relation, part = self._relation(weights[j], biases[j]), self.equals(parts[j])
            blocks.append(
                Formula(line(letter("q", self.notation.id(j)), relation, product, *part), j)
            )
        shares = vector(letter("q", self.notation.id(j)) for j in self.coins) / self.term(
            sum(parts)
        )
        relation, ending = self._relation(sum(parts)), self.equals(self.shares(index)[:, row])
        return [*blocks, Formula(line(letter("r"), relation, shares, *ending))]

    def coin(self, index: int, j: int) -> list[Block]:
        """Return the calculation of coin j's weight and bias in the M step at `index`."""
        share, fixed = self.shares(index - 1)[j], self.trace.start.settings.fixed
        (weights, biases), name = self.parameters(index), self.notation.id(j)
        relation, terms = self._relation(share), list(map(self.term, share.tolist()))
        size = Formula(
            line(letter("N", name), relation, added(terms), *self.equals(share.sum())), j
        )
        blocks: list[Block] = [size]
        if "weights" not in fixed:
            sides = "=", letter("N", name) / len(share), *self.equals(weights[j])
            blocks.append(Formula(line(letter("w", name), *sides), j))
        if not share.any():
            return [*blocks, Paragraph("It has no share of any row, so its bias stays as it was.")]
        if "biases" not in fixed:
            rows = (vector(numeral(str(x)) for x in row) for row in self.rules.heads.tolist())
            heads = added([term * row for term, row in zip(terms, rows, strict=True)])
            tosses = self.term(self.rules.settings.tosses) * letter("N", name)
            sides = relation, heads / tosses, *self.equals(biases[j])
            blocks.append(Formula(line(letter("θ", name), *sides), j))
        return blocks
