"""Turning the parse tree of a typed dice event into an `Event`."""

from collections.abc import Callable
from typing import Any

from lark import Token, Transformer, v_args
from lark.exceptions import VisitError

from kmtrace.errors import InputError
from kmtrace.expressions.parsing.complaints import ambiguity_error
from kmtrace.math.dice.events import (
    DISTINCT,
    MAX,
    MIN,
    PRODUCT,
    SUM,
    Arithmetic,
    Comparison,
    Event,
    Joined,
    Not,
    Property,
    Quantity,
    Statistic,
    described,
    holds,
    measures,
)
from kmtrace.math.dice.grammar import parse

Test = Callable[[Quantity], Event]  # such as "is even", waiting for its subject
_FACE = Statistic("die", "face")
_MEASURES = {"sum": SUM, "max": MAX, "min": MIN, "product": PRODUCT}


def read_event(text: str, sides: tuple[int, ...]) -> tuple[Event, Event | None]:
    """Parse a typed dice event. Return it with the condition after 'given', or with None.

    `sides` has the number of sides of each die.
    """
    try:
        return _Builder(sides).transform(parse(text))
    except VisitError as error:
        raise error.orig_exc from None


@v_args(inline=True)
class _Builder(Transformer[Token, tuple[Event, Event | None]]):
    """Turns Lark's parse tree into a dice event, with one method for each rule of the grammar.

    Some methods return a test: a function, such as "is even", that makes an event of a quantity.
    """

    def __init__(self, sides: tuple[int, ...]) -> None:
        super().__init__()
        self.dice = len(sides)
        self.faces = range(1, max(sides) + 1)

    def start(self, question: tuple[Event, Event | None]) -> tuple[Event, Event | None]:
        """Return the event and its condition, whether or not P(…) was written around them."""
        return question

    def question(self, event: Event, given: Event | None) -> tuple[Event, Event | None]:
        """Pair the event with the condition that follows 'given', if there is one."""
        return event, given

    def event(self, *items: Any) -> Event:
        """Join events with 'and' or with 'or'. Refuse a mix of the two without brackets.

        `items` alternates between an event and the word that follows it.
        """
        events = items[::2]
        words = [word.value for word in items[1::2]]
        if len(set(words)) == 1:
            return Joined(words[0], events)
        turn = next(i for i, word in enumerate(words) if word != words[0])
        a, b, c = map(described, events[turn - 1 : turn + 2])
        one, other = words[turn - 1 : turn + 1]
        raise ambiguity_error(
            f"{a} {one} {b} {other} {c}",
            f"({a} {one} {b}) {other} {c}",
            f"{a} {one} ({b} {other} {c})",
        )

    def negation(self, event: Event) -> Event:
        """Build the event for 'not' and the event after it."""
        return Not(event)

    def clause(self, quantity: Quantity, test: Test) -> Event:
        """Build the event that a quantity passes a test, as in 'sum is even'."""
        return test(quantity)

    def described_as(self, test: Test, subject: Quantity | None = None) -> Event:
        """Build an event from a test that comes before its subject, as in 'even sum'.

        The subject may be left out only if there is a single die.
        """
        if subject is None and self.dice > 1:
            raise InputError(
                "Say of what: 'sum is 3 or 4', 'sum is even', 'at least one 6' or 'all even'. "
                "For a single die, add --dice d6."
            )
        return test(subject or SUM)

    def shared(self, first: Token, word: Token, second: Token, test: Test) -> Event:
        """Build the event for two dice that share a test, as in 'first or second is even'."""
        return Joined(word.value, (test(self.die(first)), test(self.die(second))))

    def chain(
        self, low: Quantity, first: Token, middle: Quantity, second: Token, high: Quantity
    ) -> Event:
        """Build the event for a chain of two comparisons, as in '3 < sum ≤ 8'."""
        return Joined(
            "and", (Comparison(low, first.value, middle), Comparison(middle, second.value, high))
        )

    def so_many(self, relation: Token | None, number: Token, counted: Statistic) -> Event:
        """Build the event for a number of dice of some kind, as in 'at least 2 sixes'.

        A bare number, as in '2 sixes', is refused as ambiguous unless it means none or all.
        """
        if relation is None and int(number) not in (0, self.dice):
            raise InputError(f"Say which you mean: 'exactly {number}' or 'at least {number}'.")
        return Comparison(counted, relation.value if relation else "=", int(number))

    def quantified(self, word: Token, counted: Statistic) -> Event:
        """Build the event that all, any or no dice are of some kind, as in 'no sixes'."""
        relation, number = {"all": ("=", self.dice), "any": ("≥", 1), "no": ("=", 0)}[word]
        return Comparison(counted, relation, number)

    def same(self, *words: Token) -> Event:
        """Build the event that all, any or no dice show the same face, as in 'doubles'."""
        if words[0] in ("any", "no"):
            return Comparison(DISTINCT, "=" if words[0] == "no" else "<", self.dice)
        if words[-1] == "double" and self.dice != 2:
            raise InputError("A double needs two dice. Say 'all the same', or 'not all different'.")
        return Comparison(MAX, "=", MIN, "doubles" if self.dice == 2 else "all the same")

    def different(self, *words: Token) -> Event:
        """Build the event that all, any or no dice show different faces."""
        if words[0] in ("any", "no"):
            return Comparison(MAX, "=" if words[0] == "no" else "≠", MIN)
        return Comparison(DISTINCT, "=", self.dice, "all different")

    def face(self, number: Token) -> Statistic:
        """Build the measure that counts the dice showing this face."""
        if int(number) not in self.faces:
            raise InputError(f"No die has a {number}: the faces run from 1 to {self.faces[-1]}.")
        return Statistic("count", f"number of {number}s", faces=frozenset([int(number)]))

    count = face

    def passing(self, test: Test) -> Statistic:
        """Build the measure that counts the dice whose face passes a test, such as '> 4'."""
        event = test(_FACE)
        if measures(event) != (_FACE,):
            raise InputError("To count dice, compare them with a number: 'any die > 4'.")
        faces = frozenset(face for face in self.faces if holds(event, {_FACE: face}))
        name = f"number of {min(faces)}s" if len(faces) == 1 else f"count({described(event)})"
        return Statistic("count", name, faces=faces)

    def relation(self, relation: Token, other: Quantity) -> Test:
        """Build the test that compares a quantity with `other`, as in '< 11'."""
        return lambda subject: Comparison(subject, relation.value, other)

    def equal(self, other: Quantity) -> Test:
        """Build the test that a quantity equals `other`, as in 'is 7'."""
        return lambda subject: Comparison(subject, "=", other)

    def unequal(self, other: Quantity) -> Test:
        """Build the test that a quantity differs from `other`, as in 'is not 7'."""
        return lambda subject: Comparison(subject, "≠", other)

    def bound(self, other: Quantity, _: Token, relation: Token) -> Test:
        """Build the test for a bound that follows its number, as in '9 or more'."""
        return self.relation(relation, other)

    def either(
        self, first: Token, low: Quantity, word: Token, second: Token, high: Quantity
    ) -> Test:
        """Build the test for two comparisons joined by 'and' or 'or', as in '< 4 or > 10'."""
        tests = self.relation(first, low), self.relation(second, high)
        return lambda subject: Joined(word.value, tuple(test(subject) for test in tests))

    def failing(self, test: Test) -> Test:
        """Build the negation of a test, as in 'is not even'."""
        return lambda subject: Not(test(subject))

    def between(self, low: Quantity, _: Token, high: Quantity) -> Test:
        """Build the test that a quantity is from `low` to `high`, with both ends included."""
        return lambda subject: Joined(
            "and", (Comparison(subject, "≥", low), Comparison(subject, "≤", high))
        )

    def property(self, name: Token) -> Test:
        """Build the test that a quantity is even, odd or prime."""
        return lambda subject: Property(subject, name.value)

    def multiple(self, number: Token) -> Test:
        """Build the test that a quantity is a multiple of this number."""
        return lambda subject: Property(subject, "a multiple of", (int(number),))

    def among(self, *items: Token) -> Test:
        """Build the test that a quantity is one of the listed numbers, as in 'is 7 or 11'."""
        numbers = tuple(int(item) for item in items if item.type == "NUMBER")
        return lambda subject: Property(subject, "one of", numbers)

    def not_among(self, *items: Token) -> Test:
        """Build the test that a quantity is none of the listed numbers."""
        return self.failing(self.among(*items))

    def arithmetic(self, left: Quantity, sign: Token, right: Quantity) -> Quantity:
        """Build the sum, difference or product of two quantities."""
        return Arithmetic(left, sign.value, right)

    def number(self, token: Token) -> Quantity:
        """Build a whole number from its token."""
        return int(token)

    def measure(self, name: Token) -> Quantity:
        """Build the named measure of a roll: its sum, max, min, product or range."""
        return Arithmetic(MAX, "−", MIN) if name == "range" else _MEASURES[name]

    def die(self, which: Token) -> Quantity:
        """Build the measure for the face of one die, which is named by its number or as 'last'."""
        die = self.dice if which == "last" else int(which)
        if not 1 <= die <= self.dice:
            raise InputError(
                f"There is no die {die}: they count from 1 to {self.dice}. See --dice."
            )
        return Statistic("die", f"die {die}", die)
