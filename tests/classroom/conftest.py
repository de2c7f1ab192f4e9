"""A small class, whose folder is `week` in the current one."""

import shutil
from contextlib import chdir
from pathlib import Path

import pytest

RECIPE = """title = "Week 5"

[[part]]
generate = "hierarchy"
linkage = "average"
marks = 11

[[part]]
generate = "gmm"
asks = ["weights", "means"]
marks = 3
"""
ROSTER = 'id,name\n007,José Núñez\n7b,"Lee, Ann"\n010,=cmd|<b>\nx.y@z,李明\n'


@pytest.fixture
def assign(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(recipe=RECIPE, roster=ROSTER, folder="week", *more, status=0):
        Path("quiz.toml").write_text(recipe, "utf-8")
        Path("roster.csv").write_text(roster, "utf-8")
        return cli(
            "assign", "quiz.toml", "--roster", "roster.csv", "-o", folder, *more, status=status
        )

    run.recipe, run.roster = RECIPE, ROSTER
    return run


@pytest.fixture(scope="session")
def first_assignment(tmp_path_factory, cli):
    """The folder in which the class was given its work. It is made once, and only copied."""
    folder = tmp_path_factory.mktemp("assigned")
    with chdir(folder):
        Path("quiz.toml").write_text(RECIPE, "utf-8")
        Path("roster.csv").write_text(ROSTER, "utf-8")
        cli("assign", "quiz.toml", "--roster", "roster.csv", "-o", "week")
    return folder


@pytest.fixture
def assigned(first_assignment, tmp_path, monkeypatch):
    """Starts a test in a folder where `assign()` has been run."""
    shutil.copytree(first_assignment, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
