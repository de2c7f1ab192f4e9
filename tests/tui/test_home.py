"""The home screen, opening files, long work, and what happens without a terminal."""

import threading

import pytest
from driving import in_asyncio, opened

import kmtrace
from kmtrace.tui.app import KmtraceApp

HOME = KmtraceApp.go_home


@in_asyncio
async def test_an_exercise_is_previewed_opened_and_left(golden):
    async with opened(HOME) as user:
        assert user.screen == golden("txt")
        assert "k-means, with orphans" in await user.press("down", "down", "i")
        assert "Step 0" in await user.press("escape", "enter")
        assert "These are the runs" in await user.press("i")
        assert "Exercises" in await user.press("escape", "escape")


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ({"k": "2", "init": "first"}, "k = 2 on 4 points"),
        ({"method": "hierarchy", "linkage": "ward"}, "Ward linkage on 4 points"),
        ({"method": "gmm", "k": "2"}, "EM for 2 Gaussians"),
        ({"method": "elbow", "k": "3"}, "sum of squares of 65"),
    ],
)
@in_asyncio
async def test_opening_a_table(write, settings, shown):
    async with opened(HOME) as user:
        await user.press("o")
        assert shown in await user.fill(
            file=write("name;x\nA;0,5\nB;1,5\nC;8,5\nD;9,5\n"), **settings
        )


@in_asyncio
async def test_what_was_set_aside_is_shown_with_the_result(write):
    async with opened(HOME) as user:
        await user.press("o")
        table = write("id,x\n7,0.5\n3,1.5\n12,8.5\n5,9.5\n")
        assert "Read 4 rows × 1 column, with something set aside" in await user.fill(
            file=table, k="2"
        )
        await user.press("r", "end")
        assert "names: ids" in user.words


@in_asyncio
async def test_a_faulty_file_keeps_the_form_open_and_a_saved_trace_opens(write, tmp_path):
    kmtrace.save(kmtrace.trace_hierarchy([0, 2, 7]), tmp_path / "saved")
    async with opened(HOME) as user:
        await user.press("o")
        assert "Open" in await user.fill(file=write("1\n[b]\n3\n"))
        assert "'[b]' is not a number" in user.notices[-1]
        assert "Single linkage on 3 points" in await user.fill(file=str(tmp_path / "saved"))


@in_asyncio
async def test_picking_a_k_shows_its_clusters():
    async with opened(HOME) as user:
        await user.press("o")
        await user.fill(file="[1 2 3 11 12 13 31 32 33]", method="elbow", k="5")
        assert "k = 3" in await user.press("e")
        assert "31, 32, 33" in await user.press("1", "enter")
        assert "well balanced" in await user.press("p")
        assert "k-means with k = 3" in await user.press("escape", "o")


@in_asyncio
async def test_long_work_shows_progress_and_can_be_cancelled():
    ended, results = threading.Event(), []

    def endless(progress):
        try:
            while True:
                progress("still going")
                ended.wait(0.01)
        finally:
            ended.set()

    async with opened(HOME) as user:
        user.app.in_background(endless, results.append)
        while "still going" not in user.screen:
            await user.pilot.pause(0.05)
        assert "Exercises" in await user.press("escape")
        assert ended.wait(10)
        assert results == []


def test_without_a_terminal_the_steps_are_printed(cli, tmp_path):
    assert cli("view", "hw1-cities").stdout == cli("solve", "hw1-cities").stdout
    printed = cli("hierarchy", "cities", "--tui", "--save", tmp_path / "saved").stdout
    assert "Step 4" in printed
    assert cli("view", tmp_path / "saved").stdout == printed
    assert "Work a problem:" in cli().stdout
