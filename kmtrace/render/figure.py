"""Turning pictures into a matplotlib figure, and a figure into PNG, SVG, PDF or GIF bytes."""

import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from math import ceil
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from PIL import Image

from kmtrace.explain.pictures import Picture
from kmtrace.explain.scenes import Scene
from kmtrace.render.drawing import draw, shape
from kmtrace.words import printable

# Widths, in inches.
WHOLE, PANEL, BESIDE_TEXT = 7.5, 3.8, 2.9
MARGIN = 0.6  # that an axis takes for its numbers and its name
MILLISECONDS, LAST_MILLISECONDS = 1200, 3000  # that a frame stays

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
        width = WHOLE if len(pictures) == 1 else 1.3 * PANEL
        titles = [picture.title for picture in pictures]
        return _grid(pictures, titles, len(pictures), width, scenes[0].heading)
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
    font = 11 if width > 5 else 8.5
    titles = [_wrapped(title, round(inner * 135 / font)) for title in titles]
    lines = max(title.count("\n") + 1 for title in titles)
    height = (
        (inner + 0.3) * max(shape(picture, inner) for picture in pictures)
        + MARGIN
        + lines * font / 55
    )
    size = columns * width, rows * height + (0.35 if heading else 0)
    figure = NotebookFigure(figsize=size, layout="constrained")
    if heading:
        figure.suptitle(printable(heading), size=12, weight="bold")
    for place, (picture, title) in enumerate(zip(pictures, titles, strict=True), 1):
        axes = figure.add_subplot(rows, columns, place)
        axes.set_title(title, size=font)
        draw(axes, picture, inner)
    return figure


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


def gif_bytes(scenes: Sequence[Scene]) -> bytes:
    """Return the contents of a looping GIF that has one frame for each scene."""
    figures = [figure_of_scenes([scene]) for scene in scenes]
    sizes = [figure.get_size_inches() for figure in figures]
    frames = []
    for figure in figures:
        figure.set_size_inches(*map(max, zip(*sizes, strict=True)))
        frames.append(Image.open(BytesIO(figure_bytes(figure, "png", dpi=110))).convert("RGB"))
    content = BytesIO()
    durations = [MILLISECONDS] * (len(frames) - 1) + [LAST_MILLISECONDS]
    frames[0].save(
        content, "gif", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )
    return content.getvalue()
