"""What one run of a program showed: its results, its values along the way, and how it ended."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.programs.debug.examiner import Sample
from kmtrace.programs.debug.seen import Path, Seen

Value = TypeVar("Value", bound=np.ndarray)


class Place(NamedTuple):
    file: str
    function: str
    line: int


class Sighting(NamedTuple):
    time: int  # in lines that had run
    place: Place
    name: str
    value: Seen


class Failure(NamedTuple):
    kind: str  # an exception's class, OutOfTime, or the limit that the process passed
    message: str
    places: tuple[Place, ...] = ()  # in the student's code, the innermost last


@dataclass(frozen=True)
class Run:
    sample: Sample
    results: list[Seen]
    sightings: list[Sighting]
    failure: Failure | None = None
    lines: int = 0  # that were watched
    is_whole: bool = False  # it was watched to its end

    @cached_property
    def values(self) -> list[Seen]:
        """Each once, in the order in which they came, and then the results."""
        return [*dict.fromkeys(sighting.value for sighting in self.sightings), *self.results]

    def tracks(self, read: Callable[[Seen], Mapping[Path, Value]]) -> list[list[Value]]:
        """For each variable at each line, the values of one kind that it held in turn."""
        readings = {value: read(value) for value in self.values}
        tracks: dict[object, list[Value]] = {}
        for _, place, name, value in self.sightings:
            for path, found in readings[value].items():
                track = tracks.setdefault((place, name, path), [])
                if not (track and np.array_equal(track[-1], found)):
                    track.append(found)
        return list(
            {b"|".join(x.tobytes() for x in track): track for track in tracks.values()}.values()
        )

    def first_sighting(self, test: Callable[[Seen], bool]) -> Sighting | None:
        passing = {value for value in self.values if test(value)}
        return next((sighting for sighting in self.sightings if sighting.value in passing), None)

    def versions(self) -> Iterator[tuple[Floats, str]]:
        """The points as they were given, and as the program shuffled, cut or rescaled them.

        Each comes with a note on what was done.
        """
        given = self.sample.points
        yield given, ""
        arrays = (array for value in self.values for array in value.arrays.values())
        tables = (a.reshape(len(a), -1) for a in arrays if a.ndim <= 2 and len(a) == len(given))
        for table in distinct(t for t in tables if t.shape[1] <= given.shape[1]):
            if np.isfinite(table).all() and (note := _change(given, table)):
                yield table, note


def distinct(arrays: Iterable[Value]) -> list[Value]:
    return list({(array.shape, array.tobytes()): array for array in arrays}.values())


def _change(given: Floats, table: Floats) -> str:
    """How a table comes from the given points, if it does."""
    width = table.shape[1]
    if width < given.shape[1]:
        for columns, which in ((given[:, :width], "last"), (given[:, -width:], "first")):
            if width == given.shape[1] - 1 > 1 and (
                np.allclose(columns, table) or _change(columns, table)
            ):
                return f"It leaves out the {which} column."
        return ""
    if (
        np.allclose(table, given)
        or not np.ptp(table, axis=0).all()
        or not np.ptp(given, axis=0).all()
    ):
        return ""
    if np.allclose(np.sort(table, axis=0), np.sort(given, axis=0)):
        return "It puts the points in another order."
    scores = [(x - x.mean(axis=0)) / x.std(axis=0) for x in (given, table)]
    lengths = np.linalg.norm(given, axis=1, keepdims=True)
    is_shifted = np.allclose(table - table[0], given - given[0])  # as every x − centroid is
    if is_shifted and not np.allclose(table.mean(axis=0), 0):
        return ""
    if np.allclose(scores[0], scores[1], atol=1e-4) or np.allclose(table * lengths, given):
        return "It rescales the data first."
    return ""
