"""Practice, with right and wrong answers."""

import pytest
from driving import in_asyncio, opened

import kmtrace
from kmtrace.tui.app import KmtraceApp


@in_asyncio
async def test_kmeans():
    async with opened("hidden-tie") as user:
        await user.press("t")
        assert "Assign the points" in user.screen
        assert "tie" not in user.screen.partition("A tie that")[2].partition("A tie that")[0]
        assert "Not yet" in await user.answer("{p0} {p1, p2}")
        assert "broken a tie" in user.words
        assert "Right. This is the step in full" in await user.answer("p1 p0; p2")
        assert "0.1 * tie" in user.screen
        assert "Where does c0 move to?" in await user.press("enter")
        assert "Not yet" not in await user.answer("((")  # which costs no try
        assert "Not yet" in await user.answer("0.3")
        assert "That is not right either. The answer is 0.15." in await user.answer("0.2")
        assert "Right." in await user.answer("3/10")
        await user.press("escape")
        assert "Of 3 questions, you got 1 right at once" in user.words
        assert "mean 1 0 1" in user.words
        assert "Step 0" in await user.press("enter")


@in_asyncio
async def test_hierarchy_does_not_mark_the_next_merge(golden):
    async with opened("hw1-cities") as user:
        assert await user.press("t") == golden("txt")
        assert "Not yet" in await user.answer("MA + MI")
        assert "Right." in await user.answer("GC + CH")
        assert "Right." in await user.answer("46.0")
        assert "complete" in await user.answer("223.8 291.5 239.3")
        assert "min(216.1, 223.8)" in await user.answer("216.1 283.1 222.4")
        assert "*" not in await user.press("pagedown")
        assert "*" not in await user.press("enter")


@in_asyncio
async def test_em_to_the_end():
    async with opened("hw4-em") as user:
        await user.press("t")
        for right in ("7/15 8/15", "3.57"):
            assert "Right." in await user.answer(right)
        assert "variance" in (await user.answer("810/49")).partition("Not yet")[2]
        for right in ("9√10/7", "65/4", "4.84"):
            assert "Right." in await user.answer(right)
        await user.press("enter")
        assert "Right." in await user.answer("0.992 0.0081")
        assert "The answer is (0.407180" in await user.press("tab")
        await user.press("tab", "enter")
        assert "Practise these again: variance and responsibility." in user.words


@in_asyncio
async def test_a_derivative():
    async with opened("hw1-warmup") as user:
        await user.press("t")
        assert "chain" in await user.answer("sin(2x)/(4+sin^2 x) + e^(3x) cos x - e^(3x) sin x")
        assert "Right." in await user.answer("sin(2x)/(4+sin^2 x) + e^(3x)(3cos x - sin x)")


@in_asyncio
async def test_a_fresh_exercise_and_one_that_is_too_large():
    async with opened(KmtraceApp.go_home) as user:
        await user.press("n")
        assert "A fresh exercise" in await user.fill(points="3", k="3")
        assert "too few" in user.notices[-1]
        assert "Hierarchical clustering, variant 1" in await user.fill(method="hierarchy")
        await user.press("escape", *["down"] * 4, "t")
        assert "too large to practise" in user.notices[-1]


EIGHT = [[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]]


@pytest.mark.parametrize(
    ("trace", "keys", "rows"),
    [
        (kmtrace.trace_hierarchy(EIGHT), [], "p7 2.2361 4.4721 6.4031 1.4142 5 5.3852 7.6158 0"),
        (kmtrace.trace_kmeans(EIGHT, start=[0, 1, 2, 3]), ["tab"], "1.4142 * ◆ c3"),
    ],
    ids=["hierarchy", "kmeans"],
)
@in_asyncio
async def test_a_wide_table_stays_in_one_piece(trace, keys, rows):
    async with opened(lambda app: app.replay_trace(trace)) as user:
        await user.press("t", *keys)
        assert "Distances, rounded" in user.screen
        assert rows in user.words
