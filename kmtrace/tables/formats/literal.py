"""Tables as a book or a program prints them: "[1 10 20]", "[[1,0],[.4,.6]]", "A(2,10) B(2,5)"."""

import re

from kmtrace.errors import InputError
from kmtrace.tables.cells import is_number, is_word
from kmtrace.tables.grid import Grid, Reason, Schema, row_of
from kmtrace.tables.vocabulary import BULLET
from kmtrace.words import quoted

_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_INNERMOST = re.compile(
    r"(?:((?:[^\s,;=:()\[\]{}]|\u00a0(?=\d))+)\s*[=:]?\s*)?[(\[{]([^()\[\]{}]*)[)\]}]"
)
_R_INDEX = re.compile(r"^\s*\[\d+\]", re.MULTILINE)
_R_VECTOR = re.compile(r"\s*\[1\] +\S+ +\S")
_BRACKETS = re.compile(r"[()\[\]{}]")
_LABEL = re.compile(r"^\s*[^\W\d][\w ]*[=:]")  # as in 'X = [1 2]' and 'The points: (1,2) (3,4)'
_NAMED_NUMBER = re.compile(r"([^\W\d]\w*)\s*[=:]\s*([^\s;=:]+?)(?:[,;]?\s+|[,;](?!\d)|$)")


def is_literal_file(text: str) -> bool:
    """Whether a file is brackets and numbers from end to end, rather than a table with columns."""
    may_be = _R_VECTOR.match(text) or text[-100:].rstrip().rstrip(".;$").endswith((")", "]", "}"))
    return bool(may_be) and _is_bracketed(_unwrapped(text))


def is_typed_literal(argument: str) -> bool:
    """Return whether an argument that names no file is a typed table, such as '[1 2 3]'."""
    text = _unwrapped(argument)
    if "\n" in text:
        return text.startswith("[") or is_literal_file(argument)
    if text.startswith(tuple(_CLOSERS)) or _is_bracketed(text):
        return True
    words = re.split(r"[\s,;]+", _LABEL.sub("", text).strip())
    is_numbers = 2 * sum(map(is_number, words)) > len(words) or bool(_named_numbers(text))
    return is_numbers and not argument.endswith("\n")  # else it is one line of a table


def literal_grid(text: str, source: str) -> Grid:
    """Parse a literal such as '[1 2; 3 4]' or 'A(2,10) B(2,5)' into a Grid of cells."""
    text = _unwrapped(text)
    table = _named_numbers(text) or _parse_rows(text, source)
    is_named = 2 * sum(len(cells) > 1 and is_word(cells[0]) for cells in table) > len(table)
    schema = Schema(words={0: Reason.TEXT} if is_named else {}, is_points=text.endswith(")"))
    rows = [row_of(line, cells) for line, cells in enumerate(table, 1)]
    return Grid(source, rows, unit="row", schema=schema)


def _unwrapped(text: str) -> str:
    """Return the literal without the wrapping that a sentence, LaTeX, numpy or R puts around it."""
    text = re.sub(r"(?<=[\d)\]}$])[.;]$", "", BULLET.sub("", text).strip())
    text = re.sub(r"(?<=[^\W\d]) (?=\d+ ?[=:] ?[(\[])", "\u00a0", text)  # 'Point 1:' is one name
    if call := re.fullmatch(r"(?:\w+ ?= ?)?(?:np\.)?array\((\[.*\])(?:, dtype=\w+)?\)", text, re.S):
        return call[1]
    if call := re.fullmatch(r"(?:\w+ ?(?:=|<-) ?)?c\(([^()]*)\)", text):
        return f"[{call[1]}]"
    if _R_VECTOR.match(text) and not re.search(r"(?m)^\s*\[2\]", text):
        return f"[{' '.join(re.sub(_R_INDEX, '', text).split())}]"
    if text.startswith("$") and text.endswith("$"):
        text = text.replace("$", "").replace("\\{", "{").replace("\\}", "}")
    if re.fullmatch(r"\[([^][\n,;]{55,74}\n )+[^][\n,;]+\]", text):  # numpy wraps a vector at 75
        return " ".join(text.split())
    text = re.sub(r"(?<=[)\]])(\^T|ᵀ)", "", text)
    text = re.sub(r"(?<=[^\W\d])(?:\^\{?\(|_\{)(\d+)[)}]+(?= ?=)", r"\1", text)  # x^(1) =
    return re.sub(r"(?<=\s)and\s", " ", text)


def _is_bracketed(text: str) -> bool:
    """Return whether text starts as a bracketed literal does, and is no table or file name."""
    label, name = r"[^\W\d][\w \u00a0]*[=:]\s*", r"[\w\u00a0]+['′]?[ \t]*[=:]?[ \t]*"
    start = rf"({label})?({name})?[(\[{{][\s(\[{{]*(\w+\s*[=:]?\s*\()?"
    if re.match(start + r"[-+−.\d]", text):
        return not re.search(r"[)\]}]\s*[,;\t]?\s*[-+.\d]|\.[a-zA-Z]{2,4}$", text)
    return False


def _named_numbers(text: str) -> list[list[str]]:
    """Parse text such as 'm1 = 2, m2 = 4' into rows of a name and a number, or else return []."""
    rows = [list(pair) for pair in _NAMED_NUMBER.findall(text)]
    is_all = not _NAMED_NUMBER.sub("", text).strip() and all(is_number(x) for _, x in rows)
    return rows if is_all and len(rows) > 1 else []


def _parse_rows(text: str, source: str) -> list[list[str]]:
    """Parse a literal into the cells of each row, with the row's name first if it has one."""
    _check_brackets(text, source)
    if len(re.findall(r"[=:]", text)) == 1 and len(re.findall(r"[)\]}]", text)) > 1:
        text = _LABEL.sub("", text)  # it names the whole list, not the first point
    groups = list(_INNERMOST.finditer(text))
    if not groups:
        return _flat(_LABEL.sub("", text), source)
    is_alone = len(re.findall(r"[(\[{]", text)) == 1
    is_list = is_alone and (";" in groups[0][2] or not groups[0][0].endswith(")"))
    rows = _flat(groups[0][2], source) if is_list else [_point(group) for group in groups]
    outside = _LABEL.sub("", _INNERMOST.sub(" ", text))
    strays = re.findall(r"[^\s,;()\[\]{}]+", outside)
    strays += [group[1] for group in groups if group[1] and is_number(group[1])]
    if strays:
        raise InputError(f"{source}: {quoted(strays[0])} stands outside the brackets of a row.")
    return rows


def _point(group: re.Match[str]) -> list[str]:
    """Return the cells of one bracketed point such as A(2, 10), with any name first."""
    name, inside = group.groups()
    # In (1,5; 2,5) the semicolon separates, so the commas are decimal.
    cells = [cell.strip() for cell in inside.split(";")] if ";" in inside else _cells(inside)
    return [name, *cells] if name else cells


def _flat(text: str, source: str) -> list[list[str]]:
    """Parse text with no brackets into rows: one number each, or ended by ';' or line breaks."""
    if ";" in text or ("\n" in text.strip() and not re.search(r",\s*\n", text)):
        return [_cells(row) for row in re.split(r"[;\n]", text) if row.strip()]
    if re.search(r"\d,\d", text) and re.search(r"\d +[-+]?\d", text):
        raise InputError(
            f"{source}: the commas could separate coordinates or mark decimals. "
            "Write points as (1,5) (2,5), and decimals as [1.5 2.5]."
        )
    return [[cell] for cell in _cells(text)]


def _cells(text: str) -> list[str]:
    """Split the text of one row at commas or spaces, keeping fractions such as '1 / 3' whole."""
    return re.split(r"\s*,\s*|\s+", re.sub(r"\s*/\s*", "/", text).strip().removesuffix(","))


def _check_brackets(text: str, source: str) -> None:
    """Check that every bracket has a matching partner."""
    opened: list[re.Match[str]] = []
    for bracket in _BRACKETS.finditer(text):
        if bracket[0] in _CLOSERS:
            opened.append(bracket)
        elif opened and _CLOSERS[opened[-1][0]] == bracket[0]:
            opened.pop()
        else:
            opened.append(bracket)
            break
    if opened:
        last = opened[-1]
        raise InputError(f"{source}: the '{last[0]}' at character {last.end()} has no partner.")
