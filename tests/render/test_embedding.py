"""Scripts and data inside a page, and the browser fixture that such pages are tested with."""

import asyncio
import re

from paths import ROOT

from kmtrace.render.page.embedding import data_element

HOSTILE = ["</script>", "<!--<script>", "<img src=x onerror=alert(1)>", "\"'`\\", "\u2028", "東京"]


def test_data_reaches_a_script_unchanged(browse, tmp_path):
    path = tmp_path / "page.html"
    path.write_text(f"<!DOCTYPE html>{data_element('names', HOSTILE)}<p>After</p>")
    page = browse(path)
    assert page.evaluate("JSON.parse(document.getElementById('names').textContent)") == HOSTILE
    assert page.inner_text("body") == "After"


def test_no_shipped_file_could_end_the_element_that_holds_it():
    for path in (ROOT / "kmtrace").rglob("*"):
        if path.suffix in (".js", ".css"):
            assert not re.search("(?i)</script|</style|<!--", path.read_text("utf-8")), path


def test_the_browser_notes_an_error_and_a_request(browse, tmp_path):
    path = tmp_path / "page.html"
    path.write_text("<img src='other.png'><script>throw new Error('Broken')</script>")
    browse(path).title()
    assert {"error: Broken", f"request: {(tmp_path / 'other.png').as_uri()}"} <= set(browse.faults)
    browse.faults.clear()


def test_an_open_browser_leaves_other_tests_free_to_run_an_event_loop(chromium):
    assert asyncio.run(asyncio.sleep(0, "ran")) == "ran"
