"""What `score`, `dbscan`, `pam` and `coins` read, and what they say of bad input."""

import json

import pytest

TABLE = "id,x,y,cluster,truth\n1,1,1,0,a\n2,2,1,0,a\n3,8,8,1,b\n4,9,,1,b\n5,7,9,1,a\n"


def result(cli, *arguments):
    return json.loads(cli(*arguments, "--format", "json").stdout)["result"]


@pytest.mark.parametrize(("labels", "classes"), [("cluster", "TRUTH"), ("4", "5")])
def test_labels_and_classes_may_be_columns(cli, write, labels, classes):
    lists = "--labels", "[0 0 1 1]", "--classes", "[a a b a]"
    columns = "--labels", labels, "--classes", classes, "--missing", "drop"
    expected = result(cli, "score", "[1 1; 2 1; 8 8; 7 9]", *lists)
    assert result(cli, "score", write(TABLE), *columns) == expected


def test_a_table_may_hold_nothing_but_labels_and_classes(cli, write):
    path = write("found,truth\n1,a\n1,a\n2,b\n2,a\n")
    found = result(cli, "score", path, "--labels", "found", "--classes", "truth")
    assert (found["purity"], found["silhouette"]) == (0.75, None)


def test_columns_of_few_values_are_heads_and_not_class_codes(cli, write):
    path = write("".join(f"{i % 2},{i % 3},{i // 20}\n" for i in range(40)))
    shares = write("1,0\n0,1\n" * 20, "shares.csv")
    found = result(cli, "coins", path, "--tosses", 2, "--responsibilities", shares, "--max-iter", 1)
    assert found["biases"][1] == pytest.approx([0.5, 0.475, 0.25])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score", "cities", "--labels", "group"], "no column of cities"),
        (["score", "--contingency", "[1 4 5; 3 1 4]"], "last column is the total"),
        (["pam", "[1 .9 .2; .9 1 .3; .2 .3 1]", "-k", 2], "holds similarities"),
        (["dbscan", "cities", "--eps", 9, "--min-points", 2, "--metric", "cosine"], "measured"),
        (["dbscan", "cities", "--eps", 9], "--min-points"),
    ],
)
def test_bad_input_has_its_cause(cli, arguments, cause):
    assert cause in cli(*arguments, status=2).stderr


@pytest.mark.parametrize("form", ["text", "markdown", "latex", "html"])
@pytest.mark.parametrize(
    "arguments",
    [
        ["dbscan", "penguins", "--standardize", "--eps", 0.7, "--min-points", 8],
        ["dbscan", "[5]", "--eps", 0, "--min-points", 2],
        ["pam", "penguins", "-k", 3],
        ["pam", "[4 4]", "-k", 2],
        ["score", "cities", "--labels", "[a a b b c]"],
        ["score", "[1 1 1]", "--labels", "[0 0 0]", "--classes", "[0 0 0]"],
        ["score", "--contingency", "[0 0; 3 0]"],
        ["coins", "[0 4 4]", "--tosses", 4, "--biases", "[0 1 0.5]", "--weights", "[.5 .5 0]"],
        ["coins", "[200 700]", "--tosses", 1000, "--responsibilities", "[.9 .1; .2 .8]"],
    ],
    ids=lambda arguments: " ".join(map(str, arguments[:2])),
)
def test_every_step_of_a_large_or_degenerate_run_is_printed(cli, arguments, form):
    steps = "all" if "penguins" not in arguments else "2,3"
    text = cli(*arguments, "--steps", steps, "--format", form).stdout
    assert "Result" in text
    assert not {"nan", "inf"} & set(text.lower().split())
