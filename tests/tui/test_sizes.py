"""Terminals of every size: the table shows all that fits, and no key fails in a tiny one."""

from itertools import combinations

import pytest
from driving import in_asyncio, opened
from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Size

import kmtrace
from kmtrace.tui.app import KmtraceApp
from kmtrace.tui.widgets.columns import ARROW, GAP, fit_columns
from kmtrace.tui.widgets.layout import PanelNeed, one_above_another, side_by_side
from kmtrace.tui.widgets.panels import PANELS

SIX = [[40, 53], [22, 38], [35, 32], [26, 19], [8, 41], [45, 30]]
TRACES = {
    "hierarchy": kmtrace.trace_hierarchy(SIX, linkage="average"),
    "kmeans": kmtrace.trace_kmeans(SIX, SIX[:3]),
    "gmm": kmtrace.trace_gmm([1, 2, 8, 9, 20, 22], k=3, max_iter=2),
}
PAGING = ["pagedown", "pageup"]


@given(st.lists(st.integers(1, 8), min_size=2, max_size=12), st.integers(24, 100), st.data())
def test_the_columns_fit_and_no_neighbour_would(widths, room, data):
    end = len(widths) - 1
    cursor, left = data.draw(st.integers(0, end)), data.draw(st.integers(1, end + 3))

    def fits(first, last):
        line = (" " * GAP).join("x" * width for width in [widths[0], *widths[first : last + 1]])
        return len(line) + (ARROW if last < end else 0) <= room

    shown = fit_columns(widths, room, cursor, left)
    first, last = list(shown)[1], max(shown)
    assert shown == {column: widths[column] for column in (0, *range(first, last + 1))}
    assert cursor in shown
    assert fits(first, last)
    assert first == 1 or not fits(first - 1, last)
    assert last == end or not fits(first, last + 1)


def headings(user):
    return user.app.screen.query_one("TableView").line_at(0).plain


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (140, 40)], ids=str)
@pytest.mark.parametrize("name", TRACES)
@in_asyncio
async def test_at_each_step_a_table_that_fits_is_shown_whole(name, size):
    async with opened(lambda app: app.replay_trace(TRACES[name]), size) as user:
        grid = user.app.screen.query_one("TableView")
        await user.press("1")
        for _ in TRACES[name]:
            widths = [grid._width(column) for column in range(len(grid.table.header))]
            is_whole = not {"‹", "›"} & set(headings(user))
            needed = sum(widths) + GAP * (len(widths) - 1)
            assert is_whole == (needed <= grid.scrollable_content_region.width)
            await user.press("right")


@in_asyncio
async def test_columns_come_back_when_there_is_room():
    async with opened(lambda app: app.replay_trace(TRACES["hierarchy"]), (140, 40)) as user:
        await user.press("right", "right")
        wide = headings(user)
        assert wide.split()[1::2] == ["p0", "p1+p4", "p2+p5", "p3"]
        await user.pilot.resize_terminal(40, 24)
        await user.press(*"llll")
        assert "‹" in headings(user)
        await user.press(*"hhhh")
        assert "›" in headings(user)
        await user.press(*"llll")
        await user.pilot.resize_terminal(140, 40)
        await user.wait()
        assert headings(user) == wide


@in_asyncio
async def test_a_number_that_is_cut_short_says_so():
    trace = kmtrace.trace_hierarchy(distances=[[0, 123456789], [123456789, 0]])
    async with opened(lambda app: app.replay_trace(trace), (16, 30)) as user:
        assert "123456…" in user.screen


@pytest.mark.parametrize("size", [(5, 3), (1, 30), (80, 1)], ids=str)
@pytest.mark.parametrize(
    ("begin", "keys", "screen"),
    [
        (KmtraceApp.go_home, [*PAGING, "tab", *PAGING, "question_mark"], "PageScreen"),
        (KmtraceApp.go_home, ["ctrl+p"], "CommandPalette"),
        (KmtraceApp.go_home, ["n", "space"], "FormScreen"),
        ("hw4-em", ["end", "l", *"23451", *PAGING, "t"], "PracticeScreen"),
    ],
    ids=["home", "palette", "form", "replay"],
)
@in_asyncio
async def test_a_tiny_terminal(size, begin, keys, screen):
    async with opened(begin, size) as user:
        await user.press(*keys, *PAGING)
        assert (type(user.app.screen).__name__, user.notices) == (screen, [])


@pytest.mark.parametrize("name", TRACES)
@in_asyncio
async def test_no_table_is_cut_while_there_is_room(name):
    async with opened(lambda app: app.replay_trace(TRACES[name]), (140, 40)) as user:
        grid = user.app.screen.query_one("TableView")
        for _ in TRACES[name]:
            assert not {"‹", "›"} & set(headings(user))
            assert grid.scrollable_content_region.height > len(grid.table.rows)
            await user.press("right")


@given(st.integers(120, 200), st.integers(20, 60), st.integers(10, 300), st.data())
def test_the_panels_tile_the_screen(width, height, table_width, data):
    names = ["table", *data.draw(st.sets(st.sampled_from(PANELS[1:])))]
    heights = {name: data.draw(st.integers(3, 80)) for name in names}
    needs = {
        name: PanelNeed(lambda _, rows=rows: rows, table_width) for name, rows in heights.items()
    }
    room = Size(width, height)
    for places in (side_by_side(room, needs), one_above_another(room, needs, "table")):
        assert not any(a.overlaps(b) for a, b in combinations(places.values(), 2))
        assert all(room.region.contains_region(place) for place in places.values())
    assert side_by_side(room, needs).keys() == needs.keys()
