"""The whole n × n table and its names, from any form in which it was given."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.tables.cells import is_gap, tidy
from kmtrace.tables.grid import Reason, Row
from kmtrace.tables.matrix import forms
from kmtrace.tables.matrix.block import Block, blocks
from kmtrace.tables.matrix.lists import condensed, listed_pairs
from kmtrace.tables.numbers import Numbers
from kmtrace.tables.questions import answers_for
from kmtrace.tables.table import Dataset, Holds, Need, ReadOptions
from kmtrace.words import quoted


def as_matrix(numbers: Numbers, options: ReadOptions, need: Need) -> Dataset | None:
    """Return the numbers as n × n distances or similarities, or None if they are not those.

    They are if they have a matrix's form, or the user says so. Where the caller needs points, that
    form raises an error.
    """
    regions, is_told = numbers.regions, options.says_matrix
    may_be_square = abs(len(regions.body) - len(regions.shape.numeric)) < 10  # a quick first look
    readings = list(blocks(numbers)) if is_told or may_be_square else []
    likely = forms.likely_matrices(readings)
    pairs = None if likely else listed_pairs(numbers, is_told)

    if not need.matrix:
        if pairs or (likely and forms.is_unmistakable(likely[0])):
            is_full = np.isfinite(numbers.values).all()
            raise regions.error(
                "it looks like a table of distances or similarities, which `kmtrace hierarchy` "
                "takes. Here it must hold points.",
                answers=answers_for("taken_as", "points") if is_full else (),
            )
        return None
    if pairs and not (is_told or regions.shape.text):
        raise regions.error(
            "it could list distances pair by pair, or points in three dimensions.",
            answers=answers_for("taken_as", "distances", "points"),
        )
    if pairs and regions.doubt:
        raise regions.doubt
    if listed := pairs or (is_told and not likely and condensed(numbers)):
        _refuse_bad_cells(numbers, numbers)
        form = "{}, pair by pair" if pairs else "a condensed list of {}, in SciPy's order of pairs"
        return _complete_matrix(numbers, *listed, form, options.taken_as)
    if likely and forms.could_be_numbered(likely) and not (options.name_column or need.trusting):
        raise regions.error(
            "its first column counts the rows, so it could be row numbers or distances.",
            answers=answers_for("name_column", "1", "none"),
        )
    if likely and forms.could_be_similarities(likely[0]) and not (is_told or need.trusting):
        raise regions.error(
            "its greatest number runs down the diagonal, so it could hold similarities.",
            answers=answers_for("taken_as", "similarities", "distances"),
        )
    if likely or is_told:
        return _from_block(numbers, [*likely, *readings][0], options.taken_as)
    return None


def _from_block(numbers: Numbers, block: Block, told: str | None) -> Dataset:
    """Build the Dataset of distances or similarities from a square or triangular block.

    `told` is the user's --as, if any.
    """
    regions = numbers.regions
    _refuse_bad_cells(numbers, block)
    values = forms.as_square(block, regions, told == "similarities")
    if min(block.counts) < len(values) - 1 and _column_order(block.names, block.headings):
        raise regions.error("a triangle's columns must be in the same order as its rows.")
    if len(block.rows) < len(values):
        block = _with_last_item(block, is_first=bool(np.isnan(values[0]).all()))
    headings = block.headings[-len(values) :] if len(block.headings) >= len(values) else []
    names = block.names if any(block.names) else headings
    form = f"{_describe_form(values)} of {{}}"
    notes = []
    if headings and (order := _column_order(names, headings)):
        values, headings = values[:, order], [headings[i] for i in order]
        notes.append("The columns were put in the order of the rows, and are counted that way.")
    titles = dict.fromkeys(block.above, Reason.TITLE)
    notes += regions.grid.asides(titles | dict.fromkeys(block.below, Reason.FOOTNOTE))
    table = _complete_matrix(numbers, values, names, form, told)
    layout = [x for x in numbers.roles.layout(block.rows) if x.position - 1 not in block.columns]
    asides = tuple(column for column in layout if column.role == "set aside")
    columns = tuple(headings) or None
    return replace(table, columns=columns, layout=asides, notes=(*table.notes, *notes))


def _refuse_bad_cells(numbers: Numbers, block: Block | Numbers) -> None:
    """Raise an error for the first stray or unreadable cell in the block's rows."""
    for row, column in numbers.strays:
        if row in block.rows:
            is_too_long = column == numbers.regions.shape.width
            fault = f"it holds {row.cell(column)}, in a column that has no distances."
            raise numbers.ragged(row) if is_too_long else numbers.regions.error(fault, row, column)
    bad_cells = np.argwhere(np.isinf(block.values))
    if len(bad_cells):
        i, j = bad_cells[0].tolist()
        row, column = block.rows[i], block.columns[j]
        raise numbers.regions.grid.error(numbers.fault_at(row, column), row, f"column {column + 1}")


def _with_last_item(block: Block, is_first: bool) -> Block:
    """Return the block with a name added for the triangle's item that has no row of numbers."""
    names, headings, above, below = block.names, block.headings, block.above, block.below
    if is_first:
        matches = (
            j for j, heading in enumerate(headings) if forms.matches_heading(names[0], heading)
        )
        at = next(matches, len(headings) - len(names))
        name = _name_in(above[-1]) if above else "".join(headings[at - 1 : at])
        # Between spaces, a header that has no corner looks like one long name.
        all_names, above = [name.removesuffix(" ".join(["", *names[:-1]])), *names], above[:-1]
    else:
        name = _name_in(below[0]) if below else "".join(headings[-1:])
        all_names, below = [*names, name], below[1:]
    if any(names):
        are_own = all(map(forms.matches_heading, all_names, headings[-len(all_names) :]))
        block = replace(block, names=all_names, headings=headings if are_own else [])
    return replace(block, above=above, below=below)


def _name_in(row: Row) -> str:
    """Join the cells of a row that has no numbers into one name."""
    return tidy(" ".join(cell for i, cell in enumerate(row.cells) if not is_gap(cell) or not i))


def _column_order(names: Sequence[str], headings: Sequence[str]) -> list[int] | None:
    """Return each row's column index if the headings are the names in another order, or None."""
    if all(map(forms.matches_heading, names, headings[-len(names) :])):
        return None
    order = [
        next((j for j, heading in enumerate(headings) if forms.matches_heading(name, heading)), -1)
        for name in names
    ]
    is_shuffled = -1 not in order and len(set(order)) == len(order) and order != sorted(order)
    return order if is_shuffled else None


def _describe_form(values: Floats) -> str:
    """Return a phrase for the part of a matrix that is given: all of it, or one triangle.

    A half that is all blanks or zeros is not given.
    """
    has_upper, has_lower = (np.triu(np.nan_to_num(half), 1).any() for half in (values, values.T))
    if has_upper == has_lower:
        return "a full table"
    return f"the {'upper' if has_upper else 'lower'} triangle of a table"


def _complete_matrix(
    numbers: Numbers, values: Floats, names: list[str], form: str, told: str | None
) -> Dataset:
    """Complete a matrix's diagonal and missing half, and return it as a Dataset.

    `form` describes the layout to the user, with a {} for 'distances' or 'similarities'. `told` is
    the user's --as, if any.
    """
    regions = numbers.regions
    if (half := _describe_form(values)) != "a full table":
        lower = np.tri(len(values), k=-1, dtype=bool)
        values[lower if "upper" in half else lower.T] = np.nan
    is_fractions = np.nanmax(values) <= 1
    has_unit_diagonal = is_fractions and (values.diagonal() == 1).all()
    are_similarities = told == "similarities" if told else has_unit_diagonal
    holds: Holds = "similarities" if are_similarities else "distances"
    own = 1 if are_similarities and is_fractions else 0
    np.fill_diagonal(values, np.nan_to_num(values.diagonal(), nan=own))
    values = np.where(np.isnan(values), values.T, values)
    gaps = np.argwhere(np.isnan(values))
    if len(gaps):
        gap = gaps[0].tolist()
        noun = "similarity" if are_similarities else "distance"
        one, other = (quoted(names[i]) if names else f"item {i + 1}" for i in gap)
        raise regions.error(f"the {noun} between {one} and {other} is missing.")
    summary = f", as {form.format(holds)}"
    if not (told or are_similarities) and is_fractions and "triangle" in form:
        summary += " (for similarities, add --as similarities)"
    elif not told and np.isfinite(numbers.values).all():
        summary += " (for points, add --as points)"
    grid, notes = regions.grid, (*regions.notes, *numbers.notes)
    table = Dataset(grid.source, values, tuple(names) or None, None, holds, summary, notes=notes)
    return replace(table, is_typed=grid.is_typed)
