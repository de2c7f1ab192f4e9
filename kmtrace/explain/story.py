"""The Story interface, by which a run is explained step by step, and helpers for its points.

A trace records what an algorithm did, in numbers. Its story puts that into words, tables and
pictures.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.engine.points import Points
from kmtrace.engine.trace import Trace
from kmtrace.errors import InputError
from kmtrace.explain import numbers
from kmtrace.explain.document import (
    Block,
    Cell,
    Group,
    Groups,
    Lazy,
    Moment,
    Section,
    Table,
    cells,
    unmarked,
)
from kmtrace.explain.formulas import Term, numeral, vector
from kmtrace.explain.pictures import Picture, Plot
from kmtrace.explain.projection import Projection
from kmtrace.explain.scenes import MOST_DRAWN, page_pictures, replay_moments
from kmtrace.words import find_name, listing, quote_if_comma

MOST_CELLS = 500_000  # in the steps that are printed: thousands of pages, and some 15 seconds
MOST_MEMBERS = 60  # of a cluster, that are listed
MOST_VALUES = 1000  # more points than this are listed by their ids


@dataclass(frozen=True)
class Notation:
    """How things are written: ids from 0 or from 1, and numbers as fractions or decimals.

    It never changes what happened in a run.
    """

    one_based: bool = False
    fractions: bool = True
    is_settled: bool = False  # the data chose decimals once, so `fractions` is now the user's

    def suited_to(self, *tables: Floats) -> "Notation":
        """Return the notation for a problem with these numbers: decimals, if any table has them."""
        if self.is_settled or not any(map(numbers.are_decimals, tables)):
            return self
        return replace(self, fractions=False, is_settled=True)

    def id(self, index: int) -> int:
        """Return the number that the reader sees for a zero-based index."""
        return index + 1 if self.one_based else index

    def point(self, row: int) -> str:
        """Return the label of the point in this row, such as p3."""
        return f"p{self.id(row)}"

    def cluster(self, index: int) -> str:
        """Return the label of the cluster with this index, such as c1."""
        return f"c{self.id(index)}"

    def row_names(self, names: Sequence[str] | None, rows: int) -> tuple[str, ...]:
        """Return a different name for every row: its own, or p0, p1, … where it has none.

        A name that several rows share is followed by the row's id.
        """
        if names is None:
            return tuple(map(self.point, range(rows)))
        uses = Counter(names)
        return tuple(
            name if name and uses[name] == 1 else f"{name} ({self.point(row)})".strip()
            for row, name in enumerate(names)
        )

    def find_row(self, wanted: str, names: Sequence[str] | None, rows: int) -> int:
        """Return a row's index from its name or its id as shown (3 or p3), or raise InputError."""
        shown = self.row_names(names, rows)
        number = wanted.removeprefix("p")
        if wanted in shown or not number.isdecimal():
            return find_name(wanted, shown, "row")
        if not 0 <= int(number[:18]) - self.id(0) < rows:
            ids = f"{self.id(0)} to {self.id(rows - 1)}"
            raise InputError(f"There is no row {wanted}: the ids run from {ids}.")
        return int(number) - self.id(0)


class PointLocation(NamedTuple):
    """Where one point stands after a step: in words, in the table and in the picture."""

    sentence: str
    table_row: int | None
    spot: tuple[float, float] | None  # in the picture


class Result(NamedTuple):
    """A run's outcome in brief, for comparing runs: some named facts, and each point's label."""

    facts: dict[str, object]
    labels: Ints


class Story(ABC):
    """A run explained step by step, as text, tables and pictures in no output format.

    The terminal, the TUI and the printed page all draw on it. Its length is its number of steps.
    """

    title = ""
    names: Sequence[str] = ()  # of the points, if there are any
    notation = Notation()
    has_profile = False
    runs: Sequence[Trace[Any]] = ()  # if each step is a whole run, and a row of the table

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def step(self, index: int) -> Section:
        """Return the full explanation of one step."""

    @abstractmethod
    def outcome(self) -> Section:
        """Return the section that describes the run's final result."""

    def table(self, index: int) -> Table | None:
        """Return the table of the numbers that decide a step, if there is one.

        This, `groups`, `objective` and `picture` fill the panels of a replay.
        """
        return None

    def groups(self, index: int) -> Groups | None:
        """Return the members of each cluster after a step, if the run has clusters."""
        return None

    def objective(self, index: int) -> Plot | None:
        """Return a plot of the quantity that the algorithm improves, up to this step, if any."""
        return None

    def events(self) -> dict[int, str]:
        """Return the kind of event, such as "tie" or "orphan", for each step that has one."""
        return {}

    def locate(self, index: int, row: int) -> PointLocation | None:
        """Return where the point in this row stands after a step, if the story has points."""
        return None

    def picture(self, index: int) -> Picture | None:
        """Return a picture of how things stand after a step, if there is one."""
        return None

    def pictures(self, index: int) -> list[Picture]:
        """Return all of a step's pictures, for where several fit. A page shows only the first."""
        return list(filter(None, [self.picture(index)]))

    def filmed_steps(self) -> Sequence[int]:
        """Return the indices of the steps that an animation of the run shows."""
        return range(len(self))

    def final_picture(self) -> Picture | None:
        """Return the picture of the run's result, which by default is that of its last step."""
        return self.picture(len(self) - 1)

    def situation(self, index: int) -> list[Block]:
        """Return the blocks that a student needs to work out the step after this one.

        The main table comes first, the points are listed once, and nothing gives the answer away.
        """
        table = self.table(index)
        return [unmarked(table)] if table else []

    def revealed(self, index: int) -> Section:
        """Return a step in full for practice, with nothing that gives the next one away."""
        return self.step(index)

    def result(self) -> Result | None:
        """Return the outcome in brief, for comparing runs. Every run must name the same facts."""
        return None

    def profile(self, index: int, row: int | None) -> list[Section]:
        """Return sections that describe the clusters, and one row's place, if `has_profile`."""
        return []

    @property
    def is_small(self) -> bool:
        """Whether every step in full would fit on a teacher's board."""
        return True

    @property
    def is_flat(self) -> bool:
        """Whether its pictures leave out no dimension."""
        return False

    def overview(self) -> Sequence[Section]:
        """Return sections that sum up the whole run, for when not every step is shown."""
        return ()

    def document(
        self,
        steps: Iterable[int] | None = None,
        abridge: Callable[[Section], Section] = lambda section: section,
    ) -> Iterator[Section]:
        """Yield the sections for the given steps, and then the outcome.

        By default a small run shows all its steps, and a large one none. If any are left out, an
        overview comes first. `abridge` may cut each section short. Raise InputError if the tables
        are still too large to print.
        """
        shown = list(steps if steps is not None else range(len(self) if self.is_small else 0))
        sections = []
        size = 0
        pictures = cache(partial(page_pictures, self, shown))
        moments = cache(partial(replay_moments, self, shown))

        def moment(index: int) -> Moment:
            """Return what a replay shows beside this step."""
            return moments()[index]

        def beside(index: int) -> Picture | None:
            """Return the picture to print beside this step, if it has one."""
            return pictures().get(index)

        for index in shown:
            section = replace(
                abridge(self.step(index)),
                picture=partial(beside, index),
                moment=partial(moment, index),
            )
            sections.append(section)
            size += section.cells
            if size > MOST_CELLS:
                fewer = "last" if self.step(len(self) - 1).cells <= MOST_CELLS else "none"
                raise InputError(
                    f"The tables of those steps have over {MOST_CELLS:,} cells, too many to print. "
                    f"Pick fewer with --steps, as in --steps {fewer}."
                )
        if len(shown) < len(self):
            yield from map(abridge, self.overview())
        yield from sections
        yield replace(
            abridge(self.outcome()),
            picture=lambda: None if pictures() else self._fallback_picture(),
            moment=lambda: self._last_moment(moments().get(len(self) - 1)),
        )

    def _last_moment(self, last_step: Moment | None) -> Moment:
        """Return what a replay shows beside the result, given its last step if that is shown."""
        picture = self._fallback_picture()
        if last_step and picture and picture == self.picture(len(self) - 1):
            return Moment(None, last_step.pictures)  # on the same axes, and drawn only once
        return Moment(None, (picture,) if picture else ())

    def _fallback_picture(self) -> Picture | None:
        """Return the final picture for a page whose steps have none, unless it is not wanted.

        It is left out if the overview or the outcome has a picture, or if there are too many
        points.
        """
        blocks = (block for part in (*self.overview(), self.outcome()) for block in part.blocks)
        is_drawn = any(isinstance(block, Picture) for block in blocks)
        return None if is_drawn or len(self.names) > MOST_DRAWN else self.final_picture()


class PointView:
    """A presenter of a set of points, which names them, lists them and projects them to draw."""

    def __init__(self, points: Points, notation: Notation) -> None:
        self.points, self.notation = points, notation.suited_to(points.numbers)
        self.names: Sequence[str] = notation.row_names(points.names, len(points))

    @property
    def is_flat(self) -> bool:
        """Whether the points have at most two dimensions, so that a picture shows them all."""
        return self.points.dimensions <= 2

    @cached_property
    def projection(self) -> Projection:
        """The points' positions on a two-dimensional page."""
        return Projection(self.points, self.names)

    @cached_property
    def listed(self) -> Sequence[str]:
        """Each point's name as it is written in a list of members."""
        return listed_names(self.points, self.names)

    def places(self, **more: Sequence[Cell]) -> Table:
        """Return a table of each point's name and coordinates, with `more` columns by heading."""
        rows = [
            (*cells(name, vector(coordinates(self.points, row))), *(x[row] for x in more.values()))
            for row, name in enumerate(self.names)
        ]
        return Table("", cells("point", "at", *more), rows)

    def members(self, rows: Sequence[int]) -> tuple[str, ...]:
        """Return the names of the points in these rows, cut short if there are many."""
        return some_members(self.listed, rows)

    def group(self, label: str, cluster: int, now: Ints, before: Ints | None = None) -> Group:
        """Return one cluster's members under the labels `now`, and the changes since `before`."""
        return group_of(self.members, label, cluster, now, before)


class PointStory(PointView, Story):
    """The base of the stories of algorithms that work on points, which can be drawn."""

    def __init__(self, points: Points, steps: int, notation: Notation) -> None:
        super().__init__(points, notation)
        self._steps = steps

    def __len__(self) -> int:
        return self._steps


def some_members(listed: Sequence[str], rows: Sequence[int]) -> tuple[str, ...]:
    """Return the names of these rows or, if they are many, the first ten and "and N more"."""
    if len(rows) <= MOST_MEMBERS:
        return tuple(listed[row] for row in rows)
    return *(listed[row] for row in rows[:10]), f"and {len(rows) - 10:,} more"


def group_of(
    named: Callable[[list[int]], tuple[str, ...]],
    label: str,
    cluster: int,
    now: Ints | None,
    before: Ints | None = None,
) -> Group:
    """Return one cluster's members under the labels `now`, and who came and left since `before`.

    `named` turns rows into names. A negative cluster, such as noise, has no colour.
    """
    is_in = np.zeros(0, dtype=bool) if now is None else now == cluster
    was_in = is_in if before is None else before == cluster
    rows = (np.flatnonzero(x).tolist() for x in (is_in, is_in & ~was_in, was_in & ~is_in))
    return Group(label, cluster if cluster >= 0 else None, *map(named, rows))


def listed_names(points: Points, names: Sequence[str]) -> Sequence[str]:
    """Return each point's name as it is written in a list of members.

    Points on a line that have no names go by their values.
    """
    is_plain_line = points.names is None and points.dimensions == 1 and points.raw is None
    if not is_plain_line or len(points) > MOST_VALUES:
        return Lazy(len(names), lambda row: quote_if_comma(names[row]))
    return Lazy(len(points), lambda row: numbers.given(points.values[row, 0]))


def scaling_note(points: Points) -> str:
    """Return the phrase ', as z-scores' if the points were standardized, and otherwise "".

    It also names any column that became 0 because its values differ only by rounding.
    """
    if points.scaling is None:
        return ""
    if not points.scaling.constant_columns:
        return ", as z-scores"
    constant = listing(points.headings[j] for j in points.scaling.constant_columns)
    return f", as z-scores (which are 0 in {constant}, where the numbers differ only by rounding)"


def coordinates(points: Points, row: int) -> Sequence[Term]:
    """Return one point's coordinates as terms: as they were typed, or rounded if z-scores."""
    spelt = numbers.given if points.raw is None else numbers.decimal
    return Lazy(points.dimensions, lambda column: numeral(spelt(points.values[row, column])))
