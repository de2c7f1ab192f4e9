"""Weka's ARFF, whose attributes say which columns are numbers.

SciPy's reader refuses string attributes and sparse rows, and loses the line numbers.
"""

import re

from kmtrace.errors import InputError
from kmtrace.tables.grid import Grid, Reason, Row, Schema, row_of
from kmtrace.words import quoted

_START = re.compile(r"(\s*+%.*)*+\s*@(relation|attribute)\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|\w+).*", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,]+|(?<=,)(?=\s*,)")
_NUMERIC = ("numeric", "real", "integer")
_REASONS = {"{": Reason.NOMINAL, "string": Reason.TEXT, "date": Reason.DATES}


def is_arff(text: str) -> bool:
    return bool(_START.match(text[:100_000].replace("\r", "\n")))


def arff_grid(text: str, source: str) -> Grid:
    """Parse a Weka ARFF file into rows of cells, with the column types that it declares."""
    headings: list[str] = []
    words: dict[int, Reason] = {}
    rows: list[Row] = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.lower().startswith("@attribute"):
            attribute = _ATTRIBUTE.fullmatch(line)
            if not attribute or attribute[2].lower() not in (*_NUMERIC, *_REASONS):
                raise InputError(
                    f"{source}, line {number}: {quoted(line)} is not a numeric, nominal, string "
                    "or date attribute."
                )
            if reason := _REASONS.get(attribute[2].lower()):
                words[len(headings)] = reason
            headings.append(_unquoted(attribute[1]))
        elif line.startswith("{"):
            rows.append(row_of(number, _sparse(line, len(headings), f"{source}, line {number}")))
        elif line and not line.startswith(("%", "@")):
            rows.append(Row(number, line, _values))
    return Grid(source, rows, "comma", schema=Schema(headings, words, is_points=True))


def _values(line: str) -> list[str]:
    """Split a line of ARFF data into its values, without quotes or a trailing comment."""
    return [_unquoted(value) for value in _VALUE.findall(line) if not value.startswith("%")]


def _sparse(line: str, width: int, place: str) -> list[str]:
    """Expand a sparse ARFF row such as '{1 5, 3 2}' to all its cells. Unlisted ones are 0."""
    cells, given = ["0"] * width, _values(line[1:].removesuffix("}"))
    columns = [str(column) for column in range(width)]
    if len(given) % 2 or not set(given[::2]) <= set(columns):
        raise InputError(f"{place}: {quoted(line)} is not pairs of a column and its value.")
    for column, value in zip(given[::2], given[1::2], strict=True):
        cells[int(column)] = value
    return cells


def _unquoted(value: str) -> str:
    return " ".join(value[1:-1].split()) if value.startswith(("'", '"')) else value
