"""Drawing one picture, a plot or a dendrogram, on one of matplotlib's axes."""

from collections.abc import Iterator
from textwrap import fill
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgb
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator
from rich.cells import cell_len

from kmtrace.engine.frozen import Floats
from kmtrace.engine.origin import FAR
from kmtrace.explain.pictures import (
    DOTS,
    LABELLED,
    Dendrogram,
    Extent,
    NearestRegions,
    Picture,
    Plot,
    Series,
    Stroke,
)
from kmtrace.explain.windows import signposted
from kmtrace.render.labels import ABOVE, BELOW, RIGHT, Labeller
from kmtrace.render.palette import blended, colour, marker
from kmtrace.render.ticks import round_ticks
from kmtrace.words import printable

NEUTRAL = "#555555"
MARGIN = 0.09  # on each side, as a share of what is drawn
GRID = 300  # lines each way, between which a boundary is taken to be straight
MANY_POINTS = 2000


def shape(picture: Picture, width: float) -> float:
    """Return the ratio of height to width for a picture's axes, given their width in inches."""
    if isinstance(picture, Dendrogram):
        row = 0.26 if width > 5 else 0.16
        return max(0.3, row * (len(picture.leaves) + 1) / width)
    if picture.is_a_line:
        return 0.36
    across, up = picture.extent.spans
    return float(np.clip(up / across, 0.5, 0.85)) if picture.to_scale else 0.65


def draw(axes: Axes, picture: Picture, width: float) -> None:
    """Draw a plot or a dendrogram on matplotlib axes that are about `width` inches wide."""
    font = 9.0 if width > 5 else 7.5
    axes.tick_params(labelsize=font)
    axes.spines[["top", "right"]].set_visible(False)
    if isinstance(picture, Plot):
        _draw_plot(axes, picture, width, font)
    else:
        _draw_tree(axes, picture, font)


def _cluster_colour(cluster: int | None) -> str:
    """Return a cluster's colour, or grey for no cluster."""
    return NEUTRAL if cluster is None else colour(cluster)


def _paler(cluster: int | None, share: float) -> Any:
    """Return a cluster's colour mixed with white, as RGB. `share` is how much colour is left.

    It is opaque, since a LaTeX page has no transparency.
    """
    return 1 - share * (1 - np.array(to_rgb(_cluster_colour(cluster))))


def _draw_plot(axes: Axes, plot: Plot, width: float, font: float) -> None:
    """Draw a plot's regions, series, labels and axes. `font` is the size of its text."""
    ratio = shape(plot, width)
    limits = _limits(plot, ratio)
    plot = signposted(plot, limits)
    if plot.regions:
        for cluster, ring in _boundaries(plot.regions, limits):
            face, edge = _paler(cluster, 0.11), _paler(None, 0.5)
            axes.add_artist(Polygon(ring, facecolor=face, edgecolor=edge, linewidth=0.6, zorder=0))
    size = float(np.clip(600 * width / max(1, plot.points), 3, font**2 / 2))
    for series in plot.series:
        _draw_series(axes, series, size, font)
    _draw_labels(axes, plot, limits, (72 * width, 72 * width * ratio), font)

    axes.set(xlim=(limits.left, limits.right), ylim=(limits.bottom, limits.top), box_aspect=ratio)
    axes.set_xlabel(printable(plot.x_label), size=font)
    axes.set_ylabel(
        fill(printable(plot.y_label), max(22, round(140 * width * ratio / font))), size=font
    )
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5], integer=plot.counts))
    axes.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5]))
    _label_in_full(axes.xaxis, limits.left, limits.right, most=int(72 * width / (12 * font)))
    _label_in_full(axes.yaxis, limits.bottom, limits.top, most=6)
    if not plot.y_label:  # it measures nothing
        axes.yaxis.set_visible(False)
        axes.spines["left"].set_visible(False)


def _label_in_full(axis: Axis, low: float, high: float, most: int) -> None:
    """Write out the ticks of an axis far from 0, where matplotlib would leave a sum to do."""
    if 0 < FAR * (high - low) < abs(low):
        while len(ticks := round_ticks(low, high, most)) < 2 and most < 10:
            most += 1  # one tick alone gives no scale
        axis.set_ticks(list(ticks), [label.replace("-", "−") for label in ticks.values()])


def _limits(plot: Plot, ratio: float) -> Extent:
    """Return the axis limits for a plot with margins, where `ratio` is height over width."""
    left, right, bottom, top = plot.extent
    across, up = plot.extent.spans
    if plot.to_scale:
        across = max(right - left, (top - bottom) / ratio) or across
        up = across * ratio
    x, y = (left + right) / 2, (bottom + top) / 2
    across, up = across * (0.5 + MARGIN), up * (0.5 + MARGIN * (3 if plot.is_a_line else 1))
    return Extent(x - across, x + across, y - up, y + up)


def _boundaries(regions: NearestRegions, limits: Extent) -> Iterator[tuple[int, Floats]]:
    """Yield each cluster with the corners, n × 2, of a polygon that is nearest to its centre."""
    x, y = np.linspace(*limits[:2], GRID), np.linspace(*limits[2:], GRID)
    distances = regions.distances(*np.meshgrid(x, y))
    nearest, second = np.partition(distances, 1, axis=0)[:2]
    for cluster, own in enumerate(distances):
        lead = np.where(own == nearest, second, nearest) - own
        rings: Any = contour_generator(x, y, lead, fill_type="OuterOffset").filled(0, np.inf)[0]
        for ring in rings:
            (dx, dy) = (np.diff(ring, axis=0) / limits.spans).T
            turns = np.abs(np.diff(np.arctan2(dy, dx))) > 2e-3
            yield cluster, ring[np.concatenate([[True], turns, [True]])]


def _draw_series(axes: Axes, series: Series, size: float, font: float) -> None:
    """Draw one series as its stroke asks. `size` is the area of a point's marker."""
    ink = _cluster_colour(series.cluster)
    mark = "o" if series.cluster is None else marker(series.cluster)
    x, y = series.x, series.y
    match series.stroke:
        case Stroke.POINTS:
            is_many = len(x) > MANY_POINTS
            inks = ink if series.shares is None else blended(series.shares)
            axes.scatter(x, y, size, inks, marker=mark, linewidths=0, zorder=3, rasterized=is_many)
        case Stroke.HOLLOW:
            axes.scatter(x, y, size, "white", marker=mark, edgecolors=ink, lw=size / 40, zorder=3)
        case Stroke.CROSSES:
            axes.scatter(x, y, size, ink, marker="x", lw=0.4 + size / 40, zorder=3)
        case Stroke.LINE:
            axes.plot(x, y, color=ink, linewidth=font / 6)
        case Stroke.TRAIL:
            axes.plot(x, y, "--", color=_paler(series.cluster, 0.75), linewidth=font / 9)
        case Stroke.PATH:
            axes.plot(x, y, "--", color=ink, linewidth=font / 9, marker="x", markersize=font / 2.2)
        case Stroke.BARS:  # as one shape, however many they are
            order = y.argsort()
            half = 0.38 if len(y) <= 30 else 0.5  # of a bar's thickness
            edges = (y[order, None] + [-half, -half, half, half]).ravel()
            axes.fill((x[order, None] * [0, 1, 1, 0]).ravel(), edges, facecolor=ink, linewidth=0)
        case Stroke.CENTRE:
            ring = 1.7 * font**2
            axes.scatter(x, y, ring, "none", marker=mark, edgecolors="black", lw=1.1, zorder=4)


def _draw_labels(
    axes: Axes, plot: Plot, limits: Extent, room: tuple[float, float], font: float
) -> None:
    """Write the names of a plot's points and centres, where they cover as little as possible.

    `room` is the size of the axes, in points.

    A name that would be overprinted is left out. One that moved has a line to its point.
    """
    labeller = Labeller(room)

    def spots(x: Any, y: Any) -> Floats:
        """Convert data coordinates to points from the axes' lower left corner, n × 2."""
        return np.asarray((np.column_stack([x, y]) - limits[::2]) / limits.spans * room)

    def write(
        text: str, spot: tuple[float, float], offset: tuple[float, float], **style: Any
    ) -> None:
        """Write a label at an offset, in points, from a position in the data."""
        style |= {"textcoords": "offset points", "ha": "center", "va": "center_baseline"}
        axes.annotate(text, spot, offset, size=font, zorder=5, **style)

    centres = [series for series in plot.series if series.stroke in LABELLED]
    for series in plot.series:
        if series.stroke == Stroke.CENTRE or (series.stroke in DOTS and plot.points <= MANY_POINTS):
            labeller.keep_clear(spots(series.x, series.y), 0.55 * font)
    has_bars = any(series.stroke == Stroke.BARS for series in plot.series)
    gap, directions = (0.3 * font, RIGHT) if has_bars else (0.9 * font, BELOW)
    for x, y, name in plot.tags:
        text = _shortened(name, round(room[0] / font / 1.9))
        place = labeller.place(
            spots(x, y)[0], (0.62 * font * cell_len(text), font), gap, directions
        )
        if has_bars or place.hidden < 0.3:
            needs_line = place.rank > 0 and (len(text) > 3 or place.rank > 3)
            line = {
                "arrowstyle": "-",
                "linewidth": 0.4,
                "color": NEUTRAL,
                "shrinkA": 0,
                "shrinkB": 3,
            }
            write(text, (x, y), place.offset, arrowprops=line if needs_line else None)
    for centre in centres:
        size = 0.62 * font * (cell_len(centre.label) + 0.7), 1.3 * font
        place = labeller.place(spots(centre.x, centre.y)[0], size, 0.95 * font, ABOVE)
        box = {
            "boxstyle": "round,pad=0.18",
            "facecolor": _cluster_colour(centre.cluster),
            "linewidth": 0,
        }
        spot = centre.x[0], centre.y[0]
        write(printable(centre.label), spot, place.offset, color="white", weight="bold", bbox=box)


def _shortened(name: str, most: int) -> str:
    """Return a printable name, cut to `most` characters with an ellipsis if it is longer."""
    return printable(name if len(name) <= most else f"{name[: most - 1].rstrip()}…")


def _draw_tree(axes: Axes, tree: Dendrogram, font: float) -> None:
    """Draw a dendrogram with its leaves down the left, and a dotted line at any cut."""
    places = [(tree.bottom, float(row)) for row in range(len(tree.leaves))]
    for join in tree.joins:
        (x0, y0), (x1, y1) = places[join.upper], places[join.lower]
        axes.plot(
            [x0, join.height, join.height, x1],
            [y0, y0, y1, y1],
            color=_cluster_colour(join.cluster),
        )
        places.append((join.height, (y0 + y1) / 2))
        if len(tree.leaves) <= 12:
            height_label = axes.annotate(
                join.text, places[-1], (2, 2), textcoords="offset points", size=font - 1
            )
            if tree.cuts:  # a cut's line passes behind the label, and the branches in front
                backing = {"facecolor": axes.get_facecolor(), "edgecolor": "none", "pad": 1}
                height_label.set(bbox=backing, zorder=1.5)
    for height in tree.cuts:
        axes.axvline(height, color=NEUTRAL, linestyle=":", zorder=1)
    names = [_shortened(leaf.label, 45 if font > 8 else 18) for leaf in tree.leaves]
    axes.set_yticks(range(len(names)), names, parse_math=False)
    for label, leaf in zip(axes.get_yticklabels(), tree.leaves, strict=True):
        label.set_color(_cluster_colour(leaf.cluster))
    keys = {0: "", 1: " (the dotted line is the cut)"}
    axes.set_xlabel(
        tree.axis + keys.get(len(tree.cuts), " (the dotted lines are the cuts)"), size=font
    )
    end = tree.bottom + (1.18 * (tree.top - tree.bottom) or 1)
    axes.set(xlim=(tree.bottom, end), ylim=(len(tree.leaves) - 0.5, -0.5))
