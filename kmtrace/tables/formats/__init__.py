"""Cuts a table in any format into a Grid of cells, with one module for each format.

Start at `open_grid`, below. The content decides the format, whatever the file is called.
"""

import os
from dataclasses import replace

from kmtrace.errors import InputError
from kmtrace.tables.formats.arff import arff_grid, is_arff
from kmtrace.tables.formats.arrays import array_grid, holds_arrays
from kmtrace.tables.formats.delimited import delimited_grid
from kmtrace.tables.formats.json_table import is_json, json_grid
from kmtrace.tables.formats.literal import is_literal_file, is_typed_literal, literal_grid
from kmtrace.tables.formats.turned import turned
from kmtrace.tables.grid import Grid
from kmtrace.tables.sources import bundled, read_bytes, source_name, text_and_encoding
from kmtrace.tables.table import ReadOptions
from kmtrace.words import listing, quoted

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = "--encoding gbk, cp1250 or cp1251"


def open_grid(argument: str, options: ReadOptions, piped: bytes | None = None) -> Grid:
    """Cut a table into cells. `piped` is its content, if it came where it cannot be read twice."""
    grid = _as_written(argument, options, piped)
    if not grid.rows:
        raise grid.error("there is nothing in it.")
    return turned(grid) if options.points_in == "columns" else grid


def _as_written(argument: str, options: ReadOptions, piped: bytes | None) -> Grid:
    """Detect the format of a file or literal, and return its cells without transposing them."""
    content, source = read_bytes(argument) if piped is None else piped, source_name(argument)
    if content is None:
        return _typed(argument, options)
    if holds_arrays(content):
        return array_grid(content, source, options.sheet)
    if content.startswith(_WORKBOOK_SIGNATURES):
        from kmtrace.tables.formats.workbook import workbook_grid  # only this needs calamine

        return workbook_grid(content, source, options.sheet)
    try:
        text, encoding = text_and_encoding(content, source, options.encoding)
    except InputError as error:
        raise InputError(f"{error} If it is text, try {_ENCODINGS}.") from error
    del content
    grid = _text_grid(text, source, options)
    if encoding == "cp1252" and not options.encoding:
        note = (
            f"It is not UTF-8, so it was read as cp1252. If a name looks wrong, try {_ENCODINGS}."
        )
        return replace(grid, notes=(*grid.notes, note))
    return grid


def _text_grid(text: str, source: str, options: ReadOptions) -> Grid:
    """Cut a text file into cells, as ARFF, JSON, a bracketed literal or delimited text."""
    if is_arff(text):
        return arff_grid(text, source)
    if is_json(text):
        return json_grid(text, source)
    if is_literal_file(text):
        return literal_grid(text, source)
    return delimited_grid(text, source, options)


def _typed(argument: str, options: ReadOptions) -> Grid:
    """Cut into cells a table that was typed as the argument itself, or say that no file exists."""
    source = quoted(" ".join(argument.split()))
    if is_typed_literal(argument):
        grid = literal_grid(argument, source)
        return replace(grid, schema=grid.schema and replace(grid.schema, is_typed=True))
    if "\n" in argument:
        return delimited_grid(argument, source, options)
    if os.path.isdir(argument):  # noqa: PTH112
        raise InputError(f"{argument} is a folder. Name a file in it.")
    raise InputError(
        f"There is no file {quoted(argument, most=200)}. A table is a path, - for standard input, "
        f'a literal such as "(2,10) (2,5)", or a bundled name: {listing(bundled(), 20, "or")}.'
    )
