"""What a shell would do for a command, since we run it without one."""

import glob
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

ON_WINDOWS = sys.platform == "win32"


def split_command(line: str) -> list[str]:
    """Its words, without their quotes. Raises ValueError if a quote is left open."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if ON_WINDOWS:
        words.escape = ""  # a backslash is part of a path
    return list(words)


def join_command(words: Sequence[str]) -> str:
    """One line that can be pasted into this system's shells."""
    return " ".join(map(_windows_word, words)) if ON_WINDOWS else shlex.join(words)


def _windows_word(word: str) -> str:
    """The library quotes spaces, but not the signs that a shell obeys, such as & and ;."""
    spelt = subprocess.list2cmdline([word])
    return spelt if re.fullmatch(r'".*"|[\w=:./\\~+-]+', spelt) else f'"{spelt}"'


def expanded(command: Sequence[str], folder: Path) -> list[str]:
    """With each pattern, as in `javac *.java`, replaced by the files in the folder that match."""
    words = []
    for word in command:
        is_pattern = "*" in word and not Path(word).is_absolute()
        found = glob.glob(word, root_dir=folder, recursive=True) if is_pattern else []  # noqa: PTH207
        words += [f"./{name}" for name in sorted(found)] or [word]
    return words


def program_path(name: str, folder: Path) -> str:
    """The program that the name means in that folder. Windows would look for it in ours."""
    with chdir(folder):
        return str(Path(shutil.which(name) or name).absolute())
