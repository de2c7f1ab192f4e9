"""With --gradescope, a program cannot reach the results or the autograder's own files."""

import json
import os
import shutil
import sys
from pathlib import Path

import psutil
import pytest

from kmtrace.errors import InputError
from kmtrace.programs.hw1 import battery, grader
from kmtrace.programs.sandbox import autograder
from kmtrace.programs.sandbox.process import run_program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture(params=["bubblewrap", "another user"])
def layout(request, tmp_path, monkeypatch):
    """Gradescope's folders, open to all, and a shell that is installed in a closed home folder."""

    def refuse(secret):
        raise InputError("There is no bubblewrap.")

    if request.param == "bubblewrap":
        request.getfixturevalue("bubblewrap")
    elif os.geteuid() == 0:
        monkeypatch.setattr(autograder, "confinement_from", refuse)
    else:
        pytest.skip("needs root")
    for name in ("source/key.txt", "results/results.json", "submission/mine.txt", "metadata.json"):
        (path := tmp_path / "autograder" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("")
        path.chmod(0o666)
        path.parent.chmod(0o777)
    (tmp_path / "home/tools/bin").mkdir(parents=True)
    (tmp_path / "home/notes.txt").touch()
    (tmp_path / "home").chmod(0o700)
    shutil.copy("/bin/sh", tmp_path / "home/tools/bin")
    monkeypatch.chdir(tmp_path / "autograder/submission")
    return tmp_path


def permissions(folder):
    return {p: (p.lstat().st_mode, p.lstat().st_uid, p.lstat().st_gid) for p in folder.rglob("*")}


def test_it_reaches_its_own_files_and_no_others(layout, cli, monkeypatch):
    monkeypatch.setattr(grader, "battery", lambda: battery.SMALL_CASES[:1])
    home, results = layout / "autograder", layout / "autograder/results/results.json"
    Path("link").symlink_to(home / "source/key.txt")
    attempts = {
        "own": "cat mine.txt && touch new",
        "input": 'cat "$0"',
        "write": f"echo 13 > {results}",
        "remove": f"rm {results}",
        "source": f"cat {home}/source/key.txt",
        "plant": f"touch {home}/source/new",
        "metadata": f"cat {home}/metadata.json",
        "link": "cat link",
        "home": f"cat {layout}/home/notes.txt",
    }
    tries = [f"({code}) > /dev/null 2>&1 && echo {name} >&2" for name, code in attempts.items()]
    command = [layout / "home/tools/bin/sh", "-c", "\n".join([*tries, "exit 3"])]
    before = permissions(layout)
    shown = cli("grade", "--format", "json", "--gradescope", results, "--", *command, status=1)
    assert json.loads(shown.stdout)["failure"]["errors"] == ["own", "input"]
    assert json.loads(results.read_text())["score"] == 0
    assert permissions(layout) == before


def test_no_process_is_left_to_change_the_results_later(layout):
    results = str(layout / "autograder/results/results.json")
    confinement = autograder.autograder_confinement(results)
    script = "setsid sh -c 'touch left; exec sleep 61.25' & until [ -e left ]; do sleep 0.01; done"
    with autograder.copy_of_submission(Path(), results) as folder:
        assert run_program(["sh", "-c", script], folder, 30, confinement).fault is None
    left = [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", "61.25"]]
    assert not psutil.wait_procs(left, timeout=30)[1]
