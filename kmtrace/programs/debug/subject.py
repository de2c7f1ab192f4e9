"""The program that is examined: a file, or a function or class from a running Python."""

import linecache
import marshal
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle

from kmtrace.errors import InputError
from kmtrace.files import real_path
from kmtrace.programs.debug.routines import Routine, files_of, routine_of, routines_in
from kmtrace.programs.debug.source import Source, read_source
from kmtrace.words import find_name


@dataclass(frozen=True)
class Subject:
    title: str
    source: Source  # with no lines, if it is live
    routines: dict[str, Routine]
    entry: str = ""  # if the user has named it
    folder: str = ""  # in which its own modules are
    pickled: bytes = b""
    files: tuple[str, ...] = ()
    modules: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(
            [self.title, *(self.source.lines or (r.text for r in self.routines.values()))]
        )

    def source_of(self, file: str) -> Source:
        if file == self.source.file:
            return self.source
        is_own = file in self.files or (self.folder and real_path(file).is_relative_to(self.folder))
        linecache.checkcache(file)
        return Source(
            file, tuple(x.rstrip("\n") for x in linecache.getlines(file)) if is_own else ()
        )

    def request(self) -> dict[str, Any]:
        """What the child needs to load it."""
        text = self.text
        return {
            "file": self.source.file,
            "folder": self.folder,
            "path": [self.folder] if self.folder else [str(real_path(path)) for path in sys.path],
            "own_files": [self.source.file, *self.files],
            "pieces": [self.source.piece(statement) for statement in self.source.loaded],
            "pickled": self.pickled.hex(),
            "libraries": re.findall(r"(?:from|import) ((?:scipy|sklearn|pandas)[\w.]*)", text)
            + [f"scipy.{x}" for x in re.findall(r"\b(?:scipy|sp)\.(stats|spatial|special)", text)],
            "numpy_names": re.findall(r"(?:\bnp\.|\bnumpy\.|(?=\bmat\())(\w+)", text),
        }


def subject_in(path: Path, entry: str = "") -> Subject:
    source = replace(read_source(path), file=str(real_path(path)))
    routines = routines_in(source)
    if entry:
        if not routines:
            raise InputError(f"{path} defines no function or class.")
        name, dot, method = entry.partition(".")
        entry = list(routines)[find_name(name, routines, "definition")] + dot + method
    return Subject(path.name, source, routines, entry, str(real_path(path).parent))


def subject_of(live: Callable[..., object]) -> Subject:
    """It goes to the child as it now stands, with the functions and the values that it names."""
    if not callable(live) or not (files := files_of(live)):
        raise InputError(
            "Give a function or a class of your own: not a call, a partial or an object's method."
        )
    name = live.__name__ if live.__name__.isidentifier() else "function"
    routines, pickled = {name: routine_of(live, name)}, _pickled(live, name)
    return Subject(
        name, Source("", ()), routines, name, "", pickled, tuple(files), [live.__module__]
    )


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        """Code keeps the name of its file or cell, which cloudpickle would drop."""
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def _pickled(live: Callable[..., object], name: str) -> bytes:
    with ExitStack() as stack:
        if (module := sys.modules.get(live.__module__)) and live.__module__ != "__main__":
            cloudpickle.register_pickle_by_value(module)  # or the child would run its top level
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _Pickler(file := BytesIO()).dump({name: live})
        except (pickle.PicklingError, TypeError) as error:
            message = f"{name} uses a value that cannot go to another process: {error}."
            raise InputError(message) from error
    return file.getvalue()
