"""Telling of a method that knows its points only by their distances."""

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
from kmtrace.explain.projection import Projection, laid_out
from kmtrace.explain.story import Notation, PointView, coordinates, scaling_note
from kmtrace.words import count, listing

SMALL = 15  # points
MOST_MEASURED = 8


class SpaceView(PointView):
    def __init__(self, space: Space, notation: Notation) -> None:
        super().__init__(space.points, notation)
        self.space = space

    @property
    def is_small(self) -> bool:
        return len(self.space) <= SMALL

    @property
    def is_flat(self) -> bool:
        return self.space.metric is not None and super().is_flat

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.points if self.space.metric else laid_out(self.points), self.names)

    @property
    def source(self) -> str:
        return source_in_words(self.space)

    def named(self, rows: Iterable[int]) -> str:
        """For a sentence."""
        return listing([self.listed[row] for row in rows], most=15)

    def name(self, row: int) -> Term:
        return UserText(self.listed[row])

    def written(self, value: numbers.Number) -> numbers.Ending:
        """A distance, or a sum of them."""
        return numbers.distance(value, self.notation.fractions)

    def data(self) -> Table:
        """To work from by hand: the distances, unless they are many and the points are known."""
        if self.space.metric and len(self.space) > MOST_MEASURED:
            return self.places()
        return self.all_distances()

    def all_distances(self) -> Table:
        return self.distance_table(range(len(self.space)), lambda row, other: Highlight.NONE)

    def distance_table(
        self, columns: Sequence[int], mark: Callable[[int, int], Highlight], star: str = ""
    ) -> Table:
        """From every point to some of them. `mark` is given a row and a column's place."""

        def cell(row: int, place: int) -> Cell:
            distance, working = self.space.distance(row, columns[place]), self._working
            behind = partial(working, row, columns[place]) if self.space.metric else None
            return Cell.of(self.written(distance).value, mark(row, place), working=behind)

        def row_of(row: int) -> Row:
            return lazy_row(cells(self.listed[row]), len(columns), partial(cell, row))

        header = lazy_row(cells(""), len(columns), lambda place: Cell(self.listed[columns[place]]))
        return Table("Distances", header, Lazy(len(self.space), row_of), star)

    def _working(self, a: int, b: int) -> list[Block]:
        points, pair = self.points, (a, b)
        exact = [points.point(row) for row in pair]
        shown = [list(coordinates(points, row)) for row in pair]
        working = distance_working(str(self.space.metric), exact[0], exact[1], shown[0], shown[1])
        sides = call("d", self.name(a), self.name(b)), "=", working
        return [Formula(line(*sides, *self.written(self.space.distance(a, b))))]


def source_in_words(space: Space, holds: str = "distances") -> str:
    """What the data is, for the middle of a sentence."""
    if space.metric is None:
        return f"a table of {holds} between {count(len(space), 'item')}"
    return (
        f"{count(len(space), 'point')} in {count(space.points.dimensions, 'dimension')}"
        f"{scaling_note(space.points)}, with {metric_title(space.metric)} distance"
    )
