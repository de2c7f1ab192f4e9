"""A dice problem, worked: the outcomes, the count, and the probability."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby, product
from math import prod

from kmtrace.errors import InputError
from kmtrace.explain.document import Block, Section
from kmtrace.expressions.tree import Expr, Power, Quotient, number
from kmtrace.math.dice import tables
from kmtrace.math.dice.counting import TOO_MUCH, Case, listed, probability, tally, ways, where
from kmtrace.math.dice.events import SUM, Not, Statistic, described, measures, opposite, pieces
from kmtrace.math.dice.problem import Dice, chance
from kmtrace.math.results import Solution, Step, Working, step
from kmtrace.math.writing import Piece, equation, formula, joined, line, with_decimal, written
from kmtrace.words import count

MOST_TESTS = 600_000  # cases, times the parts of the event
MOST_TERMS = 12


def solution(problem: Dice) -> Solution:
    cases = counted(problem)
    possible = where(cases, problem.given)
    value = number(Fraction(ways(where(possible, problem.wanted)), ways(possible)))
    steps = (
        _outcomes(problem),
        _cases(problem, possible),
        *_counting(problem, possible),
        _check(problem, cases),
    )
    ending = Section("Answer", "", (equation(problem.probability, with_decimal(value)),))
    return Solution("dice", problem.question, written(value), Working(steps, ending), value)


def counted(problem: Dice) -> list[Case]:
    cases = tally(problem.sides, measures_of(problem))
    if len(cases) * _length(problem) > MOST_TESTS:
        raise InputError(TOO_MUCH)
    if problem.given and not where(cases, problem.given):
        raise InputError(f"'{described(problem.given)}' never happens, so nothing can be given it.")
    return cases


def measures_of(problem: Dice) -> tuple[Statistic, ...]:
    return measures(*filter(None, (problem.wanted, problem.given)))


def is_listable(problem: Dice) -> bool:
    return prod(problem.sides) * (len(problem.sides) + _length(problem)) <= MOST_TESTS // 4


def _length(problem: Dice) -> int:
    return sum(1 for event in (problem.wanted, problem.given) if event for _ in pieces(event))


def _outcomes(problem: Dice) -> Step:
    groups = [(number(sides), len(list(same))) for sides, same in groupby(problem.sides)]
    powers: list[Piece] = [Power(sides, number(n)) if n > 1 else sides for sides, n in groups]
    order = " Order counts: 1 then 2 is not 2 then 1." if len(problem.sides) > 1 else ""
    return step(
        "problem",
        "The problem",
        f"Roll {problem.roll}. Every outcome is equally likely.{order}",
        formula("{}", problem.probability),
        equation("outcomes", joined(" × ", powers), prod(problem.sides)),
    )


def _cases(problem: Dice, possible: list[Case]) -> Step:
    summary = f"The event is marked: {described(problem.wanted)}."
    if problem.given:
        left = count(ways(possible), "outcome")
        summary = f"The condition, {described(problem.given)}, leaves {left}. {summary}"
    if tables.has_grid(problem):
        return step("grid", "The outcome grid", summary, tables.grid(problem))
    blocks: list[Block] = [tables.counts(problem, possible)]
    sides = problem.sides[0]
    if (
        measures_of(problem) == (SUM,)
        and set(problem.sides) == {sides}
        and min(sides, len(problem.sides)) > 2
    ):
        summary = f"Add one die at a time. W(n, s) counts the ways for n dice to total s. {summary}"
        rule = f"W(n, s) = W(n − 1, s − 1) + … + W(n − 1, s − {sides})"
        blocks.insert(0, formula(rule))
    elif len(problem.sides) > 1:
        summary = f"Group the outcomes by what the event asks about. {summary}"
    return step("cases", "The cases", summary, *blocks)


def _counting(problem: Dice, possible: list[Case]) -> Iterator[Step]:
    inside, outside = where(possible, problem.wanted), where(possible, Not(problem.wanted))
    effort = ways if tables.has_grid(problem) else len
    total, summary = ways(possible), "Divide by the number of outcomes that can happen."
    if 0 < effort(outside) < effort(inside):
        reason = "There is less to count where the event fails."
        yield step("complement", "Count the complement", reason, _sum("ways to fail", outside))
        against = _over(ways(outside), total)
        sides: list[Piece] = [
            line("1 − {}", chance(opposite(problem.wanted), problem.given)),
            line("1 − {}", against),
        ]
        summary = "Take the probability of the complement from 1."
    else:
        yield step("count", "Count the event", "Add up the marked outcomes.", _sum("ways", inside))
        sides = []
    result = equation(
        problem.probability, *sides, _over(ways(inside), total), Fraction(ways(inside), total)
    )
    yield step("probability", "The probability", summary, result)


def _over(top: int, bottom: int) -> Expr:
    return Quotient(number(top), number(bottom))


def _sum(name: str, cases: list[Case]) -> Block:
    terms: list[Piece] = [case.ways for case in cases]
    if len(terms) > MOST_TERMS:
        terms[3:-1] = ["…"]
    if len(cases) < ways(cases) < 10**tables.LONGEST_COUNT:
        return equation(name, joined(" + ", terms), ways(cases))
    return equation(name, ways(cases))


def _check(problem: Dice, cases: list[Case]) -> Step:
    """Counting and listing share no arithmetic, so a fault in either would show here."""
    total = prod(problem.sides)
    summary, agrees = "The cases add up to the number of outcomes.", ways(cases) == total
    if is_listable(problem):
        rolls = listed(product(*(range(1, n + 1) for n in problem.sides)), measures_of(problem))
        results = {probability(way, problem.wanted, problem.given) for way in (cases, rolls)}
        summary = f"Going through the {count(total, 'outcome')} one by one gives the same."
        agrees = agrees and len(results) == 1
    if not agrees:
        raise ArithmeticError(f"Two counts of {problem} disagree.")
    return step("check", "Check", summary)
