"""The child process in which a program runs, for as many inputs as are tried."""

import json
import os
import re
import shutil
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from kmtrace.engine.frozen import Floats
from kmtrace.engine.trace import Json
from kmtrace.errors import InputError
from kmtrace.files import real_path
from kmtrace.programs.debug.calling.call import Call, Splices, Statement
from kmtrace.programs.debug.calling.forms import SAVED
from kmtrace.programs.debug.calling.slicing import Slicer
from kmtrace.programs.debug.live import LIVE_FILE
from kmtrace.programs.debug.run import UNREADABLE, Failure, LoopPlan, Pass, Place, Run
from kmtrace.programs.debug.samples import Sample
from kmtrace.programs.debug.seen import snapshot_of
from kmtrace.programs.debug.showing import silencing
from kmtrace.programs.debug.source import Source, Splice
from kmtrace.programs.debug.subject import OURS, Subject
from kmtrace.programs.debug.syntax import stored
from kmtrace.programs.sandbox.confinement import Confinement
from kmtrace.programs.sandbox.process import Running, run_program, started
from kmtrace.words import quoted

SECONDS = 2.0  # of processor time, for one round of the main loop
LOADING_SECONDS = 60.0
MOST_REPLY = 50_000_000  # bytes
PACKAGE = "kmtrace_child"
VARIABLES = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"}
_WHERE = """
import os, sys
assert sys.version_info >= (3, 8)
sys.stdout.buffer.write(os.fsencode("\\n".join([sys.executable, sys.prefix, sys.base_prefix])))
"""


@dataclass(frozen=True)
class Python:
    """The Python that has the student's libraries, with the limits on what it runs."""

    path: str
    seconds: float = SECONDS
    confinement: Confinement | None = None


def find_python(wanted: str | None, seconds: float, confinement: Confinement | None) -> Python:
    """Return the Python that the user wants, which may be a virtual environment's folder."""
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
    """A context manager that runs one program again and again, in one child process."""

    subject: Subject
    python: Python
    missing: list[str] = field(default_factory=list)  # packages that the program failed to import
    absent: list[str] = field(default_factory=list)  # others, which got stand-ins
    dropped: list[str] = field(default_factory=list)  # old names of NumPy's that were put back
    _stack: ExitStack = field(default_factory=ExitStack)
    _child: Running | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def start(self) -> Failure | None:
        """Start a child process, unless one is running. Return why that failed, if it did."""
        if self._child:
            return None
        self._stack.close()
        temporary = TemporaryDirectory(prefix="kmtrace-", ignore_cleanup_errors=True)
        scratch = Path(self._stack.enter_context(temporary))
        shutil.copytree(Path(__file__).with_name("child"), scratch / PACKAGE)
        text, file = self.subject.text, self.subject.source.file
        folders = list(map(real_path, sys.path)) if file == LIVE_FILE else [Path(file).parent]
        confinement = self.python.confinement and self.python.confinement.reading(folders)
        command = [self.python.path, "-m", PACKAGE]
        self._child = self._stack.enter_context(
            started(command, scratch, confinement, VARIABLES, MOST_REPLY, is_asked=True)
        )
        request = {
            "files": [source.file for source in self.subject.sources],
            "path": list(map(str, folders)),
            "pickled": self.subject.pickled.hex(),
            "libraries": sorted({*re.findall(r"\b(pandas|scipy)\b", text)})
            + ["numpy.matlib"] * (".matlib" in text)
            + [f"scipy.{x}" for x in re.findall(r"\b(?:scipy|sp)\.(stats|spatial)\.\w+[.(]", text)],
            "numpy_names": re.findall(r"(?:\bnp\.|\bnumpy\.|(?=\bmat\())(\w+)", text),
        }
        if isinstance(reply := self._ask(request, LOADING_SECONDS), Failure):
            return reply
        self.dropped = reply.get("dropped", [])
        return None

    def run(
        self,
        call: Call,
        sample: Sample,
        start: Mapping[str, Floats],
        plan: LoopPlan,
        edits: Splices | None = None,
        wants_lines: bool = False,
    ) -> Run:
        """Run a call on a sample, with these edits to a copy of the program."""
        splices = {x: [*hooks, *(edits or {}).get(x, ())] for x, hooks in self._hooks.items()}
        modules = [*self._siblings, (self.subject.source, call.statements)]
        seconds = self.python.seconds * (1 + len(sample.points) // 50)
        request = {
            "modules": [self._module(source, own, splices) for source, own in modules],
            "setup": SAVED + call.form.setup(sample, start),
            "prefix": OURS,
            "answer": call.answer,
            "seed": sample.seed,
            "seconds": seconds,
            "plan": plan._asdict(),
            "wants_lines": wants_lines,
            "most_numbers": 2000 + 20 * sample.points.size,
        }
        try:
            reply = self.start() or self._ask(request, LOADING_SECONDS + 50 * seconds)
            if isinstance(reply, Failure):
                return Run(sample, reply)
            run, self.absent = _run_from(reply, sample, plan), list(map(str, reply["absent"]))
        except UNREADABLE:  # the program has written over the reply
            return Run(sample, Failure("crash", "It ended without a result."))
        for failure in filter(None, [run.failure, *run.passed_over.values()]):
            if failure.kind == "ModuleNotFoundError" and (
                failure.places or "numpy" in self.subject.text
            ):
                self.missing += re.findall(r"No module named '(\w+)'", failure.message)
        return run

    @cached_property
    def _hooks(self) -> dict[Source, list[Splice]]:
        """The changes that put our hooks into the loops of each file, and take out its plots."""
        hooks = {source: silencing(self.subject, source) for source in self.subject.sources}
        for loop in self.subject.loops:
            hooks[loop.source] += loop.hook
        return hooks

    @cached_property
    def _siblings(self) -> list[tuple[Source, tuple[Statement, ...]]]:
        """Each module beside the program, with its definitions and what they need."""
        found = []
        for source in self.subject.siblings:
            slicer = Slicer(self.subject, source.statements)
            names = {x for statement in source.statements for x in stored(statement)}
            names -= {name for name in slicer.variables if not name.isupper()}
            needed = names.union(
                *(slicer.reads(s) for s in source.statements if hasattr(s, "name"))
            )
            found.append((source, tuple(Statement("", source, s) for s in slicer.slice(needed)[0])))
        return found

    def _module(self, source: Source, statements: tuple[Statement, ...], splices: Splices) -> Json:
        """Return one module of a request: the names that it is imported by, and its code."""
        stem = Path(source.file).stem
        names = ["program.main"] if source is self.subject.source else [stem, f"program.{stem}"]
        pieces = [statement.piece(splices) for statement in statements]
        return {"names": names, "file": source.file, "pieces": pieces}

    def _ask(self, request: Json, seconds: float) -> Any:
        """Send the child a request, and return its reply or a Failure."""
        assert self._child is not None
        answer = self._child.ask(json.dumps(request).encode(), seconds)
        if answer.fault:
            self._child = None
            self._stack.close()  # which obeys a signal, if that is why it was stopped
            last_words = answer.errors.splitlines()[-1:]
            return Failure(answer.fault, " ".join([answer.message, *last_words]))
        try:
            return dict(json.loads(answer.output))
        except UNREADABLE:
            return Failure("crash", "It ended without a result.")


def _run_from(reply: Json, sample: Sample, plan: LoopPlan) -> Run:
    """Return the run that the child's reply describes."""

    def snapshot(indices: Json) -> Any:
        return snapshot_of({name: reply["values"][index] for name, index in indices.items()})

    passes = []
    for one in filter(lambda one: one["rounds"], reply["passes"]):
        rounds = list(map(snapshot, one["rounds"]))
        last = rounds[-2:] if one["end"] == "cut" else []
        passes.append(Pass(**one | {"rounds": rounds[: plan.kept + 1], "last": last}))
    return Run(
        sample,
        _failure_from(reply["error"]) if reply["error"] else None,
        passes,
        snapshot(reply["results"]),
        int(reply["steps"]),
        bool(reply["is_cut"]),
        frozenset(Place(*place) for place in reply["lines"]),
        {error["index"]: _failure_from(error) for error in reply["passed_over"]},
        int(reply["calls"]),
        bool(reply["has_read"]),
        reply["form"],
    )


def _failure_from(error: Json) -> Failure:
    places = tuple(Place(str(file), int(line)) for file, line in error["places"])
    return Failure(str(error["kind"]), str(error["message"]), places)
