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
from kmtrace.overwriting import has_content
from kmtrace.words import printable

# A program's error may quote its scratch folder, whose random name would make equal marks differ.
_SCRATCH_NAME = re.compile(r"(?<=[/\\]kmtrace-)\w{8}(?=[/\\])")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(str(cell)) for cell in row] for row in rows)
    return _SCRATCH_NAME.sub("scratch", text.getvalue())


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


class MarksFile:
    """The file of --csv, and a spare one beside it for marks that cannot go there yet.

    Half a marking never takes the place of an earlier one, and Windows locks a file that is open
    in Excel.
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
        content = text.encode("utf-8-sig")  # Excel needs the byte-order mark to read José
        if self._has_earlier_marks and not is_complete:
            self._write(self._spare, content)
            return
        try:
            self._write(self._path, content)
        except InputError as error:
            self._write(self._spare, content)
            self.fault = f"{error} The marks are in {self._spare}."
            return
        self.fault = ""
        with suppress(OSError):  # it may be open in its turn
            if self._spare.read_bytes() == self._written.get(self._spare):
                self._spare.unlink()

    def _write(self, path: Path, content: bytes) -> None:
        with replacing(path, is_result=False, superseded=self._written.get(path)) as file:
            file.write(content)
        self._written[path], self.latest = content, path
