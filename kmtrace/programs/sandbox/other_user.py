"""Running a program as a user with no rights, where we are root and bubblewrap does not work.

Permissions decide what that user can reach, so a few are changed for the length of a run: secrets
are closed, and a way is opened to what the program needs, such as a Python under /root. Each is
changed by handing the file to the program's own group, so that no other user gains anything.
"""

import os
import random
import stat
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from kmtrace.files import real_path
from kmtrace.programs.sandbox.confinement import Confinement, harmless_variables, system_limits

assert sys.platform != "win32"
import fcntl  # noqa: E402
import grp  # noqa: E402
import pwd  # noqa: E402

SPARE_IDS = range(60_600, 61_100)  # which neither Debian nor systemd hands out
NO_ACCESS, PASS_THROUGH, READ = 0, stat.S_IXGRP, stat.S_IRGRP | stat.S_IXGRP


@dataclass(frozen=True, kw_only=True)
class OtherUser(Confinement):
    """A sandbox that runs a program as an unprivileged user, where bubblewrap does not work.

    Its `secret` may have files as well as folders. The program's folder is given to the user.
    """

    id: int  # of the user and of its group

    @contextmanager
    def around(
        self, command: Sequence[str], folder: Path
    ) -> Iterator[tuple[list[str], list[Path], dict[str, str]]]:
        """Set file permissions, and yield the wrapped command, writable folders and variables.

        On exit the user's processes are killed and the permissions are restored.
        """
        with ExitStack() as stack:
            stack.enter_context(_one_at_a_time())
            home = stack.enter_context(
                TemporaryDirectory(prefix="kmtrace-", ignore_cleanup_errors=True)
            )
            own = [folder, Path(home)]
            for path in own:
                self._hand_over(path)
            for path, access in self._access(own).items():
                stack.enter_context(self._allowing(path, access))
            stack.callback(self._stop_its_processes)
            user = [f"--reuid={self.id}", f"--regid={self.id}", "--clear-groups", "--no-new-privs"]
            variables = {"HOME": home, "TMPDIR": home, "USER": "student"}
            yield (
                [*system_limits(), "setpriv", *user, "--", *command],
                own,
                harmless_variables() | variables,
            )

    def _hand_over(self, folder: Path) -> None:
        """Make the sandbox's user the owner of a folder and all in it.

        This is done only once, since afterwards the folder may hold links to anything.
        """
        if folder.stat().st_uid != self.id:
            for path in (*folder.rglob("*"), folder):
                os.lchown(path, self.id, self.id)

    def _access(self, own: list[Path]) -> dict[Path, int]:
        """Return the files and folders whose permissions must change, with the access to give."""
        readable = [path for path in self.readable if path.exists()]
        ways = {real_path(path.parent) / path.name for path in readable}  # which may be links
        needed = {*map(real_path, [*own, *readable]), *ways}
        access = {path.parent: READ for path in self.secret if _anyone_can_delete_in(path.parent)}
        barriers = {p for path in needed for p in path.parents if not _mode(p) & stat.S_IXOTH}
        for path in (*barriers, *self.secret):
            access.update(_closed_except(path, needed))
        for path in readable:
            access.update(_opened(real_path(path)))
        return access

    @contextmanager
    def _allowing(self, path: Path, access: int) -> Iterator[None]:
        """Give the sandbox's group exactly this access to a path, and restore it on exit."""
        before = path.stat()
        mode = stat.S_IMODE(before.st_mode)
        os.chown(path, -1, self.id)
        try:
            path.chmod(mode & ~stat.S_IRWXG | access)
            yield
        finally:
            with suppress(FileNotFoundError):
                path.chmod(mode & ~stat.S_IRWXG)
                os.chown(path, -1, before.st_gid)
                path.chmod(mode)

    def _stop_its_processes(self) -> None:
        """Kill every process of the sandbox's user, even those that left the program's group.

        This must happen before the permissions are restored.
        """
        while processes := [p for p in _processes_by_user() if p.info["uids"].real == self.id]:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def unused_id() -> int:
    """Return a user id that no account, group or running process has."""
    taken = {user.pw_uid for user in pwd.getpwall()} | {group.gr_gid for group in grp.getgrall()}
    taken |= {process.info["uids"].real for process in _processes_by_user()}
    return random.choice([number for number in SPARE_IDS if number not in taken])


def _processes_by_user() -> list[psutil.Process]:
    """Return the live processes, each with its user's ids in `info`."""
    return [
        process
        for process in psutil.process_iter(["uids", "status", "num_threads"])
        if process.info["uids"]
        and (process.info["status"] != psutil.STATUS_ZOMBIE or process.info["num_threads"] > 1)
    ]


def _closed_except(path: Path, needed: Collection[Path]) -> Iterator[tuple[Path, int]]:
    """Yield the (path, access) changes that close a path, but for a way to each needed one."""
    if path in needed or path.is_symlink():
        return
    if any(path in other.parents for other in needed):
        yield path, PASS_THROUGH
        for inner in path.iterdir():
            yield from _closed_except(inner, needed)
    elif _mode(path) & stat.S_IRWXO:
        yield path, NO_ACCESS


def _opened(path: Path) -> Iterator[tuple[Path, int]]:
    """Yield the (path, access) changes that make a private file or folder readable, recursively."""
    if not (path.is_symlink() or _mode(path) & stat.S_IROTH):
        yield path, READ
        if path.is_dir():
            for inner in path.iterdir():
                yield from _opened(inner)


def _anyone_can_delete_in(folder: Path) -> bool:
    """Return whether a folder is writable by everyone and lacks the sticky bit."""
    return _mode(folder) & (stat.S_IWOTH | stat.S_ISVTX) == stat.S_IWOTH


def _mode(path: Path) -> int:
    """Return a path's mode bits, or 0 if it does not exist."""
    try:
        return path.stat().st_mode
    except FileNotFoundError:
        return 0


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Hold a machine-wide lock, so that only one run changes permissions at a time.

    Otherwise we would take another run's changed permissions for the original ones.
    """
    root = os.open("/", os.O_RDONLY)
    try:
        fcntl.flock(root, fcntl.LOCK_EX)
        yield
    finally:
        os.close(root)
