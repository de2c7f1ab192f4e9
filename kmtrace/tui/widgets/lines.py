"""Scrolling panels that show lines of styled text."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

Draw = Callable[[int, int], Sequence[Text]]  # given the width and the height


class TextView(ScrollView, can_focus=True):
    """The base of panels that scroll through lines of text and ask only for those in view."""

    DEFAULT_CSS = """
    TextView { overflow-x: hidden; scrollbar-gutter: stable; scrollbar-size-vertical: 1; }
    """

    def line_at(self, y: int) -> Text:
        """Return the line to show `y` rows below the top of the visible area."""
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        """Render the visible lines, after looking up the style and width that they all share."""
        # Both are too slow to look up for each line.
        self._style_and_width = self.rich_style, self.scrollable_content_region.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        """Render one visible line. An error is shown in its place instead of crashing."""
        try:
            line = self.line_at(y)
        except Exception as error:  # one panel's fault must not take the others with it
            line = Text(f"A fault in kmtrace: {error!r}", "bold")
        style, width = self._style_and_width
        strip = Strip(line.render(self.app.console, end="")).apply_style(style)
        return strip.crop_extend(0, width, style)


class Lines(TextView):
    """A scrolling panel whose lines come from a function of its width and height.

    The function is called only when the panel is visible, so a hidden panel and a skipped step cost
    nothing.
    """

    def __init__(self, draw: Draw | None = None, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw: Draw = draw or (lambda width, height: [])
        self._drawn: tuple[Size, Sequence[Text]] | None = None

    def show(self, draw: Draw, from_top: bool = True) -> None:
        """Replace the function that draws the lines, and scroll to the top unless told not to."""
        self._draw = draw
        if from_top:
            self.scroll_to(y=0, animate=False, immediate=True)
        self.redraw()

    def redraw(self) -> None:
        """Discard the cached lines, so that they are drawn again when next seen."""
        self._drawn = None
        self.refresh()

    @property
    def room(self) -> Size:
        """The width and the height for which the lines are drawn."""
        size = self.scrollable_content_region.size
        return Size(max(10, size.width), max(5, size.height))

    @property
    def lines(self) -> Sequence[Text]:
        """All the panel's lines, which are cached until its size or its content changes."""
        room = self.scrollable_content_region.size
        if self._drawn is None or self._drawn[0] != room:
            self._drawn = room, self._draw(*self.room)
            self.virtual_size = Size(room.width, len(self._drawn[1]))
            self.show_vertical_scrollbar = len(self._drawn[1]) > room.height
        return self._drawn[1]

    def line_at(self, y: int) -> Text:
        lines, row = self.lines, y + self.scroll_offset.y
        return lines[row] if row < len(lines) else Text()
