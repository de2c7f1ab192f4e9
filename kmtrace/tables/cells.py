"""Classifying the text of one cell: a number, a missing value, a date, a formula or a word."""

import re
import unicodedata
from collections.abc import Sequence

_SIGNS = str.maketrans("−–‑﹣－＋．\u00a0\u202f\u2009’", "-----+.   '")
_CURRENCY = re.compile(r"^([-+]?)[$€£¥₹] ?(?=[-+.\d])|(?<=\d) ?[$€£¥₹]$")
_PLAIN = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
_FRACTION = re.compile(  # but 2019/20 and 3/2024 are dates
    r"(?!(?:19|20)\d\d/\d\d$|\d\d?/(?!2000)(?:19|20)\d\d$)"
    r"([-+]?(?:0|[1-9]\d{0,14})) ?/ ?([1-9]\d{0,14})"
)
_WITH_MARK = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)([{mark}]\d+)?|[{mark}]\d+)"
        r"([eE][-+]?\d+| ?%)?"
    )
    for mark, other in (".,", ",.")
}
_MISSING = re.compile(
    r"|[-–—?.]+|n[/.]?a\.?|[-+]?(nan|inf|infinity|∞)|null|\$null\$|none|nil|missing|unknown|err:\d+"
    r"|#(n/a|div/0!|value!|ref!|name\?|num!|null!|spill!|calc!|#+)|<na>",
    re.IGNORECASE,
)
_MISTYPED = re.compile(r"[-+−(<>~≈'\"]?\s?\.?\d.*|[lIOo][\d.]+|.*\d\.\d+")
_NO_ENTRY = frozenset("xX*\\/×")
_FORMULA = re.compile(r"=[\w($'+-].*|=")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?"
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){1,2}|(19|20)\d\d ?[-/–]?[qmw ]?\d\d?"
    rf"|\d\d?[-/](19|20)\d\d|(\d{{1,4}}[-/. ]*)?{_MONTH}[-/, \d]*)([ t,]+\d\d?:\d\d.*)?",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\d+(st|nd|rd|th)\b.*|#.*|\d+\w? \w\S* .*?[A-Z].*")  # 3rd, #7, 12 High Street
_NUMBER_IN_WORDS = re.compile(
    r"[\W_]*+\d.*|\\.*\d.*"  # 12 kg, <5, 1.5-2, √2, \sqrt{2}
    r"|.*(?<![\w.])\d+\.\d.*"  # about 1.5
    r"|\D{0,7}[=:(~$€£¥₹] ?-?\d[\d.,]*+\D{0,8}"  # x=3, sqrt(2), R$5
    r"|(USD|EUR|GBP|INR|CHF|Rs|Rp|kr)\.? ?\d.*"
)


def readings(cell: str) -> dict[str, float]:
    """Return the cell's numeric value under each decimal mark, '.' or ',', that gives it one.

    '1,234' has two values, '1,5' has one, and a word has none.
    """
    text = _CURRENCY.sub(r"\1", cell.translate(_SIGNS))
    if fraction := _FRACTION.fullmatch(text):
        return dict.fromkeys(".,", int(fraction[1]) / int(fraction[2]))
    found = {".": float(text)} if _PLAIN.fullmatch(text) else {}
    for mark, pattern in _WITH_MARK.items():
        if pattern.fullmatch(text):
            digits = re.sub(rf"[^-+\deE%{mark}]", "", text)
            found[mark] = float(digits.replace(",", ".").replace("%", "e-2"))
    return found


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell) or readings(cell))


def whole(cell: str) -> int | None:
    """Return the value of a non-negative whole number such as '12' or '12.0', or else None."""
    return int(cell.partition(".")[0]) if re.fullmatch(r"\d{1,40}(\.0*)?", cell) else None


def is_missing(cell: str) -> bool:
    """Return whether a cell is empty or stands for no value, as 'NA', '?' and '#REF!' do."""
    return bool(_MISSING.fullmatch(cell))


def is_gap(cell: str) -> bool:
    """Return whether a cell is missing, or crossed out like the unused half of a distance table."""
    return cell in _NO_ENTRY or is_missing(cell)


def is_formula(cell: str) -> bool:
    """Return whether a cell holds a spreadsheet's formula, such as '=A1+B1', and not a value."""
    return bool(_FORMULA.fullmatch(cell))


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def hides_numbers(cells: Sequence[str]) -> bool:
    """Return whether half or more of the cells have a number inside text: '12 kg', '<5', '3:45'."""
    filled = [cell for cell in cells if not is_gap(cell)]
    with_numbers = filter(_NUMBER_IN_WORDS.fullmatch, filled)
    found = [cell for cell in with_numbers if not (_LABEL.fullmatch(cell) or is_date(cell))]
    return 2 * len(found) >= len(filled) > 0


def is_mistyped(cell: str) -> bool:
    """Return whether a cell looks like a mistyped number, such as '1O', '2..5' or 'about 1.5'."""
    return bool(_MISTYPED.fullmatch(cell)) and not is_number(cell)


def is_word(cell: str) -> bool:
    """Return whether a cell is text: neither a number nor a missing value."""
    return not (is_number(cell) or is_missing(cell))


def counts_up(cells: Sequence[str]) -> bool:
    """Return whether the cells run 0, 1, 2, … or 1, 2, 3, …"""
    first = whole(cells[0]) if cells else None
    return first in (0, 1) and all(whole(cell) == i for i, cell in enumerate(cells, first or 0))


def tidy(name: str) -> str:
    """Normalise a name's spaces and Unicode accents, so that equal names compare equal."""
    return unicodedata.normalize("NFC", " ".join(name.split()))
