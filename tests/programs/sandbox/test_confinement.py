"""Under --each, a submission reaches nothing but its own copy. The programs here are our own."""

import json
import shutil
import socket
import sys
from pathlib import Path

import pytest
from paths import SUPPORT

from kmtrace.programs.sandbox import usage
from kmtrace.programs.sandbox.confinement import confinement_from
from kmtrace.programs.sandbox.process import run_program

PYTHON = [sys.executable, "-S"]

pytestmark = pytest.mark.usefixtures("bubblewrap")


@pytest.fixture
def confined(tmp_path, monkeypatch):
    """Runs some Python in the folder `own`, beside a key and a classmate's work."""
    monkeypatch.chdir(tmp_path)
    for name in ("own/mine.txt", "class/bo/hw1.py", "key.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("secret")
    confinement = confinement_from(["class"]).running(PYTHON)
    return lambda code: run_program([*PYTHON, "-c", code], tmp_path / "own", 30, confinement)


def test_it_reads_and_writes_its_own_copy(confined):
    ran = confined("print(open('mine.txt').read()); open('new', 'w'); open('/tmp/scratch', 'w')")
    assert (ran.fault, ran.output) == (None, b"secret\n")
    assert Path("own/new").exists()


@pytest.mark.parametrize(
    "code",
    [
        "open('../key.txt').read()",
        "open('../class/bo/hw1.py').read()",
        "os.symlink('../key.txt', 'link'); open('link').read()",
        "os.chmod('../key.txt', 0)",
        "os.remove('../class/bo/hw1.py')",
        "open('/new', 'w')",
        "open(sys.prefix + '/new', 'w')",
        "os.environ['SECRET']",
    ],
)
def test_it_reaches_nothing_else(confined, monkeypatch, code):
    monkeypatch.setenv("SECRET", "token")
    assert confined(f"import os, sys; {code}").fault == "crash"


def test_what_it_writes_elsewhere_is_lost(confined):
    confined("open('../key.txt', 'w').write('changed')")
    assert Path("key.txt").read_text() == "secret"


def test_a_class_within_a_readable_folder_stays_hidden(confined, tmp_path):
    confinement = confinement_from(["class"]).running(PYTHON).reading([tmp_path.parent])
    code = f"import os; print(os.listdir({str(tmp_path)!r}))"
    assert (
        run_program([*PYTHON, "-c", code], tmp_path / "own", 30, confinement).output == b"['own']\n"
    )


def test_it_has_no_network(confined, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.create_connection({server.getsockname()}, 5)"
        assert confined(code).fault == "crash"
        assert run_program([*PYTHON, "-c", code], tmp_path, 30).fault is None


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("memory", "os.fork(); kept = b'x' * 60_000_000"),
        ("processes", "[os.fork() or time.sleep(60) for _ in range(40)]"),
        ("disk", "[open(f'{i}', 'w').write('x' * 10**6) for i in range(8)]"),
        (
            "disk",
            "kept = open('/tmp/x', 'w'); os.remove('/tmp/x'); kept.write('x' * 4_000_000)"
            "; open('y', 'w').write('x' * 4_000_000)",
        ),
    ],
)
def test_it_is_bounded(confined, monkeypatch, fault, code):
    for name, most in (("MOST_MEMORY", 100), ("MOST_THREADS", 20), ("MOST_DISK", 5)):
        monkeypatch.setattr(usage, name, most)
    assert confined(f"import os, time; {code}; time.sleep(60)").fault == fault


def test_a_child_that_leaves_its_group_is_stopped_too(confined):
    fcntl = pytest.importorskip("fcntl")
    confined(
        "import fcntl, os, time; lock = open('lock', 'w'); fcntl.flock(lock, fcntl.LOCK_EX)\n"
        "if not os.fork(): os.setsid(); time.sleep(20); open('survived', 'w')"
    )
    with Path("own/lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # waits for the child's end
    assert not Path("own/survived").exists()


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
@pytest.mark.wheel_or_java
def test_java_is_built_and_run_confined(cli, tmp_path):
    for name in ("ada", "bo"):
        (tmp_path / name).mkdir()
    shutil.copy(SUPPORT / "HW1.java", tmp_path / "ada")
    peek = f'java.nio.file.Files.readString(java.nio.file.Path.of("{tmp_path}/ada/HW1.java"));'
    main = "class HW1 { public static void main(String[] a) throws Exception { %s } }"
    (tmp_path / "bo" / "HW1.java").write_text(main % peek)
    options = ["--each", tmp_path, "--timeout", 30, "--build", "javac *.java", "--format", "json"]
    ada, bo = json.loads(cli("grade", *options, "--", "java", "HW1", status=1).stdout)[
        "submissions"
    ]
    assert (ada["passed"], bo["passed"]) == (13, 0)
    assert "readString" in str(bo["failure"]["errors"])


@pytest.mark.parametrize("command", [["grade", "--", *PYTHON, "-c", "pass"], ["debug"]])
def test_each_refuses_where_nothing_can_confine(cli, tmp_path, monkeypatch, command):
    (tmp_path / "ada").mkdir()
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    name, *rest = command
    assert "--unconfined" in cli(name, "--each", tmp_path, *rest, status=2).stderr
    cli(name, "--each", tmp_path, "--unconfined", *rest, status=1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_the_message_says_how_to_get_past_apparmor(cli, tmp_path, monkeypatch):
    (tmp_path / "in" / "ada").mkdir(parents=True)
    (bwrap := tmp_path / "bwrap").write_text("#!/bin/sh\necho 'Permission denied' >&2; exit 1")
    bwrap.chmod(0o755)
    (switch := tmp_path / "switch").write_text("1\n")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr("kmtrace.programs.sandbox.confinement.APPARMOR_SWITCH", switch)
    said = " ".join(cli("debug", "--each", tmp_path / "in", status=2).stderr.split())
    assert "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0" in said
