"""Checksums of the results that kmtrace wrote, kept in the user's own folder for kmtrace.

Plain text has no place for a signature, and a signature would survive a person's edits. A
receipt shows both that kmtrace wrote a file and that nobody has changed it since.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path


def checksum(path: Path) -> str:
    """Return the SHA-256 digest of a file's content, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_receipt(path: Path) -> None:
    """Store the file's checksum, so that kmtrace can later tell that nobody has changed it.

    A failure is ignored: it only means that the file will not be overwritten later.
    """
    if can_keep_receipts():
        with suppress(OSError):
            _receipt_for(path).write_bytes(checksum(path).encode())


def matches_receipt(path: Path) -> bool:
    """Return whether the file still has the checksum that kmtrace stored on writing it."""
    try:
        return _receipt_for(path).read_bytes() == checksum(path).encode()
    except OSError:
        return False


def can_keep_receipts() -> bool:
    """Create the user's folder for checksums of results, and return whether it is writable."""
    with suppress(OSError):
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return os.access(_folder(), os.W_OK)


def _receipt_for(path: Path) -> Path:
    """Return the path at which the checksum of this file is stored."""
    return _folder() / hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()


def _folder() -> Path:
    """Return the user's folder in which checksums of kmtrace's results are stored."""
    from click import get_app_dir  # `import kmtrace` need not load the command line's library

    return Path(get_app_dir("kmtrace", roaming=False), "receipts")
