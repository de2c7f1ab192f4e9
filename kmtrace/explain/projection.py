"""Projecting points of any dimension onto a page, to draw them."""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil

import numpy as np

from kmtrace.engine.frozen import Flags, Floats, Ints
from kmtrace.engine.points import Points
from kmtrace.explain.pictures import NearestRegions, Plot, Series, Stroke, Tag

MOST_TAGS, MOST_IDS = 30, 15  # points that are labelled: by their names, and by their ids
MOST_STRETCH = 12  # of one axis against the other, in a picture that is to scale
MOST_REGIONS = 60
LANDMARKS = 500  # rows that fix the layout of a table of distances
SAMPLE = 2000  # rows that fix the principal components


class Projection:
    """The positions of some points on a two-dimensional page, and the labels of its axes.

    One or two dimensions are kept. More are seen along the first two principal components.
    """

    def __init__(self, points: Points, names: Sequence[str]) -> None:
        d = self.dimensions = points.dimensions
        self.names = names if len(names) <= (MOST_TAGS if points.names else MOST_IDS) else ()
        if d <= 2:
            self.origin, self.axes = np.zeros(d), np.eye(2, d)
            unit = "" if points.raw is None else " (z-score)"
            self.labels = [name + unit for name in points.columns or "xy"[:d]] + [""] * (2 - d)
        else:
            self.origin = points.values.mean(axis=0)
            sample = points.values[:: ceil(len(points) / SAMPLE)] - self.origin
            _, spreads, axes = np.linalg.svd(np.vstack([sample, np.zeros(d)]), full_matrices=False)
            self.axes = axes[:2] * np.where(axes[:2].sum(axis=1, keepdims=True) < 0, -1, 1)
            shares = spreads**2 / (np.sum(spreads**2) or 1)
            self.labels = [
                f"principal component {i + 1} ({shares[i]:.0%} of variance)" for i in (0, 1)
            ]
        self.x, self.y = self.place(points.values)

    def place(self, table: Floats) -> Floats:
        """Return the 2 × n page coordinates of n points. In one dimension, y is 0."""
        placed: Floats = self.axes @ table.T - (self.axes @ self.origin)[:, None]
        return placed

    def point_series(
        self, labels: Ints | None, among: Flags | bool = True, stroke: Stroke = Stroke.POINTS
    ) -> Iterator[Series]:
        """Yield a series of points to plot for each cluster, or just one if there are no labels.

        Given labels, only the rows that are flagged in `among` are included.
        """
        if labels is None:
            yield Series(Stroke.POINTS, self.x, self.y)
            return
        for cluster in np.unique(labels).tolist():
            if (rows := (labels == cluster) & among).any():
                yield Series(stroke, self.x[rows], self.y[rows], cluster if cluster >= 0 else None)

    def blended_series(self, labels: Ints, shares: Floats) -> Iterator[Series]:
        """Yield each cluster's points, to be coloured by their n × k shares in all the clusters."""
        for cluster in np.unique(labels).tolist():
            rows = labels == cluster
            yield Series(Stroke.POINTS, self.x[rows], self.y[rows], cluster, shares=shares[rows])

    def spot(self, row: int) -> tuple[float, float]:
        """Return the position on the page of the point in this row."""
        return float(self.x[row]), float(self.y[row])

    def tags(self) -> tuple[Tag, ...]:
        """Return a label for each point with its name, or none if there are too many to read."""
        return tuple(map(Tag, self.x.tolist(), self.y.tolist(), self.names))

    def regions(self, centres: Floats, metric: str | None) -> NearestRegions | None:
        """Return the regions nearest to each centre, or None if the page cannot show them truly."""
        is_true = self.dimensions <= 2 and metric in NearestRegions.METRICS
        return (
            NearestRegions(centres, str(metric))
            if is_true and 1 < len(centres) <= MOST_REGIONS
            else None
        )

    def plot(
        self, title: str, series: Iterable[Series], regions: NearestRegions | None = None
    ) -> Plot:
        """Return a plot of these series on the projection's axes, with the points' names."""
        x_label, y_label = self.labels
        is_a_line = self.dimensions == 1
        parts = title, x_label, y_label, tuple(series), self.tags()
        to_scale = not (is_a_line or self.is_stretched)
        return Plot(*parts, to_scale=to_scale, is_a_line=is_a_line, regions=regions)

    @property
    def is_stretched(self) -> bool:
        """Whether two columns, such as age and income, are too unlike to share a scale."""
        narrow, wide = sorted([np.ptp(self.x), np.ptp(self.y)])
        return bool(self.dimensions == 2 and self.labels[1] and 0 < MOST_STRETCH * narrow < wide)


def classical_scaling(table: Points) -> Points:
    """Return points in a plane whose distances are close to those in a table of distances.

    This is classical multidimensional scaling, fitted to a sample of the rows.
    """
    sample = slice(None, None, ceil(len(table) / LANDMARKS))
    squares = table.values[:, sample] ** 2
    centred = squares - squares[sample].mean(axis=0)
    centred = (centred.mean(axis=1, keepdims=True) - centred) / 2
    spreads, axes = np.linalg.eigh(centred[sample])
    places = np.zeros((len(table), 2))
    for place, (spread, axis) in enumerate(zip(spreads[::-1][:2], axes.T[::-1], strict=False)):
        if spread > 1e-9 * spreads[-1] > 0:
            places[:, place] = centred @ axis / spread**0.5 * (1 if axis[0] < 0 else -1)
    return Points(places, columns=("laid out to match the distances", ""))
