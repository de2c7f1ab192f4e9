"""Redraw docs/homework.png: a student part of the way through the example quiz. Needs Chromium."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"

with TemporaryDirectory() as folder, sync_playwright() as playwright:
    roster = EXAMPLES / "roster.csv"
    command = ["kmtrace", "assign", EXAMPLES / "quiz.toml", "--roster", roster, "-o", folder]
    subprocess.run(command, check=True)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1100, "height": 760})
    page.goto(Path(folder, "homework.html").as_uri())
    page.fill("#id", roster.read_text("utf-8").splitlines()[1].split(",")[0])
    page.keyboard.press("Enter")
    for row, cluster in enumerate([0, 0, 1, 0, 1, 1]):
        page.locator("[role=radiogroup]").nth(row).locator("input").nth(cluster).check()
    page.screenshot(path=ROOT / "docs" / "homework.png")
