"""Running someone's program within limits on its time, output, memory and processes."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from io import RawIOBase
from pathlib import Path
from typing import cast

from kmtrace.marking.grading.commands import program_path
from kmtrace.marking.grading.confinement import Confinement
from kmtrace.marking.grading.usage import excess

MOST_OUTPUT = 1_000_000  # bytes; the longest right output of HW1 has 20,000
KEPT_ERRORS = 4000  # bytes at the end of standard error
GLANCE, INSPECTION = 0.002, 0.05  # seconds between looks at its output, and at what it uses
ENDING_SIGNALS = [  # those that this system has
    s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
]


@dataclass(frozen=True)
class Finished:
    output: bytes
    errors: str = ""
    fault: str | None = None  # not-started, timeout, flood, memory, processes, disk or crash
    message: str = ""


class _Drain(threading.Thread):
    """Empties a pipe, so that the program never waits on it, and keeps only the end."""

    def __init__(self, pipe: object, most: int) -> None:
        super().__init__(daemon=True)
        self._pipe, self._most = cast(RawIOBase, pipe), most
        self.kept, self.overflowed = bytearray(), False
        self.start()

    def run(self) -> None:
        with self._pipe:
            while chunk := self._pipe.read(65536):
                self.overflowed |= len(self.kept) + len(chunk) > self._most
                self.kept += chunk
                del self.kept[: -self._most]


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
        self._output = _Drain(process.stdout, most)
        self._errors = _Drain(process.stderr, KEPT_ERRORS)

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
        return Finished(b"", answer.errors, "crash", "It ended without a result.")

    def _wait(self, seconds: float, is_done: Callable[[], bool]) -> Finished:
        process, fault = self._process, None
        deadline, inspection = time.monotonic() + seconds, time.monotonic() + INSPECTION
        while (status := process.poll()) is None and not (fault or self._output.overflowed):
            if is_done():
                return Finished(bytes(self._output.kept))
            if time.monotonic() > deadline or self._signals:
                fault = "timeout", f"It was stopped after {seconds:.3g} s."
            elif time.monotonic() > inspection:
                fault = excess(process.pid, self._written)
                inspection = time.monotonic() + INSPECTION
            time.sleep(GLANCE)
        _stop(process)
        for drain in (self._output, self._errors):
            drain.join(timeout=1)  # a child that left the group may hold the pipe open
        if self._output.overflowed:
            fault = "flood", f"It printed over {self._most:,} bytes and was stopped."
        said = self._errors.kept.decode(errors="replace")
        if fault := fault or excess(None, self._written):
            return Finished(b"", said, *fault)
        if status:
            how = f"exit status {status}" if status > 0 else f"signal {-status}"
            return Finished(bytes(self._output.kept), said, "crash", f"It ended with {how}.")
        return Finished(bytes(self._output.kept), said)


def run_program(
    command: Sequence[str], folder: Path, seconds: float, confinement: Confinement | None = None
) -> Finished:
    """With nothing to read."""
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
            env=environment | (variables or {}),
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
