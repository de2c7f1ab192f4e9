"""The base of the forms that are answered by pointing, in the table or in the picture.

`Pointing` keeps a set of choices, and adds a column to the worksheet's table for each option. Its
subclasses, in picking.py and sorting.py, differ in how many choices may be made, and in how those
are spelt.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from kmtrace.coursework.practice.forms import Choice, Form, Place
from kmtrace.explain.document import Cell, Highlight, Row, Table, cells
from kmtrace.explain.formulas import UserText
from kmtrace.framework.questions.question import Question
from kmtrace.framework.questions.quoting import in_quotes
from kmtrace.framework.questions.worksheets import Worksheet
from kmtrace.render.palette import symbol
from kmtrace.words import quote_if_comma

NONE: Choice = -1, 0  # the last row of a table whose answer may be "none"

Speller = Callable[[int], str]  # from a point's row to its name


class Pointing(Form, ABC):
    """A table with a cell for each choice that can be made."""

    brackets, tick = "()", "✓"
    none = ""  # the text of the row for the answer "none", if it is one

    def __init__(self, question: Question, sheet: Worksheet, names: Sequence[str]) -> None:
        super().__init__(question, sheet, names)
        assert sheet.table is not None
        self.base = sheet.table
        self.chosen: set[Choice] = {(row, 0) for row in sheet.ticked}
        self.cursor = self._place_of(self.offered()[0])

    @abstractmethod
    def headings(self) -> Row:
        """Return the heading of each option's column."""

    @abstractmethod
    def spelt(self, chosen: Collection[Choice], name: Speller) -> str:
        """Return these choices as an answer on a sheet."""

    @abstractmethod
    def choices_in(self, answer: str) -> set[Choice]:
        """Return the choices that a readable answer makes, or none if the table lacks them."""

    @abstractmethod
    def choose(self, choice: Choice) -> None:
        """Make a choice, and drop any that it replaces."""

    def is_offered(self, choice: Choice) -> bool:
        return choice[0] not in self.sheet.medoids

    def offered(self) -> list[Choice]:
        """Return every choice that can be made, row by row."""
        rows, options = range(len(self.base.rows)), range(len(self.headings()))
        every = [(row, j) for row in rows for j in options if self.is_offered((row, j))]
        return [*every, NONE] if self.none else every

    def colour(self, row: int) -> int | None:
        """Return the cluster that the student has put a point in, if any."""
        return None

    def marked_points(self, choices: Iterable[Choice]) -> set[int]:
        """Return the points that these choices are about, for the picture to mark."""
        return {row for row, _ in choices if row >= 0}

    def picked_points(self) -> set[int]:
        return self.marked_points(self.chosen)

    def points_at_cursor(self) -> set[int]:
        """Return the points that the cursor's row, or its cell, is about."""
        return self.marked_points(x for x in self.offered() if x[0] == self.cursor[0])

    # The table.

    @property
    def _first_column(self) -> int:
        return len(self.base.header)

    def _place_of(self, choice: Choice) -> Place:
        row, option = choice
        return len(self.base.rows) if row < 0 else row, self._first_column + option

    def choice_at(self, place: Place) -> Choice | None:
        """Return the choice that a cell makes. If a row has just one, all its cells make it."""
        row = NONE[0] if place[0] == len(self.base.rows) else place[0]
        in_row = [choice for choice in self.offered() if choice[0] == row]
        exact = (choice for choice in in_row if self._place_of(choice) == place)
        return in_row[0] if len(in_row) == 1 else next(exact, None)

    def _cell(self, choice: Choice) -> Cell:
        """Return a choice's cell: a button, any number that a hint has added, and any fault."""
        if choice != NONE and not self.is_offered(choice):
            return Cell("")
        is_chosen, is_wrong = choice in self.chosen, choice in self.faults
        cluster = self.colour(choice[0]) if is_chosen else None
        sign = self.tick if cluster is None else symbol(cluster)
        text = (sign if is_chosen else " ").join(self.brackets)
        if self.shows_measures and self.sheet.measure and choice != NONE:
            text += f" {self.sheet.measure(*choice)}"
        mark = Highlight.WRONG if is_wrong else Highlight.NONE
        return Cell.of(UserText(text + ("✗" if is_wrong else "")), mark, cluster)

    def table(self) -> Table:
        headings = self.headings()
        rows: list[Row] = []
        for row, (name, *facts) in enumerate(self.base.rows):
            if (cluster := self.colour(row)) is not None:
                name = Cell.of(UserText(name.text), cluster=cluster)
            rows.append((name, *facts, *(self._cell((row, j)) for j in range(len(headings)))))
        if self.none:
            before, after = [""] * (self._first_column - 1), [""] * (len(headings) - 1)
            rows.append((*cells(self.none, *before), self._cell(NONE), *cells(*after)))
        return replace(self.base, header=(*self.base.header, *headings), rows=rows)

    # Keys and clicks.

    @property
    def is_typing(self) -> bool:
        return bool(self.typed.text)

    def write(self, text: str) -> None:
        """Choose the cursor's cell on Space. Other text is part of a typed answer."""
        if self.is_typing and not (self.typed.is_selected and text == " "):
            super().write(text)
        elif text == " ":
            self.click(self.cursor)
        elif text not in ",;":
            super().write(text)

    def move(self, down: int, right: int) -> None:
        if self.is_typing and right:
            super().move(down, right)
            return
        self.typed.set(self.typed.text)  # so that the next key may be for the table
        table = self.table()
        row = min(max(0, self.cursor[0] + down), len(table.rows) - 1)
        self.cursor = row, min(max(1, self.cursor[1] + right), len(table.header) - 1)

    def advance(self, steps: int) -> None:
        self.cursor = (self.cursor[0] + steps) % len(self.table().rows), self.cursor[1]

    def click(self, place: Place) -> None:
        choice = self.choice_at(place)
        self.cursor = place if choice is None else self._place_of(choice)
        if choice is not None:
            self.typed.set("")
            self.choose(choice)

    def touch_point(self, row: int) -> None:
        """Make the point's first choice, or the one after that which it has."""
        if options := [choice for choice in self.offered() if choice[0] == row]:
            now = next((i for i, choice in enumerate(options) if choice in self.chosen), -1)
            self.click(self._place_of(options[(now + 1) % len(options)]))

    def touch_centre(self, cluster: int) -> None:
        """Give the cursor's point this cluster's option."""
        if len(self.headings()) > 1 and (self.cursor[0], cluster) in self.offered():
            self.click(self._place_of((self.cursor[0], cluster)))

    # The answer.

    def shown(self) -> str:
        if self.is_typing or not self.chosen:
            return self.typed.text
        return self.spelt(self.chosen, lambda row: quote_if_comma(self.names[row]))

    def _text(self, chosen: Collection[Choice]) -> str:
        return self.spelt(chosen, lambda row: in_quotes(self.names[row]))

    def answer(self) -> str:
        return self.typed.text or self._text(self.chosen)

    def go_to_gap(self) -> str | None:
        return None if self.is_typing or self.chosen else f"Choose first. {self.instructions}"

    def _given(self, answer: str) -> set[Choice]:
        """Return an answer's choices: those in the table, if that is where it was made."""
        is_pointed = self.chosen and answer == self._text(self.chosen)
        return set(self.chosen) if is_pointed else self.choices_in(answer)

    def _faults_by_row(self, given: set[Choice], right: set[Choice]) -> set[int]:
        """Return the rows whose choice would spoil an answer that is otherwise right."""
        rows = self.marked_points(given ^ right)

        def spoils(row: int) -> bool:
            mixed = {x for x in right if x[0] != row} | {x for x in given if x[0] == row}
            return self._is_wrong(self._text(mixed))

        return set(filter(spoils, rows)) or rows

    def load(self, answer: str, faults: set[Choice]) -> None:
        self.chosen = self._given(answer)
        self.typed.set("" if self.chosen else answer)
        self.faults = faults
        if shown := faults or self.chosen:
            self.cursor = self._place_of(min(shown))
