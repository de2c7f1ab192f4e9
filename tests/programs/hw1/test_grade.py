"""The battery against stand-alone programs: right, mistaken and unruly."""

import csv
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from hw1_program import outputs
from paths import SUPPORT

from kmtrace.classroom.reports import grade as class_reports
from kmtrace.methods.kmeans.conventions import USUAL
from kmtrace.methods.kmeans.sheet.mistakes import KMEANS
from kmtrace.methods.kmeans.steps import Assign, Orphan
from kmtrace.programs.hw1 import battery, explaining, grader
from kmtrace.programs.hw1.outputs import read_listing
from kmtrace.programs.sandbox import commands
from kmtrace.programs.sandbox.process import run_program

PYTHON = [sys.executable, "-S"]
PROGRAM = [*PYTHON, str(SUPPORT / "hw1_program.py")]


@pytest.fixture
def few_cases(monkeypatch, tmp_path):
    """Two tests are enough where the subject is not the battery."""
    cases = tuple(case for case in battery.SMALL_CASES if case.name in ("line", "orphan"))
    for module in (grader, class_reports):
        monkeypatch.setattr(module, "battery", lambda: cases)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


def graded(cli, *arguments, status):
    return json.loads(cli("grade", "--format", "json", *arguments, status=status).stdout)


def outcome(case, *bugs):
    points, centroids = ([row.split(",") for row in t.split()] for t in (case.data, case.centroids))
    try:
        texts = outputs(points, centroids, float(case.threshold), set(bugs))
    except TimeoutError:
        return explaining.Outcome(case, "timeout")
    return grader.judge_outputs(
        case, [read_listing(texts[f], f, len(points[0]), "it") for f in texts]
    )


def named(*bugs):
    found, _ = explaining.explain([outcome(case, *bugs) for case in battery.SMALL_CASES])
    return [[mistake.id for mistake in explanation] for explanation in found]


@pytest.mark.parametrize("bug", [mistake.id for mistake in KMEANS.under(USUAL).mistakes])
def test_each_mistake_is_named_and_no_other(bug):
    assert named(bug) == [[bug]]


@pytest.mark.parametrize(
    "bugs",
    [
        ["orphan-becomes-nan", "absolute-threshold"],
        ["tie-to-larger-id", "farthest-tie-to-larger-id"],
        ["distortion-before-update", "distortion-unsquared"],
    ],
)
def test_two_mistakes_are_named_together(bugs):
    assert named(*bugs) == [bugs]


@pytest.mark.parametrize(
    "bugs",
    [
        ["integer-means", "distortion-averaged", "labels-from-one"],
        ["tie-to-larger-id", "orphan-repaired-once", "absolute-threshold"],
        ["orphan-left-in-place", "distortion-unsquared", "labels-from-one", "integer-means"],
        ["orphan-relabelled-not-moved", "distortion-before-update", "last-distortion-missing"],
    ],
)
def test_more_mistakes_are_named_test_by_test(bugs):
    found = list(map(set, named(*bugs)))
    assert set(bugs) in found
    assert all(len(other & set(bugs)) >= len(bugs) - 1 for other in found)


def test_a_known_mistake_is_named_beside_an_unknown_one():
    outcomes = [outcome(case, "labels-from-one", "made-up") for case in battery.SMALL_CASES]
    (found,), is_whole = explaining.explain(outcomes)
    assert ([mistake.id for mistake in found], is_whole) == (["labels-from-one"], False)


def test_a_slow_program_is_not_given_a_mistake():
    outcomes = [explaining.Outcome(case, "timeout") for case in battery.SMALL_CASES]
    assert (
        explaining.explain(outcomes)[0]
        == explaining.explain([outcome(battery.SMALL_CASES[0]), *outcomes[1:]])[0]
        == []
    )


def test_every_form_of_every_mistake_fails_some_test():
    right = [outcome(case) for case in battery.SMALL_CASES]
    for suspect in KMEANS.under(USUAL).singles:
        assert not all(o.case.problem.reproduce(suspect, o.listings) for o in right), suspect


def test_the_battery_asks_only_what_the_assignment_defines():
    for case in battery.battery():
        trace = case.problem.trace
        assert trace.end.distortion > 0
        assert all(abs(u.change / float(case.threshold) - 1) > 0.01 for u in trace.updates[1:])
        for step in trace:
            if (isinstance(step, Assign) and step.ties) or (
                isinstance(step, Orphan) and step.farthest[1:]
            ):
                assert (step.centroids % 1 == 0).all()
                assert (step.points.values % 1 == 0).all()
    assert trace.start.points.values.shape == (10_000, 200)


def test_a_right_program_in_python_passes(cli):
    result = graded(cli, "--timeout", 30, "--", *PROGRAM, "none", status=0)
    assert (result["correct"], result["passed"], result["notes"]) == (True, 13, [])


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
@pytest.mark.wheel_or_java
def test_a_right_program_in_java_passes(cli, tmp_path, monkeypatch):
    shutil.copy(SUPPORT / "HW1.java", tmp_path)
    monkeypatch.chdir(tmp_path)
    arguments = ["--timeout", 30, "--build", "javac *.java", "--", "java", "HW1"]
    assert graded(cli, *arguments, status=0)["passed"] == 13


def test_a_failure_comes_with_a_command_that_repeats_it(cli, few_cases, tmp_path):
    results = tmp_path / "results.json"
    shown = cli(
        "grade",
        "--unconfined",
        "--gradescope",
        results,
        "--",
        *PROGRAM,
        "orphan-becomes-nan",
        status=1,
    )
    said = " ".join(shown.stdout.split())
    assert "the points [5, 10, 12, 16, 23], the starting centroids [35, 19, 6]" in said
    assert "You seem to have divided 0 by 0 for a centroid with no points" in said
    (command,) = (line for line in shown.stdout.splitlines() if "hw1_program.py" in line)
    assert b"nan" in subprocess.check_output([*commands.split_command(command)[:-1], "1"])
    scores = json.loads(results.read_text())
    assert (scores["score"], [test["score"] for test in scores["tests"]]) == (1, [1, 0])


@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("raise ValueError('oops')", "crash", "ValueError: oops"),
        ("input()", "crash", "EOFError"),
        pytest.param(
            *("import os; os.kill(os.getpid(), 15)", "crash", "signal 15 (Terminated"),
            marks=pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals"),
        ),
        ("while True: print('0' * 999)", "flood", "1,000,000 bytes"),
        ("print('Welcome!')", "unreadable", "Welcome!"),
        ("print('1' * 900_000)", "wrong", "is inf, but should be"),
        ("print('1' * 900_000 + 'x')", "unreadable", "is not just numbers"),
        ("pass", "unreadable", "nothing in the output"),
    ],
)
def test_an_unruly_program_is_reported(cli, few_cases, code, status, said):
    result = graded(cli, "--", *PYTHON, "-c", code, status=1)
    assert ({test["status"] for test in result["tests"]}, result["mistakes"]) == ({status}, [])
    assert said in json.dumps(result)


def test_the_time_for_all_the_tests_is_limited(cli, few_cases, monkeypatch):
    monkeypatch.setattr(grader, "RUNS_OF_TIME", 1)
    result = graded(cli, "--timeout", 0.1, "--", *PYTHON, "-c", "while True: pass", status=1)
    assert [(t["status"], t["score"]) for t in result["tests"]] == [
        ("timeout", 0),
        ("not-run", None),
    ]
    assert (result["passed"], result["unscored"]) == (None, 1)


def test_a_programs_children_are_stopped_with_it(tmp_path):
    fcntl = pytest.importorskip("fcntl")
    code = (
        "import fcntl, os, time; lock = open('lock', 'w'); fcntl.flock(lock, fcntl.LOCK_EX)\n"
        "if not os.fork(): time.sleep(20); open('survived', 'w')"
    )
    assert run_program([*PYTHON, "-c", code], tmp_path, 30).fault is None
    with (tmp_path / "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # waits for the child's end
    assert not (tmp_path / "survived").exists()


@pytest.mark.usefixtures("bubblewrap")
def test_a_class_is_graded_in_copies_and_one_bad_submission_costs_the_others_nothing(
    cli, few_cases, tmp_path
):
    source = (SUPPORT / "hw1_program.py").read_text()
    handins = {
        "=1+1": source,
        "ada; echo": source.replace("sys.argv[1:]", "['distortion-averaged', *sys.argv[2:]]"),
        "bo": "this does not compile",
        "cy": "import os; os.remove('hw1.py')",
        "zoë": source,
    }
    folder, marks = tmp_path / "class", tmp_path / "marks.csv"
    for name, text in handins.items():
        (folder / name).mkdir(parents=True)
        (folder / name / "hw1.py").write_text(text)
    (folder / "late.zip").touch()
    before = sorted(folder.rglob("*"))
    build = shlex.join([*PYTHON, "-m", "py_compile", "hw1.py"])
    options = ["--each", folder, "--build", build, "--csv", marks]
    shown = cli("grade", *options, "--", *PYTHON, "hw1.py", "none", status=1)
    rows = list(csv.reader(marks.read_text("utf-8-sig").splitlines()))
    assert [(row[0], row[1], row[3]) for row in rows[1:]] == [
        ("'=1+1", "2", ""),
        ("ada; echo", "0", "distortion-averaged"),
        ("bo", "0", ""),
        ("cy", "", ""),
        ("zoë", "2", ""),
    ]
    assert "The build failed" in rows[3][4]
    assert "late.zip" in shown.stderr
    assert sorted(folder.rglob("*")) == before
    inside = ["--each", folder, "--csv", folder / "bo" / "hw1.py"]
    assert "inside a submission" in cli("grade", *inside, "--", *PYTHON, status=2).stderr


@pytest.mark.parametrize("option", ["-o", "--gradescope"])
@pytest.mark.parametrize("name", ["HW1.java", "Makefile", "src/util.h", "starts.txt"])
def test_no_output_replaces_a_part_of_the_program(cli, tmp_path, monkeypatch, option, name):
    monkeypatch.chdir(tmp_path)
    Path("src").mkdir()
    Path(name).write_text("my work")
    build = shlex.join([*PYTHON, "-c", "pass", "*.java", "*.txt"])
    refusal = cli("grade", "--build", build, option, name, "--", *PYTHON, status=2)
    assert "overwrite" in refusal.stderr
    assert Path(name).read_text() == "my work"


def test_an_old_report_is_replaced(cli, few_cases, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("grade", "-o", "report.json", "--", *PROGRAM, "labels-from-one", status=1)
    cli("grade", "-o", "report.json", "--", *PROGRAM, "none")
    assert json.loads(Path("report.json").read_text())["passed"] == 2


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"])
def test_a_signal_that_ends_grade_ends_the_program(tmp_path, name):
    number, news = signal.Signals[name], tmp_path / "news"
    os.mkfifo(news)
    code = "import os, time; open('news', 'w').write(str(os.getpid())); time.sleep(60)"
    with subprocess.Popen(
        [sys.executable, "-m", "kmtrace", "grade", "--timeout", "60", "--", *PYTHON, "-c", code],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # nohup would ignore it
    ) as job:
        program = int(news.read_text())
        job.send_signal(number)
        assert job.wait() == 128 + number
    with pytest.raises(ProcessLookupError):
        os.kill(program, 0)


@pytest.mark.parametrize("present", [True, False])
def test_a_program_is_looked_for_in_its_own_folder_and_never_in_ours(
    tmp_path, monkeypatch, present
):
    monkeypatch.chdir(tmp_path)
    Path("ada").mkdir()
    Path("hw1.exe").touch(0o755)
    if present:
        Path("ada/hw1.exe").touch(0o755)
    assert commands.program_path("./hw1.exe", Path("ada")) == str(tmp_path / "ada" / "hw1.exe")


def test_commands_are_split_and_joined_as_windows_writes_them(monkeypatch):
    monkeypatch.setattr(commands, "ON_WINDOWS", True)
    words = [r"C:\Program Files\jdk\javac.exe", r"src\HW1.java", "-cp", ".;lib", "a&b", "#1"]
    line = r'"C:\Program Files\jdk\javac.exe" src\HW1.java -cp ".;lib" "a&b" "#1"'
    assert commands.split_command(line) == words
    assert commands.join_command(words) == line


def test_a_pattern_matches_as_in_a_shell(tmp_path):
    for name in ("HW1.java", "-J.java", "._HW1.java"):  # the last is what macOS adds to a zip
        (tmp_path / name).touch()
    found = commands.expanded(["javac", "**.java", "*.c"], tmp_path)
    assert found == ["javac", "./-J.java", "./HW1.java", "*.c"]


@pytest.mark.parametrize(
    ("locked_during", "status", "files"),
    [
        ({2}, 0, ["marks-2.csv", "marks.csv"]),
        ({1, 2, 3}, 2, ["marks-2.csv", "marks-3.csv"]),
        ({3}, 2, ["marks-2.csv", "marks.csv", "marks-3.csv"]),
    ],
)
@pytest.mark.usefixtures("bubblewrap")
def test_no_mark_is_lost_while_excel_holds_the_file(
    cli, few_cases, tmp_path, monkeypatch, locked_during, status, files
):
    """The last of the `files` has all the marks."""
    monkeypatch.chdir(tmp_path)
    names, turns, replace = ["Ada", "José", "李"], iter([1, 2, 3]), Path.replace
    for name in names:
        Path("class", name).mkdir(parents=True)
    Path("marks-2.csv").write_text("last week's")

    def replace_unless_locked(draft, target):
        if target.name == "marks.csv" and next(turns) in locked_during:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    shown = cli(
        "grade", "--each", "class", "--csv", "marks.csv", "--", *PROGRAM, "none", status=status
    )
    assert "3 of 3 submissions passed" in shown.stdout
    assert ("The marks are in marks-3.csv" in shown.stderr) == bool(status)
    assert {path.name for path in Path().glob("*.csv")} == set(files)
    assert Path("marks-2.csv").read_text() == "last week's"
    header, *rows = csv.reader(Path(files[-1]).read_text("utf-8").splitlines())
    assert header[0] == "\N{BYTE ORDER MARK}submission"
    assert [row[:2] for row in rows] == [[name, "2"] for name in names]


@pytest.mark.skipif(os.name == "nt" or not shutil.which("javac"), reason="needs bash and a JDK")
@pytest.mark.usefixtures("bubblewrap")
@pytest.mark.wheel_or_java
def test_the_manuals_recipe_works_in_gradescopes_layout(tmp_path):
    manual = (SUPPORT.parents[1] / "docs" / "grade.md").read_text("utf-8")
    (script,) = re.findall(r"`run_autograder`:\s+```bash\n(.*?)```", manual, re.DOTALL)
    for folder in ("source", "submission", "results"):
        (tmp_path / folder).mkdir()
    shutil.copy(SUPPORT / "HW1.java", tmp_path / "submission")
    script = script.replace("/autograder", tmp_path.as_posix())
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(
        ["bash", "-c", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True
    )
    assert json.loads((tmp_path / "results" / "results.json").read_text())["score"] == 13


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Say how to run"),
        (["--", "java HW1"], "Leave out the quotes"),
        (["--", "./no-such-program"], "Cannot run"),
        (["--csv", "marks.csv", "--", *PYTHON], "--each"),
        (["--each", "class", "--csv", "-", "--", *PYTHON], "Name a .csv file"),
        (["--each", "class", "--csv", "marks.xlsx", "--", *PYTHON], "ends in .csv"),
        (["--gradescope", "-", "--", *PYTHON], "Name a .json file"),
        (["--gradescope", "no/such/results.json", "--", *PYTHON], "a folder that exists"),
        (["-o", "report.pdf", "--", *PYTHON], "cannot be written as .pdf"),
        (["--build", "javac 'HW1.java", "--", *PYTHON], "no closing quotation"),
        (["--each", "no-such-folder", "--unconfined", "--", *PYTHON], "Cannot read the folder"),
    ],
)
def test_bad_arguments(cli, few_cases, arguments, cause):
    assert cause in cli("grade", *arguments, status=2).stderr


@pytest.mark.usefixtures("bubblewrap")
def test_a_class_may_come_as_the_zip_that_canvas_or_moodle_gives(cli, few_cases, tmp_path):
    source = (SUPPORT / "hw1_program.py").read_text()
    averaged = source.replace("sys.argv[1:]", "['distortion-averaged', *sys.argv[2:]]")
    with ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("leeann_LATE_41_900_hw1-2.py", source)
        archive.writestr("leeann_LATE_41_901_notes.txt", "")
        archive.writestr("Bo Ng_7_assignsubmission_file_/hw1.py", averaged)
        archive.writestr("Cy Ng_8_assignsubmission_file_hw1.py", averaged)
    options = ["--each", tmp_path / "class.zip", "--format", "json"]
    result = json.loads(cli("grade", *options, "--", *PYTHON, "hw1.py", "none", status=1).stdout)
    assert [(one["name"], one["passed"]) for one in result["submissions"]] == [
        ("Bo Ng_7_assignsubmission_file_", 0),
        ("Cy Ng_8", 0),
        ("leeann_41", 2),
    ]
    (commonest,) = result["commonest_mistakes"]
    assert (commonest["mistake"], commonest["students"]) == ("distortion-averaged", 2)
    assert commonest["message"] == "Seems to have divided the distortion by the number of points."
