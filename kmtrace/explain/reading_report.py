"""The report on how a table was read, as a part of a document or of a command's JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from kmtrace.engine.trace import Json
from kmtrace.explain.document import Block, Paragraph, Row, Section, Table, cells
from kmtrace.explain.reading import Column, Reading

LONGEST_RUN = 8  # of ordinary columns that are listed one by one


def reading_sections(readings: Sequence[Reading]) -> list[Section]:
    """Return a 'What was read' section on the input tables, or [] if there is nothing to say."""
    readings = _worth_recording(readings)
    blocks = [
        x for reading in readings for x in (Paragraph(reading.headline), *reading_details(reading))
    ]
    return [Section("What was read", readings[0].headline, blocks[1:])] if readings else []


def reading_json(readings: Sequence[Reading]) -> Json:
    """Return the key that records these readings in a command's JSON, if there are any."""
    readings = _worth_recording(readings)
    return {"read": [reading.to_dict() for reading in readings]} if readings else {}


def reading_details(reading: Reading) -> Iterator[Block]:
    """Yield what follows the headline: the columns, if any is unusual, and the notes."""
    if not all(column.is_ordinary for column in reading.columns):
        yield Table(
            "", cells("column", "role", "first values"), list(_column_rows(reading.columns))
        )
    for doubt in dict.fromkeys(column.doubt for column in reading.columns if column.doubt):
        *others, last = (_label(column) for column in reading.columns if column.doubt == doubt)
        if others:
            each = f"each {doubt.removeprefix('it ')}"
            yield Paragraph(f"Columns {', '.join(others)} and {last} are used, though {each}.")
        else:
            yield Paragraph(f"Column {last} is used, though {doubt}.")
    yield from map(Paragraph, reading.notes)


def _column_rows(columns: Sequence[Column]) -> Iterator[Row]:
    """Yield a row for each column, or one for a long run of ordinary coordinates."""
    for is_plain, group in groupby(columns, _is_plain_coordinate):
        run = list(group)
        if is_plain and len(run) > LONGEST_RUN:
            yield cells(f"{_label(run[0])} to {_label(run[-1])}", f"{len(run):,} coordinates", "")
            continue
        for column in run:
            why = "doubtful" if column.doubt else column.reason
            role = f"{column.role}: {why}" if why else column.role
            yield cells(_label(column), role, ", ".join(column.values))


def _worth_recording(readings: Sequence[Reading]) -> list[Reading]:
    """Return the readings to report, leaving out literals taken just as they were typed."""
    return [reading for reading in readings if not (reading.is_typed and reading.is_plain)]


def _is_plain_coordinate(column: Column) -> bool:
    return column.role == "coordinate" and column.is_ordinary


def _label(column: Column) -> str:
    """Return a column's position and any heading, such as '2 (height)'."""
    return f"{column.position} ({column.heading})" if column.heading else str(column.position)
