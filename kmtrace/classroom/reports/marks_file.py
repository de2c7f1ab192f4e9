"""A class's marks on disk, kept up to date while the grading goes on."""

import csv
import io
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from kmtrace.errors import InputError
from kmtrace.files import replacing
from kmtrace.overwriting import has_content, keep_earlier, refuse_replacing
from kmtrace.words import printable

# A program's error may quote its scratch folder, whose random name would make equal marks differ.
_SCRATCH_NAME = re.compile(r"(?<=[/\\]kmtrace-)\w{8}(?=[/\\])")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Return the rows as CSV text that is safe to open in a spreadsheet."""
    text = io.StringIO()
    csv.writer(text).writerows([_escape_formula(str(cell)) for cell in row] for row in rows)
    return without_scratch_names(text.getvalue())


def without_scratch_names(text: str) -> str:
    """Return the text with one fixed word for the random name of any scratch folder."""
    return _SCRATCH_NAME.sub("scratch", text)


def _escape_formula(cell: str) -> str:
    """Return a cell as printable text, with ' before it if a spreadsheet would run it."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


class MarksFile:
    """The file of --csv, and a spare one beside it for marks that cannot go there yet.

    The spare is used so that half a marking never takes the place of an earlier one, and when the
    file cannot be written: Windows locks a file that is open in Excel.
    """

    def __init__(self, name: str) -> None:
        self._path = Path(name)
        spares = (self._path.with_stem(f"{self._path.stem}-{number}") for number in count(2))
        self._spare = next(spare for spare in spares if not os.path.lexists(spare))
        self._has_earlier_marks = has_content(self._path)
        self._written: dict[Path, bytes] = {}
        self.latest: Path | None = None  # where the latest marks are
        self.fault = ""  # why they are not in the named file, and where they are

    def save(self, text: str, is_complete: bool = True) -> None:
        """Write the CSV to the named file, or to the spare one if it cannot go there yet."""
        content = text.encode("utf-8-sig")  # Excel needs the byte-order mark to read José
        self._save(content, is_complete, is_gradebook=False)

    def save_gradebook(self, content: bytes, is_complete: bool = True) -> None:
        """Write the filled-in copy of a gradebook, as `save` writes a CSV."""
        self._save(content, is_complete, is_gradebook=True)

    def _save(self, content: bytes, is_complete: bool, is_gradebook: bool) -> None:
        if self._has_earlier_marks and not is_complete:
            self._write(self._spare, content, is_gradebook)
            return
        try:
            self._write(self._path, content, is_gradebook)
        except InputError as error:
            self._write(self._spare, content, is_gradebook)
            self.fault = f"{error} The marks are in {self._spare}."
            return
        self.fault = ""
        with suppress(OSError):  # the spare may be open in Excel too
            if self._spare.read_bytes() == self._written.get(self._spare):
                self._spare.unlink()

    def _write(self, path: Path, content: bytes, is_gradebook: bool) -> None:
        """Replace the file at `path` with this content, and remember it as the latest marks.

        A gradebook's copy looks like the teacher's own export. So it is written as a result, whose
        receipt lets the next marking know it, and move it aside.
        """
        if is_gradebook:
            self._move_aside(path, content)
        with replacing(path, is_result=is_gradebook, superseded=self._written.get(path)) as file:
            file.write(content)
        self._written[path], self.latest = content, path

    def _move_aside(self, path: Path, content: bytes) -> None:
        """Keep an earlier marking's file under another name, unless it has this very content."""
        try:
            if has_content(path) and path.read_bytes() not in (content, self._written.get(path)):
                refuse_replacing(path, by_marks=True)
                keep_earlier(path, [path])
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error
