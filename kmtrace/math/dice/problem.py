"""The problem of finding the probability of an event, typed in words, when dice are rolled."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from math import log10

from kmtrace.errors import InputError
from kmtrace.explain.formulas import Written
from kmtrace.expressions.constants import read_constant
from kmtrace.expressions.tree import MOST_DIGITS, Expr, number
from kmtrace.math.api import Problem
from kmtrace.math.dice.events import (
    Comparison,
    Event,
    Joined,
    Property,
    described,
    measures,
    pieces,
)
from kmtrace.math.dice.reader import read_event
from kmtrace.math.results import Slip, Solution, Verdict
from kmtrace.math.writing import line, written
from kmtrace.words import listing, quoted

MOST_DICE = MOST_SIDES = 1000


@dataclass(frozen=True)
class Dice(Problem):
    """The problem of finding the probability of `event` in one roll of some fair dice.

    The texts are parsed at once, and InputError is raised if they cannot be.
    """

    noun = "probability"

    event: str
    dice: str = "2d6"  # or d20, or 2d6+d8
    sides: tuple[int, ...] = field(init=False, repr=False)  # the number of sides of each die
    wanted: Event = field(init=False, repr=False)  # the event whose probability is asked for
    given: Event | None = field(init=False, repr=False)  # the condition, if there is one

    def __post_init__(self) -> None:
        sides = _read_dice(self.dice)
        wanted, given = read_event(self.event, sides)
        for piece in pieces(Joined("and", (wanted, given or wanted))):
            if isinstance(piece, Comparison | Property) and not measures(piece):
                raise InputError(f"{quoted(described(piece))} says nothing about the dice.")
        for name, value in (("sides", sides), ("wanted", wanted), ("given", given)):
            object.__setattr__(self, name, value)

    @property
    def roll(self) -> str:
        """The dice in words, such as '2 fair 6-sided dice'."""
        groups = [(len(list(same)), sides) for sides, same in groupby(self.sides)]
        return listing(
            f"{n} fair {sides}-sided {'die' if n == 1 else 'dice'}" for n, sides in groups
        )

    @property
    def probability(self) -> Written:
        """The notation for the probability to find: P(event), or P(event | condition)."""
        return chance(self.wanted, self.given)

    @property
    def question(self) -> Written:
        """The probability to find and the dice, such as 'P(…) with 2 fair 6-sided dice'."""
        words = f" with {self.roll}"
        return line("{}{}", self.probability, Written(words, latex=rf"\text{{{words}}}"))

    def solved(self, seconds: float) -> Solution:
        """Return the worked solution, found by counting outcomes.

        `seconds` is ignored: the counting limits its own work, and raises InputError beyond that.
        """
        from kmtrace.math.dice.solving import solution

        return solution(self)

    def read(self, answer: str) -> Written:
        """Parse a typed probability, and return it as it was understood, in text and LaTeX."""
        from kmtrace.math.dice.marking import plain_answer

        return written(read_constant(plain_answer(answer)).expression)

    def verdicts(self, solution: Solution, answer: str) -> Iterator[Verdict]:
        """Yield ever more complete verdicts on whether a typed answer equals the probability."""
        from kmtrace.math.dice.marking import plain_answer, verdicts

        return verdicts(self, solution, plain_answer(answer))

    def slips(self, solution: Solution) -> Iterator[tuple[Slip, Expr]]:
        from kmtrace.math.dice.marking import slips_with_results

        return ((slip, number(x)) for slip, x in slips_with_results(self) if x is not None)


def chance(event: Event, given: Event | None = None) -> Written:
    """Return the notation P(event) or P(event | given) in text and LaTeX, without its value."""
    if given is None:
        return line("P({})", described(event))
    return line("P({}{}{})", described(event), Written(" | ", latex=r" \mid "), described(given))


def _read_dice(text: str) -> tuple[int, ...]:
    """Parse dice notation into the number of sides of each die: '2d6+d8' gives (6, 6, 8).

    Raise InputError if the text is malformed, or if there are too many dice, sides or outcomes.
    """
    sides: list[int] = []
    for group in text.lower().split("+"):
        found = re.fullmatch(r"\s*([0-9]{0,9})\s*d\s*([0-9]{1,9})\s*", group[:50])
        if not found or len(group) > 50:
            raise InputError(f"Write the dice as 2d6, d20 or 2d6+d8, not {quoted(text)}.")
        number = int(found[1] or 1)
        faces = int(found[2])
        if not (1 <= number <= MOST_DICE - len(sides) and 1 <= faces <= MOST_SIDES):
            raise InputError(f"Use 1 to {MOST_DICE:,} dice, with 1 to {MOST_SIDES:,} sides each.")
        sides += [faces] * number
    if sum(map(log10, sides)) >= MOST_DIGITS:
        raise InputError(f"The number of outcomes would have more than {MOST_DIGITS:,} digits.")
    return tuple(sides)
