"""What each panel of a replay shows at one step. Text and pictures are made on demand."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from rich.text import Text

from kmtrace.explain.document import Block, Groups, Section, Table
from kmtrace.explain.pictures import Dendrogram, Picture, Plot, Series, Stroke
from kmtrace.explain.story import PointLocation, Story
from kmtrace.render.terminal import block_lines, blocks_lines, document_lines
from kmtrace.render.text_plot import plot_lines
from kmtrace.render.text_tree import tree_lines
from kmtrace.tui.symbols import section_with_symbols, with_symbols
from kmtrace.tui.widgets.layout import PICTURES
from kmtrace.tui.widgets.lines import Draw
from kmtrace.words import printable, quote_if_comma

LISTED_NAMES = 1200  # in all the lists together; the rest are counted
PLOT_LINES = {"picture": 24, "objective": 9}
NOTHING = Text("There is nothing here at this step.", "dim")


class Contents:
    """The content of every panel of a replay at one step.

    The panels are named table, members, working (the arithmetic), picture and objective.
    """

    def __init__(
        self, story: Story, index: int, section: Section, followed: tuple[str, PointLocation] | None
    ) -> None:
        """Collect step `index` of a story, whose text is `section`.

        `followed` is the name and location of a point to highlight.
        """
        self._story, self._index, self._followed = story, index, followed
        self.table = story.table(index)
        self._blocks = [block for block in section.blocks if not self._has_own_panel(block)]
        self._ending = [story.outcome()] if index == len(story) - 1 and not story.runs else []
        self._arithmetic: Sequence[Block] = ()
        self._text, self._picture = cache(self._text_of), cache(self._picture_of)
        self.order = self._order(section)

    def _has_own_panel(self, block: Block) -> bool:
        """Return whether a block is shown in the table or members panel, not in the working."""
        is_the_table = isinstance(block, Table) and self.table and block.title == self.table.title
        return bool(is_the_table or (self.table and isinstance(block, Groups)))

    def _order(self, section: Section) -> list[str]:
        """Return the names of the panels, with those that this step is about first."""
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
        """Whether the step has its own working. If not, that panel explains the cursor's cell."""
        return bool(self._blocks or self._ending)

    def follow_cursor(self, arithmetic: Sequence[Block]) -> None:
        """Set the arithmetic of the cursor's cell, for a step with no working of its own."""
        self._arithmetic = arithmetic
        self._text = cache(self._text_of)

    def has(self, name: str) -> bool:
        """Return whether the named panel has anything to show at this step."""
        if name == "members":
            return bool(self._groups and any(group.members for group in self._groups.groups))
        return name != "working" or self.has_working or bool(self._arithmetic)

    def title(self, name: str) -> str:
        """Return the title of the named panel's picture, or "" if it has no picture."""
        picture = self._picture(name) if name in PICTURES else None
        return picture.title if picture else ""

    def height(self, name: str, width: int) -> int:
        """Return how many lines the named panel would like at this width."""
        if name not in PICTURES:
            return len(self._text(name, width))
        picture = self._picture(name)
        return 2 * len(picture.leaves) - 1 if isinstance(picture, Dendrogram) else PLOT_LINES[name]

    def drawing(self, name: str) -> Draw:
        """Return the function that draws the named panel's lines, given a width and a height."""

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
        """Return the lines of the working or members panel, or a note that it is empty."""
        width = max(10, width)
        lines = self._working(width) if name == "working" else self._members(width)
        return lines or [NOTHING]

    def _working(self, width: int) -> list[Text]:
        """Return the lines of the step's arithmetic, followed at the last step by the outcome."""
        blocks = self._blocks if self.has_working else self._arithmetic
        lines = list(blocks_lines(map(with_symbols, blocks), width))[1:]
        ending = list(document_lines(map(section_with_symbols, self._ending), width))
        return [*lines, Text(), *ending] if lines and ending else lines + ending

    def _members(self, width: int) -> list[Text]:
        """Return the lines that list each cluster's members, with the followed point marked."""
        if not (self._groups and self._groups.groups):
            return []
        name = quote_if_comma(self._followed[0]) if self._followed else None
        most = max(8, LISTED_NAMES // len(self._groups.groups))
        lines = list(block_lines(with_symbols(self._groups.shortened(most, name)), width))
        if name:
            pattern = rf"(?<= ){re.escape(printable(name))}(?=[,)]|  |$)"
            for line in lines:
                line.highlight_regex(pattern, "bold reverse")
        return lines

    def _picture_of(self, name: str) -> Picture | None:
        """Return the picture for the picture or objective panel, with cluster symbols added."""
        picture_at = self._story.picture if name == "picture" else self._story.objective
        picture = picture_at(self._index)
        if name == "picture" and isinstance(picture, Plot) and self._followed:
            picture = _with_marker(picture, *self._followed)
        drawn = with_symbols(picture) if picture else None
        assert isinstance(drawn, Picture | None)
        return drawn


def _with_marker(plot: Plot, name: str, where: PointLocation) -> Plot:
    """Return a copy of a plot with a labelled marker on the followed point."""
    if where.spot is None:
        return plot
    x, y = np.array(where.spot)[:, None]
    marker = Series(Stroke.CENTRE, x, y, label=f"◎{printable(name)}")
    return replace(plot, series=(*plot.series, marker))
