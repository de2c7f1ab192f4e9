"""The command as a real process: its imports, its pipes and its terminal."""

import ast
import errno
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import kmtrace

KMTRACE = [sys.executable, "-m", "kmtrace"]
LONG_OUTPUT = ["kmeans", "words", "-k", "8", "--format", "json"]  # more than a pipe holds


def test_run_loads_no_heavy_library():
    arguments = ["-X", "importtime", "-m", "kmtrace", "run", "orphan", "orphan-centroids", "0", "1"]
    log = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in log.stderr.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"textual", "sympy", "matplotlib", "rich", "lark", "python_calamine"}


def test_marking_numbers_loads_no_sympy(cli, write):
    key = write(cli("check", "hw4-em", "--template", "--reveal").stdout, "key.answers")
    arguments = ["-X", "importtime", "-m", "kmtrace", "check", "hw4-em", key]
    log = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    assert "sympy" not in {line.split("|")[-1].strip() for line in log.stderr.splitlines()}


def test_the_engine_knows_only_numpy():
    imported = set()
    for path in Path(kmtrace.__file__).with_name("engine").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    ours = ("kmtrace.engine", "kmtrace.traces.notebook", "kmtrace.errors", "kmtrace.words")
    others = {name.split(".")[0] for name in imported if not name.startswith(ours)}
    assert others - sys.stdlib_module_names == {"numpy"}


@pytest.fixture(params=["", "1"], ids=["buffered", "unbuffered"])
def any_buffering(request, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", request.param)


def in_shell(line):
    if sys.platform != "linux":
        pytest.skip("needs /dev/full and a POSIX shell")
    line = line.replace("kmtrace ", f"{shlex.join(KMTRACE)} ")
    return subprocess.run(line, shell=True, capture_output=True, text=True)


def test_a_pipe_that_closes_halfway_is_silent(any_buffering):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*KMTRACE, *LONG_OUTPUT], **pipes) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert process.stderr.read().startswith(b"Read words")
        assert process.wait() == 141


@pytest.mark.parametrize("arguments", [["--help"], ["run", "--help"], ["hierarchy", "cities"]])
def test_a_pipe_that_nobody_reads(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*KMTRACE, *arguments], stdout=writing, stderr=writing)
    os.close(writing)
    assert result.returncode == 141


def test_a_closed_pipe_as_windows_reports_it(cli, monkeypatch):
    def write(*arguments):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("kmtrace.cli.output.write_text", write)
    assert cli("exercises", status=141).stderr == ""


def test_a_disk_that_fills_halfway_is_a_message(any_buffering, tmp_path):
    result = in_shell(
        f"ulimit -f 1; PYTHONDONTWRITEBYTECODE=1 kmtrace solve hw1-cities > {tmp_path}/cut.txt"
    )
    assert result.returncode == 2
    assert result.stderr == "Error: Cannot write the output: File too large.\n"


@pytest.mark.parametrize("arguments", ["--help", "--version", "run --help", "exercises"])
@pytest.mark.parametrize(
    ("redirection", "cause"),
    [(">/dev/full", "No space left on device"), (">&-", "Bad file descriptor")],
)
def test_output_with_nowhere_to_go_is_a_message(arguments, redirection, cause):
    result = in_shell(f"kmtrace {arguments} {redirection}")
    assert (result.returncode, result.stderr) == (2, f"Error: Cannot write the output: {cause}.\n")


def test_a_closed_stream_that_is_not_needed_does_no_harm(cli, tmp_path):
    expected = cli("hierarchy", "cities").stdout
    assert in_shell("kmtrace hierarchy cities <&- 2>&-").stdout == expected
    assert in_shell(f"kmtrace hierarchy cities -o {tmp_path}/out >&-").returncode == 0
    assert (tmp_path / "out").read_text("utf-8") == expected


@pytest.mark.parametrize("line", ["hierarchy - <&-", "hierarchy no-such-file 2>/dev/full"])
def test_bad_input_keeps_its_status_whatever_the_streams(line):
    assert in_shell(f"kmtrace {line}").returncode == 2


def test_an_argument_is_never_taken_for_a_pattern_of_file_names(tmp_path):
    (tmp_path / "2026-marks.xlsx").touch()
    program = """
import click.core, os, types, kmtrace.__main__
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
kmtrace.__main__.launch()
"""
    arguments = [sys.executable, "-c", program, "math", "derivative", "x^2", "--answer", "2*x"]
    assert subprocess.run(arguments, cwd=tmp_path, capture_output=True).returncode == 0


def test_an_ascii_locale_gets_the_same_bytes(cli):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = ["kmeans", "orphan", "-k", "2"]
    result = subprocess.run([*KMTRACE, *arguments], capture_output=True, env=ascii_only)
    assert result.stdout == cli(*arguments).stdout.encode()


def heed_ctrl_c():
    """A background job starts with it ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_a_terminal_shows_progress_while_it_waits_and_ctrl_c_is_quiet():
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    arguments = [*KMTRACE, "kmeans", "-", "-k", "1"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        arguments, stdin=subprocess.PIPE, stderr=terminal, env=environment, preexec_fn=heed_ctrl_c
    ) as job:
        os.close(terminal)
        shown = b""
        while b"reading" not in shown:
            shown += os.read(screen, 4096)
        job.send_signal(signal.SIGINT)
        assert job.wait() == 130
    assert "━" in shown.decode(errors="replace")
    os.close(screen)


def test_output_never_replaces_a_file_that_came_through_standard_input(tmp_path):
    data = tmp_path / "data.csv"
    data.write_text("1\n2\n")
    with data.open() as stdin:
        result = subprocess.run(
            [*KMTRACE, "hierarchy", "-", "-o", data], stdin=stdin, capture_output=True
        )
    assert (result.returncode, data.read_text()) == (2, "1\n2\n")
