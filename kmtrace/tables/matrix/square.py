"""The whole n × n table and its names, from any form in which it was given."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.tables.grid import Reason
from kmtrace.tables.matrix import forms
from kmtrace.tables.matrix.block import Block, blocks, name_in
from kmtrace.tables.matrix.lists import condensed, listed_pairs
from kmtrace.tables.numbers import Numbers
from kmtrace.tables.questions import either
from kmtrace.tables.table import Dataset, Need, ReadOptions
from kmtrace.words import quoted

Names = tuple[str, ...] | None


def as_matrix(numbers: Numbers, options: ReadOptions, need: Need) -> Dataset | None:
    """The table, if the numbers have a matrix's form or the user says that they are one. Where
    points are needed, that form raises a question."""
    regions, is_told = numbers.regions, options.says_matrix
    may_be_square = abs(len(regions.body) - len(regions.shape.numeric)) < 10  # a quick first look
    readings = list(blocks(numbers)) if is_told or may_be_square else []
    likely = forms.likely_ones(readings)
    pairs = None if likely else listed_pairs(numbers, is_told)

    if not need.matrix:
        if pairs or (likely and forms.is_unmistakable(likely[0])):
            raise regions.error(
                "it looks like a table of distances or similarities, which `kmtrace hierarchy` "
                "takes. Here it must hold points.",
                answers=either("taken_as", "points") if np.isfinite(numbers.values).all() else (),
            )
        return None
    if pairs:
        return _from_pairs(numbers, *pairs, options.taken_as)
    if is_told and not likely and (table := condensed(numbers)) is not None:
        _refuse_bad_cells(numbers, readings[0])
        form = f"a condensed list of {options.taken_as}, in SciPy's order of pairs"
        return _table(numbers, table, None, None, form, options.taken_as)
    if likely and forms.could_be_numbered(likely) and not (options.name_column or need.trusting):
        raise regions.error(
            "its first column counts the rows, so it could be row numbers or distances.",
            answers=either("name_column", "1", "none"),
        )
    if likely or is_told:
        return _from_block(numbers, [*likely, *readings][0], options.taken_as)
    return None


def _from_pairs(numbers: Numbers, table: Floats, items: list[str], told: str | None) -> Dataset:
    regions = numbers.regions
    if not told and not regions.shape.text:
        raise regions.error(
            "it could list distances pair by pair, or points in three dimensions.",
            answers=either("taken_as", "distances", "points"),
        )
    if regions.doubt:
        raise regions.doubt
    _refuse_bad_cells(numbers, next(blocks(numbers)))
    return _table(
        numbers, table, tuple(items), None, f"{_holding(table, told)}, pair by pair", told
    )


def _from_block(numbers: Numbers, block: Block, told: str | None) -> Dataset:
    regions = numbers.regions
    _refuse_bad_cells(numbers, block)
    values, first = forms.placed(block, regions, told == "similarities")
    size, rows = len(values), len(block.rows)
    if min(block.counts) < size - 1 and _column_order(block.names, block.headings):
        raise regions.error("a triangle's columns must be in the same order as its rows.")

    above, below, bare = list(block.above), list(block.below), None
    if rows < size and (above if first else below):
        bare = name_in(above.pop() if first else below.pop(0))
    names, headings = _names(block, size, first, bare)
    form, notes = f"{_form(values)} of {_holding(values, told)}", []
    if names and headings and (order := _column_order(names, headings)):
        values, headings = values[:, order], tuple(headings[i] for i in order)
        notes.append("The columns were put in the order of the rows.")
    left_out = (above, Reason.TITLE), (below, Reason.FOOTNOTE)
    notes += [regions.grid.aside(lines, why) for lines, why in left_out if lines]
    table = _table(numbers, values, names, headings, form, told)
    layout = [x for x in numbers.roles.layout() if x.position - 1 not in block.columns]
    asides = tuple(column for column in layout if column.role == "set aside")
    return replace(table, layout=asides, notes=(*table.notes, *notes))


def _refuse_bad_cells(numbers: Numbers, block: Block) -> None:
    for row, column in numbers.strays:
        if row in block.rows:
            is_too_long = column == numbers.regions.shape.width
            fault = f"it holds {row.cell(column)}, in a column that has no distances."
            raise numbers.ragged(row) if is_too_long else numbers.regions.error(fault, row, column)
    for i, j in np.argwhere(np.isinf(block.values))[:1].tolist():
        row, column = block.rows[i], block.columns[j]
        raise numbers.regions.grid.error(numbers.fault_at(row, column), row, f"column {column + 1}")


def _names(block: Block, size: int, first: int, bare: str | None) -> tuple[Names, Names]:
    """The rows' names, and the columns' if they have their own."""
    names, headings = list(block.names), block.headings
    short = tuple(headings[-size:]) if len(headings) >= size else None
    if not any(names):
        return short, short
    if len(names) < size:  # the item with no numbers in its row is named there, or by its column
        matches = (j for j, heading in enumerate(headings) if forms.is_same(names[0], heading))
        at = next(matches, len(headings) - size + 1)
        heading = "".join(headings[at - 1 : at] if first else headings[-1:])
        names.insert(
            0 if first else size, (bare or heading).removesuffix(" ".join(["", *names[:-1]]))
        )
        short = short if short and all(map(forms.is_same, names, short)) else None
    return tuple(names), short


def _column_order(names: Sequence[str], headings: Sequence[str]) -> list[int] | None:
    """Where each row's column is, if the headings name the rows in another order."""
    if all(map(forms.is_same, names, headings[-len(names) :])):
        return None
    order = [
        next((j for j, heading in enumerate(headings) if forms.is_same(name, heading)), -1)
        for name in names
    ]
    is_shuffled = -1 not in order and len(set(order)) == len(order) and order != sorted(order)
    return order if is_shuffled else None


def _form(values: Floats) -> str:
    """A half that is all blanks or zeros is not given."""
    has_upper, has_lower = (np.triu(np.nan_to_num(half), 1).any() for half in (values, values.T))
    if has_upper == has_lower:
        return "a full table"
    return f"the {'upper' if has_upper else 'lower'} triangle of a table"


def _holding(values: Floats, told: str | None) -> Literal["distances", "similarities"]:
    has_ones = (values.diagonal() == 1).all() and np.nanmax(values) <= 1
    return "similarities" if told == "similarities" or (has_ones and not told) else "distances"


def _table(
    numbers: Numbers,
    values: Floats,
    names: Names,
    headings: Names,
    form: str,
    told: str | None,
) -> Dataset:
    """With the diagonal and the mirror image filled in."""
    regions = numbers.regions
    if _form(values) != "a full table":
        upper = np.triu(np.ones(values.shape, dtype=bool), 1)
        values[upper.T if "upper" in _form(values) else upper] = np.nan
    holds = _holding(values, told)
    own = 1 if holds == "similarities" and np.nanmax(values) <= 1 else 0
    np.fill_diagonal(values, np.nan_to_num(values.diagonal(), nan=own))
    values = np.where(np.isnan(values), values.T, values)
    for gap in np.argwhere(np.isnan(values))[:1].tolist():
        noun = "similarity" if holds == "similarities" else "distance"
        one, other = (quoted(names[i]) if names else f"item {i + 1}" for i in gap)
        raise regions.error(f"the {noun} between {one} and {other} is missing.")
    may_be_points = not told and np.isfinite(numbers.values).all()
    summary = f", as {form}" + (" (for points, add --as points)" if may_be_points else "")
    notes = (*regions.notes, *numbers.notes)
    table = Dataset(regions.grid.source, values, names, headings, holds, summary, notes=notes)
    return replace(table, is_typed=regions.grid.is_typed)
