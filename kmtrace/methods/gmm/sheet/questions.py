"""The questions of an EM exercise."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.explain.story import Story
from kmtrace.framework.questions.formulas import VERSIONS, Asker
from kmtrace.framework.questions.numbers import example, number_question
from kmtrace.framework.questions.question import Ask, Effort, Line
from kmtrace.framework.questions.results import count_question
from kmtrace.framework.task import Task
from kmtrace.methods.em.lines import Lines
from kmtrace.methods.gmm.mixture import Mixture
from kmtrace.methods.gmm.rules import PARAMETERS
from kmtrace.methods.gmm.sheet.mistakes import EM, Formulas
from kmtrace.methods.gmm.sheet.spreads import either, kind_of
from kmtrace.methods.gmm.steps import EStep, GmmTrace, MStep
from kmtrace.methods.gmm.story.story import GmmStory

HINTS = {
    "weight": "Add up each component's responsibilities, and divide by the number of points.",
    "mean": "Weight each point by its responsibility, and divide by the responsibilities' sum.",
    "variance": "Weight each squared deviation from the new mean, and divide by the weights' sum.",
    "responsibility": "Multiply each component's density by its weight, and divide by the total.",
    "likelihood": "Add up ln p(x) over the points.",
}
SURE = 0.995  # a responsibility this large can be guessed


def blank_iterations(task: Task, story: GmmStory) -> Iterator[Line]:
    return Lines.blank(task, story.trace.start.components, task["means"] is not None)


def walk(task: Task, story: GmmStory, ask: Ask) -> None:
    if story.is_small:
        EmWalk(task, story.trace, ask).walk()
    end = story.trace.end
    ask_ending(ask, story, end.iteration, end.log_likelihood if isinstance(end, EStep) else None)


def ask_ending(ask: Ask, story: Story, iterations: int, log_likelihood: float | None) -> None:
    last, name = len(story) - 1, "log-likelihood"
    if log_likelihood is not None and not story.is_small:
        line = Line("", name, name, "What is the final log-likelihood?", example())
        ask(number_question(line, "likelihood", last, [log_likelihood], HINTS["likelihood"]))
    ask(count_question("How many M steps are there?", last, iterations, story.is_small))


def share_efforts(table: Floats, weights: Floats) -> list[Effort]:
    """For each row of responsibilities. One that is sure, or is just the weights, shows little."""
    if np.allclose(table, weights / weights.sum(), atol=1 - SURE):
        return [Effort.NONE] * len(table)
    are_plain = (x.max() > SURE or np.allclose(x, weights, atol=1 - SURE) for x in table)
    return [Effort.LITTLE if is_plain else Effort.WORK for is_plain in are_plain]


class EmWalk:
    def __init__(self, task: Task, trace: GmmTrace, ask: Ask) -> None:
        self.trace = trace
        self.task = task
        problem = (trace.start.points.values, trace.start.settings)
        self.right, also = Formulas(*problem), {"responsibility": ["variance"]}
        self.asker = Asker(ask, self.right, EM, lambda rules: rules(*problem), HINTS, also)

    def walk(self) -> None:
        start = self.trace.start
        shares: Any = [start.given_shares] * 2
        mixtures: Any = [start.mixture] * 2
        for index, step in enumerate(self.trace):
            if isinstance(step, MStep):
                mixtures = self.m_step(index, step, shares, mixtures)
            elif isinstance(step, EStep):
                shares = self.e_step(index, step, mixtures)

    def m_step(
        self, index: int, step: MStep, shares: Sequence[Floats], old: Sequence[Mixture | None]
    ) -> list[Mixture]:
        lines = Lines(self.task, len(step.mixture), step.iteration)
        weights = self._held("weights") or self.asker.numbers(
            lines.weights(),
            "weight",
            index,
            lambda rules, v: rules.weights(shares[v]),
            Effort.WORK if np.ptp(shares[0], axis=1).any() else Effort.LITTLE,
        )
        components = [
            self._component(
                lines, index, j, [s[j] for s in shares], [m and m.means[j] for m in old]
            )
            for j in range(len(step.mixture))
            if j not in step.mixture.empty
        ]
        means, covariances = (np.stack(table, axis=1) for table in zip(*components, strict=True))
        return [Mixture(weights[v], means[v], covariances[v]) for v in VERSIONS]

    def _component(
        self, lines: Lines, index: int, j: int, share: list[Floats], old: list[Any]
    ) -> tuple[list[Floats], list[Floats]]:
        mean = self._held("means", j) or self.asker.numbers(
            lines.mean(j), "mean", index, lambda rules, v: rules.mean(share[v])
        )
        if held := self._held("variances", j):
            return mean, held

        def spread(rules: Formulas, v: int) -> Floats:
            return rules.spread(rules.variance(share[v], mean[v], old[v]))

        line = lines.spread(j)
        if self.trace.start.points.dimensions > 1:
            return mean, self.asker.numbers(line, "variance", index, spread)
        question = either(
            self.asker.question(line, "variance", index, spread, kind_of),
            self.asker.question(line, "variance", index, lambda *by: spread(*by) ** 2, kind_of),
        )
        return mean, [version**2 for version in self.asker.take(question, spread(self.right, 0))]

    def _held(self, name: str, j: int | slice = slice(None)) -> list[Floats]:
        """Both versions of a parameter that is fixed, and so is not asked for. Otherwise none."""
        start = self.trace.start
        if start.mixture is None or name not in start.settings.fixed:
            return []
        return [start.mixture.parameters[PARAMETERS.index(name)][j] for _ in VERSIONS]

    def e_step(self, index: int, step: EStep, mixtures: Sequence[Mixture]) -> list[Floats]:
        usable = [m if self._has_density(m) else step.mixture for m in mixtures]
        lines, own = Lines(self.task, len(step.mixture), step.iteration), usable[0]

        def row(i: int, effort: Effort) -> list[Floats]:
            return self.asker.numbers(
                lines.responsibilities(i),
                "responsibility",
                index,
                lambda rules, v: rules.shares(usable[v])[:, i],
                effort,
            )

        rows = [row(*x) for x in enumerate(share_efforts(self.right.shares(own).T, own.weights))]
        self.asker.numbers(
            lines.log_likelihood(),
            "likelihood",
            index,
            lambda rules, v: np.array(rules.e_step(usable[v])[1]),
        )
        return list(np.abs(np.stack(rows, axis=2)))

    def _has_density(self, mixture: Mixture) -> bool:
        """After a slip such as σ = 0 there is nothing to go on from but the right values."""
        if mixture.weights.min() < 0 or mixture.failed():
            return False
        try:
            return bool(np.isfinite(self.right.shares(mixture)).all())
        except (InputError, np.linalg.LinAlgError):
            return False
