"""A zip of the students' reports, named so that Canvas or Moodle gives each to its student."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from kmtrace.classroom.handins.platforms import Sender
from kmtrace.classroom.marks import Mark
from kmtrace.classroom.reports.feedback_folder import file_stems
from kmtrace.files import replacing
from kmtrace.overwriting import has_content, keep_earlier, refuse_replacing
from kmtrace.words import count, listing

BY_HAND = "send-by-hand"  # the folder for reports that no platform will deliver


def upload_stem(sender: Sender | None) -> str | None:
    """Return the name, without an ending, by which a platform finds the student of a report.

    Return None if there is no such name. Canvas attaches feedback only to an assignment's uploads.
    """
    if sender is None or not sender.number:
        return None
    # Both platforms cut the name at each underscore, and Canvas takes the first number for the id.
    name = re.sub(r"[\W_]+", " ", sender.name).strip()[:60]
    name = "student" if not name or name.isdecimal() else name
    if sender.platform == "moodle":
        return f"{name}_{sender.number}_assignsubmission_file_feedback"
    if sender.upload and not sender.is_quiz:
        return f"{name}_{sender.number}_{sender.upload}_feedback"
    return None


@dataclass(frozen=True)
class FeedbackZip:
    """The zip of one marking's reports, for a platform's bulk upload of feedback."""

    path: Path

    def check(self) -> None:
        """Raise InputError if the zip would replace anything but earlier, unchanged feedback."""
        refuse_replacing(self.path)

    def named(self, reports: Mapping[Mark, bytes], ending: str) -> dict[str, bytes]:
        """Return the reports by their names in the zip. Whoever handed nothing in gets none."""
        marks = [mark for mark in reports if not mark.is_missing]
        stems = [upload_stem(mark.sender) for mark in marks]
        files = {}
        for mark, stem, plain in zip(marks, stems, file_stems(marks), strict=True):
            if stem is None or stems.count(stem) > 1:
                stem = f"{BY_HAND}/{plain.replace('_', ' ')}"  # so that no platform sees an id
            while stem + ending in files:
                stem += " again"
            files[stem + ending] = reports[mark]
        return files

    def clear_for(self, files: Mapping[str, bytes]) -> None:
        """Move the earlier zip aside, unless it holds these very files."""
        self.check()
        if has_content(self.path) and self.path.read_bytes() != _zipped(files):
            keep_earlier(self.path, [self.path])

    def write(self, files: Mapping[str, bytes]) -> None:
        with replacing(self.path) as file:
            file.write(_zipped(files))

    def in_words(self, files: Mapping[str, bytes]) -> str:
        """Return a message that says what the zip holds, and which reports need a person."""
        by_hand = [Path(name).stem for name in files if name.startswith(f"{BY_HAND}/")]
        text = f"{self.path} has {count(len(files) - len(by_hand), 'report')} to upload."
        if by_hand:
            text += (
                f" No platform will deliver the {len(by_hand):,} in its folder {BY_HAND}, "
                f"so send them yourself: {listing(by_hand)}."
            )
        return text


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """Return a zip of the files. It holds no time of day, so equal files give an equal zip."""
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, file in files.items():
            member = ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, file, ZIP_DEFLATED)
    return content.getvalue()
