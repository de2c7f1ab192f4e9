"""What examiners share: inputs that bring bugs out, and a table of what went wrong."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.frozen import Floats
from kmtrace.explain.document import Cell, Highlight, Table, cells

LARGE = 3000  # so that distances pass 9,999 and stay below 999,999
MOST_ROWS = 12


def with_trait(points: Floats, trait: str) -> Floats:
    """Whole numbers go to the program as integers."""
    if trait == "integers":
        return (3 * points).round()
    if trait == "duplicates":
        rows = np.arange(len(points))
        order = points[:, 0].argsort()  # which is as good as at random
        rows[order[[1, 2, -1]]] = order[[4, 4, -4]]
        return points[rows]
    return points * LARGE + 0.5 if trait == "large" else points


def shown(values: ArrayLike) -> str:
    if np.ndim(values) == 2 and np.size(values) > 1:
        return f"({', '.join(map(shown, np.array(values)))})"
    texts = [f"{x + 0.0:.5g}" for x in np.ravel(np.array(values, dtype=float))]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def beside(heading: str, rows: Sequence[tuple[str, str | ArrayLike, str | ArrayLike]]) -> Table:
    """Each row has a name, the program's value and the right one."""
    table = []
    for name, *values in rows[:MOST_ROWS]:
        own, right = (x if isinstance(x, str) else shown(x) for x in values)
        mark = Highlight.NONE if own == right else Highlight.WRONG
        table.append([Cell(name), Cell(own, mark), Cell(right)])
    more = [cells(f"{len(rows) - MOST_ROWS} more", "", "")] if len(rows) > MOST_ROWS else []
    return Table("", cells(heading, "the program's", "right"), [*table, *more])
