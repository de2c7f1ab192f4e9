"""The lines of a sheet on EM, as they stand before anything is worked out."""

from collections.abc import Iterator
from dataclasses import replace

from kmtrace.framework.questions.numbers import example, written
from kmtrace.framework.questions.question import Line
from kmtrace.framework.task import Task

ITERATIONS = 3  # on a blank sheet, unless the exercise allows fewer


class Lines:
    """Those of one iteration."""

    noun = "component"

    def __init__(self, task: Task, k: int, iteration: int) -> None:
        self._task, self._k, self._stage = task, k, f"iteration {iteration}"
        self._shares = written([0.25, 0.75, *[0] * (k - 2)] if k > 1 else [1])  # as an example

    def weights(self) -> Line:
        prompt = f"M step: what are the {self.noun}s' weights?"
        return Line(self._stage, "weights", "weights", prompt, self._shares)

    def mean(self, component: int) -> Line:
        name, form = self._task.notation.cluster(component), example(self._task.data.width)
        return Line(self._stage, f"mean {name}", "means", f"What is the mean of {name}?", form)

    def spread(self, component: int) -> Line:
        name, width = self._task.notation.cluster(component), self._task.data.width
        if width > 1:
            prompt = f"What is the covariance of {name}, row by row?"
            return Line(self._stage, f"covariance {name}", "variances", prompt, example(width**2))
        prompt = f"What is the standard deviation of {name}? Or give its variance, and say so."
        form = "sqrt(2), or variance = 2"
        line = Line(self._stage, f"standard deviation {name}", "variances", prompt, form)
        return replace(line, alias=f"variance {name}")

    def responsibilities(self, row: int) -> Line:
        name = f"responsibilities {self._task.notation.point(row)}"
        prompt = f"E step: what is each {self.noun}'s responsibility for {self._task.names[row]}?"
        return Line(self._stage, name, "responsibilities", prompt, self._shares)

    def log_likelihood(self) -> Line:
        name, prompt = "log-likelihood", "What is the log-likelihood, in natural logarithms?"
        return Line(self._stage, name, name, prompt, example(), is_extra=True)

    def of_component(self, component: int) -> list[Line]:
        return [self.mean(component), self.spread(component)]

    def m_step(self) -> list[Line]:
        pairs = [line for j in range(self._k) for line in self.of_component(j)]
        return [line for line in (self.weights(), *pairs) if line.topic not in self._fixed]

    def e_step(self) -> list[Line]:
        return [*map(self.responsibilities, range(len(self._task.names))), self.log_likelihood()]

    @property
    def _fixed(self) -> tuple[str, ...]:
        return tuple(self._task["fixed"] or ())

    @classmethod
    def blank(cls, task: Task, k: int, begins_with_e: bool) -> Iterator[Line]:
        """Those of the first few iterations."""
        if begins_with_e:
            yield from cls(task, k, 0).e_step()
        for iteration in range(1, min(task["max_iter"], ITERATIONS) + 1):
            lines = cls(task, k, iteration)
            yield from (*lines.m_step(), *lines.e_step())
