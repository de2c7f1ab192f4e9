"""Make the manual's pictures of the TUI, in docs/images. Run it with `make screenshot`."""

import asyncio
import re
from pathlib import Path

from textual.pilot import Pilot
from textual.screen import Screen

from kmtrace import trace_kmeans
from kmtrace.methods.kmeans.steps import KMeansTrace
from kmtrace.tui.app import KmtraceApp
from kmtrace.tui.practice.screen import PracticeScreen
from kmtrace.tui.screens.busy import BusyScreen

IMAGES = Path(__file__).parent.parent / "docs" / "images"
EIGHT_POINTS = trace_kmeans(
    [[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]],
    names=["A1", "A2", "A3", "B1", "B2", "B3", "C1", "C2"],
    start=["A1", "B1", "C1"],
)
# The problem of docs/learn-a-method.md.
FOUR_POINTS = trace_kmeans([[1, 1], [2, 1], [4, 3], [5, 4]], names=list("ABCD"), start=["A", "B"])


def is_busy(screen: Screen[object]) -> bool:
    """Return whether the TUI is solving a problem or marking an answer."""
    if isinstance(screen, PracticeScreen):
        return screen.is_marking
    return isinstance(screen, BusyScreen)


async def wait_until_idle(pilot: Pilot[None]) -> None:
    await pilot.pause(0.1)
    while is_busy(pilot.app.screen):
        await pilot.pause(0.1)


def save_screen(app: KmtraceApp, name: str) -> None:
    """Save what the TUI shows, without the web fonts that would need a network."""
    picture = app.export_screenshot(title="kmtrace")
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    (IMAGES / f"{name}.svg").write_text(picture, "utf-8")


async def save_picture(name: str, trace: KMeansTrace, size: tuple[int, int], keys: str) -> None:
    """Open a run's replay in a terminal of this size, press the keys, and save the screen."""
    app = KmtraceApp(lambda app: app.replay_trace(trace))
    async with app.run_test(size=size) as pilot:
        await wait_until_idle(pilot)
        for key in keys.split():
            await pilot.press(key)
            await wait_until_idle(pilot)
        save_screen(app, name)


async def main() -> None:
    await save_picture("practice", EIGHT_POINTS, (106, 28), "t 0 2 1 1 1 1 2 0 enter")
    await save_picture("replay", FOUR_POINTS, (120, 30), "right right right")
    await save_picture(
        "hint", FOUR_POINTS, (106, 24), "t 0 0 1 1 enter 1 enter enter 1 enter 1 enter ? ?"
    )
    await save_picture(
        "experiment", FOUR_POINTS, (106, 24), "x tab tab tab tab tab shift+right right"
    )


if __name__ == "__main__":
    asyncio.run(main())
