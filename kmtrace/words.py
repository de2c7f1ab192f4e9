"""Small helpers for the English in messages and explanations."""

import unicodedata
from collections.abc import Iterable

from kmtrace.errors import InputError

SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def count(number: int, noun: str) -> str:
    """'1 point', '1,000 points', '2 tosses'."""
    plural = noun + ("es" if noun.endswith("s") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def ordinal(number: int) -> str:
    """'1st', '12th', '22nd'."""
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def listing(items: Iterable[object], most: int = 8, last: str = "and") -> str:
    """'a, b and c'. Items past `most` are only counted."""
    texts = [str(item) for item in items]
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def set_off(name: str) -> str:
    """For a list of names: one that has a comma of its own goes in quotes."""
    return f'"{name}"' if "," in name else name


def quoted(text: str, most: int = 40) -> str:
    """A user's text inside one of our messages."""
    return f"'{text}'" if len(text) <= most else f"'{text[: most - 1]}…'"


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that a terminal cannot obey them."""
    if text.isprintable():
        return text
    return "".join(ascii(letter)[1:-1] if _is_control(letter) else letter for letter in text)


def _is_control(letter: str) -> bool:
    reorders_text = "\u202a" <= letter <= "\u202e" or "\u2066" <= letter <= "\u2069"
    return reorders_text or unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")


def find_name(wanted: str, names: Iterable[str], noun: str) -> int:
    """The position of a name. Case and accents count only where they tell two names apart."""
    names = list(names)
    found = [i for i, name in enumerate(names) if name == wanted]
    found = found or [i for i, name in enumerate(names) if folded(name) == folded(wanted)]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"{len(found)} {noun}s are named {quoted(wanted)}. Give each its own name."
        )
    from difflib import get_close_matches  # not before a name is wrong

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
    """In lower case, with no accents."""
    letters = unicodedata.normalize("NFKD", name.strip().casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
