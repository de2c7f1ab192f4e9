"""The snapshots and the trace that EM makes, whatever the family of its components."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar, cast

from numpy.typing import NDArray

from kmtrace.engine.frozen import Floats
from kmtrace.engine.points import Points
from kmtrace.engine.trace import Json, Snapshot, Trace

LISTED_SHARES = 10_000  # an E step in JSON lists its responsibilities if there are no more

Array = NDArray[Any]  # of doubles, or of fractions


class AnyMixture(Protocol):
    """The parameters of a mixture: a weight for each component, and whatever its family adds."""

    @property
    def weights(self) -> Array: ...

    def details(self) -> Json:
        """Return the parameters as plain lists, for JSON."""


class AnySettings(Protocol):
    """The settings that every family has: when to stop, and which parameters to hold fixed."""

    @property
    def tol(self) -> float: ...
    @property
    def max_iter(self) -> int: ...
    @property
    def fixed(self) -> tuple[str, ...]: ...


MixtureType = TypeVar("MixtureType", bound=AnyMixture)
SettingsType = TypeVar("SettingsType", bound=AnySettings)


class EmRules(Protocol[MixtureType]):
    """The arithmetic of one family's E and M steps."""

    def e_step(self, mixture: MixtureType) -> tuple[Floats, float]:
        """Return the responsibilities, k × n, and the log-likelihood."""

    def m_step(self, shares: Floats, before: MixtureType | None) -> MixtureType:
        """Return the parameters that best fit these responsibilities."""


@dataclass(frozen=True, eq=False, repr=False)
class EmStep(Snapshot, Generic[MixtureType]):
    """Any snapshot of an EM run."""

    iteration: int  # how many M steps there have been
    mixture: MixtureType | None  # None only at a start from responsibilities

    @property
    def responsibilities(self) -> Floats | None:
        """The n × k responsibilities, if this step gives any."""
        return None

    def __repr__(self) -> str:
        return f"<{self.kind} step of iteration {self.iteration}>"


@dataclass(frozen=True, eq=False, repr=False)
class EmStart(EmStep[MixtureType], Generic[MixtureType, SettingsType]):
    """The first snapshot: the problem, with either its parameters or its responsibilities."""

    kind = "start"

    points: Points
    given_shares: Floats | None  # k × n
    settings: SettingsType

    @abstractmethod
    def m_step(
        self, iteration: int, mixture: MixtureType, shares: Floats
    ) -> Sequence[EmStep[MixtureType]]:
        """Return the snapshot of an M step, followed by one of a collapse if a component failed."""

    @abstractmethod
    def e_step(self, *fields: Any) -> "EmEStep[MixtureType]":
        """Return the snapshot of an E step, given the fields of an EmEStep in their order."""

    @property
    def responsibilities(self) -> Floats | None:
        return None if self.given_shares is None else self.given_shares.T

    @property
    def components(self) -> int:
        """How many components the mixture has."""
        return len(self.mixture.weights if self.mixture else cast(Floats, self.given_shares))

    def details(self) -> Json:
        given = self.responsibilities
        return {
            **self.points.details(),
            **({} if self.mixture is None else self.mixture.details()),
            **({} if given is None else {"responsibilities": given.tolist()}),
        }


@dataclass(frozen=True, eq=False, repr=False)
class EmEStep(EmStep[MixtureType]):
    """The snapshot of an E step, which shares out the points and tests whether to stop."""

    kind = "e"

    mixture: MixtureType
    log_likelihood: float
    gain: float | None  # over the E step before
    stopped: str | None  # converged or max-iter, if the run ends here

    @property
    @abstractmethod
    def points_shared(self) -> int:
        """How many points the run has."""

    @property
    @abstractmethod
    def responsibilities(self) -> Floats:
        """The n × k responsibilities. They are not stored, since they would dwarf the trace."""

    def headline(self) -> str:
        return f"iteration {self.iteration}: log-likelihood {self.log_likelihood:.7g}"

    def details(self) -> Json:
        is_listed = self.points_shared * len(self.mixture.weights) <= LISTED_SHARES
        return {
            "iteration": self.iteration,
            "responsibilities": self.responsibilities.tolist() if is_listed else None,
            "log_likelihood": self.log_likelihood,
            "gain": self.gain,
            "stopped": self.stopped,
        }


@dataclass(frozen=True, eq=False, repr=False)
class EmMStep(EmStep[MixtureType]):
    """The snapshot of an M step, with the parameters that it fitted."""

    kind = "m"

    mixture: MixtureType

    def details(self) -> Json:
        return {"iteration": self.iteration, **self.mixture.details()}


StartType = TypeVar("StartType", bound=EmStart[Any, Any])
EndType = TypeVar("EndType", bound=EmStep[Any])


class EmTrace(Trace[EmStep[MixtureType]], Generic[MixtureType, StartType, EndType]):
    """A finished EM run. It ends with an E step, unless a component collapsed."""

    @property
    def start(self) -> StartType:
        return cast(StartType, self.steps[0])

    @property
    def end(self) -> EndType:
        return cast(EndType, self.steps[-1])

    @property
    def result(self) -> Json:
        """The final parameters, responsibilities and log-likelihood, and why the run ended."""
        end: Any = self.end
        is_shared_out = isinstance(end, EmEStep)
        return {
            **end.mixture.details(),
            "responsibilities": end.responsibilities.tolist() if is_shared_out else None,
            "log_likelihood": end.log_likelihood if is_shared_out else None,
            "iterations": end.iteration,
            "stopped": end.stopped,
        }
