"""The names in Canvas's and Moodle's downloads, which put the sender before a file's own name."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

_UPLOAD = r"(?:(?P<upload>\d+)_|(?=(?P<text>text\.)|link\.))"
_PREFIXES = (
    # Ann Lee_11_assignsubmission_file, as a folder or before a file's name
    (
        "moodle",
        r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_(?:(?P<text>onlinetext)|[a-z]+)_?",
    ),
    # lee_ann101_question_55_5001_hw1.py, from a quiz
    ("canvas", r"(?P<name>\D+)(?P<number>\d+)_(?P<quiz>question)_\d+_(?P<upload>\d+)_"),
    # LATE_anon_Xk3bQ_5001_hw1.py, in anonymous marking
    ("canvas", rf"(?:LATE_)?(?P<name>anon)(?:_LATE)?_(?P<number>[A-Za-z\d]{{5}})_{_UPLOAD}"),
    # leeann_LATE_101_5001_hw1.py or leeann_101_text.html
    ("canvas", rf"(?P<name>[^_]+)(?i:_late)?_(?P<number>\d+)_{_UPLOAD}"),
)
_REPEAT = re.compile(r"-(?:\d\d?|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?=\.\w+$|$)")


class Sender(NamedTuple):
    """Who uploaded a file, according to the name that Canvas or Moodle gave it."""

    platform: str  # canvas or moodle
    name: str
    number: str  # the platform's own for the student, which may not be the roster's id
    upload: int  # Canvas counts these up, so a later upload has a greater one
    file_name: str  # what follows the prefix
    is_text_box: bool = False  # the student typed or pasted it, and uploaded nothing
    is_quiz: bool = False

    @property
    def label(self) -> str:
        """The name and number that all of this student's files share, such as leeann_101."""
        return "_".join(filter(None, [self.name, self.number]))

    @property
    def account(self) -> tuple[str, str]:
        """A value that is equal for all of one student's files, even if their name changed."""
        return self.platform, self.number or self.name

    @property
    def is_anonymous(self) -> bool:
        """Whether Canvas hid the student, so that the number is a code for this one assignment."""
        return self.platform == "canvas" and self.name == "anon"


def parse_sender(name: str, is_folder: bool = False) -> Sender | None:
    """Parse the name that Canvas or Moodle gave a file or a folder. Return None for any other.

    Canvas makes no folders, so only Moodle's pattern is tried on one.
    """
    for platform, prefix in _PREFIXES:
        if (platform == "moodle" or not is_folder) and (found := re.match(prefix, name)):
            parts = found.groupdict(default="")
            return Sender(
                platform,
                parts["name"],
                parts["number"],
                upload=int(parts.get("upload") or 0),
                file_name=name[found.end() :] or name,
                is_text_box=bool(parts.get("text")),
                is_quiz="quiz" in parts,
            )
    return None


def sender_in(path: PurePosixPath) -> Sender | None:
    """Return the uploader that Canvas or Moodle named in this path, or None if there is none.

    The outermost one counts, because a student chooses the names further in.
    """
    in_folders = (parse_sender(folder, is_folder=True) for folder in path.parts[:-1])
    return next(filter(None, in_folders), None) or parse_sender(path.name)


def without_repeat(file_name: str) -> str:
    """Return a file's name without the -1, or the UUID, that Canvas adds to a repeated upload."""
    return _REPEAT.sub("", file_name)
