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
from kmtrace.programs.sandbox.pipes import Drain
from kmtrace.programs.sandbox.usage import excess, family

MOST_OUTPUT = 1_000_000  # bytes; the longest right output of HW1 has 20,000
KEPT_ERRORS = 4000  # bytes at the end of standard error
GLANCE, INSPECTION = 0.002, 0.05  # seconds between looks at its output, and at what it uses
KILLED = (-9, 128 + 9)  # the exit status after SIGKILL, as we see it and as a launcher passes it on
UNPROVED = ("not-started", "stalled", "killed")  # the faults that may be the machine's
ENDING_SIGNALS = [  # those that this system has
    s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
]


@dataclass(frozen=True)
class Finished:
    output: bytes
    errors: str = ""
    fault: str | None = None  # timeout, flood, memory, processes, disk, crash, or one of UNPROVED
    message: str = ""
    status: int | None = None  # its exit status, if it crashed
    seconds: float = 0.0  # that it was charged


class Running:
    """A program that has been started. `started` makes one, and stops it afterwards."""

    def __init__(
        self,
        process: "subprocess.Popen[bytes]",
        most: int,
        written: Sequence[Path],
        signals: list[int],
    ) -> None:
        self._process, self._most, self._written, self._signals = process, most, written, signals
        self._output = Drain(process.stdout, most)
        self._errors = Drain(process.stderr, KEPT_ERRORS)
        self._clock = Clock()

    def finish(self, seconds: float) -> Finished:
        return self._wait(seconds, lambda: False)

    def ask(self, line: bytes, seconds: float) -> Finished:
        """Send it a line, and wait for one in return."""

        def send() -> None:
            with suppress(OSError, ValueError):  # it has ended, which the wait will report
                pipe, left = cast(RawIOBase, self._process.stdin), memoryview(line + b"\n")
                while left:
                    left = left[pipe.write(left) :]

        self._output.kept.clear()
        threading.Thread(target=send, daemon=True).start()
        answer = self._wait(seconds, lambda: self._output.kept.endswith(b"\n"))
        if answer.fault or answer.output.endswith(b"\n"):
            return answer
        return replace(answer, output=b"", fault="crash", message="It ended without a result.")

    def _wait(self, seconds: float, is_done: Callable[[], bool]) -> Finished:
        """Wait until it is done, has ended, or has passed a limit."""
        process, clock, fault = self._process, self._clock, None
        clock.resume()
        before = clock.times
        inspection = time.monotonic() + INSPECTION
        while process.poll() is None and not (fault or self._output.overflowed):
            if is_done():
                clock.read(family(process.pid))
                return Finished(bytes(self._output.kept), seconds=clock.since(before).charged)
            if self._signals:
                fault = "killed", "It was interrupted."
            elif time.monotonic() > inspection:
                clock.read(processes := family(process.pid))
                fault = clock.since(before).excess(seconds) or excess(processes, self._written)
                inspection = time.monotonic() + INSPECTION
            time.sleep(GLANCE)
        return replace(self._end(fault), seconds=clock.since(before).charged)

    def _end(self, fault: tuple[str, str] | None) -> Finished:
        """Stop what is left of it, and say how it ended."""
        status = self._process.poll()
        _stop(self._process)
        self._output.finish()
        self._errors.finish()
        if self._output.overflowed:
            fault = "flood", f"It printed over {self._most:,} bytes and was stopped."
        said = without_java_notice(self._errors.kept.decode(errors="replace"))
        if fault := fault or excess([], self._written):
            return Finished(b"", said, *fault)
        if status in KILLED:
            why = "It was killed from outside, as happens when the machine runs out of memory."
            return Finished(b"", said, "killed", why)
        if status:
            how = f"exit status {status}" if status > 0 else f"signal {-status}"
            message = f"It ended with {how}."
            return Finished(bytes(self._output.kept), said, "crash", message, status)
        return Finished(bytes(self._output.kept), said)


def run_program(
    command: Sequence[str], folder: Path, seconds: float, confinement: Confinement | None = None
) -> Finished:
    """Run it with nothing to read, for at most so many seconds of processor time."""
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
    """Without a shell. Whatever it starts is stopped with it."""
    words = [program_path(command[0], folder), *command[1:]]
    written, environment = list[Path](), dict(os.environ)
    with ExitStack() as stack:
        caught = stack.enter_context(_holding_signals())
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
def _holding_signals() -> Iterator[list[int]]:
    """Lists the signals that would end us and leave the program running, and obeys afterwards."""
    caught: list[int] = []
    heeded = [s for s in ENDING_SIGNALS if signal.getsignal(s) != signal.SIG_IGN]  # as under nohup
    if threading.current_thread() is not threading.main_thread():
        heeded = []
    before = {s: signal.signal(s, lambda number, frame: caught.append(number)) for s in heeded}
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
