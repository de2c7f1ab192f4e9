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
LAST_BITS = 8 * EPSILON  # how far apart, for their size, two computations of one number may end


def frozen(array: NDArray[Element]) -> NDArray[Element]:
    """A copy that lives in a bytes object, so not even `setflags` can make it writable.

    An array that is frozen already is shared, not copied.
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
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                object.__setattr__(self, name, frozen(value))

    @classmethod
    def restored(cls, parts: dict[str, Any]) -> Self:
        """From its fields as a saved trace holds them, where a tuple or a text has no type."""
        return cls(**parts)

    def as_dict(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            _same(getattr(self, field.name), getattr(other, field.name)) for field in fields(self)
        )


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return one is other or np.array_equal(one, other)
    return one is other or bool(one == other)
