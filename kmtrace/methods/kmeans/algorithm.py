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
    """Run k-means, and yield a snapshot of every step from the start to the last update.

    `start` has the first centroids and the rule for stopping. `rules` does the arithmetic of each
    step: see rules.py.
    """
    last: Start | Update = start
    last_distortion = None
    history = History(start.conventions)
    yield start

    for iteration in count(1):
        labels_before = last.labels

        # 1. Assign each point to its nearest centroid.
        assigned = rules.assign(iteration, last)
        yield assigned

        # 2. A centroid with no points, an orphan, has no mean. Repair it: move it onto the point
        #    farthest from its own centroid, and assign again. That may leave another orphan.
        while orphans := rules.orphans(assigned):
            repaired = rules.repair(min(orphans), assigned)
            yield repaired
            assigned = rules.assign(iteration, repaired)
            yield assigned

        # 3. Move each centroid to the centre of its points, and measure the distortion.
        labels = assigned.labels
        placement, costs, distortion = rules.update(assigned)

        # 4. Compare with the earlier iterations, and stop or go round again.
        relabelled = (
            None if labels_before is None else int(np.count_nonzero(labels != labels_before))
        )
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
