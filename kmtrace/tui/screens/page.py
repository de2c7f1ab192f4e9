"""A dialogue that shows a document to read, over the screen that asked for it."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from kmtrace.explain.document import Section
from kmtrace.render.terminal import document_lines
from kmtrace.tui.symbols import section_with_symbols
from kmtrace.tui.widgets.lines import Lines


class PageScreen(ModalScreen[None]):
    """A scrolling dialogue that shows some sections of a document, such as help or a result."""

    DEFAULT_CSS = """
    PageScreen { align: center middle; }
    PageScreen Lines {
        width: 100%; max-width: 104; padding: 0 1; border: round $border; background: $surface;
        border-subtitle-color: $text-muted;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter,question_mark", "dismiss"),
        Binding("q", "app.quit"),
    ]

    def __init__(self, sections: Sequence[Section]) -> None:
        super().__init__()
        self._sections = list(map(section_with_symbols, sections))

    def compose(self) -> ComposeResult:
        page = Lines(self._draw)
        page.border_subtitle = "↑ ↓ scroll · Esc closes"
        yield page

    def _draw(self, width: int, height: int = 0) -> list[Text]:
        """Return the page's lines of text at this width. The height is ignored."""
        return list(document_lines(self._sections, width))

    def on_resize(self) -> None:
        """Make the box as tall as its text, but no taller than the terminal."""
        lines = len(self._draw(min(self.size.width, 104) - 5))
        self.query_one(Lines).styles.height = min(self.size.height, lines + 2)

    def on_click(self, event: events.Click) -> None:
        """Close the page when the user clicks outside it."""
        if event.widget is self:
            self.dismiss()
