"""Finding each student's program, for `grade --each` and `debug --each`."""

import csv
import io
import json
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from paths import ROOT, SUPPORT

from kmtrace.classroom.handins import files as handins
from kmtrace.classroom.reports.marks_file import csv_text
from kmtrace.cli.class_programs import Judging, each_submission
from kmtrace.cli.classwork import ClassOptions
from kmtrace.cli.output import Output
from kmtrace.programs.hw1 import grader

JAVA = "java HW1 javac *.java"
UUID = "0b9c3f52-7a41-4d0e-9a55-2f6c1e8d7b30"


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def zipped(files):
    """`files` is a list of names, each of which holds itself, or a dictionary."""
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name in files:
            archive.writestr(name, files[name] if isinstance(files, dict) else name)
    return content.getvalue()


def names_in(folder, progress=None):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return " ".join(sorted(path.relative_to(folder).as_posix() for path in paths))


def judging(judge, endings=()):
    def as_csv(results):
        return csv_text([("submission", "score"), *results.items()])

    return Judging(judge, str, str, lambda _: None, list, as_csv, lambda _: [], dict, endings)


def found(*sources, command=JAVA, judge=names_in, marks=None):
    """Return what the judge sees of each submission. With no command, as `debug` looks."""
    names = [f"in{number}.zip" for number in range(len(sources))]
    for name, files in zip(names, sources, strict=True):
        Path(name).write_bytes(zipped(files))
    options = ClassOptions(tuple(names), marks, None)
    options.check_beside_program(None, command.split())
    return each_submission(options, judging(judge, () if command else (".py",)), Output())


@pytest.mark.parametrize("outer", ["", "hw/", "a/b/"])
@pytest.mark.parametrize(("command", "ending"), [(JAVA, "java"), ("", "py")])
@pytest.mark.parametrize(
    ("ann", "bo", "names"),
    [
        ("ann/HW1", "bo/HW1", ["ann", "bo"]),
        ("leeann_101_5001_HW1", "ngbo_LATE_102_5002_HW1-1", ["leeann_101", "ngbo_102"]),
        (
            f"anon_Xk3bQ_5001_HW1-{UUID}",
            "ng_bo2_question_5_7_HW1",
            ["anon_Xk3bQ", "ng_bo_2"],
        ),
        (
            "A_1_assignsubmission_file/HW1",
            "A_2_assignsubmission_file/HW1",
            ["A_1_assignsubmission_file", "A_2_assignsubmission_file"],
        ),
    ],
)
def test_each_submission_of_a_download(outer, command, ending, ann, bo, names):
    files = [f"{outer}{name}.{ending}" for name in (ann, bo)] + ["README.txt"]
    assert found(files, command=command) == dict.fromkeys(names, f"HW1.{ending}")


def test_lone_programs_and_zips_in_an_outer_folder():
    assert list(found(["hw/ann.py", "hw/bo.py"], command="")) == ["ann.py", "bo.py"]
    own = zipped(["HW1.java"])
    both = {"ann.zip": "HW1.java", "bo.zip": "HW1.java"}
    assert found({"hw/ann.zip": own, "hw/bo.zip": own}) == both
    assert found({"download.zip": zipped({"ann.zip": own, "bo.zip": own})}) == both


@pytest.mark.parametrize(
    ("files", "command", "seen"),
    [
        (["ann/report.pdf", "ann/hw/src/HW1.java", "ann/hw/doc/a.txt"], JAVA, "HW1.java"),
        (
            ["ann/HW1.java", "ann/old/HW1.java", "ann/t/T.java"],
            JAVA,
            "HW1.java old/HW1.java t/T.java",
        ),
        (["ann/hw/src/HW1.java"], "java -cp src HW1 javac src/*.java", "src/HW1.java"),
        (["ann/hw/Makefile", "ann/hw/src/HW1.java"], "java HW1 make", "Makefile src/HW1.java"),
        ({"ann/hw.zip": zipped(["hw/HW1.java", "__MACOSX/._HW1.java"])}, JAVA, "HW1.java"),
        ({"leeann_1_2_hw-1.zip": zipped({"b.zip": zipped(["HW1.java"])})}, JAVA, "HW1.java"),
        ({"leeann_1_2_hw.zip": zipped(["hw/a.py", "hw/b.py"])}, "", "hw/a.py hw/b.py"),
        ({"ann/HW1.java": "", "ann/old.zip": zipped(["HW1.java"])}, JAVA, "HW1.java old.zip"),
        (["leeann_1_2_hw-1.py"], "python hw-1.py", "hw-1.py"),
        (["leeann_1_2_part-1.py", "leeann_1_3_part-2.py"], "", "part-1.py part-2.py"),
        (["ann/hw.py", "ann/out_1_2_a.txt"], "python hw.py", "hw.py out_1_2_a.txt"),
    ],
)
def test_one_students_program_is_found(files, command, seen):
    assert list(found(files, command=command).values()) == [seen]


def test_of_two_uploads_to_canvas_the_later_counts():
    files = ["leeann_101_5001_HW1.java", "leeann_LATE_101_5007_HW1-1.java"]
    texts = found(files, judge=lambda folder, _: [path.read_text() for path in folder.iterdir()])
    assert texts == {"leeann_101": files[1:]}


def test_what_is_in_doubt_or_too_large_is_not_run_and_costs_nobody_else(monkeypatch):
    monkeypatch.setattr(handins, "MOST_MEGABYTES", 1)
    half = zipped({"data": bytes(600_000)})
    files = {"ann/HW1.java": "", "bo/a/HW1.java": "", "bo/b/HW1.java": "", "cy/hw.zip": "damaged"}
    results = found(files | {"di/hw.zip": zipped({"a.zip": half, "b.zip": half})})
    assert results["ann"] == "HW1.java"
    assert "a program in each of a and b" in results["bo"]
    assert "not a zip that opens" in results["cy"]
    assert "unpacks to over 1 MB" in results["di"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_in_an_outer_folder_a_link_to_a_classmate_is_not_followed():
    for name in ("ann", "bo"):
        Path("in/all", name).mkdir(parents=True)
    Path("in/all/ann/HW1.java").touch()
    Path("in/all/ann/Copy.java").symlink_to("HW1.java")
    Path("in/all/bo/HW1.java").symlink_to("../ann/HW1.java")
    options = ClassOptions(("in",), None, None, JAVA.split())
    results = each_submission(options, judging(names_in), Output())
    assert results["ann"] == "Copy.java HW1.java"
    assert "a link out of its own folder" in results["bo"]


def test_several_sources_are_marked_together():
    results = found(["ann/HW1.java", "bo/HW1.java"], ["bo/HW1.java", "cy/HW1.java"])
    assert list(results) == ["ann", "bo", "bo (again, in in1.zip)", "cy"]


def test_an_interrupted_marking_leaves_the_earlier_marks(capsys):
    files = ["ann/HW1.java", "bo/HW1.java"]
    for _ in range(2):
        found(files, marks="marks.csv", judge=lambda folder, _: f"It crashed in {folder}.")
    assert [path.name for path in Path().glob("*.csv")] == ["marks.csv"]
    earlier, scores = Path("marks.csv").read_bytes(), [7]

    def interrupted(folder, progress):
        if not scores:
            raise KeyboardInterrupt
        return scores.pop()

    with pytest.raises(KeyboardInterrupt):
        found(files, marks="marks.csv", judge=interrupted)
    assert Path("marks.csv").read_bytes() == earlier
    assert "The marks so far are in marks-2.csv" in capsys.readouterr().err
    assert Path("marks-2.csv").read_text("utf-8-sig").split() == ["submission,score", "ann,7"]


def test_grade_marks_a_program_in_a_renamed_zip_in_an_outer_folder(cli, monkeypatch):
    cases = grader.battery()[:1]
    monkeypatch.setattr(grader, "battery", lambda: cases)
    source = (SUPPORT / "hw1_program.py").read_text()
    Path("in.zip").write_bytes(zipped({"all/leeann_1_2_hw-1.zip": zipped({"hw/hw1.py": source})}))
    options = "--each", "in.zip", "--unconfined", "--format", "json"
    shown = cli("grade", *options, "--", sys.executable, "hw1.py", "none")
    (one,) = json.loads(shown.stdout)["submissions"]
    assert (one["name"], one["passed"]) == ("leeann_1", 1)


def test_debug_marks_a_program_in_a_students_zip(cli):
    own = zipped({"hw/mine.py": (ROOT / "examples/mine.py").read_text()})
    Path("in.zip").write_bytes(zipped({"all/Ann_1_assignsubmission_file/hw.zip": own}))
    options = "--each", "in.zip", "--unconfined", "--csv", "marks.csv", "--python", sys.executable
    cli("debug", *options, status=1)
    (row,) = csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert (row["submission"], row["verdict"]) == ("Ann_1_assignsubmission_file", "wrong")
