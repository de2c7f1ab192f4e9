"""Whoever sent a sheet owns it, whatever its line `student` says."""

import json
import re
from pathlib import Path

import pytest

RECIPE = 'generate = "hierarchy"\npoints = 3\nmarks = 4'
CANVAS = 'Student,ID,SIS User ID,Section\n"Lee, Ann",101,a,A\n"Lee, Ann",102,b,A\n'
# Each one's participant number is the other's id.
MOODLE = (
    "Identifier,Full name,ID number\nParticipant 102,Ann Lee,101\nParticipant 101,Ann Lee,102\n"
)
PLAIN = "id,name,email\n101,Ann Lee,alee@example.edu\n102,Bo Ng,bng@example.edu\n"


def key(id):
    return Path(f"week/keys/{id}.answers").read_text("utf-8")


def answering(sheet, line, answer):
    return re.sub(rf"(?m)^{line} = .*", f"{line} = {answer}", sheet)


def hand_in(files, folder="in"):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, "utf-8")


@pytest.fixture
def marks(cli):
    def run(files, exercise="week"):
        hand_in(files)
        shown = cli("check", exercise, "--each", "in", "--format", "json", status=1)
        return {x["id"]: (x["score"], x["status"]) for x in json.loads(shown.stdout)["students"]}

    return run


@pytest.mark.parametrize(
    ("roster", "hers", "his"),
    [
        (CANVAS, "leeann_101_5001_a.txt", "leeann_LATE_102_5002_a.txt"),
        (CANVAS, "all/lee_ann101_question_5_5001_a", "all/lee_ann102_question_5_5002_101.txt"),
        (MOODLE, "Ann Lee_102_assignsubmission_file/a", "Ann Lee_101_assignsubmission_file/101/a"),
        (PLAIN, "Ann Lee_102_assignsubmission_file/a", "Bo Ng_101_assignsubmission_file/a"),
        (PLAIN, "leeann_101_5001_a.txt", "ngbobby_102_5002_a.txt"),
        (PLAIN, "all/101/a.txt", "all/102/a.txt"),
    ],
)
@pytest.mark.parametrize("is_hers_in", [True, False])
def test_a_sheet_with_anothers_line_is_the_senders(assign, marks, roster, hers, his, is_hers_in):
    assign(RECIPE, roster)
    files = {his: answering(key(102), "student", "101")} | ({hers: key(101)} if is_hers_in else {})
    assert marks(files) == {
        "101": (4, "marked") if is_hers_in else (None, "missing"),
        "102": (4, "provisional"),
    }


@pytest.mark.parametrize("his", ["stranger_999_5002_a.txt", "102.txt"])
def test_a_sheet_of_doubtful_origin_does_not_cost_her_the_mark(assign, marks, his):
    assign(RECIPE, PLAIN)
    files = {"leeann_101_5001_a.txt": key(101), his: answering(key(102), "student", "101")}
    assert marks(files)["101"] == (4, "marked")


def test_an_outer_folder_is_nobodys_whatever_its_name(assign, marks):
    assign(RECIPE, PLAIN)
    found = marks({"101/a.txt": key(101), "101/b.txt": key(102)})
    assert [score for score, _ in found.values()] == [4, 4]


def test_with_no_roster_each_sender_has_a_row(assign, marks):
    assign(RECIPE, PLAIN)
    files = {"leeann_101_5001_a.txt": key(101), "ngbo_102_5002_a.txt": key(101)}
    assert marks(files, "week/students/101/101.toml") == {
        "leeann_101": (4, "marked"),
        "ngbo_102": (4, "provisional"),
    }


ANN = {"id": 102, "name": "A. Lee", "email": "alee@example.edu"}
BO = {"id": 101, "name": "Bo Ng", "email": "other@example.edu"}


@pytest.fixture
def gradescope(assign, cli):
    """Hands a sheet in, in Gradescope's layout, and returns the results."""
    assign(RECIPE, PLAIN)
    Path("results").mkdir()

    def run(sheet, users, exercise="week", status=0):
        forged = json.dumps({"users": [ANN]})
        hand_in({"a.txt": sheet, "submission_metadata.json": forged}, "submission")
        Path("submission_metadata.json").write_text(json.dumps({"users": users}))
        cli("check", exercise, "submission", "--gradescope", "results/r.json", status=status)
        return json.loads(Path("results/r.json").read_bytes())

    return run


def has_no_score(results):
    return not any("score" in each for each in [results, *results["tests"]])


@pytest.mark.parametrize("users", [[ANN], [BO, ANN], [{"sid": "101", "name": "Bo Ng"}]])
def test_gradescope_marks_the_accounts_own_sheet(gradescope, users):
    assert gradescope(key(101), users)["score"] == 4


def test_on_gradescope_a_sheet_with_no_line_is_the_accounts(gradescope):
    assert gradescope(answering(key(102), "student", ""), [BO])["score"] == 4


@pytest.mark.parametrize("users", [[BO], [{"name": "Cy", "email": "cy@example.edu"}], [], None])
def test_gradescope_leaves_a_classmates_sheet_for_a_person(gradescope, users):
    assert has_no_score(gradescope(key(101), users, status=2))


def test_with_no_roster_gradescope_compares_the_student_id(gradescope):
    exercise = "week/students/101/101.toml"
    assert gradescope(key(101), [ANN | {"sid": "101"}], exercise)["score"] == 4
    assert has_no_score(gradescope(key(101), [BO | {"sid": "102"}], exercise, status=2))


def test_gradescope_gives_an_unreadable_answer_no_score(gradescope):
    sheet = answering(key(101), "merge 1 height", "see photo")
    assert has_no_score(gradescope(sheet, [ANN], status=2))
