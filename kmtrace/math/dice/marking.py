"""Marking a probability. A slip is a nearby question, or a wrong way to count."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod

from kmtrace.errors import InputError
from kmtrace.expressions.constants import read_constant
from kmtrace.expressions.parsing.complaints import check_length
from kmtrace.expressions.parsing.labels import without_label
from kmtrace.expressions.parsing.reader import LONGEST_ANSWER
from kmtrace.expressions.tree import Expr, number
from kmtrace.math.dice.counting import listed, probability, ways, where
from kmtrace.math.dice.events import SUM, Comparison, Event, Joined, Not, holds, pieces
from kmtrace.math.dice.problem import Dice
from kmtrace.math.dice.solving import counted, is_listable, measures_of
from kmtrace.math.marking import compared
from kmtrace.math.results import Slip, Verdict
from kmtrace.words import quoted

BOUNDARY = Slip(
    "strict-inequality",
    "That comes from mixing up < and ≤, or > and ≥.",
    "Check whether the boundary value belongs to the event.",
)
COMPLEMENT = Slip(
    "complement",
    "That is the probability that the event does not happen.",
    "If you counted the complement, one step is left.",
)
UNORDERED = Slip(
    "unordered",
    "That comes from counting rolls without regard to order.",
    "1 then 2 and 2 then 1 are two outcomes, but 1 then 1 is only one.",
)
EQUAL_SUMS = Slip(
    "equally-likely-sums",
    "That treats every sum as equally likely.",
    "Count the outcomes that make each sum.",
)
OVERLAP = Slip(
    "overlap-counted-twice",
    "That adds the probabilities of events that overlap.",
    "An outcome that is in both must be counted once.",
)
IGNORED = Slip(
    "condition-ignored", "That leaves out the condition.", "Count only outcomes that meet it."
)
JOINT = Slip(
    "joint-for-conditional",
    "That is the probability that the event and the condition both happen.",
    "Divide by the outcomes that meet the condition, not by all of them.",
)
REVERSED = Slip(
    "condition-reversed", "That swaps the event and the condition.", "Check which one is given."
)
SLIPS = (BOUNDARY, COMPLEMENT, UNORDERED, EQUAL_SUMS, OVERLAP, IGNORED, JOINT, REVERSED)

LOOSENED = {"<": "≤", "≤": "<", ">": "≥", "≥": ">"}


def plain_answer(answer: str) -> str:
    """'1 in 6' as a fraction, and '6/36 = 1/6 ≈ 0.167' as the form that all the others match."""
    check_length(answer, LONGEST_ANSWER, "answer")
    answer = re.sub(r"(?<=\d) +(?:in|out of) +(?=\d)", "/", answer)
    forms = re.split("[=≈]", without_label(answer))
    if len(forms) == 1:
        return answer
    constants = {form: read_constant(form) for form in forms}
    for form, exact in constants.items():
        if all(other.matches(exact.expression) for other in constants.values()):
            return form
    raise InputError(f"The parts of {quoted(answer)} are not equal. Give just one of them.")


def verdicts(problem: Dice, expected: Expr, answer: str) -> Iterator[Verdict]:
    results = _slips(problem)
    slips = ((slip, number(value)) for slip, value in results if value is not None)
    yield from compared(expected, answer, "probability", [{}], slips)


def _slips(problem: Dice) -> Iterator[tuple[Slip, Fraction | None]]:
    cases, wanted, given = counted(problem), problem.wanted, problem.given
    yield COMPLEMENT, probability(cases, Not(wanted), given)
    everything = Joined("and", (wanted, given) if given else (wanted,))
    bounds = [p for p in pieces(everything) if isinstance(p, Comparison) and p.relation in LOOSENED]
    for chosen in [*([bound] for bound in bounds), bounds]:
        yield (
            BOUNDARY,
            probability(cases, _loosened(wanted, chosen), given and _loosened(given, chosen)),
        )
    if is_listable(problem) and len(set(problem.sides)) == 1:
        rolls = combinations_with_replacement(range(1, problem.sides[0] + 1), len(problem.sides))
        unordered = listed(rolls, measures_of(problem))
        if all(measure.kind != "die" for measure in measures_of(problem)):
            yield UNORDERED, probability(unordered, wanted, given)
            if not given:  # only the event was counted without order
                yield UNORDERED, Fraction(len(where(unordered, wanted)), ways(cases))
    if measures_of(problem) == (SUM,):
        yield EQUAL_SUMS, probability([replace(case, ways=1) for case in cases], wanted, given)
    if isinstance(wanted, Joined) and wanted.word == "or":
        yield OVERLAP, Fraction(sum(probability(cases, part, given) or 0 for part in wanted.events))
    if given:
        yield IGNORED, probability(cases, wanted)
        yield JOINT, probability(cases, everything)
        yield REVERSED, probability(cases, given, wanted)
    else:
        yield OVERLAP, _added_die_by_die(problem, probability(cases, wanted))


def _added_die_by_die(problem: Dice, right: Fraction | None) -> Fraction | None:
    """For an event that says that some die shows one of certain faces, such as max = 6."""
    measure, *others = measures_of(problem)
    if others or measure.kind not in ("count", "max", "min"):
        return None
    faces = range(1, max(problem.sides) + 1)
    hits = [face for face in faces if holds(problem.wanted, {measure: measure.of((face,))})]
    chances = [Fraction(bisect(hits, sides), sides) for sides in problem.sides]
    return Fraction(sum(chances)) if 1 - prod(1 - p for p in chances) == right else None


def _loosened(event: Event, chosen: list[Comparison]) -> Event:
    match event:
        case Comparison() if event in chosen:
            return replace(event, relation=LOOSENED[event.relation])
        case Not(inner):
            return Not(_loosened(inner, chosen))
        case Joined(word, events):
            return Joined(word, tuple(_loosened(inner, chosen) for inner in events))
    return event
