"""The reader's last stage for points: report any fault or doubt, or else build the Dataset."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kmtrace.errors import InputError
from kmtrace.tables.cells import is_number, tidy
from kmtrace.tables.grid import Row
from kmtrace.tables.numbers import Numbers
from kmtrace.tables.picking import column_list
from kmtrace.tables.questions import Answer, Doubt, answers_for
from kmtrace.tables.table import Dataset, Need, ReadOptions
from kmtrace.words import count, listing, quoted


def as_points(numbers: Numbers, options: ReadOptions, need: Need) -> Dataset:
    """Return the numbers as a Dataset with one point a row, or raise the first fault or doubt.

    Doubts about --columns come in an order in which each answer narrows the one before.
    """
    regions, roles = numbers.regions, numbers.roles
    if regions.doubt:
        raise regions.doubt
    numbers = numbers.only(roles.coordinates)
    if not (need.trusting or need.widths or options.points_in):
        _ask_if_sideways(numbers)
    if not (need.trusting or options.columns):
        _ask_if_side_by_side(numbers)
        _ask_about_numbered_names(numbers)
    if roles.asked:
        raise _doubt_about_columns(numbers)
    _refuse_bad_cells(numbers)
    has_gap = np.isnan(numbers.values.sum(axis=1))
    if has_gap.any():
        numbers = _without_gaps(numbers, has_gap, options.missing == "drop")

    def texts(column: int) -> tuple[str, ...]:
        return tuple(tidy(row.cell(column)) for row in numbers.rows)

    headings = tuple(tidy(regions.heading(i)) or f"column {i + 1}" for i in numbers.columns)
    table = Dataset(
        regions.grid.source,
        numbers.values,
        names=None if (names := roles.names) is None else texts(names),
        columns=headings if regions.headings else None,
        layout=tuple(roles.layout(numbers.rows)),
        notes=(*regions.notes, *numbers.notes),
        is_typed=regions.grid.is_typed,
        dropped=frozenset(np.flatnonzero(has_gap).tolist()),
        asides={name: texts(column) for name, column in roles.wanted.items()},
    )
    if not regions.grid.schema:
        table = _lone_row_as_line(table, options, need)
    return _with_summary(table, options, need)


def _lone_row_as_line(table: Dataset, options: ReadOptions, need: Need) -> Dataset:
    """Turn a table that is one bare row of numbers into a column of one-dimensional points."""
    is_bare = len(table.values) == 1 and not (table.names or table.columns or table.dropped)
    is_point = table.width in (need.widths or ())
    if is_bare and not (is_point or options.points_in or options.columns):
        return replace(table, values=table.values.reshape(-1, 1), layout=())
    return table


def _with_summary(table: Dataset, options: ReadOptions, need: Need) -> Dataset:
    """Return the table with its summary for the user: its headings and its first point."""
    rows = len(table.values)
    summary = f" ({listing(table.columns, most=5)})" if table.columns else ""
    if need.matrix:
        summary += ", as points"
    if table.width and not table.is_typed:
        summary += f", starting with {table.first_point}"
        # n items have n(n − 1)/2 pairs, and 8 times such a number, plus 1, is a square.
        is_triangular = rows > 2 and (8 * rows + 1) ** 0.5 % 1 == 0
        may_be_pairs = table.width == 1 and is_triangular and (table.values >= 0).all()
        is_alone = all(column.role != "set aside" for column in table.layout)
        if need.matrix and may_be_pairs and is_alone and not options.taken_as:
            table = table.noting("If these are the distances of all pairs, add --as distances.")
    return replace(table, summary=summary)


def _ask_if_sideways(numbers: Numbers) -> None:
    """Raise a Doubt if the table has a few long rows, so that its columns may be the points.

    Books print a row of x above a row of y, and so does MATLAB.
    """
    grid, names = numbers.regions.grid, numbers.roles.names
    rows, columns = numbers.values.shape
    if names is None:
        is_long = not grid.schema and rows in (2, 3) and columns >= 3 * rows
    else:
        has_axes = numbers.rows[0].cell(names).lower() in ("x", "x1", "x_1") and rows < 4
        is_long = columns > rows > 1 and (has_axes or (not grid.schema and rows <= 3 < columns))
    if is_long or (grid.may_be_sideways and columns >= 10 * rows):
        size = f"{count(rows, 'row')} of {columns:,} numbers"
        answers = answers_for("points_in", "columns", "rows")
        raise grid.error(f"it has {size}, so its points could be its columns.", answers=answers)


def _ask_if_side_by_side(numbers: Numbers) -> None:
    """Raise a Doubt if the headings repeat, as they do over several tables side by side."""
    regions, columns = numbers.regions, numbers.columns
    headings = [regions.heading(column).casefold() for column in columns]
    copies = headings.count(headings[0]) if headings and headings[0] else 0
    if copies > 1 and headings == headings[: len(headings) // copies] * copies:
        blocks = np.reshape(columns, (copies, -1)).tolist()
        raise regions.error(
            "its headings repeat, so it could be several tables side by side. To use them all, "
            "move each below the first.",
            answers=answers_for("columns", *(column_list(x, regions) for x in (*blocks, columns))),
        )


def _ask_about_numbered_names(numbers: Numbers) -> None:
    """Raise a Doubt if each name ends in a number that may be a coordinate, as in 'A 2, 10'.

    Names such as 'Adelie 1' and 'Adelie 2' need their numbers to differ, so they raise none.
    """
    regions, roles = numbers.regions, numbers.roles
    if roles.names == 0 and not (regions.headings or roles.name_column or regions.grid.schema):
        names = roles.examples[0]
        found = [re.fullmatch(r"(.*\S) +[-+−]?\d[\d.]*", name) for name in names]
        if len({match[1] for match in found if match}) == len(names) > 1:
            raise regions.error(
                f"the number in {quoted(names[0])} could be part of the name, or a coordinate. "
                "If it is a coordinate, put a separator before it.",
                column=0,
                answers=answers_for("name_column", "1"),
            )


def _doubt_about_columns(numbers: Numbers) -> Doubt:
    """Return the Doubt that asks whether to use the columns that may not be measurements.

    It offers to leave them all out, to keep them all, or to keep each one.
    """
    regions, roles = numbers.regions, numbers.roles
    lines = []
    for column in roles.asked:
        is_numeric = column in numbers.columns
        advice = "Is it a measurement?" if is_numeric else "To use it, write just a number in each."
        lines.append(str(regions.error(f"{roles.doubts[column]}. {advice}", column=column)))
    sure = [column for column in numbers.columns if column not in roles.asked]
    doubtful = [column for column in numbers.columns if column in roles.asked]
    choices = [sure, numbers.columns, *(sorted([*sure, column]) for column in doubtful)]
    lists = dict.fromkeys(column_list(choice, regions) for choice in choices)
    return Doubt("\n".join(lines), answers_for("columns", *lists))


def _refuse_bad_cells(numbers: Numbers) -> None:
    """Raise an error for the first unreadable cell or ragged row. Missing values may pass."""
    regions, rows = numbers.regions, numbers.rows
    kept = set(rows) if numbers.strays else set()
    faults = [(row, column) for row, column in numbers.strays if row in kept][:1]
    for index in np.flatnonzero(~np.isfinite(numbers.values.sum(axis=1))).tolist():
        if len(rows[index].cells) <= max(numbers.columns, default=0):
            faults.append((rows[index], regions.shape.width))
            break
        if (bad := np.flatnonzero(np.isinf(numbers.values[index]))).size:
            faults.append((rows[index], numbers.columns[bad[0]]))
            break
    if faults:
        raise _bad_cell(numbers, *min(faults, key=lambda fault: fault[0].line))


def _bad_cell(numbers: Numbers, row: Row, column: int) -> InputError:
    """Return the error for a bad cell or a ragged row, with any options that would avoid it."""
    regions = numbers.regions
    if column == regions.shape.width:
        return numbers.ragged(row)
    answers = _offer_clean_columns(numbers, np.isinf(numbers.values))
    if column not in numbers.columns:
        message = f"it holds {row.cell(column)}, though the rest of its column is empty."
        return regions.error(message, row, column, answers)
    message = numbers.fault_at(row, column)
    if is_number(row.cell(column)):
        answers = answers_for("decimal", "point", "comma") if numbers.mark is None else []
        return regions.error(message, row, column, answers)
    if row is regions.body[0] and not (regions.headings or regions.grid.schema):
        answers.insert(0, {"header": True})
    advice = "Correct it" + ("" if regions.grid.schema else ", or start its line with #")
    return regions.error(f"{message} {advice}.", row, column, answers)


def _offer_clean_columns(numbers: Numbers, is_faulty: NDArray[np.bool_]) -> list[Answer]:
    """Return the --columns answer that leaves out every column with a faulty cell, if any.

    None is offered where the only faults are in the first or last row, since that may be a title or
    a caption and would then be read as a point.
    """
    regions, has_fault = numbers.regions, is_faulty.sum(axis=1) > 0
    may_be_prose = np.count_nonzero(~is_faulty[has_fault]) <= np.count_nonzero(is_faulty)
    is_at_ends = len(has_fault) > 2 and has_fault.any() and not has_fault[1:-1].any()
    clean = np.array(numbers.columns)[~is_faulty.any(axis=0)].tolist()
    if (may_be_prose and is_at_ends) or regions.grid.is_typed or not clean:
        return []
    return answers_for("columns", column_list(clean, regions))


def _without_gaps(numbers: Numbers, has_gap: NDArray[np.bool_], may_drop: bool) -> Numbers:
    """Drop the rows that have a missing value if `may_drop`, or else raise a Doubt about them."""
    regions, gaps = numbers.regions, np.isnan(numbers.values)
    rows = [row for row, is_incomplete in zip(numbers.rows, has_gap, strict=True) if is_incomplete]
    if may_drop and not has_gap.all():
        lines = f"{regions.grid.unit} {listing(row.line for row in rows)}"
        note = f"Dropped {count(len(rows), 'row')} with a missing value: {lines}."
        return numbers.keeping(~has_gap, note)
    column = numbers.columns[int(gaps[has_gap][0].argmax())]
    dropping = answers_for("missing", "drop") if np.count_nonzero(~has_gap) > 1 else []
    raise regions.error(
        f"{numbers.fault_at(rows[0], column)} Values are missing in {count(len(rows), 'row')} of "
        f"{len(numbers.rows):,}. Fill them in if you can.",
        rows[0],
        column,
        dropping + _offer_clean_columns(numbers, gaps),
    )
