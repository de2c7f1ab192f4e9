"""EM's pictures: responsibilities as blended colours, and axes that fit the data."""

import numpy as np
import pytest

import kmtrace
from kmtrace.explain.pictures import Stroke, bounding_box
from kmtrace.methods.registry import story_of
from kmtrace.render.text_plot import plot_lines

SQUARE = [[0, 0], [10, 0], [0, 10], [10, 10], [4, 5]]
BLUE, ORANGE = np.array([0x2F, 0x86, 0xD6]), np.array([0xD9, 0x73, 0x0D])


def colours(axes):
    """Return the colour of each point that is drawn, from 0 to 255, by its x."""
    dots = [each for each in axes.collections if each.get_zorder() == 3]
    pairs = (zip(x.get_offsets(), x.get_facecolors(), strict=True) for x in dots)
    return {spot[0]: 255 * colour[:3] for pair in pairs for spot, colour in pair}


def labels(axes):
    return [text.get_text() for text in axes.texts if text.get_text().startswith("c")]


def test_a_point_has_the_components_colours_weighted_by_its_responsibilities():
    trace = kmtrace.trace_gmm([1, 10, 20], responsibilities=[[1, 0], [0.4, 0.6], [0, 1]])
    drawn = colours(kmtrace.plot(trace, 1).axes[0])
    for x, expected in {1: BLUE, 10: 0.4 * BLUE + 0.6 * ORANGE, 20: ORANGE}.items():
        assert drawn[x] == pytest.approx(expected, abs=0.51)
    lines = plot_lines(story_of(trace).picture(0), 60, 12)
    assert "#957b5d" in {str(span.style) for line in lines for span in line.spans}


def test_a_row_of_tosses_is_blended_too():
    trace = kmtrace.trace_coins([1, 0], biases=[0.2, 0.6], max_iter=1)
    expected = (0.2 * BLUE + 0.6 * ORANGE) / 0.8
    assert colours(kmtrace.plot(trace, 1).axes[0])[1] == pytest.approx(expected, abs=0.51)


@pytest.mark.parametrize("stretch", [1, 1000])
def test_a_huge_or_far_component_does_not_squeeze_the_points(stretch):
    points = np.array(SQUARE) * [1, stretch]
    means = [[5, 5 * stretch], [-900, 5 * stretch]]
    trace = kmtrace.trace_gmm(points, means=means, variances=[1e12, 1e12], max_iter=1)
    picture = story_of(trace).picture(0)
    assert picture.extent == (0, 10, 0, 10 * stretch)
    expected = ["c0 (wider than the plot)", "c1 (off the plot ←)"]
    assert labels(kmtrace.plot(trace, 0).axes[0]) == expected
    assert expected[1] in "".join(line.plain for line in plot_lines(picture, 90, 20))


@pytest.mark.parametrize("seed", range(5))
def test_an_ellipse_that_was_fitted_to_the_points_is_whole(seed):
    shares = np.random.default_rng(seed).dirichlet([0.5, 0.5], len(SQUARE))
    picture = story_of(kmtrace.trace_gmm(SQUARE, responsibilities=shares, max_iter=1)).picture(1)
    assert sum(series.stroke == Stroke.TRAIL for series in picture.series) == 2
    assert picture.extent == bounding_box(picture.series)


def test_on_a_line_the_axis_takes_in_only_what_is_near():
    trace = kmtrace.trace_gmm([0, 4, 10], means=[1, 500], variances=[4, 1e4], max_iter=1)
    peak = 0.5 / np.sqrt(2 * np.pi * 4)
    assert story_of(trace).picture(0).extent == pytest.approx((1 - 2 * 2, 10, 0, peak))
    assert labels(kmtrace.plot(trace, 0).axes[0]) == ["c0", "c1 (off the plot →)"]


def test_many_tosses_are_shown_near_the_rows():
    trace = kmtrace.trace_coins([450, 500, 550], tosses=1000, biases=[0.5, 0.9], max_iter=1)
    assert story_of(trace).picture(0).extent[:2] == (450, 550)
    assert labels(kmtrace.plot(trace, 0).axes[0]) == ["c0", "c1 (off the plot →)"]


def test_points_on_one_spot_are_still_drawn():
    for points, means in ([3, 3], [2, 5]), ([[3, 3], [3, 3]], [[2, 2], [5, 5]]):
        trace = kmtrace.trace_gmm(points, means=means, variances=[1, 1], max_iter=1)
        low, high = kmtrace.plot(trace, 0).axes[0].get_xlim()
        assert low < 2 < 3 < high < 20


def test_a_later_peak_does_not_flatten_the_steps_that_share_its_axes():
    trace = kmtrace.trace_gmm([0, 0.01, 6, 10], means=[0, 8], variances=[1, 4], max_iter=5)
    first, last = kmtrace.plot(trace, [0, len(trace) - 1]).axes
    assert first.get_xlim() == last.get_xlim()
    assert first.get_ylim()[1] < 0.3  # its peak is 0.5 / √(2π) ≈ 0.2
    assert last.get_ylim()[1] > 30
