"""Confining other people's code with bubblewrap.

A confined program sees the system's programs and libraries, its own folder and an empty /tmp, and
no other file. It has no network, sees no other process, and has none of root's powers.
"""

import errno
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from kmtrace.errors import InputError
from kmtrace.files import real_path
from kmtrace.programs.sandbox.usage import MOST_DISK, MOST_MEMORY, MOST_THREADS

SYSTEM = ("usr", "bin", "sbin", "lib*", "nix/store")
SETTINGS = ("alternatives", "ld.so.*", "java*", "python*", "R", "fonts", "localtime", "passwd")
VARIABLES = (
    "PATH",
    "LANG",
    "LC_ALL",
    "TZ",
    "JAVA_HOME",
    "CLASSPATH",
    "PYENV_ROOT",
    "PYENV_VERSION",
)
ISOLATION = ("--unshare-all", "--die-with-parent", "--cap-drop", "ALL")

APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR_ADVICE = (
    " AppArmor blocks it here, as on Ubuntu 24.04. To allow it until the next restart, run: "
    "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0. To allow only bubblewrap, and for "
    "good, give /usr/bin/bwrap an AppArmor profile with the rule 'userns,'."
)


@dataclass(frozen=True)
class Confinement:
    """A bubblewrap sandbox, described by the folders to hide and the extra paths to show."""

    secret: tuple[Path, ...]  # folders that stay hidden even if they lie within a readable one
    readable: tuple[Path, ...] = ()

    def reading(self, paths: Iterable[Path]) -> Self:
        """Return a copy of this sandbox in which these paths can also be read."""
        return replace(self, readable=(*self.readable, *paths))

    def running(self, command: Sequence[str]) -> Self:
        """Return a copy of this sandbox that can read what a command needs in order to run.

        That is the installation of its program, and any file that it names by an absolute path.
        """
        words = [Path(part) for word in command[1:] for part in word.split(os.pathsep)]
        files = [path for path in words if path.is_absolute() and os.path.isfile(path)]  # noqa: PTH113
        is_outside = command and (os.sep not in command[0] or Path(command[0]).is_absolute())
        program = shutil.which(command[0]) if is_outside else None
        return self.reading([*files, *(self._installation(Path(program)) if program else ())])

    def _installation(self, program: Path) -> Iterator[Path]:
        """Yield the paths that must be readable to run a program, following its symbolic links.

        Each is the folder above a `bin`, or just the file if that folder holds private files.
        """
        for _ in range(10):
            prefix = program.parent.parent
            is_private = any(path.is_relative_to(prefix) for path in (*self.secret, Path.home()))
            is_prefix = program.parent.name in ("bin", "shims") and prefix.name != ".local"
            yield prefix if is_prefix and not is_private else program
            if not program.is_symlink():
                return
            program = Path(os.path.normpath(program.parent / program.readlink()))

    @contextmanager
    def around(
        self, command: Sequence[str], folder: Path
    ) -> Iterator[tuple[list[str], list[Path], dict[str, str]]]:
        """Yield the command wrapped to run in the sandbox, its writable folders and variables."""
        if not os.access(command[0], os.X_OK):
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
        with TemporaryDirectory(prefix="kmtrace-", ignore_cleanup_errors=True) as scratch:
            own = ["--bind", scratch, "/tmp", "--dev", "/dev", "--bind", scratch, "/dev/shm"]
            place = ["--bind", str(folder), str(folder), "--chdir", str(folder)]
            sealed = ["--proc", "/proc", *("--remount-ro", "/proc", "--remount-ro", "/dev")]
            hidden = self._hidden()
            sealed += [word for path in (*hidden, "/") for word in ("--remount-ro", str(path))]
            words = ["bwrap", *ISOLATION, *own, *self._mounts(hidden), *place, *sealed]
            yield (
                [*words, *system_limits(), *command],
                [folder, Path(scratch)],
                harmless_variables() | {"HOME": "/tmp"},
            )

    def _shown(self) -> list[Path]:
        """Return the paths that the program may read: the system's, and those in `readable`."""
        patterns = (*SYSTEM, *(f"etc/{name}" for name in SETTINGS))
        system = [path for pattern in patterns for path in Path("/").glob(pattern)]
        extra = (p for p in self.readable if not any(map(p.is_relative_to, system)))
        return [path for path in dict.fromkeys([*system, *extra]) if path.exists()]

    def _hidden(self) -> list[Path]:
        """Return the outermost secret folders that lie in a readable one, and need masking."""
        shown = self._shown()
        inside = {p for p in self.secret if p.is_dir() and any(s in p.parents for s in shown)}
        return [path for path in inside if not inside & set(path.parents)]

    def _mounts(self, hidden: list[Path]) -> Iterator[str]:
        """Yield bubblewrap's arguments that mount the readable paths and mask the hidden ones.

        Outer folders come first, so that each inner one overrides them.
        """
        shown = self._shown()
        for path in sorted({*shown, *hidden}, key=lambda path: len(path.parts)):
            outer = [p for p in path.parents if p in shown or p in hidden]
            if path in hidden:
                yield from ("--tmpfs", str(path))
            elif not outer or outer[0] in hidden:
                yield from ("--ro-bind", str(path), str(path))


def harmless_variables() -> dict[str, str]:
    """Return the few of our environment's variables that a confined program may see."""
    return {name: os.environ[name] for name in VARIABLES if name in os.environ}


def system_limits() -> list[str]:
    """Return the command prefix that lowers priority and limits memory, files and processes.

    The system enforces these limits between our own checks of the totals.
    """
    sizes = f"--data={4 * MOST_MEMORY * 10**6}", f"--fsize={MOST_DISK * 10**6 + 1}"
    return ["nice", "prlimit", *sizes, f"--nproc={2 * MOST_THREADS}", "--core=0", "--"]


def confinement_from(secret: Iterable[str | Path | None]) -> Confinement:
    """Return a bubblewrap sandbox that hides these places and the working directory.

    For a file, its whole folder is hidden. Raise InputError if bubblewrap cannot be used here.
    """
    places = (real_path(path) for path in (*secret, ".") if path)
    confinement = Confinement(tuple(path if path.is_dir() else path.parent for path in places))
    if sys.platform != "linux":
        why = "That needs Linux."
    elif not shutil.which("bwrap"):
        why = "Install bubblewrap, as with: sudo apt install bubblewrap."
    elif not (why := _probe_bubblewrap(confinement)):
        return confinement
    raise InputError(
        f"Other people's code cannot be confined here. {why} In a container or a machine that you "
        "can throw away, --unconfined runs it with your own rights."
    )


def _probe_bubblewrap(confinement: Confinement) -> str:
    """Run `true` in the sandbox, and return bubblewrap's error message, or "" if it works."""
    with (
        TemporaryDirectory(prefix="kmtrace-") as folder,
        confinement.around([shutil.which("true") or "true"], Path(folder)) as (words, _, _),
    ):
        tried = subprocess.run(words, capture_output=True, text=True, errors="replace")
    if not tried.returncode:
        return ""
    is_apparmor = APPARMOR_SWITCH.is_file() and APPARMOR_SWITCH.read_text("ascii").strip() == "1"
    return f"Bubblewrap says: {tried.stderr.strip()[:200]}." + _APPARMOR_ADVICE * is_apparmor
