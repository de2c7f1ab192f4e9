"""Cutting an answer into its numbers, each with the labels and the working that came with it."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from kmtrace.errors import InputError
from kmtrace.words import count, quoted

Place = Callable[[str], int | None]  # where a label puts its number in a list, if it is known

_SEPARATORS = (
    r";|\s\|\s",
    r",\s+(?:and\s)?|\sand\s",
    r",",
    r"(?<=[\d)])\s+(?=(?:[^\s\d=:≈+*/(-][^\s=:(]*)(?:\([^()=]*\))?\s*[=:])",  # x = 1 y = 2
    r"(?<=\d)\s+(?=[^\W\d]\w* [-−\d]|\{)",  # A 7 B 5
    r"(?<=\d)\s/\s(?=\d*[.,]\d)",  # 0.4 / 0.6, where two numbers are wanted
    r"(?<!\d)\s+|\s+(?!\d+/\d)",  # which keeps 3 1/2 whole
    r"\s+",
)
_FILLER_WORDS = (
    r"about|approx\.?|approximately|roughly|around|ca\.|exactly|rounded|the|new|it|is|are|now|so"
    r"|again|still|stays|remains|moves|at|to|of|for|from|with|in|total|answer|same|unchanged"
    r"|no change|(?:mean|centroid|centre|center|distortion|sse|height|distance|weight|iteration)s?"
)
_UNIT = (
    r"(?:(?:sq\.?|square) )?(?:[kcm]?m|mi|ft|[km]?g|lbs?|sec|min|hrs?|°[cf]?|€|£"
    r"|(?:unit|mile|(?:kilo|centi)?met(?:re|er)|year|day|hour|minute|second|point|step|cluster"
    r"|bit|pair)s?)"
    r"(?:²|\^2| squared)?"
)
_LEAD = re.compile(rf"(?:{_FILLER_WORDS})(?:[\s,]+|(?=[(\[]))", re.IGNORECASE)
_TAIL = re.compile(
    rf"(?:(?<=[\d)\]½¼¾])\s*(?:{_UNIT})|[\s,]+(?:{_FILLER_WORDS})|\s*\((?:{_FILLER_WORDS}|{_UNIT})\))$",
    re.IGNORECASE,
)
_HEDGE = re.compile(r"[<>≤≥≠!?]|\b(?:or|not|no|maybe|perhaps|either)\b", re.IGNORECASE)
_ARITHMETIC = re.compile(r"[-−+(\[|.\d√½]|\\?sqrt|\\d?frac")
_AS_TEXT = {
    r"\\begin\{[bp]?matrix\}": "(",
    r"\\end\{[bp]?matrix\}": ")",
    r"\\\\": ";",
    r"(?<=[\d}\s])&(?=\s*[-\d\\])": ",",
    r"\\approx|≃|≅|~=|=~": "≈",
    r"\s*(?:[-=]+>|[→⇒]|\\(?:to|implies|[rR]ightarrow)\b)\s*": ": ",
    r"\$\$ \$\$": "; ",
    r"\\(?:text|textbf|mbox|mathrm|mathbf|boxed)\{([^{}]*)\}": r" \1",
    r"\\(?:left|right)|\\(?=[{}])|\\!|[$`]|</?b>": "",
    r"(?<![\w)])\*\*(.+?)\*\*(?![\w(])": r"\1",
    r"\\sim\b|∼": "~",
    r"\{,\}|，": ",",
    "；": ";",
    r"\\[,;: ]|\\q?quad": " ",
    r"(?<=[)\]])(?:\^\{?(?:T|\\top)\}?|ᵀ|')": "",
}


class Entry(NamedTuple):
    """The text of one number in an answer, with the labels and the working that came with it.

    'd(A, C) = 25/7 ≈ 3.57 km' has the value 3.57, the label d(A, C), and the working 25/7.
    """

    value: str
    labels: tuple[str, ...] = ()
    working: tuple[str, ...] = ()


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """Return an answer without its LaTeX and Markdown markup, and with arrows as colons."""
    for pattern, replacement in _AS_TEXT.items():
        text = re.sub(pattern, replacement, text)
    return " ".join(text.split())


def split(text: str, separator: str) -> list[str]:
    """Split text at each match of the regex `separator` outside brackets, dropping empty pieces."""
    pieces, start = [], 0
    for found in re.finditer(separator, text):
        if depth(text[: found.start()]) == 0:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]


def unwrapped(text: str) -> str:
    """Return the text without any brackets that enclose all of it."""
    while text[:1] in tuple("([{") and text[-1] in ")]}":
        if any(depth(text[:end]) == 0 for end in range(1, len(text))):
            break
        text = text[1:-1].strip()
    return text


def depth(text: str) -> int:
    """Return how many brackets are still open at the end of the text."""
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def entries(text: str, wanted: int, place: Place) -> list[Entry]:
    """Split an answer into exactly `wanted` numbers with their labels, or raise InputError.

    A matrix gives its numbers row by row.
    """
    if re.search(r"\d\)? or \(?[-−]?\d", text):
        raise InputError("This offers a choice of answers. Keep one.")
    if found := _split_entries(text, wanted, place):
        return found
    if wanted == 1:
        raise InputError(f"{quoted(text)} is not one number.")
    raise InputError(f"Give {count(wanted, 'number')}, with commas between them.")


def _split_entries(text: str, wanted: int, place: Place) -> list[Entry] | None:
    """Try each separator to split text into `wanted` numbers. Return None if none works."""
    if wanted == 1:
        entry = _parse_entry(text, place)
        return [entry] if entry else None
    text = unwrapped(_trimmed(text))
    if each := re.fullmatch(r"(.+) each|(?:both|all) (.+)", text):
        entry = _parse_entry(each[1] or each[2], place)
        return [entry] * wanted if entry else None
    for separator in _SEPARATORS:
        pieces = split(text, separator)
        if len(pieces) > 1 and wanted % len(pieces) == 0:
            lists = [_split_entries(piece, wanted // len(pieces), place) for piece in pieces]
            if all(lists):
                return [entry for found in lists for entry in found or ()]
    *before, last = split(text, r"[=≈:]|(?<=^\w\d)\s*(?=[(\[])") or [""]
    if not before or any(map(_HEDGE.search, before)):
        return None
    found, earlier = _split_entries(last, wanted, place), _split_entries(before[-1], wanted, place)
    if found and earlier:
        return [e._replace(working=(w.value,)) for e, w in zip(found, earlier, strict=True)]
    return None if any(_holds_several(member) for member in before[1:]) else found


def _parse_entry(text: str, place: Place) -> Entry | None:
    """Parse text as one number with its labels and working, or return None if it is not one."""
    *before, last = split(unwrapped(text), r"[=≈]") or [""]
    labels, working = list[str](), list[str]()
    for member in before:
        *names, member = split(member, ":") or [""]
        labels += names
        if (labels or working or member[:1].isdigit()) and _holds_several(member):
            return None
        if _ARITHMETIC.match(member):
            working.append(member)
        else:
            labels.append(member)
    *names, last = split(last, ":") or [""]
    value, beside = _label_beside(_trimmed(last), place)
    labels += [*names, *beside]
    if any(map(_HEDGE.search, (*labels, *working))) or any(map(_holds_several, labels[1:])):
        return None
    if any(label.isdecimal() and place(label) is None for label in labels):  # a ratio, as in 1:2
        return None
    if re.search(r"[;,]\s", value):
        return None
    has_number = re.search(r"\d|[¼-¾⅐-⅞π]|\bpi\b|^e$", value)
    is_cut_off = re.search(r"[=≈:]\s*$|^[=:]$", text)
    return Entry(value, tuple(labels), tuple(working)) if has_number and not is_cut_off else None


def _holds_several(member: str) -> bool:
    """Return whether one side of an equation is a list of several things."""
    return len(split(member, r";|,(?!\d)|\s(?:and|so)\s")) > 1


def _label_beside(text: str, place: Place) -> tuple[str, list[str]]:
    """Split text into a value and any known label beside it, as in 'C 6', '6 to C' or '6 (C)'."""
    for gap in re.finditer(r"\s+", text):
        left, right = text[: gap.start()], text[gap.end() :]
        for value, label in ((right, left), (left, right)):
            value, label = _trimmed(value), _trimmed(unwrapped(label))
            is_word = (
                re.fullmatch(r"\{.*\}|[^\W\d](?:[\w²^]| (?!\d))*", label) and "sqrt" not in label
            )
            if is_word and re.fullmatch(r"[-−]?[\d.,/]+", value) and place(label) is not None:
                return value, [label]
    return text, []


def _trimmed(text: str) -> str:
    """Return the text without units, a final full stop, and filler words such as 'about'."""
    text = re.sub(r"(?<!\.)\.$", "", text.strip(" ,;"))
    while filler := _LEAD.match(text) or _TAIL.search(text):
        text = (text[: filler.start()] + text[filler.end() :]).strip()
    return text
