"""Figures, panels and films."""

from itertools import pairwise

import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image
from scipy.spatial.distance import cdist

import kmtrace
from kmtrace.coursework import bundled_exercises
from kmtrace.explain.pictures import Stroke
from kmtrace.methods.registry import story_of
from kmtrace.render.figure import figure_bytes
from kmtrace.render.page.html import html_page
from kmtrace.render.page.latex import latex_page
from kmtrace.render.palette import colour
from kmtrace.render.text_plot import plot_lines

EIGHT = np.array([[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]])
TYPED = "A(2,10) B(2,5) C(8,4) D(5,8) E(7,5) F(6,4) G(1,2) H(4,9)"


def owners(axes, spots):
    """For each spot, the regions that are painted over it."""
    return np.array([patch.get_path().contains_points(spots) for patch in axes.patches]).T


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("run", [kmtrace.trace_kmeans, kmtrace.trace_pam])
def test_the_boundaries_are_those_of_the_runs_metric(run, metric):
    (axes,) = kmtrace.plot(run(EIGHT, start=[0, 2, 6], metric=metric), 1).axes
    spots = np.random.default_rng(0).uniform((1, 2), (8, 10), (2000, 2))
    distances = cdist(spots, EIGHT[[0, 2, 6]], metric.replace("manhattan", "cityblock"))
    nearest, second = np.sort(distances).T[:2]
    is_clear = second - nearest > (1e-3 if metric == "cosine" else 0.1)
    assert is_clear.mean() > 0.7
    assert (owners(axes, spots) == np.eye(3)[distances.argmin(axis=1)])[is_clear].all()


def test_a_whole_corner_that_is_tied_goes_to_the_smaller_id():
    trace = kmtrace.trace_kmeans([[0, 0], [2, 2], [-3, 5]], start=[0, 1], metric="manhattan")
    assert trace[1].ties == ((2, (0, 1)),)
    assert owners(kmtrace.plot(trace, 1).axes[0], [[-3, 5], [-1, 4]]).tolist() == [[1, 0]] * 2


def test_on_a_line_a_boundary_lies_midway():
    trace = kmtrace.trace_kmeans([0, 1, 10, 13], [0, 11])
    assert owners(kmtrace.plot(trace, 1).axes[0], [[5.4, 0], [5.6, 0]]).tolist() == [[1, 0], [0, 1]]
    top = plot_lines(story_of(trace).picture(1), 57, 10)[1].plain
    assert [i for i, x in enumerate(top) if x in "⡇⢸"] == [1 + int(56 * (5.5 + 0.52) / 14.04)]


def test_a_projection_shows_no_boundary():
    points = np.column_stack([EIGHT, EIGHT[::-1]])
    assert not kmtrace.plot(kmtrace.trace_kmeans(points, k=2), 1).axes[0].patches


def test_panels_share_their_axes():
    trace = kmtrace.trace_gmm([1, 2, 5, 8, 9], means=[2, 4], variances=[4, 4], max_iter=3)
    figure = kmtrace.plot(trace, range(1, 7, 2))
    assert [axes.get_title()[:6] for axes in figure.axes] == ["Step 1", "Step 3", "Step 5"]
    assert len({(axes.get_xlim(), axes.get_ylim()) for axes in figure.axes}) == 1
    assert kmtrace.plot(trace, 3).axes[0].get_ylim() != figure.axes[0].get_ylim()


def test_the_step_counts_as_in_the_trace():
    trace = kmtrace.trace_kmeans(EIGHT, start=[0, 3, 6])
    assert kmtrace.plot(trace, -1).get_suptitle() == "Step 8 · iteration 4: update"
    assert kmtrace.plot(trace)._repr_png_().startswith(b"\x89PNG")
    for step in (9, -10, 1.5, "last"):
        with pytest.raises(kmtrace.InputError, match="step"):
            kmtrace.plot(trace, step)
    with pytest.raises(kmtrace.InputError, match="whole trace"):
        kmtrace.plot(trace[1])


def test_a_name_stays_text_in_a_figure_that_the_user_saves(tmp_path):
    trace = kmtrace.trace_hierarchy([0, 1, 5], names=["$a^$", r"$\x$", "c"])
    kmtrace.plot(trace, 2).savefig(tmp_path / "tree.png")
    assert b"$a^$" in figure_bytes(kmtrace.plot(trace), "svg")


@pytest.mark.parametrize("linkage", ["single", "complete", "ward"])
@pytest.mark.parametrize("cut", [None, 3])
def test_a_cluster_keeps_its_colour_to_the_dendrogram(linkage, cut):
    trace = kmtrace.trace_hierarchy(EIGHT, linkage, cut=cut, names="ABCDEFGH")
    story = story_of(trace)
    steps = [{g.members: g.cluster for g in story.groups(i).groups} for i in range(8)]
    for before, after in pairwise(steps):
        assert len(set(before.values())) == len(before)
        for members, shade in after.items():
            sides = [side for side in before if set(side) <= set(members)]
            assert before[max(sides, key=len)] == shade
    in_the_cut = steps[8 - story.cut]
    assert {g.members: g.cluster for g in story.outcome().blocks[-1].groups} == in_the_cut
    leaves = kmtrace.plot(trace).axes[0].get_yticklabels()
    painted = {leaf.get_text(): to_hex(leaf.get_color()) for leaf in leaves}
    assert painted == {name: colour(j) for names, j in in_the_cut.items() for name in names}


def test_the_objective_stops_at_its_step():
    story = story_of(kmtrace.trace_kmeans(EIGHT, start=[0, 3, 6]))
    assert story.objective(1) is None
    plot = story.objective(5)
    assert {y for series in plot.series for y in series.y} == {37, 23.25}
    assert plot.extent[2:] == (23.25, 37)


def test_silhouettes_are_bars():
    story = story_of(kmtrace.trace_score([0, 2, 7, 9], "aabb"))
    bars = [series.x for series in story.picture(1).series if series.stroke == Stroke.BARS]
    assert np.concatenate(bars) == pytest.approx([3 / 4, 2 / 3, 2 / 3, 3 / 4])


def test_a_film_has_a_frame_for_each_step(cli, tmp_path):
    def frames(*arguments):
        cli(*arguments, "--plot", tmp_path / "run.gif")
        return Image.open(tmp_path / "run.gif").n_frames

    assert frames("kmeans", "[0 1 10 13]", "--centroids", "[0 11]") == 5
    assert frames("kmeans", TYPED, "--start", "A,D,G", "--steps", "1,3") == 2
    assert frames("hierarchy", "[0 2 7]") == 3 + 1  # and the cut


def test_a_films_frame_keeps_nothing_of_the_one_before(cli, tmp_path):
    def last_frame(steps):
        cli("kmeans", TYPED, "--start", "A,D,G", "--steps", steps, "--plot", tmp_path / "run.gif")
        with Image.open(tmp_path / "run.gif") as film:
            film.seek(1)
            return film.convert("RGB")

    frame = last_frame("1,4")
    assert frame.tobytes() == last_frame("3,4").tobytes()
    assert frame.getpixel((0, 0)) == (255, 255, 255)


def test_steps_become_panels_and_parts_too(cli, tmp_path):
    plot = tmp_path / "run.svg"
    cli("kmeans", TYPED, "--start", "A D G", "--steps", "1,4", "--plot", plot)
    assert [f"Step {i} " in plot.read_text() for i in range(5)] == [0, 1, 0, 0, 1]
    cli("solve", "bad-start", "--plot", plot)
    assert all(title in plot.read_text() for title in ("on the left", "One on each side"))
    assert "no picture" in cli("solve", "hw1-warmup", "--plot", plot, status=2).stderr
    assert "solution" in cli("solve", "hw4-em", "--questions", "--plot", plot, status=2).stderr


def test_too_many_steps_are_thinned_out(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("kmtrace.explain.scenes.MOST_PANELS", 3)
    plot = tmp_path / "run.svg"
    said = cli("kmeans", TYPED, "--start", "A D G", "--steps", "all", "--plot", plot).stderr
    assert "3 of those 9 steps" in said
    assert [i for i in range(9) if f"Step {i} " in plot.read_text()] == [0, 4, 8]


@pytest.mark.parametrize("name", sorted(set(bundled_exercises()) - {"hw1-warmup", "hw4-countries"}))
def test_each_exercise_draws(cli, tmp_path, name):
    cli("solve", name, "--steps", "1", "--plot", tmp_path / "run.svg")
    assert "Step 1 · " in (tmp_path / "run.svg").read_text()


@pytest.mark.parametrize(
    ("page", "sign"), [(html_page, '<div class="beside">'), (latex_page, r"\beside{")]
)
def test_a_page_has_a_picture_beside_each_step_of_a_flat_problem(page, sign):
    def pictures(points):
        story = story_of(kmtrace.trace_kmeans(points, k=2, init="first", max_iter=1))
        return page(story.document()).count(sign)

    assert pictures(EIGHT) == 3
    assert pictures(np.column_stack([EIGHT, EIGHT])) == 1  # just the result


def test_a_round_gaussian_is_drawn_round_unless_the_columns_are_unlike():
    def stretch(points):
        trace = kmtrace.trace_gmm(points, k=1, covariance="spherical", max_iter=1)
        (axes,) = kmtrace.plot(trace).axes
        return np.ptp(axes.get_ylim()) / np.ptp(axes.get_xlim()) / axes.get_box_aspect()

    assert stretch(EIGHT * [4, 1]) == pytest.approx(1)
    assert stretch(EIGHT * [1000, 1]) != pytest.approx(1)


def test_dbscan_tells_core_border_and_noise_apart():
    story = story_of(kmtrace.trace_dbscan([0, 1, 2, 9], eps=1, min_points=3))
    assert {series.stroke: series.x.tolist() for series in story.final_picture().series} == {
        Stroke.POINTS: [1],
        Stroke.HOLLOW: [0, 2],
        Stroke.CROSSES: [9],
    }


def test_a_cut_line_passes_behind_a_height():
    (axes,) = kmtrace.plot(kmtrace.trace_hierarchy([5, 7, 9.3], cut=2)).axes
    (cut,) = (line for line in axes.lines if line.get_linestyle() == ":")
    label = next(text for text in axes.texts if text.get_text() == "2")
    assert label.get_bbox_patch().get_facecolor() == axes.get_facecolor()
    assert label.get_zorder() > cut.get_zorder()
