"""An origin close to data that lies far from 0, such as timestamps or map positions.

The double for 1700000000.123 is off by 0.0000001, so a gap of 0.001 between two such doubles is
right to only four digits. If the typed numbers are subtracted first, the gap keeps all its digits.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from kmtrace.engine.exact import Exact, typed
from kmtrace.engine.frozen import Flags, Floats

FAR = 1000  # a column whose numbers are this many times its range has lost three digits


def far_columns(values: Floats) -> Flags:
    """Return which columns are far from 0, compared with how much they vary."""
    sizes = np.abs(values[0])
    is_far: Flags = FAR * np.abs(values[-1] - values[0]) < sizes  # two rows usually settle it
    ranges = np.ptp(values[:, is_far], axis=0)
    is_far[is_far] = (ranges > 0) & (FAR * ranges < sizes[is_far])
    return is_far


class Origin:
    """A reference point near data that lies far from 0, and the data's offsets from it.

    It is the data's first number in each far column, and 0 in the others.
    """

    def __init__(self, values: Floats, exact: Exact, is_far: Flags) -> None:
        self._position = [typed(x) for x in np.where(is_far, values[0], 0.0)]
        self.offsets = values.copy()  # n × d: the points, measured from here
        gaps = exact.numerators[:, is_far] - exact.numerators[0, is_far]
        self.offsets[:, is_far] = gaps / exact.denominator

    def subtract_from(self, rows: Iterable[Sequence[Fraction]]) -> Floats:
        """Return exact positions as offsets from this origin, rounded once."""
        gaps = [[x - o for x, o in zip(row, self._position, strict=True)] for row in rows]
        return np.array(gaps, dtype=float)

    def add_to(self, offsets: Floats) -> Floats:
        """Return the positions that lie at these offsets from this origin, rounded once."""
        pairs = (zip(row, self._position, strict=True) for row in offsets.tolist())
        return np.array([[Fraction(x) + o for x, o in row] for row in pairs], dtype=float)
