"""Marking or assigning a second time loses nothing, and leaves nothing stale."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest
from paths import STORED

from kmtrace.classroom.assignment.folder import ClassFolder

RECIPE = 'generate = "hierarchy"\npoints = 3\nmarks = 4'
ROSTER = "id,name\nann,Ann Lee\nbo,Bo Ng\n"


@pytest.fixture
def mark(assign, cli):
    """Ann handed her sheet in on time, and Bo his late."""
    assign(RECIPE, ROSTER)
    for id, folder in (("ann", "punctual"), ("bo", "late")):
        Path(folder).mkdir()
        shutil.copy(f"week/keys/{id}.answers", f"{folder}/sheet.txt")

    def run(arguments, status=1):
        return cli("check", "week", "--csv", "marks.csv", *arguments.split(), status=status).stderr

    return run


def scores(name="marks.csv"):
    rows = csv.DictReader(Path(name).read_text("utf-8-sig").splitlines())
    return [row["score"] for row in rows]


def contents(folder="."):
    paths = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.mark.parametrize("form", ["text", "html"])
def test_a_trial_leaves_no_key_in_the_real_feedback(mark, form):
    mark(f"--each week/keys --format {form}", status=0)
    said = mark("--each punctual")
    feedback = contents("week/feedback")
    assert sorted(feedback) == ["ann.txt", "bo.txt"]
    assert b"no mark yet" in feedback["bo.txt"]
    assert (scores(), scores("marks-earlier-1.csv")) == (["4", ""], ["4", "4"])
    assert "kept in marks-earlier-1.csv" in said
    assert f"kept in {Path('week/feedback-earlier-1')}" in said


def test_the_feedback_of_a_student_who_is_no_longer_marked_is_moved_away(mark, cli):
    for source in ("week/keys", "punctual"):
        cli("check", "week/students/ann/ann.toml", "--each", source, status=source != "punctual")
    assert list(contents("feedback")) == ["ann.txt"]


def test_the_same_marking_again_makes_no_copies(mark):
    mark("--each punctual -o summary.txt")
    before = contents()
    assert "kept" not in mark("--each punctual -o summary.txt")
    assert contents() == before
    for source in ("late", "punctual", "late", "punctual"):
        mark(f"--each {source}")
    assert len(list(Path().glob("marks-earlier-*"))) == 2
    assert len(list(Path("week").glob("feedback-earlier-*"))) == 2


def test_late_sheets_are_marked_alone_or_with_the_rest(mark):
    mark("--each punctual")
    mark("--each late")
    assert (scores(), scores("marks-earlier-1.csv")) == (["", "4"], ["4", ""])
    assert b"4 of 4" in contents("week/feedback-earlier-1")["ann.txt"]
    shutil.make_archive("late", "zip", "late")
    mark("--each punctual --each late.zip --each ./punctual", status=0)
    assert scores() == ["4", "4"]
    assert "late.zip/sheet.txt" in Path("marks.csv").read_text("utf-8")


def test_regrades_and_remarks_typed_by_hand_are_kept(mark):
    mark("--each punctual --feedback out")
    regraded = "id;name;score;out_of;why\nann;Anné;3,5;4;late\n".encode("cp1252")
    Path("marks.csv").write_bytes(regraded)
    Path("out/ann.txt").write_text("Well done!")
    mark("--each punctual --feedback out")
    assert Path("marks-earlier-1.csv").read_bytes() == regraded
    assert Path("out-earlier-1/ann.txt").read_text() == "Well done!"
    assert b"4 of 4" in contents("out")["ann.txt"]


@pytest.mark.parametrize(
    ("name", "text", "more"),
    [
        ("marks.csv", "x,y\n1,2\n", ""),
        ("marks.csv", "id,score\nann,7\n", ""),
        ("notes/ann.txt", "Ann was ill.", "--feedback notes"),
        ("notes/plan.md", "Week 6", "--feedback notes"),
        ("summary.txt", "My own", "-o summary.txt"),
    ],
)
def test_any_other_file_is_refused_before_anything_is_written(mark, name, text, more):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    before = contents()
    assert "someone's work" in mark(f"--each punctual {more}", status=2)
    assert contents() == before


def test_no_result_replaces_the_classs_record_or_its_marks(mark, cli):
    mark("--each punctual")
    Path("marks.txt").write_bytes(Path("marks.csv").read_bytes())
    before = contents()
    for output in ("--save week/class.json", "-o week/class.json", "-o marks.txt"):
        cli("hierarchy", "[0 1]", *output.split(), status=2)
    assert contents() == before


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(28, "No space left on device")])
@pytest.mark.parametrize("last", ["ann.html", "bo.answers", "class.html", "class.json"])
def test_assign_finishes_a_folder_that_was_cut_short(assign, monkeypatch, fault, last):
    replace = Path.replace

    def failing(draft, target):
        if target.name == last:
            raise fault
        return replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", failing)
        assign(RECIPE, ROSTER, status=2 if isinstance(fault, OSError) else 130)
    assign('generate = "hierarchy"', ROSTER, status=2)
    assign(RECIPE, ROSTER)
    assign(RECIPE, ROSTER, "whole")
    assert contents("week") == contents("whole")


def test_assign_keeps_a_printout_that_was_edited(assign):
    assign(RECIPE, ROSTER)
    Path("week/class.html").write_text("With my own cover page")
    assert "class-earlier-1.html" in assign(RECIPE, ROSTER + "cy,Cy").stderr
    assert Path("week/class-earlier-1.html").read_text() == "With my own cover page"


@pytest.mark.parametrize(("version", "moodle"), [("v1", None), ("v2", "11")])
def test_a_stored_class_opens_and_takes_another_student(assign, cli, version, moodle):
    shutil.copytree(STORED / version / "class", "week")
    cli("check", "week", "--each", "week/keys", "--csv", "marks.csv")
    assert scores() == ["4"]
    assert ClassFolder(Path("week")).record().accounts.get("0091", {}).get("moodle") == moodle
    assign(RECIPE, "id\nnew")
    assert list(json.loads(Path("week/class.json").read_bytes())["students"]) == ["0091", "new"]


def test_an_undecided_sheet_has_no_score_in_any_output(cli, write, tmp_path):
    key = cli("check", "first-steps", "--template", "--reveal").stdout
    sheet = write(re.sub(r"(distortion = ).*", r"\g<1>54 or 55", key, count=1), "mine.answers")
    assert ": provisional, no mark yet" in cli("check", "first-steps", sheet, status=2).stdout
    found = json.loads(cli("check", "first-steps", sheet, "--format", "json", status=2).stdout)
    assert (found["score"], found["earned"]) == (None, found["out_of"] - 1)
