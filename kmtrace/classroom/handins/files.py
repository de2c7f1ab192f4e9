"""The files that a class handed in, in a folder or a zip. A zip is read without unpacking it."""

import io
import os
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from kmtrace.errors import InputError
from kmtrace.files import is_hidden, read_within, real_path

MOST_FILES = 50_000
MOST_MEGABYTES = 2000  # of a zip, packed or unpacked
MOST_MEGABYTES_A_FILE = 200  # of a program's submission


@dataclass(frozen=True)
class HandIn:
    """One file that was handed in, on disk or inside a zip. Its content is read on demand."""

    path: PurePosixPath  # within the folder or the zip
    read: Callable[[int, str], bytes]  # given a limit in megabytes, and what that is the limit for
    label: str  # what messages call it
    size: int = 0  # in bytes
    is_executable: bool = False
    link_levels_up: int = 0  # for a link: how many folders it goes up to reach its target

    @property
    def is_zip(self) -> bool:
        return self.path.suffix.lower() == ".zip" and self.size > 0

    def at(self, *parts: str | PurePosixPath) -> "HandIn":
        """Return the same file under another path."""
        return replace(self, path=PurePosixPath(*parts))


@contextmanager
def open_handins(sources: Sequence[str]) -> Iterator[dict[Path, list[HandIn]]]:
    """Open each folder or zip, and yield the files in each, leaving out hidden ones.

    The files of a zip can be read only until the `with` block ends.
    """
    distinct = {real_path(source): Path(source) for source in sources}.values()
    with ExitStack() as stack:
        found = {
            source: _sorted_within_limit(_files_in(source, stack), source) for source in distinct
        }
        if len(found) > 1:
            for source, files in found.items():
                files[:] = [replace(x, label=f"{source.as_posix()}/{x.label}") for x in files]
        yield found


def unzipped(file: HandIn) -> list[HandIn]:
    """List the files in a zip that was itself handed in."""
    content = file.read(MOST_MEGABYTES_A_FILE, "a file of a submission")
    try:
        archive = ZipFile(io.BytesIO(content))
    except (BadZipFile, OSError, NotImplementedError, ValueError) as error:
        raise InputError(f"{file.label} is not a zip that opens: {error}.") from error
    members = [replace(x, label=f"{file.label}/{x.label}") for x in _files_in_zip(archive)]
    check_zip_limits(members, file.label)
    return members


def check_zip_limits(files: Sequence[HandIn], name: object) -> None:
    """Check that a zip's files are not too many or too large, before any is unpacked."""
    if sum(file.size for file in files) > MOST_MEGABYTES * 10**6:
        raise InputError(f"{name} unpacks to over {MOST_MEGABYTES:,} MB, the limit for a zip.")
    if len(files) > MOST_FILES:
        raise InputError(f"{name} has over {MOST_FILES:,} files, the limit for a zip.")


def _files_in(source: Path, stack: ExitStack) -> Iterator[HandIn]:
    """Return the files in a folder or a zip. A zip stays open until `stack` is closed."""
    if not source.is_file():
        return _files_in_folder(source)
    if source.stat().st_size > MOST_MEGABYTES * 10**6:
        raise InputError(f"{source} is over {MOST_MEGABYTES:,} MB, the limit for a zip.")
    try:
        archive = stack.enter_context(ZipFile(source))
    except (BadZipFile, OSError, NotImplementedError, ValueError) as error:
        raise InputError(f"{source} is not a folder, nor a zip that opens: {error}.") from error
    files = list(_files_in_zip(archive))
    check_zip_limits(files, source)
    return iter(files)


def files_at(argument: str) -> list[HandIn]:
    """Return one student's files: the named file, standard input for "-", or a folder's files."""
    if Path(argument).is_dir():
        return _sorted_within_limit(_files_in_folder(Path(argument)), Path(argument))
    name = "standard input" if argument == "-" else Path(argument).name
    return [HandIn(PurePosixPath(name), partial(read_within, argument), name)]


def _sorted_within_limit(files: Iterator[HandIn], source: Path) -> list[HandIn]:
    """Return the files sorted by path. Raise InputError if there are too many for one class."""
    found = list(islice(files, MOST_FILES + 1))
    if len(found) > MOST_FILES:
        raise InputError(f"{source} has over {MOST_FILES:,} files, the limit for a class.")
    return sorted(found, key=lambda file: file.path)


def _files_in_folder(root: Path) -> Iterator[HandIn]:
    """Yield every file that is not hidden in this folder and its subfolders."""
    try:
        os.listdir(root)  # noqa: PTH208
    except OSError as error:
        raise InputError(f"Cannot read the folder {root}: {error.strerror}.") from error
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if not is_hidden(name)]
        for path in (Path(folder, name) for name in names if not is_hidden(name)):
            within = PurePosixPath(path.relative_to(root).as_posix())
            read = partial(_read_file, root, within)
            size = path.stat().st_size if os.path.isfile(path) else 0  # noqa: PTH113
            is_executable = os.access(path, os.X_OK)
            yield HandIn(within, read, str(within), size, is_executable, _link_levels_up(path))


def _link_levels_up(path: Path) -> int:
    """Return how many folders a symbolic link goes up to reach its target, or 0 for no link."""
    if not path.is_symlink():
        return 0
    target, folder = real_path(path), real_path(path.parent)
    return sum(not target.is_relative_to(above) for above in (folder, *folder.parents))


def _read_file(root: Path, within: PurePosixPath, megabytes: int, what: str) -> bytes:
    """Read a handed-in file of at most `megabytes`, refusing a link out of its student's folder.

    Such a link could lead to an answer key, or to a classmate's work.
    """
    path = root / within
    if not path.is_file() or not real_path(path).is_relative_to(real_path(root) / within.parts[0]):
        raise InputError(f"{within} is no plain file, or is a link out of its own folder.")
    return read_within(path, megabytes, what)


def _files_in_zip(archive: ZipFile) -> Iterator[HandIn]:
    """Yield every file of a zip that is not hidden, with any `..` taken out of its path."""
    for member in archive.infolist():
        parts = [x for x in re.split(r"[/\\]", member.filename) if x not in ("", ".", "..")]
        if parts and not member.is_dir() and not any(map(is_hidden, parts)):
            is_executable = bool(member.external_attr >> 16 & 0o100)
            path, read = PurePosixPath(*parts), partial(_read_member, archive, member)
            yield HandIn(path, read, str(path), member.file_size, is_executable)


def _read_member(archive: ZipFile, member: ZipInfo, megabytes: int, what: str) -> bytes:
    """Read one file of a zip, refusing it if it is over `megabytes`, encrypted or damaged.

    Only stored and deflated files are read. Python stops at the size that a member states, but with
    other kinds of compression it first unpacks a whole block, however large.
    """
    if member.file_size > megabytes * 10**6:
        raise InputError(f"{member.filename} is over {megabytes:,} MB, the limit for {what}.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or member.flag_bits & 1:
        raise InputError(f"{member.filename} is locked, or packed in an unusual way. Unzip it.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (BadZipFile, zlib.error, EOFError, OSError, NotImplementedError) as error:
        raise InputError(f"{member.filename} is damaged in the zip: {error}.") from error
