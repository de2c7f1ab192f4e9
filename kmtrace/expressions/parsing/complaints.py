"""What the readers say about text that they cannot take."""

from kmtrace.errors import InputError
from kmtrace.words import printable, quoted

CONTEXT = 35  # characters shown on each side of a fault


def fault(text: str, position: int, message: str) -> InputError:
    """The message, above the text with a caret under the place."""
    flat = "".join(" " if letter.isspace() else letter for letter in text)
    start, end = max(0, position - CONTEXT), position + CONTEXT
    before = printable(("…" if start > 0 else "") + flat[start:position])
    after = printable(flat[position:end] + ("…" if end < len(flat) else ""))
    return InputError(f"{message}\n  {before}{after}\n  {' ' * len(before)}^")


def two_readings(typed: str, first: str, second: str) -> InputError:
    return InputError(
        f"{quoted(typed, 70)} can be read in two ways. "
        f"Add brackets: {quoted(first, 70)} or {quoted(second, 70)}."
    )


def check_length(text: str, most: int, noun: str) -> None:
    if not text.strip():
        raise InputError(f"The {noun} is empty.")
    if len(text) > most:
        raise InputError(f"The {noun} has {len(text):,} characters, and the most is {most:,}.")
