"""Asking Linux to refuse this process's writes, by Landlock, which needs no rights or tools.

See https://docs.kernel.org/userspace-api/landlock.html for the calls and their numbers.
"""

from __future__ import annotations

import os
import struct
import sys
from contextlib import suppress

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # system calls
ASK_VERSION, PATH_BENEATH, NO_NEW_PRIVILEGES = 1, 1, 38
WRITE_FILE, REMOVE_AND_MAKE, MOVE, TRUNCATE = 1 << 1, 0b111111111 << 4, 1 << 13, 1 << 14


def allow_writes_only_in(folder: str) -> bool:
    """Return whether the kernel now enforces this, which needs Linux 5.13 or later."""
    if sys.platform != "linux":
        return False
    try:
        import ctypes
    except ImportError:  # a Python can be built without it
        return False
    libc = ctypes.CDLL(None)

    def call(*arguments: int | bytes | None) -> int:
        return int(
            libc.syscall(*(ctypes.c_long(x) if isinstance(x, int) else x for x in arguments))
        )

    if (version := call(CREATE_RULESET, None, 0, ASK_VERSION)) < 1:
        return False
    writes = WRITE_FILE | REMOVE_AND_MAKE | MOVE * (version >= 2) | TRUNCATE * (version >= 3)
    rules = call(CREATE_RULESET, struct.pack("=Q", writes), 8, 0)
    if rules < 0:
        return False
    # multiprocessing keeps its locks in /dev/shm, which is memory and not a disk.
    for path, allowed in ((folder, writes), ("/dev/shm", writes), (os.devnull, WRITE_FILE)):
        with suppress(FileNotFoundError):
            handle = os.open(path, os.O_PATH)
            call(ADD_RULE, rules, PATH_BENEATH, struct.pack("=Qi", allowed, handle), 0)
            os.close(handle)
    libc.prctl(NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    is_enforced = call(RESTRICT_SELF, rules, 0) == 0
    os.close(rules)
    return is_enforced
