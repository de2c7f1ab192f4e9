"""Make docs/screenshot.svg from the running TUI. Run it with `make screenshot`."""

import asyncio
import re
from pathlib import Path

from kmtrace.coursework import load_exercise
from kmtrace.tui.app import KmtraceApp
from kmtrace.tui.screens.replay import ReplayScreen

TARGET = Path(__file__).parent.parent / "docs" / "screenshot.svg"


async def main() -> None:
    app = KmtraceApp(lambda app: app.open_part(load_exercise("first-steps"), 0))
    async with app.run_test(size=(140, 32)) as pilot:
        while not isinstance(app.screen, ReplayScreen):
            await pilot.pause(0.1)
        await pilot.press(*["right"] * 5, "down", "l")
        await pilot.pause()
        picture = app.export_screenshot(title="kmtrace view first-steps")
    # The picture should need no network, so its web fonts go.
    TARGET.write_text(re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL), "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
