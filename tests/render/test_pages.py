"""Markdown, LaTeX and HTML pages."""

import re
import shutil
import subprocess
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt

from kmtrace import trace_gmm, trace_hierarchy, trace_kmeans
from kmtrace.coursework import load_exercise
from kmtrace.coursework.statement import solution
from kmtrace.explain.document import (
    Cell,
    Formula,
    Group,
    Groups,
    Highlight,
    Paragraph,
    Section,
    Table,
    cells,
)
from kmtrace.explain.formulas import UserText, call, letter, line, numeral
from kmtrace.methods.registry import story_of
from kmtrace.render.page.html import html_page
from kmtrace.render.page.latex import latex_page
from kmtrace.render.page.markdown import markdown_page
from kmtrace.render.page.tables import typeset_cell
from kmtrace.words import printable

PAGES = {"md": markdown_page, "tex": latex_page, "html": html_page}
NAMES = [
    *("a_b %c &d #e", "$x$ ~^ {y", r"\input{absent}", r"\write18{touch ran}", "^^5cend", "a|b\\"),
    *("*b* [l](u)", "`c` ```", "<script>x</script>", "&lt; &#60;", "[1]", "- 1. x", "1. x"),
    *("a--b ,,c", "bell\a\nline", "Zoë Việt", "Ελλάδα", "Россия", "東京", "😀 \U0010fffd", "مصر"),
]


def story(trace):
    return list(story_of(trace).document())


def sample():
    """Every kind of block and of mark."""
    kmeans = story(trace_kmeans([[0, 0], [1, 1], [2, -3], [9, 1]], [[0, 0], [2, 2]], threshold=0.1))
    em = story(trace_gmm([1, 10, 20], responsibilities=[[1, 0], [0.4, 0.6], [0, 1]], max_iter=1))
    tree = story(trace_hierarchy([0, 2, 4], "average", names=["R&D", "Zoë", "C"]))
    return [*kmeans[1:3], *em[:2], tree[1], tree[-1]]


def with_name(name):
    table = Table(
        name, cells(name, "x"), [(Cell(name), Cell(name, Highlight.CHOSEN | Highlight.CHANGED))]
    )
    formula = Formula(line(call("d", UserText(name), letter("c", 1)), "=", numeral("1/2")))
    return Section(
        name, name, [formula, table, Groups((Group(name, 0, (name,)),)), Paragraph(name)]
    )


def wide_table(rows):
    values = np.random.default_rng(1).integers(10**10, 10**11, (rows, 14)).astype(str)
    body = [cells(f"{'WORD ' * 12}{i}", *row, "a member, " * 20) for i, row in enumerate(values)]
    return Table("Wide", cells("name", *"ABCDEFGHIJKLMN", "members"), body), set(values.flat)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data.replace("\xa0", " ")


def as_seen(kind, sections):
    text = PAGES[kind](sections, "Title")
    return Page(
        MarkdownIt().enable(["table", "strikethrough"]).render(text) if kind == "md" else text
    )


@pytest.fixture
def compiled(tmp_path):
    """Compiles once, checks that all is within the margins, and returns the text of the PDF."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext")

    def run(sections):
        (tmp_path / "page.tex").write_text(latex_page(sections, "Title"), "utf-8")
        options = {
            "cwd": tmp_path,
            "capture_output": True,
            "encoding": "utf-8",
            "errors": "replace",
        }
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
        result = subprocess.run(command, **options)
        assert result.returncode == 0, result.stdout[-1500:]
        log = (tmp_path / "page.log").read_text("latin-1")
        assert not re.findall("Overfull.*|Missing character.*|runsystem.*", log)
        return subprocess.run(["pdftotext", "-raw", "page.pdf", "-"], **options).stdout

    return run


@pytest.mark.parametrize("kind", PAGES)
def test_golden(golden, kind):
    page = PAGES[kind](sample(), "A sample")
    page = re.sub(
        r"(?<=base64,)[^\"]*|(?<=\\begin\{picture\}).*?(?=\\end\{pic)", "…", page, flags=re.S
    )
    assert page == golden(kind)


@pytest.mark.parametrize("kind", ["md", "html"])
@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text(kind, name):
    page, tame = (as_seen(kind, [with_name(text)]) for text in (name, "tame"))
    assert page.text.count(printable(name)) == tame.text.count("tame") == 10
    assert page.tags <= tame.tags


def test_a_name_cannot_end_a_drawing_in_markdown():
    tree = story_of(trace_hierarchy([0, 1], names=["```", "<b>"])).final_picture()
    page = as_seen("md", [Section("Tree", "", [tree])])
    assert page.tags == {"h1", "h2", "pre", "code"}
    assert "<b>" in page.text


def test_names_stay_text_in_latex(compiled):
    text = compiled(map(with_name, NAMES))
    for name in NAMES[:-4]:
        assert text.replace(" ", "").count(printable(name).replace(" ", "")) >= 8, name
    # They are drawn if the machine has a font for them, and pdftotext spaces drawn letters out.
    assert "東京" in text.replace(" ", "") or "[U+6771][U+4EAC]" in text
    assert "[U+10FFFD]" in text
    assert "[U+0645][U+0635][U+0631]" in text


def test_every_latin_letter_and_a_very_long_name_compile(compiled):
    letters = " ".join(map(chr, range(0x180)))
    text = compiled([Section("Letters", letters), with_name("W" * 150 + "end")])
    assert "ž" in text and "end" in text


def test_pictures_are_drawn_in_latex_with_their_words(compiled):
    points = np.arange(len(NAMES) * 2).reshape(-1, 2) ** 2
    traces = trace_kmeans(points, k=2, names=NAMES), trace_hierarchy(points, names=NAMES)
    text = compiled([Section("Pictures", "", [story_of(t).final_picture() for t in traces])])
    assert all(
        words in text.replace(" ", "")
        for words in ("Dendrogram", "c1", r"\input{absent}", "Россия")
    )


def test_long_formulas_and_matrices_fit_the_page(compiled):
    points = np.random.default_rng(2).integers(-99, 99, (30, 4)) / 8
    em = trace_gmm(points[:12], responsibilities=[[0.9, 0.1], [0.3, 0.7]] * 6, max_iter=1)
    text = compiled([*sample(), *story(em), *story(trace_kmeans(points, k=1))])
    assert f"{-em.result['log_likelihood']:.4f}"[:-1] in text


@pytest.mark.parametrize("rows", [3, 40])
def test_a_wide_table_loses_no_digit(compiled, rows):
    table, numbers = wide_table(rows)
    assert numbers <= set(compiled([Section("Table", "", [table])]).split())


@pytest.mark.parametrize("kind", ["md", "html"])
def test_a_wide_table_goes_on_below_with_its_first_column(kind):
    table, numbers = wide_table(3)
    text = PAGES[kind]([Section("Table", "", [table])], "")
    assert numbers <= set(re.findall(r"\d+", text))
    assert text.count("WORD 2") == text.count("(continued)") + 1 > 2


@pytest.mark.parametrize("text", ["2020/21", "1e5", "1-2", "1,000", "√x", "a = b"])
def test_a_cell_that_may_be_a_name_is_not_typeset(text):
    assert typeset_cell(Cell(text)) is None


def test_an_exercise_is_headed_by_its_title_and_its_steps_rank_below_its_questions():
    titles = ["Sheet", "Question 1 · A", "Step 0", "Question 2"]
    page = markdown_page([Section(t, "", is_question=t.startswith("Q")) for t in titles])
    assert page.split("\n\n") == ["# Sheet", "## Question 1 · A", "### Step 0", "## Question 2\n"]


@pytest.mark.parametrize("exercise", ["hw1-warmup", "hw1-cities", "hw1-kmeans", "hw4-em"])
def test_a_worked_exercise_is_typeset_throughout(compiled, exercise):
    opened = load_exercise(exercise)
    sections = list(solution(opened))
    html = html_page(sections)
    assert "\\" not in html  # which is how a command that the converter lacks would show
    assert html.count('"formula"') == len(re.findall('"formula">(<span.*?>)?<math', html)) > 5
    assert opened.title in compiled(sections)


def test_html_holds_all_that_it_needs():
    page = as_seen("html", sample())
    assert {"mfrac", "msqrt", "table", "img"} <= page.tags
    assert not page.tags & {"script", "link"}
    assert not re.search(r"url\(|@import", page.text)
    *_, source = [value for key, value in page.attributes if key in ("src", "href")]
    picture = ElementTree.fromstring(b64decode(source.removeprefix("data:image/svg+xml;base64,")))
    assert "R&D" in "".join(picture.itertext())


@pytest.mark.parametrize("kind", PAGES)
def test_the_same_document_gives_the_same_bytes(kind):
    assert PAGES[kind](sample(), "") == PAGES[kind](sample(), "")
