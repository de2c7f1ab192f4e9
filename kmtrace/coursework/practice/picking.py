"""The forms in which some points are ticked, or one choice is picked out of many."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from kmtrace.coursework.practice.forms import Choice, Place
from kmtrace.coursework.practice.pointing import NONE, Pointing, Speller
from kmtrace.explain.document import Cell, Highlight, Row, Table, cells
from kmtrace.framework.questions.controls import Repair
from kmtrace.framework.questions.names import braced
from kmtrace.framework.questions.question import Question
from kmtrace.framework.questions.worksheets import Worksheet


class Ticking(Pointing):
    """A box beside each point, for an answer that is any set of them."""

    brackets = "[]"

    def __init__(self, question: Question, sheet: Worksheet, names: Sequence[str]) -> None:
        self.none = "" if sheet.ticked else "none"
        super().__init__(question, sheet, names)

    @property
    def instructions(self) -> str:
        return "Tick points with ↑ ↓ and Space, or click them. Then press Enter."

    @property
    def focus(self) -> Choice | None:
        """The cursor's point or, if that is not in question, the first that is."""
        rows = [row for row in range(len(self.names)) if row not in self.sheet.ticked]
        return (self.cursor[0] if self.cursor[0] in rows else rows[0], 0) if rows else None

    def headings(self) -> Row:
        return cells(f"{self.question.line.topic.removesuffix('s')}?")

    def choose(self, choice: Choice) -> None:
        if choice[0] not in self.sheet.ticked:
            before = self.chosen
            self.chosen = {NONE} if choice == NONE else (before - {NONE}) ^ {choice}
            self.faults -= before ^ self.chosen

    def spelt(self, chosen: Collection[Choice], name: Speller) -> str:
        rows = sorted(self.marked_points(chosen))
        return braced([rows], name) if rows else "none"

    def choices_in(self, answer: str) -> set[Choice]:
        return {(row, 0) for row in self.question.read(answer).value} or {NONE}

    def faults_in(self, answer: str) -> set[Choice]:
        given, right = self.choices_in(answer), self.choices_in(self.question.answer)
        return {(row, 0) for row in self._faults_by_row(given, right)}


class Picking(Pointing):
    """A button beside each point, of which one is to be picked."""

    @property
    def instructions(self) -> str:
        arrows = "↑ ↓" if len(self.headings()) == 1 else "the arrows"
        return f"Pick with {arrows} and Space, or click. Then press Enter."

    def headings(self) -> Row:
        return cells("pick")

    def choose(self, choice: Choice) -> None:
        self.chosen = {choice}

    def spelt(self, chosen: Collection[Choice], name: Speller) -> str:
        (choice,) = chosen
        return "none" if choice == NONE else self.spelt_one(*choice, name)

    def spelt_one(self, row: int, option: int, name: Speller) -> str:
        return name(row)

    def choices_in(self, answer: str) -> set[Choice]:
        meant = self.question.read(answer).text
        return {x for x in self.offered() if self.question.read(self._text([x])).text == meant}

    def faults_in(self, answer: str) -> set[Choice]:
        return self._given(answer)


class Swapping(Picking):
    """A button for each point in place of each medoid."""

    none = "no swap"

    def headings(self) -> Row:
        return cells(*(f"for {self.names[row]}" for row in self.sheet.medoids))

    def spelt_one(self, row: int, option: int, name: Speller) -> str:
        return f"{name(row)} for {name(self.sheet.medoids[option])}"


class Repairing(Picking):
    """A button for each centroid that might move onto each point."""

    none = "none"

    @property
    def _ids(self) -> Sequence[str]:
        control = self.question.line.control
        assert isinstance(control, Repair)
        return control.ids

    def headings(self) -> Row:
        return [Cell(id, cluster=j) for j, id in enumerate(self._ids)]

    def spelt_one(self, row: int, option: int, name: Speller) -> str:
        return f"{self._ids[option]} to {name(row)}"


class Deciding(Picking):
    """A yes and a no."""

    def __init__(self, question: Question, sheet: Worksheet, names: Sequence[str]) -> None:
        table = Table("", cells("answer"), [cells("yes"), cells("no")])
        super().__init__(question, replace(sheet, table=table), names)

    @property
    def instructions(self) -> str:
        return "Type y or n, or click your answer. Then press Enter."

    def marked_points(self, choices: Iterable[Choice]) -> set[int]:
        return set()

    def touch_point(self, row: int) -> None:
        """Ignore the click, since the rows here are not points."""

    def spelt_one(self, row: int, option: int, name: Speller) -> str:
        return self.base.rows[row][0].text


class Merging(Picking):
    """A table of distances, in which the cell of two clusters is picked to merge them."""

    _touched: int | None = None  # a cluster that was clicked in the picture, and awaits another

    @property
    def instructions(self) -> str:
        return "Pick their cell with the arrows and Space, or click it. Then press Enter."

    def headings(self) -> Row:
        return ()

    def offered(self) -> list[Choice]:
        return list(combinations(range(len(self.sheet.clusters)), 2))

    @property
    def _first_column(self) -> int:
        return 1

    def choice_at(self, place: Place) -> Choice | None:
        one, other = sorted([place[0], place[1] - 1])
        return (one, other) if 0 <= one < other else None

    def click(self, place: Place) -> None:
        super().click(place)
        self.cursor, self._touched = place, None  # it stays on its own side of the diagonal

    def touch_point(self, row: int) -> None:
        """Take the point's cluster as one side of the merge, and the next click as the other."""
        cluster = next(i for i, rows in enumerate(self.sheet.clusters) if row in rows)
        if self._touched in (None, cluster):
            self.chosen, self._touched = set(), cluster
            self.cursor = cluster, self.cursor[1]
        else:
            self.click((self._touched, cluster + 1))

    def marked_points(self, choices: Iterable[Choice]) -> set[int]:
        return {row for pair in choices for side in pair for row in self.sheet.clusters[side]}

    def picked_points(self) -> set[int]:
        is_half = self._touched is not None
        return set(self.sheet.clusters[self.cursor[0]]) if is_half else super().picked_points()

    def points_at_cursor(self) -> set[int]:
        choice = self.choice_at(self.cursor) if self._touched is None else None
        return self.marked_points([choice] if choice else [])

    def table(self) -> Table:
        def shown(place: Place, cell: Cell) -> Cell:
            choice = self.choice_at(place)
            if choice in self.faults:
                return replace(cell, text=f"{cell.text} ✗", mark=Highlight.WRONG)
            return replace(cell, mark=Highlight.CHOSEN) if choice in self.chosen else cell

        rows = [
            [shown((r, c), cell) for c, cell in enumerate(row)]
            for r, row in enumerate(self.base.rows)
        ]
        return replace(self.base, rows=rows)

    def spelt_one(self, row: int, option: int, name: Speller) -> str:
        return braced([self.sheet.clusters[row], self.sheet.clusters[option]], name)
