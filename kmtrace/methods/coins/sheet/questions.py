"""The questions of a sheet on EM for coins. The E step's are in ../../em/questions.py."""

from collections.abc import Iterator

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.framework.questions.controls import Numbers
from kmtrace.framework.questions.formulas import Asker
from kmtrace.framework.questions.question import Ask, Line
from kmtrace.framework.questions.versions import Versions, for_each_version
from kmtrace.framework.statements import axis_names
from kmtrace.framework.task import Task
from kmtrace.methods.coins.rules import Coins, Rules
from kmtrace.methods.coins.sheet.mistakes import COINS
from kmtrace.methods.coins.story.story import CoinsStory
from kmtrace.methods.em.lines import Lines
from kmtrace.methods.em.questions import EmWalk, fitting_effort

HINTS = {
    "weight": "Add up each coin's responsibilities, and divide by the number of rows.",
    "bias": "Divide the coin's expected heads by its expected tosses.",
    "responsibility": "Multiply each coin's weight by its chance of the row. Divide by the total.",
    "likelihood": "Add up the logarithm of each row's total weighted chance.",
}


def walk(task: Task, story: CoinsStory, ask: Ask) -> None:
    """Ask the questions of a sheet in order, and go on from the student's own answers."""
    problem = story.trace.start.points.values, story.trace.start.settings
    asker = Asker(ask, Rules(*problem), COINS, lambda rules: rules(*problem), HINTS)
    CoinWalk(task, story, asker).walk()


def blank_iterations(task: Task, story: CoinsStory) -> Iterator[Line]:
    """Yield the lines that a blank sheet has for the first few iterations."""
    return CoinLines.blank(task, story.trace.start.components, task["biases"] is not None)


class CoinLines(Lines):
    """The lines that an answer sheet has for one iteration of EM for coins."""

    noun = "coin"

    def bias(self, coin: int) -> Line:
        """Return the line that asks for a coin's chance of heads."""
        name, form = self._task.notation.cluster(coin), Numbers(axis_names(self._task))
        return Line(self._stage, f"bias {name}", "biases", f"What is the bias of {name}?", form)

    def of_component(self, component: int) -> list[Line]:
        return [self.bias(component)]


class CoinWalk(EmWalk[Coins, CoinLines]):
    """Asks the questions of EM for coins, whose M step fits each coin's chance of heads."""

    lines_type = CoinLines

    def ask_components(
        self,
        index: int,
        lines: CoinLines,
        weights: Versions[Floats],
        shares: Versions[Floats],
        old: Versions[Coins | None],
    ) -> Versions[Coins]:
        def ask_bias(j: int) -> Versions[Floats]:
            """Ask for coin j's bias. One that is fixed, or has no share, stays as it was."""
            has_share = shares.best[j].any() and shares.typed[j].any()
            if "biases" in self.start.settings.fixed or not has_share:
                return for_each_version(lambda coins: coins.biases[j], old)
            return self.asker.numbers(
                lines.bias(j),
                "bias",
                index,
                lambda rules, shares: rules.bias(shares[j]),
                shares,
                effort=fitting_effort(shares.best),
            )

        answers = [ask_bias(j) for j in range(self.start.components)]
        biases = for_each_version(lambda *rows: np.stack(rows), *answers)
        return for_each_version(Coins, weights, biases)

    def shares_by(self, rules: Rules, mixture: Coins) -> Floats:
        return rules.shares(mixture.weights, mixture.biases)

    def log_likelihood_by(self, rules: Rules, mixture: Coins) -> float:
        return rules.log_likelihood(mixture.weights, mixture.biases)

    def is_usable(self, mixture: Coins) -> bool:
        weights, biases = mixture.weights, mixture.biases
        if weights.min() < 0 or biases.min() < 0 or biases.max() > 1:
            return False
        return bool(self.asker.right.weighted(weights, biases).any(axis=0).all())
