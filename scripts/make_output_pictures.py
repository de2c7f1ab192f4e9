"""Redraw the manual's pictures of debug's replay, the player, a plot and a printed page.

Run it with `make screenshot`. It needs Chromium, pdflatex and pdftoppm.
"""

import asyncio
import re
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from make_screenshot import IMAGES, save_screen
from playwright.sync_api import sync_playwright

from kmtrace.cli.main import main
from kmtrace.engine.trace import Trace
from kmtrace.tui.app import KmtraceApp

DOCS = Path(__file__).resolve().parent.parent / "docs"
FOUR_POINTS = ["kmeans", "A(1,1) B(2,1) C(4,3) D(5,4)", "--start", "A,B"]


def kmtrace(*arguments: str) -> None:
    main(arguments, standalone_mode=False)


async def photograph_replay(trace: Trace[Any], position: int, note: str) -> None:
    """Save pictures of the TUI at the wrong step, and at the step before it."""
    app = KmtraceApp(lambda app: app.replay_trace(trace, position=position, note=note))
    async with app.run_test(size=(110, 28)) as pilot:
        for name in ("debug-update", "debug-assignment"):
            await pilot.pause(2)
            save_screen(app, name)
            await pilot.press("left")


def draw_debug() -> None:
    """Run `debug --tui` on the walk-through's first program, with no terminal."""
    page = (DOCS / "fix-your-code.md").read_text("utf-8")
    program = re.findall(r"file=homework.py\n(.*?)```", page, re.DOTALL)[0]
    Path("homework.py").write_text(program, "utf-8")
    with patch("kmtrace.cli.debug.replay_trace", lambda *run: asyncio.run(photograph_replay(*run))):
        kmtrace("debug", "homework.py", "--tui")


def draw_player() -> None:
    kmtrace(*FOUR_POINTS, "-o", "run.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 620}, reduced_motion="reduce")
        page.goto(Path("run.html").resolve().as_uri() + "#3")
        page.screenshot(path=IMAGES / "player.png")


def draw_plot() -> None:
    kmtrace(*FOUR_POINTS, "--steps", "1-4", "--plot", "steps.png")
    shutil.copy("steps.png", IMAGES)


def draw_printed_page() -> None:
    """Typeset a solution, and keep the top of its first page."""
    kmtrace(*FOUR_POINTS, "-o", "solution.tex")
    subprocess.run(["pdflatex", "-interaction=batchmode", "solution.tex"], check=True)
    top_of_page = ["-png", "-singlefile", "-r", "110", "-H", "652"]
    subprocess.run(["pdftoppm", *top_of_page, "solution.pdf", IMAGES / "printed"], check=True)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        draw_debug()
        draw_player()
        draw_plot()
        draw_printed_page()
