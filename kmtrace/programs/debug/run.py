"""What one run of a program showed: its variables after each round, its results, and its end."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from kmtrace.engine.trace import Json
from kmtrace.programs.debug.samples import Sample
from kmtrace.programs.debug.seen import Seen
from kmtrace.programs.sandbox.process import UNPROVED

# What reading a program's values may raise, since they can be anything.
UNREADABLE = ValueError, TypeError, LookupError, ArithmeticError, RecursionError
TOO_SLOW = ("OutOfTime", "timeout", *UNPROVED)

Value = TypeVar("Value")
Snapshot = Mapping[str, Seen]  # a program's variables at one moment, by name
Where = tuple[str, Hashable]  # a variable, and a part of its value


class Place(NamedTuple):
    """A line of one of the student's files."""

    file: str
    line: int


class Failure(NamedTuple):
    """Why a run ended before its program did."""

    kind: str  # an exception's class, or the limit that the process passed
    message: str
    places: tuple[Place, ...] = ()  # in the student's code, the innermost last


class LoopPlan(NamedTuple):
    """Which loops a run records, and where it cuts them. ../child/loops.py reads every field."""

    loop: int | None  # the main loop's index
    kept: int  # its rounds are recorded up to this one
    cut: int  # it is left after this many rounds
    most_steps: int  # of all loops together
    passes: int = 1  # the run ends if it is entered more often, as by restarts
    is_survey: bool = False  # the main loop is not known, so every loop is recorded and cut
    points: int = 0  # a survey ignores a loop with this many items, as one over the points


@dataclass(frozen=True)
class Pass:
    """One use of a loop. rounds[t] is what the program would hold if it were cut after t rounds."""

    loop: int | None  # None stands for the run's results, as the two ends of a round
    rounds: list[Snapshot]
    count: int = 1  # how many rounds it finished
    end: str = "counted"  # its items ran out; or "cut" by us; or "" if it left by itself
    size: int | None = -1  # its number of items, or None for a `while`
    depth: int = 0  # how many loops it is within
    use: int = 0  # how often the loop had been entered before
    last: list[Snapshot] = field(default_factory=list)  # the two before a late cut

    def tracks(
        self, read: Callable[[Seen], Mapping[Any, Value]]
    ) -> dict[Where, list[Value | None]]:
        """Return the values that `read` finds in each variable, round by round, or else None."""
        tracks: dict[Where, list[Value | None]] = {}
        readings: dict[Seen, Mapping[Hashable, Value]] = {}
        for index, snapshot in enumerate(self.rounds):
            for name, value in snapshot.items():
                if value not in readings:
                    readings[value] = read(value)
                for part, found in readings[value].items():
                    tracks.setdefault((name, part), [None] * len(self.rounds))[index] = found
        return tracks


@dataclass(frozen=True)
class Run:
    """One run of a program on one sample."""

    sample: Sample
    failure: Failure | None = None
    passes: list[Pass] = field(default_factory=list)
    results: Snapshot = field(default_factory=dict)  # the module's variables at the end
    steps: int = 0  # rounds of all its loops together
    is_cut: bool = False
    lines: frozenset[Place] = frozenset()  # that ran, if they were asked for
    passed_over: dict[int, Failure] = field(default_factory=dict)  # by the statement's index
    calls: int = 0  # of Python functions, counted along with `lines`
    has_read: bool = False  # it has read our points, as a file of its own
    form: Json | None = None  # of the table in `result`

    @property
    def is_too_slow(self) -> bool:
        """Whether it was stopped at a limit for which the machine may be to blame."""
        return self.failure is not None and self.failure.kind in TOO_SLOW
