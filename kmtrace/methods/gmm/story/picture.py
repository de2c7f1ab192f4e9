"""Plots of a Gaussian mixture: density curves in one dimension, and ellipses in more."""

from collections.abc import Iterator

import numpy as np

from kmtrace.explain.pictures import CIRCLE, Plot, Series, Stroke
from kmtrace.explain.projection import Projection
from kmtrace.explain.windows import (
    Interval,
    curve_range,
    fitted_to_interval,
    fitted_to_points,
    line_window,
)
from kmtrace.methods.gmm.mixture import Mixture
from kmtrace.methods.gmm.story.board import GmmBoard

WIDE = 2  # standard deviations: how much of a component the axes try to show


def mixture_picture(board: GmmBoard, view: Projection) -> Plot:
    """Return the plot of one EM step: the points, and a curve or ellipses for each component."""
    if board.shares is None:
        points = list(view.point_series(None))
    else:
        points = list(view.blended_series(board.labels, board.shares.astype(float)))
    mixture = board.step.mixture
    if mixture is None:
        return view.plot("The points", points)
    if board.on_a_line:
        means, deviations = mixture.means[:, 0], np.sqrt(mixture.covariances[:, 0, 0])
        shown = [j for j in board.components if j not in mixture.empty]
        window = line_window(view.x, means[shown], WIDE * deviations[shown])
        series = (*_curves(mixture, board, window), *points)
        title = "Weighted densities, and their sum (dashed)"
        plot = Plot(title, view.labels[0], "density", series, view.tags())
        return fitted_to_interval(plot, window)
    drawn = list(_ellipses(mixture, board, view))
    outlines = [s for s in drawn if s.stroke != Stroke.CENTRE]
    series = (*outlines, *points, *(s for s in drawn if s.stroke == Stroke.CENTRE))
    return fitted_to_points(view.plot("Components at 1 and 2 standard deviations", series))


def _curves(mixture: Mixture, board: GmmBoard, window: Interval) -> Iterator[Series]:
    """Yield each component's weighted density in and around the window, and their sum."""
    low, high = curve_range(window)
    means, deviations = mixture.means[:, 0], np.sqrt(mixture.covariances[:, 0, 0])
    # A narrow component needs its own samples. One too narrow to see is drawn as a spike.
    wide_enough = [j for j in board.components if deviations[j] > np.ptp(window) * 1e-4]
    grids = [means[j] + deviations[j] * np.linspace(-4, 4, 81) for j in wide_enough]
    grid = np.unique(np.concatenate([np.linspace(low, high, 400), *grids]).clip(low, high))
    curves = {
        j: mixture.weights[j]
        / (deviations[j] * np.sqrt(2 * np.pi))
        * np.exp(-(((grid - means[j]) / deviations[j]) ** 2) / 2)
        for j in wide_enough
    }
    total = sum(curves.values(), np.zeros(len(grid)))
    if len(curves) > 1:
        yield Series(Stroke.TRAIL, grid, total)
    for j in board.components:
        if j not in mixture.empty:
            x, y = (
                (grid, curves[j])
                if j in curves
                else (means[[j, j]], np.array([0, 1.3 * total.max() or 1]))
            )
            yield Series(Stroke.LINE, x, y, j)
            label = board.name(j) if j in curves else f"{board.name(j)} (a spike)"
            yield Series(Stroke.CENTRE, means[[j]], y[[y.argmax()]], j, label)


def _ellipses(mixture: Mixture, board: GmmBoard, view: Projection) -> Iterator[Series]:
    """Yield each component's centre, and its ellipses at 1 and 2 standard deviations."""
    for j in board.components:
        if j not in mixture.empty:
            centre = view.place(mixture.means[[j]])
            variances, axes = np.linalg.eigh(view.axes @ mixture.covariances[j] @ view.axes.T)
            ring = (axes * np.sqrt(variances.clip(0))) @ CIRCLE
            for stroke, (x, y) in ((Stroke.TRAIL, centre + 2 * ring), (Stroke.LINE, centre + ring)):
                yield Series(stroke, x, y, j)
            yield Series(Stroke.CENTRE, centre[0], centre[1], j, board.name(j))
