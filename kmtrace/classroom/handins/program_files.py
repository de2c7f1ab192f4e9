"""Finding the program in one submission, and copying it to where it can be run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from kmtrace.classroom.handins.files import (
    MOST_MEGABYTES_A_FILE,
    HandIn,
    check_zip_limits,
    unzipped,
)
from kmtrace.errors import InputError
from kmtrace.words import listing

MOST_NESTED_ZIPS = 3
TOP = PurePosixPath()

# The file that each tool reads without being told to.
_BUILD_FILES = {
    "make": "[Mm]akefile",
    "cmake": "CMakeLists.txt",
    "mvn": "pom.xml",
    "gradle": "build.gradle*",
    "ant": "build.xml",
    "cargo": "Cargo.toml",
}


class ProgramFiles:
    """Recognizes the files of a student's program among all that they handed in.

    They are the files that the commands to build and run it name, or any with one of `endings`.
    """

    def __init__(self, command: Sequence[str], endings: Sequence[str]) -> None:
        self.endings = endings
        names = {*command, *(f"*{ending}" for ending in endings)}
        names |= {_BUILD_FILES[word] for word in command if word in _BUILD_FILES}
        if any(Path(word).stem == "java" for word in command):  # which is given a class's name
            names |= {f"{word.replace('.', '/')}.java" for word in command if word[:1].isalpha()}
        paths = map(PurePosixPath, names)
        self._patterns = {path for path in paths if path.parts and not path.is_absolute()}

    def is_named(self, name: str) -> bool:
        """Return whether a command spells out this very file name."""
        return any(pattern.name == name for pattern in self._patterns)

    def folders(self, files: Sequence[HandIn]) -> list[PurePosixPath]:
        """Return the folders in which the program could be run.

        They are those from which the commands find the most files, and of those the outermost.
        """
        found: dict[PurePosixPath, set[PurePosixPath]] = defaultdict(set)
        for pattern in self._patterns:
            for file in files:
                if file.path.match(str(pattern)):
                    found[file.path.parents[len(pattern.parts) - 1]].add(pattern)
        ranks = {folder: (len(named), -len(folder.parts)) for folder, named in found.items()}
        best = max(ranks.values(), default=None)
        return sorted(folder for folder, rank in ranks.items() if rank == best)


@contextmanager
def copy_of(files: list[HandIn], program: ProgramFiles) -> Iterator[Path]:
    """Copy a submission to a scratch folder, and yield the folder that its program runs in."""
    files = with_zips_opened(files, program)
    run_folders = [] if program.endings else program.folders(files)  # `debug` looks in every folder
    if len(run_folders) > 1:
        raise InputError(f"It has a program in each of {listing(run_folders)}. Leave only one.")
    with TemporaryDirectory(prefix="kmtrace-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "submission")
        folder.mkdir()
        for file in files:
            _copy(file, folder)
        yield folder.joinpath(*run_folders)


def with_zips_opened(files: list[HandIn], program: ProgramFiles) -> list[HandIn]:
    """Return the files with each zip replaced by its contents, until the program is among them."""
    opened: list[HandIn] = []
    for _ in range(MOST_NESTED_ZIPS):
        zips = [file for file in files if file.is_zip]
        if not zips or program.folders(files):
            break
        files = [file for file in files if not file.is_zip]
        for archive in zips:
            members, folder = unzipped(archive), archive.path.parent
            taken = {file.path for file in files}
            if len(zips) > 1 or any(folder / member.path in taken for member in members):
                folder = archive.path.with_suffix("")
            files += [member.at(folder, member.path) for member in members]
            opened.append(archive)
            check_zip_limits([*files, *opened], archive.label)
    return files


def _copy(file: HandIn, folder: Path) -> None:
    """Copy a handed-in file into the folder, refusing a name or a link that leads out of it."""
    path = folder / file.path
    if not path.is_relative_to(folder):  # on Windows, C: would start a path afresh
        raise InputError(f"{file.label} has a name that no file can have.")
    if file.link_levels_up >= len(file.path.parts):  # it could lead to a classmate's work
        raise InputError(f"{file.label} is a link out of its own folder.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as copy:
            copy.write(file.read(MOST_MEGABYTES_A_FILE, "a file of a submission"))
        path.chmod(0o700 if file.is_executable else 0o600)
    except OSError as error:
        raise InputError(f"{file.label} cannot be copied: {error.strerror}.") from error
