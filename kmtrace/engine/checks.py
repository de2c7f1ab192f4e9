"""Checks on what a caller passes in, each with a message that names the fault."""

import re
from collections.abc import Collection, Iterable
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.words import listing

LARGEST = 1e140  # squares of these, and sums of the squares, are still ordinary doubles


def as_numbers(values: ArrayLike, what: str) -> Floats:
    """Return the values as an array of doubles, of any shape, or raise InputError.

    There must be at least one, and all must be real, finite and small enough to square. `what`
    names them in the message.
    """
    try:
        if np.iscomplexobj(values) or np.any(getattr(values, "_mask", False)):
            raise TypeError("complex or masked values")
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"The {what} must be real numbers, in rows of one length.") from error
    if array.size == 0:
        raise InputError(f"There are no {what}.")
    if not np.vdot(array, array) <= LARGEST**2 and not (np.abs(array) <= LARGEST).all():
        place = np.argwhere(~(np.abs(array) <= LARGEST))[0]
        value = array[tuple(place)]
        fault = (
            f"is too large to square. Rescale the numbers to below {LARGEST:g}"
            if np.isfinite(value)
            else "is not a finite number"
        )
        raise InputError(f"In the {what}, {value:g} at index {place.tolist()} {fault}.")
    return array


def as_rows(values: ArrayLike, what: str) -> Floats:
    """Return the values as a checked n × d array. A flat list becomes n rows of one number."""
    array = as_numbers(values, what)
    if array.ndim > 2:
        raise InputError(f"The {what} must be a table, not an array of shape {array.shape}.")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def whole_number(value: object, what: str, least: int) -> int:
    """Return the value as an int, or raise InputError unless it is an integer, `least` or more."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def finite(value: object, what: str) -> float:
    """Return the value as a float, or raise InputError unless it is a finite real number."""
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        raise InputError(f"{what} must be a finite number, not {value!r}.")
    return float(value)


def not_negative(value: object, what: str) -> float:
    """Return the value as a float, or raise InputError unless it is finite and 0 or more."""
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        raise InputError(f"{what} must be a finite number, 0 or more, not {value!r}.")
    return float(value)


def one_of(value: object, choices: Collection[str], what: str) -> str:
    """Return the value in lower case, or raise InputError if it is not among the `choices`."""
    if not isinstance(value, str) or value.lower() not in choices:
        raise InputError(f"{what} must be {listing(choices, last='or')}, not {value!r}.")
    return value.lower()


def some_of(values: object, choices: Collection[str], what: str) -> tuple[str, ...]:
    """Return the `choices` that a list or a comma-separated text names, in the choices' order.

    Anything that is not a choice raises InputError.
    """
    listed = re.findall(r"[^\s,\[\]]+", values) if isinstance(values, str) else values
    items = listed if isinstance(listed, Iterable) else [listed]
    chosen = {one_of(item, choices, what) for item in items}
    return tuple(choice for choice in choices if choice in chosen)
