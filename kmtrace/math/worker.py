"""Running a job, such as a call to SymPy, with a limit on its processor time.

A thread cannot be stopped in the middle of a long multiplication, and an alarm reaches only the
main thread, so jobs run in a helper process. The helper ends itself when a job overruns or its
parent exits. Between jobs it is kept, which saves importing SymPy again. A job that has run
is not run again, so a question that a whole class shares is solved once.
"""

import atexit
import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from kmtrace.errors import InputError

Result = TypeVar("Result")
BACKSTOP = 4  # times the limit, by the wall clock, for one operation on a system with no timer
OUT_OF_TIME = 3 if sys.platform == "win32" else -signal.SIGPROF  # a helper's exit status

_idle: "SimpleQueue[subprocess.Popen[bytes]]" = SimpleQueue()
_running: "set[subprocess.Popen[bytes]]" = set()


def best_within(
    seconds: float, job: Callable[..., Iterator[Result]], *arguments: Any
) -> Result | None:
    """Run a generator in a helper process, and return the last result that it yields in time.

    The limit is on processor time. The job should yield ever better results. Return None if it
    yields none.
    """
    try:
        best: Result | None = _best_result(pickle.dumps((seconds, job, arguments)))
    except _StoppedError as stopped:
        (best,) = stopped.args
    return best


class _StoppedError(Exception):
    """A job was ended from outside. Its argument is the best result so far, which is not cached."""


@lru_cache(maxsize=256)
def _best_result(request: bytes) -> Any:
    """Send a pickled job to a helper, and return its last result once it is done or out of time."""
    helper = _acquire_helper()
    best = None
    assert helper.stdin is not None and helper.stdout is not None
    try:
        helper.stdin.write(request)
        helper.stdin.flush()
        while (message := pickle.load(helper.stdout))[0] == "result":
            best = message[1]
    except (EOFError, pickle.UnpicklingError, OSError, ValueError):  # the helper has ended
        _stop(helper)
        if helper.returncode != OUT_OF_TIME:
            raise _StoppedError(best) from None
        return best
    except BaseException:
        _stop(helper)
        raise
    _idle.put(helper)
    if message[0] == "error":
        raise message[1]
    return best


def start_helper() -> None:
    """Have a helper import SymPy now, while the caller gets ready to give it a job."""
    _idle.put(_acquire_helper())


@atexit.register
def stop_helpers() -> None:
    """End every helper process now. A job that is under way returns its best result so far."""
    for helper in list(_running):
        _stop(helper)


def _acquire_helper() -> "subprocess.Popen[bytes]":
    """Return an idle helper process, or start a new one if there is none."""
    with suppress(Empty):
        while (helper := _idle.get_nowait()).poll() is not None:
            _stop(helper)
        return helper
    settings = {
        "PYTHONPATH": os.pathsep.join(sys.path),  # it finds the modules that we found,
        "PYTHONHASHSEED": "0",  # orders its sets the same way in every run,
        "OPENBLAS_NUM_THREADS": "1",  # and has no idle threads to use up its time
    }
    helper = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | settings,
    )
    _running.add(helper)
    return helper


def _stop(helper: "subprocess.Popen[bytes]") -> None:
    """Kill a helper process, and close its pipes."""
    helper.kill()
    helper.wait()
    _running.discard(helper)
    for pipe in filter(None, (helper.stdin, helper.stdout)):
        with suppress(OSError):
            pipe.close()


def serve() -> None:
    """Run the helper process's main loop: read each job from stdin, and send its results back.

    The end of its input ends the process.
    """
    gc.set_threshold(100_000)  # importing SymPy makes many objects and no garbage
    import_module("sympy")
    replies = sys.stdout.buffer
    sys.stdout = sys.stderr  # so that a stray print cannot corrupt the replies

    def reply(kind: str, value: object = None) -> None:
        """Send a message to the parent process. Its kind is "result", "error" or "done"."""
        replies.write(pickle.dumps((kind, value)))
        replies.flush()

    while True:
        seconds, job, arguments = pickle.load(sys.stdin.buffer)
        ending: tuple[str, object] = ("done", None)
        try:
            with _processor_time_limit(seconds):
                for result in job(*arguments):
                    reply("result", result)
        except InputError as error:
            ending = ("error", error)
        except Exception as error:
            if not _is_giving_up(error):
                ending = ("error", RuntimeError(traceback.format_exc()))
        reply(*ending)


@contextmanager
def _processor_time_limit(seconds: float) -> Iterator[None]:
    """End this process if the block uses more processor time than this, even in one operation."""
    if sys.platform == "win32":
        with _watched_by_a_thread(seconds):
            yield
        return
    signal.signal(signal.SIGPROF, signal.SIG_DFL)  # which ends the process
    signal.setitimer(signal.ITIMER_PROF, max(seconds, 1e-6))  # 0 would mean no limit
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def _watched_by_a_thread(seconds: float) -> Iterator[None]:
    """End this process if the block uses too much processor time, by polling from a thread.

    This is for Windows, which has no timer for processor time. A long operation shuts the thread
    out, so the thread keeps postponing a watchdog that is written in C, and that fires only if the
    thread does not get its turn.
    """
    deadline = time.process_time() + seconds
    done = threading.Event()

    def put_off_watchdog() -> None:
        """Restart the wall-clock timer that ends the process if the watching thread is shut out."""
        faulthandler.dump_traceback_later(BACKSTOP * seconds + 1, exit=True)

    def watch() -> None:
        """Poll until the block is done, and end the process if its processor time runs out."""
        while not done.wait(0.05):
            if time.process_time() > deadline:
                os._exit(OUT_OF_TIME)
            put_off_watchdog()

    put_off_watchdog()
    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        faulthandler.cancel_dump_traceback_later()


def _is_giving_up(error: Exception) -> bool:
    """Return whether an exception only means that SymPy or mpmath gave up on the problem.

    Running out of memory or stack counts too. Any other exception is a bug, and must be seen.
    """
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    is_theirs = str(frame.f_globals.get("__name__")).startswith(("sympy.", "mpmath."))
    return is_theirs or isinstance(error, MemoryError | RecursionError)
