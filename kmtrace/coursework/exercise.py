"""An exercise, once read. It holds questions and inputs, never answers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction

from kmtrace.errors import InputError
from kmtrace.explain.reading import Reading
from kmtrace.explain.story import Story
from kmtrace.framework.method import Worked
from kmtrace.framework.questions.asks import Wish
from kmtrace.framework.task import Task


@dataclass(frozen=True, eq=False, kw_only=True)
class Part(Task):
    title: str
    question: str = ""
    marks: Fraction | None = None  # None gives one for each step that is marked
    asks: tuple[Wish, ...] | None = None  # None marks the usual steps
    follows: "Part | None" = None  # an earlier part, whose result gives this one some settings
    place: str = ""  # for messages
    worked: Worked[Story] | None = None  # if the part was made from a finished run


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    question: str
    parts: tuple[Part, ...]
    files: tuple[str, ...] = ()  # that it was read from, which no output may overwrite
    readings: tuple[Reading, ...] = ()  # of the tables that the user should see the reading of


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Says where in an exercise a fault lies."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from error


def in_figures(marks: Fraction) -> str:
    """To two places at most: 9, 8.5, 3.33."""
    return f"{float(marks):.2f}".rstrip("0").removesuffix(".")
