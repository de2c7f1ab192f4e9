"""A table of any size, with a cursor. Only the cells in view are ever worked out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size, clamp
from textual.message import Message

from kmtrace.explain.document import Block, Cell, Highlight, Lazy, Table
from kmtrace.framework.questions.worksheets import behind
from kmtrace.render.terminal import column_texts
from kmtrace.tui.symbols import cell_with_symbol
from kmtrace.tui.widgets.columns import GAP, fit_columns
from kmtrace.tui.widgets.lines import TextView

HEADER = -1  # as a row number
MOST_MEASURED = 20  # rows and columns that are looked at to estimate a table's width


class TableView(TextView):
    """A scrolling table with a cell cursor, whose header and first column stay in view."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "arithmetic", tooltip="Show the arithmetic behind the cell"),
        Binding("up,k", "move(-1, 0)", show=False),
        Binding("down,j", "move(1, 0)", show=False),
        Binding("shift+left,h", "move(0, -1)", show=False),
        Binding("shift+right,l", "move(0, 1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
    ]

    @dataclass
    class Chosen(Message):
        """The message that the user pressed Enter on a cell, or clicked the cursor's cell."""

        row: int
        cell: Cell

    class Moved(Message):
        """The message that the user moved the cursor."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.row, self.column = 0, 0  # of the cursor
        self._left = 1  # the first column in view after column 0
        self._user_has_moved = False  # once the user moves the cursor, it stays where it is put
        self.show(Table("", (Cell(""),), []))

    def show(self, table: Table, row: int | None = None) -> None:
        """Display a new table, with the cursor on `row` if that is given."""
        self.table = table
        self._cells = lru_cache(256)(lambda r: table.header if r == HEADER else table.rows[r])
        self._cell = lru_cache(4096)(lambda r, c: cell_with_symbol(self._cells(r)[c]))
        self._column = lru_cache(256)(self._column_of)
        self.whole_width = cache(self._measure_width)
        self._fitted: tuple[object, dict[int, int]] = (None, {})
        self.virtual_size = Size(0, len(table.rows) + 1)
        if table.rows:
            start = (self.row, self.column) if self._user_has_moved else self._starting_cell()
            self._put_cursor(start[0] if row is None else row, start[1])
        self.refresh()

    def working(self) -> Sequence[Block]:
        """Return the arithmetic behind the cell under the cursor, as blocks of a document."""
        return behind(self._cells(self.row)[self.column]) if self.table.rows else ()

    def _starting_cell(self) -> tuple[int, int]:
        """Return the row and column at which the cursor starts.

        Among the cells near the top left that have arithmetic, it is the first that the step chose,
        or else simply the first.
        """
        rows, columns = range(min(len(self.table.rows), 12)), range(min(len(self.table.header), 12))
        places = [(r, c) for r in rows for c in columns if self._cells(r)[c].working]
        chosen = (p for p in places if Highlight.CHOSEN in self._cells(p[0])[p[1]].mark)
        return next(chosen, places[0] if places else (0, 0))

    def _column_of(self, rows: range, column: int, is_brief: bool) -> list[Text]:
        """Return one column as aligned texts: its heading, and then its cells in these rows.

        With `is_brief`, √13 ≈ 3.6056 is cut to ≈ 3.6056.
        """
        cells = [self._cell(row, column) for row in (HEADER, *rows)]
        if is_brief:
            cells = [
                replace(c, text=re.sub(".* (?=≈)", "", c.text)) if c.term else c for c in cells
            ]
        texts = column_texts(*cells)
        texts[0].stylize("bold")
        return texts

    @property
    def _page_rows(self) -> int:
        """The number of rows that fit in view under the header."""
        return max(1, self.scrollable_content_region.height - 1)

    def _measure_width(self, is_brief: bool) -> int:
        """Return the width that all the columns together need, estimated from the first rows."""
        if len(self.table.header) > MOST_MEASURED:
            return 1000
        rows = range(min(len(self.table.rows), MOST_MEASURED))
        columns = (self._column(rows, column, is_brief) for column in range(len(self.table.header)))
        return sum(GAP + max(text.cell_len for text in texts) for texts in columns) - GAP

    @property
    def _is_brief(self) -> bool:
        """Whether cells must drop their exact forms, as the only way to fit all the columns."""
        room = self.scrollable_content_region.width
        return self.whole_width(False) > room >= self.whole_width(True)

    @property
    def _rows_in_view(self) -> range:
        top = self.scroll_offset.y
        return range(top, min(top + self._page_rows, len(self.table.rows)))

    def _width(self, column: int) -> int:
        """Return the width of a column's widest cell among the rows in view."""
        return max(
            text.cell_len for text in self._column(self._rows_in_view, column, self._is_brief)
        )

    def _widths(self) -> dict[int, int]:
        """Return the width of each column in view, by index: the first, and as many more as fit."""
        room = self.scrollable_content_region.width
        view = self.scroll_offset.y, self._page_rows, room, self._left, self.column
        if self._fitted[0] != view:
            widths = Lazy(len(self.table.header), cache(self._width))
            self._fitted = view, fit_columns(widths, room, self.column, self._left)
        return self._fitted[1]

    def line_at(self, y: int) -> Text:
        """Return the visible line at `y`. The header is always line 0, however far it scrolls."""
        row = HEADER if y == 0 else y - 1 + self.scroll_offset.y
        return self._line(row) if row == HEADER or row in self._rows_in_view else Text()

    def _line(self, row: int) -> Text:
        """Return one row, or the header, as a line of text with the cursor's cell highlighted."""
        line, widths, rows, is_brief = Text(), self._widths(), self._rows_in_view, self._is_brief
        place = 0 if row == HEADER else row - rows.start + 1
        for column, width in widths.items():
            text = self._column(rows, column, is_brief)[place].copy()
            text.truncate(width, overflow="ellipsis", pad=True)
            if (row, column) == (self.row, self.column):
                text.stylize("reverse")
            line += text + (self._after_heading(column) if row == HEADER else " " * GAP)
        return line

    def _after_heading(self, column: int) -> str:
        """Return the gap after a heading, with an arrow if the next columns are out of view."""
        if column + 1 in self._widths() or column + 1 == len(self.table.header):
            return " " * GAP
        return "› " if column else " ‹"

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.refresh()

    def _put_cursor(self, row: int, column: int) -> None:
        """Move the cursor to the nearest cell that exists, and scroll its row into view."""
        self.row = clamp(row, 0, len(self.table.rows) - 1)
        self.column = clamp(column, 0, len(self.table.header) - 1)
        if self.size.area:
            top = clamp(self.scroll_offset.y, self.row - self._page_rows + 1, self.row)
            self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()

    def on_resize(self) -> None:
        if self.table.rows:
            self._put_cursor(self.row, self.column)

    def action_move(self, down: int, right: int) -> None:
        """Move the cursor by this many rows and columns, at the user's request."""
        self._user_has_moved = True
        self._left = min(self._widths().keys() - {0}, default=1)
        self._put_cursor(self.row + down, self.column + right)
        self.post_message(self.Moved())

    def action_page(self, pages: int) -> None:
        """Move the cursor down by this many screenfuls, or up if the number is negative."""
        self.action_move(pages * self._page_rows, 0)

    def action_choose(self) -> None:
        """Post a Chosen message for the cell under the cursor."""
        self.post_message(self.Chosen(self.row, self._cells(self.row)[self.column]))

    def _column_at(self, x: int) -> int:
        """Return the column shown at this offset or, past the last one, the next out of view."""
        widths = self._widths()
        right_edge = 0
        for column, width in widths.items():
            right_edge += width + GAP
            if x < right_edge:
                return column
        return max(widths) + 1

    def cell_at(self, event: events.Click) -> tuple[int, int] | None:
        """Return the row and column that were clicked. The header stands for the cursor's row."""
        if (spot := event.get_content_offset(self)) is None:
            return None
        return spot.y - 1 + self.scroll_offset.y if spot.y else self.row, self._column_at(spot.x)

    def on_click(self, event: events.Click) -> None:
        """Move the cursor to the clicked cell. A click on the cursor acts as Enter."""
        if (cell := self.cell_at(event)) == (self.row, self.column):
            self.action_choose()
        elif cell:
            self.action_move(cell[0] - self.row, cell[1] - self.column)
