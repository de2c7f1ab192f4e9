"""Every command that writes a file: what its name promises, and what it may replace."""

import os
import shlex
from pathlib import Path

import pytest

import kmtrace

PRINTERS = [  # with one step each, since a page draws a picture for every step
    "solve hw1-cities --steps 1",
    "view hw1-cities --steps 1",
    "exercises",
    "kmeans orphan -k 2 --steps 1",
    "hierarchy cities --steps 1",
    "gmm '[1 2 8 9]' -k 2 --max-iter 1 --steps 1",
    "elbow orphan -k 3",
    "math dice 'sum = 3'",
    "diagnose '[0 2]' '[0]' 1e-4 --output1 '[1]'",
    "grade --list",
]
WRITERS = [
    *((f"{command} -o", ".txt") for command in PRINTERS),
    ("hierarchy cities --save", ".kmtrace"),
    ("hierarchy cities --plot", ".svg"),
    ("check hw1-cities --template -o", ".answers"),
    ("generate kmeans --iterations 2 --seed 1 -o", ".toml"),
]
each_writer = pytest.mark.parametrize(("command", "ending"), WRITERS)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def refusal(cli):
    def run(command, *arguments):
        before = set(Path().iterdir())
        result = cli(*shlex.split(command), *arguments, status=2)
        assert set(Path().iterdir()) == before
        return result.stderr

    return run


@pytest.mark.parametrize("command", PRINTERS)
@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.json", "json"),
        ("a.md", "markdown"),
        ("a.tex", "latex"),
        ("A.HTM", "html"),
        ("a", "text"),
    ],
)
def test_the_ending_picks_the_format(cli, command, name, form):
    cli(*shlex.split(command), "-o", name)
    assert Path(name).read_text("utf-8") == cli(*shlex.split(command), "--format", form).stdout


@pytest.mark.parametrize("name", ["key.txt", "key.v2", "key", "key.tex"])
def test_a_format_goes_with_its_own_ending_or_a_plain_one(cli, name):
    cli("solve", "hw4-em", "--format", "latex", "-o", name)
    assert "\\documentclass" in Path(name).read_text("utf-8")


@pytest.mark.parametrize("form", ["text", "json", "markdown", "latex"])
def test_a_format_that_belies_the_ending(refusal, form):
    assert "cannot be written as .html" in refusal("solve hw4-em -o key.html --format", form)


@pytest.mark.parametrize(("command", "ending"), [w for w in WRITERS if "--plot" not in w[0]])
@pytest.mark.parametrize("foreign", [".pdf", ".png", ".xlsx", ".java"])
def test_an_ending_that_we_cannot_honour(refusal, command, ending, foreign):
    message = refusal(command, f"key{foreign}")
    assert f"cannot be written as {foreign}. Pick a name that ends in {ending}" in message


@each_writer
def test_a_write_protected_file_is_kept(refusal, command, ending):
    path = Path(f"kept{ending}")
    path.touch(0o444)
    assert "write-protected" in refusal(command, path)
    assert path.read_bytes() == b""


def test_save_in_python_keeps_a_write_protected_file():
    Path("kept").touch(0o444)
    with pytest.raises(kmtrace.InputError, match="write-protected"):
        kmtrace.save(kmtrace.trace_hierarchy([0, 1]), "kept")


@each_writer
@pytest.mark.skipif(os.name == "nt", reason="a link needs a privilege there")
def test_a_link_that_loops(refusal, command, ending):
    Path(f"loop{ending}").symlink_to(f"loop{ending}")
    assert "Cannot write" in refusal(command, f"loop{ending}")


@each_writer
@pytest.mark.parametrize("name", ["no/such/file{}", "folder{}/", "long" * 100 + "{}"], ids=len)
def test_a_name_that_no_file_can_have(refusal, command, ending, name):
    assert "Cannot write" in refusal(command, name.format(ending))


def test_only_the_result_goes_to_standard_output(cli, refusal):
    assert cli("hierarchy", "cities", "-o", "-").stdout == cli("hierarchy", "cities").stdout
    assert "Name a .kmtrace file" in refusal("hierarchy cities --save -")
    assert "name a folder" in refusal("generate kmeans --count 2 -o -")


def test_nothing_is_written_if_one_of_the_files_cannot_be(refusal):
    assert "Cannot write" in refusal("hierarchy cities --save a.kmtrace --plot a.svg -o no/a.txt")
    Path("kmeans-02.answers").touch(0o444)
    assert "write-protected" in refusal("generate kmeans --iterations 2 --count 2 -o .")
