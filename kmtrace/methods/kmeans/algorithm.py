"""k-means: assign each point to its nearest centroid, move each centroid to its mean, repeat.

Both moves lower the distortion, the sum of squared distances from points to their centroids,
or leave it as it is. There are only so many ways to group the points, so the run must end.
With other distances and centres a move may raise it, and the run may go round in a cycle.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from kmtrace.methods.kmeans.rules import Rules
from kmtrace.methods.kmeans.steps import KMeansStep, Start, Update
from kmtrace.methods.kmeans.stopping import History


def kmeans(start: Start, rules: Rules) -> Iterator[KMeansStep]:
    """Every step of a run, from its start to the update that ends it."""
    last: Start | Update = start
    last_distortion, history = None, History(start.conventions)
    yield start

    for iteration in count(1):
        before = last.labels

        # 1. Assign each point to its nearest centroid.
        assigned = rules.assign(iteration, last)
        yield assigned

        # 2. A centroid with no points has no mean. Repair it, which may orphan another.
        while orphans := rules.orphans(assigned):
            repaired = rules.repair(min(orphans), assigned)
            yield repaired
            assigned = rules.assign(iteration, repaired)
            yield assigned

        # 3. Move each centroid to the centre of its points, and measure the distortion.
        labels = assigned.labels
        placement, costs, distortion = rules.update(assigned)

        # 4. Stop, or go round again.
        relabelled = None if before is None else int(np.count_nonzero(labels != before))
        change = rules.change(last_distortion, distortion)
        repeats = history.repeated(iteration, labels, placement)
        last = Update(
            start.points,
            iteration,
            placement,
            labels,
            conventions=start.conventions,
            costs=costs,
            distortion=float(distortion),
            relabelled=relabelled,
            change=None if change is None else float(change),
            stopped=start.rule.reason_to_stop(iteration, relabelled, change, repeats),
            repeats=repeats,
        )
        yield last
        if last.stopped:
            return
        last_distortion = distortion
