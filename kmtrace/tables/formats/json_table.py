"""JSON: a list of records, a list of rows, or an object with a name for each row."""

import json
import re
from typing import Any

from kmtrace.errors import InputError
from kmtrace.tables.grid import Grid, row_of


def is_json(text: str) -> bool:
    """Whether a file is meant as JSON. One with no strings in it is read as a literal."""
    is_enclosed = text.lstrip()[:1] + text.rstrip()[-1:] in ("[]", "{}")
    return (is_enclosed and '"' in text) or bool(re.search(r'(?m)^[\s\[]*\{\s*"', text[:1000]))


def json_grid(text: str, source: str) -> Grid:
    """Parse a JSON list of records or rows, or an object of named rows, into a Grid of cells."""
    if re.search(r"\}\s*\n\s*\{", text):  # JSON Lines: a record on each line, with no commas
        text = f"[{','.join(filter(str.strip, text.splitlines()))}]"
    try:
        table = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
        if isinstance(table, dict) and len(table) == 1:  # such as {"points": [...]}
            (table,) = table.values()
        is_named = isinstance(table, dict)
        records = [_cells(x) for x in (table.values() if is_named else table)]
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{source} cannot be read as a table in JSON: {error}.") from error
    keys = list(dict.fromkeys(key for record in records for key in record))
    rows = [[record.get(key, "") for key in keys] for record in records]
    if is_named:
        rows = [[" ".join(name.split()), *row] for name, row in zip(table, rows, strict=True)]
    grid = [row_of(line, cells) for line, cells in enumerate(rows, 1)]
    if any(char.isalpha() for key in keys for char in key):
        grid.insert(0, row_of(0, ["name", *keys] if is_named else keys))
    return Grid(source, grid, unit="row", may_be_sideways=is_named)


def _cells(value: Any, path: str = "") -> dict[str, str]:
    """Flatten a record, so that {"at": [1, 2]} has the cells 'at 1' and 'at 2'."""
    if not isinstance(value, dict | list):
        return {" ".join(path.split()): "" if value is None else " ".join(str(value).split())}
    items = value.items() if isinstance(value, dict) else enumerate(value, 1)
    return {k: x for key, item in items for k, x in _cells(item, f"{path} {key}").items()}
