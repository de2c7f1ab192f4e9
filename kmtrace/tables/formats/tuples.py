"""Cells that hold a whole point, such as (1, 2), spread over one column for each coordinate."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from kmtrace.tables.cells import is_mistyped, is_number, is_word
from kmtrace.tables.grid import Row, Splitter, sample

TUPLE_MARK = "\0"  # stands for a tuple while its line is cut. lines.py takes any other NUL out.

_BRACKETED = re.compile(r"\([^()\[\]{}\t|]*\)|\[[^()\[\]{}\t|]*\]|\{[^()\[\]{}\t|]*\}")


def has_tuples(rows: Sequence[Row]) -> bool:
    """Whether most of the rows that have digits, apart from a header, hold a tuple of numbers."""
    found = [
        any(all(map(is_number, _parts(group) or [""])) for group in _BRACKETED.findall(row.text))
        for row in sample(rows[1:] or rows)
        if re.search(r"\d", row.text)
    ]
    return 2 * sum(found) > len(found)


def mask_tuples(text: str) -> str:
    """Return the line with a placeholder for each tuple, so that no separator cuts inside one."""
    return _BRACKETED.sub(lambda group: TUPLE_MARK if _parts(group[0]) else group[0], text)


def tuple_splitter(split: Splitter, rows: Sequence[Row]) -> Splitter:
    """Return a splitter like `split` that gives each coordinate of a tuple its own cell."""
    seen = Counter(
        (column, len(parts))
        for row in sample(rows)
        for column, (_, parts) in enumerate(_cut(split, row.text))
        if parts and is_number(parts[-1])
    )
    sizes = {column: size for (column, size), _ in reversed(seen.most_common())}
    return partial(_spread, split, sizes, len(split(mask_tuples(rows[len(rows) // 2].text))))


def _parts(group: str) -> list[str]:
    """Return the coordinates in a tuple such as '(1, 2)', or [] if there are not two or more.

    In (1,5; 2,5) the commas are decimal.
    """
    separator = next((mark for mark in ";," if mark in group), None)
    parts = [part.strip() for part in group[1:-1].split(separator)]
    return parts if len(parts) > 1 and not any(" " in part for part in parts) else []


def _cut(split: Splitter, text: str) -> Iterator[tuple[str, list[str]]]:
    """Split a line, and yield each cell with its parts: a tuple's name and coordinates, or []."""
    tuples = filter(_parts, _BRACKETED.findall(text))
    for cell in split(mask_tuples(text)):
        name, *rest = cell.split(TUPLE_MARK)
        written = name + "".join(next(tuples) + piece for piece in rest)
        parts = _parts(written.removeprefix(name)) if rest == [""] else []
        yield written, [name.strip(), *parts] if parts and name.strip() else parts


def _spread(split: Splitter, sizes: dict[int, int], width: int, text: str) -> list[str]:
    """Split a line into cells, giving each coordinate of a tuple a cell of its own.

    `sizes` has the usual number of coordinates in each column of tuples, and `width` is the usual
    number of cells before they are spread.
    """
    cells, spread = list(_cut(split, text)), []
    is_alone = sum(bool(cell) for cell, _ in cells) == 1
    is_prose = len(cells) > width or (is_alone and (width > 1 or " " in text.strip()))
    for column, (cell, parts) in enumerate(cells):
        size = sizes.get(column)
        if size is None or (is_prose and not parts):
            spread.append(cell)
        elif parts:
            is_heading = not any(map(is_number, parts))  # such as 'Position (x, y)'
            spread += parts[-size:] if is_heading else parts
        elif is_word(cell) and not is_mistyped(cell):  # one heading for them all
            spread += [f"{cell} {place}" for place in range(1, size + 1)]
        else:
            spread += [cell, *[""] * (size - 1)]
    return spread
