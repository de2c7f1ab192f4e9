"""The folder of reports to hand out. It holds one marking's reports, and nothing else."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from kmtrace.classroom.marks import Mark
from kmtrace.classroom.roster import file_stem, is_file_name
from kmtrace.errors import InputError
from kmtrace.files import is_hidden, write_originals
from kmtrace.overwriting import is_replaceable, keep_earlier

LABEL = ".kmtrace-feedback"
LABEL_TEXT = b"This file tells `kmtrace check --each` that the folder is for its feedback.\n"


def file_stems(marks: Iterable[Mark]) -> list[str]:
    """Return a different file name, without an ending, for each mark's report.

    With no roster an id is whatever a student typed, and may not do as a file's name.
    """
    stems: dict[str, str] = {}
    for number, mark in enumerate(marks, 1):
        stem = file_stem(mark.id)
        if not is_file_name(stem) or stem.casefold() in stems:
            stem = f"(row {number})"
        stems[stem.casefold()] = stem
    return list(stems.values())


@dataclass(frozen=True)
class FeedbackFolder:
    """The folder that holds each student's report from one marking, and nothing else."""

    path: Path
    is_known: bool = False  # it is a class folder's own feedback/, and so needs no label

    def check(self) -> None:
        """Raise InputError if the folder has files in it, and is not known to be for feedback."""
        if self._entries() and not (self.is_known or (self.path / LABEL).is_file()):
            raise InputError(
                f"{self.path} has files in it, which may be someone's work. "
                "Give --feedback a new folder, or an empty one."
            )

    def named(self, reports: Mapping[Mark, bytes], ending: str) -> dict[str, bytes]:
        """Return the reports by the names of their files, which are the students' ids."""
        names = (stem + ending for stem in file_stems(reports))
        return dict(zip(names, reports.values(), strict=True))

    def clear_for(self, reports: Mapping[str, bytes]) -> None:
        """Move the earlier feedback aside, all together, unless it agrees with these reports."""
        entries = self._entries()
        if not all(
            path.name in reports and path.is_file() and is_replaceable(path, reports[path.name])
            for path in entries
        ):
            try:
                keep_earlier(self.path, entries)
            except OSError as error:
                raise InputError(
                    f"Cannot move the earlier feedback out of {self.path}: {error.strerror}."
                ) from error

    def write(self, reports: Mapping[str, bytes]) -> None:
        """Write each report under its file name, with a hidden file that labels the folder."""
        files = reports if (self.path / LABEL).exists() else {LABEL: LABEL_TEXT, **reports}
        write_originals({self.path / name: content for name, content in files.items()})

    def in_words(self, reports: Mapping[str, bytes]) -> str:
        """Return a message that says where the reports are."""
        return f"Each student's feedback is in {self.path}."

    def _entries(self) -> list[Path]:
        """Return what the folder holds, without hidden files, or [] if it does not exist."""
        try:
            return [path for path in self.path.iterdir() if not is_hidden(path.name)]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise InputError(f"Cannot use the folder {self.path}: {error.strerror}.") from error
