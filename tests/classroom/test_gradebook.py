"""From a platform's download to a gradebook and feedback that can be uploaded to it."""

import csv
import io
import json
import re
import sys
from fractions import Fraction
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paths import ROOT, SUPPORT
from platforms import (
    CANVAS,
    GERMAN_MOODLE,
    GERMAN_WORKSHEET,
    MOODLE,
    WORKSHEET,
    as_pasted,
    canvas_page,
    column,
    delivered_by_canvas,
    delivered_by_moodle,
    download,
    moodle_page,
)

from kmtrace.classroom.gradebook.column import Column
from kmtrace.classroom.gradebook.export import read_export
from kmtrace.classroom.sheets import ClassMarks
from kmtrace.programs.hw1 import grader

RECIPE = 'generate = "hierarchy"\npoints = 3\nasks = ["merges", "heights"]\nmarks = 4'
HOMEWORK = "Homework 5 (88124)"
BY_NUMBER = "id,name\n0091001,Ann Lee\n0091002,Ann Lee\n0091003,Bo Nunez\n"
BY_EMAIL = (
    "id,name,email\na,Ann Lee,alee@example.edu\nb,Ann Lee,o'lee@example.edu\nc,B. N.,bn@example.edu"
)


@pytest.fixture
def keys(assign):
    """Gives the class of this roster its work, and returns the three students' keys."""

    def run(roster=CANVAS):
        assign(RECIPE, roster)
        ids = json.loads(Path("week/class.json").read_bytes())["students"]
        return [Path(f"week/keys/{id.replace('/', '-')}.answers").read_text("utf-8") for id in ids]

    return run


@pytest.fixture
def check(cli):
    """Marks a download into up.csv, and returns the JSON, or the message if it is refused."""

    def run(files, export=CANVAS, *more, status=1, exercise="week"):
        download(files)
        Path("export.csv").write_bytes(export.encode())
        options = "--each", "in.zip", "--gradebook", "export.csv", "--csv", "up.csv", *more
        shown = cli("check", exercise, *options, "--format", "json", status=status)
        assert Path("export.csv").read_bytes() == export.encode()
        return shown.stderr if status == 2 else json.loads(shown.stdout)

    return run


def answering(sheet, key, answer):
    return re.sub(rf"(?m)^{key} = .*", f"{key} = {answer}", sheet)


def one_wrong(key):
    """Of two merges and two heights, so it earns three quarters."""
    return answering(key, "merge 2 height", "999")


def not_entered(result):
    return {x["student"]: x["why"] for x in result["gradebook"]["not_entered"]}


def on_moodle(name, number, file="hw.answers", plugin="file"):
    return f"{name}_{number}_assignsubmission_{plugin}/{file}"


@pytest.mark.parametrize("roster", [CANVAS, BY_NUMBER], ids=["export", "own"])
def test_a_week_on_canvas(keys, check, roster):
    ann, namesake, bo = keys(roster)
    files = {
        "leeann_101_5001_hw.answers": one_wrong(ann),
        "leeann_LATE_101_5009_hw-1.answers": ann,
        "leeann_102_5002_hw.answers": answering(one_wrong(namesake), "student", ""),
        "núñezbo_103_text.html": canvas_page(as_pasted(bo)),
    }
    result = check(files, CANVAS, "--feedback", "up.zip")
    assert [student["status"] for student in result["students"]] == ["marked"] * 3
    expected = CANVAS.replace('",,80', '",20.00,80').replace("alee2,A,,", "alee2,A,,15.00")
    assert Path("up.csv").read_bytes() == expected.replace("bn,B,,", "bn,B,,20.00").encode()
    feedback = delivered_by_canvas("up.zip", {"5009": "101", "5002": "102"})
    assert {id: re.search(r"\d of 4", text)[0] for id, text in feedback.items()} == {
        "101": "4 of 4",
        "102": "3 of 4",
    }
    assert ZipFile("up.zip").namelist()[-1].startswith("send-by-hand/")


@pytest.mark.parametrize(
    "roster", [WORKSHEET, GERMAN_WORKSHEET, MOODLE, GERMAN_MOODLE, BY_EMAIL], ids=range(5)
)
@pytest.mark.parametrize(
    ("export", "options", "heading", "marks"),
    [
        (WORKSHEET, [], "Grade", ["20.00", "15.00", "20.00"]),
        (GERMAN_WORKSHEET, [], "Bewertung", ["20,00", "15,00", "20,00"]),
        (MOODLE, ["--out-of", 10], "Assignment: Homework 5 (Real)", ["10.00", "7.50", "10.00"]),
        (
            GERMAN_MOODLE,
            ["--out-of", 10, "--column", "blatt 5"],
            "Aufgabe: Blatt 5 (Punkte)",
            ["10.00", "7.50", "10.00"],
        ),
    ],
    ids=["worksheet", "german-worksheet", "gradebook", "german-gradebook"],
)
def test_a_week_on_moodle(keys, check, roster, export, options, heading, marks):
    ann, namesake, bo = keys(roster)
    files = {
        on_moodle("Ann Lee", 11): ann,
        on_moodle("Ann Lee", 11, "onlinetext.html", "onlinetext"): moodle_page(as_pasted(ann)),
        on_moodle("Ann Lee", 12): one_wrong(namesake),
        on_moodle("Ann Lee", 12, "onlinetext.html", "onlinetext"): moodle_page("<p><br></p>"),
        on_moodle("Bo Núñez", 13, "onlinetext.html", "onlinetext"): moodle_page(as_pasted(bo)),
    }
    assert not_entered(check(files, export, "--feedback", "up.zip", *options)) == {}
    email = "Email address" if "Email" in export else "E-Mail-Adresse"
    addresses = ["alee@example.edu", "o'lee@example.edu", "bn@example.edu"]
    assert column("up.csv", heading, email) == dict(zip(addresses, marks, strict=True))
    feedback = delivered_by_moodle("up.zip")
    assert list(feedback) == ["11", "12", "13"]
    assert "3 of 4" in feedback["12"]


def test_split_names_semicolons_and_decimal_commas(keys, check):
    export = (
        "LastName;FirstName;ID;SIS Login ID;Section;HW (1);Current Score\n;;;;;Muted;\n"
        "    Points Possible;;;;;7,50;(schreibgeschützt)\nLee;Ann;101;alee;A;;1,5\n"
        "Student;Test;999;x;A;;\n"
    )
    (ann,) = keys(export)
    check({"leeann_101_1_a.txt": one_wrong(ann)}, export)
    assert Path("up.csv").read_text("utf-8") == export.replace("A;;1,5", "A;5,63;1,5")


@given(
    st.lists(st.lists(st.text('a ,;"\n\ré=\u2028'), min_size=4, max_size=4), min_size=1),
    st.sampled_from(",;\t"),
)
def test_a_copy_differs_in_one_cell_whatever_the_others_hold(tmp_path_factory, rows, delimiter):
    def as_csv(rows):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows(
            [["Student", "ID", "Section", "HW (1)", "Notes"], *(["x", *row] for row in rows)]
        )
        return text.getvalue().encode()

    path = tmp_path_factory.getbasetemp() / "export.csv"
    path.write_bytes(as_csv(rows))
    export = read_export(str(path))
    rows[-1][2] = "7,50"
    assert export.with_cells({export.rows[-1].cells[3]: "7,50"}) == as_csv(rows)


@pytest.mark.parametrize(
    ("share", "maximum", "points"),
    [("2/3", "20", "13.33"), ("1/8", "1", "0.13"), ("0", "5", "0.00"), ("1", "0.125", "0.12")],
)
def test_scaling(share, maximum, points):
    assert Column(0, "", Fraction(maximum)).points(Fraction(share)) == points


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (lambda key: answering(key, "merge 2 height", "see photo"), "The rest earns 3 of 4"),
        (lambda key: answering(key, "student", "102"), "provisional"),
        (lambda key: re.sub(r"(?m)^(merge.*=).*", r"\1", key), "blank"),
        (lambda key: "%PDF", "unreadable"),
        (lambda key: answering(key, "assignment", "0123456789ab"), "foreign"),
    ],
)
def test_a_doubtful_or_missing_mark_stays_as_it_was(keys, check, edit, why):
    export = CANVAS.replace('",,80', '",7.00,80').replace("alee2,A,,", "alee2,A,,3")
    left = not_entered(check({"leeann_101_1_a.txt": edit(keys()[0])}, export))
    assert Path("up.csv").read_bytes() == export.encode()
    assert list(left) == ["Lee, Ann (101)", "Lee, Ann (102)", "Núñez, Bo (103)"]
    assert why in left["Lee, Ann (101)"]


def test_an_excuse_stays_and_a_replaced_mark_is_listed(keys, check):
    export = CANVAS.replace('",,80', '",EX,80').replace("alee2,A,,", "alee2,A,,3.00")
    export = export.replace("bn,B,,", "bn,B,,20")
    result = check({f"x_{101 + n}_{n + 1}_a.txt": key for n, key in enumerate(keys())}, export)
    assert column("up.csv", HOMEWORK, "ID") == {"101": "EX", "102": "20.00", "103": "20.00"}
    assert list(not_entered(result)) == ["Lee, Ann (101)"]
    changed = [{"student": "Lee, Ann (102)", "before": "3.00", "after": "20.00"}]
    assert result["gradebook"]["changed"] == changed


def test_a_locked_grade_stays(keys, check):
    export = WORKSHEET.replace("Yes", "No", 1)
    result = check({on_moodle("Ann Lee", 11): keys(WORKSHEET)[0]}, export)
    assert "locked" in not_entered(result)["Ann Lee (Participant 11)"]
    assert Path("up.csv").read_bytes() == export.encode()


@pytest.mark.parametrize("roster", [CANVAS, BY_NUMBER], ids=["export", "own"])
@pytest.mark.parametrize("stranger", ["studenttest_999", "núñezbo_555"])
def test_another_account_earns_nobody_a_mark(keys, check, roster, stranger):
    ann, _, bo = keys(roster)
    files = {"leeann_101_1_a.txt": ann, f"{stranger}_2_a.txt": bo}
    result = check(files, CANVAS, "--feedback", "up.zip")
    assert column("up.csv", HOMEWORK, "ID") == {"101": "20.00"}
    assert "another Canvas account" in not_entered(result)["Núñez, Bo (103)"]
    assert list(delivered_by_canvas("up.zip", {"1": "101", "2": stranger[-3:]})) == ["101"]


def test_an_id_that_is_a_classmates_number_by_chance(keys, check):
    export = CANVAS.replace('"Lee, Ann",102', '"Lee, Cy",102')
    ann, cy = keys("id,name\n102,Ann Lee\n101,Cy Lee")
    check({"a.txt": ann, "b.txt": one_wrong(cy)}, export)
    assert column("up.csv", HOMEWORK, "ID") == {"101": "20.00", "102": "15.00"}


def test_namesakes_with_no_shared_id_are_not_guessed(keys, check):
    sheets = keys("id,name\na,Ann Lee\nb,Ann Lee\nc,Bo Nunez")
    result = check({f"{n}.txt": key for n, key in enumerate(sheets)})
    assert column("up.csv", HOMEWORK, "ID") == {"103": "20.00"}
    assert "It earns 20.00" in not_entered(result)["Ann Lee (a)"]


def test_anonymous_marking(keys, check):
    ann, namesake, _ = keys()
    files = {"LATE_anon_Xk3bQ_7_a.txt": ann, "anon_12345_text.html": as_pasted(namesake)}
    check(files, CANVAS, "--feedback", "up.zip")
    assert column("up.csv", HOMEWORK, "ID") == {"101": "20.00", "102": "20.00"}
    assert list(delivered_by_canvas("up.zip", {"7": "Xk3bQ"})) == ["Xk3bQ"]


def test_one_exercise_for_everyone(keys, check):
    sheet = answering(keys()[0], "student", "")
    files = {"leeann_102_1_a.txt": sheet, "bo.txt": answering(one_wrong(sheet), "student", "bn")}
    check(files, exercise="week/students/101/101.toml")
    assert column("up.csv", HOMEWORK, "ID") == {"102": "20.00", "103": "15.00"}


def test_two_halves_of_a_sheet_are_not_two_versions(keys, check):
    ann = keys()[0]
    halves = [re.sub(rf"(?m)^(merge {n}.*=).*", r"\1", ann) for n in (1, 2)]
    result = check({f"leeann_101_{n}_page-{n}.txt": x for n, x in enumerate(halves, 1)})
    assert result["students"][0]["status"] == "doubled"


def test_canvas_test_student_is_never_missing(keys, check):
    assert len(keys()) == 3
    record = json.loads(Path("week/class.json").read_bytes())
    record["students"]["999"] = "Student, Test"  # as 0.2.0 wrote it
    Path("week/class.json").write_text(json.dumps(record))
    files = {path.name: path.read_bytes() for path in Path("week/keys").iterdir()}
    assert len(check(files, status=0)["students"]) == 3


TWO_COLUMNS = CANVAS.replace("Notes", "Homework 5 (7)")


@pytest.mark.parametrize(
    ("export", "options", "said"),
    [
        (TWO_COLUMNS, "", '--column "Homework 5 (7)"\n  --column "Homework 5 (88124)"'),
        (TWO_COLUMNS, "--column|homework 5", "has 2 columns"),
        (TWO_COLUMNS, "--column|Homework 5 (7)", "--out-of"),
        (CANVAS, "--column|Current Score", "has no columns"),
        (CANVAS, "--out-of|10", "is out of 20.00"),
        (CANVAS, "--out-of|nan", "above 0"),
        (CANVAS, "--csv|export.csv", "would overwrite export.csv"),
        (CANVAS, "--csv|roster.csv", "someone's work"),
        (CANVAS, "--feedback|in.zip", "would overwrite in.zip"),
        (CANVAS, "--feedback|theirs.zip", "someone's work"),
        (CANVAS, "--feedback|nowhere/up.zip", "a folder that exists"),
        (CANVAS.replace(",101,", ",201,"), "", "Is it the export of this class"),
        (MOODLE, "", "--out-of"),
        (WORKSHEET.replace("Maximum grade", "Scale"), "", "on a scale"),
        (BY_NUMBER, "", "not an export"),
        ("", "", "not an export"),
    ],
    ids=range(16),
)
def test_a_fault_is_found_before_the_marking(keys, check, monkeypatch, export, options, said):
    files = {"leeann_101_1_a.txt": keys()[0]}
    download({"a": "b"}, "theirs.zip")
    monkeypatch.setattr(ClassMarks, "take", lambda *_: pytest.fail("It began to mark."))
    assert said in check(files, export, *filter(None, options.split("|")), status=2)
    assert not Path("up.csv").exists()


def test_marking_again_keeps_what_it_would_change(keys, check):
    ann = keys()[0]
    for sheet in (one_wrong(ann), ann, ann):
        check({"leeann_101_1_a.txt": sheet}, CANVAS, "--feedback", "up.zip")
    kept = ["up-earlier-1.csv", "up-earlier-1.zip", "up.csv", "up.zip"]
    assert sorted(path.name for path in Path().glob("up*")) == kept
    assert column("up-earlier-1.csv", HOMEWORK, "ID") == {"101": "15.00"}
    Path("up.csv").write_bytes(edited := Path("up.csv").read_bytes().replace(b"B,,", b"B,,9"))
    assert "someone's work" in check({"leeann_101_1_a.txt": ann}, status=2)
    assert Path("up.csv").read_bytes() == edited


@pytest.fixture
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_grade_fills_in_canvas_and_the_later_upload_counts(cli, monkeypatch, in_scratch_folder):
    cases = grader.battery()[:1]
    monkeypatch.setattr(grader, "battery", lambda: cases)
    right = (SUPPORT / "hw1_program.py").read_text()
    Path("export.csv").write_text(CANVAS, "utf-8")
    download({"leeann_101_1_hw.py": "", "leeann_102_2_hw.py": "", "núñezbo_103_text.html": "a"})
    download({"leeann_LATE_101_3_hw-1.py": right}, "late.zip")
    options = "--each late.zip --each in.zip --unconfined --gradebook export.csv --csv up.csv"
    command = "--", sys.executable, "hw.py", "none"
    shown = cli("grade", *options.split(), "--feedback", "up.zip", *command, status=1).stdout
    assert column("up.csv", HOMEWORK, "ID") == {"101": "20.00", "102": "0.00"}
    assert "Núñez, Bo (103)" in shown.partition("Not entered")[2]
    feedback = delivered_by_canvas("up.zip", {"3": "101", "2": "102"})
    assert [text.split()[0] for text in feedback.values()] == ["Passed", "Failed"]


def test_debug_fills_in_moodle(cli, in_scratch_folder):
    wrong = (ROOT / "examples/mine.py").read_text()
    Path("export.csv").write_text(WORKSHEET, "utf-8")
    files = {
        on_moodle("Ann Lee", 11, "a.py"): wrong,
        on_moodle("Ann Lee", 12, "a.py"): wrong.replace("=False)]", "=False)].astype(float)"),
        on_moodle("Ann Lee", 12, "onlinetext.html", "onlinetext"): moodle_page("See my file."),
        on_moodle("Group A", 13, "a.py"): "",  # its number is the group's, and not Bo's
    }
    download(files)
    options = "--each in.zip --unconfined --gradebook export.csv --csv up.csv --feedback up.zip"
    shown = cli("debug", *options.split(), "--python", sys.executable, status=1).stdout
    marks = {"Participant 11": "0.00", "Participant 12": "20.00"}
    assert column("up.csv", "Grade", "Identifier") == marks
    assert "Group A_13, is not in the gradebook" in " ".join(shown.split())
    assert "centroids = X[np.random.choice" in delivered_by_moodle("up.zip")["11"]
    assert list(delivered_by_moodle("up.zip")) == ["11", "12"]
