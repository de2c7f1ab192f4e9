"""The questions of an exercise on EM for coins."""

from collections.abc import Iterator

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.framework.questions.formulas import VERSIONS, Asker
from kmtrace.framework.questions.numbers import example
from kmtrace.framework.questions.question import Ask, Effort, Line
from kmtrace.framework.task import Task
from kmtrace.methods.coins.rules import Rules
from kmtrace.methods.coins.sheet.mistakes import COINS
from kmtrace.methods.coins.steps import CoinsTrace, EStep, MStep
from kmtrace.methods.coins.story.story import CoinsStory
from kmtrace.methods.em.lines import Lines
from kmtrace.methods.gmm.sheet.questions import ask_ending, share_efforts

HINTS = {
    "weight": "Add up each coin's responsibilities, and divide by the number of rows.",
    "bias": "Divide the coin's expected heads by its expected tosses.",
    "responsibility": "Multiply each coin's weight by its chance of the row. Divide by the total.",
    "likelihood": "Add up the logarithm of each row's total weighted chance.",
}

Versions = list[Floats]  # of the student's values


class CoinLines(Lines):
    noun = "coin"

    def bias(self, coin: int) -> Line:
        name, form = self._task.notation.cluster(coin), example(self._task.data.width)
        return Line(self._stage, f"bias {name}", "biases", f"What is the bias of {name}?", form)

    def of_component(self, coin: int) -> list[Line]:
        return [self.bias(coin)]


def blank_iterations(task: Task, story: CoinsStory) -> Iterator[Line]:
    return CoinLines.blank(task, len(story.coins), task["biases"] is not None)


def walk(task: Task, story: CoinsStory, ask: Ask) -> None:
    if story.is_small:
        CoinsWalk(task, story.trace, ask).walk()
    end = story.trace.end
    ask_ending(ask, story, end.iteration, end.log_likelihood)


class CoinsWalk:
    def __init__(self, task: Task, trace: CoinsTrace, ask: Ask) -> None:
        self.task, self.trace, start = task, trace, trace.start
        self.k = len(trace.end.mixture.weights)
        self.right = Rules(start.points.values, start.settings)
        self.asker = Asker(
            ask, self.right, COINS, lambda x: x(start.points.values, start.settings), HINTS
        )
        given = start.mixture or trace.end.mixture  # which an M step replaces before it is used
        self.weights, self.biases = [given.weights] * 2, [given.biases] * 2
        self.shares = [np.array(start.given_shares)] * 2

    def walk(self) -> None:
        for index, step in enumerate(self.trace):
            lines = CoinLines(self.task, self.k, step.iteration)
            if isinstance(step, MStep):
                self._m_step(index, lines)
            elif isinstance(step, EStep):
                self._e_step(index, step, lines)

    def _m_step(self, index: int, lines: CoinLines) -> None:
        shares, fixed = self.shares, self.trace.start.settings.fixed
        effort = Effort.WORK if np.ptp(shares[0], axis=1).any() else Effort.LITTLE

        def bias(j: int) -> Versions:
            if not all(version[j].any() for version in shares):
                return [version[j] for version in self.biases]
            line = lines.bias(j)
            return self.asker.numbers(
                line, "bias", index, lambda x, v: x.bias(shares[v][j]), effort
            )

        if "weights" not in fixed:
            self.weights = self.asker.numbers(
                lines.weights(), "weight", index, lambda x, v: x.weights(shares[v]), effort
            )
        if "biases" not in fixed:
            self.biases = list(np.stack(list(map(bias, range(self.k))), axis=1))

    def _e_step(self, index: int, step: EStep, lines: CoinLines) -> None:
        ours = step.mixture.weights, step.mixture.biases
        own = [(self.weights[v], self.biases[v]) for v in VERSIONS]
        own = [pair if self._is_usable(*pair) else ours for pair in own]

        def row(i: int, effort: Effort) -> Versions:
            line, rule = lines.responsibilities(i), "responsibility"
            return self.asker.numbers(
                line, rule, index, lambda x, v: x.shares(*own[v])[:, i], effort
            )

        efforts = share_efforts(self.right.shares(*own[0]).T, own[0][0])
        self.shares = list(np.abs(np.stack([row(*pair) for pair in enumerate(efforts)], axis=2)))
        line = lines.log_likelihood()
        self.asker.numbers(line, "likelihood", index, lambda x, v: x.log_likelihood(*own[v]))

    def _is_usable(self, weights: Floats, biases: Floats) -> bool:
        """After a slip such as θ = 7 there is nothing to go on from but the right values."""
        if weights.min() < 0 or biases.min() < 0 or biases.max() > 1:
            return False
        return bool(self.right.weighted(weights, biases).any(axis=0).all())
