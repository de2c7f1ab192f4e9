"""Finding the answer in text that also holds working, subtotals or reasons.

The text is cut into statements, and the question's own reader is tried on them. Which of them is
the answer depends only on how it is written, never on which is right, so listing guesses gains
nothing.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from kmtrace.errors import InputError
from kmtrace.framework.questions.entries import depth

MOST_STATEMENTS = 80  # in one answer
LONGEST_RUN = 24  # of statements that are read together

_SO = r"\b(?:so|therefore|thus|hence|giving|which (?:gives|is)|(?:final )?answer)\b|∴|=>|⇒"
_TOTAL = r"\b(?:total|altogether)\b"
_BECAUSE = (
    r"\b(?:because|since|where|using|by(?= [^\W\d][\w'’])"
    r"|as(?! (?:before|above|in|last|well|the|iteration)\b))\b"
)
_REMARK = re.compile(
    rf"(?i:^{_BECAUSE}[^,\n]*,|{_BECAUSE}.*?(?={_SO}|$))"
    # Brackets that hold a word or a comparison, names after a number, or a count after names.
    r"|(?:(?<=\S) \((?=[^()]*(?:[=<>≤≥]|\b(?!(?:sqrt|ln|log|exp|sin|cos|tan|pi)\b)[a-z]{2,}\b))"
    r"|(?<=\d) \((?=[A-Z])|(?<=[A-Z}]) \((?=\d+\)))"
    r"(?:[^()\n]|\([^()\n]*\))*\)(?! *[=:≈+*/])",
    re.MULTILINE,
)
_BOUNDARY = re.compile(
    r"\n|;|\.\s(?=[^\W\d])|,\s(?=[^,]*[=:]|(?:\S+ )?[a-z]{2})|\s[-–—]+\s(?=(?:\S+ )?[a-z]{2})"
    rf"|\s(?=(?i:{_SO}|{_TOTAL})|-+>|→)"
)
_CONCLUDES = re.compile(rf"(?:{_SO}|-+>|→)[\s,:=]*(?:is |we (?:get|have) )?", re.IGNORECASE)
_SECOND_THOUGHTS = re.compile(
    r"^(?:\S+ ){0,3}\S*\?"  # a longer question is one to the teacher
    r"|\b(?:maybe|perhaps|probably|possibly|either|actually|instead|correction|except|as well"
    r"|or(?! (?:more|less|fewer|equal)\b)|too(?! [a-z]))\b|^\W*(?:and|also|plus|but|not)\b",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"(?<=[=≈+,;\[(])\n|\n(?=[=≈+])")  # a line break inside a statement


class Parsed(NamedTuple):
    """An answer as it was understood, before it is judged."""

    value: Any
    text: str  # the value in the sheet's own notation, to show how the answer was read
    is_open: bool = False  # it is a list of any length, to which more text could add


Reader = Callable[[str], Parsed]  # it raises InputError unless it understands all of the text


class Candidate(NamedTuple):
    """Some statements in a row that can be read together as a whole answer."""

    text: str
    parsed: Parsed
    is_concluded: bool  # it follows a word such as "so", or is called a total

    @property
    def label(self) -> str:
        """What stands before its first = or :, as 'SSE0' in 'SSE0 = 25'. A bare value has ''."""
        is_bare = not re.search(r"[=≈:→+*×^√]|->|sqrt", self.text)
        return "" if is_bare else re.split("[=≈:]", self.text)[0].strip()

    def is_listed_with(self, other: "Candidate") -> bool:
        """Return whether both are items of one list, as 'SSE0 = 25' and 'SSE1 = 43' are."""
        stems = {re.sub(r"\(.*\)|[\d₀-₉]|\b[A-Z]\b", "", x.label) for x in (self, other)}
        are_named = all(re.match(r"[^\W\d]", x.label) for x in (self, other))
        return are_named and self.label != other.label and len(stems) == 1


@dataclass(frozen=True)
class Found:
    """The answer that was found among a student's working, and how sure that reading is."""

    answer: Parsed
    others: list[Parsed]  # whatever else in the text could be read as an answer
    is_contradicted: bool  # the text has second thoughts, or a rival answer
    is_complete: bool  # nothing that could be part of the answer was left unread
    unused_lines: tuple[str, ...]


def on_one_line(text: str) -> str:
    """Join an answer's lines, with a semicolon wherever a line does not run on into the next."""
    return _GOES_ON.sub(" ", text).replace("\n", "; ")


def find_answer(text: str, read: Reader) -> Found | None:
    """Find the answer among working and reasons, or return None if no part can be read as one.

    It is the statement that concludes, or else a bare value, or else the last that is no subtotal.
    """
    joined = _GOES_ON.sub(" ", text)
    remarks, body = _REMARK.findall(joined), _REMARK.sub("", joined)
    spans = list(_statements(body))
    if len(spans) > MOST_STATEMENTS:
        return None
    pieces = list(_longest_runs(body, spans, read))
    candidates = [piece for piece in pieces if isinstance(piece, Candidate)]
    unread = [piece for piece in pieces if isinstance(piece, str)]
    if not candidates:
        return None

    def is_subtotal(one: Candidate) -> bool:
        return not one.is_concluded and any(map(one.is_listed_with, candidates))

    answer = max(
        reversed(candidates), key=lambda x: (x.is_concluded, not x.label, not is_subtotal(x))
    )
    has_rival = not re.search(_TOTAL, answer.text, re.IGNORECASE) and any(
        other.label == answer.label and other.parsed.text != answer.parsed.text
        for other in candidates
    )
    stands_out = answer.is_concluded or not answer.label or answer is pieces[-1]
    alone = [*(body[start:end] for start, end in spans), *body.splitlines(), *remarks]
    others = [*candidates, *filter(None, (_candidate(x, read) for x in dict.fromkeys(alone)))]
    return Found(
        answer.parsed,
        list({other.parsed.text: other.parsed for other in others}.values()),
        is_contradicted=has_rival or any(map(_SECOND_THOUGHTS.search, [*unread, *remarks])),
        is_complete=not is_subtotal(answer)
        and (not unread or (stands_out and not answer.parsed.is_open)),
        unused_lines=tuple(x for x in text.splitlines()[1:] if not _overlaps(x, answer.text)),
    )


def _statements(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each statement starts and ends. Nothing inside brackets ends one."""
    start = 0
    for boundary in _BOUNDARY.finditer(text + "\n"):
        if depth(text[start : boundary.start()]) <= 0 or boundary.start() == len(text):
            if text[start : boundary.start()].strip():
                yield start, boundary.start()
            start = boundary.end()


def _longest_runs(
    text: str, spans: list[tuple[int, int]], read: Reader
) -> Iterator[Candidate | str]:
    """Yield in order the longest runs of statements that can be read, and each one that cannot."""
    first = 0
    while first < len(spans):
        start, end = spans[first]
        for last in reversed(range(first, min(first + LONGEST_RUN, len(spans)))):
            if candidate := _candidate(text[start : spans[last][1]], read):
                yield candidate
                first = last + 1
                break
        else:
            yield text[start:end]
            first += 1


def _candidate(text: str, read: Reader) -> Candidate | None:
    """Read some text as an answer, without any leading 'so'. Return None if it cannot be read."""
    text = text.strip(" ,;")
    lead = _CONCLUDES.match(text)
    text = text[lead.end() :] if lead else text
    is_concluded = bool(lead or re.match(_TOTAL, text, re.IGNORECASE))
    with suppress(InputError):
        return Candidate(text, read(on_one_line(text)), is_concluded) if text else None
    return None


def _overlaps(line: str, answer: str) -> bool:
    """Return whether a line of the sheet holds some of the answer."""
    line = _REMARK.sub("", line).strip(" ,;")
    return bool(line) and any(x in line or line in x for x in answer.splitlines() if x.strip())
