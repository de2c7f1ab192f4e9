"""The snapshots of a k-means run, and the trace that holds them.

A run is a `Start`, and then an `Assign` and an `Update` for each iteration. If an assignment leaves
a centroid with no point, an `Orphan` and another `Assign` come before the update.
"""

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
    """A point with several equally near centroids. It went to the first of them."""

    point: int
    centroids: tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False)
class KMeansStep(Snapshot):
    """The base of every k-means snapshot: the centroids and the labels as they stand after it."""

    algorithm = "kmeans"

    points: Points
    iteration: int  # 0 for the start
    placement: Placement
    labels: Ints | None  # n; None only at a start that has no labels
    conventions: Conventions = field(default_factory=lambda: USUAL, kw_only=True)

    @property
    def rules(self) -> "FastRules":
        """The arithmetic of this run, for working out whatever the snapshot does not store."""
        from kmtrace.methods.kmeans.fast.rules import FastRules  # it imports this module

        return FastRules(self.points, self.conventions)

    @property
    def centroids(self) -> Floats:
        """The centroids' coordinates, as a k × d array."""
        return self.placement.values

    def members(self, cluster: int) -> Ints:
        """Return the ids of the points in a cluster."""
        return np.flatnonzero(self.labels == cluster)

    def distances(self) -> Floats:
        """Return the n × k distances from each point to each centroid, worked out on each call."""
        return self.rules.distances(self.placement)

    def assigned(self, iteration: int, labels: Ints, ties: tuple[Tie, ...]) -> "Assign":
        """Return the assignment step that follows this one, with these labels and ties."""
        return Assign(
            self.points,
            iteration,
            self.placement,
            labels,
            ties,
            labels_before=self.labels,
            conventions=self.conventions,
        )

    def __repr__(self) -> str:
        return f"<{self.kind} step of iteration {self.iteration}>"


@dataclass(frozen=True, eq=False, repr=False)
class Start(KMeansStep):
    """The first step of a k-means run: the starting centroids, and the rule for stopping."""

    kind = "start"

    method: str  # centroids, labels, rows, first, random, kmeans++ or farthest
    seed: int | None  # None if nothing was random
    rule: StopRule
    given: int = 0  # how many of its rows were given, for the method to go on from

    @property
    def rows(self) -> tuple[int, ...]:
        """The ids of the points that the centroids start on; empty if they start elsewhere."""
        return tuple(row for row in self.placement.on_point if row is not None)

    @property
    def picks(self) -> range:
        """The ids of the centroids that k-means++ or farthest-first picked by their distance.

        That leaves out the first centroid, and any on rows that the user gave.
        """
        if self.method not in ("kmeans++", "farthest"):
            return range(0)
        return range(max(1, self.given), len(self.placement))

    @property
    def probabilities(self) -> Floats | None:
        """Each point's chance in each draw of k-means++ (picks × n), or None for another start."""
        from kmtrace.methods.kmeans.seeding import squares_to_nearest  # it imports this module

        if self.method != "kmeans++":
            return None
        squares = list(squares_to_nearest(self.rules, self.rows[:-1]))
        chances = [squares[j - 1] / squares[j - 1].sum() for j in self.picks]
        return np.reshape(chances, (-1, len(self.points)))

    def details(self) -> Json:
        """Return the run's settings and its starting centroids, for JSON."""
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
    """The step in which every point was assigned to its nearest centroid."""

    kind = "assign"

    labels: Ints
    ties: tuple[Tie, ...]
    labels_before: Ints | None

    @classmethod
    def restored(cls, parts: dict[str, Any]) -> Self:
        """Rebuild the step from a saved trace, turning its plain pairs back into `Tie`s."""
        return super().restored(parts | {"ties": tuple(Tie(*tie) for tie in parts["ties"])})

    @property
    def moved(self) -> Ints:
        """The points that changed cluster. The first assignment moves none: they had no cluster."""
        before = self.labels if self.labels_before is None else self.labels_before
        return np.flatnonzero(self.labels != before)

    @cached_property
    def orphans(self) -> tuple[int, ...]:
        """The ids of the centroids that got no point."""
        sizes = np.bincount(self.labels, minlength=len(self.centroids))
        return tuple(np.flatnonzero(sizes == 0).tolist())

    def repaired(self, orphan: int, farthest: tuple[int, ...]) -> "Orphan":
        """Return the step in which `orphan`, a centroid with no point, moves onto `farthest[0]`."""
        moved = self.placement.with_centroids_on({orphan: farthest[0]}, self.points)
        return Orphan(
            self.points,
            self.iteration,
            moved,
            self.labels,
            centroid=orphan,
            instance=farthest[0],
            farthest=farthest,
            conventions=self.conventions,
        )

    def details(self) -> Json:
        """Return the labels, the points that moved, the ties and the empty centroids, for JSON."""
        return {
            "iteration": self.iteration,
            "labels": self.labels.tolist(),
            "moved": self.moved.tolist(),
            "ties": [{"point": point, "centroids": list(tied)} for point, tied in self.ties],
            "orphans": list(self.orphans),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Orphan(KMeansStep):
    """The step in which an orphan, a centroid with no points, was moved onto a point.

    The labels are still those that left it an orphan.
    """

    kind = "orphan"

    labels: Ints
    centroid: int  # the orphan
    instance: int  # the point that it moved onto
    farthest: tuple[int, ...]  # the instance, and any point as far from its own centroid

    @property
    def owner(self) -> int:
        """The centroid that owned the point which the empty centroid moved onto."""
        return int(self.labels[self.instance])

    @property
    def distance(self) -> float:
        """How far the point that the empty centroid moved onto was from its own centroid."""
        rules = self.rules
        return float(rules.distance(self.instance, rules.position(self.placement, self.owner)))

    def details(self) -> Json:
        """Return which empty centroid moved onto which point, and why that one, for JSON."""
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
    """The step in which each centroid moved to the centre of its points, ending an iteration."""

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
        """Rebuild the step from a saved trace of any version, with its `Stopped` reason."""
        if "sums_of_squares" in parts:  # as format 1 calls them
            parts["costs"] = parts.pop("sums_of_squares")
        stopped = Stopped(parts["stopped"]) if parts["stopped"] else parts["stopped"]
        return super().restored(parts | {"stopped": stopped})

    @property
    def sizes(self) -> Ints:
        """The number of points in each cluster."""
        return np.bincount(self.labels, minlength=len(self.placement))

    @property
    def sums_of_squares(self) -> Floats | None:
        """Each cluster's sum of squared distances, or None if the run adds up plain distances."""
        return self.costs if self.conventions.squares else None

    def headline(self) -> str:
        """Return a progress line with the iteration, its distortion and how many points moved."""
        moved = "" if self.relabelled is None else f", {self.relabelled:,} moved"
        return f"iteration {self.iteration}: distortion {self.distortion:.7g}{moved}"

    def details(self) -> Json:
        """Return the new centroids, the distortion and the outcome of the stop test, for JSON."""
        return {
            "iteration": self.iteration,
            "centroids": self.centroids.tolist(),
            "sizes": self.sizes.tolist(),
            "costs": self.costs.tolist(),
            "sums_of_squares": self.costs.tolist() if self.conventions.squares else None,
            "distortion": self.distortion,
            "relabelled": self.relabelled,
            "change": self.change,
            "stopped": self.stopped.value if self.stopped else None,
            "repeats": self.repeats,
        }


class KMeansTrace(Trace[KMeansStep]):
    """A finished k-means run: every step, from its `start` to the update at its `end`."""

    algorithm = "kmeans"

    @property
    def start(self) -> Start:
        """The first step, which has the starting centroids and the run's settings."""
        return cast(Start, self.steps[0])

    @property
    def updates(self) -> tuple[Update, ...]:
        """The update steps, one for each iteration."""
        return tuple(step for step in self.steps if isinstance(step, Update))

    @property
    def end(self) -> Update:
        """The last step: the update that has the final centroids and labels."""
        return cast(Update, self.steps[-1])

    @property
    def result(self) -> Json:
        """The final labels and centroids, each iteration's distortion, and why the run stopped."""
        return {
            "labels": self.end.labels.tolist(),
            "centroids": self.end.centroids.tolist(),
            "distortions": [update.distortion for update in self.updates],
            "iterations": self.end.iteration,
            "stopped": str(self.end.stopped),
        }
