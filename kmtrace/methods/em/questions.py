"""The questions of a sheet on EM, as far as they are the same for every family of components."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.framework.questions.controls import Numbers
from kmtrace.framework.questions.formulas import Asker
from kmtrace.framework.questions.numbers import number_question
from kmtrace.framework.questions.question import Effort, Line
from kmtrace.framework.questions.results import count_question
from kmtrace.framework.questions.versions import Versions, for_each_version, in_both_versions
from kmtrace.framework.task import Task
from kmtrace.methods.em.lines import Lines
from kmtrace.methods.em.steps import EmEStep, EmMStep, MixtureType
from kmtrace.methods.em.story import EmStory

NEARLY_CERTAIN = 0.995  # a responsibility this large can be guessed
ALIKE = 2e-4  # if every responsibility is this near its weight, the components do not differ

LinesType = TypeVar("LinesType", bound=Lines)


class EmWalk(ABC, Generic[MixtureType, LinesType]):
    """Asks an answer sheet's questions on EM in order, working each from the answers before it."""

    lines_type: type[LinesType]

    def __init__(self, task: Task, story: EmStory[Any], asker: Asker[Any]) -> None:
        self.task, self.story, self.asker, self.start = task, story, asker, story.trace.start

    @abstractmethod
    def ask_components(
        self,
        index: int,
        lines: LinesType,
        weights: Versions[Floats],
        shares: Versions[Floats],
        old: Versions[MixtureType | None],
    ) -> Versions[MixtureType]:
        """Ask for the rest of an M step, after the weights, and return the student's mixture."""

    @abstractmethod
    def shares_by(self, rules: Any, mixture: MixtureType) -> Floats:
        """Return the k × n responsibilities that these rules, right or mistaken, give."""

    @abstractmethod
    def log_likelihood_by(self, rules: Any, mixture: MixtureType) -> float:
        """Return the log-likelihood that these rules, right or mistaken, give."""

    @abstractmethod
    def is_usable(self, mixture: MixtureType) -> bool:
        """Return whether an E step can be worked from a student's parameters (σ = 0 cannot)."""

    def walk(self) -> None:
        """Ask about every step of a small run, or only about the end of a large one."""
        if self.story.is_small:
            self._ask_steps()
        end, last = self.story.trace.end, len(self.story) - 1
        if isinstance(end, EmEStep) and not self.story.is_small:
            name, hint = "log-likelihood", "Add up ln p(x) over the points."
            line = Line("", name, name, "What is the final log-likelihood?", Numbers())
            self.asker.ask(number_question(line, "likelihood", last, [end.log_likelihood], hint))
        prompt = "How many M steps are there?"
        self.asker.ask(count_question(prompt, last, end.iteration, self.story.is_small))

    def _ask_steps(self) -> None:
        """Ask about each E and M step in turn."""
        shares = in_both_versions(self.start.given_shares)
        mixture = in_both_versions(self.start.mixture)
        for index, step in enumerate(self.story.trace):
            lines = self.lines_type(self.task, self.start.components, step.iteration)
            if isinstance(step, EmMStep):
                weights = self._ask_weights(index, lines, shares, step.mixture.weights)
                mixture = self.ask_components(index, lines, weights, shares, mixture)
            elif isinstance(step, EmEStep):
                shares = self._ask_e_step(index, lines, mixture, step.mixture)

    def _ask_weights(
        self, index: int, lines: Lines, shares: Versions[Floats], right: Floats
    ) -> Versions[Floats]:
        """Ask for an M step's weights, unless they are held fixed. `right` has the key's.

        Weights use none of the data, so any table of responsibilities, even a classmate's, has
        weights that follow from it. Those that are not the key's show little by themselves.
        """
        if "weights" in self.start.settings.fixed:
            return in_both_versions(self.start.mixture.weights)
        are_right = np.allclose(self.asker.right.weights(shares.best), right)
        return self.asker.numbers(
            lines.weights(),
            "weight",
            index,
            lambda rules, shares: rules.weights(shares),
            shares,
            effort=fitting_effort(shares.best) if are_right else Effort.LITTLE,
        )

    def _ask_e_step(
        self, index: int, lines: Lines, own: Versions[MixtureType], right: MixtureType
    ) -> Versions[Floats]:
        """Ask for each point's responsibilities and the log-likelihood, and return the former.

        If the student's `own` parameters cannot be worked from, the `right` ones take their place.
        """
        mixture = for_each_version(lambda x: x if self.is_usable(x) else right, own)
        tables: dict[tuple[type, int], Floats] = {}  # by the rules and the mixture's version

        def row_by(rules: Any, version: MixtureType, i: int) -> Floats:
            """Return one point's responsibilities, from a table that is worked out only once."""
            if (key := (type(rules), id(version))) not in tables:
                tables[key] = self.shares_by(rules, version)
            return tables[key][:, i]

        def ask_row(i: int, effort: Effort) -> Versions[Floats]:
            return self.asker.numbers(
                lines.responsibilities(i),
                "responsibility",
                index,
                partial(row_by, i=i),
                mixture,
                effort=effort,
            )

        table = self.shares_by(self.asker.right, mixture.best).T
        efforts = _share_efforts(table, mixture.best.weights)
        rows = [ask_row(i, effort) for i, effort in enumerate(efforts)]
        line = lines.log_likelihood()
        self.asker.numbers(line, "likelihood", index, self.log_likelihood_by, mixture)
        return for_each_version(lambda *rows: np.abs(np.stack(rows, axis=1)), *rows)


def fitting_effort(shares: Floats) -> Effort:
    """Return how much work an M step's answers prove: little, if all points are shared alike."""
    return Effort.WORK if np.ptp(shares, axis=1).any() else Effort.LITTLE


def _share_efforts(table: Floats, weights: Floats) -> list[Effort]:
    """Return how much work each point's responsibilities show.

    Those that are nearly 0 and 1, or nearly the weights, show little: they can be guessed. If the
    components are all the same, they show none.
    """
    if np.allclose(table, weights / weights.sum(), atol=ALIKE):
        return [Effort.NONE] * len(table)
    are_guessable = (
        x.max() > NEARLY_CERTAIN or np.allclose(x, weights, atol=1 - NEARLY_CERTAIN) for x in table
    )
    return [Effort.LITTLE if is_guessable else Effort.WORK for is_guessable in are_guessable]
