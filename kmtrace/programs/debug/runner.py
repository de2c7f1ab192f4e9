"""The child process in which a program runs, for as many inputs as are tried."""

import json
import os
import re
import shutil
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kmtrace.errors import InputError
from kmtrace.programs.debug.calls import OURS, Call
from kmtrace.programs.debug.examiner import Sample
from kmtrace.programs.debug.run import Failure, Place, Run, Sighting
from kmtrace.programs.debug.seen import Seen
from kmtrace.programs.debug.subject import Subject
from kmtrace.programs.sandbox.confinement import Confinement
from kmtrace.programs.sandbox.process import Running, run_program, started
from kmtrace.words import quoted

SECONDS = 2.0  # of processor time, for one run
LOADING_SECONDS = 60.0
MOST_REPLY = 50_000_000  # bytes
UNREADABLE = ValueError, TypeError, LookupError, ArithmeticError, RecursionError
PACKAGE = "kmtrace_child"
VARIABLES = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"}
_WHERE = """
import os, sys
assert sys.version_info >= (3, 8)
sys.stdout.buffer.write(os.fsencode("\\n".join([sys.executable, sys.prefix, sys.base_prefix])))
"""


@dataclass(frozen=True)
class Python:
    """The student's own, with its limits."""

    path: str
    seconds: float = SECONDS
    confinement: Confinement | None = None


def find_python(wanted: str | None, seconds: float, confinement: Confinement | None) -> Python:
    """A folder may be a virtual environment. A confined Python may read its own installation."""
    names = (
        [wanted, f"{wanted}/bin/python", f"{wanted}/Scripts/python"]
        if wanted
        else ["python3", "python"]
    )
    for path in filter(None, map(shutil.which, names[::-1] if os.name == "nt" else names)):
        said = run_program([path, "-I", "-c", _WHERE], Path(), LOADING_SECONDS)
        if not said.fault and len(lines := os.fsdecode(said.output).splitlines()) == 3:
            confinement = confinement and confinement.running(lines[:1]).reading(
                map(Path, lines[1:])
            )
            return Python(lines[0], seconds, confinement)
    where = quoted(wanted, 200) if wanted else "python3 on the PATH"
    raise InputError(f"There is no {where} that runs Python 3.8 or later. Name one with --python.")


@dataclass
class Runner:
    subject: Subject
    python: Python
    _stack: ExitStack = field(default_factory=ExitStack)
    _child: Running | None = None
    loading: dict[str, Any] = field(default_factory=dict)  # what the child said of it
    missing: list[str] = field(default_factory=list)  # packages that it failed to import
    _child_seconds: float = 0.0

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def seconds_used(self) -> float:
        """Return a reading of the processor time of the program and of our judging, together."""
        return self._child_seconds + time.thread_time()

    def load(self) -> Failure | None:
        """Start a child, unless one is running."""
        if self._child:
            return None
        self._stack.close()
        scratch = Path(
            self._stack.enter_context(
                TemporaryDirectory(prefix="kmtrace-", ignore_cleanup_errors=True)
            )
        )
        shutil.copytree(Path(__file__).with_name("child"), scratch / PACKAGE)
        subject, confinement = self.subject, self.python.confinement
        confinement = confinement and confinement.reading([Path(subject.folder)])
        command = [self.python.path, "-m", PACKAGE]
        self._child = self._stack.enter_context(
            started(command, scratch, confinement, VARIABLES, MOST_REPLY, is_asked=True)
        )
        reply = self._ask(subject.request(), LOADING_SECONDS)
        if isinstance(reply, Failure):
            return reply
        self.loading = reply
        for error in reply.get("failures", []):
            self._note_missing(failure_from(error))
        return None

    def _note_missing(self, failure: Failure | None) -> None:
        """Keep the name of a package that the program, and not our call of it, could not import."""
        if failure and failure.kind == "ModuleNotFoundError" and failure.places:
            self.missing += re.findall(r"No module named '(\w+)'", failure.message)

    def run(self, call: Call, sample: Sample, start: dict[str, Any], is_close: bool = False) -> Run:
        """If `is_close`, every value is kept, and not only the first few at each line."""
        request = {
            "setup": call.setup(sample, start),
            "prefix": OURS,
            "steps": [(step.text, step.line, step.is_needed) for step in call.steps],
            "results": call.results,
            "modules": self.subject.modules,
            "seed": sample.seed,
            "seconds": (seconds := self.python.seconds * (1 + len(sample.points) // 50)),
            "watch": seconds / (2 if is_close else 4),
            "most_values": 200 if is_close else 12,
            "most_numbers": 2000 + 20 * sample.points.size,
        }
        try:
            reply = self.load() or self._ask(request, 2 * seconds + 5)
            run = Run(sample, [], [], reply) if isinstance(reply, Failure) else _run(sample, reply)
        except UNREADABLE:  # the program has written over the reply
            return Run(sample, [], [], Failure("crash", "It ended without a result."))
        self._note_missing(run.failure)
        return run

    def _ask(self, request: dict[str, Any], seconds: float) -> Any:
        assert self._child is not None
        answer = self._child.ask(json.dumps(request).encode(), seconds)
        self._child_seconds += answer.seconds
        if answer.fault:
            self._child = None
            self._stack.close()  # which obeys a signal, if that is why it was stopped
            return Failure(
                answer.fault, " ".join([answer.message, *answer.errors.splitlines()[-1:]])
            )
        try:
            return dict(json.loads(answer.output))
        except UNREADABLE:
            return Failure("crash", "It ended without a result.")


def _run(sample: Sample, reply: dict[str, Any]) -> Run:
    values = [Seen(json.loads(text)) for text in reply["values"]]
    sightings = [
        Sighting(int(time), _place(*place), str(name), values[index])
        for time, *place, name, index in reply["events"]
    ]
    failure = failure_from(reply["error"]) if reply["error"] else None
    results = [] if failure else [Seen(x) for x in reply["results"] if x is not None]
    return Run(sample, results, sightings, failure, int(reply["lines"]), bool(reply["is_whole"]))


def _place(file: str, function: str, line: int) -> Place:
    return Place(str(file), str(function), int(line))


def failure_from(error: dict[str, Any]) -> Failure:
    return Failure(
        str(error["kind"]), str(error["message"]), tuple(_place(*x) for x in error["places"])
    )
