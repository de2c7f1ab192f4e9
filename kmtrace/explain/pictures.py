"""What a picture shows, as numbers. The terminal and matplotlib each draw it their own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats, Record
from kmtrace.explain.numbers import decimal


class Stroke(Enum):
    POINTS = auto()
    HOLLOW = auto()  # points of a lesser kind
    CROSSES = auto()  # points that belong nowhere
    LINE = auto()
    TRAIL = auto()  # a fainter line: a background to compare with
    PATH = auto()  # the places where something has been
    BARS = auto()  # one at each y, from 0 to its x
    CENTRE = auto()  # one highlighted spot, which carries the series' label


DOTS = Stroke.POINTS, Stroke.HOLLOW, Stroke.CROSSES
_LINES = Stroke.LINE, Stroke.TRAIL
_TURN = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])  # 2 × some spots round the unit circle


@dataclass(frozen=True, eq=False)
class Series(Record):
    stroke: Stroke
    x: Floats
    y: Floats
    cluster: int | None = None
    label: str = ""


class Tag(NamedTuple):
    x: float
    y: float
    text: str


class Extent(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def __or__(self, other: "Extent") -> "Extent":
        """The least that holds both."""
        lefts, rights, bottoms, tops = zip(self, other, strict=True)
        return Extent(min(lefts), max(rights), min(bottoms), max(tops))

    @property
    def spans(self) -> tuple[float, float]:
        """Across and up. Neither is 0."""
        across, up = self.right - self.left, self.top - self.bottom
        return across or max(1, abs(self.left) / 1e6), up or max(1, abs(self.top) / 1e6)


@dataclass(frozen=True, eq=False)
class NearestRegions(Record):
    """The parts of a line or a plane that are nearest to each of some centres."""

    centres: Floats  # k × 1 or k × 2
    metric: str  # one of METRICS

    METRICS = ("euclidean", "manhattan", "cosine")

    def distances(self, x: Floats, y: Floats) -> Floats:
        """From each centre to a grid of spots. In a tie the earlier centre is a hair nearer."""
        spots = np.stack([x, y][: self.centres.shape[1]], axis=-1)
        if self.metric == "cosine":  # the order is that of 1 − cos θ, and the origin no exception
            lengths = np.linalg.norm(self.centres, axis=1).clip(1e-300)
            table = np.array([spots @ -centre for centre in self.centres / lengths[:, None]])
        else:
            power = 2 if self.metric == "euclidean" else 1
            table = np.array([np.linalg.norm(spots - c, power, axis=-1) for c in self.centres])
        hairs = 1e-10 * np.abs(table).max() * np.arange(len(table))
        return np.asarray(table + hairs[:, None, None])


@dataclass(frozen=True)
class Plot:
    """Later series are drawn over earlier ones."""

    title: str
    x_label: str
    y_label: str  # empty, if height measures nothing
    series: tuple[Series, ...]
    tags: tuple[Tag, ...] = ()
    counts: bool = False  # the x axis has only whole numbers
    to_scale: bool = False  # distances matter, so both axes should have one scale
    is_a_line: bool = False  # of points, which needs little height
    regions: NearestRegions | None = None
    reach: Extent | None = None  # what the axes must cover, if that is more than the series do

    @property
    def extent(self) -> Extent:
        """To scale, lines may run off the page, lest they dwarf the points."""
        own = _extent(self.series)
        if self.to_scale:
            left, right, bottom, top = _extent([s for s in self.series if s.stroke not in _LINES])
            spare = 0.3 * max(right - left, top - bottom) or np.inf
            low, high = np.array([left, bottom]) - spare, np.array([right, top]) + spare
            own = Extent(*np.clip(own, low.repeat(2), high.repeat(2)).tolist())
        return own | (self.reach or own)

    @property
    def points(self) -> int:
        return sum(len(series.x) for series in self.series if series.stroke in DOTS)


def _extent(series: Sequence[Series]) -> Extent:
    x, y = (np.concatenate([getattr(each, axis) for each in series]) for axis in "xy")
    return Extent(*map(float, (x.min(), x.max(), y.min(), y.max())))


class Leaf(NamedTuple):
    label: str
    cluster: int | None


class Join(NamedTuple):
    """Its sides count the leaves first, and then the joins."""

    upper: int
    lower: int
    height: float
    text: str
    cluster: int | None


@dataclass(frozen=True)
class Dendrogram:
    title: str
    leaves: tuple[Leaf, ...]  # in an order in which no lines cross
    joins: tuple[Join, ...]
    top: float  # the height that the axis must reach
    cut: float | None = None
    bottom: float = 0.0  # the height of the leaves; above the top, if heights are similarities
    axis: str = "height"


Picture = Plot | Dendrogram


def course_of(name: str, values: dict[int, float], step: int) -> Plot | None:
    """A value at the steps that have one, up to this step. What is to come is not given away."""
    past = {index: value for index, value in values.items() if index <= step}
    if not past:
        return None
    x, y = np.array(list(past), dtype=float), np.array(list(past.values()))
    series = Series(Stroke.LINE, x, y), Series(Stroke.CENTRE, x[-1:], y[-1:], label=decimal(y[-1]))
    reach = Extent(x[0], max(values), y[0], y[0])
    return Plot(name.capitalize(), "step", name, series, counts=True, reach=reach)
