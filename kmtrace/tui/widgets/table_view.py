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
from kmtrace.render.terminal import column_texts
from kmtrace.tui.symbols import cell_with_symbol
from kmtrace.tui.widgets.columns import GAP, fit_columns
from kmtrace.tui.widgets.lines import TextView

HEADER = -1  # as a row number
MOST_MEASURED = 20  # rows and columns


class TableView(TextView):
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
        row: int
        cell: Cell

    class Moved(Message):
        """The user moved the cursor."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.row, self.column, self._left = 0, 0, 1
        self._is_steered = False  # once the user moves the cursor, it stays where it is put
        self.show(Table("", (Cell(""),), []))

    def show(self, table: Table, row: int | None = None) -> None:
        self.table = table
        self._cells = lru_cache(256)(lambda r: table.header if r == HEADER else table.rows[r])
        self._cell = lru_cache(4096)(lambda r, c: cell_with_symbol(self._cells(r)[c]))
        self._column = lru_cache(256)(self._column_of)
        self.whole_width = cache(self._measured)
        self._fitted: tuple[object, dict[int, int]] = (None, {})
        self.virtual_size = Size(0, len(table.rows) + 1)
        if table.rows:
            start = (self.row, self.column) if self._is_steered else self._first_of_note()
            self._put_cursor(start[0] if row is None else row, start[1])
        self.refresh()

    def working(self) -> Sequence[Block]:
        """The arithmetic behind the cell under the cursor."""
        cell = self._cells(self.row)[self.column] if self.table.rows else Cell("")
        return cell.working() if cell.working else ()

    def _first_of_note(self) -> tuple[int, int]:
        """The first cell, near the top left, that was chosen; or else that has arithmetic."""
        rows, columns = range(min(len(self.table.rows), 12)), range(min(len(self.table.header), 12))
        places = [(r, c) for r in rows for c in columns if self._cells(r)[c].working]
        chosen = (p for p in places if Highlight.CHOSEN in self._cells(p[0])[p[1]].mark)
        return next(chosen, places[0] if places else (0, 0))

    def _column_of(self, rows: range, column: int, is_brief: bool) -> list[Text]:
        """Its heading, and then these rows. In brief, √13 ≈ 3.6056 is just ≈ 3.6056."""
        cells = [self._cell(row, column) for row in (HEADER, *rows)]
        if is_brief:
            cells = [
                replace(c, text=re.sub(".* (?=≈)", "", c.text)) if c.term else c for c in cells
            ]
        texts = column_texts(*cells)
        texts[0].stylize("bold")
        return texts

    @property
    def _page(self) -> int:
        return max(1, self.scrollable_content_region.height - 1)

    def _measured(self, is_brief: bool) -> int:
        """What all the columns would take, going by the first rows."""
        if len(self.table.header) > MOST_MEASURED:
            return 1000
        rows = range(min(len(self.table.rows), MOST_MEASURED))
        columns = (self._column(rows, column, is_brief) for column in range(len(self.table.header)))
        return sum(GAP + max(text.cell_len for text in texts) for texts in columns) - GAP

    @property
    def _is_brief(self) -> bool:
        """If that is the only way to show all the columns."""
        room = self.scrollable_content_region.width
        return self.whole_width(False) > room >= self.whole_width(True)

    @property
    def _rows_in_view(self) -> range:
        top = self.scroll_offset.y
        return range(top, min(top + self._page, len(self.table.rows)))

    def _width(self, column: int) -> int:
        """Of its widest cell in view."""
        return max(
            text.cell_len for text in self._column(self._rows_in_view, column, self._is_brief)
        )

    def _widths(self) -> dict[int, int]:
        """Of the columns in view: the first, which names the rows, and as many more as fit."""
        room = self.scrollable_content_region.width
        view = self.scroll_offset.y, self._page, room, self._left, self.column
        if self._fitted[0] != view:
            widths = Lazy(len(self.table.header), cache(self._width))
            self._fitted = view, fit_columns(widths, room, self.column, self._left)
        return self._fitted[1]

    def line_at(self, y: int) -> Text:
        row = HEADER if y == 0 else y - 1 + self.scroll_offset.y
        return self._line(row) if row == HEADER or row in self._rows_in_view else Text()

    def _line(self, row: int) -> Text:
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
        """The gap, with an arrow if columns are out of view on that side."""
        if column + 1 in self._widths() or column + 1 == len(self.table.header):
            return " " * GAP
        return "› " if column else " ‹"

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.refresh()

    def _put_cursor(self, row: int, column: int) -> None:
        self.row = clamp(row, 0, len(self.table.rows) - 1)
        self.column = clamp(column, 0, len(self.table.header) - 1)
        if self.size.area:
            top = clamp(self.scroll_offset.y, self.row - self._page + 1, self.row)
            self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()

    def on_resize(self) -> None:
        if self.table.rows:
            self._put_cursor(self.row, self.column)

    def action_move(self, down: int, right: int) -> None:
        self._is_steered, self._left = True, min(self._widths().keys() - {0}, default=1)
        self._put_cursor(self.row + down, self.column + right)
        self.post_message(self.Moved())

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self._page, 0)

    def action_choose(self) -> None:
        self.post_message(self.Chosen(self.row, self._cells(self.row)[self.column]))

    def on_click(self, event: events.Click) -> None:
        """A click moves the cursor, and a click on the cursor is Enter."""
        if (spot := event.get_content_offset(self)) is None:
            return
        edge, widths = 0, self._widths()
        column = next(
            (c for c, w in widths.items() if spot.x < (edge := edge + w + GAP)), max(widths) + 1
        )
        row = spot.y - 1 + self.scroll_offset.y if spot.y else self.row
        if (row, column) == (self.row, self.column):
            self.action_choose()
        else:
            self.action_move(row - self.row, column - self.column)
