"""What the commands that read tables share: the options, and the report of what was read."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import click

from kmtrace.cli.messages import tell
from kmtrace.cli.options import Decorator, bundle
from kmtrace.cli.progress import ProgressBar
from kmtrace.errors import InputError
from kmtrace.explain.reading import Reading
from kmtrace.tables import Dataset, ReadOptions
from kmtrace.tables.beside import read_with_centres
from kmtrace.tables.table import CHOICES

TABLE_HELP = """A table is a file (CSV, text, JSON, a workbook, ARFF, .npy or .mat), - for standard
input, the name of a bundled data set, or a literal such as "[1 10 20]" or "A(2,10) B(2,5)"."""


def _choice(flag: str, name: str, help: str) -> Decorator:
    """Return a click option whose values are the table reader's choices for `name`."""
    return click.option(flag, name, type=click.Choice(CHOICES[name]), help=help)


_OPTIONS = [
    click.option(
        "--columns",
        metavar="LIST",
        help="Use only these: headings, positions from 1, ranges such as 2-5, or 'all'.",
    ),
    click.option(
        "--name-column",
        metavar="COLUMN",
        help="The column that names or numbers the rows, or 'none'.",
    ),
    click.option("--header/--no-header", default=None, help="Whether the first row is a header."),
    _choice("--delimiter", "delimiter", "What separates the cells."),
    _choice("--decimal", "decimal", "The decimal mark."),
    _choice("--totals", "totals", "What to do with a totals row."),
    _choice("--missing", "missing", "Leave out the rows that have a missing value."),
    _choice("--points-in", "points_in", "Whether a point is a row, as usual, or a column."),
    _choice("--as", "taken_as", "What the table holds, if its form misleads."),
    click.option("--encoding", metavar="NAME", help="Such as gbk or cp1251, if it is not UTF-8."),
    click.option(
        "--sheet", metavar="NAME", help="The sheet of a workbook, or the variable of a .mat file."
    ),
]


reading_options = bundle(_OPTIONS, ReadOptions, "reading")


def report(*tables: Dataset) -> None:
    """Say what was read from these tables, once the command has printed its result."""
    report_readings([table.reading for table in tables])


def report_readings(readings: Sequence[Reading]) -> None:
    """Arrange to say on standard error how each table was read, once the command ends."""
    click.get_current_context().call_on_close(partial(_tell_readings, readings))


def _tell_readings(readings: Sequence[Reading]) -> None:
    """Say on standard error how each table was read, with details if it was not plain."""
    with suppress(OSError):  # the command reports a fault of standard output
        sys.stdout.flush()
    for reading in readings:
        tell(reading.headline)
        if not reading.is_plain:
            _tell_details(reading)


def _tell_details(reading: Reading) -> None:
    """Say on standard error which columns and rows of a table were set aside or are doubtful."""
    # On plain files, `run` need not wait for these.
    from kmtrace.explain.document import Paragraph
    from kmtrace.explain.reading_report import reading_details
    from kmtrace.render.terminal import block_lines

    for block in reading_details(reading):
        indent = "  " if isinstance(block, Paragraph) else ""
        tell("\n".join(indent + line.plain for line in block_lines(block, 200)))


def read_hw1_inputs(data: str, centroids: str, reading: ReadOptions) -> tuple[Dataset, Dataset]:
    """Read the points and the starting centroids for `run` and `diagnose`.

    Plain files are read in silence, as `java HW1` reads them.
    """
    with ProgressBar("reading"):
        tables = read_with_centres(data, centroids, reading)
    report(*(x for x in tables if x.columns or x.names or not x.reading.is_plain))
    return tables


def refuse_two_stdins(*arguments: str | None) -> None:
    """Raise InputError if more than one of these arguments is '-', for standard input."""
    if arguments.count("-") > 1:
        raise InputError("Only one table can come from standard input. Put the other in a file.")
