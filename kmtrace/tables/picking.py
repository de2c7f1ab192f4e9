"""Columns as the user names them in --columns and --name-column, and as we suggest them."""

import re
from collections.abc import Iterable
from itertools import groupby

from kmtrace.errors import InputError
from kmtrace.tables.cells import whole
from kmtrace.tables.regions import Regions
from kmtrace.words import find_name, quoted


def pick_columns(wanted: str, regions: Regions, numeric: Iterable[int]) -> list[int]:
    """Convert a --columns value such as 'x,y', '2-5' or 'all' to column indices from 0.

    'all' stands for every `numeric` column.
    """
    known = regions.headings or []
    if wanted.lower() == "all" and wanted not in known:
        return list(numeric)
    picked: list[int] = []
    for part in [wanted] if wanted in known else map(str.strip, wanted.split(",")):
        ends = re.fullmatch(r"(\d+)-(\d+)|(.+):(.+)", part)
        if ends and part not in known:
            first, last = sorted(find_column(end, regions) for end in ends.groups() if end)
            picked += range(first, last + 1)
        else:
            picked.append(find_column(part, regions))
    return list(dict.fromkeys(picked))


def find_column(wanted: str, regions: Regions) -> int:
    """Return the index of the column with this heading, or else at this position from 1."""
    position, width = whole(wanted), regions.shape.width
    if position is not None and wanted not in (regions.headings or []):
        if not 1 <= position <= width:
            raise regions.error(f"there is no column {position}. They count from 1 to {width}.")
        return position - 1
    if not regions.headings:
        raise regions.error(f"it has no header, so give {quoted(wanted)} as a position.")
    try:
        return find_name(wanted, regions.headings, "column")
    except InputError as error:
        raise regions.error(str(error)) from error


def column_list(columns: Iterable[int], regions: Regions) -> str:
    """Return the --columns value that picks these columns, such as '2-4,7'.

    A position that is also a heading would pick another column, so it gets a 0 before it.
    """

    def position(column: int) -> str:
        return f"0{column + 1}" if str(column + 1) in (regions.headings or []) else str(column + 1)

    runs = [
        [column for _, column in run]
        for _, run in groupby(enumerate(columns), key=lambda pair: pair[1] - pair[0])
    ]
    return ",".join("-".join(map(position, sorted({run[0], run[-1]}))) for run in runs)
