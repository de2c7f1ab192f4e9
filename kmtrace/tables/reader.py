"""Reading a table, from the user's argument to checked numbers."""

import os
from dataclasses import replace
from functools import partial

from kmtrace.errors import InputError
from kmtrace.tables.evidence import with_findings
from kmtrace.tables.formats import open_grid
from kmtrace.tables.numbers import read_numbers
from kmtrace.tables.points import as_points
from kmtrace.tables.questions import read_or_ask
from kmtrace.tables.regions import Regions, find_regions
from kmtrace.tables.roles import find_roles
from kmtrace.tables.sources import read_bytes
from kmtrace.tables.table import Dataset, Need, ReadOptions
from kmtrace.tables.totals import without_totals

_AS_WRITTEN, _POINTS = ReadOptions(), Need()


def read_table(argument: str, options: ReadOptions = _AS_WRITTEN, need: Need = _POINTS) -> Dataset:
    """Read a table from a path, "-", a bundled name or a literal. Raise a Question if unsure."""
    piped = None if os.path.isfile(argument) else read_bytes(argument)  # noqa: PTH113
    table = read_or_ask(partial(_read, argument, piped, need), options)
    return replace(table, encoding=options.encoding)


def _read(argument: str, piped: bytes | None, need: Need, options: ReadOptions) -> Dataset:
    """Run the reader's stages once with these options. The first ambiguity raises a Doubt."""
    if options.says_matrix and not need.matrix:
        raise InputError("This needs points, not distances. `kmtrace hierarchy` takes distances.")
    regions = find_regions(open_grid(argument, options, piped), options.header, need.trusting)
    roles = find_roles(regions, options, need)
    numbers = with_findings(read_numbers(roles, options.decimal), options, need)
    numbers = without_totals(numbers, options.totals)
    if options.says_matrix or (_may_be_matrix(regions, options, need) and not roles.wanted):
        from kmtrace.tables.matrix import as_matrix  # `run` never needs it

        if matrix := as_matrix(numbers, options, need):
            return matrix
    return as_points(numbers, options, need)


def _may_be_matrix(regions: Regions, options: ReadOptions, need: Need) -> bool:
    """Whether neither the user, the format nor the caller says that the table holds points."""
    schema = regions.grid.schema
    says_points = options.taken_as or options.columns or (schema and schema.is_points)
    return not (says_points or need.widths or need.trusting)
