"""Finding the program to judge among a submission's files."""

from contextlib import suppress
from pathlib import Path

from kmtrace.errors import InputError
from kmtrace.files import is_hidden
from kmtrace.programs.debug.methods import likeliest_methods, method_score
from kmtrace.programs.debug.source import read_source
from kmtrace.programs.debug.subject import Subject

ENDINGS = (".py", ".ipynb")


def program_in(folder: Path, wanted: str) -> Path:
    """Return the file of that name or, failing that, the one that looks most like a clustering.

    Hidden files and folders are left out, such as the old copies in .ipynb_checkpoints.
    """
    files = sorted(path for path in folder.rglob("*") if path.suffix in ENDINGS and path.is_file())
    paths = [x for x in files if not any(map(is_hidden, x.relative_to(folder).parts))]
    if not paths:
        raise InputError("It has no .py or .ipynb file.")

    def score(path: Path) -> float:
        with suppress(InputError):
            subject = Subject(path.name, read_source(path))
            return method_score(subject, likeliest_methods(subject)[0])
        return 0

    return max([path for path in paths if path.name == wanted] or paths[:50], key=score)
