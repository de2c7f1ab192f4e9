"""What `debug` asks of a method: inputs to try, and a judgement of what a program did with one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.engine.trace import Trace
from kmtrace.explain.document import Table
from kmtrace.framework.catalogue import Explanation

if TYPE_CHECKING:
    from kmtrace.programs.debug.run import Place, Run
    from kmtrace.programs.debug.seen import Seen


@dataclass(frozen=True, eq=False)
class Sample:
    """One input. Its n, k and d differ where they can, so that a value's shape tells what it is."""

    points: Floats
    k: int
    trait: str = "plain"  # or integers, duplicates, ties, large; or own, for the student's table
    seed: int = 0  # for the program's random numbers

    def without(self, rows: Sequence[int]) -> Self:
        return replace(self, points=np.delete(self.points, list(rows), axis=0))


@dataclass(frozen=True)
class Clues:
    """What the code says of itself."""

    text: str  # of the entry and all that it calls
    whole_text: str  # of the file, after its name
    may_loop: bool  # it has a test for stopping, or was given a number of iterations
    has_start: bool  # it was given our start
    variant: str = ""  # which it was told to run, or should: a linkage

    @cached_property
    def numbers(self) -> set[float]:
        """Those that are written in the file."""
        written = re.findall(
            r"(?<![\w.])\d[\d_]*(?:\.\d*)?(?:[eE]\+?\d\d?)?(?![\w.])", self.whole_text
        )
        powers = re.findall(r"\b10 ?\*\* ?(\d\d?)\b", self.whole_text)
        return {float(x.replace("_", "")) for x in written} | {10.0 ** int(x) for x in powers}


@dataclass(frozen=True)
class Fault:
    step: str  # such as "iteration 2, the update"
    message: str
    values: Table | None = None  # the program's beside the right ones
    explanations: Sequence[Explanation] = ()
    is_wrong_value: Callable[["Seen"], bool] | None = None  # for finding where it was stored
    replay: Callable[[], tuple[Trace[Any], int]] | None = None  # the right run, and this step of it
    is_early_end: bool = False  # which is no fault if another input shows that it can go on
    place: "Place | None" = None
    is_faint: bool = False  # a mistake could fit it by chance, so many inputs must be tried


@dataclass(frozen=True)
class Judgement:
    """With no fault and `is_right` false, nothing can be said."""

    is_right: bool = False
    fault: Fault | None = None
    notes: tuple[str, ...] = ()
    is_understood: bool = False  # at least one step was seen to be right
    goes_on: bool = False  # it was seen to make several iterations
    excuse: str = ""  # what would make a crash or a hang no fault, such as an empty cluster


@dataclass
class Examiner(ABC):
    """One serves one way of calling one program, and may remember the conventions it has met."""

    clues: Clues
    title: ClassVar[str]
    entry_words: ClassVar[str]  # a pattern for the name of what runs the method
    words: ClassVar[str]  # a pattern for what its code is likely to mention
    steps: ClassVar[tuple[tuple[str, str], ...]] = ()  # a pattern for each one's name, and its role
    iterations: ClassVar[tuple[int, ...]] = (30,)  # to ask for
    variants: ClassVar[dict[str, str]] = {}  # by each word that a program may take for one
    starts: ClassVar[tuple[str, ...]] = ()  # the roles that `start` gives
    adapter: ClassVar[tuple[str, str]]  # what an adapter returns, and what that is in words
    most_rows: ClassVar[int] = 300  # of the student's own table

    @abstractmethod
    def sample(self, k: int, d: int, trait: str, seed: int) -> Sample: ...

    @abstractmethod
    def traits(self) -> Iterator[str]:
        """Of the samples that a right program is tried on, in order."""

    def least_rows(self, sample: Sample) -> int:
        """With fewer, one value could be taken for another."""
        return max(sample.k, sample.points.shape[1]) + 2

    def start(self, sample: Sample) -> dict[str, Floats]:
        """By their roles, for a program that wants to be given one."""
        return {}

    @abstractmethod
    def judge(self, run: "Run") -> Judgement: ...

    def conventions(self) -> list[str]:
        """Notes on what all its right runs had in common."""
        return []

    def explain_crash(self, sample: Sample) -> Sequence[Explanation]:
        """Of a program that is right on plain samples."""
        return ()
