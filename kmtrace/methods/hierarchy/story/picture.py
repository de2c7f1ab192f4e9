"""The scatter plot of a hierarchical clustering, with a ring round each cluster formed so far."""

import numpy as np

from kmtrace.explain.pictures import CIRCLE, Plot, Series, Stroke
from kmtrace.explain.projection import MOST_TAGS, Projection
from kmtrace.methods.hierarchy.story.board import HierarchyBoard


def nested_clusters(board: HierarchyBoard, step: int, view: Projection) -> Plot:
    """Return a plot of the points after a step, with a ring round each cluster formed so far.

    A point that has not merged yet has no colour.
    """
    colours = np.full(len(view.x), -1)
    for cluster, rows in board.clusters(step).items():
        if len(rows) > 1:
            colours[rows] = board.colour(step, cluster)
    rings = _rings(board, step, view) if len(colours) <= MOST_TAGS else []
    return view.plot("Clusters" if step else "The points", [*rings, *view.point_series(colours)])


def _rings(board: HierarchyBoard, step: int, view: Projection) -> list[Series]:
    """Return an outline for each merge up to a step, drawn round the merged cluster's points.

    Each is like a rubber band round the members, a little wider than the outlines within it.
    """
    size, forest = len(view.x), board.forest
    depths = [0] * size
    for one, other in forest.children:
        depths.append(1 + max(depths[one], depths[other]))
    spans = np.array([[np.ptp(view.x)], [np.ptp(view.y)]])
    extent = spans if view.is_stretched else (spans.max() or 1)
    gap = extent * min(0.022, 0.12 / depths[-1])
    positions = np.array([view.x, view.y])

    rings = []
    for merge_step in range(1, step + 1):
        node = size + merge_step - 1
        members = positions[:, forest.leaves(node)]
        outermost = members[:, ((members / gap).T @ CIRCLE).argmax(axis=0)]
        x, y = outermost + (1.2 + depths[node]) * gap * CIRCLE
        stroke = Stroke.LINE if merge_step == step else Stroke.TRAIL
        rings.append(Series(stroke, np.r_[x, x[0]], np.r_[y, y[0]], board.colours[node]))
    return rings
