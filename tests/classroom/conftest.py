"""A small class, whose folder is `week` in the current one."""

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
