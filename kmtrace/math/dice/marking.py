"""Marking a student's probability for a dice problem, and naming the slip that gives it.

A slip is the answer to a slightly different question, or a wrong way to count.
"""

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
from kmtrace.math.dice.counting import listed, probability, ways, where
from kmtrace.math.dice.events import SUM, Comparison, Event, Joined, Not, holds, pieces
from kmtrace.math.dice.problem import Dice
from kmtrace.math.dice.solving import counted, is_listable, measures_of
from kmtrace.math.marking import compare_answer
from kmtrace.math.results import Slip, Solution, Verdict
from kmtrace.words import quoted

BOUNDARY = Slip(
    "strict-inequality",
    "You seem to have mixed up < and ≤, or > and ≥.",
    "Check whether the boundary value itself belongs to the event.",
)
COMPLEMENT = Slip(
    "complement",
    "You seem to have found the probability that the event does not happen.",
    "Subtract that from 1.",
)
UNORDERED = Slip(
    "unordered",
    "You seem to have counted the rolls without their order.",
    "Count 1 then 2, and 2 then 1, as two outcomes. 1 then 1 is only one.",
)
EQUAL_SUMS = Slip(
    "equally-likely-sums",
    "You seem to have treated every sum as equally likely.",
    "Count the outcomes that make each sum.",
)
OVERLAP = Slip(
    "overlap-counted-twice",
    "You seem to have added the probabilities of events that overlap.",
    "Count an outcome that is in both events only once.",
)
CONDITION_IGNORED = Slip(
    "condition-ignored",
    "You seem to have left out the condition.",
    "Count only the outcomes that meet it.",
)
JOINT_FOR_CONDITIONAL = Slip(
    "joint-for-conditional",
    "You seem to have found the probability that the event and the condition both happen.",
    "Divide by the number of outcomes that meet the condition, not by the number of all outcomes.",
)
CONDITION_REVERSED = Slip(
    "condition-reversed",
    "You seem to have swapped the event and the condition.",
    "Check which one is given, and count only the outcomes in which it happens.",
)
SLIPS = (
    BOUNDARY,
    COMPLEMENT,
    UNORDERED,
    EQUAL_SUMS,
    OVERLAP,
    CONDITION_IGNORED,
    JOINT_FOR_CONDITIONAL,
    CONDITION_REVERSED,
)

OTHER_STRICTNESS = {"<": "≤", "≤": "<", ">": "≥", "≥": ">"}


def plain_answer(answer: str) -> str:
    """Rewrite a typed probability as one expression, such as '1/6' for '1 in 6'.

    Of a chain such as '6/36 = 1/6 ≈ 0.167', the first part that all the others match is returned.
    If there is none, an InputError is raised.
    """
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


def verdicts(problem: Dice, solution: Solution, answer: str) -> Iterator[Verdict]:
    """Yield ever firmer verdicts on a student's probability. The last one is final.

    If time runs out, the latest so far can be used.
    """
    assert solution.value is not None
    yield from compare_answer(solution.value, answer, "probability", [{}], problem.slips(solution))


def slips_with_results(problem: Dice) -> Iterator[tuple[Slip, Fraction | None]]:
    """Yield each slip that can be made in this problem, with the probability that it gives.

    That is None where the slip gives no number.
    """
    cases = counted(problem)
    wanted, given = problem.wanted, problem.given
    yield COMPLEMENT, probability(cases, Not(wanted), given)
    event_and_condition = Joined("and", (wanted, given) if given else (wanted,))
    inequalities = [
        piece
        for piece in pieces(event_and_condition)
        if isinstance(piece, Comparison) and piece.relation in OTHER_STRICTNESS
    ]
    one_at_a_time = [[inequality] for inequality in inequalities]
    for chosen in [*one_at_a_time, inequalities]:
        misread_condition = _with_strictness_flipped(given, chosen) if given else None
        misread_event = _with_strictness_flipped(wanted, chosen)
        yield BOUNDARY, probability(cases, misread_event, misread_condition)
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
        yield CONDITION_IGNORED, probability(cases, wanted)
        yield JOINT_FOR_CONDITIONAL, probability(cases, event_and_condition)
        yield CONDITION_REVERSED, probability(cases, given, wanted)
    else:
        yield OVERLAP, _added_die_by_die(problem, probability(cases, wanted))


def _added_die_by_die(problem: Dice, right: Fraction | None) -> Fraction | None:
    """Return the wrong probability that comes from adding up each die's own chance.

    That slip is possible only if the event says that some die shows one of certain faces, as
    max = 6 does. For any other event, return None. `right` is the event's true probability.
    """
    measure, *others = measures_of(problem)
    if others or measure.kind not in ("count", "max", "min"):
        return None
    faces = range(1, max(problem.sides) + 1)
    hits = [face for face in faces if holds(problem.wanted, {measure: measure.of((face,))})]
    chances = [Fraction(bisect(hits, sides), sides) for sides in problem.sides]
    at_least_one_hit = 1 - prod(1 - chance for chance in chances)
    return Fraction(sum(chances)) if at_least_one_hit == right else None


def _with_strictness_flipped(event: Event, chosen: list[Comparison]) -> Event:
    """Return the event with < and ≤, or > and ≥, exchanged in the chosen comparisons."""
    match event:
        case Comparison() if event in chosen:
            return replace(event, relation=OTHER_STRICTNESS[event.relation])
        case Not(inner):
            return Not(_with_strictness_flipped(inner, chosen))
        case Joined(word, events):
            return Joined(word, tuple(_with_strictness_flipped(inner, chosen) for inner in events))
    return event
