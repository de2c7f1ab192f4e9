"""Checking the memory, threads and disk space that a program and all its children use.

The system's own limits apply to one process or one file, so the totals are watched from outside.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

MOST_MEMORY, MOST_DISK = 2000, 500  # megabytes
MOST_THREADS, MOST_FILES = 500, 20_000


def exceeded_limit(
    processes: Sequence[psutil.Process], written: Sequence[Path]
) -> tuple[str, str] | None:
    """Return the name of a limit that has been exceeded and a message about it, or else None.

    Memory and threads are summed over `processes`, and disk use over the `written` folders.
    """
    memory = threads = 0
    sizes: dict[int, int] = {}  # of files, by their inodes
    for process in processes:
        with suppress(psutil.Error, OSError):  # it has just ended
            own_memory, own_threads = process.memory_info().rss, process.num_threads()
            memory += own_memory
            threads += own_threads
            if written:
                sizes.update(_deleted_files(process.pid))
        if threads > MOST_THREADS:
            return (
                "processes",
                f"It had over {MOST_THREADS} processes and threads, and was stopped.",
            )
    if memory > MOST_MEMORY * 10**6:
        return "memory", f"It used over {MOST_MEMORY:,} MB of memory and was stopped."
    for folder in written:
        for count, (inode, size) in enumerate(_file_sizes(folder)):
            sizes[inode] = size
            if count > MOST_FILES:
                return "disk", f"It made over {MOST_FILES:,} files and was stopped."
    if sum(sizes.values()) > MOST_DISK * 10**6:
        return "disk", f"It wrote over {MOST_DISK} MB and was stopped."
    return None


def process_tree(pid: int) -> list[psutil.Process]:
    """Return a process, its descendants, and those in its session whose parents have ended."""
    found = []
    with suppress(psutil.Error):
        found = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    if sys.platform != "win32":
        for other in set(psutil.pids()) - {process.pid for process in found}:
            with suppress(psutil.Error, OSError):  # it has just ended
                if other and os.getsid(other) == pid:
                    found.append(psutil.Process(other))
    return found


def _file_sizes(folder: Path) -> Iterator[tuple[int, int]]:
    """Yield the inode and size of everything under a folder.

    If part of it cannot be read, one more entry is yielded that exceeds the disk limit.
    """
    errors: list[OSError] = []
    for place, folders, names in os.walk(folder, onerror=errors.append):
        for name in (*folders, *names):
            with suppress(OSError):
                status = os.lstat(os.path.join(place, name))  # noqa: PTH118
                yield status.st_ino, status.st_size
    if any(not isinstance(error, FileNotFoundError | NotADirectoryError) for error in errors):
        yield 0, MOST_DISK * 10**6 + 1


def _deleted_files(pid: int) -> Iterator[tuple[int, int]]:
    """Yield the inode and size of each file that a process has deleted but still holds open.

    Such a file takes up disk space until it is closed.
    """
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(OSError):
            if (status := link.stat()).st_nlink == 0:
                yield status.st_ino, status.st_size
