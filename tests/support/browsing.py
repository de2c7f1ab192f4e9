"""Fixtures that open a page in a real Chromium, through Playwright.

Without Chromium on PATH, a test that uses them is skipped.
"""

import asyncio
import shutil
from contextlib import contextmanager

import pytest

WIDE, PHONE = (1280, 720), (390, 844)
PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
LOCAL_SCHEMES = ("data:", "blob:", "about:")


@contextmanager
def running(loop):
    """Mark Playwright's event loop as running, for only as long as a test needs it.

    Playwright leaves that mark on the thread, and then the TUI's tests could not start their own.
    """
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(None)


@pytest.fixture(scope="session")
def chromium():
    """The one browser of this worker, and the event loop that drives it. Tests use `browse`."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    playwright = sync_playwright().start()
    loop = asyncio.get_running_loop()
    with running(loop):
        browser = playwright.chromium.launch(executable_path=program)
    yield browser, loop
    with running(loop):
        browser.close()
        playwright.stop()


class Browsing:
    """An opener of pages, which notes in `faults` their errors and whatever they try to fetch."""

    def __init__(self, browser):
        self.browser, self.contexts, self.faults = browser, [], []

    def __call__(self, path, size=WIDE, **options):
        """Open a file, offline and with empty storage, and return Playwright's Page.

        The options are those of Playwright's `new_context`, such as `java_script_enabled=False`.
        """
        viewport = {"width": size[0], "height": size[1]}
        context = self.browser.new_context(viewport=viewport, offline=True, **options)
        self.contexts.append(context)
        address = path.as_uri()
        context.on("weberror", lambda event: self.faults.append(f"error: {event.error}"))
        context.on("console", self._note_message)
        context.on("request", lambda request: self._note_request(request.url, address))
        page = context.new_page()
        page.goto(address)
        return page

    def _note_message(self, message):
        if message.type == "error":
            self.faults.append(f"console: {message.text}")

    def _note_request(self, url, own_address):
        if url.partition("#")[0] != own_address and not url.startswith(LOCAL_SCHEMES):
            self.faults.append(f"request: {url}")


@pytest.fixture
def browse(chromium):
    """`page = browse(path)`. The test fails if a page has an error, or asks for any other file."""
    browser, loop = chromium
    with running(loop):
        browsing = Browsing(browser)
        yield browsing
        for context in browsing.contexts:
            context.close()
    assert not browsing.faults
