"""Splitting, quoting and expanding commands as a shell would, since we run them without one."""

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
    """Split a command line into unquoted words. Raise ValueError if a quote is left open."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if ON_WINDOWS:
        words.escape = ""  # a backslash is part of a path
    return list(words)


def join_command(words: Sequence[str]) -> str:
    """Join words into a command line, quoted so that it can be pasted into this system's shell."""
    return " ".join(map(_quote_for_windows, words)) if ON_WINDOWS else shlex.join(words)


def _quote_for_windows(word: str) -> str:
    """Quote one word for a Windows shell.

    The library quotes spaces, but not the signs that a shell obeys, such as & and ;.
    """
    spelt = subprocess.list2cmdline([word])
    return spelt if re.fullmatch(r'".*"|[\w=:./\\~+-]+', spelt) else f'"{spelt}"'


def expanded(command: Sequence[str], folder: Path) -> list[str]:
    """Return a command with each pattern, as in `javac *.java`, replaced by the matching files."""
    words = []
    for word in command:
        is_pattern = "*" in word and not Path(word).is_absolute()
        found = glob.glob(word, root_dir=folder, recursive=True) if is_pattern else []  # noqa: PTH207
        words += [f"./{name}" for name in sorted(found)] or [word]
    return words


def program_path(name: str, folder: Path) -> str:
    """Return the absolute path of the program that a name would run from within a folder.

    Left to itself, Windows would look for it in our own working directory.
    """
    with chdir(folder):
        return str(Path(shutil.which(name) or name).absolute())
