"""The time that a program is charged, which does not depend on how busy the machine is.

It is the processor time of the program's processes and threads. A program that sleeps uses none,
so the time in which it is idle has a limit too. Waiting for a processor counts towards neither.
"""

import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

BACKSTOP = 4  # a program may be idle for this many times its limit on processor time
LONGEST_GAP = 0.25  # seconds between readings. A longer gap means that we were held up ourselves.
THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "GOMAXPROCS",
)
JAVA_OPTIONS = "-XX:+IgnoreUnrecognizedVMOptions -XX:ActiveProcessorCount=1"


class Times(NamedTuple):
    """The seconds that a program has spent running, idle and asleep."""

    processor: float = 0.0
    idle: float = 0.0  # neither running nor, as far as we know, waiting for a processor
    asleep: float = 0.0  # the part of `idle` in which the system said that every thread slept

    @property
    def charged(self) -> float:
        """The seconds to set against a limit: processor time, or a share of the idle time."""
        return max(self.processor, self.idle / BACKSTOP)

    def excess(self, limit: float) -> tuple[str, str] | None:
        """Return a fault's name and a message if the charged time is over the limit, or None."""
        if self.charged <= limit:
            return None
        if self.processor > limit:
            return "timeout", f"It was stopped after {limit:g} s of processor time."
        waited = f"It was stopped after it had done nothing for {BACKSTOP * limit:g} s."
        if self.asleep > self.idle / 2:
            return "timeout", waited
        return "stalled", f"{waited} It may have been waiting for a busy machine."


class Clock:
    """A meter of one program's processor time and idle time. Call `read` often while it runs."""

    def __init__(self) -> None:
        self.times = Times()
        self._by_process: dict[psutil.Process, float] = {}  # also of those that have ended
        self._last_reading = time.monotonic()

    def since(self, earlier: Times) -> Times:
        """Return the time that the program has spent since an earlier value of `times`."""
        return Times(*(now - then for now, then in zip(self.times, earlier, strict=True)))

    def resume(self) -> None:
        """Leave out the time since the last reading, in which the program waited for us."""
        self._last_reading = time.monotonic()

    def read(self, processes: Sequence[psutil.Process]) -> None:
        """Bring the times up to date, given the program's processes that are there now."""
        before = self.times
        now = time.monotonic()
        gap = min(now - self._last_reading, LONGEST_GAP)
        self._last_reading = now
        processor = max(before.processor, self._processor_time(processes))
        states = {state for process in processes for state in thread_states(process.pid)}
        idle = 0.0 if "R" in states else max(0.0, gap - (processor - before.processor))
        asleep = idle if states and "D" not in states else 0.0
        self.times = Times(processor, before.idle + idle, before.asleep + asleep)

    def _processor_time(self, processes: Sequence[psutil.Process]) -> float:
        """Return the processor seconds that the program and its children have used so far.

        They are counted in two ways, each of which can miss something, and the larger count is
        taken.

        The system adds an ended child's time to its parent's, but only if the parent waits for it,
        and not on every system. Our own notes miss a child that lives between two readings.
        """
        with_ended_children = 0.0
        for process in processes:
            with suppress(psutil.Error):  # it has just ended
                times = process.cpu_times()
                self._by_process[process] = own = times.user + times.system
                with_ended_children += own + times.children_user + times.children_system
        return max(with_ended_children, sum(self._by_process.values()))


def thread_states(pid: int) -> list[str]:
    """Return Linux's letter for the state of each thread, or nothing on another system.

    R is running or waiting for a processor, D is waiting for a disk, and S is asleep.
    """
    states = []
    with suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError, IndexError):  # it has just ended
                after_name = (thread / "stat").read_bytes().rpartition(b")")[2]
                states.append(after_name.split()[0].decode())
    return states


def for_one_processor(environment: Mapping[str, str]) -> dict[str, str]:
    """Return these variables, with those that tell libraries and Java to use one processor.

    Otherwise they start helper threads for every core, which spin while they wait for work, and
    the same program would be charged more on a larger machine.
    """
    java = f"{JAVA_OPTIONS} {environment.get('JAVA_TOOL_OPTIONS', '')}".strip()
    return {**environment, **dict.fromkeys(THREAD_COUNTS, "1"), "JAVA_TOOL_OPTIONS": java}


def without_java_notice(errors: str) -> str:
    """Remove the line in which Java repeats the options that `for_one_processor` gave it."""
    return re.sub(r"(?m)^Picked up JAVA_TOOL_OPTIONS: .*\n?", "", errors)
