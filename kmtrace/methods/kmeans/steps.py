"""The snapshots of a k-means run, and its trace."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.points import Points
from kmtrace.engine.trace import Json, Snapshot, Trace
from kmtrace.methods.kmeans.conventions import USUAL, Conventions
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.stopping import Stopped, StopRule

if TYPE_CHECKING:
    from kmtrace.methods.kmeans.fast.rules import FastRules

LISTED_PROBABILITIES = 10_000  # a start in JSON lists them if there are no more


class Tie(NamedTuple):
    """A point with several nearest centroids. It went to the first."""

    point: int
    centroids: tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False)
class KMeansStep(Snapshot):
    """What every step has: the centroids and the labels as they stand after it."""

    algorithm = "kmeans"

    points: Points
    iteration: int  # 0 for the start
    placement: Placement
    labels: Ints | None  # n; None only at a start that has no labels
    conventions: Conventions = field(default_factory=lambda: USUAL, kw_only=True)

    @property
    def rules(self) -> "FastRules":
        """The run's own, for whatever the snapshot does not store."""
        from kmtrace.methods.kmeans.fast.rules import FastRules  # which makes snapshots

        return FastRules(self.points, self.conventions)

    @property
    def centroids(self) -> Floats:
        """k × d."""
        return self.placement.values

    def members(self, cluster: int) -> Ints:
        return np.flatnonzero(self.labels == cluster)

    def distances(self) -> Floats:
        """n × k, from each point to each centroid. Worked out anew on each call."""
        return self.rules.distances(self.placement)

    def assigned(self, iteration: int, labels: Ints, ties: tuple[Tie, ...]) -> "Assign":
        """The step after this one."""
        parts = self.points, iteration, self.placement, labels, ties, self.labels
        return Assign(*parts, conventions=self.conventions)

    def __repr__(self) -> str:
        return f"<{self.kind} step of iteration {self.iteration}>"


@dataclass(frozen=True, eq=False, repr=False)
class Start(KMeansStep):
    kind = "start"

    method: str  # centroids, labels, rows, first, random, kmeans++ or farthest
    seed: int | None  # None if nothing was random
    rule: StopRule
    given: int = 0  # how many of its rows were given, for the method to go on from

    @property
    def rows(self) -> tuple[int, ...]:
        """The points that the centroids start on, if they do."""
        return tuple(row for row in self.placement.on_point if row is not None)

    @property
    def picks(self) -> range:
        """The centroids that were picked by their distance to those before them."""
        is_measured = self.method in ("kmeans++", "farthest")
        return range(max(1, self.given), len(self.placement) if is_measured else 0)

    @property
    def probabilities(self) -> Floats | None:
        """For each of the picks of k-means++, the chance that each point had."""
        from kmtrace.methods.kmeans.seeding import squares_to_nearest  # which makes snapshots

        if self.method != "kmeans++":
            return None
        squares = list(squares_to_nearest(self.rules, self.rows[:-1]))
        chances = [squares[j - 1] / squares[j - 1].sum() for j in self.picks]
        return np.reshape(chances, (-1, len(self.points)))

    def details(self) -> Json:
        is_listed = len(self.picks) * len(self.points) <= LISTED_PROBABILITIES
        probabilities = self.probabilities if is_listed else None
        return {
            "iteration": self.iteration,
            **vars(self.conventions),
            "method": self.method,
            "seed": self.seed,
            "threshold": self.rule.threshold,
            "max_iter": self.rule.max_iter,
            **self.points.details(),
            "rows": list(self.rows) or None,
            "probabilities": None if probabilities is None else probabilities.tolist(),
            "labels": None if self.labels is None else self.labels.tolist(),
            "centroids": self.centroids.tolist(),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Assign(KMeansStep):
    kind = "assign"

    labels: Ints
    ties: tuple[Tie, ...]
    labels_before: Ints | None

    @classmethod
    def restored(cls, parts: dict[str, Any]) -> Self:
        return super().restored(parts | {"ties": tuple(Tie(*tie) for tie in parts["ties"])})

    @property
    def moved(self) -> Ints:
        """The points that changed cluster. The first assignment moves none: they had no cluster."""
        before = self.labels if self.labels_before is None else self.labels_before
        return np.flatnonzero(self.labels != before)

    @cached_property
    def orphans(self) -> tuple[int, ...]:
        """The centroids that got no point."""
        sizes = np.bincount(self.labels, minlength=len(self.centroids))
        return tuple(np.flatnonzero(sizes == 0).tolist())

    def repaired(self, orphan: int, farthest: tuple[int, ...]) -> "Orphan":
        """The step in which an orphan moves onto the first of the farthest points."""
        moved = self.placement.with_centroids_on({orphan: farthest[0]}, self.points)
        parts = self.points, self.iteration, moved, self.labels, orphan, farthest[0], farthest
        return Orphan(*parts, conventions=self.conventions)

    def details(self) -> Json:
        return {
            "iteration": self.iteration,
            "labels": self.labels.tolist(),
            "moved": self.moved.tolist(),
            "ties": [{"point": point, "centroids": list(tied)} for point, tied in self.ties],
            "orphans": list(self.orphans),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Orphan(KMeansStep):
    """A centroid was moved onto a point. The labels are still those that left it an orphan."""

    kind = "orphan"

    labels: Ints
    centroid: int
    instance: int
    farthest: tuple[int, ...]  # the instance, and any point as far from its own centroid

    @property
    def owner(self) -> int:
        """The centroid that the instance belonged to."""
        return int(self.labels[self.instance])

    @property
    def distance(self) -> float:
        """From the instance to its owner."""
        rules = self.rules
        return float(rules.distance(self.instance, rules.position(self.placement, self.owner)))

    def details(self) -> Json:
        return {
            "iteration": self.iteration,
            "centroid": self.centroid,
            "instance": self.instance,
            "owner": self.owner,
            "distance": self.distance,
            "farthest": list(self.farthest),
            "centroids": self.centroids.tolist(),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Update(KMeansStep):
    kind = "update"

    labels: Ints
    costs: Floats  # k: each cluster's sum of squared distances, or of plain ones
    distortion: float  # their total
    relabelled: int | None  # labels that differ from the last iteration's
    change: float | None  # of the distortion, relative to the last iteration's
    stopped: Stopped | None  # why the run ends here, if it does
    repeats: int | None = None  # in a cycle, the earlier iteration that ended in this state

    @classmethod
    def restored(cls, parts: dict[str, Any]) -> Self:
        if "sums_of_squares" in parts:  # as format 1 calls them
            parts["costs"] = parts.pop("sums_of_squares")
        return super().restored(parts | {"stopped": parts["stopped"] and Stopped(parts["stopped"])})

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.placement))

    @property
    def sums_of_squares(self) -> Floats | None:
        return self.costs if self.conventions.squares else None

    def headline(self) -> str:
        moved = "" if self.relabelled is None else f", {self.relabelled:,} moved"
        return f"iteration {self.iteration}: distortion {self.distortion:.7g}{moved}"

    def details(self) -> Json:
        return {
            "iteration": self.iteration,
            "centroids": self.centroids.tolist(),
            "sizes": self.sizes.tolist(),
            "costs": self.costs.tolist(),
            "sums_of_squares": self.costs.tolist() if self.conventions.squares else None,
            "distortion": self.distortion,
            "relabelled": self.relabelled,
            "change": self.change,
            "stopped": self.stopped and self.stopped.value,
            "repeats": self.repeats,
        }


class KMeansTrace(Trace[KMeansStep]):
    algorithm = "kmeans"

    @property
    def start(self) -> Start:
        return cast(Start, self.steps[0])

    @property
    def updates(self) -> tuple[Update, ...]:
        """One for each iteration."""
        return tuple(step for step in self.steps if isinstance(step, Update))

    @property
    def end(self) -> Update:
        return cast(Update, self.steps[-1])

    @property
    def result(self) -> Json:
        return {
            "labels": self.end.labels.tolist(),
            "centroids": self.end.centroids.tolist(),
            "distortions": [update.distortion for update in self.updates],
            "iterations": self.end.iteration,
            "stopped": str(self.end.stopped),
        }
