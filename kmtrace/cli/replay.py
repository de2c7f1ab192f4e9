"""The way into the TUI. Each function says whether there was a terminal to open it on."""

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from kmtrace.engine.trace import Trace

if TYPE_CHECKING:
    from kmtrace.coursework import Exercise
    from kmtrace.explain.story import Story
    from kmtrace.framework.method import Worked
    from kmtrace.framework.task import Task
    from kmtrace.tui.app import KmtraceApp


def open_home() -> bool:
    """Open the TUI at its home screen. Return False if there is no terminal."""
    return _run_app(lambda app: app.go_home())


def replay(task: "Task", worked: "Worked[Story]", title: str = "") -> bool:
    """Step through a finished run in the TUI. Return False if there is no terminal."""
    from kmtrace.coursework.runs import exercise_of  # only --tui needs it

    return replay_exercise(exercise_of(task, worked, title))


def replay_trace(trace: Trace[Any], position: int, note: str) -> bool:
    """Open a trace in the TUI at this step, with a note. Return False if there is no terminal."""
    return _run_app(lambda app: app.replay_trace(trace, position=position, note=note))


def replay_exercise(exercise: "Exercise") -> bool:
    """Open an exercise's first part in the TUI. Return False if there is no terminal."""
    return _run_app(lambda app: app.open_part(exercise, 0))


def _run_app(begin: Callable[["KmtraceApp"], object]) -> bool:
    """Run the TUI, with `begin` opening its first screen. Return False if there is no terminal."""
    if not _has_terminal():
        return False
    from kmtrace.tui.app import KmtraceApp  # Textual is slow to load

    KmtraceApp(begin).run()
    return True


def _has_terminal() -> bool:
    """Return whether the TUI can run. If standard input is a pipe, reconnect it to the terminal."""
    can_draw = sys.stdout.isatty() and sys.stderr.isatty()  # Textual draws on standard error
    if not can_draw or os.environ.get("TERM") == "dumb":
        return False
    if not sys.stdin.isatty():  # a table came through it, so take the keys from the terminal
        try:
            os.dup2(os.open(os.ttyname(sys.stdout.fileno()), os.O_RDONLY), sys.stdin.fileno())
        except (OSError, AttributeError):
            return False
    return True
