"""Keeping a program from starting other programs, whose writes could not be redirected.

A command such as `mkdir` or `cp` seems to succeed, and does nothing. One whose output is wanted is
refused, since a made-up answer could make right code look wrong. A forked copy of the program is
allowed, as it inherits the guard.
"""

from __future__ import annotations

import errno
import multiprocessing.util
import os
import subprocess
import sys
from importlib import import_module
from typing import Any, NoReturn

DO_NOTHING = [sys.executable, "-I", "-S", "-c", "pass"]
STARTS = ("os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile")  # audit events


def _refuse(*arguments: object) -> NoReturn:
    raise PermissionError(errno.EACCES, "kmtrace does not let it start another program")


class _IdlePopen(subprocess.Popen):  # type: ignore[type-arg]
    """Starts a process that does nothing, in place of the command."""

    def __init__(self, args: Any, *rest: Any, **options: Any) -> None:
        if subprocess.PIPE in (options.get("stdout"), *rest[3:4]):
            _refuse()
        kept = ("stdin", "stderr", "text", "universal_newlines", "encoding")
        super().__init__(DO_NOTHING, **{name: options[name] for name in kept if name in options})


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in STARTS:
        _refuse()
    if event == "subprocess.Popen":
        command = arguments[1]
        if command not in (DO_NOTHING, subprocess.list2cmdline(DO_NOTHING)):
            _refuse()


def forbid() -> None:
    vars(subprocess)["Popen"] = _IdlePopen
    vars(subprocess)["_USE_POSIX_SPAWN"] = False  # which the audit hook refuses
    vars(os)["system"] = lambda command: 0
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"  # so joblib does its jobs in this process
    if sys.platform == "win32":
        vars(import_module("multiprocessing.popen_spawn_win32"))["Popen"] = _refuse
    else:
        vars(multiprocessing.util)["spawnv_passfds"] = _refuse  # which raises no audit event
        multiprocessing.set_start_method("fork")
        vars(multiprocessing)["set_start_method"] = lambda *method, **options: None
    sys.addaudithook(_audit)
