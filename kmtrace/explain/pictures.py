"""What a picture shows, as numbers. The terminal and matplotlib each draw it their own way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats, Record
from kmtrace.explain.numbers import decimal


class Stroke(Enum):
    """The way in which a series is drawn: as points, a line, bars or a labelled centre."""

    POINTS = auto()
    HOLLOW = auto()  # points of a lesser kind
    CROSSES = auto()  # points that belong nowhere
    LINE = auto()
    TRAIL = auto()  # a fainter line: a background to compare with
    PATH = auto()  # the places where something has been
    BARS = auto()  # one at each y, from 0 to its x
    CENTRE = auto()  # one highlighted spot, which carries the series' label
    SIGNPOST = auto()  # just the label of a centre that lies beyond the axes, at their edge


DOTS = Stroke.POINTS, Stroke.HOLLOW, Stroke.CROSSES
LABELLED = Stroke.CENTRE, Stroke.SIGNPOST
_LINES = Stroke.LINE, Stroke.TRAIL
_TURN = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])  # 2 × n: points around the unit circle


@dataclass(frozen=True, eq=False)
class Series(Record):
    """Some x and y values that are drawn in one way, in one cluster's colour."""

    stroke: Stroke
    x: Floats
    y: Floats
    cluster: int | None = None
    label: str = ""
    shares: Floats | None = None  # n × k: each point's colour is this blend of the clusters'


class Tag(NamedTuple):
    """A text label at a position in a plot, such as a point's name."""

    x: float
    y: float
    text: str


class Extent(NamedTuple):
    """A rectangle in the data's coordinates, such as the area that a plot's axes cover."""

    left: float
    right: float
    bottom: float
    top: float

    def __or__(self, other: "Extent") -> "Extent":
        """Return the smallest rectangle that contains both."""
        lefts, rights, bottoms, tops = zip(self, other, strict=True)
        return Extent(min(lefts), max(rights), min(bottoms), max(tops))

    @property
    def spans(self) -> tuple[float, float]:
        """The width and the height, with a stand-in for either that is 0."""
        across, up = self.right - self.left, self.top - self.bottom
        return across or max(1, abs(self.left) / 1e6), up or max(1, abs(self.top) / 1e6)


@dataclass(frozen=True, eq=False)
class NearestRegions(Record):
    """The Voronoi regions of some centres: the part of a line or plane nearest to each."""

    centres: Floats  # k × 1 or k × 2
    metric: str  # one of METRICS

    METRICS = ("euclidean", "manhattan", "cosine")

    def distances(self, x: Floats, y: Floats) -> Floats:
        """Return the distance from each centre to each position of a grid: k × rows × columns.

        A tiny amount is added for each later centre, so that the earlier one wins a tie. For the
        cosine metric the values only have the same order as the distances.
        """
        axes = zip([x, y], self.centres.T[:, :, None, None], strict=False)  # a line has no y
        if self.metric == "cosine":  # the order is that of 1 − cos θ, and the origin no exception
            lengths = np.linalg.norm(self.centres, axis=1).clip(1e-300)[:, None, None]
            table = sum(spots * (-centres / lengths) for spots, centres in axes)
        elif self.metric == "euclidean":
            table = np.sqrt(sum((spots - centres) ** 2 for spots, centres in axes))
        else:
            table = sum(np.abs(spots - centres) for spots, centres in axes)
        tie_breakers = 1e-10 * np.abs(table).max() * np.arange(len(self.centres))
        return np.asarray(table + tie_breakers[:, None, None])


@dataclass(frozen=True)
class Plot:
    """A chart on two axes, as data. Later series are drawn over earlier ones."""

    title: str
    x_label: str
    y_label: str  # empty, if height measures nothing
    series: tuple[Series, ...]
    tags: tuple[Tag, ...] = ()
    counts: bool = False  # the x axis has only whole numbers
    to_scale: bool = False  # distances matter, so both axes should have one scale
    is_a_line: bool = False  # the points are one-dimensional, so it needs little height
    regions: NearestRegions | None = None
    reach: Extent | None = None  # what the axes must cover, if that is more than the series do
    window: Extent | None = None  # what they cover in place of the series, which may run beyond

    @cached_property
    def extent(self) -> Extent:
        """The rectangle that the axes must cover.

        In a plot that is to scale, lines may run off the page, so that they do not dwarf the
        points.
        """
        own = self.window or bounding_box(self.series)
        if self.to_scale and not self.window:
            left, right, bottom, top = bounding_box(
                [s for s in self.series if s.stroke not in _LINES]
            )
            spare = 0.3 * max(right - left, top - bottom) or np.inf
            low, high = np.array([left, bottom]) - spare, np.array([right, top]) + spare
            own = Extent(*np.clip(own, low.repeat(2), high.repeat(2)).tolist())
        return own | (self.reach or own)

    @property
    def points(self) -> int:
        """The number of data points that are drawn, not counting lines and centres."""
        return sum(len(series.x) for series in self.series if series.stroke in DOTS)


def bounding_box(series: Sequence[Series]) -> Extent:
    """Return the smallest rectangle that contains all these series."""
    x, y = (np.concatenate([getattr(each, axis) for each in series]) for axis in "xy")
    return Extent(*map(float, (x.min(), x.max(), y.min(), y.max())))


class Leaf(NamedTuple):
    """One item at the foot of a dendrogram, with the cluster whose colour it takes."""

    label: str
    cluster: int | None


class Join(NamedTuple):
    """One merge in a dendrogram, which links two nodes at a height.

    `upper` and `lower` are the nodes' indices, counting the leaves first and then the joins.
    """

    upper: int
    lower: int
    height: float
    text: str
    cluster: int | None


@dataclass(frozen=True)
class Dendrogram:
    """The tree of a hierarchical clustering, as data: its leaves, its joins and any cut."""

    title: str
    leaves: tuple[Leaf, ...]  # in an order in which no lines cross
    joins: tuple[Join, ...]
    top: float  # the height that the axis must reach
    cut: float | None = None
    bottom: float = 0.0  # the height of the leaves; above the top, if heights are similarities
    axis: str = "height"
    more_cuts: tuple[float, ...] = ()

    @property
    def cuts(self) -> tuple[float, ...]:
        """The height of every cut's line."""
        return () if self.cut is None else (self.cut, *self.more_cuts)

    def without_foresight(self) -> "Dendrogram":
        """Return a growing tree with its branches sorted by name, to hint at no later join."""
        under = [[leaf] for leaf in range(len(self.leaves))]  # each node's leaves, from the top
        for join in self.joins:
            under.append(under[join.upper] + under[join.lower])
        joined = {node for join in self.joins for node in (join.upper, join.lower)}
        branches = [leaves for node, leaves in enumerate(under) if node not in joined]
        branches.sort(key=lambda leaves: min(self.leaves[leaf].label for leaf in leaves))
        order = [leaf for leaves in branches for leaf in leaves]
        moved = {leaf: place for place, leaf in enumerate(order)}
        joins = (
            x._replace(upper=moved.get(x.upper, x.upper), lower=moved.get(x.lower, x.lower))
            for x in self.joins
        )
        return replace(self, leaves=tuple(self.leaves[leaf] for leaf in order), joins=tuple(joins))


Picture = Plot | Dendrogram


def plot_by_step(name: str, values: dict[int, float], step: int) -> Plot | None:
    """Return a line plot of a quantity against the step, up to `step`, or None if it has none.

    `values` maps steps to values. Later ones are left out, so that they are not given away.
    """
    past = {index: value for index, value in values.items() if index <= step}
    if not past:
        return None
    x, y = np.array(list(past), dtype=float), np.array(list(past.values()))
    series = Series(Stroke.LINE, x, y), Series(Stroke.CENTRE, x[-1:], y[-1:], label=decimal(y[-1]))
    reach = Extent(x[0], max(values), y[0], y[0])
    return Plot(name.capitalize(), "step", name, series, counts=True, reach=reach)
