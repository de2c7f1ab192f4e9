"""Splitting text into a table's rows, which skip blank lines and rules and may span lines."""

import re
from collections.abc import Iterator

from kmtrace.errors import InputError
from kmtrace.tables.formats.printouts import plain_rows
from kmtrace.tables.grid import Row
from kmtrace.tables.vocabulary import BULLET, COMMENT

MOST_LINES = 3_000_000

_BLANK = re.compile(r'[\s,;|"\x1a]*|\s*```\w*\s*')
_RULE = re.compile(r"(?=[\s|:+=_\-─-╿]*$).*(--|___|:-|-:|\|-\||==|──).*")
# A quote that opens a cell, and is not closed on its line.
_OPEN_QUOTE = re.compile(r'(?:"(?:[^"]|"")*" *[,;\t] *|[^",;\t]*[,;\t] *)*+"(?:[^"]|"")*+')
_LATEX_ROW_END = re.compile(r"\\\\(?:\[[^\]]*\])?")
_LATEX_FRAME = re.compile(
    r"[^&\\]*\\begin\{[^}]*\}(\[\w*!?\w*\])?(\{([^{}]|\{[^{}]*\})*\})*|\\end\{[^}]*\}[^&\\]*"
    r"|\\(hline|centering|[a-z]+rule|cline|label)\b(\{[^}]*\})?|\\left[(\[]|\\right[)\]]|\\[\[\]]|\$"
)
_LATEX_STYLE = re.compile(r"\\(?:text|math)\w*\{([^{}]*)\}")
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}")


def rows_of_text(text: str, source: str) -> list[Row]:
    """Split text into a table's rows, leaving out blank lines and horizontal rules.

    Their cells are cut at spaces until a better separator is known.
    """
    if max(text.count("\n"), text.count("\r")) > MOST_LINES:
        raise InputError(f"{source} has over {MOST_LINES:,} lines, the limit for a table.")
    if "\r" in text:
        text = re.sub(r"\r+\n|\r", "\n", text)
    if BULLET.search(text[:10_000]):
        text = BULLET.sub("", text)
    records = _records(text.replace("\0", "").replace("\ufeff", "").split("\n"))
    if "\\" in text and re.search(r"&.*\\\\|\\begin\{|\\hline", text[:10_000]):
        records = _latex_rows(records)
    rows: list[Row] = []
    gap = ""
    for line, record in records:
        if _BLANK.fullmatch(record):
            gap = gap or "blank"
        elif _RULE.fullmatch(record):
            gap = "rule"
        elif rows or not re.fullmatch(r'"?sep=."?', record):  # Excel's hint; we find it anyway
            rows.append(Row(line, record, str.split, gap))
            gap = gap if gap and COMMENT.match(record) else ""
    return plain_rows(rows, source)


def _records(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yield each line with its number, joining the lines that a quoted cell runs across."""
    done = 0
    for index, line in enumerate(lines):
        if index >= done and '"' in line:
            done = _end_of_record(lines, index)
            yield index + 1, " ".join(lines[index:done])
        elif index >= done:
            yield index + 1, line


def _end_of_record(lines: list[str], first: int) -> int:
    """Return the index just past the last line of the record that starts at line `first`.

    A quoted cell may hold a few line breaks. A quote that is never closed is an ordinary character.
    """
    for end in range(first + 1, first + 6):
        if not _OPEN_QUOTE.fullmatch(" ".join(lines[first:end])):
            closes_a_cell = re.match(r'(?:[^"]|"")*"\s*([,;\t]|$)', lines[end - 1])
            return end if closes_a_cell else first + 1
    return first + 1


def _latex_rows(records: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yield the rows of a LaTeX table without their markup, each with its line number.

    Two backslashes end a row, and a line may hold many. A caption becomes a comment.
    """
    for line, record in records:
        plain = _LATEX_FRACTION.sub(r"\1/\2", _LATEX_STYLE.sub(r"\1", record))
        for piece in _LATEX_ROW_END.split(plain):
            row = _LATEX_FRAME.sub("", piece).strip()
            if row or not record.strip():
                yield line, f"% {row}" if row.startswith("\\caption") else row
