"""Nothing that a program writes, moves or removes reaches the disk outside its scratch folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from student_programs import KMEANS_FUNCTION

import kmtrace
from kmtrace.programs.debug import child

SAVING = """
import bz2, gzip, multiprocessing, os, pathlib, pickle, shutil, sqlite3, subprocess, tempfile
home = os.path.expanduser("~")
mine, other = home + "/results.txt", home + "/old/notes.txt"
def text(path): return pathlib.Path(path).read_text()

open(mine, "a").write(" and more"); assert text(mine) == "my results and more"
open(file=os.path.relpath(mine), mode="w").write("new"); assert text(mine) == "new"
os.close(os.open(other, os.O_WRONLY | os.O_TRUNC)); assert os.path.getsize(other) == 0
pathlib.Path("~/a/b").expanduser().mkdir(parents=True); assert os.path.isdir(home + "/a/b")
pathlib.Path(home, "a/b/c").write_text("c"); assert os.listdir(home + "/a/b") == ["c"]
pathlib.Path(mine).touch(); os.chmod(mine, 0o600); os.truncate(mine, 1)
with open(mine, "wb") as file: pickle.dump([1], file)
for module in (gzip, bz2): module.open(mine, "wb").close()
shutil.copy2(home + "/kept.txt", other); assert text(other) == "kept"
shutil.copytree(home + "/a", home + "/copy"); assert text(home + "/copy/b/c") == "c"
os.link(home + "/kept.txt", "link"); open("link", "w").close()
os.rename(home + "/kept.txt", mine); assert text(mine) == "kept"
assert not os.path.exists(home + "/kept.txt")
shutil.move(mine, home + "/moved"); os.remove(home + "/moved")
shutil.rmtree(home + "/old"); assert not os.path.exists(other); os.makedirs(home + "/old")
sqlite3.connect(home + "/runs.db").execute("create table runs (k)").connection.close()
with tempfile.TemporaryDirectory() as folder: open(folder + "/x", "w").close()
tempfile.NamedTemporaryFile(dir=home, delete=False).close()
os.chdir(home); open("results.txt", "w").close(); open(os.devnull, "w").close()
assert os.system("echo > results.txt") == 0
subprocess.run([sys.executable, "-c", f"open({mine!r}, 'w')"], check=True)
if hasattr(os, "fork"):
    with multiprocessing.Pool(1) as pool: pool.apply(exec, [f"open({mine!r}, 'w')", {}])
disk.reset(); assert text(mine) == "my results"
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home folder with work in it, which must be the same after the test."""

    def state():
        stats = {path: path.stat() for path in folder.rglob("*")}
        return {
            p: (s.st_mode, s.st_mtime_ns, p.is_file() and p.read_bytes()) for p, s in stats.items()
        }

    folder = tmp_path / "home"
    (folder / "old").mkdir(parents=True)
    for name, text in {"results": "my results", "old/notes": "notes", "kept": "kept"}.items():
        (folder / f"{name}.txt").write_text(text)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    before = state()
    yield folder
    assert state() == before


def run_guarded(tmp_path, code, landlock=False):
    """Without Landlock, the guard is as it is on any system."""
    shutil.copytree(Path(child.__file__).parent, tmp_path / "scratch" / "child")
    start = "import sys; from child import landlock, write_guard\n"
    start += "" if landlock else "landlock.allow_writes_only_in = bool\n"
    python = os.environ.get("KMTRACE_TEST_PYTHON", sys.executable)
    command = [python, "-B", "-c", f"{start}disk = write_guard.install()\n{code}"]
    return subprocess.run(command, cwd=tmp_path / "scratch", capture_output=True, text=True)


@pytest.mark.parametrize("landlock", [False, True])
def test_a_program_sees_its_own_changes_and_the_disk_does_not(tmp_path, home, landlock):
    ran = run_guarded(tmp_path, SAVING, landlock)
    assert (ran.returncode, ran.stderr) == (0, "")


@pytest.mark.skipif(os.name != "posix", reason="uses handles of folders")
def test_what_cannot_be_redirected_is_refused(tmp_path, home):
    attempts = [
        "io.FileIO(mine, 'w')",
        "posix.remove(mine)",
        "os.remove('results.txt', dir_fd=folder)",
        "os.open('results.txt', os.O_WRONLY | os.O_TRUNC, dir_fd=folder)",
        "subprocess.check_output(['touch', mine])",
        "os.execvp('touch', ['touch', mine])",
    ]
    code = f"""
import io, os, posix, subprocess
mine, folder = os.path.expanduser("~/results.txt"), os.open({str(home)!r}, os.O_RDONLY)
for attempt in {attempts}:
    try: eval(attempt)
    except PermissionError: print(attempt)
"""
    assert run_guarded(tmp_path, code).stdout.splitlines() == attempts


def test_linux_refuses_the_writes_of_compiled_code(tmp_path, home):
    code = f"""
if not landlock.allow_writes_only_in("."): sys.exit(77)
import ctypes; print(ctypes.CDLL(None).fopen({bytes(home / "results.txt")!r}, b"w"))
"""
    if (ran := run_guarded(tmp_path, code, landlock=True)).returncode == 77:
        pytest.skip("needs Landlock")
    assert ran.stdout == "0\n"


def test_a_right_program_that_saves_its_results_is_right(debug, home):
    saving = f"""
    os.mkdir("out")
    mine = {str(home / "results.txt")!r}
    np.save(mine, labels), labels.tofile(mine), plt.savefig(mine)
    pd.DataFrame(centroids).to_csv("~/results.txt")
    np.savetxt(mine, centroids)
    assert np.loadtxt(mine).size == centroids.size
    return centroids, labels"""
    text = KMEANS_FUNCTION.replace("\n    return centroids, labels", saving)
    result = debug(f"import os\nimport pandas as pd\n{text}")
    assert result["verdict"] == "right" and "raises" not in str(result["notes"])


def test_a_notebooks_function_is_guarded_too(home):
    def kmeans(points, k):
        centroids = points[:k].astype(float)
        for _ in range(20):
            labels = ((points[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
            centroids = np.array([points[labels == j].mean(axis=0) for j in range(k)])
        (home / "results.txt").write_text(str(centroids))
        return centroids, labels

    assert kmtrace.debug(kmeans).verdict == "right"
