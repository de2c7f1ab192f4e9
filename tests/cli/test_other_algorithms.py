"""`kmtrace hierarchy`, `gmm` and `elbow`, and reading clusters."""

import json
import re
from random import Random

import numpy as np
import pytest

from kmtrace import trace_hierarchy
from kmtrace.explain.story import Notation
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.hierarchy.story.story import HierarchyStory
from kmtrace.methods.hierarchy.story.working import entry_working

HW4 = ("gmm", "[1 10 20]", "--responsibilities", "[[1,0],[0.4,0.6],[0,1]]")
CASES = {
    "cities": ("hierarchy", "cities"),
    "tie": ("hierarchy", "[0 2 4 7]", "--linkage", "complete", "--cut", "2"),
    "ward": ("hierarchy", "A(0,0) B(1,2) C(3,1) D(7,7)", "--linkage", "ward"),
    "em": (*HW4, "--max-iter", "1"),
    "collapse": ("gmm", "[0 2 10]", "--responsibilities", "[[1,0],[1,0],[0,1]]"),
    "elbow": ("elbow", "[1 2 3 11 12 13 31 32 33]", "-k", "1-5"),
    "profile": (
        "kmeans",
        "countries",
        "-k",
        "2",
        "--init",
        "first",
        "--profile",
        "--about",
        "peru",
    ),
}


def as_json(cli, *arguments):
    def refuse(constant):
        raise AssertionError(constant)

    return json.loads(cli(*arguments, "--format", "json").stdout, parse_constant=refuse)


@pytest.mark.parametrize("case", CASES)
def test_text(cli, golden, case):
    assert cli(*CASES[case]).stdout == golden("txt")


@pytest.mark.parametrize("case", ["tie", "collapse"])
def test_json(cli, golden, case):
    assert cli(*CASES[case], "--format", "json").stdout == golden("json")


def test_em_shows_the_exact_answers_of_cs165b(cli):
    text = cli(*CASES["em"]).stdout
    for value in ("7/15", "8/15", "25/7", "65/4", "810/49", "375/16", "9√10/7", "5√15/4"):
        assert f"= {value} " in text


def test_the_advice_after_a_collapse_works(cli):
    (floor,) = re.findall(r"--variance-floor\s([\d.]+)", cli(*HW4).stdout)
    assert as_json(cli, *HW4, "--variance-floor", floor)["result"]["stopped"] == "converged"


def test_a_table_of_distances_is_not_taken_for_points(cli):
    table = "[[0,2,6],[2,0,5],[6,5,0]]"
    assert as_json(cli, "hierarchy", table)["result"]["heights"] == [2, 5]
    assert "as a full table of distances" in cli("hierarchy", table).stderr
    as_points = as_json(cli, "hierarchy", table, "--as", "points")["result"]["heights"]
    assert as_points == pytest.approx([3, 8.124], abs=5e-4)


@pytest.mark.parametrize("size", [6, 45], ids=["in fractions", "in doubles"])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_each_working_comes_to_the_distance_that_it_claims(linkage, size):
    trace = trace_hierarchy(np.random.default_rng(0).integers(0, 90, (size, 2)) / 10, linkage)
    board = HierarchyStory(trace, Notation(fractions=False)).board
    for step in (size - 2, 0, 2):  # the table must wind back as well as forward
        expected, ids = trace.distances(step), list(trace.clusters(step))
        for column, other in list(enumerate(ids))[1:4]:
            (formula,) = entry_working(board, step, ids[0], other)
            _, arithmetic, *_, shown = re.split(" [=≈] ", formula.text)
            python = arithmetic.replace("×", "*").replace("−", "-").replace("²", "**2")
            value = eval(python.replace("√", "sqrt"), {"sqrt": np.sqrt})
            value = value**0.5 if ")² " in formula.text.split("=")[0].split("≈")[0] else value
            assert [value, float(shown)] == pytest.approx([expected[0, column]] * 2, abs=2e-3)


def test_the_elbow_of_cs165bs_countries(cli, course):
    table = course / "myworld/country.csv"
    elbow = as_json(cli, "elbow", table, "-k", "1-20", "--init", "first", "--max-iter", 20)
    sums = {trial["k"]: trial["sum_of_squares"] for trial in elbow["trials"]}
    assert [sums[5], sums[10], sums[20]] == pytest.approx(
        [0.4798114485, 0.3978739583, 0.3141401546]
    )
    assert not elbow["suggestion"]["is_clear"]


def test_profiles_in_json(cli):
    found = as_json(cli, *CASES["profile"])
    assert sum(cluster["size"] for cluster in found["profile"]) == 142
    assert found["steps"][0]["names"][found["about"]["row"]] == "Peru"


@pytest.mark.parametrize("case", ["cities", "em", "collapse", "elbow", "profile"])
@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_plots(cli, tmp_path, case, ending, start):
    cli(*CASES[case], "--plot", tmp_path / f"plot.{ending}")
    assert (tmp_path / f"plot.{ending}").read_bytes().startswith(start)


def test_a_plot_says_that_it_is_a_projection_and_keeps_names_as_text(cli, write, tmp_path):
    table = write("$a_$,1,2,3\n<b>東,4,5,7\nC,9,9,1\n")
    for command in (("kmeans", table, "-k", 2), ("gmm", table, "-k", 1, "--covariance", "diag")):
        cli(*command, "--plot", tmp_path / "plot.svg")
        svg = (tmp_path / "plot.svg").read_text("utf-8")
        assert all(text in svg for text in ("principal component 2", ">$a_$<", "&lt;b&gt;東"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("hierarchy", "[[0,1,4],[9,0,3],[4,3,0]]"), "holds 1, but row 2, column 1 holds 9"),
        (("hierarchy", ",A,B\nA,0,-1\nB,-1,0"), "('A' to 'B') holds -1"),
        (("hierarchy", "[[1,2,3],[2,1,4],[3,4,1]]"), "to itself is 0"),
        (("hierarchy", "cities", "--metric", "cosine"), "measured already"),
        (("hierarchy", "cities", "--plot", "tree.jpg"), ".png, .svg, .pdf or .gif"),
        (("hierarchy", "cities", "--plot", "a.png", "--save", "./a.png"), "would overwrite"),
        (("gmm", "[1 2]", "--weights", "[1]"), "Say how to start"),
        (("gmm", "[1 2]", "--means", "[1 2]", "--weights", "[.5 .6]"), "sums to 1.1"),
        (("elbow", "[1 2 3]", "-k", "1-50"), "3 distinct points"),
        (("elbow", "[1 2 3]", "-k", "few"), "'-k': 'few' is not a list of numbers"),
        (("kmeans", "countries", "-k", 2, "--about", "Perru"), "Did you mean 'Peru'"),
    ],
)
def test_bad_input(cli, arguments, message):
    assert message in cli(*arguments, status=2).stderr


def test_a_profile_follows_the_runs_rules(cli):
    rules = "--metric", "manhattan", "--centre", "median", "--empty", "keep"
    points, centroids = "A(0,0) B(3,4) C(30,1)", "[0 0; 900 900]"
    found = as_json(
        cli, "kmeans", points, "--centroids", centroids, *rules, "--profile", "--about", "A"
    )
    (profile,) = found["profile"]
    assert {d["column"]: d["centre"] for d in profile["differences"]} == {0: 3, 1: 1}
    assert found["about"]["distance"] == 4
    assert [near["distance"] for near in found["about"]["neighbours"]] == [7, 31]


def test_strings_of_bits_are_not_taken_for_numbers(cli):
    refusal = cli("hierarchy", "A=10110 B=11100 C=00111", "--metric", "hamming", status=2)
    assert "between its digits" in refusal.stderr


def test_a_start_by_its_coordinates(cli):
    command = "kmeans", "(1,1) (9,2) (5,5)", "-k", 2, "--init", "farthest", "--start"
    assert as_json(cli, *command, "(9, 2)")["steps"][0]["rows"] == [1, 0]
    assert "No row is at (2, 9)" in cli(*command, "(2, 9)", status=2).stderr


def test_a_first_line_with_k_and_the_width_is_asked_about(cli):
    text = "3 2\n0.0 0.0\n5.0 5.0\n0.0 5.0\n1.0 1.0\n"
    assert "--header" in cli("kmeans", "-", "-k", 3, stdin=text, status=2).stderr


def test_a_sheet_names_the_rows_that_were_drawn(cli, write):
    path = write('kind = "kmeans"\npoints = [0, 1, 9]\nk = 2\ninit = "random"', "a.toml")
    random, rows = Random(0), ["p0", "p1", "p2"]
    first, second = (rows.pop(int(random.random() * len(rows))) for _ in range(2))
    sheet = " ".join(cli("solve", path, "--questions").stdout.split())
    assert f"That gives {first} and {second}." in sheet
