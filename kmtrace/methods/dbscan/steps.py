"""The snapshots of a run of DBSCAN, and its trace."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import cast

import numpy as np

from kmtrace.engine.exact import typed_constant
from kmtrace.engine.frozen import Flags, Ints
from kmtrace.engine.space import Space
from kmtrace.engine.trace import Json, Snapshot, Trace

NOISE = -1  # the label of a point in no cluster


@dataclass(frozen=True, eq=False, repr=False)
class Start(Snapshot):
    """The first snapshot of a run of DBSCAN: the data, the radius, and a core point's count."""

    algorithm, kind = "dbscan", "start"

    space: Space
    eps: float
    min_points: int

    @cached_property
    def radius(self) -> Fraction:
        """The neighbourhood's radius `eps` as a fraction, recovered as the user typed it."""
        return typed_constant(self.eps)

    def details(self) -> Json:
        return {"eps": self.eps, "min_points": self.min_points, **self.space.details()}


@dataclass(frozen=True, eq=False, repr=False)
class Count(Snapshot):
    """The snapshot after DBSCAN has counted every point's neighbours and found the core points."""

    algorithm, kind = "dbscan", "count"

    counts: Ints  # how many neighbours each point has, counting itself
    core: Ints  # the rows of the core points

    def details(self) -> Json:
        return {"counts": self.counts.tolist(), "core": self.core.tolist()}


@dataclass(frozen=True, eq=False)
class Grow(Snapshot):
    """The snapshot after a DBSCAN cluster has taken the neighbours of its newest core points."""

    algorithm, kind = "dbscan", "grow"

    cluster: int
    sources: Ints  # those core points
    joined: Ints  # the points that it gained
    shared: Ints  # border points that it reached too, but which an earlier cluster keeps

    def headline(self) -> str:
        return f"growing cluster {self.cluster}"

    def details(self) -> Json:
        rows = {name: getattr(self, name).tolist() for name in ("sources", "joined", "shared")}
        return {"cluster": self.cluster, **rows}


@dataclass(frozen=True, eq=False)
class End(Snapshot):
    """The last snapshot of a run of DBSCAN: the rows that no cluster reached, which are noise."""

    algorithm, kind = "dbscan", "end"

    noise: Ints

    def details(self) -> Json:
        return {"noise": self.noise.tolist()}


class DbscanTrace(Trace[Snapshot]):
    """A whole run of DBSCAN: its start, the neighbour counts, each growth step, and the noise."""

    algorithm = "dbscan"

    @property
    def start(self) -> Start:
        return cast(Start, self.steps[0])

    @property
    def counts(self) -> Ints:
        """How many neighbours each point has, counting itself."""
        return cast(Count, self.steps[1]).counts

    @property
    def is_core(self) -> Flags:
        """For each point, whether it is a core point."""
        return np.isin(range(len(self.counts)), cast(Count, self.steps[1]).core)

    def labels(self, step: int = -1) -> Ints:
        """Return each point's cluster after a step, or −1 if no cluster has reached it yet."""
        labels = np.full(len(self.start.space), NOISE, dtype=np.int32)
        last = range(len(self))[step]  # a negative step counts from the end
        for earlier in self.steps[: last + 1]:
            if isinstance(earlier, Grow):
                labels[earlier.joined] = earlier.cluster
        return labels

    @property
    def result(self) -> Json:
        """The final labels, and the rows of the core, border and noise points."""
        labels, is_core = self.labels(), self.is_core
        kinds = {"core": is_core, "border": ~is_core & (labels != NOISE), "noise": labels == NOISE}
        rows = {kind: np.flatnonzero(is_one).tolist() for kind, is_one in kinds.items()}
        return {"labels": labels.tolist(), **rows}
