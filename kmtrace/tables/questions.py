"""Asking about all of a table's doubts in one message.

A stage of the reader raises its first `Doubt`, with the options that would settle it. We read the
table again with each of them, which brings the later doubts to light. So every set of options that
the user is offered has been tried, and is shown with the table that it gave.
"""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from kmtrace.errors import InputError
from kmtrace.tables.table import Dataset, ReadOptions
from kmtrace.words import listing

MOST_OFFERS, MOST_TRIALS = 8, 40

Answer = Mapping[str, Any]  # some fields of ReadOptions, and their values


class Doubt(InputError):  # noqa: N818
    """A fault or an ambiguity that options can settle. The likeliest answer comes first."""

    def __init__(self, message: str, answers: Sequence[Answer]) -> None:
        super().__init__(message)
        self.answers = answers


class Offer(NamedTuple):
    """Options that settle every doubt, and the table that they give."""

    answer: Answer
    table: Dataset


def answers_for(option: str, *values: object) -> list[Answer]:
    """Return an answer for each of these values of one option."""
    return [{option: value} for value in values]


def as_flags(answer: Answer) -> str:
    """Spell an answer as it is typed on a command line."""
    flags = []
    for name, value in answer.items():
        flag = "--as" if name == "taken_as" else f"--{name.replace('_', '-')}"
        if name == "header":
            flags.append("--header" if value else "--no-header")
        else:
            flags.append(f"{flag} {shlex.quote(value)}")
    return " ".join(flags)


class Question(InputError):  # noqa: N818
    """The error that lists every doubt about a table, and the options that would settle them."""

    def __init__(self, doubts: Sequence[str], offers: Sequence[Offer]) -> None:
        self.doubts, self.offers = doubts, offers
        super().__init__(self.message(as_flags))

    def message(self, spell: Callable[[Answer], str]) -> str:
        """Return the text of the question, with `spell` to write each set of options."""
        lines = [*self.doubts, "Add one of these:" if len(self.offers) > 1 else "To go on, add:"]
        width = max(len(spell(offer.answer)) for offer in self.offers)
        lines += [f"  {spell(x.answer):{width}}   reads {_outcome(x)}" for x in self.offers]
        return "\n".join(lines)


def read_or_ask(read: Callable[[ReadOptions], Dataset], options: ReadOptions) -> Dataset:
    """Read a table with `read`. If it is ambiguous, raise a Question with options that work."""
    doubts: list[str] = []
    faults: list[str] = []
    offers: list[Offer] = []
    waiting: list[tuple[int, Answer]] = [(0, {})]  # each with its number of unlikely choices
    for _ in range(MOST_TRIALS):
        unlikely, answer = waiting.pop(0)
        try:
            table = read(replace(options, **answer))
        except Doubt as doubt:
            doubts.append(str(doubt))
            longer = [
                (unlikely if rank == 0 else unlikely + 1, {**answer, **addition})
                for rank, addition in enumerate(doubt.answers)
            ]
            waiting += [entry for entry in longer if entry[1] != answer]
            waiting.sort(key=lambda entry: entry[0])
        except InputError as fault:
            faults.append(str(fault))
        else:
            if not answer:
                return table
            if not any(np.array_equal(table.values, other.table.values) for other in offers):
                offers.append(Offer(answer, table))
        if not waiting or len(offers) == MOST_OFFERS:
            break
    if offers:
        raise Question(_distinct(doubts), offers)
    raise InputError("\n".join(_distinct([*doubts[:1], *faults[:1]])))


def _distinct(messages: list[str]) -> list[str]:
    """Return the messages' lines, keeping only the first of those that begin the same way.

    Other readings of a table repeat a message with other counts.
    """
    by_opening: dict[str, str] = {}
    for line in "\n".join(messages).split("\n"):
        by_opening.setdefault(line.partition(". ")[0], line)
    return list(by_opening.values())


def _outcome(offer: Offer) -> str:
    """Describe the table that an offer gives, by what tells it from the others."""
    table, size = offer.table, offer.table.reading.size
    if table.holds != "points":
        return f"{size} of {table.holds}"
    if "columns" not in offer.answer:
        return f"{size}, starting with {table.first_point}"
    if kept := [column.position for column in table.layout if column.doubt]:
        noun = "columns" if len(kept) > 1 else "column"
        return f"{size}, taking {noun} {listing(kept)} as measured"
    used = (x.heading or x.position for x in table.layout if x.role == "coordinate")
    return f"{size} ({listing(used, most=5)})"
