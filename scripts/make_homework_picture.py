"""Redraw the manual's pictures of homework and of an exam, in docs/images. Needs Chromium."""

import re
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"
WALK_THROUGH = ROOT / "docs" / "run-a-homework.md"
JOSES_MERGES = [("{A}", "{D}", "14"), ("{A, D}", "{C}", "15"), ("{A, C, D}", "{B}", "24")]


def kmtrace(arguments: str, status: int = 0) -> None:
    """Run a kmtrace command, and stop unless it exits with this status."""
    if subprocess.run(["kmtrace", *arguments.split()], check=False).returncode != status:
        raise SystemExit(f"Failed: kmtrace {arguments}")


def show(page: Page, file: str, width: int, height: int) -> None:
    """Open a file in a window of this size."""
    page.set_viewport_size({"width": width, "height": height})
    page.goto(Path(file).resolve().as_uri())


def enter_id(page: Page, student_id: str) -> None:
    page.get_by_label("Your id").fill(student_id)
    page.get_by_role("button", name="Show my questions").click()


def draw_quiz(page: Page) -> None:
    """Draw a student part of the way through the example quiz."""
    kmtrace("assign quiz.toml --roster roster.csv -o week5")
    show(page, "week5/homework.html", 1100, 760)
    enter_id(page, "007")
    for row, cluster in enumerate([1, 0, 1, 0, 1, 0]):
        page.get_by_role("radiogroup").nth(row).get_by_role("radio").nth(cluster).check()
    page.screenshot(path=IMAGES / "homework.png")


def draw_walk_through(page: Page) -> None:
    """Follow the walk-through with its own files, and draw the student's answers and report."""
    for name in ("week1.toml", "students.csv"):
        (text,) = re.findall(rf"file={name}\n(.*?)```", WALK_THROUGH.read_text("utf-8"), re.DOTALL)
        Path(name).write_text(text, "utf-8")
    kmtrace("assign week1.toml --roster students.csv -o week1")

    show(page, "week1/homework.html", 1000, 850)
    enter_id(page, "007")
    for merge, (first, second, height) in enumerate(JOSES_MERGES):
        page.get_by_role("combobox").nth(2 * merge).select_option(label=first)
        page.get_by_role("combobox").nth(2 * merge + 1).select_option(label=second)
        page.get_by_role("textbox").nth(merge).fill(height)
    page.screenshot(path=IMAGES / "homework-answers.png")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my answers").click()
    download.value.save_as(Path("handins/007.answers").resolve())

    kmtrace("check week1 --each handins -o summary.html --feedback reports", status=1)
    show(page, "reports/007.html", 860, 400)
    page.screenshot(path=IMAGES / "homework-feedback.png", full_page=True)


def draw_scheme(page: Page) -> None:
    """Draw the marking scheme of the example exam's first question."""
    kmtrace("assign exam.toml --versions 2 -o midterm")
    show(page, "midterm/scheme.html", 860, 1000)
    page.locator("section").first.screenshot(path=IMAGES / "exam-scheme.png")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder), sync_playwright() as playwright:
        shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for draw in (draw_quiz, draw_walk_through, draw_scheme):
            draw(browser.new_page())
