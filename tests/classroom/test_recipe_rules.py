"""A recipe takes its method's rules and a table of marks, and an old folder keeps its variants."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from kmtrace.classroom.assignment.recipe import Recipe
from kmtrace.coursework.generating import as_toml

STORED = Path(__file__).parents[1] / "stored"


def parts(id, folder="week"):
    return tomllib.loads(Path(folder, "students", id, f"{id}.toml").read_text("utf-8"))["part"]


def drawn(write, recipe):
    text = Recipe(str(write(f'title = "T"\n{recipe}'))).exercise_for("1", set())
    return tomllib.loads(text)["part"]


@pytest.mark.parametrize(
    ("kind", "rules"),
    [
        ("kmeans", {"metric": "manhattan", "centre": "medoid", "empty": "keep"}),
        ("kmeans", {"metric": "cosine", "max_iter": 2}),
        ("kmeans", {"threshold": 0.001, "max_iter": 1}),
        ("kmeans", {"threshold": 0.5}),
        ("hierarchy", {"metric": "euclidean", "cut": 2}),
        ("hierarchy", {"metric": "jaccard", "cut_height": 0.5}),
        ("dbscan", {"eps": 1.5, "min_points": 3}),
        ("dbscan", {"metric": "hamming"}),
        ("pam", {"metric": "cosine"}),
        ("score", {"metric": "manhattan"}),
        ("gmm", {"fixed": ["weights", "variances"], "max_iter": 2, "tol": 0.001}),
        ("gmm", {"max_iter": 0}),
        ("gmm", {"variance_floor": 5, "covariance": "spherical"}),
        ("coins", {"fixed": ["weights"], "tosses": 10}),
    ],
)
def test_a_rule_reaches_the_exercise_from_a_recipe_and_from_a_flag(assign, cli, kind, rules):
    assign(as_toml({"generate": kind, **rules, "marks": 5}), "id\n1")
    assert rules.items() <= parts("1")[0].items()
    assert cli("check", "week", "week/keys/1.answers").stdout.startswith("1: 5 of 5")

    flags = []
    for name, value in rules.items():
        flags += [f"--{name.replace('_', '-')}", ",".join(value) if name == "fixed" else value]
    assert rules.items() <= tomllib.loads(cli("generate", kind, *flags).stdout).items()


@pytest.mark.parametrize(
    ("kind", "keys", "cause"),
    [
        ("kmeans", "metric = 'hamming'", '"euclidean", "manhattan" or "cosine"'),
        ("kmeans", "metrik = 'cosine'", "Did you mean 'metric'"),
        ("kmeans", "metric = 'cosine'\ndimensions = 1", "needs 2 or 3 dimensions"),
        ("kmeans", "iterations = 3\nmax_iter = 2", "cannot have 3 iterations if max_iter is 2"),
        ("kmeans", "standardize = true", "'standardize' cannot be set here"),
        ("kmeans", "centroids = [1, 2]", "'centroids' cannot be set here"),
        ("kmeans", "centre = 'mean'\ncenter = 'median'", "given twice"),
        ("hierarchy", "linkage = 'ward'\nmetric = 'manhattan'", "only with Euclidean"),
        ("hierarchy", "k = 2\ncut = 3", "both say where to cut"),
        ("hierarchy", "cut = 9", "cannot be cut into 9"),
        ("dbscan", "min_points = 2", "cannot be a border point"),
        ("dbscan", "min_points = 8", "Lower k or min_points"),
        ("dbscan", "eps = 0.5", "eps must be from 1 to 10"),
        ("coins", "fixed = ['weights', 'biases']", "nothing to fit"),
        ("coins", "tosses = 50", "2 to 10 tosses"),
        ("gmm", "fixed = 'variances'\nvariance_floor = 1", "take no floor"),
        ("math", "marks = {derivative = 2}", "each of derivative, probability and limit"),
    ],
)
def test_a_rule_that_cannot_go_with_the_order_is_refused(assign, kind, keys, cause):
    assert cause in " ".join(assign(f'generate = "{kind}"\n{keys}', status=2).stderr.split())
    assert not Path("week").exists()


def test_a_rule_makes_another_assignment_and_marks_or_asks_do_not(write):
    recipes = ["", "marks = {merges = 1}", "asks = ['heights']", "metric = 'euclidean'"]
    recipes = [f'generate = "hierarchy"\n{keys}' for keys in recipes]
    codes = [Recipe(str(write(f'title = "T"\n{recipe}'))).code for recipe in recipes]
    tables = [drawn(write, recipe)[0].get("distances") for recipe in recipes]
    assert list(map(codes.index, codes)) == list(map(tables.index, tables)) == [0, 0, 0, 3]


def test_a_table_of_marks_is_written_as_toml(write):
    marks = '{clusters = 3, "final centroids" = 0.5, "a.b" = "1/3"}'
    (part,) = drawn(write, f'generate = "kmeans"\niterations = 2\nmarks = {marks}')
    assert part["marks"] == {"clusters": 3, "final centroids": 0.5, "a.b": "1/3"}


def test_each_part_of_a_warm_up_takes_its_own_marks(assign, cli):
    assign('generate = "math"\nmarks = {limit = 1, derivative = 3, probability = 2}', "id\n1")
    marks = {part["kind"]: part["marks"] for part in parts("1")}
    assert marks == {"derivative": "3", "dice": "2", "limit": "1"}
    assert cli("check", "week", "week/keys/1.answers").stdout.startswith("1: 6 of 6")


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_stored_class_keeps_its_variants_when_a_student_is_added(assign, cli, version):
    old = STORED / version / "class"
    shutil.copytree(old, "week")
    assign('generate = "hierarchy"\npoints = 3\nmarks = 4', "id,name\n0091,Ann Lee\n0092,Bo")
    for path in old.glob("*/**/*.*"):
        assert Path("week", path.relative_to(old)).read_bytes() == path.read_bytes()
    assert parts("0092")[0]["distances"] != parts("0091")[0]["distances"]
    result = json.loads(cli("check", "week", "--each", "week/keys", "--format", "json").stdout)
    assert [(each["score"], each["out_of"]) for each in result["students"]] == [(4, 4), (4, 4)]


def test_new_variants_have_as_many_steps_as_those_of_an_old_folder(assign, cli):
    """`assign` refuses a class whose totals differ, and this recipe gives no marks."""
    old = STORED / "v2" / "class-of-every-kind"
    shutil.copytree(old, "week")
    assign(old.with_suffix(".recipe").read_text("utf-8"), "id\n1\n2")
    assert Path("week/students/1/1.toml").read_bytes() == (old / "students/1/1.toml").read_bytes()
    assert [part["kind"] for part in parts("2")] == [part["kind"] for part in parts("1")]
