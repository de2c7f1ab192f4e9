"""Checksums of the results that kmtrace wrote, kept in the user's own folder for kmtrace.

Plain text has no place for a signature, and a signature would survive a person's edits. A
receipt shows both that kmtrace wrote a file and that nobody has changed it since.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_receipt(path: Path) -> None:
    """Note what the file holds now. If that fails, the file is only the harder to replace."""
    if can_keep_receipts():
        with suppress(OSError):
            _receipt_for(path).write_bytes(checksum(path).encode())


def matches_receipt(path: Path) -> bool:
    """Return whether the file is just as kmtrace left it."""
    try:
        return _receipt_for(path).read_bytes() == checksum(path).encode()
    except OSError:
        return False


def can_keep_receipts() -> bool:
    with suppress(OSError):
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return os.access(_folder(), os.W_OK)


def _receipt_for(path: Path) -> Path:
    return _folder() / hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()


def _folder() -> Path:
    from click import get_app_dir  # `import kmtrace` need not load the command line's library

    return Path(get_app_dir("kmtrace", roaming=False), "receipts")
