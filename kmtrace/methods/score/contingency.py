"""Reading a contingency table as a book prints it: with headings, and perhaps with totals."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kmtrace.errors import InputError
from kmtrace.framework.task import SecondTable, Sources, Task
from kmtrace.tables import Dataset
from kmtrace.tables.vocabulary import TOTAL
from kmtrace.words import quoted


@dataclass(frozen=True)
class Crosstab:
    """A contingency table with named rows and columns, which stands in for a data frame."""

    counts: Any
    index: tuple[str, ...]
    columns: tuple[str, ...]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.counts, dtype)


class Counts(SecondTable):
    """The kind of option that takes a contingency table."""

    def fitted(self, table: Dataset, task: Task) -> Dataset:
        """Return the table without its last row and column, if both are totals of the others."""
        if heading := next(filter(TOTAL.fullmatch, table.columns or ()), None):
            raise InputError(
                f"{table.source}: the column {quoted(heading)} does not add up the others. "
                "Correct the counts, or pick the classes with --columns."
            )
        values, inner = table.values, table.values[:-1, :-1]
        if min(inner.shape) < 2 or (values[:-1].sum(axis=0) != values[-1]).any():
            return table
        if (inner.sum(axis=1) != values[:-1, -1]).any():
            return table
        names = table.names[:-1] if table.names else None
        columns = table.columns[:-1] if table.columns else None
        table = replace(table, values=inner, names=names, columns=columns, summary="", layout=())
        return table.noting("Set aside the last row and the last column, which are totals.")

    def bound(self, value: Dataset, task: Task, sources: Sources) -> tuple[object, list[str]]:
        """Return the counts as a Crosstab, which keeps their headings, and no notes."""
        return Crosstab(value.values, value.names or (), value.columns or ()), []

    def as_given(self, value: Any) -> Any:
        return value
