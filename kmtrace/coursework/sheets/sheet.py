"""Reading an answer sheet. docs/check.md gives the format."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kmtrace.coursework import Exercise, Part
from kmtrace.coursework.sheets.template import VERSION, all_lines
from kmtrace.errors import InputError
from kmtrace.framework.questions.phrases import is_blank
from kmtrace.framework.questions.quoting import QUOTED
from kmtrace.tables.sources import decode
from kmtrace.words import quoted

MOST_MEGABYTES = 1
MOST_LINES = 10_000
MOST_ANSWERS = 5  # different answers to one question that are kept

_NOT_TEXT = {
    "a PDF": rb"%PDF",
    "a Word document, a workbook or a zip": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "rich text": rb"\{\\rtf",
    "a web page": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|body|div|p)\b",
    "the file of questions": rb'(?s).*\nkind = "',
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8|....ftyp",
}
_HEADING = re.compile(r"(\[)?\s*(?:part|question|problem|exercise|q)\s*(\d{1,6})\s*[\].:)]?", re.I)
_OWN_KEYS = re.compile(r"(version|assignment|student)(?: id)?\s*[=:]\s*(.*)", re.IGNORECASE)
_REMARK = re.compile(rf"({QUOTED})|(?:^|\s)# .*|^\s*(?:#|```).*")  # a # in quotes begins none
_PROSE = re.compile(r"[^\d{(\[:=]*[a-z]{2} [a-z]{2}[^\d{(\[:=]*")
_SPELLINGS = {
    r"[*`:,_-]": " ",
    r"\b(?:iter|it)\b\.?|\biter(?=\d)": "iteration",
    r"\b(iteration|merge|repair)(?=\d)": r"\1 ",
    r"\bcent(?:re|er)\b": "centroid",
    r"\b(?:sd|std(?: dev)?|sigma|σ|(?<!standard )deviation)\b(?!²|\^)": "standard deviation",
    r"\bvar\b|σ(?:²|\^2)": "variance",
}


class ForeignSheetError(InputError):
    """A file can be read, but is not an answer sheet of this exercise or this class."""


class FileLine(NamedTuple):
    """One line of an answer sheet's file, with its number counted from 1."""

    number: int
    text: str


@dataclass(frozen=True)
class Sheet:
    """The lines of an answer sheet, with the student and the assignment that it names.

    Its answers are not parsed yet, since its exercise may depend on whose it is.
    """

    source: str  # as messages call it
    rows: list[FileLine]
    student: str = ""
    assignment: str = ""


@dataclass
class Answers:
    """The text of a sheet's answers, by part and question, and the lines that answer nothing."""

    parts: list[dict[str, str]]  # by their keys. Several for one key have line breaks between.
    strays: list[FileLine] = field(default_factory=list)
    has_known_keys: bool = False  # it has some of the exercise's keys, if only with blanks


def open_sheet(content: bytes, source: str) -> Sheet:
    """Decode an answer sheet, drop its comments, and read its lines `student` and `assignment`.

    `source` is what messages call it. Raise InputError for a file that is not plain text.
    """
    for kind, signature in _NOT_TEXT.items():
        if re.match(signature, content):
            raise InputError(f"{source} is {kind}. Hand in the answer sheet, as plain text.")
    rows, own = [], dict[str, str]()
    if len(lines := decode(content, source).splitlines()) > MOST_LINES:
        raise InputError(f"{source} has over {MOST_LINES:,} lines, the limit for a sheet.")
    for number, line in enumerate(lines, 1):
        line = "".join(letter for letter in line if unicodedata.category(letter) != "Cf")
        line = _REMARK.sub(r"\1", " ".join(line.split())).strip()
        if not (found := _OWN_KEYS.fullmatch(line)):
            rows.append(FileLine(number, line))
            continue
        key, value = found[1].lower(), found[2].strip("\"'“”")
        if value and own.setdefault(key, value) != value:
            both = f"{quoted(own[key])} and {quoted(value)}"
            raise InputError(f"{source}, line {number}: the {key} is both {both}.")
    if re.fullmatch(r"[0-9]{1,9}", version := own.get("version", "")) and int(version) > VERSION:
        raise InputError(
            f"{source} is of version {version}, and this kmtrace reads up to version {VERSION}. "
            "Upgrade kmtrace."
        )
    return Sheet(source, rows, own.get("student", ""), own.get("assignment", ""))


def read_answers(sheet: Sheet, exercise: Exercise) -> Answers:
    """Match a sheet's lines to the exercise's questions, and return the text of each answer.

    A line that is no answer, and does not go on from one, is a stray.
    """
    matchers = [KeyMatcher(part) for part in exercise.parts]
    has_headings = any(_HEADING.fullmatch(t) and t.startswith("[") for _, t in sheet.rows)
    answers = Answers([{} for _ in matchers])
    part = 0
    written: list[WrittenAnswer] = []
    is_open = False  # the line above is an answer, or a part of one
    for row in sheet.rows:
        heading = _HEADING.fullmatch(row.text)
        is_meant = heading and (heading[1] or (len(matchers) > 1 and not has_headings))
        if not row.text:
            is_open = False
        elif heading and is_meant and 1 <= int(heading[2]) <= len(matchers):
            part, is_open = int(heading[2]) - 1, False
        elif found := _parse_answer_line(row.text, matchers, part):
            written.append(found)
            is_open = True
        else:
            is_open = is_open and not heading and written[-1].try_to_append(row.text)
            if not is_open:
                answers.strays.append(row)
    answers.has_known_keys = bool(written)
    for found in written:
        if not is_blank(found.text):
            known, answer = answers.parts[found.part], found.label + found.text
            earlier = known[found.key].split("\n") if found.key in known else []
            known[found.key] = "\n".join([*dict.fromkeys([*earlier, answer])][:MOST_ANSWERS])
    return answers


@dataclass
class WrittenAnswer:
    """One answer as it is written on a sheet, where it may take several lines."""

    part: int
    key: str
    label: str
    text: str
    is_below: bool = False  # it starts on the line under its key

    def try_to_append(self, line: str) -> bool:
        """Append the sheet's next line if it continues this answer, and return whether it did."""
        if re.match(r"[=≈+]", line) or self.text.endswith(tuple("=≈+,;[(")):
            self.text += f" {line}"
        elif (self.is_below or not self.text) and not _PROSE.fullmatch(line):
            self.text = f"{self.text}; {line}".removeprefix("; ")
            self.is_below = True
        else:
            return False
        return True


class KeyMatcher:
    """Recognizes one part's question keys, such as 'iteration 2 labels', at the start of a line.

    A key may have any number for its iteration, and any of the usual spellings.
    """

    def __init__(self, part: Part) -> None:
        self._keys: dict[str, tuple[str, str]] = {}
        for line in all_lines(part):
            key = re.sub(r"(?<![a-z\d])\d+", "{}", line.key)
            self._keys[_key_pattern(line.key)[0]] = key, ""
            if line.alias:
                self._keys[_key_pattern(f"{line.stage} {line.alias}")[0]] = key, f"{line.alias} = "

    def readings(self, text: str) -> Iterator[tuple[str, str, str]]:
        """Yield (key, label, answer) for each way to read a line as a known key and its answer.

        The label is empty, unless the line uses an alias of the key, which then labels the answer.
        """
        for sign in re.finditer("[=:]", text[:100]):
            pattern, numbers = _key_pattern(text[: sign.start()])
            if pattern in self._keys:
                key, label = self._keys[pattern]
                yield key.format(*numbers), label, text[sign.end() :].strip()


def _parse_answer_line(text: str, matchers: list[KeyMatcher], part: int) -> WrittenAnswer | None:
    """Parse a line as 'key = answer', or return None if it starts with no known key.

    The key is looked for in the current `part`, or else in the only part that has it.
    """
    by_part = [list(matcher.readings(text)) for matcher in matchers]
    found = {index: readings for index, readings in enumerate(by_part) if readings}
    if part not in found and len(found) != 1:
        return None
    part = part if part in found else next(iter(found))
    return WrittenAnswer(part, *found[part][-1])  # of 'merge 1: height = 4', the longer key


def _key_pattern(key: str) -> tuple[str, list[int]]:
    """Return a question's key in standard spelling with # for each number, and those numbers."""
    key = key.casefold()
    for pattern, spelling in _SPELLINGS.items():
        key = re.sub(pattern, spelling, key)
    words = key.split()
    numbers = [int(word) for word in words if word.isdecimal()]
    return " ".join("#" if word.isdecimal() else word.removesuffix("s") for word in words), numbers
