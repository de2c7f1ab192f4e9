"""Keeping what a program writes inside the scratch folder.

There are three layers. Python's file functions are redirected to a shadow of the disk, so that a
program can save its results anywhere and read them back. An audit hook refuses a write that gets
past them. On Linux, the kernel also refuses the writes of compiled code, which Python cannot see.
"""

# This file replaces the functions that pathlib is built on, so it does not use pathlib.
# ruff: noqa: PTH103, PTH106, PTH107, PTH109, PTH110, PTH112, PTH113, PTH114, PTH117, PTH118
# ruff: noqa: PTH120, PTH208

from __future__ import annotations

import errno
import os
import shutil
import sys
import threading
from contextlib import suppress
from functools import partial
from typing import Any, Callable

from . import landlock, other_programs

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
LOOKS = ("stat", "lstat", "access", "listdir", "scandir", "chdir", "listxattr", "getxattr")
TESTS = ("exists", "lexists", "isfile", "isdir")  # which on Windows do not go through os.stat
EDITS = ("chmod", "chown", "utime", "truncate", "chflags", "setxattr", "removexattr")
AUDITED = {  # each event that changes the disk, and which of its arguments are paths
    **{f"os.{name}": (0,) for name in (*EDITS, "mkdir", "remove", "rmdir")},
    **{"os.rename": (0, 1), "os.link": (0, 1), "os.symlink": (1,), "sqlite3.connect": (0,)},
}
ON_THE_LINK = ("os.remove", "os.rename", "os.symlink")  # and not on the file that it leads to
FOLDER_HANDLES = {  # the arguments that can make a relative path count from an open folder
    **{name: slice(-1, None) for name in ("os.remove", "os.rmdir", "os.mkdir", "os.symlink")},
    **{name: slice(-1, None) for name in ("os.chmod", "os.chown", "os.utime")},
    **{name: slice(-2, None) for name in ("os.rename", "os.link")},
}

Function = Callable[..., Any]


class _Unredirected(threading.local):
    """Within `with`, this thread sees the real disk. The audit hook still applies."""

    depth = 0

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(self, *error: object) -> None:
        self.depth -= 1


class Shadow:
    """The disk as the program sees it: the real one, with the program's changes laid over it."""

    def __init__(self, scratch: str) -> None:
        self.scratch = os.path.realpath(scratch)
        self.unredirected = _Unredirected()
        self._ours = set(os.listdir(scratch))
        self._nowhere = os.path.realpath(os.devnull)
        self._changed: set[str] = set()  # the real paths that it has written or removed

    def reset(self) -> None:
        """Forget all that the program has written, so that no run sees what another left."""
        with self.unredirected:
            os.chdir(self.scratch)
            for name in set(os.listdir()) - self._ours:
                with suppress(OSError):  # Windows keeps a file that is still open
                    _delete(os.path.join(self.scratch, name))
        self._changed.clear()

    def real(self, path: Any, follows_link: bool = True) -> str:
        """Return the full path, with no `..` and no links."""
        folder, name = os.path.split(text := os.fsdecode(path))
        with self.unredirected:
            if follows_link or name in ("", os.curdir, os.pardir):
                return os.path.realpath(text)
            return os.path.join(os.path.realpath(folder), name)

    def is_harmless(self, real: str) -> bool:
        return real == self._nowhere or (real + os.sep).startswith(self.scratch + os.sep)

    def has_written(self, path: Any) -> bool:
        return isinstance(path, (str, os.PathLike)) and self.real(path) in self._changed

    def _counterpart(self, real: str) -> str:
        """Return the path in the scratch folder that stands for a real one."""
        if self.is_harmless(real):
            return real
        drive, rest = os.path.splitdrive(real)
        drive = "".join(filter(str.isalnum, drive))
        return os.path.join(self.scratch, ".outside", drive, rest.lstrip(os.sep))

    def for_reading(self, path: Any) -> Any:
        """Return the path at which to look for this one."""
        if not self._changed or self.is_harmless(real := self.real(path)):
            return path
        counterpart = self._counterpart(real)
        if any((real + os.sep).startswith(changed + os.sep) for changed in list(self._changed)):
            return counterpart
        with self.unredirected:
            is_new_folder = os.path.isdir(counterpart) and not os.path.exists(real)
        return counterpart if is_new_folder else path

    def for_writing(self, path: Any, keeps_content: bool = False, follows_link: bool = True) -> str:
        """Return the path at which to write this one, in a folder that exists."""
        real = self.real(path, follows_link)
        if real == self._nowhere:
            return os.devnull
        source, counterpart = self.for_reading(real), self._counterpart(real)
        with self.unredirected:
            os.makedirs(os.path.dirname(counterpart), exist_ok=True)
            if keeps_content and source != counterpart and os.path.isdir(source):
                os.makedirs(counterpart, exist_ok=True)
                return counterpart  # what the real folder holds stays in sight
            if keeps_content and source != counterpart and os.path.isfile(source):
                shutil.copyfile(source, counterpart)
        self._changed.add(real)
        return counterpart


def _delete(path: str) -> None:
    """Delete a file or a whole folder, by full paths, which the audit hook can check."""
    if os.path.isdir(path) and not os.path.islink(path):
        for name in os.listdir(path):
            _delete(os.path.join(path, name))
        os.rmdir(path)
    elif os.path.lexists(path):
        os.remove(path)


def _refusal(path: object) -> PermissionError:
    return PermissionError(errno.EACCES, "kmtrace lets it write only in its scratch folder", path)


class _Redirections:
    """Each method does the work of a file function, `original`, on the shadow."""

    def __init__(self, shadow: Shadow) -> None:
        self._shadow = shadow

    def install(self) -> None:
        self._replace(os, LOOKS, self._look)
        self._replace(os.path, TESTS, self._look)
        self._replace(os, EDITS, self._edit)
        self._replace(os, ["open"], self._open_descriptor)
        self._replace(os, ["mkdir", "mkfifo"], self._create)
        self._replace(os, ["remove", "unlink", "rmdir"], self._remove)
        self._replace(shutil, ["rmtree"], self._remove_tree)
        self._replace(os, ["rename", "replace"], self._rename)
        self._replace(os, ["link", "symlink"], self._link)
        with suppress(ImportError):
            import sqlite3

            self._replace(sqlite3, ["connect"], self._connect)
        built_in = open
        for module in [m for name, m in sys.modules.items() if m and name != "_io"]:
            names = [name for name, value in vars(module).items() if value is built_in]
            self._replace(module, names, self._open)  # builtins, io, and those that kept a copy
        if sys.platform == "win32":
            vars(sys.modules["_winapi"]).pop("CopyFile2", None)  # so that shutil uses open

    def _replace(self, module: object, names: Any, method: Function) -> None:
        for name in names:
            if hasattr(module, name):
                setattr(module, name, partial(self._call, method, getattr(module, name)))

    def _call(self, method: Function, original: Function, /, *given: Any, **named: Any) -> Any:
        for keyword in ("file", "path", "src", "database"):
            if not given and keyword in named:
                given = (named.pop(keyword),)
        has_path = given and isinstance(given[0], (str, bytes, os.PathLike))
        has_handle = any(named[x] is not None for x in named if x.endswith("dir_fd"))
        if has_handle and method == self._open_descriptor and given[1] & WRITING:
            raise _refusal(given[0])  # the audit hook is not told of this handle
        if self._shadow.unredirected.depth or has_handle or not has_path:
            return original(*given, **named)
        return method(original, *given, **named)

    def _look(self, original: Function, path: Any, *rest: Any, **named: Any) -> Any:
        return original(self._shadow.for_reading(path), *rest, **named)

    def _edit(self, original: Function, path: Any, *rest: Any, **named: Any) -> Any:
        return original(self._shadow.for_writing(path, keeps_content=True), *rest, **named)

    def _open(
        self, original: Function, path: Any, mode: str = "r", *rest: Any, **named: Any
    ) -> Any:
        if not set(mode) & set("wax+"):
            return self._look(original, path, mode, *rest, **named)
        keeps_content = not set(mode) & set("wx") or "opener" in named  # tempfile opens a folder
        return original(self._shadow.for_writing(path, keeps_content), mode, *rest, **named)

    def _open_descriptor(
        self, original: Function, path: Any, flags: int, *rest: Any, **named: Any
    ) -> Any:
        if not flags & WRITING:
            return self._look(original, path, flags, *rest, **named)
        keeps_content = not (flags & os.O_CREAT and flags & (os.O_TRUNC | os.O_EXCL))
        return original(self._shadow.for_writing(path, keeps_content), flags, *rest, **named)

    def _connect(self, original: Function, path: Any, *rest: Any, **named: Any) -> Any:
        if path in ("", ":memory:"):
            return original(path, *rest, **named)
        return original(self._shadow.for_writing(path), *rest, **named)

    def _create(self, original: Function, path: Any, *rest: Any, **named: Any) -> None:
        """Succeed even if the real disk has it, as it will once the student has run the program."""
        if os.path.exists(path):
            self._shadow.for_writing(path, keeps_content=True)
        else:
            original(self._shadow.for_writing(path), *rest, **named)

    def _remove(self, original: Function, path: Any, **named: Any) -> None:
        if not os.path.lexists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))
        self._remove_tree(original, path)

    def _remove_tree(self, original: Function, path: Any, *rest: Any, **named: Any) -> None:
        counterpart = self._shadow.for_writing(path, follows_link=False)
        if counterpart != os.devnull:
            with self._shadow.unredirected:
                _delete(counterpart)

    def _rename(self, original: Function, source: Any, dst: Any, **named: Any) -> None:
        old = self._shadow.for_writing(source, keeps_content=True, follows_link=False)
        original(old, self._shadow.for_writing(dst, follows_link=False))

    def _link(self, original: Function, source: Any, dst: Any, *rest: Any, **named: Any) -> None:
        """Copy the file, since a write to a link would reach the real one."""
        if os.path.isfile(source):
            shutil.copyfile(source, dst)


def _audit(shadow: Shadow, event: str, arguments: tuple[Any, ...]) -> None:
    """Refuse a change outside the scratch folder."""
    if event == "open":
        paths = arguments[:1] if arguments[2] & WRITING else ()
    elif event in AUDITED:
        paths = tuple(arguments[place] for place in AUDITED[event])
    else:
        return
    handles = arguments[FOLDER_HANDLES.get(event, slice(0))]
    for path in paths:
        if isinstance(path, int) or path in ("", ":memory:"):  # an open file, or none at all
            continue
        is_unknown = any(handle not in (None, -1) for handle in handles) and not os.path.isabs(path)
        if is_unknown or not shadow.is_harmless(shadow.real(path, event not in ON_THE_LINK)):
            raise _refusal(path)


def install() -> Shadow:
    """Guard this process, whose current folder is the scratch folder, for the rest of its life."""
    shadow = Shadow(os.getcwd())
    os.environ.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), shadow.scratch))
    landlock.allow_writes_only_in(shadow.scratch)
    other_programs.forbid()
    _Redirections(shadow).install()
    if sys.version_info < (3, 11):
        sys.modules.pop("pathlib", None)  # which kept the functions that it found on import
    sys.addaudithook(partial(_audit, shadow))
    return shadow
