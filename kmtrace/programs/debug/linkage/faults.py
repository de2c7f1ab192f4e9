"""Describing a wrong merge of a student's program, and finding the mistakes that give it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kmtrace.engine.frozen import Floats
from kmtrace.engine.trace import Trace
from kmtrace.framework.catalogue import Mistake
from kmtrace.methods.hierarchy.api import trace_hierarchy
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.sheet.mistakes import LINKAGE
from kmtrace.programs.debug.examiner import Examiner
from kmtrace.programs.debug.fault import Fault, Witness, beside
from kmtrace.programs.debug.linkage import mistakes
from kmtrace.programs.debug.linkage.following import (
    Departure,
    TooManyTiesError,
    Variant,
    departure,
)
from kmtrace.programs.debug.linkage.trees import Cluster, Tree
from kmtrace.programs.debug.run import Pass
from kmtrace.programs.debug.samples import Sample

NAMED = {mistake.id: mistake for mistake in LINKAGE.mistakes}
WRONG_METRICS = {
    "sum-squared": mistakes.SUM_SQUARED,
    "between rows": NAMED["table-taken-for-points"],
    "Manhattan": NAMED["another-metric"],
}


def wrong_merge(
    examiner: Examiner,
    sample: Sample,
    one: Pass,
    name: str,
    tree: Tree,
    points: Floats,
    variant: Variant,
    found: Departure,
) -> Fault:
    """Return what is wrong with the tree in the variable `name`, from where it departs."""
    forest = found.forest
    number = len(points) - len(forest.clusters) + 1
    message, rows = _described(tree, found)

    def replay() -> tuple[Trace[Any], int]:
        metric = "manhattan" if variant.metric == "Manhattan" else None
        return trace_hierarchy(points, variant.linkage, metric=metric), number

    is_ours = variant.metric in ("Euclidean", "Manhattan") and _is_on_our_way(replay()[0], found)
    known = [*_other_rules(tree, points, variant, examiner)] or [*_signs(sample, found, examiner)]
    has_height = found.what == "height" or any(node.height for node in tree.nodes.values())
    right = (forest.height(*forest.closest()[0]),) if has_height and found.what != "size" else ()
    return Fault(
        f"merge {number}",
        message,
        beside("", rows),
        [(mistake,) for mistake in known] if tree.is_sure or sample.trait == "plain" else [],
        tree.is_sure and not examiner.has_own_variant,
        replay if is_ours else None,
        Witness(name, None if one.loop is None else min(number, len(one.rounds) - 1), right),
    )


def _described(tree: Tree, found: Departure) -> tuple[str, list[Any]]:
    """Return a sentence on the wrong merge, and the program's values beside the right ones."""
    forest, clusters = found.forest, found.forest.clusters
    a, b = found.pair or forest.closest()[0]
    right, joined = f"{_named(clusters[a])} and {_named(clusters[b])}", clusters[a] | clusters[b]
    if found.what == "row" and tree.bad_row is not None:
        rows = [("ids", tree.bad_row[:2], right)]
        return "Its row does not name two of the clusters that are left.", rows
    if found.what == "height":
        done = sum(map(len, clusters)) - len(clusters)
        own = tree.heights[done] if tree.heights else tree.nodes[joined].height
        return f"{right} merge at another height.", [("height", own, forest.height(a, b))]
    if found.what == "size":
        rows = [("size", tree.nodes[joined].size, len(joined))]  # type: ignore[list-item]
        return f"{right} merge, but the new cluster is given the wrong size.", rows
    made = next(x for x in tree.nodes if not any(x <= cluster for cluster in clusters))
    parts = [index for index, cluster in enumerate(clusters) if cluster & made]
    if len(parts) != 2 or clusters[parts[0]] | clusters[parts[1]] != made:
        message = f"No right merges under {forest.linkage} linkage make this cluster."
        return message, [("next cluster", _named(made), _named(joined))]
    pair = " and ".join(_named(clusters[index]) for index in parts)
    return (
        f"The two clusters that merge are not a closest pair under {forest.linkage} linkage.",
        [("clusters", pair, right), ("their distance", forest.height(*parts), forest.height(a, b))],
    )


def _other_rules(
    tree: Tree, points: Floats, right: Variant, examiner: Examiner
) -> Iterator[Mistake]:
    """Yield the mistakes of using another linkage or metric under which the tree is right."""

    def fits(linkage: str, metric: str) -> bool:
        with suppress(TooManyTiesError):
            return not departure(tree, points, right._replace(linkage=linkage, metric=metric))
        return False

    expected = getattr(examiner, "expected", "")
    for metric, mistake in WRONG_METRICS.items():
        if any(fits(linkage, metric) for linkage in ([expected] if expected else LINKAGES)):
            yield mistake
    for linkage in LINKAGES if expected else ():
        if fits(linkage, right.metric):
            ignores_sizes = (right.linkage, linkage) == ("average", "weighted")
            yield NAMED["average-ignores-sizes" if ignores_sizes else f"{linkage}-linkage"]


def _signs(sample: Sample, found: Departure, examiner: Examiner) -> Iterator[Mistake]:
    """Yield the mistake that shows only on this kind of input, and in this way."""
    closest = found.forest.closest()
    least = found.forest.height(*closest[0])
    if found.what == "size":
        yield mistakes.WRONG_SIZE
    elif sample.trait == "duplicates" and found.what == "row":
        yield mistakes.DUPLICATES_CONFUSED
    elif sample.trait == "duplicates" and least == 0:
        yield mistakes.DUPLICATES_SKIPPED
    elif sample.trait == "large" and any(99 <= x <= least**2 for x in examiner.numbers):
        yield mistakes.FINITE_MINIMUM
    elif sample.trait == "ties" and len(closest) > 1:
        yield mistakes.TIE_MERGES_ANOTHER_PAIR


def _is_on_our_way(trace: Any, found: Departure) -> bool:
    """Return whether our own run, with its rule for ties, comes to the program's clusters."""
    labels = trace.labels(len(found.forest.clusters))
    return all(len(set(labels[list(cluster)].tolist())) == 1 for cluster in found.forest.clusters)


def _named(cluster: Cluster) -> str:
    return "{" + ", ".join(f"p{row}" for row in sorted(cluster)) + "}"
