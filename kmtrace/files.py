"""Reading a file within a limit, and writing one so that a failure leaves what was there."""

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
    """All of a file, or of standard input for "-". A larger one is refused before it is read."""
    limit = megabytes * 10**6
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            size = 0 if path == "-" else os.fstat(file.fileno()).st_size
            pieces, left = [], limit + 1 if size <= limit else 0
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
    """Open a file that takes the place of `path` once it is whole, if `overwriting` allows that.

    A result can be made again, so a later output may replace it. A sheet, an exercise or a file
    of marks is no result. `superseded` is earlier content that the new file has all of.
    """
    refuse_unwritable(path)
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device has no place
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
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {path}: {error.strerror}.") from error


def real_path(path: str | os.PathLike[str]) -> Path:
    """Like Path.resolve, which raises on a link that loops."""
    return Path(os.path.realpath(path))
