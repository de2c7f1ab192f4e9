"""Reading plain lists: a name or a label for each row, and ranges of numbers."""

import re
from typing import Any

from kmtrace.errors import InputError
from kmtrace.tables.cells import is_missing, is_number, readings, tidy
from kmtrace.tables.sources import decode, read_bytes
from kmtrace.tables.table import Dataset
from kmtrace.tables.vocabulary import CLASS_HEADING, NAME_HEADING
from kmtrace.words import count, quoted


def read_list(argument: str, table: Dataset | None, noun: str) -> list[str]:
    """Read a list, typed or in a file, with one item such as a name for each row of the table.

    The items are one to a line, or all on one line. Those for rows that --missing dropped are
    dropped too. `noun` is what an error message calls an item.
    """
    content = read_bytes(argument)
    has_one_row = table is not None and len(table.values) == 1
    if content is None and not re.search(r"[\s,;\[]", argument) and not has_one_row:
        raise InputError(f'There is no file {quoted(argument, 200)}. Type a list as "[a b c]".')
    encoding = table.encoding if table else None
    text = argument if content is None else decode(content, argument, encoding)
    items = [line for line in text.strip().strip("[]").splitlines() if line.strip()]
    if len(items) == 1 and not has_one_row:
        items = re.split(r"[,;\t]" if re.search(r"[,;\t]", items[0]) else r"\s+", items[0].strip())
    items = [tidy(item).strip("\"',;") for item in items]
    has_heading = items and any(x.fullmatch(items[0]) for x in (CLASS_HEADING, NAME_HEADING))
    if table is None:
        if has_heading and content and items.count(items[0]) == 1:
            del items[0]
        return items
    length = len(table.values)
    lengths = length, length + len(table.dropped)
    if has_heading and len(items) - 1 in lengths:
        del items[0]
    if len(items) == lengths[1]:
        items = [item for row, item in enumerate(items) if row not in table.dropped]
    if len(items) != length:
        raise InputError(
            f"{quoted(argument)} has {count(len(items), noun)} for {count(length, 'row')}. "
            f"Give one {noun} for each row."
        )
    return items


def read_labels(argument: str, table: Dataset | None) -> list[Any]:
    """Read a list with a label for each row of the table, as all numbers or all words."""
    return as_labels(read_list(argument, table, "label"), argument)


def as_labels(items: list[str], source: str) -> list[Any]:
    """Validate labels, and return them as numbers if most are numbers, or else as words."""
    are_numbers = 2 * sum(map(is_number, items)) > len(items)
    for place, item in enumerate(items, 1):
        is_cut = sum(map(item.count, "([{")) != sum(map(item.count, ")]}"))
        if is_missing(item) or is_cut or (are_numbers and not is_number(item)):
            raise InputError(f"{quoted(source)}: item {place}, {quoted(item)}, is not a label.")
    return [min(readings(item).values()) for item in items] if are_numbers else list(items)


def number_list(text: str, option: str) -> list[int]:
    """Expand text such as '1,4-6' to the sorted list [1, 4, 5, 6]. Errors name the `option`."""
    numbers: set[int] = set()
    for part in text.split(","):
        ends = re.fullmatch(r"\s*(\d{1,6})(?:\s*(?:[-–:]|\.\.)\s*(\d{1,6}))?\s*", part)
        if not ends:
            raise InputError(
                f"{option} takes numbers and ranges such as 1,4-6, not {quoted(part)}."
            )
        first, last = sorted([int(ends[1]), int(ends[2] or ends[1])])
        numbers.update(range(first, last + 1))
    return sorted(numbers)
