"""Running someone's program within limits on its time, output, memory and processes."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from io import RawIOBase
from pathlib import Path
from typing import cast

from kmtrace.programs.sandbox.clock import Clock, for_one_processor, without_java_notice
from kmtrace.programs.sandbox.commands import program_path
from kmtrace.programs.sandbox.confinement import Confinement
from kmtrace.programs.sandbox.pipes import PipeReader
from kmtrace.programs.sandbox.usage import exceeded_limit, process_tree

MOST_OUTPUT = 1_000_000  # bytes; the longest right output of HW1 has 20,000
KEPT_ERRORS = 4000  # bytes at the end of standard error
POLL_INTERVAL = 0.002  # seconds between checks of a program's output
USAGE_INTERVAL = 0.05  # seconds between checks of its time, memory and disk use
KILLED = (-9, 128 + 9)  # the exit status after SIGKILL, as we see it and as a launcher passes it on
UNPROVED = ("not-started", "stalled", "killed")  # the faults that may be the machine's
ENDING_SIGNALS = [  # those that this system has
    s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
]


@dataclass(frozen=True)
class Finished:
    """The result of running a program, or of one request to it: its output and any fault."""

    output: bytes
    errors: str = ""
    fault: str | None = None  # timeout, flood, memory, processes, disk, crash, or one of UNPROVED
    message: str = ""
    status: int | None = None  # its exit status, if it crashed
    seconds: float = 0.0  # the time that counted against its limit


class Running:
    """A handle on a program that is running within limits.

    `started` makes one, and stops the program afterwards.
    """

    def __init__(
        self,
        process: "subprocess.Popen[bytes]",
        most: int,
        written: Sequence[Path],
        signals: list[int],
    ) -> None:
        """Start reading a process's output, of which `most` bytes are allowed.

        `written` are the folders that count towards its disk limit. `signals` fills with any
        signals that ask us to stop.
        """
        self._process, self._most, self._written, self._signals = process, most, written, signals
        self._output = PipeReader(process.stdout, most)
        self._errors = PipeReader(process.stderr, KEPT_ERRORS)
        self._clock = Clock()

    def finish(self, seconds: float) -> Finished:
        """Wait for the program to end or exceed a limit, and return its output and any fault."""
        return self._wait(seconds, lambda: False)

    def ask(self, line: bytes, seconds: float) -> Finished:
        """Send a line to the program's standard input, and return the line that it replies."""

        def send() -> None:
            with suppress(OSError, ValueError):  # it has ended, which the wait will report
                pipe = cast(RawIOBase, self._process.stdin)
                unsent = memoryview(line + b"\n")
                while unsent:
                    unsent = unsent[pipe.write(unsent) :]

        self._output.kept.clear()
        threading.Thread(target=send, daemon=True).start()
        answer = self._wait(seconds, lambda: self._output.kept.endswith(b"\n"))
        if answer.fault or answer.output.endswith(b"\n"):
            return answer
        return replace(answer, output=b"", fault="crash", message="It ended without a result.")

    def _wait(self, seconds: float, is_done: Callable[[], bool]) -> Finished:
        """Return the result once `is_done()` is true, or the program ends or exceeds a limit."""
        process, clock = self._process, self._clock
        fault = None
        clock.resume()
        before = clock.times
        next_usage_check = time.monotonic() + USAGE_INTERVAL
        while process.poll() is None and not (fault or self._output.overflowed):
            if is_done():
                clock.read(process_tree(process.pid))
                return Finished(bytes(self._output.kept), seconds=clock.since(before).charged)
            if self._signals:
                fault = "killed", "It was interrupted."
            elif time.monotonic() > next_usage_check:
                processes = process_tree(process.pid)
                clock.read(processes)
                timeout = clock.since(before).excess(seconds)
                fault = timeout or exceeded_limit(processes, self._written)
                next_usage_check = time.monotonic() + USAGE_INTERVAL
            time.sleep(POLL_INTERVAL)
        return replace(self._end(fault), seconds=clock.since(before).charged)

    def _end(self, fault: tuple[str, str] | None) -> Finished:
        """Kill whatever is left of the program, and return its output and how it ended."""
        status = self._process.poll()
        _stop(self._process)
        self._output.finish()
        self._errors.finish()
        if self._output.overflowed:
            fault = "flood", f"It printed over {self._most:,} bytes and was stopped."
        errors = without_java_notice(self._errors.kept.decode(errors="replace"))
        fault = fault or exceeded_limit([], self._written)
        if fault:
            return Finished(b"", errors, *fault)
        if status in KILLED:
            why = "It was killed from outside, as happens when the machine runs out of memory."
            return Finished(b"", errors, "killed", why)
        if status:
            how = f"exit status {status}" if status > 0 else f"signal {-status}"
            message = f"It ended with {how}."
            return Finished(bytes(self._output.kept), errors, "crash", message, status)
        return Finished(bytes(self._output.kept), errors)


def run_program(
    command: Sequence[str], folder: Path, seconds: float, confinement: Confinement | None = None
) -> Finished:
    """Run a command in a folder with no input and a limit on its time, and return the result."""
    try:
        with started(command, folder, confinement) as running:
            return running.finish(seconds)
    except OSError as error:
        return Finished(b"", "", "not-started", f"Cannot run {command[0]}: {error.strerror}.")


@contextmanager
def started(
    command: Sequence[str],
    folder: Path,
    confinement: Confinement | None,
    variables: dict[str, str] | None = None,
    most_output: int = MOST_OUTPUT,
    is_asked: bool = False,
) -> Iterator[Running]:
    """Start a command without a shell, and yield a handle on it.

    On exit it is killed, with whatever it has started. `variables` are added to its environment.
    With `is_asked`, its standard input is a pipe, for `Running.ask`.
    """
    words = [program_path(command[0], folder), *command[1:]]
    written: list[Path] = []
    environment = dict(os.environ)
    with ExitStack() as stack:
        caught = stack.enter_context(_deferring_signals())
        if confinement:
            words, written, environment = stack.enter_context(confinement.around(words, folder))
        process = subprocess.Popen(
            words,
            bufsize=0,
            cwd=folder,
            env=for_one_processor(environment) | (variables or {}),
            stdin=subprocess.PIPE if is_asked else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        stack.callback(_stop, process)
        yield Running(process, most_output, written, caught)


@contextmanager
def _deferring_signals() -> Iterator[list[int]]:
    """Defer the signals that would end kmtrace, and yield the list in which they collect.

    They take effect on exit, so that the student's program is never left running.
    """
    caught: list[int] = []
    handled = [s for s in ENDING_SIGNALS if signal.getsignal(s) != signal.SIG_IGN]  # as under nohup
    if threading.current_thread() is not threading.main_thread():
        handled = []
    before = {s: signal.signal(s, lambda number, frame: caught.append(number)) for s in handled}
    try:
        yield caught
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        if signal.SIGINT in caught:
            raise KeyboardInterrupt
        if caught:
            sys.exit(128 + caught[0])


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """Kill a process and the others in its group, and wait for it to end."""
    if sys.platform == "win32":
        with suppress(OSError):
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        process.kill()  # even if taskkill failed
    else:
        with suppress(ProcessLookupError, PermissionError):  # none of its group is left
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    if process.stdin:
        process.stdin.close()
