"""`trace_hierarchy`, which checks a caller's arguments and runs hierarchical clustering."""

from collections.abc import Callable, Iterable

from numpy.typing import ArrayLike

from kmtrace.engine.checks import finite, not_negative, one_of, whole_number
from kmtrace.engine.metrics import DEFAULT_METRIC, METRICS
from kmtrace.engine.space import as_space
from kmtrace.errors import InputError
from kmtrace.methods.hierarchy.algorithm import agglomerate
from kmtrace.methods.hierarchy.fast.rules import FastRules
from kmtrace.methods.hierarchy.linkages import DEFAULT_LINKAGE, LINKAGES
from kmtrace.methods.hierarchy.steps import HierarchyTrace, Merge, Start
from kmtrace.words import count

MOST_POINTS = 20_000  # their table of distances takes 3.2 GB


def trace_hierarchy(
    points: ArrayLike | None = None,
    linkage: str = DEFAULT_LINKAGE,
    *,
    distances: ArrayLike | None = None,
    similarities: ArrayLike | None = None,
    metric: str | None = None,
    cut: int | None = None,
    cut_height: float | None = None,
    standardize: bool = False,
    names: Iterable[object] | None = None,
    column_names: Iterable[object] | None = None,
    on_step: Callable[[Start | Merge], object] | None = None,
) -> HierarchyTrace:
    """Merge n points, or the rows of an n × n table of `distances` or `similarities`.

    `linkage` is single, complete, average, weighted, centroid, median or ward. `metric` is
    euclidean (the default), manhattan, cosine, hamming or jaccard. The result has labels if it is
    given a number of clusters as `cut`, or a `cut_height`.

    >>> trace_hierarchy([0, 2, 4, 7], "complete").result["heights"]
    [2.0, 3.0, 7.0]
    """
    linkage = one_of(linkage, LINKAGES, "The linkage")
    if sum(table is not None for table in (points, distances, similarities)) != 1:
        raise InputError("Give either points or distances or similarities.")
    holds = "distances" if similarities is None else "similarities"
    table = distances if similarities is None else similarities
    _check_linkage(linkage, metric, holds)
    space = as_space(points, table, metric, standardize, names, column_names, holds)
    data, metric = space.points, space.metric

    if not 2 <= len(data) <= MOST_POINTS:
        why = " Its memory grows as n²: take a sample, or use k-means." if len(data) > 1 else ""
        raise InputError(
            f"Hierarchical clustering takes 2 to {MOST_POINTS:,} points, not {len(data):,}.{why}"
        )
    if cut is not None and cut_height is not None:
        raise InputError("Cut into a number of clusters or at a height, not both.")
    if cut is not None:
        cut = whole_number(cut, "The cut", least=1)
        if cut > len(data):
            raise InputError(f"{count(len(data), 'point')} cannot be cut into {cut:,} clusters.")
    if cut_height is not None:
        check = not_negative if similarities is None else finite
        cut_height = check(cut_height, "The height of the cut")
    start = Start(data, linkage, metric, cut, cut_height, similarities is not None)
    return HierarchyTrace.record(agglomerate(start, FastRules(start)), on_step)


def _check_linkage(linkage: str, metric: str | None, holds: str) -> None:
    """Check that a linkage based on cluster centres is used only with Euclidean distances."""
    if not LINKAGES[linkage].squared:
        return
    if holds == "similarities":
        raise InputError(
            f"The {linkage} linkage is about the clusters' centres, which similarities do not "
            "give. Use single, complete, average or weighted."
        )
    if (metric := one_of(metric or DEFAULT_METRIC, METRICS, "The metric")) != "euclidean":
        raise InputError(
            f"The {linkage} linkage is about the clusters' centres, which have a meaning only with "
            f"Euclidean distance. With {metric}, use single, complete, average or weighted."
        )
