"""Keeping a program away from the files of the Gradescope autograder that runs it."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from kmtrace.errors import InputError
from kmtrace.files import real_path
from kmtrace.programs.sandbox.confinement import Confinement, confinement_from


def autograder_files(results: str) -> list[Path]:
    """Return the results file and, in Gradescope's layout, the autograder's other files."""
    path = real_path(results)
    home = path.parent.parent
    if path.parent.name != "results" or not (home / "source").is_dir():
        return [path]
    return [path, home, home / "source", home / "results", home / "submission_metadata.json"]


def autograder_confinement(results: str) -> Confinement:
    """Return a sandbox that hides the autograder's files, given its results file's path.

    It uses bubblewrap or, where that fails and we are root, an unprivileged user.
    """
    secret = autograder_files(results)
    try:
        return confinement_from(secret)
    except InputError:
        if sys.platform == "linux" and os.geteuid() == 0 and shutil.which("setpriv"):
            from kmtrace.programs.sandbox.other_user import OtherUser, unused_id  # needs Unix

            return OtherUser(tuple(secret), id=unused_id())
        raise


@contextmanager
def copy_of_submission(folder: Path, results: str) -> Iterator[Path]:
    """Yield a temporary copy of a folder, without autograder files or links that lead out."""
    folder = real_path(folder)
    with TemporaryDirectory(prefix="kmtrace-", ignore_cleanup_errors=True) as scratch:
        private = {*autograder_files(results), real_path(scratch)}

        def left_out(place: str, names: list[str]) -> list[str]:
            """Return the names in a folder that must not be copied."""
            return [name for name in names if not is_part(Path(place, name))]

        def is_part(path: Path) -> bool:
            """Return whether a path is an ordinary file or folder of the submission."""
            is_ordinary = path.is_file() or path.is_dir()
            return is_ordinary and path not in private and real_path(path).is_relative_to(folder)

        copy = real_path(scratch) / "submission"
        try:
            shutil.copytree(folder, copy, symlinks=True, ignore=left_out)
            for path in (copy, *copy.rglob("*")):
                if not path.is_symlink():  # whoever runs it must be able to read it
                    path.chmod(0o755 if os.access(path, os.X_OK) else 0o644)
        except OSError as error:
            raise InputError(f"The submission in {folder} cannot be copied: {error}") from error
        yield copy
