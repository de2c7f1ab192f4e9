"""The lines of a sheet on EM, as they stand before anything is worked out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from kmtrace.framework.questions.controls import Numbers
from kmtrace.framework.questions.numbers import written
from kmtrace.framework.questions.question import Line, first_iterations
from kmtrace.framework.task import Task


class Lines(ABC):
    """The lines that an answer sheet has for one iteration of EM."""

    noun: ClassVar[str]  # for one component

    def __init__(self, task: Task, k: int, iteration: int) -> None:
        self._task, self._k, self._stage = task, k, f"iteration {iteration}"
        sample = written([0.25, 0.75, *[0] * (k - 2)] if k > 1 else [1])
        self._shares = Numbers(tuple(map(task.notation.cluster, range(k))), sample=sample)

    @abstractmethod
    def of_component(self, component: int) -> list[Line]:
        """Return the lines that ask for one component's parameters, other than its weight."""

    def weights(self) -> Line:
        """Return the line that asks for the weights after the M step."""
        prompt = f"M step: what are the {self.noun}s' weights?"
        return Line(self._stage, "weights", "weights", prompt, self._shares)

    def responsibilities(self, row: int) -> Line:
        """Return the line that asks for one point's responsibilities in the E step."""
        name = f"responsibilities {self._task.notation.point(row)}"
        prompt = f"E step: what is each {self.noun}'s responsibility for {self._task.names[row]}?"
        return Line(self._stage, name, "responsibilities", prompt, self._shares)

    def log_likelihood(self) -> Line:
        """Return the line that asks for the log-likelihood, which is marked only on request."""
        name, prompt = "log-likelihood", "What is the log-likelihood, in natural logarithms?"
        return Line(self._stage, name, name, prompt, Numbers(), is_extra=True)

    def m_step(self) -> list[Line]:
        """Return the lines of the M step, without those of parameters that are held fixed."""
        of_components = [line for j in range(self._k) for line in self.of_component(j)]
        fixed = self._task["fixed"] or ()
        if "variances" in fixed:
            fixed = (*fixed, "standard deviations")
        return [line for line in (self.weights(), *of_components) if line.topic not in fixed]

    def e_step(self) -> list[Line]:
        """Return the lines of the E step."""
        return [*map(self.responsibilities, range(len(self._task.names))), self.log_likelihood()]

    @classmethod
    def blank(cls, task: Task, k: int, begins_with_e: bool) -> Iterator[Line]:
        """Yield the lines of a blank sheet, which has the first few iterations."""
        if begins_with_e:
            yield from cls(task, k, 0).e_step()
        for iteration in first_iterations(task["max_iter"]):
            lines = cls(task, k, iteration)
            yield from (*lines.m_step(), *lines.e_step())
