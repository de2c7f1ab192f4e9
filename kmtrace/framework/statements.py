"""Pieces of a question sheet, and options, that several methods share."""

from collections.abc import Callable, Iterator, Sequence

from kmtrace.engine.frozen import Floats
from kmtrace.engine.metrics import metric_title
from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Formula, Paragraph, Table, cells
from kmtrace.explain.formulas import Term, line, vector
from kmtrace.framework.options import Option, Role, Statement, Switch, Whole
from kmtrace.framework.task import Task
from kmtrace.words import count, listing, quote_if_comma

MOST_ROWS, MOST_COLUMNS = 30, 12
_METRIC_MEANINGS = {
    "cosine": ", 1 − cos θ",
    "hamming": ", the number of columns that differ",
    "jaccard": ", 1 − (columns with a 1 in both) / (columns with a 1 in either)",
}


def metric_in_words(metric: str) -> str:
    """Return a metric's name for a question sheet, such as 'cosine distance, 1 − cos θ'."""
    return f"{metric_title(metric)} distance{_METRIC_MEANINGS.get(metric, '')}"


def axis_names(task: Task) -> tuple[str, ...]:
    """Return what the points' coordinates are called: their columns' headings, or x, y and z."""
    d = task.data.width
    return task.data.columns or tuple("xyz"[:d] if d <= 3 else (f"x{i + 1}" for i in range(d)))


def data_table(task: Task) -> Block:
    """Return the problem's points or distances as a table for a question sheet."""
    data = task.data
    headings = axis_names(task) if data.holds == "points" else data.columns or task.names
    return given_table(data.holds.title(), headings, task.names, data.values)


def given_table(
    caption: str, headings: Sequence[str], names: Sequence[str], values: Floats
) -> Block:
    """Return a table of the numbers as typed or, if it is too large, a sentence on its size."""
    if len(values) > MOST_ROWS or values.shape[1] > MOST_COLUMNS:
        size = f"{count(len(values), 'row')} of {count(values.shape[1], 'number')}"
        return Paragraph(f"{caption}: {size}, for {listing(map(quote_if_comma, names), most=4)}.")
    rows = [cells(name, *map(numbers.given, row)) for name, row in zip(names, values, strict=True)]
    return Table(caption, cells("", *headings), rows)


def given_rows(task: Task, symbol: Callable[[int], Term], table: Floats) -> Iterator[Formula]:
    """Yield a formula such as 'μ₁ = (2, 3)' for each cluster's row of starting values.

    `symbol` makes the left-hand side from the cluster's id.
    """
    for j, row in enumerate(table):
        yield Formula(
            line(symbol(task.notation.id(j)), "=", vector(map(numbers.as_constant, row))), j
        )


def seed_option(states: Statement) -> Option:
    """Return the --seed option. `states` describes the start on a question sheet."""
    return Option("seed", Whole(0), "For random starts.", 0, states, Role.WITH_START)


def _z_scores(task: Task) -> Iterator[str]:
    """Yield the sentence of a question sheet that says to use z-scores, if the task does."""
    if task["standardize"]:
        yield "Cluster the columns' z-scores."


STANDARDIZE = Option(
    "standardize",
    Switch(),
    "Cluster z-scores, so that every column counts alike.",
    False,
    _z_scores,
)
