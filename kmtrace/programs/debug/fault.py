"""A step of a program that is not the textbook's, with its values beside the right ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.trace import Trace
from kmtrace.explain.document import Cell, Highlight, Table, cells
from kmtrace.framework.catalogue import Explanation
from kmtrace.programs.debug.run import Place

MOST_ROWS = 8


class Witness(NamedTuple):
    """The variable that shows a fault, and any numbers that it should hold by then."""

    variable: str
    after_rounds: int | None  # of the main loop; None at the end of the run
    right: tuple[float, ...] = ()


@dataclass(frozen=True)
class Fault:
    """What went wrong on one input."""

    step: str  # such as "iteration 2, the update"
    message: str
    values: Table | None = None  # the program's beside the right ones
    explanations: Sequence[Explanation] = ()  # the known mistakes that give just these values
    is_conclusive: bool = False  # no lawful variant of the method gives this
    replay: Callable[[], tuple[Trace[Any], int]] | None = None  # the right run, and this step of it
    witness: Witness | None = None
    place: Place | None = None  # of a crash, or of a loop that does not end


def shown(values: ArrayLike) -> str:
    """Return a number, a point or a matrix as short text."""
    if np.ndim(values) == 2 and np.size(values) > 1:
        return f"({', '.join(map(shown, np.array(values)))})"
    texts = [f"{x + 0.0:.5g}" for x in np.ravel(np.array(values, dtype=float))]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def beside(heading: str, rows: Sequence[tuple[str, str | ArrayLike, str | ArrayLike]]) -> Table:
    """Return a table, given a name, the program's value and the right value for each row."""
    table = []
    for name, *values in rows[:MOST_ROWS]:
        own, right = (x if isinstance(x, str) else shown(x) for x in values)
        mark = Highlight.NONE if own == right else Highlight.WRONG
        table.append([Cell(name), Cell(own, mark), Cell(right)])
    more = [cells(f"{len(rows) - MOST_ROWS} more", "", "")] if len(rows) > MOST_ROWS else []
    return Table("", cells(heading, "the program's", "right"), [*table, *more])
