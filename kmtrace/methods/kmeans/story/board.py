"""The numbers, formulas and tables of one k-means step, as a teacher would put them on a board."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property, partial

from kmtrace.engine.metrics import Point, squared_euclidean
from kmtrace.explain import numbers
from kmtrace.explain.distances import distance_in_full
from kmtrace.explain.document import (
    Cell,
    Formula,
    Groups,
    Highlight,
    Lazy,
    Row,
    Table,
    cells,
    lazy_row,
)
from kmtrace.explain.formulas import (
    MOST_COORDINATES,
    Term,
    UserText,
    call,
    letter,
    line,
    vector,
)
from kmtrace.explain.numbers import Number
from kmtrace.explain.story import Notation, coordinates, group_of, listed_names
from kmtrace.methods.kmeans.steps import Assign, KMeansStep
from kmtrace.words import listing, quote_if_comma

EXACT_UP_TO = 400  # numbers in the data; fractions from more than this help nobody
MOST_TERMS = 30  # a sum over more points than this is not written out term by term


class KMeansBoard:
    """The names, distances and tables with which one k-means step is explained.

    It works out what the snapshot does not store, in exact fractions if the problem is small.
    """

    def __init__(self, step: KMeansStep, names: Sequence[str], notation: Notation) -> None:
        self.step, self.names, self.notation = step, names, notation
        self.points, self.conventions, self.rules = step.points, step.conventions, step.rules
        self.clusters = range(len(step.centroids))
        self._is_small = self.points.values.size <= EXACT_UP_TO
        self.is_exact = self._is_small and self.points.raw is None  # z-scores are shown rounded
        self._lengths: dict[int, list[float]] = {}  # a cache: from a row to every centroid

    def centroid_name(self, cluster: int) -> str:
        """Return a centroid's name in text, such as "c0"."""
        return self.notation.cluster(cluster)

    def symbol(self, cluster: int) -> Term:
        """Return a centroid's symbol in a formula: c, with its id as a subscript."""
        return letter("c", self.notation.id(cluster))

    def centroid_cell(self, cluster: int) -> Cell:
        """Return a table cell with a centroid's name, in its cluster's colour."""
        return Cell(self.centroid_name(cluster), cluster=cluster)

    def named(self, rows: Iterable[int]) -> tuple[str, ...]:
        """Return these points' names, in quotes where a name has a comma."""
        return tuple(quote_if_comma(self.names[row]) for row in rows)

    def subject(self, rows: Iterable[int]) -> str:
        """Return some points as the start of a sentence: 'A and B', or 'Point 3' for a number.

        A bare 3 would be read as a count of points.
        """
        names = self.named(rows)
        noun = "" if not names[0][:1].isdecimal() else "Point " if len(names) == 1 else "Points "
        return noun + listing(names, most=5)

    def listed(self, rows: Iterable[int]) -> tuple[str, ...]:
        """Return these points as a list of members shows them: by name, or by value on a line."""
        return tuple(map(listed_names(self.points, self.names).__getitem__, rows))

    @cached_property
    def _exact_centroids(self) -> list[Point]:
        """The coordinates of all the centroids at this step, in fractions."""
        return [self.rules.position(self.step.placement, cluster) for cluster in self.clusters]

    def _shown(self, value: Fraction) -> Number:
        """Return the value as a fraction if this step is shown exactly, and else as a float."""
        return value if self.is_exact else float(value)

    def point(self, row: int) -> Sequence[Number]:
        """Return a point's coordinates: fractions if this step is shown exactly, else floats."""
        return self.points.point(row) if self.is_exact else list(self.points.values[row])

    def centroid(self, cluster: int) -> Sequence[Number]:
        """Return a centroid's coordinates: fractions if this step is shown exactly, else floats."""
        if self._is_small:
            return list(map(self._shown, self._exact_centroids[cluster]))
        return list(self.step.centroids[cluster])

    @cached_property
    def digits(self) -> int:
        """The number of decimal places with which to show a centroid, to suit the data."""
        return numbers.centre_decimal_places(self.points.values)

    def place(self, cluster: int) -> numbers.Ending:
        """Return a centroid's coordinates as the end of an equation, such as "= (1, 2)"."""
        return numbers.brief_vector(self.centroid(cluster), self.notation.fractions, self.digits)

    def position(self, row: int) -> Term:
        """Return a point's coordinates as a vector in a formula."""
        return vector(coordinates(self.points, row))

    def length(self, row: int, cluster: int) -> Number:
        """Return the distance from a point to a centroid, as a number."""
        if self._is_small:
            return self._shown(self.rules.distance(row, self._exact_centroids[cluster]))
        estimator = self.rules.estimator
        if estimator.origin:
            return float(estimator.distances_to_exact(self._exact_centroids[cluster], [row])[0])
        if row not in self._lengths:
            self._lengths[row] = estimator.distances_from(row, self.step.centroids).tolist()
        return self._lengths[row][cluster]

    def square(self, row: int, cluster: int) -> Number:
        """Return the squared distance from a point to a centroid."""
        if self.is_exact and self.conventions.is_euclidean:
            return squared_euclidean(self.points.point(row), self._exact_centroids[cluster])
        return self.length(row, cluster) ** 2

    def cost(self, row: int, cluster: int) -> Number:
        """Return a point's part of the distortion: its squared or plain distance to a centroid."""
        return self.square(row, cluster) if self.conventions.squares else self.length(row, cluster)

    def distance(self, row: int, cluster: int, digits: int = numbers.PLACES) -> Term:
        """Return the distance from a point to a centroid, formatted for display."""
        return self._distance_equals(row, cluster, digits).value

    def _distance_equals(
        self, row: int, cluster: int, digits: int = numbers.PLACES
    ) -> numbers.Ending:
        """Return the distance from a point to a centroid as an equation's end: '= √10 ≈ 3.1623'."""
        if self.conventions.is_euclidean:
            return numbers.root(self.square(row, cluster), self.notation.fractions, digits)
        return numbers.brief(self.length(row, cluster), self.notation.fractions, digits)

    def distance_cell(
        self, row: int, cluster: int, mark: Highlight, digits: int = numbers.PLACES
    ) -> Cell:
        """Return a table cell with a point's distance to a centroid, and its arithmetic."""
        working = partial(self.distance_working, row, cluster)
        return Cell.of(
            self.distance(row, cluster, digits), mark, cluster if mark else None, working
        )

    def distance_working(self, row: int, cluster: int) -> list[Formula]:
        """Return the formula that works out the distance from a point to a centroid, in full."""
        centroid, fractions = self.centroid(cluster), self.notation.fractions
        name = call("d", UserText(self.names[row]), self.symbol(cluster))
        xs = coordinates(self.points, row)
        ys = Lazy(len(centroid), lambda i: numbers.exactly(centroid[i], fractions, self.digits))
        metric = self.conventions.metric
        working = distance_in_full(metric, self.point(row), centroid, xs, ys, fractions)
        return [Formula(line(name, *working, *self._distance_equals(row, cluster)))]

    def example_distance(self) -> list[Formula]:
        """Return the working of one distance of an assignment, as a model for all the others.

        It is from the first point that changed cluster to its new centroid. If none did, it is from
        the first point that is not on its own centroid.
        """
        assert isinstance(self.step, Assign)
        rows = range(min(len(self.points), MOST_TERMS))
        moved = self.step.moved[:MOST_TERMS].tolist()
        pairs = [(row, int(self.step.labels[row])) for row in (*moved, *rows)]
        pairs += [(0, cluster) for cluster in self.clusters]
        return self.distance_working(*next((p for p in pairs if self.length(*p)), pairs[0]))

    def point_header(self) -> Row:
        """Return the headings of the columns that give a point's name and, if short, position."""
        return cells("point", "at") if self._shows_positions else cells("point")

    def point_cells(self, row: int) -> Row:
        """Return the cells with a point's name and, if it has few coordinates, its position."""
        name = self.names[row]
        return cells(name, self.position(row)) if self._shows_positions else cells(name)

    @property
    def _shows_positions(self) -> bool:
        """Whether the points have few enough coordinates to show them in a table."""
        return self.points.dimensions <= MOST_COORDINATES

    def distance_table(self) -> Table:
        """Return the table of distances from every point to every centroid.

        After an assignment, it marks the nearest centroids, the ties and the points that moved.
        """
        step = self.step
        ties = dict(step.ties) if isinstance(step, Assign) else {}
        before = step.labels_before if isinstance(step, Assign) else None

        def row_of(row: int) -> Row:
            """Return one point's table row: its name, its distances and its cluster."""
            label = None if step.labels is None else int(step.labels[row])
            marks = dict.fromkeys(ties.get(row, ()), Highlight.TIED)
            if label is not None and isinstance(step, Assign):
                marks[label] = marks.get(label, Highlight.NONE) | Highlight.CHOSEN
            rivals = [j for j in self.clusters if j == label or j not in marks]
            digits = numbers.digits_apart(float(self.length(row, j)) for j in rivals)

            if label is None:
                owner = Cell("")
            elif before is None or before[row] == label:
                owner = self.centroid_cell(label)
            else:
                move = f"{self.centroid_name(int(before[row]))} → {self.centroid_name(label)}"
                owner = Cell(move, Highlight.CHANGED, label)
            return lazy_row(
                self.point_cells(row),
                len(self.clusters),
                lambda j: self.distance_cell(row, j, marks.get(j, Highlight.NONE), digits),
                (owner,),
            )

        header = (*self.point_header(), *map(self.centroid_cell, self.clusters), Cell("cluster"))
        legend = "the nearest" if isinstance(step, Assign) else ""
        return Table("Distances", header, Lazy(len(self.points), row_of), legend)

    def groups(self) -> Groups:
        """Return each cluster's members and, after an assignment, which points joined or left."""
        now = self.step.labels
        before = self.step.labels_before if isinstance(self.step, Assign) else None
        return Groups(
            tuple(
                group_of(self.listed, self.centroid_name(j), j, now, before) for j in self.clusters
            )
        )
