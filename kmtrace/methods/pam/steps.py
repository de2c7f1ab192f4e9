"""The snapshots of a run of PAM, and its trace."""

from dataclasses import dataclass
from typing import cast

from kmtrace.engine.frozen import Ints
from kmtrace.engine.space import Space
from kmtrace.engine.trace import Json, Snapshot, Trace

MOST_TIES = 10  # a step lists at most this many tied choices

Medoids = tuple[int, ...]  # the row of each cluster's medoid


@dataclass(frozen=True, eq=False, repr=False)
class Start(Snapshot):
    """The first snapshot of a run of PAM: the data, k, and any medoids that the user gave."""

    algorithm, kind = "pam", "start"

    space: Space
    k: int
    medoids: Medoids  # those that were given. BUILD picks the rest.

    def details(self) -> Json:
        return {"k": self.k, "medoids": list(self.medoids), **self.space.details()}


@dataclass(frozen=True, eq=False)
class Pick(Snapshot):
    """The snapshot after PAM's BUILD phase has added one medoid, which is the last in `medoids`."""

    algorithm, kind = "pam", "pick"

    medoids: Medoids
    cost: float
    ties: tuple[Medoids, ...]  # others that cost as little

    def headline(self) -> str:
        return f"picking medoid {len(self.medoids)}"

    def details(self) -> Json:
        ties = [medoids[-1] for medoids in self.ties]
        return {"medoids": list(self.medoids), "cost": self.cost, "ties": ties}


@dataclass(frozen=True, eq=False, repr=False)
class Assign(Snapshot):
    """The snapshot after PAM has assigned every point to its nearest medoid."""

    algorithm, kind = "pam", "assign"

    iteration: int
    medoids: Medoids
    labels: Ints
    cost: float

    def headline(self) -> str:
        return f"iteration {self.iteration}: cost {self.cost:.7g}"

    def details(self) -> Json:
        lists = {"medoids": list(self.medoids), "labels": self.labels.tolist()}
        return {"iteration": self.iteration, **lists, "cost": self.cost}


@dataclass(frozen=True, eq=False)
class Swap(Snapshot):
    """The snapshot after PAM has tried each swap of a medoid for a point, and made the best.

    If no swap lowers the cost, `medoids` equals `before`.
    """

    algorithm, kind = "pam", "swap"

    iteration: int
    before: Medoids
    medoids: Medoids
    change: float  # in the cost
    ties: tuple[Medoids, ...]  # others that cost as little

    @property
    def is_last(self) -> bool:
        """Whether no swap lowered the cost, so that the run stops here."""
        return self.medoids == self.before

    def details(self) -> Json:
        return {
            "iteration": self.iteration,
            "medoids": list(self.medoids),
            "swap": None if self.is_last else list(exchange(self.before, self.medoids)),
            "change": self.change,
            "ties": [list(exchange(self.before, other)) for other in self.ties],
        }


def exchange(before: Medoids, after: Medoids) -> tuple[int, int]:
    """Return the medoid that leaves in a swap, and the point that takes its place."""
    return next((old, new) for old, new in zip(before, after, strict=True) if old != new)


class PamTrace(Trace[Start | Pick | Assign | Swap]):
    """A whole run of PAM: its start, BUILD's picks, and each iteration's assignment and swap."""

    algorithm = "pam"

    @property
    def start(self) -> Start:
        return cast(Start, self.steps[0])

    @property
    def end(self) -> Assign:
        """The last assignment, which no swap improves."""
        return cast(Assign, self.steps[-2])

    @property
    def result(self) -> Json:
        """The final medoids, labels and cost, and the number of swaps that were made."""
        end = self.end
        lists = {"medoids": list(end.medoids), "labels": end.labels.tolist()}
        return {**lists, "cost": end.cost, "swaps": end.iteration - 1}
