"""An option means the same as a flag, a keyword and an exercise's key, and a sheet states it."""

import ast
import inspect
import json
import re
import subprocess
import sys

import pytest
from option_examples import EXAMPLES, OPTIONS, POINTS, K, command, exercise, points_for
from paths import ROOT

import kmtrace
from kmtrace.framework.options import Role
from kmtrace.methods.registry import NAMES, method_named

FUNCTIONS = {
    "kmeans": kmtrace.trace_kmeans,
    "hierarchy": kmtrace.trace_hierarchy,
    "gmm": kmtrace.trace_gmm,
    "coins": kmtrace.trace_coins,
    "dbscan": kmtrace.trace_dbscan,
    "pam": kmtrace.trace_pam,
    "score": kmtrace.trace_score,
    "elbow": kmtrace.find_elbow,
}


@pytest.mark.parametrize(("name", "option"), OPTIONS)
def test_the_flag_the_keyword_and_the_key_agree(cli, write, name, option):
    plain, value = EXAMPLES[name][option.name]
    settings = plain | {option.name: value}
    by_flag = json.loads(cli(*command(name, settings)).stdout)
    assert by_flag != json.loads(cli(*command(name, plain)).stdout)

    solved = cli("solve", write(exercise(name, settings), "a.toml"), "--format", "json")
    (by_key,) = json.loads(solved.stdout)["parts"]
    assert by_key["solution"] == by_flag
    if name in FUNCTIONS and option.role is not Role.REPORT:
        assert FUNCTIONS[name](points_for(name, settings), **settings).to_dict() == by_flag


@pytest.mark.parametrize(
    ("name", "option"), [p for p in OPTIONS if p.values[1].role is not Role.REPORT]
)
def test_a_sheet_states_each_rule_that_changes_its_answers(cli, write, name, option):
    plain, value = EXAMPLES[name][option.name]
    one, other = (
        cli("solve", write(exercise(name, settings), "a.toml"), "--questions").stdout
        for settings in (plain, plain | {option.name: value})
    )
    assert one != other


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_just_its_options_and_their_defaults(name):
    keywords = dict(inspect.signature(FUNCTIONS[name]).parameters)
    for option in method_named(name).options:
        if option.role is not Role.REPORT:
            assert keywords.pop(option.name).default in (option.default, None, ())
            keywords.pop(option.alias, None)
    data = {"points", "distances", "similarities", "names", "column_names", "on_step", "on_run"}
    assert keywords.keys() <= data


def test_center_is_centre_everywhere(cli, write):
    expected = kmtrace.trace_kmeans(POINTS, k=3, centre="medoid").to_dict()
    assert kmtrace.trace_kmeans(POINTS, k=3, center="medoid").to_dict() == expected
    assert json.loads(cli(*command("kmeans", K), "--center", "medoid").stdout) == expected
    path = write(exercise("kmeans", K | {"center": "medoid"}), "a.toml")
    (part,) = json.loads(cli("solve", path, "--format", "json").stdout)["parts"]
    assert part["solution"] == expected


def imports(path):
    nodes = ast.walk(ast.parse(path.read_text("utf-8")))
    return [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]


def test_the_machinery_imports_no_method():
    """But a student's program is judged as one method's, and two commands stand in for HW1."""
    own = re.compile(rf"kmtrace\.(methods|math)\.({'|'.join(NAMES)})\b")
    found = {
        path.relative_to(ROOT).as_posix()
        for path in ROOT.glob("kmtrace/*/**/*.py")
        if not {"methods", "math", "programs"} & set(path.relative_to(ROOT).parts)
        and any(map(own.match, imports(path)))
    }
    assert found == {"kmtrace/cli/run.py", "kmtrace/cli/diagnose.py"}


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name != "elbow"])
def test_an_algorithm_needs_only_numpy_and_the_engine(name):
    code = f"import sys, kmtrace.methods.{name}.api; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    unwanted = ("kmtrace.explain", "kmtrace.render", "kmtrace.tables", "scipy", "rich", "click")
    assert [module for module in loaded if module.startswith(unwanted)] == []


def test_marking_plain_numbers_loads_no_parser_and_no_other_method(cli, tmp_path):
    sheet = tmp_path / "key.answers"
    cli("check", "hw4-em", "--template", "--reveal", "-o", sheet)
    code = (
        "import sys; from kmtrace.cli.main import main\n"
        "assert main(sys.argv[1:], standalone_mode=False) == 0; print(*sys.modules)"
    )
    command = [sys.executable, "-c", code, "check", "hw4-em", sheet]
    loaded = subprocess.check_output(command, encoding="utf-8", errors="replace").split()
    assert {"lark", "mpmath", "sympy", "kmtrace.methods.kmeans"}.isdisjoint(loaded)
