"""Drives the TUI as a user does, and reads what is on its screen."""

import asyncio
from contextlib import asynccontextmanager
from functools import wraps

from kmtrace.coursework import load_exercise
from kmtrace.tui.app import KmtraceApp
from kmtrace.tui.screens.busy import BusyScreen

SMALL, LARGE = (80, 24), (160, 48)


def in_asyncio(test):
    @wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def wait(self):
        """Until no work is under way. One job can lead to another, so it looks thrice."""
        calm = 0
        while calm < 3:
            await self.pilot.pause()
            calm = 0 if isinstance(self.app.screen, BusyScreen) else calm + 1

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.wait()
        return self.screen

    async def fill(self, button=None, **fields):
        """Fills in the open form, and sends it."""
        for key, value in fields.items():
            rows = [row for row in self.app.screen.query("Horizontal") if row.display]
            (row,) = (row for row in rows[:-1] if row.children[0].content == key.replace("_", " "))
            setattr(
                row.children[1],
                "text" if key == "points" and row.id == "row-points" else "value",
                value,
            )
            await self.wait()
        next(b for b in self.app.screen.query("Button") if button in (None, b.name)).press()
        await self.wait()
        await self.wait()
        return self.screen

    async def answer(self, text):
        """To the open question of a practice."""
        self.app.screen.query_one("Input").value = text
        await self.press("enter")
        return self.words

    @property
    def screen(self):
        return "\n".join(
            strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()
        )

    @property
    def words(self):
        """The screen's text with its layout squeezed out."""
        return " ".join(self.screen.replace("│", " ").split())

    @property
    def notices(self):
        return [notice.message for notice in self.app._notifications]


@asynccontextmanager
async def opened(begin, size=SMALL):
    """`begin` is a bundled exercise's name, or what the application should do first."""
    if isinstance(begin, str):
        exercise = load_exercise(begin)
        begin = lambda app: app.open_part(exercise, 0)  # noqa: E731
    async with KmtraceApp(begin).run_test(size=size) as pilot:
        user = User(pilot)
        await user.wait()
        yield user
        assert "fault in kmtrace" not in " ".join([user.screen, *user.notices])
