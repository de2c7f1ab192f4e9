"""Checking that a metric is defined on the given points."""

import numpy as np

from kmtrace.engine.measures import directions
from kmtrace.engine.points import Points
from kmtrace.errors import InputError
from kmtrace.words import quoted


def check_measurable(points: Points, metric: str) -> None:
    """Raise InputError if the metric has no meaning on these points, as cosine on a zero vector."""
    if metric in ("hamming", "jaccard") and points.scaling:
        raise InputError(
            f"{metric.title()} distance counts matching values, which have no scale to "
            "standardize. Leave that out."
        )
    if metric in ("hamming", "jaccard") and points.dimensions == 1 and points.values.max() >= 10:
        raise InputError(
            f"{metric.title()} distance compares columns, but each row is one number, such as "
            f"{points.values.max():.0f}. Put a space or a comma between its digits."
        )
    if metric == "jaccard" and (odd := np.argwhere(~np.isin(points.values, (0, 1)))).size:
        raise InputError(
            f"Jaccard distance is for rows of 0s and 1s, but row {odd[0, 0] + 1}, column "
            f"{odd[0, 1] + 1} holds {points.values[tuple(odd[0])]:g}."
        )
    if metric == "cosine" and (zeros := np.flatnonzero(~directions(points).any(axis=1))).size:
        name = quoted(points.names[zeros[0]]) if points.names else f"with id {zeros[0]}"
        raise InputError(
            f"The point {name} is all zeros, so it has no direction and no cosine distance. "
            "Remove it, or use another metric."
        )
