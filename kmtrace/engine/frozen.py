"""Records that cannot be changed, all the way down to their arrays."""

from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Element = TypeVar("Element", bound=np.generic)

EPSILON = float(np.finfo(np.float64).eps)
LAST_BITS = 8 * EPSILON  # the relative tolerance between two computations of one number


def frozen(array: NDArray[Element]) -> NDArray[Element]:
    """Return a read-only copy of an array, or the array itself if it is frozen already.

    The copy lives in a bytes object, so not even `setflags` can make it writable.
    """
    owner = array.base
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, bytes):
        return array
    return np.ndarray(array.shape, array.dtype, array.tobytes())


@dataclass(frozen=True, eq=False)
class Record:
    """A frozen dataclass that freezes the arrays it is given, and compares them by value."""

    def __post_init__(self) -> None:
        """Replace each array field by a read-only copy."""
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                object.__setattr__(self, name, frozen(value))

    @classmethod
    def restored(cls, parts: dict[str, Any]) -> Self:
        """Rebuild a record from its fields as they were read from a saved trace.

        A saved trace holds plain tuples and strings, so a subclass overrides this to turn them back
        into its named tuples and enums.
        """
        return cls(**parts)

    def as_dict(self) -> dict[str, Any]:
        """Return the fields by name, without copying their values."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            _same(getattr(self, field.name), getattr(other, field.name)) for field in fields(self)
        )


def _same(one: Any, other: Any) -> bool:
    """Return whether two field values are equal, comparing arrays element by element."""
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return one is other or np.array_equal(one, other)
    return one is other or bool(one == other)
