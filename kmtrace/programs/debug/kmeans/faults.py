"""A fault in a student's k-means, with the program's values beside the right ones."""

from collections.abc import Callable, Sequence
from itertools import islice, permutations, product
from typing import Any

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.trace import Trace
from kmtrace.explain.document import Table
from kmtrace.framework.catalogue import Explanation, Mistake
from kmtrace.methods.kmeans.api import trace_kmeans
from kmtrace.programs.debug.examiner import Fault
from kmtrace.programs.debug.kmeans.invariants import Sight
from kmtrace.programs.debug.kmeans.mistakes import OVER_ALL_CENTROIDS, THROWN_AWAY
from kmtrace.programs.debug.run import Place
from kmtrace.programs.debug.samples import beside, shown
from kmtrace.programs.debug.seen import Seen, renumbered

ASSIGNMENT, UPDATE = 1, 2  # their places in a right run from the program's centroids


def wrong_step(
    sight: Sight,
    iteration: int,
    before: Floats,
    after: Floats,
    labels: Ints | None,
    explanations: Sequence[Explanation],
) -> Fault:
    """`labels` are the program's, if they are known."""
    right, means, _ = sight.step(before)
    places = ", ".join(map(shown, before))
    if labels is not None and not np.array_equal(renumbered(labels), renumbered(right)):
        message = f"With the centroids at {places}, not every point goes to the nearest."
        table = _labels_table(labels, right)
        is_seen = renumbered(labels).tobytes() in sight.clusters
        test = _has_labels(sight, renumbered(labels)) if is_seen else _has(sight, after)
        return Fault(
            f"iteration {iteration}, the assignment",
            message,
            table,
            explanations,
            test,
            _replay(sight, before, ASSIGNMENT),
        )
    message = f"From {places}, the centroids do not move to the means of their points."
    table = _centroids_table(after, means)
    return Fault(
        f"iteration {iteration}, the update",
        message,
        table,
        explanations,
        _has(sight, after),
        _replay(sight, before, UPDATE),
    )


def wrong_labels(sight: Sight, centroids: Floats, labels: Ints) -> Fault:
    message = "Its centroids are right, but the clusters that it returns are not theirs."
    table = _labels_table(labels, sight.step(centroids)[0])
    return Fault(
        "the result",
        message,
        table,
        (),
        _has_labels(sight, labels),
        _replay(sight, centroids, ASSIGNMENT),
    )


def early_end(
    sight: Sight, start: Floats, mistakes: Sequence[Mistake], place: Place | None
) -> Fault:
    first = sight.step(start)[1]
    explanations = [(mistake,) for mistake in mistakes]
    if mistakes[0] is THROWN_AWAY:
        message = "The centroids that it goes on with are still those that it started from."
        table, replay = _centroids_table(start, first), _replay(sight, start, UPDATE)
        return Fault(
            "iteration 1, the update", message, table, explanations, None, replay, True, place
        )
    message = "The centroids never move a second time, though points would change cluster."
    table, replay = _centroids_table(first, sight.step(first)[1]), _replay(sight, first, ASSIGNMENT)
    return Fault("iteration 2", message, table, explanations, None, replay, True, place)


def objective(sight: Sight) -> Fault | None:
    """Objectives differ, so only one that a known mistake reproduces is called wrong."""
    reported = np.array([x for value in sight.run.results for x in value.numbers()])
    for centroids in sight.centroids[::-1][:50] if len(reported) else ():
        distances = np.linalg.norm(sight.points[:, None] - centroids, axis=2)
        for power, divisor in product((1, 2), (1, len(distances), distances.size)):
            if np.isclose(
                reported, total := (distances**power).sum() / divisor, rtol=1e-7, atol=0
            ).any():
                right = (distances.min(axis=1) ** power).sum() / min(divisor, len(distances))
                table = beside("", [("objective", total, right)])
                message = "Its clusters are right, but the objective that it reports is not theirs."
                return Fault(
                    "the objective", message, table, [(OVER_ALL_CENTROIDS,)], _has_number(total)
                )
    return None


def _has_number(number: float) -> Callable[[Seen], bool]:
    return lambda value: bool(np.isclose(value.numbers(), number, rtol=1e-7, atol=0).any())


def _has(sight: Sight, centroids: Floats) -> Callable[[Seen], bool]:
    return lambda value: any(
        np.array_equal(x, centroids) for x in sight.centroids_in(value).values()
    )


def _has_labels(sight: Sight, labels: Ints) -> Callable[[Seen], bool]:
    return lambda value: any(np.array_equal(x, labels) for x in sight.clusters_in(value).values())


def _labels_table(labels: Ints, right: Ints) -> Table:
    """With the program's clusters numbered so that the most points agree."""
    labels = np.unique(labels, return_inverse=True)[1]
    size = max(right.max(), labels.max()) + 1
    orders = (np.array(order)[labels] for order in islice(permutations(range(size)), 720))
    labels = max(orders, key=lambda own: int((own == right).sum()))
    rows = [
        (f"p{row}", f"c{labels[row]}", f"c{right[row]}") for row in np.flatnonzero(labels != right)
    ]
    return beside("point", rows)


def _centroids_table(own: Floats, right: Floats) -> Table:
    return beside(
        "centroid", [(f"c{j}", *pair) for j, pair in enumerate(zip(own, right, strict=False))]
    )


def _replay(sight: Sight, centroids: Floats, position: int) -> Callable[[], tuple[Trace[Any], int]]:
    return lambda: (trace_kmeans(sight.points, centroids, empty="keep"), position)
