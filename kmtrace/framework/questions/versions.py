"""A student's earlier answer in two versions, from either of which a later answer may follow."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

Value = TypeVar("Value")


class Versions(NamedTuple, Generic[Value]):
    """A student who writes 0.33 for 1/3 may go on from either, so later steps accept both."""

    best: Value  # the exact value if the answer was right, and otherwise the student's own
    typed: Value  # just as the student wrote it, however it was rounded


def in_both_versions(value: Value) -> Versions[Value]:
    """Return a value that was given and not answered, so that its two versions are the same."""
    return Versions(value, value)


def for_each_version(function: Callable[..., Value], *arguments: Versions[Any]) -> Versions[Value]:
    """Call the function once with the arguments' best versions, and once with their typed ones."""
    best = function(*(argument.best for argument in arguments))
    return Versions(best, function(*(argument.typed for argument in arguments)))
