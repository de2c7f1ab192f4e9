"""Everything that is not a result goes to standard error, through here."""

import shutil
import sys
import textwrap

from kmtrace.words import printable


def tell(message: str) -> None:
    """Print a message to standard error, with any control characters made harmless.

    On a terminal, long lines break between words.
    """
    for line in map(printable, message.split("\n")):
        print(_wrapped(line) if sys.stderr.isatty() else line, file=sys.stderr)


def _wrapped(line: str) -> str:
    """Return the line wrapped to the terminal's width, with its later lines indented."""
    width = shutil.get_terminal_size().columns
    if len(line) <= width:
        return line
    return textwrap.fill(
        line, width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
