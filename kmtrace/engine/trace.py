"""What every algorithm gives back: a sequence of snapshots."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar, overload

from kmtrace.engine.frozen import Record

Json = dict[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot(Record, ABC):
    """The state after one step, with the reasons for it. It cannot be changed."""

    algorithm: ClassVar[str]  # the name of its method
    kind: ClassVar[str]  # of step, such as "assign" or "merge"

    @abstractmethod
    def details(self) -> Json:
        """Return what this step decided, in plain lists and numbers for JSON."""

    def headline(self) -> str | None:
        """Return a few words for a progress display, or None if this step is not worth showing."""
        return None

    def to_dict(self) -> Json:
        """Return the step as JSON: its kind and its details."""
        return {"kind": self.kind, **self.details()}

    def _repr_html_(self) -> str | None:
        """Return the step's explanation for a notebook, or None if it is not part of a trace."""
        from kmtrace.traces.notebook import step_html  # a higher layer, needed only in a notebook

        if "_place" not in vars(self):
            return None
        trace_type, steps, index = vars(self)["_place"]
        return step_html(trace_type(steps), index)


Step = TypeVar("Step", bound=Snapshot)


@dataclass(frozen=True, repr=False)
class Trace(Sequence[Step], ABC):
    """A finished run of an algorithm: the sequence of its snapshots, from start to end."""

    algorithm: ClassVar[str]

    steps: tuple[Step, ...]

    def __post_init__(self) -> None:
        """Replace each step by a copy that knows its place in the run, for display in a notebook.

        The copies refer to the original steps, not to the trace. A reference cycle would keep a
        large run in memory long after its last use.
        """
        placed = tuple(object.__new__(type(step)) for step in self.steps)
        for index, (step, copy) in enumerate(zip(self.steps, placed, strict=True)):
            vars(copy).update(vars(step), _place=(type(self), self.steps, index))
        object.__setattr__(self, "steps", placed)

    @classmethod
    def record(cls, run: Iterable[Step], on_step: Callable[[Step], object] | None = None) -> Self:
        """Run an algorithm to its end, and return the trace of all its steps.

        `on_step` is called with each. It may show progress, or raise to cancel.
        """
        steps = []
        for step in run:
            steps.append(step)
            if on_step:
                on_step(step)
        return cls(tuple(steps))

    @property
    @abstractmethod
    def result(self) -> Json:
        """The outcome in plain lists and numbers. Each call makes a new copy."""

    def to_dict(self) -> Json:
        """Return the whole run as JSON: the algorithm's name, every step, and the result."""
        steps = [step.to_dict() for step in self.steps]
        return {"algorithm": self.algorithm, "steps": steps, "result": self.result}

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Step, ...]: ...
    def __getitem__(self, index: int | slice) -> Step | tuple[Step, ...]:
        return self.steps[index]

    def __repr__(self) -> str:
        return f"<{self.algorithm} trace of {len(self)} steps>"

    def _repr_html_(self) -> str:
        """Return the run's explanation as HTML, for a notebook."""
        from kmtrace.traces.notebook import trace_html  # a higher layer, needed only in a notebook

        return trace_html(self)
