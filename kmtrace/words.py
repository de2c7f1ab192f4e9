"""Small helpers for the English in messages and explanations."""

import unicodedata
from collections.abc import Iterable

from kmtrace.errors import InputError

SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def count(number: int, noun: str) -> str:
    """Return a number with its noun, singular or plural: '1 point', '1,000 points', '2 tosses'."""
    plural = noun + ("es" if noun.endswith("s") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def ordinal(number: int) -> str:
    """Return a number as an ordinal: '1st', '12th', '22nd'."""
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def listing(items: Iterable[object], most: int = 8, last: str = "and") -> str:
    """Join items into an English list: 'a, b and c'.

    A list of more than `most` items is cut short and ends with a count, as in 'and 5 more'. `last`
    is the word before the last item.
    """
    texts = [str(item) for item in items]
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def quote_if_comma(name: str) -> str:
    """Return a name for use in a list: in double quotes if it has a comma of its own."""
    return f'"{name}"' if "," in name else name


def quoted(text: str, most: int = 40) -> str:
    """Return a user's text in single quotes for a message, cut to `most` characters."""
    return f"'{text}'" if len(text) <= most else f"'{text[: most - 1]}…'"


def printable(text: str) -> str:
    """Return the text with its control characters escaped, so that a terminal cannot obey them."""
    if text.isprintable():
        return text
    return "".join(ascii(letter)[1:-1] if _is_control(letter) else letter for letter in text)


def _is_control(letter: str) -> bool:
    """Return whether a character could control a terminal, break a line or reorder text."""
    reorders_text = "\u202a" <= letter <= "\u202e" or "\u2066" <= letter <= "\u2069"
    return reorders_text or unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")


def find_name(wanted: str, names: Iterable[str], noun: str) -> int:
    """Return the index of `wanted` in `names`, or raise InputError with suggestions.

    Case and accents count only where they tell two names apart. `noun` is what the message calls
    the named things, such as "row".
    """
    names = list(names)
    found = [i for i, name in enumerate(names) if name == wanted]
    found = found or [i for i, name in enumerate(names) if folded(name) == folded(wanted)]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"{len(found)} {noun}s are named {quoted(wanted)}. Give each its own name."
        )
    from difflib import get_close_matches  # imported late: only a misspelt name needs it

    by_key = {folded(name): name for name in names}
    similar = [key for key in by_key if folded(wanted) in key]
    similar += get_close_matches(folded(wanted), by_key)
    guesses = [quoted(by_key[key]) for key in dict.fromkeys(similar)][:4]
    advice = (
        f"Did you mean {listing(guesses, last='or')}?"
        if guesses
        else f"The {noun}s are {listing(map(quoted, names))}."
    )
    raise InputError(f"No {noun} is named {quoted(wanted)}. {advice}")


def folded(name: str) -> str:
    """Return a name in lower case and without accents, for a lenient comparison."""
    letters = unicodedata.normalize("NFKD", name.strip().casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
