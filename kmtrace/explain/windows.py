"""Fitting a plot's axes to its points, when a model that is drawn with them may be far larger.

The axes grow to take in what is near the points. What is far away has no say in them, and its
label tells the reader that it is not shown.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.explain.pictures import DOTS, Extent, Plot, Series, Stroke, bounding_box

# How far beyond the points is still near, as a share of their range. However the points are
# weighted, their mean ± 2 standard deviations lies within (√5 − 1) / 2 ≈ 0.618 of it.
NEAR = 0.62
_ARROWS = ("↙↓↘", "← →", "↖↑↗")  # from below to above, and from left to right

Interval = tuple[float, float]


def line_window(points: Floats, centres: Floats, widths: Floats) -> Interval:
    """Return the interval that shows points on a line, and each centre ± its width that is near."""
    low, high = float(points.min()), float(points.max())
    if low == high:  # one spot gives no scale, so the narrowest curve does
        half = float(widths.min()) or 1.0
        low, high = low - half, high + half
    reach = NEAR * (high - low)
    wanted = np.concatenate([centres, centres - widths, centres + widths])
    near = wanted[(low - reach <= wanted) & (wanted <= high + reach)].tolist()
    return min([low, *near]), max([high, *near])


def curve_range(window: Interval) -> Interval:
    """Return where to work out a curve, so that it fills the axes if other steps widen them."""
    low, high = window
    return low - (high - low), high + (high - low)


def fitted_to_interval(plot: Plot, window: Interval) -> Plot:
    """Return a plot of curves whose axes show this interval, and the curves' heights in it."""
    low, high = window
    top = max(float(s.y[(low <= s.x) & (s.x <= high)].max(initial=0)) for s in plot.series)
    # A peak beyond the interval may be higher, but its signpost should point only sideways.
    series = (
        replace(s, y=s.y.clip(0, top)) if s.stroke == Stroke.CENTRE else s for s in plot.series
    )
    return replace(plot, series=tuple(series), window=Extent(low, high, 0.0, top))


def fitted_to_points(plot: Plot) -> Plot:
    """Return a plot of a plane whose axes show its points, and each outline or centre near them."""
    window = bounding_box([series for series in plot.series if series.stroke in DOTS])
    across, up = window.right - window.left, window.top - window.bottom
    if not (across or up):  # one spot gives no scale to fit
        return plot
    if plot.to_scale or not (across and up):
        across = up = max(across, up)
    near = Extent(*(window + NEAR * np.array([-across, across, -up, up])).tolist())
    for series in plot.series:
        if (box := bounding_box([series])) | near == near:
            window |= box
    return replace(plot, window=window)


def signposted(plot: Plot, limits: Extent) -> Plot:
    """Return a plot as it is drawn within these limits, with labels for what they leave out."""
    return replace(plot, series=tuple(_signposted(plot, limits))) if plot.window else plot


def _signposted(plot: Plot, limits: Extent) -> Iterator[Series]:
    """Yield a plot's series, with a signpost at the edge in place of each centre beyond it."""
    outlines = [series for series in plot.series if series.stroke == Stroke.LINE]
    unseen = {series.cluster for series in outlines if _sides(series, limits).any(axis=0).all()}
    for series in plot.series:
        if series.stroke != Stroke.CENTRE:
            yield series
        elif (sides := _sides(series, limits)[:, 0]).any():
            inset = 0.2 * limits.spans[1]  # which keeps it clear of points along the bottom
            x = series.x.clip(limits.left, limits.right)
            y = series.y.clip(limits.bottom + inset, limits.top - inset)
            label = f"{series.label} (off the plot {_ARROWS[sides[1] + 1][sides[0] + 1]})"
            yield Series(Stroke.SIGNPOST, x, y, series.cluster, label)
        elif series.cluster in unseen:
            yield replace(series, label=f"{series.label} (wider than the plot)")
        else:
            yield series


def _sides(series: Series, limits: Extent) -> Ints:
    """Return, for each x and y of a series, −1, 0 or 1: below, within or above the limits."""
    spots = np.array([series.x, series.y])
    low, high = np.array([limits[::2]]).T, np.array([limits[1::2]]).T
    return np.asarray((spots > high).astype(int) - (spots < low))
