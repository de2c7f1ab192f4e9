"""Points with a metric, or a table of their distances: all that some methods need to know."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.checks import one_of
from kmtrace.engine.exact import typed
from kmtrace.engine.frozen import Floats, Ints, Record
from kmtrace.engine.matrices import as_matrix
from kmtrace.engine.measurable import check_measurable
from kmtrace.engine.measures import MEASURES, Given, Measure
from kmtrace.engine.metrics import DEFAULT_METRIC, METRICS
from kmtrace.engine.points import Points, as_points
from kmtrace.engine.trace import Json
from kmtrace.errors import InputError


@dataclass(frozen=True, eq=False)
class Space(Record):
    """Points with a metric, or a table of their distances, for methods that need only distances."""

    points: Points  # with no metric, their values are the n × n distances
    metric: str | None

    def __len__(self) -> int:
        return len(self.points)

    def distance(self, a: int, b: int) -> Fraction:
        """Return the exact distance between the points with ids a and b."""
        if self.metric is None:
            return typed(self.points.values[a, b])
        return self._cached_distance(*sorted((a, b)))

    @cached_property
    def _cached_distance(self) -> Callable[[int, int], Fraction]:
        """A function from two points' ids to their exact distance, which caches its results."""
        metric = METRICS[str(self.metric)]
        point = self.points.point
        return lru_cache(1024)(lambda a, b: metric(point(a), point(b)))

    @cached_property
    def measure(self) -> Measure:
        """The object that computes whole tables of this space's distances."""
        return MEASURES[self.metric](self.points) if self.metric else Given(self.points)

    def between(self, these: Ints, those: Ints) -> Floats:
        """Return the table of distances from these rows to those, in doubles.

        Each may be off by as much as `error_bound` says.
        """
        table = self.measure.block(these, those)
        unit = self.measure.unit
        return table if unit == 1 else np.divide(table, unit.denominator, out=table)

    def error_bound(self, distance: Any) -> Any:
        """Return a bound on the rounding error in a distance, or an array of them, in doubles."""
        return 1e-9 * distance + 3 * self.measure.noise

    def exactly(self, row: int, those: Ints) -> tuple[list[Fraction], Ints]:
        """Return the distinct exact distances from a row to those, and each one's index in them."""
        keys, which = self.measure.keys(np.array([row]), those)
        return list(map(self.measure.exact, keys)), which

    def details(self) -> Json:
        """Return the metric and the description of the points, for a trace's JSON."""
        return {"metric": self.metric, **self.points.details()}

    def arguments(self) -> dict[str, Any]:
        """Return the keyword arguments from which a `trace_…` function makes this space."""
        arguments = self.points.arguments() | {"metric": self.metric}
        if self.metric is None:
            arguments["distances"] = arguments.pop("points")
        return arguments


def as_space(
    points: ArrayLike | None,
    table: ArrayLike | None,
    metric: str | None,
    standardize: bool,
    names: Iterable[object] | None,
    column_names: Iterable[object] | None,
    holds: str = "distances",
) -> Space:
    """Validate a caller's points and metric, or else their n × n table, and return a `Space`.

    `holds` says what the table has: "distances" or "similarities".
    """
    if (points is None) == (table is None):
        raise InputError(f"Give either points or {holds}.")
    if table is None:
        assert points is not None
        metric = one_of(metric or DEFAULT_METRIC, METRICS, "The metric")
        data = as_points(points, names, column_names, standardize)
        check_measurable(data, metric)
        return Space(data, metric)
    if metric or standardize:
        raise InputError(
            f"A table of {holds} is measured already, so it can be given no metric and cannot "
            "be standardized. Leave that out or, if its rows are points, add --as points."
        )
    return Space(as_matrix(table, holds, names, column_names), None)
