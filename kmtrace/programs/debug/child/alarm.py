"""The backstop on processor time, for a program that is stuck where no step is counted."""

from __future__ import annotations

import signal
import threading
import time
from _thread import interrupt_main


class OutOfTime(BaseException):
    """The time is up. No `except Exception` of the student's can swallow this."""


class Alarm:
    """Raises OutOfTime in the main thread once its time is up, and again until it is heard."""

    def __init__(self) -> None:
        self._deadline: float | None = None
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._watch, daemon=True).start()

    def allow(self, seconds: float | None) -> None:
        """Give the program this much processor time from now on. None switches the alarm off."""
        self._deadline = None if seconds is None else time.process_time() + seconds

    def _is_due(self) -> bool:
        deadline = self._deadline
        return deadline is not None and time.process_time() > deadline

    def _watch(self) -> None:
        while not threading.Event().wait(0.1):
            if self._is_due():
                interrupt_main()

    def _interrupt(self, *where: object) -> None:
        if self._is_due():
            raise OutOfTime
