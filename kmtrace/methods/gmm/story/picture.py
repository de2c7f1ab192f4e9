"""Plots of a Gaussian mixture: density curves in one dimension, and ellipses in more."""

from collections.abc import Iterator

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.explain.pictures import CIRCLE, Plot, Series, Stroke
from kmtrace.explain.projection import Projection
from kmtrace.methods.gmm.mixture import Mixture
from kmtrace.methods.gmm.story.board import GmmBoard

REACH = 3  # standard deviations from its mean, where a curve is down to a hundredth of its peak


def mixture_picture(board: GmmBoard, view: Projection) -> Plot:
    """Return the plot of one EM step: the points, and a curve or ellipses for each component."""
    mixture, points = board.step.mixture, list(view.point_series(board.labels))
    x_label = view.labels[0]
    if mixture is None:
        return view.plot("The points", points)
    if board.on_a_line:
        series = (*_curves(mixture, board, view.x), *points)
        return Plot(
            "Weighted densities, and their sum (dashed)", x_label, "density", series, view.tags()
        )
    drawn = list(_ellipses(mixture, board, view))
    outlines = [s for s in drawn if s.stroke != Stroke.CENTRE]
    series = (*outlines, *points, *(s for s in drawn if s.stroke == Stroke.CENTRE))
    return view.plot("Components at 1 and 2 standard deviations", series)


def _curves(mixture: Mixture, board: GmmBoard, xs: Floats) -> Iterator[Series]:
    """Yield the curve of each component's weighted density in one dimension, and their sum."""
    means, deviations = mixture.means[:, 0], np.sqrt(mixture.covariances[:, 0, 0])
    margin = 0.25 * np.ptp(xs) or 1.0
    low, high = xs.min() - margin, xs.max() + margin
    # A narrow component needs its own samples. One too narrow to see is drawn as a spike.
    wide_enough = [j for j in board.components if deviations[j] > (high - low) * 1e-4]
    grids = [means[j] + deviations[j] * np.linspace(-4, 4, 81) for j in wide_enough]
    # Every curve is drawn whole, however far from the points it lies.
    low = min([low, *(means[j] - REACH * deviations[j] for j in wide_enough)])
    high = max([high, *(means[j] + REACH * deviations[j] for j in wide_enough)])
    grid = np.unique(np.concatenate([np.linspace(low, high, 200), *grids]).clip(low, high))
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
