"""The process's standard streams, made to behave alike on every system."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO


@contextmanager
def standard_streams() -> Iterator[None]:
    """Set up standard output and error as UTF-8 for the block, and flush them at its end.

    Python gives None for a stream that the shell closed, as with `>&-`. In its place, input is
    empty, messages are dropped, and a result fails to be written.
    """
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_RDONLY))
    sys.stdout = _writer(sys.stdout.fileno() if sys.stdout else os.open(os.devnull, os.O_RDONLY))
    sys.stderr = _writer(sys.stderr.fileno() if sys.stderr else os.open(os.devnull, os.O_WRONLY))
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # it has been reported, and Python would try again on the way out
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _writer(descriptor: int) -> TextIO:
    """Return a UTF-8 text stream that writes to this file descriptor.

    It is buffered by lines even under PYTHONUNBUFFERED, where a write can stop halfway in silence.
    """
    return os.fdopen(
        descriptor,
        "w",
        buffering=1,
        encoding="utf-8",
        errors="backslashreplace",
        newline="\n",
        closefd=False,
    )
