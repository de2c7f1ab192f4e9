"""Loads a program, and runs it as it is told. Each request and each reply is a line of JSON."""

from __future__ import annotations

import builtins
import json
import os
import pickle
import random
import signal
import sys
import threading
import time
import traceback
import warnings
from _thread import interrupt_main
from contextlib import suppress
from importlib import import_module
from types import CodeType, FrameType, ModuleType
from typing import Any

from . import stand_ins, write_guard
from .values import Flattener
from .watcher import Watcher

MODULE, CALL = "program", "<call>"  # the student's module, and the file name of our lines


class Program:
    def __init__(self, request: dict[str, Any]) -> None:
        """`pieces` are its imports, definitions and constants: each a text and its first line."""
        self._disk = write_guard.install()
        self._finder = stand_ins.install()
        self._file = request["file"]
        self._folder = request["folder"]
        self._own_files = set(request["own_files"])
        sys.argv, sys.path[:0] = [self._file], request["path"]
        self._pickled = bytes.fromhex(request["pickled"])
        self._pieces = [self._compiled(*piece) for piece in request["pieces"]]
        self.absent: list[str] = []
        self.dropped: list[str] = []
        for name in request["libraries"]:  # now, or they would take up a run's time
            with suppress(ImportError):
                import_module(name)
        with suppress(ImportError):
            import numpy

            self.dropped = stand_ins.restore_old_numpy(numpy, set(request["numpy_names"]))
        self._module, self._readers = ModuleType(MODULE), stand_ins.Readers(self._disk.has_written)

    def _compiled(self, text: str, line: int) -> CodeType:
        code: CodeType = compile("\n" * (line - 1) + text, self._file, "exec")
        return code

    def load(self) -> list[dict[str, Any]]:
        """Afresh, so that no run sees what another left. Returns the pieces that failed."""
        self._disk.reset()
        self._module = sys.modules[MODULE] = ModuleType(MODULE)
        names = vars(self._module)
        names.update(__file__=self._file, display=stand_ins.NOTHING, get_ipython=stand_ins.NOTHING)
        names["open"] = self._readers.open
        if self._pickled:
            names.update(pickle.loads(self._pickled))
        failures = (self._attempt(piece) for piece in self._pieces)
        return [failure for failure in failures if failure]

    def _attempt(self, piece: CodeType) -> dict[str, Any] | None:
        """A package that is not installed gets a stand-in, as it may serve only to load data."""
        try:
            exec(piece, vars(self._module))
        except ModuleNotFoundError as error:
            package = (error.name or "").partition(".")[0]
            if package in sys.modules or package in (*self.absent, "numpy"):
                return self._described(error)
            self.absent.append(package)
            self._finder.names.add(package)
            return self._attempt(piece)
        except (Exception, SystemExit) as error:
            return self._described(error)
        return None

    def run(self, request: dict[str, Any]) -> dict[str, Any]:
        """Each step is a text and its line in the file, or 0 if it is ours. Only the steps that
        are `needed` end the run if they fail."""
        self.load()
        names = vars(self._module)
        for seeded in filter(None, (random, sys.modules.get("numpy.random"))):
            seeded.seed(request["seed"])
        modules = {MODULE, "__main__", *request["modules"]}
        flattener = Flattener(request["most_numbers"], modules | self._sibling_modules())
        watcher = Watcher(self._is_own, flattener, request["watch"], request["most_values"])
        reply: dict[str, Any] = {"error": None}
        ours: dict[str, Any] = {}  # apart, since a program may have its own `list` or `X`
        try:
            exec(compile(request["setup"], CALL, "exec"), ours)
        except ImportError as error:
            return {
                "error": self._described(error),
                "events": [],
                "values": [],
                "lines": 0,
                "is_whole": False,
            }
        self._readers.ours = ours
        names.update((request["prefix"] + name, value) for name, value in ours.items())
        with _Alarm(request["seconds"]) as alarm:
            try:
                sys.settrace(watcher)
                for text, line, is_needed in request["steps"]:
                    code = self._compiled(text, line) if line else compile(text, CALL, "exec")
                    if is_needed:
                        exec(code, names)
                    else:
                        self._attempt(code)
            except BaseException as error:
                sys.settrace(None)
                stuck = alarm.halfway if isinstance(error, OutOfTime) else None
                reply["error"] = self._described(error, stuck)
            sys.settrace(None)
        reply["results"] = [flattener.flatten(names.get(name)) for name in request["results"]]
        reply.update(events=watcher.events, values=list(watcher.values))
        return {**reply, "lines": watcher.lines, "is_whole": watcher.is_whole}

    def _is_own(self, file: str) -> bool:
        is_beside = bool(self._folder) and file.startswith(self._folder + os.sep)
        return file in self._own_files or (is_beside and "site-packages" not in file)

    def _sibling_modules(self) -> set[str]:
        files = {name: vars(module).get("__file__") for name, module in list(sys.modules.items())}
        return {name for name, file in files.items() if file and self._is_own(file)}

    def _described(
        self, error: BaseException, only: set[FrameType] | None = None
    ) -> dict[str, Any]:
        places = [
            [
                frame.f_code.co_filename,
                getattr(frame.f_code, "co_qualname", frame.f_code.co_name),
                line,
            ]
            for frame, line in traceback.walk_tb(error.__traceback__)
            if self._is_own(frame.f_code.co_filename) and (only is None or frame in only)
        ]
        return {"kind": type(error).__name__, "message": str(error)[:300], "places": places[-20:]}


class OutOfTime(BaseException):
    """No `except Exception` of the student's can swallow it."""


class _Alarm:
    """Interrupts the main thread once its processor time is up, until it has been heard."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._done = seconds, threading.Event()
        self.halfway: set[FrameType] = set()  # the calls that were running then

    def __enter__(self) -> _Alarm:
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._ring, args=[time.process_time()], daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()

    def _ring(self, began: float) -> None:
        if self._runs_until(began + self._seconds / 2):
            innermost = sys._current_frames()[threading.main_thread().ident or 0]
            self.halfway = {frame for frame, _ in traceback.walk_stack(innermost)}
        deadline = began + self._seconds
        while self._runs_until(deadline):
            interrupt_main()
            deadline = time.process_time() + 0.3

    def _runs_until(self, deadline: float) -> bool:
        """Wait for the processor time to reach the deadline. Return False if the run ends."""
        while (left := deadline - time.process_time()) > 0:
            if self._done.wait(max(left, 0.005)):
                return False
        return not self._done.is_set()

    def _interrupt(self, *where: object) -> None:
        if not self._done.is_set():
            raise OutOfTime


def serve() -> None:
    """The program gets nothing to read, and what it prints goes nowhere."""
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for stream, mode in ((0, os.O_RDONLY), (1, os.O_WRONLY), (2, os.O_WRONLY)):
        os.dup2(os.open(os.devnull, mode), stream)
    vars(builtins)["print"] = stand_ins.NOTHING  # which spares it from formatting arrays
    warnings.simplefilter("ignore")
    program = Program(json.loads(requests.readline()))
    reply: dict[str, Any] = {"failures": program.load()}
    reply.update(absent=program.absent, dropped=program.dropped)
    while True:
        replies.write(json.dumps(reply) + "\n")
        replies.flush()
        if not (line := requests.readline()):
            return
        reply = program.run(json.loads(line))


if __name__ == "__main__":
    serve()
