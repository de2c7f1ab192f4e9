"""What R, pandas and MATLAB print, made into plain rows."""

import re
from itertools import pairwise

from kmtrace.errors import InputError
from kmtrace.tables.grid import Row

MOST_ROWS = 20_000  # nobody pastes more

_AFTER_NAME = re.compile(r"\s(?![^\d\s.-]).*")  # a name's words are one space apart
_SCALED = re.compile(r"\s*1\.0e[-+]\d+ \*\s*|\s*Columns \d+ through \d+\s*")
_CUT_SHORT = re.compile(r"\.{2,3}( +\.\.\.)+ *| .* \.\.\. .*")


def plain_rows(rows: list[Row], source: str) -> list[Row]:
    """Undo the layout of a table printed by R or pandas. Refuse one that is cut short or scaled."""
    if not 1 < len(rows) < MOST_ROWS:
        return rows
    if all(row.text.startswith("## ") for row in rows):  # as knitr marks R's output
        rows = [row._replace(text=row.text[3:]) for row in rows]
    for row in rows:
        if _SCALED.fullmatch(row.text):
            cause = "MATLAB's display scales and wraps a table. Use writematrix."
            raise InputError(f"{source}, line {row.line}: {cause}")
        if _CUT_SHORT.fullmatch(row.text):
            cause = "this printout is cut short. Save the whole table, as with to_csv."
            raise InputError(f"{source}, line {row.line}: {cause}")
    return _with_names_apart(_without_index_heading(_join_wrapped_blocks(rows)))


def _join_wrapped_blocks(rows: list[Row]) -> list[Row]:
    """Rejoin the rows of a wide table that was printed in several blocks of columns.

    A wide table is printed in blocks, each with an indented header and the same row names.
    """
    tops = [index for index, row in enumerate(rows) if row.text.startswith(" ")]
    blocks = [rows[top:end] for top, end in pairwise([*tops, len(rows)])]
    names = [[_AFTER_NAME.sub("", row.text) for row in block[1:]] for block in blocks]
    is_wrapped = (
        len({block[0].text for block in blocks}) == len(blocks) > 1
        and len(names[0]) > 1
        and all(own == names[0] for own in names)
    )
    if not is_wrapped:
        return rows
    joined = []
    for name, (first, *others) in zip(["", *names[0]], zip(*blocks, strict=True), strict=True):
        pieces = [first.text, *(row.text.removeprefix(name).strip() for row in others)]
        joined.append(first._replace(text=" ".join(p.rstrip("\\ ") for p in pieces)))
    return rows[: tops[0]] + joined


def _without_index_heading(rows: list[Row]) -> list[Row]:
    """Drop the line that pandas prints under the header, with the heading of the row names.

    A column with no heading is taken to hold names, even if they are numbers.
    """
    header, heading, *body = rows
    widths = {len(row.text) for row in rows}
    is_own_line = heading.text.endswith("  ") and len(heading.cells) == 1
    is_full = bool(body) and not any(row.text.endswith(" ") for row in body)
    if header.text.startswith(" ") and len(widths) == 1 and is_own_line and is_full:
        return [header, *body]
    return rows


def _with_names_apart(rows: list[Row]) -> list[Row]:
    """Put two spaces between the cells of an aligned printout whose names contain spaces.

    The columns end under their headings. The longest name has just one space after it, which could
    not otherwise be told from a space within it.
    """
    header, *body = rows
    ends = [word.end() for word in re.finditer(r"\S+", header.text)]
    cells = [list(re.finditer(r"\S+", row.text))[-len(ends) :] for row in body]
    if not header.text.startswith(" ") or any([c.end() for c in own] != ends for own in cells):
        return rows
    if all(len(row.cells) <= len(ends) + 1 for row in body):
        return rows
    spaced = [
        row._replace(text="  ".join([row.text[: own[0].start()], *(c[0] for c in own)]))
        for row, own in zip(body, cells, strict=True)
    ]
    return [header._replace(text="  ".join(["", *header.cells])), *spaced]
