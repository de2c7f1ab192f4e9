"""The dialogue that runs a slow job in a thread, shows its progress and lets the user cancel."""

import sys
import threading
from collections.abc import Callable
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import ProgressBar, Static

from kmtrace.framework.method import Progress

BOX_DELAY = 0.3  # seconds before the box appears


class CancelledError(Exception):
    """Raised inside a cancelled job, the next time that it reports its progress."""


def stop_sympy() -> None:
    """End any work of SymPy's. It runs in a process of its own, and reports no progress."""
    if worker := sys.modules.get("kmtrace.math.worker"):
        worker.stop_helpers()


class BusyScreen(ModalScreen[Any]):
    """A progress box that runs a job in a thread, and closes when the job ends.

    It is dismissed with the job's result in a tuple, with its error, or with None if cancelled.
    """

    DEFAULT_CSS = """
    BusyScreen { align: center middle; background: transparent; }
    BusyScreen Vertical {
        width: 56; height: 5; padding: 0 1; border: round $border; background: $surface;
    }
    BusyScreen Bar { width: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss"), Binding("q", "app.quit")]

    def __init__(self, job: Callable[[Progress], object]) -> None:
        super().__init__()
        self._job = job
        self._message = "Working…"
        self._news = Static(self._message, id="news", markup=False)
        self._outcome: tuple[object] | Exception | None = None
        self._is_over = threading.Event()

    def on_mount(self) -> None:
        """Start the job's thread, and the timers that poll it and reveal the box."""
        # A daemon, so that quitting never waits for a job that is between two progress reports.
        threading.Thread(target=self._run_job, daemon=True).start()
        self._poll = self.set_interval(0.02, self._poll_job)
        self.set_timer(BOX_DELAY, self._show_box)

    def _show_box(self) -> None:
        """Build the box only now, since most jobs end before it is due."""
        bar = ProgressBar(show_percentage=False, show_eta=False)
        self.mount(Vertical(self._news, bar, Static("Esc cancels.")))

    def on_unmount(self) -> None:
        """Tell the job to stop, in case the box was closed before the job ended."""
        self._is_over.set()
        if self._outcome is None:
            stop_sympy()

    def _run_job(self) -> None:
        """Run the job, and store its result or its error. This runs in the job's thread."""
        try:
            self._outcome = (self._job(self._on_progress),)
        except Exception as error:  # the application shows it
            self._outcome = error

    def _on_progress(self, text: str, done: int = 0, total: int | None = None) -> None:
        """Store the job's progress message, or raise CancelledError if the box has been closed."""
        if self._is_over.is_set():
            raise CancelledError
        self._message = text or self._message

    def _poll_job(self) -> None:
        """Show the job's latest progress message, or close the box if the job has ended."""
        if self._outcome is None:
            if self._news.is_mounted and self._news.content != self._message:
                self._news.update(self._message)
        elif self.is_active:
            self._poll.stop()
            self.dismiss(self._outcome)
