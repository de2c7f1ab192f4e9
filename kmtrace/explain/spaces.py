"""Names, tables and pictures for methods that know their points only by their distances."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial

from kmtrace.engine.metrics import metric_title
from kmtrace.engine.space import Space
from kmtrace.explain import numbers
from kmtrace.explain.distances import distance_working
from kmtrace.explain.document import (
    Block,
    Cell,
    Formula,
    Highlight,
    Lazy,
    Row,
    Table,
    cells,
    lazy_row,
)
from kmtrace.explain.formulas import Term, UserText, call, line
from kmtrace.explain.projection import Projection, classical_scaling
from kmtrace.explain.story import Notation, PointView, coordinates, scaling_note
from kmtrace.words import count, listing

SMALL = 15  # points
MOST_MEASURED = 8  # points whose distances are given in place of their coordinates


class SpaceView(PointView):
    """A presenter of points and their pairwise distances, as names, tables and pictures."""

    def __init__(self, space: Space, notation: Notation) -> None:
        super().__init__(space.points, notation)
        self.space = space

    @property
    def is_small(self) -> bool:
        """Whether there are few enough points to show every step in full."""
        return len(self.space) <= SMALL

    @property
    def is_flat(self) -> bool:
        """Whether the points have coordinates, in at most two dimensions."""
        return self.space.metric is not None and super().is_flat

    @cached_property
    def projection(self) -> Projection:
        """The points' positions on a page. A table of distances is laid out to match them."""
        return Projection(
            self.points if self.space.metric else classical_scaling(self.points), self.names
        )

    @property
    def source(self) -> str:
        """A phrase that describes the data, such as "6 points in 2 dimensions, with …"."""
        return source_in_words(self.space)

    def named(self, rows: Iterable[int]) -> str:
        """Return the names of these points as a list for a sentence, cut short if it is long."""
        return listing([self.listed[row] for row in rows], most=15)

    def name(self, row: int) -> Term:
        """Return a point's name as a term for a formula."""
        return UserText(self.listed[row])

    def written(self, value: numbers.Number) -> numbers.Ending:
        """Return a distance, or a sum of distances, as the end of an equation: '= √13 ≈ 3.6056'."""
        return numbers.distance(value, self.notation.fractions)

    def data(self) -> Table:
        """Return the table to work from by hand: all the distances or, if many, the coordinates."""
        if self.space.metric and len(self.space) > MOST_MEASURED:
            return self.places()
        return self.all_distances()

    def all_distances(self) -> Table:
        """Return the table of the distances between all pairs of points, with no highlights."""
        return self.distance_table(range(len(self.space)), lambda row, other: Highlight.NONE)

    def distance_table(
        self, columns: Sequence[int], mark: Callable[[int, int], Highlight], star: str = ""
    ) -> Table:
        """Return the table of distances from every point to the points in `columns`.

        `mark` returns a cell's highlight, given its row and its position in `columns`.
        """

        def cell(row: int, place: int) -> Cell:
            distance = self.space.distance(row, columns[place])
            behind = partial(self._working, row, columns[place]) if self.space.metric else None
            return Cell.of(self.written(distance).value, mark(row, place), working=behind)

        def row_of(row: int) -> Row:
            return lazy_row(cells(self.listed[row]), len(columns), partial(cell, row))

        header = lazy_row(cells(""), len(columns), lambda place: Cell(self.listed[columns[place]]))
        return Table("Distances", header, Lazy(len(self.space), row_of), star)

    def _working(self, a: int, b: int) -> list[Block]:
        """Return the formula that works out the distance between the points in rows a and b."""
        points, pair = self.points, (a, b)
        exact = [points.point(row) for row in pair]
        shown = [list(coordinates(points, row)) for row in pair]
        working = distance_working(str(self.space.metric), exact[0], exact[1], shown[0], shown[1])
        sides = call("d", self.name(a), self.name(b)), "=", working
        return [Formula(line(*sides, *self.written(self.space.distance(a, b))))]


def source_in_words(space: Space, holds: str = "distances") -> str:
    """Return a phrase that describes the data: its size, and its metric if it has one."""
    if space.metric is None:
        return f"a table of {holds} between {count(len(space), 'item')}"
    return (
        f"{count(len(space), 'point')} in {count(space.points.dimensions, 'dimension')}"
        f"{scaling_note(space.points)}, with {metric_title(space.metric)} distance"
    )
