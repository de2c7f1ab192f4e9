"""From a folder or a zip of hand-ins to marks, feedback and a summary."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from paths import ROOT

IDS = ["007", "7b", "010", "x.y@z"]


@pytest.fixture
def keys(assigned):
    return {id: Path("week", "keys", f"{id}.answers").read_text("utf-8") for id in IDS}


@pytest.fixture
def check(cli):
    """Zips the hand-ins and marks them. Returns the CSV's rows by id, and the summary."""

    def run(handins, exercise="week", status=1):
        with ZipFile("in.zip", "w", ZIP_DEFLATED) as archive:
            for name, content in handins.items():
                archive.writestr(name, content)
        shown = cli("check", exercise, "--each", "in.zip", "--csv", "marks.csv", status=status)
        rows = csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())
        return {row["id"]: row for row in rows}, " ".join(shown.stdout.split())

    return run


def standing(rows):
    return [(row["score"], row["status"]) for row in rows.values()]


def answering(sheet, key, answer):
    return re.sub(rf"(?m)^{key} = .*", f"{key} = {answer}", sheet)


def test_a_class_that_is_all_right(keys, check):
    rows, _ = check({f"{n}.txt": key for n, key in enumerate(keys.values())}, status=0)
    assert list(rows) == IDS
    assert {(row["score"], row["out_of"], row["part 2"]) for row in rows.values()} == {
        ("14", "14", "3")
    }
    assert [row["name"] for row in rows.values()] == ["José Núñez", "Lee, Ann", "'=cmd|<b>", "李明"]
    assert Path("marks.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    assert Path("week/feedback/007.txt").read_text("utf-8").startswith("José Núñez (007): 14 of 14")


@pytest.mark.parametrize(
    "name",
    [
        "leeann_4417_90210_my answers-1.txt",
        "leeann_LATE_4417_90210_hw.answers",
        "Ann Lee_31_assignsubmission_file_/work/hw.txt",
        "Ann Lee_31_assignsubmission_file/hw.txt",
        "Ann Lee_31_assignsubmission_file_hw.txt",
        "week5/7B.answers.txt",
        "7b/hw",
        "hw5_7b (1).txt",
    ],
)
def test_a_sheet_that_has_lost_its_id_is_known_by_its_name(keys, check, name):
    rows, _ = check(
        {name: answering(keys["7b"], "student", ""), "__MACOSX/._x": "", ".DS_Store": ""}
    )
    assert standing(rows) == [("", "missing"), ("14", "marked"), ("", "missing"), ("", "missing")]


def test_nothing_odd_stops_the_run_or_counts_as_zero(keys, check):
    rows, summary = check(
        {
            "a.txt": keys["007"],
            "a (1).txt": answering(keys["007"], "merge 1 height", "99"),
            "leeann_1_2_scan.pdf": b"%PDF-1.4",
            "b.txt": answering(keys["010"], "assignment", "0123456789ab"),
            "c.txt": answering(keys["010"], "student", "999"),
            "notes.txt": "Sorry",
            "large.txt": " " * 2_000_000,
            "noise": bytes(range(256)),
        }
    )
    assert standing(rows) == [("", "doubled"), ("", "unreadable"), ("", "foreign"), ("", "missing")]
    assert {row["out_of"] for row in rows.values()} == {"14"}
    for said in (
        "a (1).txt earns 13 of 14",
        "is a PDF",
        "another assignment",
        "'999'",
        "notes.txt",
    ):
        assert said in summary.partition("For a person")[2]
    assert "large.txt is over 1 MB" in summary
    assert "no mark yet" in Path("week/feedback/007.txt").read_text("utf-8")


def test_a_mark_that_a_person_may_change_is_provisional(keys, check):
    blank = {id: Path("week", "students", id, f"{id}.answers").read_bytes() for id in IDS}
    rows, _ = check(
        {
            "a": answering(keys["007"], "merge 1 height", "see photo"),
            "b": keys["7b"].encode("utf-16"),
            "b-blank": blank["7b"],
            "c": blank["010"],
        }
    )
    assert standing(rows)[:3] == [
        ("", "provisional"),
        ("14", "provisional"),
        ("0", "provisional"),
    ]
    assert "merge 1 height is unreadable" in rows["007"]["notes"]
    assert "The rest earns 13 of 14" in rows["007"]["notes"]
    assert (rows["007"]["part 1"], rows["007"]["part 2"]) == ("", "3")


def test_the_wrong_file_is_not_a_blank_sheet(keys, check):
    own = Path("week/students")
    rows, _ = check(
        {
            "007/a": (own / "007/007.answers").read_bytes(),
            "007/working.pdf": b"%PDF",
            "7b.toml": (own / "7b/7b.toml").read_bytes(),
        }
    )
    assert standing(rows)[:2] == [("", "unreadable")] * 2
    assert "working.pdf is a PDF" in Path("week/feedback/007.txt").read_text("utf-8")
    assert "the file of questions" in rows["7b"]["notes"]


def test_with_no_roster_a_sender_of_no_sheet_still_has_a_row(assign, check):
    assert standing(check({"pat_6_16_hw.pdf": b"%PDF"}, "hw4-em")[0]) == [("", "unreadable")]


def test_a_copy_earns_little(keys, check):
    rows, _ = check({"a": answering(keys["007"], "student", "10")})
    assert float(rows["010"]["score"]) < 7


def test_the_summary_counts_students(keys, check, cli):
    def undivided(key):
        weights = re.search(r"weights = \((.*), (.*)\)", key)
        return answering(key, "iteration 1 weights", f"4 * {weights[1]}, 4 * {weights[2]}")

    rows, summary = check({id: undivided(keys[id]) if id != "007" else keys[id] for id in IDS})
    assert [row["mistakes"] for row in rows.values()] == ["", *["weights-not-divided"] * 3]
    assert "least 13, median 13, most 14" in summary
    assert "3 Seems to have used the sum of a component's responsibilities" in summary
    result = json.loads(
        cli("check", "week", "--each", "in.zip", "--format", "json", status=1).stdout
    )
    assert result["hardest_steps"] == [
        {"step": "part 2, iteration 1 weights", "wrong": 3, "left_out": 0}
    ]
    assert [student["score"] for student in result["students"]] == [14, 13, 13, 13]


def test_one_exercise_for_everyone_needs_no_roster(assign, check, cli):
    key = cli("check", "hw4-em", "--template", "--reveal").stdout
    sheets = {"a": answering(key, "student", "../../x"), "Bo_2_assignsubmission_file/a": key}
    rows, _ = check(sheets, "hw4-em", status=0)
    assert list(rows) == ["Bo_2", "../../x"]
    assert sorted(os.listdir("feedback")) == ["(row 2).txt", ".kmtrace-feedback", "Bo_2.txt"]  # noqa: PTH208


def test_a_zip_writes_nowhere_and_a_damaged_member_costs_only_itself(keys, cli, tmp_path):
    with ZipFile("in.zip", "w") as archive:
        archive.writestr("../../out.txt", keys["007"])
        archive.writestr("/7b.txt", keys["7b"], ZIP_BZIP2)
        archive.writestr("010.txt", keys["010"] + "# CHANGED")
    Path("in.zip").write_bytes(Path("in.zip").read_bytes().replace(b"CHANGED", b"changed"))
    before = set(tmp_path.parent.rglob("*.txt"))
    shown = cli("check", "week", "--each", "in.zip", "--format", "json", status=1).stdout
    statuses = [student["status"] for student in json.loads(shown)["students"]]
    assert statuses == ["marked", "unreadable", "unreadable", "missing"]
    assert {path.parent.name for path in set(tmp_path.parent.rglob("*.txt")) - before} == {
        "feedback"
    }


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_a_link_to_the_key_is_not_followed(keys, cli):
    Path("in/007").mkdir(parents=True)
    Path("in/007/a").symlink_to(Path("week/keys/007.answers").resolve())
    os.mkfifo("in/pipe")
    assert "0 of 4 students" in cli("check", "week", "--each", "in", status=1).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("week --each nowhere", "Cannot read the folder"),
        ("week --each quiz.toml", "nor a zip"),
        ("week --each week/keys --csv roster.xlsx", "ends in .csv"),
        ("week --each week/keys --csv week/keys/marks.csv", "among the hand-ins"),
        ("week --each week/keys --feedback week/keys", "among the hand-ins"),
        ("week --each week/keys --gradescope r.json", "one submission"),
        ("week --each week/keys -o week/class.json", "would overwrite"),
        ("week/keys --each week/keys", "has no class.json"),
        ("week week/keys", "several sheets"),
        ("week --template", "is a folder"),
        ("week week/keys/007.answers --csv marks.csv", "--each"),
    ],
)
def test_bad_arguments(keys, cli, arguments, cause):
    assert cause in cli("check", *arguments.split(), status=2).stderr


def test_the_marks_do_not_replace_the_roster(keys, cli):
    refusal = cli("check", "week", "--each", "week/keys", "--csv", "roster.csv", status=2)
    assert "someone's work" in refusal.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs bash")
@pytest.mark.parametrize(("is_sheet", "score"), [(True, 13), (False, None)])
def test_the_manuals_recipe_works_in_gradescopes_layout(keys, tmp_path, is_sheet, score):
    manual = (ROOT / "docs" / "class.md").read_text("utf-8")
    (script,) = re.findall(r"```bash\n(.*?)```", manual, re.DOTALL)
    for folder in ("source", "submission", "results"):
        Path(folder).mkdir()
    Path("week").rename("source/week5")
    sheet = answering(keys["007"], "merge 1 height", "99") if is_sheet else "%PDF"
    Path("submission/any name.txt").write_text(sheet, "utf-8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    script = script.replace("/autograder", tmp_path.as_posix())
    subprocess.run(["bash", "-c", script], env=os.environ | {"PATH": path}, check=True)
    results = json.loads(Path("results/results.json").read_text("utf-8"))
    assert results.get("score") == score
    assert [test.get("score") for test in results["tests"]] == ([10, 3] if is_sheet else [None])
    assert ("José Núñez (007): 13 of 14" if is_sheet else "Not marked") in results["output"]


def test_a_mistake_that_one_answer_settles_is_counted_once(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tree.toml").write_text(
        'kind = "hierarchy"\npoints = [0, 4, 10, 19]\nlinkage = "complete"'
    )
    Path("sheets").mkdir()
    # By single linkage. Average linkage would make that second merge too, but not at that height.
    answers = ["1 = 0 + 4", "1 height = 4", "2 = {0, 4} {10}", "2 height = 6"]
    Path("sheets/a.answers").write_text("".join(f"merge {line}\n" for line in answers))
    arguments = "--each", "sheets", "--asks", "merges,heights", "--format", "json"
    summary = json.loads(cli("check", "tree.toml", *arguments, status=1).stdout)
    assert [row["mistake"] for row in summary["commonest_mistakes"]] == ["single-linkage"]
