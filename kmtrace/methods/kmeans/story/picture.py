"""The plot of a k-means step: the clusters, and the path that each centroid took."""

from collections.abc import Sequence

import numpy as np

from kmtrace.explain.pictures import Plot, Series, Stroke
from kmtrace.explain.projection import Projection
from kmtrace.explain.story import Notation
from kmtrace.methods.kmeans.steps import Assign, KMeansStep, Update


def cluster_picture(steps: Sequence[KMeansStep], view: Projection, notation: Notation) -> Plot:
    """Return a plot of the clusters after the last of these steps, with the centroids' paths.

    An assignment is drawn with the boundaries that decided it.
    """
    now = steps[-1]
    moves = [step for step in steps if not isinstance(step, Assign)]
    paths = np.array([view.place(step.centroids) for step in moves])  # moves × 2 × k
    if now.points.dimensions == 1:
        # The spare axis shows time, and the paths climb from the points' line.
        paths[:, 1] = np.arange(1, len(moves) + 1)[:, None]

    clusters = range(len(now.centroids))
    trails = [Series(Stroke.PATH, paths[:, 0, j], paths[:, 1, j], j) for j in clusters]
    centres = [
        Series(Stroke.CENTRE, paths[-1:, 0, j], paths[-1:, 1, j], j, notation.cluster(j))
        for j in clusters
    ]
    is_divided = isinstance(now, Assign) or (isinstance(now, Update) and now.relabelled == 0)
    regions = view.regions(now.centroids, now.conventions.metric) if is_divided else None
    series = *trails, *view.point_series(now.labels), *centres
    return view.plot("Clusters and the centroids' paths", series, regions)
