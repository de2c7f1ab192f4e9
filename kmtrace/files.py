"""Reading a file up to a size limit, and writing one so that a failure keeps the old content."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from stat import S_IMODE
from typing import BinaryIO

from kmtrace.errors import InputError
from kmtrace.overwriting import make_way, refuse_replacing, refuse_unwritable
from kmtrace.receipts import write_receipt


def read_within(path: str | os.PathLike[str], megabytes: int, what: str) -> bytes:
    """Return the bytes of a file, or of standard input for "-", up to a size limit.

    More than `megabytes` raises InputError, whose message calls the content `what`.
    """
    limit = megabytes * 10**6
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            size = 0 if path == "-" else os.fstat(file.fileno()).st_size
            pieces = []
            left = limit + 1 if size <= limit else 0  # one byte more shows that the limit is passed
            while left and (piece := file.read(min(left, max(size, 2**20)))):  # a pipe has no size
                pieces.append(piece)
                left -= len(piece)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if not left:
        name = "Standard input" if path == "-" else path
        raise InputError(f"{name} is over {megabytes:,} MB, the limit for {what}.")
    return b"".join(pieces)


@contextmanager
def replacing(
    path: str | os.PathLike[str], *, is_result: bool = True, superseded: bytes | None = None
) -> Iterator[BinaryIO]:
    """Open a temporary file for writing, and rename it to `path` once it is complete.

    An existing file is replaced only if overwriting.py allows it. `is_result` says that the content
    can be computed again, so that a later output may replace it; a sheet, an exercise or a file of
    marks is not a result. `superseded` is earlier content that the new file includes in full, so a
    file that holds exactly that may be replaced too.
    """
    refuse_unwritable(path)
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device
            with Path(path).open("wb") as file:
                yield file
            return
        target = real_path(path)
        draft = target.with_name(f".kmtrace-{os.urandom(6).hex()}.part")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(S_IMODE(target.stat().st_mode))
                yield file
            make_way(Path(path), draft, superseded)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    if is_result:
        write_receipt(target)


def write_originals(files: Mapping[Path, bytes]) -> None:
    """Write files that no later output may replace. If one is refused, none is written."""
    for path, content in files.items():
        if os.path.lexists(path):
            refuse_replacing(path, content)
    for path, content in files.items():
        make_folder(path.parent)
        with replacing(path, is_result=False) as file:
            file.write(content)


def make_folder(path: Path) -> None:
    """Create a folder and its parents if they are missing, or raise InputError."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {path}: {error.strerror}.") from error


def real_path(path: str | os.PathLike[str]) -> Path:
    """Return the absolute path with symbolic links followed.

    Unlike Path.resolve, this does not raise on a link that loops.
    """
    return Path(os.path.realpath(path))


def is_hidden(name: str) -> bool:
    """Return whether this names a dot file, or one that macOS or Windows adds by itself."""
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")
