"""Getting a table's bytes from standard input, a file or a bundled data set, and decoding them."""

import os
from pathlib import Path

from kmtrace.bundled import bundled_files
from kmtrace.errors import InputError
from kmtrace.files import read_within

MOST_MEGABYTES = 600


def bundled() -> dict[str, Path]:
    """Return the paths of the data sets that come with kmtrace, by name."""
    return bundled_files("data", ".csv", ".txt")


def read_bytes(argument: str) -> bytes | None:
    """Return the bytes of a file, a bundled data set or standard input ('-'), or else None."""
    # Path.exists would raise on a long literal.
    if argument == "-" or (os.path.exists(argument) and not os.path.isdir(argument)):  # noqa: PTH110, PTH112
        return read_within(argument, MOST_MEGABYTES, "a table")
    path = bundled().get(argument)
    return path.read_bytes() if path else None


def source_name(argument: str) -> str:
    """Return what messages call a file argument: its path, or 'standard input' for '-'."""
    return "standard input" if argument == "-" else argument


def decode(content: bytes, source: str, encoding: str | None = None) -> str:
    """Decode bytes in the given encoding, or else in a detected one. Errors name the `source`."""
    return text_and_encoding(content, source, encoding)[0]


def text_and_encoding(content: bytes, source: str, encoding: str | None) -> tuple[str, str]:
    """Return the decoded text and its encoding: the user's, or the first usual one that fits."""
    if encoding or content.isascii():
        try:
            return content.decode(encoding or "utf_8"), encoding or "utf_8"
        except (LookupError, ValueError) as error:
            raise InputError(f"{source} cannot be read as {encoding}: {error}.") from error
    from charset_normalizer import from_bytes  # a file in ASCII need not wait for it

    # The library scores text as prose, and so prefers 'âˆ’2' to '−2' in a table. Shown one letter
    # and given no threshold, it takes the first encoding in which the whole file is valid.
    encodings = ["utf_8", "utf_16", "cp1252"]
    text = from_bytes(content, steps=1, chunk_size=1, threshold=10, cp_isolation=encodings).best()
    if text is None:
        raise InputError(f"{source} is not text that we can read. Save it as UTF-8.")
    return str(text), text.encoding
