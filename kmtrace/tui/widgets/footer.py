"""The line of keys at the foot of a screen."""

from typing import Any

from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Footer


class KeyFooter(Footer):
    """A compact footer that is rebuilt only when its keys change.

    Textual's own is rebuilt whenever the focus moves, which takes longer than drawing a step.
    """

    def __init__(self) -> None:
        super().__init__(compact=True, show_command_palette=False)
        self._keys: list[tuple[Binding, bool]] | None = None

    def bindings_changed(self, screen: Screen[Any]) -> None:
        """Rebuild the footer, unless it would show the same keys as it does now."""
        active = screen.active_bindings.values()
        keys = [(found.binding, found.enabled) for found in active if found.binding.show]
        if keys != self._keys:
            super().bindings_changed(screen)
            # Textual does not rebuild it while the terminal is in the background.
            self._keys = keys if screen.app.app_focus else None
