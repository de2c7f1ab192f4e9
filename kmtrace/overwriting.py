"""The one rule that decides whether an output may replace a file.

A file is replaced only if that is shown to lose nothing: it is empty, it holds just what is to be
written, or it is a result that kmtrace wrote and nobody has changed. Marks give way to new marks,
and are kept under another name. Any other file is refused, and so are inputs and write-protected
files. `files.replacing` applies the rule to every file that is written.
"""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from kmtrace.errors import InputError
from kmtrace.receipts import can_keep_receipts, checksum, matches_receipt
from kmtrace.words import printable

WRITE_BITS = 0o222  # the write bits of a file's mode. Root passes os.access without them.
MOST_BYTES_OF_MARKS = 50 * 10**6

# What the CSV of each command has among its headings, also after a spreadsheet has saved it.
_HEADINGS_OF_MARKS = ({"id", "score", "out_of"}, {"submission", "score"}, {"submission", "passed"})
_KEYS_OF_MARKS = {"score", "tests", "output_format"}  # Gradescope's results have one at least


def make_way(path: Path, draft: Path, superseded: bytes | None = None) -> None:
    """Check that the finished `draft` may replace `path`, or raise InputError.

    If both files hold students' marks, the old one is first moved to a backup name. `superseded` is
    earlier content that the caller knows the draft to include in full.
    """
    if is_replaceable(path, superseded) or checksum(path) == checksum(draft):
        return
    if not (_holds_marks(draft) and _holds_marks(path)):
        raise _refusal(path)
    keep_earlier(path, [path])


def is_replaceable(path: Path, content: bytes | None = None) -> bool:
    """Return whether nothing is lost by replacing the file, given the new `content` if known."""
    try:
        if not has_content(path) or matches_receipt(path):
            return True
        is_same_size = content is not None and len(content) == path.stat().st_size
        return is_same_size and path.read_bytes() == content
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def refuse_replacing(path: Path, content: bytes | None = None, *, by_marks: bool = False) -> None:
    """Raise InputError if writing to `path` would lose someone's work, or is not permitted.

    Call this before anything is written. `content` is what will be written, if it is known.
    `by_marks` says that it is students' marks, which may take the place of earlier marks.
    """
    refuse_unwritable(path)
    if not (is_replaceable(path, content) or (by_marks and _holds_marks(path))):
        raise _refusal(path)


def refuse_replacing_by_result(path: Path) -> None:
    """Raise InputError, ahead of a long computation, if its result may not replace `path`.

    Where checksums of earlier results cannot be stored, this does nothing: the file can then only
    be compared with the finished result.
    """
    if can_keep_receipts():
        refuse_replacing(path)


def keep_earlier(place: Path, paths: Sequence[Path]) -> None:
    """Move a file, or these `paths` of a folder, to a name like marks-earlier-1.csv, and say so.

    If such a copy has the same content already, no second one is made.
    """
    real = Path(os.path.realpath(place))
    is_folder = real.is_dir()
    stem, suffix = (real.name, "") if is_folder else (real.stem, real.suffix)
    content = [(path.name, _content(path)) for path in sorted(paths)]
    for number in count(1):
        kept = real.with_name(f"{stem}-earlier-{number}{suffix}")
        if not os.path.lexists(kept):
            if is_folder:
                kept.mkdir(real.stat().st_mode)
            for path in paths if is_folder else [real]:
                shutil.move(path, kept)
            break
        if _content(kept) == (content if is_folder else content[0][1]):
            for path in paths if is_folder else [real]:
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                else:
                    path.unlink()
            break
    shown = place.with_name(kept.name) if place.name == real.name else kept
    print(printable(f"What was in {place} is kept in {shown}."), file=sys.stderr)


def refuse_unwritable(path: str | os.PathLike[str]) -> None:
    """Raise InputError if `path` is a folder, is in a missing folder, or is write-protected.

    Replacing a file needs only its folder's permission, so the file's own is checked here.
    """
    try:
        mode = Path(path).stat().st_mode
    except FileNotFoundError:
        mode = 0
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    is_folder = S_ISDIR(mode) or os.fspath(path).endswith(("/", os.sep))
    if is_folder or not (mode or Path(os.path.realpath(path)).parent.is_dir()):
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    if S_ISREG(mode) and not (mode & WRITE_BITS and os.access(path, os.W_OK)):
        raise InputError(f"Cannot write {path}: it is write-protected. Pick another name.")


def refuse_overwriting(outputs: Iterable[str | None], inputs: Sequence[str | None]) -> None:
    """Refuse an output that is one of the inputs, or another output, by whatever path."""
    taken = {_identity(name): name for name in inputs if name and os.path.isfile(name)}  # noqa: PTH113
    if "-" in inputs:
        with suppress(OSError, ValueError):  # standard input need not be a real file
            status = os.fstat(sys.stdin.fileno())
            if S_ISREG(status.st_mode):
                taken[status.st_dev, status.st_ino] = "standard input"
    for name in filter(None, outputs):
        if (identity := _identity(name)) in taken:
            raise InputError(
                f"Writing {name} would overwrite {taken[identity]}. Pick another name."
            )
        taken[identity] = name


def has_content(path: Path) -> bool:
    """Return whether the path is a regular file that is not empty."""
    return os.path.isfile(path) and path.stat().st_size > 0  # noqa: PTH113


def _refusal(path: Path) -> InputError:
    """Return the error that says why the file at `path` will not be overwritten."""
    return InputError(
        f"{path} may hold answers or someone's work: it is not an unchanged result of kmtrace. "
        "Pick another name, or remove the file if you mean to overwrite it."
    )


def _holds_marks(path: Path) -> bool:
    """Return whether the file is a class's CSV or Gradescope's results, edited or not."""
    with suppress(OSError, ValueError, RecursionError), path.open("rb") as file:
        text = file.read(MOST_BYTES_OF_MARKS).decode("utf-8-sig", errors="replace")
        if text.lstrip().startswith("{"):
            return bool(_KEYS_OF_MARKS & json.loads(text).keys())
        headings = set(re.findall(r"\w+", text.partition("\n")[0]))
        return any(wanted <= headings for wanted in _HEADINGS_OF_MARKS)
    return False


def _content(path: Path) -> object:
    """Return a value that is equal for two files, or two folders, that hold the same."""
    if path.is_dir() and not path.is_symlink():
        return [(inner.name, _content(inner)) for inner in sorted(path.iterdir())]
    return checksum(path) if path.is_file() else path


def _identity(name: str) -> object:
    """Return a key that is equal for all paths to one file: its inode, or else its real path."""
    try:
        status = Path(name).stat()
    except OSError:
        return os.path.realpath(name)
    return status.st_dev, status.st_ino
