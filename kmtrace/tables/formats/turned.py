"""Transposing a table that has a point in each column, so that each point is a row."""

from dataclasses import replace
from itertools import zip_longest

from kmtrace.tables.formats.arrays import grid_of_array
from kmtrace.tables.grid import Grid, Reason, Schema, row_of
from kmtrace.tables.vocabulary import COMMENT


def turned(grid: Grid) -> Grid:
    """Return the grid transposed, with its titles and comments set aside."""
    source = f"{grid.source}, turned"
    if grid.schema and grid.schema.array is not None:
        return replace(grid_of_array(grid.schema.array.T, source), notes=grid.notes)
    table: list[list[str]] = []
    asides = {}
    for row in grid.rows:
        if COMMENT.match(row.text):
            asides[row] = Reason.COMMENT
        elif not table and not any(row.cells[1:]) and row.cells[0][:1].isalpha():
            asides[row] = Reason.TITLE
        else:
            table.append(row.cells)
    if len(table) > 1 and len(table[0]) == len(table[1]) - 1 and table[1][0][:1].isalpha():
        table[0].insert(0, "")  # the corner above the rows' names
    columns = zip_longest(*table, fillvalue="")
    rows = [row_of(line, cells) for line, cells in enumerate(columns, 1) if any(cells)]
    if not rows:
        raise grid.error("it has no rows of data.")
    is_bare = grid.schema is not None and not grid.schema.words
    schema = replace(grid.schema or Schema(), headings=None) if is_bare else None
    return Grid(source, rows, unit="row", schema=schema, notes=(*grid.notes, *grid.asides(asides)))
