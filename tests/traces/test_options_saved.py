"""Every option of every method survives --save, and then `view` and `check`."""

import json

import pytest
from option_examples import EXAMPLES, OPTIONS, command, exercise

from kmtrace.framework.method import Traced
from kmtrace.methods.registry import method_named

SAVED = [case for case in OPTIONS if isinstance(method_named(case.values[0]), Traced)]


def answers(sheet):
    return [line for line in sheet.splitlines() if not line.startswith("#")]


@pytest.mark.parametrize(("name", "option"), SAVED)
def test_an_option_survives_saving(cli, write, tmp_path, name, option):
    plain, value = EXAMPLES[name][option.name]
    settings, saved = plain | {option.name: value}, tmp_path / "run.kmtrace"
    # Every second option of a method is tried with ids that count from 1.
    one_based = method_named(name).options.index(option) % 2 == 1
    *run, _, _ = command(name, settings)
    printed = cli(*run, *["--one-based"] * one_based, "--save", saved).stdout
    assert cli("view", saved).stdout == printed

    text = exercise(name, settings | ({"one_based": True} if one_based else {}))
    problem = write(text, "run.toml")
    key = cli("check", problem, "--template", "--reveal").stdout
    assert answers(cli("check", saved, "--template", "--reveal").stdout) == answers(key)
    sheet = write(key, "key.answers")
    ours, theirs = (
        json.loads(cli("check", source, sheet, "--format", "json").stdout)
        for source in (saved, problem)
    )
    assert ours["score"] == ours["out_of"] == theirs["score"] == theirs["out_of"]
