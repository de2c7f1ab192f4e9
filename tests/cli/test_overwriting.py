"""The one rule: a file is replaced only if that is shown to lose nothing."""

import shlex
from pathlib import Path

import pytest

import kmtrace

RESULTS = ["-o out.txt", "-o out", "-o out.json", "--save out.kmtrace", "--plot out.svg"]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(cli):
    return lambda command, status=0: cli(*shlex.split(command), status=status)


@pytest.mark.parametrize("option", RESULTS)
def test_a_result_is_replaced_until_a_person_changes_it(run, option):
    path = Path(option.split()[1])
    run(f"hierarchy '[0 1 5]' {option}")
    first = path.read_bytes()
    run(f"hierarchy '[0 2 7]' {option}")
    assert path.read_bytes() != first

    path.write_bytes(edited := path.read_bytes() + b"my remark")
    assert "someone's work" in run(f"hierarchy '[0 2 7]' {option}", status=2).stderr
    assert path.read_bytes() == edited
    assert list(Path().iterdir()) == [path]


@pytest.mark.parametrize("name", ["my.txt", "my"])
def test_a_filled_in_sheet_is_kept_under_any_name_even_if_it_equals_the_key(run, name):
    for _ in range(2):
        run(f"check first-steps --template --reveal -o {name}")
    sheet = Path(name).read_bytes()
    for command in ("solve first-steps", "check first-steps --template", "generate kmeans"):
        assert "someone's work" in run(f"{command} -o {name}", status=2).stderr
    assert Path(name).read_bytes() == sheet


def test_a_copy_that_a_person_put_by_is_kept(run):
    run("hierarchy '[0 1 5]' -o out.txt")
    Path("best.txt").write_bytes(Path("out.txt").read_bytes())
    run("hierarchy '[0 2 7]' -o best.txt", status=2)


def test_the_same_command_runs_twice_where_no_receipt_can_be_kept(run, monkeypatch):
    Path("blocked").write_text("")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path("blocked").resolve()))
    for _ in range(2):
        run("hierarchy '[0 1 5]' -o out.txt --save out.kmtrace")
    assert sorted(map(str, Path().iterdir())) == ["blocked", "out.kmtrace", "out.txt"]


def test_save_in_python_follows_the_rule():
    for points in ([0, 1], [0, 2]):
        kmtrace.save(trace := kmtrace.trace_hierarchy(points), "run.json")
    assert kmtrace.load("run.json") == trace
    Path("data.json").write_text("[1, 2]")
    with pytest.raises(kmtrace.InputError, match="someone's work"):
        kmtrace.save(trace, "data.json")
    assert Path("data.json").read_text() == "[1, 2]"
