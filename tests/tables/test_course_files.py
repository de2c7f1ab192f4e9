"""Small files that stand for the kinds which courses hand out, through the command line."""

import json
from pathlib import Path

import pytest
from cures import cures_in

FILES = Path(__file__).parent / "files"
SHRUBS = [[1.5, 2], [2, 1.1], [8, 9], [9.5, 7], [1, 2.6], [7.5, 8.2]]
DISTANCES = "[0 .1 .65 .55; .1 0 .7 .6; .65 .7 0 .3; .55 .6 .3 0]"


@pytest.fixture
def points(cli):
    """What `kmeans` reads: with a centroid on every row, the centroids are the table."""

    def read(table, rows, *options):
        start = "-k", rows, "--init", "first", "--format", "json"
        return json.loads(cli("kmeans", table, *start, *options).stdout)["result"]["centroids"]

    return read


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("tuples.tsv", [[1, 2, 5], [2, 1, 6], [8, 9, 1], [9, 7, 2]]),
        ("tuples.md", [[1, 2], [2, 1], [8, 9], [9, 7]]),
        ("id-repeated.csv", SHRUBS),
        ("hash-id-repeated.csv", SHRUBS),
        ("id-hash-heading.csv", SHRUBS),
        ("weka-words.arff", [[*row, 1.5] for row in SHRUBS]),
        ("weka-coded.arff", SHRUBS),
        ("points.npy", SHRUBS),
        ("points.mat", SHRUBS),
        ("double-hash-comment.txt", SHRUBS),
        ("count-line.txt", SHRUBS),
        ("r-write-table.csv", SHRUBS),
    ],
)
def test_points_that_need_no_option(points, name, values):
    assert points(FILES / name, len(values)) == values


@pytest.mark.parametrize(
    ("name", "cause", "cure", "first_rows"),
    [
        ("headless-long-ids.data", "column 1: it has a number", "--columns 3-4", SHRUBS),
        ("headless-class-first.data", "column 1: it has only", "--columns 2-3", [[1.5, 2.2]]),
        ("headless-class-last.txt", "column 3: it has only", "--columns 1-2", [[1.5, 2.2]]),
        ("pandas-default-header.csv", "could be the header", "--header", [[111, 220]]),
        ("error-row.xlsx", "row 4, column 1 ('x'): '#N/A'", "--missing drop", SHRUBS[:4]),
        (
            "uncached-formulas.xlsx",
            "row 2, column 3 ('ratio'): the formula",
            "--columns 1-2",
            SHRUBS[:4],
        ),
        ("missing-rows.csv", "missing in 2 rows of 7", "--missing drop", SHRUBS[:5]),
    ],
)
def test_points_that_get_a_question(cli, name, cause, cure, first_rows):
    message = cli("kmeans", FILES / name, "-k", 2, status=2).stderr
    assert cause in message
    assert cures_in(message)[0] == cure.split()
    for options in cures_in(message):
        cli("kmeans", FILES / name, "-k", 2, *options)
    start = "-k", len(first_rows), "--init", "first", "--format", "json"
    steps = json.loads(cli("kmeans", FILES / name, *start, *cure.split()).stdout)["steps"]
    assert steps[0]["centroids"] == first_rows


def test_missing_drop_says_what_it_dropped_and_drops_their_names_too(cli):
    arguments = "--missing", "drop", "--row-names", "[a b c d e f g]", "--start", "c", "-k", 1
    result = cli("kmeans", FILES / "missing-rows.csv", *arguments)
    assert "Dropped 2 rows with a missing value: line 3 and 8." in result.stderr
    assert "c0: a, c, d, e, f" in result.stdout


@pytest.mark.parametrize("name", ["headless-class-first.data", "headless-class-last.txt"])
def test_centroids_give_the_width(cli, name):
    assert cli("run", FILES / name, "(0,0,0)", 1, 1).stderr == ""
    two_wide = cli("kmeans", FILES / name, "--centroids", "(0,0)")
    assert "12 rows × 2 columns" in two_wide.stderr
    assert "class labels" in two_wide.stderr


def test_run_takes_plain_numbers_as_they_are(cli):
    result = cli("run", FILES / "pandas-default-header.csv", "(0,0)", 1, 2)
    assert (result.stdout, result.stderr) == ("0\n" * 7, "")
    assert cli("run", DISTANCES, "(0,0,0,0)", 1, 2).stdout == "0\n" * 4


@pytest.mark.parametrize(
    "arguments",
    [
        ["rows-named-o1.txt"],
        ["one-line.tex"],
        ["phylip.txt"],
        ["pandas-printed-distances.txt"],
        ["r-dist-subset.txt"],
        ["r-dist-wrapped.txt"],
        ["pair-list.txt", "--as", "distances"],
        ["condensed.csv", "--as", "distances"],
        ["[3 7 9 4 8 2]", "--as", "distances"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_distances(cli, monkeypatch, arguments):
    monkeypatch.chdir(FILES)
    output = cli("hierarchy", *arguments, "--linkage", "average", "--format", "json").stdout
    assert json.loads(output)["result"]["heights"] == [2, 3, 7]


@pytest.mark.parametrize(
    "command",
    [
        ("hierarchy", FILES / "pair-list.txt"),
        ("kmeans", FILES / "pair-list.txt", "-k", 2),
        ("kmeans", DISTANCES, "-k", 2),
        ("elbow", DISTANCES, "-k", 2),
        ("gmm", DISTANCES, "-k", 1),
        ("kmeans", "cities", "-k", 2),
    ],
)
def test_distances_are_not_silently_taken_for_points(cli, command):
    message = cli(*command, status=2).stderr
    assert "distances" in message
    assert ["--as", "points"] in cures_in(message)
    for options in cures_in(message):
        cli(*command, *options)


@pytest.mark.parametrize(
    "command",
    [
        ("hierarchy", "[0 2 7]", "--linkage", "Ward", "--metric", "EUCLIDEAN", "--as", "Points"),
        ("kmeans", "[0 2 7]", "-k", "2", "--init", "KMeans++", "--format", "JSON"),
        ("gmm", "[0 2 7 8]", "-k", "1", "--covariance", "Diag"),
        ("generate", "Hierarchy", "--linkage", "Complete"),
        ("math", "limit", "1/x", "--at", "0", "--side", "Left"),
    ],
)
def test_a_choice_may_be_in_any_letter_case(cli, command):
    assert cli(*command).stdout == cli(*map(str.lower, command)).stdout


def test_an_exercise_takes_the_readers_options_as_keys(cli, write):
    text = f"kind = 'Hierarchy'\nlinkage = 'WARD'\npoints = '{FILES / 'missing-rows.csv'}'\n"
    assert 'add:\n  missing = "drop" ' in cli("solve", write(text, "e.toml"), status=2).stderr
    assert "Ward" in cli("solve", write(text + "missing = 'drop'", "e.toml")).stdout


def test_an_exercise_keeps_the_columns_that_its_author_gave_it(cli, write):
    table = FILES / "headless-class-last.txt"
    exercise = write(f"kind = 'kmeans'\nk = 2\npoints = '{table}'", "e.toml")
    assert "Column 3 is used, though" in cli("solve", exercise).stderr
    assert "as class labels do" in cli("solve", exercise, "--data", table, status=2).stderr


def test_a_survey_whose_answers_hold_commas_is_cut_at_its_semicolons(points, write):
    header = ";".join(["remark", *(f"q{j}" for j in range(20))])
    values = [[j * i + 0.5 for j in range(20)] for i in range(1, 4)]
    rows = [";".join(["a, b, 4, 7 or more", *map(str, row)]).replace(".", ",") for row in values]
    assert points(write("\n".join([header, *rows])), 3, "--points-in", "rows") == values
