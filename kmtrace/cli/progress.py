"""A progress bar on standard error, for work that turns out to be long."""

import sys
import threading
from typing import Self

from kmtrace.engine.trace import Snapshot

DELAY = 0.5  # seconds before the bar appears


class ProgressBar:
    """A context manager that shows a progress bar on standard error during long work.

    It shows nothing, and loads nothing, unless there is a terminal and the user is kept waiting.
    """

    def __init__(self, text: str, total: int | None = None) -> None:
        self._state = text, 0, total
        self._finished = threading.Event()
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def show(self, text: str, done: int = 0, total: int | None = None) -> None:
        """Update the bar's text and count. With no total it pulses. An empty text is ignored."""
        self._state = text or self._state[0], done, total

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._painter.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._finished.set()
        if self._painter.is_alive():
            self._painter.join()

    def _paint(self) -> None:
        """Wait a moment, and then redraw the bar until the work ends. This runs in a thread."""
        if self._finished.wait(DELAY):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        columns = BarColumn(24), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(self._state[0], total=None)
            while not self._finished.wait(0.1):
                text, done, total = self._state
                bar.update(task, description=text, completed=done, total=total)

    def follow(self, step: Snapshot) -> None:
        """Show the step's headline. Pass this as a trace's `on_step`."""
        self.show(step.headline() or "")
