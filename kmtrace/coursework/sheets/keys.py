"""The keys of an answer sheet, such as 'iteration 2 clusters': how they are written and spelt."""

import re
from collections.abc import Iterator
from functools import lru_cache

from kmtrace.coursework import Part
from kmtrace.coursework.sheets.asked import all_lines

_SPELLINGS = {
    r"[*`:,_-]": " ",
    r"\b(?:iter|it)\b\.?|\biter(?=\d)": "iteration",
    r"\b(iteration|merge|repair)(?=\d)": r"\1 ",
    r"\bcent(?:re|er)\b": "centroid",
    r"\bneighbou?rs?(?: of)?\b": "neighbours",
    r"\b(?:sse|wcss)\b": "distortion",
    r"\b(?:sd|std(?: dev)?|sigma|σ|(?<!standard )deviation)\b(?!²|\^)": "standard deviation",
    r"\bvar\b|σ(?:²|\^2)": "variance",
}
_POINT_ID = re.compile(r"\bp(\d+)\b|(?<=\bpoint )(\d+)\b")


def named_keys(part: Part) -> dict[str, str]:
    """Return how to write each key that has a point's id: 'neighbours A' for 'neighbours p0'.

    The result is empty if the points have no names, or a name could be misread in a key.
    """
    names = part.data.names if part.table else None
    if not names or not all(re.fullmatch(r"[^\W\d_][^\W_]{0,19}", name) for name in names):
        return {}
    first = part.notation.id(0)
    named = {
        line.key: _POINT_ID.sub(lambda id: names[int(id[1] or id[2]) - first], line.key)
        for line in all_lines(part)
        if _POINT_ID.search(line.key)
    }
    owners: dict[str, str] = {}
    for key, spelling in named.items():
        for text in (key, spelling):
            if owners.setdefault(str(_key_pattern(text)), key) != key:
                return {}
    return named


class KeyMatcher:
    """Recognizes one part's question keys at the start of a line.

    A key may have any number for its iteration, and any of the usual spellings.
    """

    def __init__(self, part: Part) -> None:
        self._keys: dict[str, tuple[str, str]] = {}
        named = named_keys(part)
        for line in all_lines(part):
            key = re.sub(r"(?<![a-z\d])\d+", "{}", line.key)
            self._keys[_key_pattern(line.key)[0]] = key, ""
            if line.alias:
                self._keys[_key_pattern(f"{line.stage} {line.alias}")[0]] = key, f"{line.alias} = "
            if line.key in named:
                pattern, numbers = _key_pattern(named[line.key])
                self._keys[pattern] = key if numbers else line.key, ""

    def readings(self, text: str) -> Iterator[tuple[str, str, str]]:
        """Yield (key, label, answer) for each way to read a line as a known key and its answer.

        The label is empty, unless the line uses an alias of the key, which then labels the answer.
        """
        for sign in re.finditer("[=:]", text[:100]):
            pattern, numbers = _key_pattern(text[: sign.start()])
            if pattern in self._keys:
                key, label = self._keys[pattern]
                yield key.format(*numbers), label, text[sign.end() :].strip()


def iteration_of(text: str) -> tuple[str, str]:
    """Return the 'iteration 2' that a line starts with, in any spelling, or '', and the rest."""
    found = re.match(r"\W*(?:iteration|iter\.?) ?(\d{1,6})\b[\W_]*", text, re.IGNORECASE)
    return (f"iteration {found[1]}", text[found.end() :]) if found else ("", text)


@lru_cache(maxsize=4096)
def _key_pattern(key: str) -> tuple[str, tuple[int, ...]]:
    """Return a question's key in standard spelling with * for each number, and those numbers.

    `_SPELLINGS` removes any * that was typed, so none can be taken for a number.
    """
    key = key.casefold()
    for pattern, spelling in _SPELLINGS.items():
        key = re.sub(pattern, spelling, key)
    words = key.split()
    numbers = tuple(int(word) for word in words if word.isdecimal())
    return " ".join("*" if word.isdecimal() else word.removesuffix("s") for word in words), numbers
