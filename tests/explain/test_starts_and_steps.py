"""A start with two readings, and more steps than can be printed. Each cure is run."""

import json
import re

import numpy as np
import pytest

from kmtrace.explain import story

SQUARES = "[1 4 9 16 25 36 49 64 81 100]"


def first_centroids(cli, *arguments):
    trace = json.loads(cli("kmeans", *arguments, "--format", "json").stdout)
    return np.ravel(trace["steps"][0]["centroids"]).tolist()


def test_a_start_that_is_both_an_id_and_a_value(cli):
    message = cli("kmeans", SQUARES, "--start", 4, "--start", 9, status=2).stderr
    assert re.search(r"4 is both an id and a value.* at 25, give --start p4.*--centroids", message)
    assert first_centroids(cli, SQUARES, "--start", "p4", "--start", "p9") == [25, 100]
    assert first_centroids(cli, SQUARES, "--start", "p4", "--start", 9) == [25, 100]
    assert first_centroids(cli, SQUARES, "--centroids", "[4 9]") == [4, 9]


@pytest.mark.parametrize(
    ("options", "place"),
    [(["--one-based"], 16), (["--row-names", "[p1 p2 p3 p4 p5 p6 p7 p8 p9 p10]"], 25)],
)
def test_the_cure_names_the_row_as_it_is_shown(cli, options, place):
    message = cli("kmeans", SQUARES, "--start", 4, *options, status=2).stderr
    cure = re.search(rf"at {place}, give (--start \w+)", message)[1].split()
    assert first_centroids(cli, SQUARES, *cure, *options) == [place]


def test_a_start_that_is_only_a_value(cli):
    assert "--centroids" in cli("kmeans", SQUARES, "--start", 25, status=2).stderr
    assert first_centroids(cli, SQUARES, "--centroids", "[25]") == [25]


@pytest.mark.parametrize(
    ("table", "start", "centroid"),
    [(SQUARES, 2, [9]), ("[0 1 10 13]", 1, [1]), ("(1,1) (2,5) (3,4)", 1, [2, 5])],
    ids=["only an id", "both readings agree", "no place in a plane"],
)
def test_a_start_with_one_reading_asks_nothing(cli, table, start, centroid):
    assert first_centroids(cli, table, "--start", start) == centroid


def test_an_exercises_start_holds_ids(cli, write):
    part = f'kind = "kmeans"\npoints = "{SQUARES}"\nstart = [4, 9]\n'
    solved = json.loads(cli("solve", write(part, "squares.toml"), "--format", "json").stdout)
    assert solved["parts"][0]["solution"]["steps"][0]["centroids"] == [[25], [100]]


@pytest.fixture
def rows(write):
    table = np.random.default_rng(0).normal(size=(1000, 2))
    return write("\n".join(f"{x:.4f},{y:.4f}" for x, y in table))


@pytest.mark.parametrize("form", ["text", "markdown", "latex", "html"])
def test_all_steps_of_a_thousand_rows_are_refused(cli, rows, form):
    refused = cli("hierarchy", rows, "--steps", "all", "--format", form, status=2)
    assert refused.stdout == ""
    assert "--steps last" in refused.stderr
    assert "999" in cli("hierarchy", rows, "--steps", "last", "--format", form).stdout


@pytest.mark.parametrize(("most", "cure"), [(6000, "last"), (1000, "none")])
def test_the_cure_is_one_that_fits(cli, rows, monkeypatch, most, cure):
    monkeypatch.setattr(story, "MOST_CELLS", most)
    command = "gmm", rows, "-k", 2, "--max-iter", 2
    assert f"--steps {cure}" in cli(*command, "--steps", "all", status=2).stderr
    assert "Result" in cli(*command, "--steps", cure).stdout


def test_a_saved_trace_is_refused_alike_but_json_is_not(cli, rows, tmp_path):
    saved = tmp_path / "run.kmtrace"
    command = "kmeans", rows, "-k", 200, "--steps", "all"
    assert json.loads(cli(*command, "--format", "json", "--save", saved).stdout)["steps"]
    assert "--steps last" in cli(*command, status=2).stderr
    assert "--steps last" in cli("view", saved, "--steps", "all", status=2).stderr
    assert "Result" in cli("view", saved, "--steps", "last").stdout
