"""The pictures of a replay, each drawn and stored once however many slides show it."""

from base64 import b64encode
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

from kmtrace.explain.pictures import Dendrogram, Picture, Stroke
from kmtrace.render.page.html import text_html
from kmtrace.words import count, listing, printable

if TYPE_CHECKING:
    from kmtrace.render.figure import FrameDrawer

# Widths in inches. A picture is scaled to the screen, so the narrower one has the larger letters.
PLAIN, DETAILED = 3.2, 4.0
PAIRED = 0.84  # of that width, for two pictures that share the height of the screen
MOST_PLAIN = 15  # points or leaves


class Gallery:
    """The pictures that a page has so far. A picture's id is its place among them."""

    def __init__(self) -> None:
        self._pictures: list[Picture] = []

    def __contains__(self, picture: Picture) -> bool:
        return picture in self._pictures

    def id_of(self, picture: Picture) -> str:
        """Return the id of the element that holds a picture."""
        return f"picture-{self._pictures.index(picture)}"

    @cached_property
    def _drawer(self) -> "FrameDrawer":
        from kmtrace.render.figure import FrameDrawer  # matplotlib is slow to load

        return FrameDrawer()

    def add(self, picture: Picture, is_paired: bool = False) -> str:
        """Draw a picture, and return it as a <figure> element with its title as the caption."""
        element_id = f"picture-{len(self._pictures)}"
        self._pictures.append(picture)
        items = len(picture.leaves) if isinstance(picture, Dendrogram) else picture.points
        width = (PLAIN if items <= MOST_PLAIN else DETAILED) * (PAIRED if is_paired else 1)
        image, height = self._drawer.svg(picture, width)
        return (
            f'<figure id="{element_id}"><figcaption>{text_html(picture.title)}</figcaption>'
            f'<img alt="{escape(printable(description(picture)))}" '
            f'width="{96 * width:.0f}" height="{96 * height:.0f}" '
            f'src="data:image/svg+xml;base64,{b64encode(image).decode()}"></figure>'
        )


def description(picture: Picture) -> str:
    """Return a sentence on what a picture holds, for a reader who cannot see it."""
    if isinstance(picture, Dendrogram):
        leaves = listing(leaf.label for leaf in picture.leaves)
        return f"A dendrogram of {leaves}, with {count(len(picture.joins), 'merge')}."
    axes = f"{picture.y_label} against {picture.x_label}" if picture.y_label else picture.x_label
    shown = [count(picture.points, "point")] if picture.points else []
    shown += (series.label for series in picture.series if series.stroke == Stroke.CENTRE)
    return f"A plot of {axes}, showing {listing(shown)}." if shown else f"A plot of {axes}."
