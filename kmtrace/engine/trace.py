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
    kind: ClassVar[str]

    @abstractmethod
    def details(self) -> Json:
        """What this step decided, in plain lists and numbers."""

    def headline(self) -> str | None:
        """A few words for someone who is waiting, if this step is news."""
        return None

    def to_dict(self) -> Json:
        return {"kind": self.kind, **self.details()}

    def _repr_html_(self) -> str | None:
        """For a notebook. A step can be told only as part of a finished run."""
        from kmtrace.traces.notebook import step_html  # not before a notebook asks

        if "_place" not in vars(self):
            return None
        trace_type, steps, index = vars(self)["_place"]
        return step_html(trace_type(steps), index)


Step = TypeVar("Step", bound=Snapshot)


@dataclass(frozen=True, repr=False)
class Trace(Sequence[Step], ABC):
    """A finished run, from its start to the step that ended it."""

    algorithm: ClassVar[str]

    steps: tuple[Step, ...]

    def __post_init__(self) -> None:
        """Its steps are copies that know the originals. Were they to know the trace itself, the
        circle would keep a large run in memory long after its last use."""
        placed = tuple(object.__new__(type(step)) for step in self.steps)
        for index, (step, copy) in enumerate(zip(self.steps, placed, strict=True)):
            vars(copy).update(vars(step), _place=(type(self), self.steps, index))
        object.__setattr__(self, "steps", placed)

    @classmethod
    def record(cls, run: Iterable[Step], on_step: Callable[[Step], object] | None = None) -> Self:
        """Run an algorithm to its end. `on_step` may show progress, or raise to cancel."""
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
        from kmtrace.traces.notebook import trace_html  # not before a notebook asks

        return trace_html(self)
