"""Writing the folder of a class or of an exam, so that no one's work in it is lost."""

from pathlib import Path

from kmtrace.classroom.assignment.folder import ClassFolder, ClassRecord
from kmtrace.classroom.assignment.recipe import Recipe
from kmtrace.errors import InputError
from kmtrace.files import is_hidden, replacing, write_originals
from kmtrace.overwriting import is_replaceable, keep_earlier

_OF_A_CLASS = ("students/**/*", "keys/**/*", "class.html", "class.tex", "homework.html")
_OF_AN_EXAM = ("versions/**/*", "keys/**/*", "paper-?.html", "scheme.html")


def record_so_far(folder: ClassFolder, recipe: Recipe, is_exam: bool = False) -> ClassRecord:
    """Return the folder's class.json, or a new record. Refuse a folder of another assignment."""
    if not folder.record_file.exists():
        return ClassRecord(recipe.code, recipe.digest)
    record = folder.record()
    if record.recipe != recipe.digest:
        raise InputError(f"{folder.path} was made from another recipe. Pick a new folder.")
    if bool(record.versions) != is_exam:
        holds = "an exam" if record.versions else "a class's homework"
        raise InputError(f"{folder.path} holds {holds}. Pick a new folder.")
    return record


def write_folder(
    folder: ClassFolder, record: ClassRecord, files: dict[Path, bytes], for_all: dict[Path, bytes]
) -> None:
    """Write the new `files`, then the pages `for_all` in place of earlier ones, and the record.

    The record comes last. Until then the same command draws the same exercises, and so finishes
    a folder that was left half written.
    """
    try:
        earlier = folder.record_file.read_bytes() if folder.record_file.exists() else None
        if earlier is None:
            patterns = _OF_AN_EXAM if record.versions else _OF_A_CLASS
            _refuse_other_files(folder.path, patterns, files | for_all)
        write_originals(files)
        for path, content in for_all.items():
            if earlier and not is_replaceable(path, content):  # it may have been edited
                keep_earlier(path, [path])
    except OSError as error:
        raise InputError(f"Cannot write in {folder.path}: {error.strerror}.") from error
    for path, content in for_all.items():
        with replacing(path) as file:
            file.write(content)
    with replacing(folder.record_file, is_result=False, superseded=earlier) as file:
        file.write(record.text().encode())


def _refuse_other_files(folder: Path, patterns: tuple[str, ...], ours: dict[Path, bytes]) -> None:
    """Raise InputError if the folder holds files that match a pattern, and are not in `ours`.

    In a folder with no class.json, such a file could be handed out as one of ours.
    """
    for pattern in patterns:
        for path in folder.glob(pattern):
            is_ours = path in ours and is_replaceable(path, ours[path])
            if path.is_file() and not is_ours and not is_hidden(path.name):
                name = path.relative_to(folder)
                raise InputError(f"{folder} has {name} in it already. Pick a new folder.")
