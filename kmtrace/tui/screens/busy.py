"""Long work, in a thread, with progress and a way out."""

import sys
import threading
from collections.abc import Callable
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import ProgressBar, Static

from kmtrace.framework.method import Progress

PATIENCE = 0.3  # seconds before the box appears


class CancelledError(Exception):
    """Raised inside a job, at its next word of progress."""


class BusyScreen(ModalScreen[Any]):
    """Ends with the job's result in a tuple, with its error, or with None if it was cancelled."""

    DEFAULT_CSS = """
    BusyScreen { align: center middle; background: transparent; }
    BusyScreen Vertical {
        width: 56; height: 5; padding: 0 1; border: round $border; background: $surface;
        visibility: hidden;
    }
    BusyScreen Bar { width: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss"), Binding("q", "app.quit")]

    def __init__(self, job: Callable[[Progress], object]) -> None:
        super().__init__()
        self._job, self._news = job, "Working…"
        self._outcome: tuple[object] | Exception | None = None
        self._is_over = threading.Event()

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(self._news, id="news", markup=False)
            yield ProgressBar(show_percentage=False, show_eta=False)
            yield Static("Esc cancels.")

    def on_mount(self) -> None:
        # A daemon, so that quitting never waits for a job that is between two words of progress.
        threading.Thread(target=self._work, daemon=True).start()
        self._poll = self.set_interval(0.02, self._look)
        self.set_timer(PATIENCE, lambda: setattr(self.query_one(Vertical), "visible", True))

    def on_unmount(self) -> None:
        self._is_over.set()
        if self._outcome is None and (maths := sys.modules.get("kmtrace.math.worker")):
            maths.stop_helpers()  # SymPy works in a process of its own, and reports no progress

    def _work(self) -> None:
        try:
            self._outcome = (self._job(self._hear),)
        except Exception as error:  # the application shows it
            self._outcome = error

    def _hear(self, text: str, done: int = 0, total: int | None = None) -> None:
        if self._is_over.is_set():
            raise CancelledError
        self._news = text or self._news

    def _look(self) -> None:
        if self._outcome is None:
            self.query_one("#news", Static).update(self._news)
        elif self.is_active:
            self._poll.stop()
            self.dismiss(self._outcome)
