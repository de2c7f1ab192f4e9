"""The bytes that an argument names: standard input, a file or a bundled data set."""

import os
from pathlib import Path

from kmtrace.bundled import bundled_files
from kmtrace.errors import InputError
from kmtrace.files import read_within

MOST_MEGABYTES = 600


def bundled() -> dict[str, Path]:
    """The data sets that come with kmtrace, by name."""
    return bundled_files("data", ".csv", ".txt")


def read_bytes(argument: str) -> bytes | None:
    """The content of the file that the argument names, if it names one."""
    # Path.exists would raise on a long literal.
    if argument == "-" or (os.path.exists(argument) and not os.path.isdir(argument)):  # noqa: PTH110, PTH112
        return read_within(argument, MOST_MEGABYTES, "a table")
    path = bundled().get(argument)
    return path.read_bytes() if path else None


def source_name(argument: str) -> str:
    """A file argument, as messages call it."""
    return "standard input" if argument == "-" else argument


def decode(content: bytes, source: str, encoding: str | None = None) -> str:
    return text_and_encoding(content, source, encoding)[0]


def text_and_encoding(content: bytes, source: str, encoding: str | None) -> tuple[str, str]:
    """Decode bytes in the user's encoding, or else in the first of the usual ones that fits."""
    if encoding or content.isascii():
        try:
            return content.decode(encoding or "utf_8"), encoding or "utf_8"
        except (LookupError, ValueError) as error:
            raise InputError(f"{source} cannot be read as {encoding}: {error}.") from error
    from charset_normalizer import from_bytes  # which takes as long to load as a small run

    # The library scores text as prose, and so prefers 'âˆ’2' to '−2' in a table. Shown one letter
    # and given no threshold, it takes the first encoding in which the whole file is valid.
    encodings = ["utf_8", "utf_16", "cp1252"]
    text = from_bytes(content, steps=1, chunk_size=1, threshold=10, cp_isolation=encodings).best()
    if text is None:
        raise InputError(f"{source} is not text that we can read. Save it as UTF-8.")
    return str(text), text.encoding
