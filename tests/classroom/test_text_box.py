"""A sheet that was pasted into a platform's text box reads as the sheet itself does."""

import html
import json
from pathlib import PurePosixPath

import pytest
from platforms import as_pasted, canvas_page, download, moodle_page

from kmtrace.classroom.handins.files import HandIn
from kmtrace.classroom.handins.text_box import is_text_box, text_in_box

SHEET = "# P(sum < 11) & more\nstudent = o'neil\n\n[part 1]\nlabels = {A, B} {C}\nx = 2 − 1/3"
LINES = html.escape(SHEET).split("\n")
CANVAS = "ngbo_103_text.html"
MOODLE = "Bo Ng_13_assignsubmission_onlinetext/onlinetext.html"


def handin(name):
    return HandIn(PurePosixPath(name), None, name)


def each_line(form):
    return "".join(form.format(line or "<br>") for line in LINES)


@pytest.mark.parametrize(("name", "page"), [(CANVAS, canvas_page), (MOODLE, moodle_page)])
@pytest.mark.parametrize(
    "body",
    [
        as_pasted(SHEET),
        each_line('<p dir="ltr" style="text-align: left;">{}</p>\r\n'),
        each_line('<div><span style="color: #333">{}</span></div>'),
        each_line("<li><b>{}</b>"),
        each_line("<tr>\n<td>{}</td>\n</tr>"),
        "<br />\n".join(LINES).replace(" =", "&nbsp;="),
        "<pre><code>" + "\n".join(LINES) + "</code></pre>",
        '<p>#</p><span style="white-space: pre-wrap;">' + "\r\n".join(LINES) + "</span>",
        "<style>p {a: b}</style><!--[if mso]>x<![endif]-->"
        + each_line("<p class=MsoNormal>{}<o:p></o:p></p>").replace(" = ", " =\n"),
        "\n".join(LINES),
    ],
    ids=range(10),
)
def test_an_editors_markup_changes_no_line(name, page, body):
    lines = text_in_box(page(body).encode(), handin(name)).split("\n")
    assert [x for x in lines if x not in ("", "#")] == [x for x in SHEET.split("\n") if x]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("x = 3e<sup>3x</sup> + c<sub>1</sub>", "x = 3e^(3x) + c1"),
        ('x = <s>4</s><span style="text-decoration: line-through;">6</span> 5', "x = 5"),
        ('x = <img data-equation-content="\\frac{1}{2}" src="a">', "x = \\frac{1}{2}"),
    ],
)
def test_markup_that_has_a_meaning(body, text):
    assert text_in_box(moodle_page(body).encode(), handin(MOODLE)) == text


def test_an_uploaded_page_is_no_text_box():
    assert not is_text_box(handin("ngbo_103_5001_text.html"))
    assert not is_text_box(handin("Bo Ng_13_assignsubmission_file/onlinetext.html"))


@pytest.mark.parametrize("exercise", ["hw1-warmup", "first-steps", "hw4-em"])
def test_an_answer_that_is_a_picture_is_left_for_a_person(cli, tmp_path, monkeypatch, exercise):
    monkeypatch.chdir(tmp_path)
    lines = cli("check", exercise, "--template", "--reveal").stdout.split("\n")
    answers = [n for n, line in enumerate(lines) if " = " in line and line[0] != "#"][2:8]
    files = {}
    for n in answers:
        sheet = "\n".join([*lines[:n], lines[n].split(" = ")[0] + " = PIC", *lines[n + 1 :]])
        files[f"a_{n}_text.html"] = canvas_page(as_pasted(sheet).replace("PIC", '<img src="a">'))
    download(files)
    shown = cli("check", exercise, "--each", "in.zip", "--format", "json", status=1).stdout
    found = [(x["score"], x["status"]) for x in json.loads(shown)["students"]]
    assert found == [(None, "provisional")] * len(answers)
