"""A run keeps every iteration's labels, and finding memory for them can take a third of its time.

So a record holds long lists of labels in the smallest type that will do. It hands them out as
32-bit integers all the same, since a user's arithmetic on 8 bits would overflow in silence.
"""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary, ref

import numpy as np

from kmtrace.engine.frozen import Ints, frozen

FEW_LABELS = 4000  # so many are kept as they are

RecordType = TypeVar("RecordType", bound=type)

# By the id of the array that each was last seen as, so that records with one array share one.
_packs: "WeakValueDictionary[int, Pack]" = WeakValueDictionary()


class Pack:
    def __init__(self, labels: Ints) -> None:
        self._small = labels.astype(np.min_scalar_type(labels.max()))
        self._seen_as(labels)

    @staticmethod
    def of(labels: Ints) -> "Pack":
        known = _packs.get(id(labels))
        return known if known and known._wide() is labels else Pack(frozen(labels))

    def _seen_as(self, labels: Ints) -> Ints:
        self._wide, _packs[id(labels)] = ref(labels), self
        return labels

    def unpacked(self) -> Ints:
        """The same array each time, for as long as anyone holds it."""
        wide = self._wide()
        return self._seen_as(frozen(self._small.astype(np.int32))) if wide is None else wide

    def __reduce__(self) -> tuple[type, tuple[Ints]]:
        return Pack, (self.unpacked(),)


class _Field:
    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, record: object, owner: type) -> Any:
        if record is None:
            raise AttributeError(self._name)  # which tells a dataclass that it has no default
        held = vars(record)[self._name]
        return held.unpacked() if isinstance(held, Pack) else held

    def __set__(self, record: object, labels: Ints | None) -> None:
        if labels is None or len(labels) <= FEW_LABELS:
            vars(record)[self._name] = labels
        else:
            vars(record)[self._name] = Pack.of(labels)


def packing(name: str) -> Callable[[RecordType], RecordType]:
    """For a record whose field of this name holds labels, none of them negative."""

    def decorate(record_type: RecordType) -> RecordType:
        setattr(record_type, name, _Field(name))
        return record_type

    return decorate
