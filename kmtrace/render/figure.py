"""Turning pictures into a matplotlib figure, and a figure into PNG, SVG, PDF or GIF bytes."""

import textwrap
import warnings
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from math import ceil
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from kmtrace.explain.pictures import Picture, Plot
from kmtrace.explain.scenes import Scene
from kmtrace.render.drawing import draw, shape
from kmtrace.words import printable

# Widths, in inches.
WHOLE, PANEL = 7.5, 3.8
MARGIN = 0.6  # the room that an axis takes for its numbers and its name
UNTITLED_SLACK = 0.2  # the height that is taken off a figure with no title
MOST_SHAPES = 400  # points in a frame of a replay; more take less room as pixels
MILLISECONDS, LAST_MILLISECONDS = 1200, 3000  # how long a frame of a GIF is shown
GIF_DPI = 110

_STYLE: Any = {
    "text.parse_math": False,  # a name with dollar signs is just a name
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "kmtrace",
}


class NotebookFigure(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        return figure_bytes(self, "png", dpi=100)


@contextmanager
def our_style() -> Iterator[None]:
    """Apply kmtrace's matplotlib settings for as long as a figure is being made or saved."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        yield


def figure_of(picture: Picture, width: float) -> Figure:
    """Return a matplotlib figure of one picture, `width` inches wide."""
    return _grid([picture], [picture.title], 1, width)


def figure_of_scenes(scenes: Sequence[Scene]) -> Figure:
    """Return one matplotlib figure with the pictures of all these scenes in a grid.

    A title that all the pictures share is written once, above them.
    """
    pictures = [picture for scene in scenes for picture in scene.pictures]
    if len(scenes) == 1:
        titles = [picture.title for picture in pictures]
        return _grid(pictures, titles, len(pictures), _width_in(scenes[0]), scenes[0].heading)
    shared = pictures[0].title if len({picture.title for picture in pictures}) == 1 else ""
    titles = [
        scene.heading if shared else f"{scene.heading}\n{picture.title}"
        for scene in scenes
        for picture in scene.pictures
    ]
    is_paired = len(pictures) > len(scenes)
    if len(pictures) in (2, 4):
        columns = 2
    elif is_paired or len(pictures) > 9:
        columns = 4
    else:
        columns = 3
    return _grid(pictures, titles, columns, PANEL, shared)


def _width_in(scene: Scene) -> float:
    """Return the width of each of a scene's pictures in a figure of that scene alone."""
    return WHOLE if len(scene.pictures) == 1 else 1.3 * PANEL


@our_style()
def _grid(
    pictures: Sequence[Picture],
    titles: Sequence[str],
    columns: int,
    width: float,
    heading: str = "",
) -> Figure:
    """Return a figure with the pictures in a grid, each `width` inches wide under its title."""
    inner = width - MARGIN
    rows = ceil(len(pictures) / columns)
    font = 11 if width > 5 else 8.5 if width > 2.5 else 7.5
    titles = [_wrapped(title, round(max(inner, 2) * 135 / font)) for title in titles]
    lines = max(len(title.splitlines()) for title in titles)
    height = (
        (inner + 0.3) * max(shape(picture, inner) for picture in pictures)
        + MARGIN
        + lines * font / 55
    )
    size = columns * width, rows * height + (0.35 if heading else 0)
    figure = NotebookFigure(figsize=size, layout="constrained")
    if heading:
        _set_heading(figure, heading)
    for place, (picture, title) in enumerate(zip(pictures, titles, strict=True), 1):
        axes = figure.add_subplot(rows, columns, place)
        axes.set_title(title, size=font)
        draw(axes, picture, inner)
    return figure


def _set_heading(figure: Figure, heading: str) -> None:
    """Write a heading above all of a figure's pictures, or change the one that it has."""
    if figure.texts:
        figure.texts[0].set_text(printable(heading))  # which stays where the layout put it
    else:
        figure.suptitle(printable(heading), size=12, weight="bold")


def _wrapped(title: str, letters: int) -> str:
    """Wrap each line of a title to at most this many letters."""
    return "\n".join(textwrap.fill(printable(line), letters) for line in title.split("\n"))


@our_style()
def figure_bytes(figure: Figure, file_format: str, dpi: int = 150) -> bytes:
    """Return the contents of an image file of a figure, in a format such as png or svg."""
    content = BytesIO()
    undated = {"Date": None} if file_format == "svg" else None  # the same run, the same bytes
    figure.savefig(content, format=file_format, dpi=dpi, metadata=undated)
    return content.getvalue()


class FrameDrawer:
    """A drawer of untitled SVG images that are seen one after another, as in a replay.

    Pictures that have the same axes are drawn in turn on one figure. The axes then hold still from
    step to step, and are set up only once, which is most of the work of drawing.
    """

    def __init__(self) -> None:
        self._figures: dict[Hashable, Figure] = {}

    @our_style()
    def svg(self, picture: Picture, width: float) -> tuple[bytes, float]:
        """Draw a picture `width` inches wide, and return the image and its height in inches."""
        key = width, _axes_key(picture)
        if figure := self._figures.get(key):
            _redraw(figure, [picture], width)
        else:
            figure = self._figures[key] = _grid([picture], [""], 1, width)
            figure.set_figheight(figure.get_figheight() - UNTITLED_SLACK)
        if isinstance(picture, Plot) and picture.points > MOST_SHAPES:
            for dots in figure.axes[0].collections:
                dots.set_rasterized(True)
        return figure_bytes(figure, "svg", dpi=200), figure.get_figheight()


def _redraw(figure: Figure, pictures: Sequence[Picture], width: float) -> None:
    """Replace what a figure's axes show by pictures with the same axes, and keep its layout."""
    figure.set_layout_engine(None)
    for axes, picture in zip(figure.axes, pictures, strict=True):
        for artist in (*axes.lines, *axes.collections, *axes.patches, *axes.texts):
            artist.remove()
        draw(axes, picture, width - MARGIN)


def _axes_key(picture: Picture) -> Hashable:
    """Return all that decides a picture's axes: their range, shape and labels."""
    if isinstance(picture, Plot):
        kind = picture.counts, picture.to_scale, picture.is_a_line
        return picture.x_label, picture.y_label, picture.extent, kind
    leaves = tuple(sorted(leaf.label for leaf in picture.leaves))
    return picture.axis, picture.bottom, picture.top, leaves


@our_style()
def gif_bytes(scenes: Sequence[Scene]) -> bytes:
    """Return the contents of a looping GIF that has one frame for each scene."""
    frames = list(_frames(scenes))
    content = BytesIO()
    durations = [MILLISECONDS] * (len(frames) - 1) + [LAST_MILLISECONDS]
    frames[0].save(
        content, "gif", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )
    return content.getvalue()


def _frames(scenes: Sequence[Scene]) -> Iterator[Image.Image]:
    """Yield an image of each scene in 256 colours, all of one size.

    As in a replay, scenes that have the same axes and titles are drawn in turn on one figure.
    """
    keys = [tuple((x.title, _axes_key(x)) for x in scene.pictures) for scene in scenes]
    figures = {key: figure_of_scenes([scenes[keys.index(key)]]) for key in dict.fromkeys(keys)}
    width, height = np.max([figure.get_size_inches() for figure in figures.values()], axis=0)
    for index, (scene, key) in enumerate(zip(scenes, keys, strict=True)):
        figure = figures[key]
        if index == keys.index(key):
            figure.set(size_inches=(width, height), dpi=GIF_DPI)
            FigureCanvasAgg(figure)
        else:
            _redraw(figure, scene.pictures, _width_in(scene))
            _set_heading(figure, scene.heading)
        figure.canvas.draw()
        pixels = np.asarray(figure.canvas.buffer_rgba())  # type: ignore[attr-defined]
        yield _in_256_colours(Image.fromarray(pixels).convert("RGB"))


def _in_256_colours(image: Image.Image) -> Image.Image:
    """Return an image with a palette, as a GIF needs."""
    reduced = image.quantize(method=Image.Quantize.FASTOCTREE)
    colours = np.reshape(reduced.getpalette() or [], (-1, 3))
    colours[np.asarray(reduced)[0, 0]] = 255  # or the paper would be a mean of the nearly white
    reduced.putpalette(colours.ravel().tolist())
    return reduced
