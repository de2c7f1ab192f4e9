"""The manual's page of mistakes is made by a script."""

import runpy

from paths import ROOT

SCRIPT = runpy.run_path(str(ROOT / "scripts" / "make_mistakes_page.py"))


def test_the_page_is_current():
    page = (ROOT / "docs" / "mistakes.md").read_text("utf-8")
    assert page == SCRIPT["page_text"](), "Run python scripts/make_mistakes_page.py"


def test_advice_is_not_taken_for_markup():
    assert SCRIPT["escape"]("|Σ| ** 2, <b> or a < b") == r"\|Σ\| \*\* 2, \<b> or a < b"
