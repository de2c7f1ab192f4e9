"""The tables of a dice problem: the grid of two dice, and the counts for more."""

from fractions import Fraction
from itertools import groupby

from kmtrace.explain.document import Cell, Highlight, Row, Table, cells
from kmtrace.explain.numbers import decimal
from kmtrace.math.dice.counting import Case, tally
from kmtrace.math.dice.events import (
    SUM,
    Comparison,
    Property,
    Quantity,
    Statistic,
    described,
    holds,
    measures,
    pieces,
    value_of,
)
from kmtrace.math.dice.problem import Dice

LARGEST_GRID = 20  # sides
MOST_ROWS = 40
LONGEST_COUNT = 24  # digits


def has_grid(problem: Dice) -> bool:
    """Return whether the problem has two dice that are small enough to show as a grid."""
    return len(problem.sides) == 2 and max(problem.sides) <= LARGEST_GRID


def grid(problem: Dice) -> Table:
    """Return the table of every outcome of two dice, with those in the event highlighted."""
    events = [event for event in (problem.wanted, problem.given) if event]
    subject = _subject(problem)

    def cell(*roll: int) -> Cell:
        """Return the grid's cell for one roll, which is a dot if the condition excludes it."""
        values = {measure: measure.of(roll) for measure in measures(*events)}
        if problem.given and not holds(problem.given, values):
            return Cell("·")
        label = str(value_of(subject, values)) if subject else f"{roll[0]},{roll[1]}"
        return Cell(label, Highlight.CHOSEN if holds(problem.wanted, values) else Highlight.NONE)

    down, across = (range(1, sides + 1) for sides in problem.sides)
    rows = tuple((Cell(str(first)), *(cell(first, second) for second in across)) for first in down)
    shown = f"{described(subject).capitalize()} for" if subject else "The outcomes, for"
    caption = f"{shown} die 1 (down) and die 2 (across)"
    return Table(caption, cells("", *map(str, across)), rows)


def _subject(problem: Dice) -> Quantity | None:
    """Return the one quantity that the event tests, for the grid's cells to show.

    Return None if there are several, or if it tells no more than the dice themselves.
    """
    tests = [p for p in pieces(problem.wanted) if isinstance(p, Comparison | Property)]
    sides = [[t.left, t.right] if isinstance(t, Comparison) else [t.quantity] for t in tests]
    first, *others = {q for pair in sides for q in pair if not isinstance(q, int)}
    is_plain = isinstance(first, Statistic) and first.kind in ("die", "distinct")
    return None if others or is_plain else first


def counts(problem: Dice, cases: list[Case]) -> Table:
    """Return the table of how many outcomes each case has, with the event's cases highlighted.

    If there are many cases, it shows only those at the ends and where the event starts or stops.
    """
    marks = [holds(problem.wanted, case.values) for case in cases]
    formulas = _counts_by_last_die(problem, cases) or [case.how for case in cases]
    names = [measure.name for measure in cases[0].values]
    header = cells(*names, *(["counted as"] if any(formulas) else []), "ways")

    def row(index: int) -> Row:
        """Return the table's row for one case: its values, how it was counted, and its count."""
        case = cases[index]
        ways = Cell(_count_text(case.ways), Highlight.CHOSEN if marks[index] else Highlight.NONE)
        how = [formulas[index]] if any(formulas) else []
        return (*cells(*map(str, case.values.values()), *how), ways)

    if len(cases) <= MOST_ROWS:
        return Table("The ways to get each case", header, tuple(map(row, range(len(cases)))))
    edges = [i for i in range(1, len(cases)) if marks[i] != marks[i - 1]][:3]
    near = {i for edge in (0, *edges, len(cases)) for i in range(edge - 3, edge + 3)}
    rows: list[Row] = []
    for is_shown, run in groupby(range(len(cases)), near.__contains__):
        if is_shown:
            rows.extend(map(row, run))
        else:
            rows.append(cells(*["…"] * len(header)))
    return Table(f"Some of the {len(cases):,} cases", header, tuple(rows))


def _counts_by_last_die(problem: Dice, cases: list[Case]) -> list[str]:
    """Return the count of each sum written as an addition, with a term for each last face.

    The list is empty unless the event is about the sum alone, of three to five small dice.
    """
    *others, last = problem.sides
    if tuple(cases[0].values) != (SUM,) or not 2 <= len(others) <= 4 or max(problem.sides) > 8:
        return []
    before = {case.values[SUM]: case.ways for case in tally(tuple(others), (SUM,))}
    totals = ([case.values[SUM] - face for face in range(1, last + 1)] for case in cases)
    return [" + ".join(str(before[total]) for total in row if total in before) for row in totals]


def _count_text(number: int) -> str:
    """Return a count as text: in full, or rounded if it would not fit in a table."""
    return str(number) if number < 10**LONGEST_COUNT else f"≈ {decimal(Fraction(number), 6)}"
