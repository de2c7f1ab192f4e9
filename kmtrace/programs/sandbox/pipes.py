"""Reading what a program prints, while it runs."""

import selectors
import sys
import threading
from io import RawIOBase
from typing import cast

CHUNK, PIPE_CAPACITY = 2**16, 2**20  # bytes
WINDOWS_TIMEOUT = 30  # seconds


class PipeReader(threading.Thread):
    """A thread that empties a pipe, so that the program never blocks on it.

    The last `most` bytes are in `kept`, and `overflowed` says whether there were more.
    """

    def __init__(self, pipe: object, most: int) -> None:
        super().__init__(daemon=True)
        self._pipe, self._most = cast(RawIOBase, pipe), most
        self._has_ended = False
        self.kept = bytearray()
        self.overflowed = False
        self.start()

    def finish(self) -> None:
        """Wait until all that the ended program printed has been read, however slow we are.

        The pipe's end may never come, since a child that has left the group can hold it open.
        """
        self._has_ended = True
        self.join(WINDOWS_TIMEOUT if sys.platform == "win32" else None)

    def run(self) -> None:
        """Read the pipe until it closes, or the program has ended and its output is all read."""
        read_since_end = 0
        with self._pipe:
            while read_since_end <= PIPE_CAPACITY and (chunk := self._next_chunk()):
                read_since_end += len(chunk) if self._has_ended else 0
                self.overflowed |= len(self.kept) + len(chunk) > self._most
                self.kept += chunk
                del self.kept[: -self._most]

    def _next_chunk(self) -> bytes | None:
        """Wait for more bytes and return them. Return no bytes, or None, if no more will come."""
        if sys.platform == "win32":  # which cannot tell whether a pipe is empty
            return self._pipe.read(CHUNK)
        with selectors.PollSelector() as selector:
            selector.register(self._pipe, selectors.EVENT_READ)
            while True:
                is_last_look = self._has_ended
                if selector.select(0 if is_last_look else 0.1):
                    return self._pipe.read(CHUNK)
                if is_last_look:
                    return None
