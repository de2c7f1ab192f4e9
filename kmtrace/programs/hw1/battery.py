"""The inputs that a program is tested on, smallest first.

Between them they tell every catalogued mistake from the right program and from each other. None
has a close call or a distortion of 0, and their ties are between whole numbers.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from kmtrace.methods.kmeans.api import trace_kmeans
from kmtrace.programs.hw1.problem import RightRun


@dataclass(frozen=True, eq=False)
class Case:
    """One test input for an HW1 program: the data, the starting centroids and the threshold."""

    name: str
    purpose: str
    data: str  # the rows, with a space between them
    centroids: str
    threshold: str = "0.0001"
    time_factor: int = 1  # how many times the time limit a run may take

    @cached_property
    def problem(self) -> RightRun:
        """The correct k-means run on this input, with which a program's output is compared."""
        tables = (
            np.loadtxt(t.split(), delimiter=",", ndmin=2) for t in (self.data, self.centroids)
        )
        return RightRun(trace_kmeans(*tables, threshold=float(self.threshold)))

    def write(self, folder: Path) -> list[str]:
        """Write the data and centroid files, and return HW1's first three arguments."""
        paths = [folder / f"{self.name}-{table}.txt" for table in ("data", "centroids")]
        for path, rows in zip(paths, (self.data, self.centroids), strict=True):
            path.write_bytes(rows.replace(" ", "\n").encode() + b"\n")
        return [*map(str, paths), self.threshold]


SMALL_CASES = (
    Case("line", "one dimension, four iterations", "0 2 3 10", "0 3"),
    Case("tie", "a point midway between two centroids", "0 2 4 7", "0 4"),
    Case("distortion-of-one", "a first distortion of exactly 1", "0 1 10 11", "0 11"),
    Case("close-call", "distances that differ by 0.0002", "1 5.2003 10 12", "0 10.4004", "0.01"),
    Case("farthest-tie", "an orphan, and two farthest points", "0 4 10 11", "2 10 50"),
    Case("orphan", "one orphan", "5 10 12 16 23", "35 19 6"),
    Case("late-orphan", "an orphan in the second iteration", "0 4 12 13 14", "3 24 1"),
    Case("two-orphans", "two orphans at once", "2 3 4 8 18", "31 48 28"),
    Case("cascade", "a repair that orphans an earlier centroid", "0 6 12 16 17", "28 37 1"),
    Case("threshold", "an early stop", "1.2 2.6 3.1 3.3 3.6 3.9 4 4.4", "5.3 2.9", "0.5"),
    Case("plane", "two dimensions, negative numbers", "-9,-2 -7,8 -4,8 1,5 9,-4", "-1,-8 -7,-7"),
    Case("one-centroid", "one centroid, four dimensions", "1,0,2,-1 0,0.5,4,3 2,1,1,0", "9,9,9,9"),
)


@cache
def battery() -> tuple[Case, ...]:
    """Return all the test inputs for an HW1 program, with the large one last."""
    return (*SMALL_CASES, _large_case())


def _large_case() -> Case:
    """Return the test of 10,000 points in 200 dimensions.

    Its three clouds part in three iterations, so that plain loops in Python finish in time.
    """
    random = np.random.RandomState(540)  # whose numbers numpy promises never to change
    centres = random.randint(-300, 300, (3, 200))
    points = centres[random.randint(3, size=10_000)] + random.randint(-700, 700, (10_000, 200))
    starts = centres // 4 + random.randint(-200, 200, centres.shape)
    spelt = np.array([f"{thousandths / 1000:.3f}" for thousandths in range(-1000, 1000)], object)
    data, centroids = (" ".join(map(",".join, spelt[table + 1000])) for table in (points, starts))
    return Case("large", "10,000 points in 200 dimensions", data, centroids, time_factor=4)
