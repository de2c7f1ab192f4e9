"""The errors that the parsers of expressions and dice events give for text that they refuse."""

from kmtrace.errors import InputError
from kmtrace.words import printable, quoted

CONTEXT = 35  # characters shown on each side of the place of an error


def error_at(text: str, position: int, message: str) -> InputError:
    """Return an error that shows the message, then the text with a caret under `position`."""
    flat = "".join(" " if letter.isspace() else letter for letter in text)
    start, end = max(0, position - CONTEXT), position + CONTEXT
    before = printable(("…" if start > 0 else "") + flat[start:position])
    after = printable(flat[position:end] + ("…" if end < len(flat) else ""))
    return InputError(f"{message}\n  {before}{after}\n  {' ' * len(before)}^")


def ambiguity_error(typed: str, first: str, second: str) -> InputError:
    """Return the error for ambiguous text, which offers two bracketed ways to write it."""
    return InputError(
        f"{quoted(typed, 70)} can be read in two ways. "
        f"Add brackets: {quoted(first, 70)} or {quoted(second, 70)}."
    )


def check_length(text: str, most: int, noun: str) -> None:
    """Raise InputError if the text is blank or longer than `most`. `noun` names it in the error."""
    if not text.strip():
        raise InputError(f"The {noun} is empty.")
    if len(text) > most:
        raise InputError(f"The {noun} has {len(text):,} characters, and the most is {most:,}.")
