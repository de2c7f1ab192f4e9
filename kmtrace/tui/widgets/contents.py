"""What each panel shows at one step. None of it is worked out until it is wanted."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from rich.text import Text

from kmtrace.explain.document import Block, Groups, Section, Table
from kmtrace.explain.pictures import Dendrogram, Picture, Plot, Series, Stroke
from kmtrace.explain.story import Story, Whereabouts
from kmtrace.render.terminal import block_lines, blocks_lines, document_lines
from kmtrace.render.text_plot import plot_lines
from kmtrace.render.text_tree import tree_lines
from kmtrace.tui.symbols import section_with_symbols, with_symbols
from kmtrace.tui.widgets.layout import PICTURES
from kmtrace.tui.widgets.lines import Draw
from kmtrace.words import printable, set_off

LISTED_NAMES = 1200  # in all the lists together; the rest are counted
PLOT_LINES = {"picture": 24, "objective": 9}
NOTHING = Text("There is nothing here at this step.", "dim")


class Contents:
    def __init__(
        self, story: Story, index: int, section: Section, followed: tuple[str, Whereabouts] | None
    ) -> None:
        self._story, self._index, self._followed = story, index, followed
        self.table = story.table(index)
        self._blocks = [block for block in section.blocks if not self._has_own_panel(block)]
        self._ending = [story.outcome()] if index == len(story) - 1 and not story.runs else []
        self._arithmetic: Sequence[Block] = ()
        self._text, self._picture = cache(self._text_of), cache(self._picture_of)
        self.order = self._order(section)

    def _has_own_panel(self, block: Block) -> bool:
        is_the_table = isinstance(block, Table) and self.table and block.title == self.table.title
        return bool(is_the_table or (self.table and isinstance(block, Groups)))

    def _order(self, section: Section) -> list[str]:
        """The panels, with those that this step is about first."""
        kinds = {type(block) for block in section.blocks if self._has_own_panel(block)}
        wanted = {
            "objective": self._story.runs,
            "table": self.table and (Table in kinds or not self.has_working),
            "working": self.has_working,
            "members": Groups in kinds,
        }
        first = [name for name, is_wanted in wanted.items() if is_wanted]
        return list(dict.fromkeys([*first, "working", "picture", "members", "table", "objective"]))

    @property
    def has_working(self) -> bool:
        """Of its own. If not, the panel has the arithmetic of the cell under the cursor."""
        return bool(self._blocks or self._ending)

    def follow_cursor(self, arithmetic: Sequence[Block]) -> None:
        self._arithmetic = arithmetic
        self._text = cache(self._text_of)

    def has(self, name: str) -> bool:
        if name == "members":
            return bool(self._groups and any(group.members for group in self._groups.groups))
        return name != "working" or self.has_working or bool(self._arithmetic)

    def title(self, name: str) -> str:
        picture = self._picture(name) if name in PICTURES else None
        return picture.title if picture else ""

    def height(self, name: str, width: int) -> int:
        """The lines that a panel would like."""
        if name not in PICTURES:
            return len(self._text(name, width))
        picture = self._picture(name)
        return 2 * len(picture.leaves) - 1 if isinstance(picture, Dendrogram) else PLOT_LINES[name]

    def drawing(self, name: str) -> Draw:
        def draw(width: int, height: int) -> Sequence[Text]:
            if name not in PICTURES:
                return self._text(name, width)
            picture = self._picture(name)
            if isinstance(picture, Dendrogram):
                return tree_lines(picture, width)
            return plot_lines(picture, width, height) if picture else [NOTHING]

        return draw

    @cached_property
    def _groups(self) -> Groups | None:
        return self._story.groups(self._index)

    def _text_of(self, name: str, width: int) -> list[Text]:
        width = max(10, width)
        return (self._working(width) if name == "working" else self._members(width)) or [NOTHING]

    def _working(self, width: int) -> list[Text]:
        blocks = self._blocks if self.has_working else self._arithmetic
        lines = list(blocks_lines(map(with_symbols, blocks), width))[1:]
        ending = list(document_lines(map(section_with_symbols, self._ending), width))
        return [*lines, Text(), *ending] if lines and ending else lines + ending

    def _members(self, width: int) -> list[Text]:
        if not (self._groups and self._groups.groups):
            return []
        name = set_off(self._followed[0]) if self._followed else None
        most = max(8, LISTED_NAMES // len(self._groups.groups))
        lines = list(block_lines(with_symbols(self._groups.shortened(most, name)), width))
        for line in lines if name else ():
            pattern = rf"(?<= ){re.escape(printable(name or ''))}(?=[,)]|  |$)"
            line.highlight_regex(pattern, "bold reverse")
        return lines

    def _picture_of(self, name: str) -> Picture | None:
        picture = (self._story.picture if name == "picture" else self._story.objective)(self._index)
        if name == "picture" and isinstance(picture, Plot) and self._followed:
            picture = _marking(picture, *self._followed)
        drawn = picture and with_symbols(picture)
        assert isinstance(drawn, Picture | None)
        return drawn


def _marking(plot: Plot, name: str, where: Whereabouts) -> Plot:
    if where.spot is None:
        return plot
    x, y = np.array(where.spot)[:, None]
    marker = Series(Stroke.CENTRE, x, y, label=f"◎{printable(name)}")
    return replace(plot, series=(*plot.series, marker))
