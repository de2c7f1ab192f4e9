"""Exercise files, `kmtrace exercises` and `kmtrace solve`."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from paths import STORED
from sweeps import sweep

from kmtrace import InputError
from kmtrace.coursework import bundled_exercises, load_exercise, parse_exercise, work
from kmtrace.coursework.keys import all_keys
from kmtrace.coursework.sheets.template import rounding_advice

STORED_V1 = STORED / "v1"
KMEANS = 'kind = "kmeans"\npoints = [0, 1, 9]\n'


def results(cli, *arguments):
    parts = json.loads(cli("solve", *arguments, "--format", "json").stdout)["parts"]
    return [part["solution"].get("result", part["solution"]) for part in parts]


def test_the_list(cli):
    listed = [
        e["name"] for e in json.loads(cli("exercises", "--format", "json").stdout)["exercises"]
    ]
    assert listed[:6] == [
        "first-steps",
        "hw1-cities",
        "hw1-kmeans",
        "hw1-warmup",
        "hw4-countries",
        "hw4-em",
    ]
    assert all(name in cli("exercises").stdout for name in listed)


@pytest.mark.parametrize("name", bundled_exercises())
def test_a_sheet_holds_no_answer_and_a_solution_holds_the_sheet(cli, name):
    sheet, solution = cli("solve", name, "--questions").stdout, cli("solve", name).stdout
    lines = {line for line in sheet.splitlines() if line not in rounding_advice()}
    assert lines < set(solution.splitlines())
    assert "Step " not in sheet
    assert "*" not in sheet


def test_the_answers_of_both_assignments(cli):
    assert [result["answer"] for result in results(cli, "hw1-warmup")[1:]] == ["11/12", "1"]
    assert results(cli, "hw1-cities")[0]["heights"] == [46, 78.7, 105.8, 216.1]
    assert results(cli, "hw4-em")[0]["weights"] == pytest.approx([7 / 15, 8 / 15])


def test_each_of_our_own_exercises_teaches_its_point(cli):
    assert results(cli, "orphan-cascade")[0]["labels"] == [0, 1, 2]
    assert results(cli, "hidden-tie")[0]["labels"] == [0, 0, 1]
    assert [r["distortions"][-1] for r in results(cli, "bad-start")] == [64, 4]
    assert [r["labels"] for r in results(cli, "single-or-complete")] == [
        [0] * 5 + [1],
        [0] * 4 + [1] * 2,
    ]
    assert [r["stopped"] for r in results(cli, "collapse")] == ["collapsed", "max-iter"]


def test_the_courses_countries_can_be_swapped_in(cli, course):
    *runs, elbow, chosen = results(cli, "hw4-countries", "--data", course / "myworld/country.csv")
    sums = [run["distortions"][-1] for run in runs]
    assert sums == pytest.approx([0.4798114485, 0.3978739583, 0.3141401546])
    assert [run["iterations"] for run in runs] == [11, 10, 10]
    suggested = elbow["trials"][elbow["suggestion"]["k"] - 1]
    assert chosen["distortions"][-1] == suggested["sum_of_squares"]


def test_the_courses_words_can_be_swapped_in(cli, course):
    data, start = course / "cs540/words0.txt", course / "cs540/initCentroids0.txt"
    by_hand, words = results(cli, "hw1-kmeans", "--data", data, "--centroids", start)
    assert len(by_hand["labels"]) == 6
    assert words["labels"] == list(map(int, (course / "cs540/output0_2.txt").read_text().split()))


def test_a_teachers_file_finds_its_data_beside_it(cli, write):
    write("name;x\nA;0,5\nB;1,5\nC;9\n", "points.csv")
    text = 'Kind = "kmeans"\r\npoints = "points.csv"\r\ncentroids = ["1/3", 9]\r\nmax-iter = 1\r\n'
    path = write(text.encode("utf-8-sig"), "mine.toml")
    assert results(cli, path)[0]["centroids"] == [[1], [9]]
    assert (
        "would overwrite"
        in cli("solve", path, "-o", Path(path).with_name("points.csv"), status=2).stderr
    )


def test_the_keys_that_say_how_a_table_is_read():
    parts = load_exercise(str(STORED_V1 / "reading-keys.toml")).parts
    assert [part.data.values.tolist() for part in parts] == [[[0.5, 0], [3.5, 4]], [[0, 0], [3, 4]]]


def test_the_keys_of_other_courses_rules():
    found = [work(part).trace.result for part in load_exercise(str(STORED_V1 / "rules.toml")).parts]
    assert found[0]["centroids"] == [[2.5], [500]]
    assert (found[1]["heights"], found[1]["labels"]) == ([0.9, 0.2], [0, 0, 1])
    assert found[2]["covariances"] == [[[4]], [[4]]]


def test_a_stored_exercise_names_the_encoding_of_its_table():
    (part,) = load_exercise(str(STORED_V1 / "encoding.toml")).parts
    assert part.names == ("Омск", "Тула", "Уфа")


def test_a_version_1_exercise_opens_whole():
    exercise = load_exercise(str(STORED_V1 / "every-key.toml"))
    stored = "".join(path.read_text("utf-8") for path in STORED_V1.glob("*.toml"))
    assert all(f"\n{key} = " in stored for key in all_keys())
    found = [work(part).to_dict().get("result") for part in exercise.parts]
    assert [found[i]["labels"] for i in (0, 1, 2)] == [[0, 0, 1, 1]] * 3
    assert len(found[4]["centroids"]) == 2
    assert (found[5]["heights"], found[6]["heights"]) == ([2, 6], [1, 2, 11])
    assert found[7]["means"] == [[0.5], [10]]
    assert [result["answer"] for result in found[9:]] == ["2t", "∞", "1/216"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("points = [1]", "the key 'kind' is missing"),
        ('kind = "k-means"', "key 'kind': it must be \"kmeans\""),
        ('kind = "gmm"', "the key 'points' is missing"),
        ('kind = "limit"\nexpression = "x"', "the key 'at' is missing"),
        ('kind = "derivative"\nexpression = "\\frac{1}{x}"', "key 'expression'.*single quotes"),
        ("kind = “kmeans”", "line 1.*straight quotes"),
        ("points = [1/3, 1]", "fraction in quotes"),
        (KMEANS + "[[parts]]\nk = 1", r"\[\[part\]\]"),
        ("version = 2", "Upgrade kmtrace"),
        (KMEANS + "centriods = [0]", "Did you mean 'centroids'"),
        (KMEANS + "k = 1\nlinkage = 'ward'", "key 'linkage': it has no meaning for kmeans"),
        (KMEANS + "k = 2.5", "key 'k': it must be a whole number"),
        (KMEANS + "k = 'elbow'", "key 'k': no elbow part"),
        (KMEANS + "k = 1\nthreshold = -1", "key 'threshold'"),
        (KMEANS + "k = 1\nnames = ['A']", "key 'names': Got 1 name for 3 rows"),
        (KMEANS + "k = 1\nabout = 'Peru'", "key 'about'"),
        (KMEANS + "centroids = [[0, 1]]", "key 'centroids'.*as wide as a point"),
        (KMEANS + "centroids = 'gone.csv'", "key 'centroids': There is no file"),
        (KMEANS + "start = ['Z']", "key 'start': No row is named 'Z'"),
        (KMEANS + "[part]\nk = 1", "double brackets"),
        (KMEANS + "[[part]]\nk = 1\n[[part]]\nk = 4", "part 2: The data has 3 distinct points"),
        ('kind = "kmeans"\nk = 1\npoints = [[1, 2], [3]]', "key 'points'.*row 2"),
    ],
)
def test_a_mistake_is_named_by_key(text, message):
    with pytest.raises(InputError, match=message):
        list(map(work, parse_exercise(text, "mine.toml").parts))


def test_unknown_names(cli):
    assert "Did you mean 'hw1-cities'" in cli("solve", "hw1-city", status=2).stderr
    assert "no table that --data" in cli("solve", "hw1-warmup", "--data", "[1]", status=2).stderr


VALUES = [
    *("1", "2", "0", "-1", "0.5", "nan", "true", '""', '"x"', '"elbow"', '"1-2"'),
    *("[]", "[1, 2]", "[[0, 1], [1, 0]]", "[[]]", '["a", "b"]', "{}", "2020-01-01"),
]


@pytest.mark.parametrize("kind", ["kmeans", "hierarchy", "gmm", "elbow"])
@settings(max_examples=sweep(150))
@given(
    st.dictionaries(
        st.sampled_from([*all_keys(), "part", "version"]), st.sampled_from(VALUES), max_size=3
    ),
)
def test_any_values_give_a_solution_or_a_clear_error(kind, changes):
    keys = (
        {"kind": f'"{kind}"', "points": "[1, 5]"}
        | ({} if kind == "hierarchy" else {"k": "1"})
        | changes
    )
    try:
        exercise = parse_exercise("\n".join(f"{k} = {v}" for k, v in keys.items()), "mine.toml")
        assert list(work(exercise.parts[0]).document())
    except InputError as error:
        assert str(error).startswith("mine.toml")


def test_an_elbows_rules_give_its_values_of_k_as_a_range(cli):
    sheet = cli("solve", "hw4-countries", "--questions").stdout
    assert "Rules: Try k from 1 to 50. Start from k rows drawn at random with seed 0." in sheet


def test_no_sheet_says_what_an_exercise_teaches(cli):
    assert "one iteration" not in cli("solve", STORED_V1 / "teaches.toml").stdout
    assert "DBSCAN: core, border and noise" in cli("exercises").stdout
