"""Where the panels of an open question go, so that all it needs is in sight.

The table is at the top left. Each text may go under it, beside it or across the foot, and the
picture has the rest of either side. Every such arrangement is tried, and the best is kept.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from textual.geometry import Region, Size

from kmtrace.render.text_plot import CELL_SHAPE
from kmtrace.tui.widgets.layout import PanelNeed, stacked

LEAST_WIDTH = 24  # of a panel of text
LEAST_PICTURE = Size(28, 10)
AMPLE_PICTURE = 70  # columns, beyond which more room makes it no better
LEAST_TABLE = 7  # lines, of a table that has to scroll
LEAST_EXTRA = 6  # lines, for a panel that is not needed
# What it costs to hide one line of a panel. The table follows its cursor, so it can best scroll.
HIDDEN_LINE = {"table": 2.0, "given": 3.0, "working": 3.0}
WRAPPED_LINE = 0.03  # of texts, so that a formula is broken only for a reason
# Other things being equal, the texts have the left half and the picture the right.
MOVED_PANEL, PICTURE_ON_LEFT, TEXT_ELSEWHERE, UNEVEN_HALVES = 0.2, 0.15, 0.08, 0.5
NO_PICTURE = 1.5  # so that a picture never costs a line of the rest

Places = dict[str, Region]


class Layout(NamedTuple):
    places: Places
    hidden: float  # the cost of the lines and columns that are out of sight


def arranged(
    room: Size, needs: Mapping[str, PanelNeed], before: Places, insists_on_picture: bool
) -> Layout:
    """Return each panel's region. The picture and the problem are left out if they do not fit.

    A panel keeps to the side that it had `before`, unless it gains much by moving.
    """
    texts = {name: need for name, need in needs.items() if name in HIDDEN_LINE}

    def cost(places: Places) -> float:
        lines = sum(need.height(places[name].width) for name, need in texts.items())
        moves = sum((places[x].x > 0) != (before[x].x > 0) for x in places.keys() & before.keys())
        total = _hidden(places, texts) + WRAPPED_LINE * lines + MOVED_PANEL * moves
        total += TEXT_ELSEWHERE * sum(
            places[x].x > 0 or places[x].right == room.width for x in texts
        )
        total += UNEVEN_HALVES * abs(places[next(iter(texts))].width / room.width - 0.5)
        if picture := places.get("picture"):
            side = min(picture.width, CELL_SHAPE * picture.height)  # of the largest square in it
            return total - min(1, side / AMPLE_PICTURE) + (0 if picture.x else PICTURE_ON_LEFT)
        return total + (1000 if insists_on_picture else NO_PICTURE)

    best = min(_arrangements(room, texts, "picture" in needs), key=cost)
    return Layout(_with_problem(best, texts) if "problem" in needs else best, _hidden(best, texts))


def _hidden(places: Places, texts: Mapping[str, PanelNeed]) -> float:
    """Return the cost of the lines and columns that these places leave out of sight."""
    total = 0.0
    for name, need in texts.items():
        width, height = places[name].size
        total += HIDDEN_LINE[name] * max(0, need.height(width) - height)
        if name == "table" and need.width > width:
            total += 10 + need.width - width
    return total


def _arrangements(
    room: Size, texts: Mapping[str, PanelNeed], has_picture: bool
) -> Iterator[Places]:
    """Yield every way to place the texts, with and without the picture."""
    yield stacked(room.region, texts, texts)
    first, *others = texts
    most_foot = max(room.height // 2, room.height - LEAST_TABLE)
    splits = {texts[first].width, room.width // 2, *(need.width for need in texts.values())}
    splits |= {room.width - LEAST_PICTURE.width}
    splits |= {room.width - need.width for need in texts.values()} | {room.width * 3 // 5}
    for sides in product(("left", "right", "foot"), repeat=len(others)):
        left, right, foot = (
            [name for name, own in zip(others, sides, strict=True) if own == side]
            for side in ("left", "right", "foot")
        )
        foot_height = min(sum(texts[name].height(room.width) for name in foot), most_foot)
        top, bottom = room.region.split_horizontal(room.height - foot_height)
        for split in sorted(x for x in splits if LEAST_WIDTH <= x <= room.width - LEAST_WIDTH):
            one, other = top.split_vertical(split)
            footer = stacked(bottom, foot, texts)
            lefts, rights = stacked(one, [first, *left], texts), stacked(other, right, texts)
            if right:
                yield footer | lefts | rights
            if has_picture and (shared := _with_picture(other, right, texts, on_top=True)):
                yield footer | lefts | shared
            if has_picture and right and (shared := _with_picture(one, [first, *left], texts)):
                yield footer | shared | rights


def _with_picture(
    column: Region, names: list[str], texts: Mapping[str, PanelNeed], on_top: bool = False
) -> Places | None:
    """Return the places of some texts and the picture in one column, or None if it has no room."""
    used = sum(texts[name].height(column.width) for name in names)
    if column.width < LEAST_PICTURE.width or column.height - used < LEAST_PICTURE.height:
        return None
    upper, lower = column.split_horizontal(column.height - used if on_top else used)
    picture, rest = (upper, lower) if on_top else (lower, upper)
    return stacked(rest, names, texts) | {"picture": picture}


def _with_problem(places: Places, texts: Mapping[str, PanelNeed]) -> Places:
    """Return the places with one for the problem, in the largest space that a text leaves spare."""
    needed = {name: need.height(places[name].width) for name, need in texts.items()}
    name = max(texts, key=lambda name: places[name].height - needed[name])
    if places[name].height - needed[name] < LEAST_EXTRA:
        return places
    own, spare = places[name].split_horizontal(needed[name])
    return places | {name: own, "problem": spare}
