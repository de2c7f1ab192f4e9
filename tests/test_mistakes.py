"""Every mistake that kmtrace can name has an example in which it does name it.

Many examples belong to the tests of sheets, programs and mathematics. To save time, those are only
read here, and are not run again. The rest are below. Each wrong answer is worked out beside its
example, or comes from a bug in a plain program. None comes from a catalogue.
"""

import ast
import json
import re
import sys
from importlib import import_module
from math import exp, log, pi, sqrt
from typing import NamedTuple

import pytest
import student_programs as programs
from paths import ROOT

from kmtrace.coursework import parse_exercise
from kmtrace.coursework.sheets.asked import questions
from kmtrace.framework.catalogue import Catalogue, Mistake
from kmtrace.math import Slip
from kmtrace.methods.kmeans.conventions import USUAL
from kmtrace.methods.kmeans.sheet.mistakes import KMEANS
from kmtrace.programs.all_mistakes import ANY_NUMBER, ANY_PROGRAM, all_mistakes

KNOWN = all_mistakes()


# Examples on sheets


def exercise(kind, *settings):
    return "\n".join([f'kind = "{kind}"', *settings])


def line(linkage):
    return exercise("hierarchy", "points = [0, 1, 4, 10]", f'linkage = "{linkage}"')


def responsibilities(density):
    """Return those of the point 1 in GAUSSIANS, by a density of the gap and the variance."""
    first, second = density(1 - 0, 4), density(1 - 3, 2)
    return f"{first / (first + second):.4f}, {second / (first + second):.4f}"


GAUSSIANS = exercise(
    "gmm", "points = [1, 2, 5]", "means = [0, 3]", "variances = [4, 2]", "max_iter = 1"
)
FIRST_POINT = "iteration 0 responsibilities p0"
LAST_DISTANCE = "merge 2 distances"
LOWEST = 'ties = "lowest"'


class OnSheet(NamedTuple):
    method: str
    id: str
    exercise: str
    question: str
    answer: str


ON_SHEETS = [
    # 1.04 is 1.04 from c0 and 0.96 from c1. Both round to 1.0, and a tie goes to c0.
    OnSheet(
        "kmeans",
        "rounded-distances",
        exercise("kmeans", "points = [0, 1.04, 2]", "centroids = [0, 2]"),
        "iteration 1 clusters",
        "{p0 p1} {p2}",
    ),
    # All the points go to c0, so c1 and c2 are orphans. The farthest point is 5.
    OnSheet(
        "kmeans",
        "last-orphan-first",
        exercise("kmeans", "points = [0, 1, 5]", "centroids = [1, 50, 60]", LOWEST),
        "iteration 1 repair 1",
        "c2 to p2",
    ),
    # 0 and 4 are both 2 from c0.
    OnSheet(
        "kmeans",
        "farthest-tie-to-larger-id",
        exercise("kmeans", "points = [0, 2, 4]", "centroids = [2, 50]", LOWEST),
        "iteration 1 repair 1",
        "c1 to p2",
    ),
    # The centroids move to 0 and 5. The point 2 belongs to 5, but is measured to 0.
    OnSheet(
        "kmeans",
        "distortion-after-reassigning",
        exercise("kmeans", "points = [0, 2, 3, 10]", "centroids = [0, 3]"),
        "iteration 1 distortion",
        "2^2 + 2^2 + 5^2",
    ),
    # 0 and 1 merge, and then 4 joins them. The last point, 10, is 9.5 from {0, 1} and 6 from 4.
    OnSheet("hierarchy", "weighted-linkage", line("centroid"), LAST_DISTANCE, "(9.5 + 6)/2"),
    OnSheet("hierarchy", "median-linkage", line("average"), LAST_DISTANCE, "10 - (0.5 + 4)/2"),
    OnSheet("hierarchy", "centroid-linkage", line("median"), LAST_DISTANCE, "10 - (0 + 1 + 4)/3"),
    # The mean is 3, and the squared deviations are divided by n − 1.
    OnSheet(
        "gmm",
        "bias-corrected-variance",
        exercise("gmm", "points = [1, 2, 6]", "means = [0]", "variances = [1]", "max_iter = 1"),
        "iteration 1 standard deviation c0",
        "sqrt((4 + 1 + 9)/2)",
    ),
    OnSheet(
        "gmm",
        "density-without-half",
        GAUSSIANS,
        FIRST_POINT,
        responsibilities(lambda gap, v: exp(-(gap**2) / v) / sqrt(2 * pi * v)),
    ),
    OnSheet(
        "gmm",
        "density-without-root",
        GAUSSIANS,
        FIRST_POINT,
        responsibilities(lambda gap, v: exp(-(gap**2) / (2 * v)) / (2 * pi * v)),
    ),
    OnSheet(
        "gmm",
        "density-without-factor",
        GAUSSIANS,
        FIRST_POINT,
        responsibilities(lambda gap, v: exp(-(gap**2) / (2 * v))),
    ),
    OnSheet(
        "gmm",
        "covariance-not-inverted",
        GAUSSIANS,
        FIRST_POINT,
        responsibilities(lambda gap, v: exp(-(gap**2) * v / 2) / sqrt(2 * pi * v)),
    ),
    # One head in two tosses can fall in 2 ways, and two heads in 1 way.
    OnSheet(
        "coins",
        "coefficients-put-in",
        exercise(
            "coins",
            "points = [1, 2]",
            "tosses = 2",
            "biases = [0.5, 0.25]",
            "max_iter = 1",
            'asks = "log-likelihood"',
        ),
        "iteration 0 log-likelihood",
        f"{log(2 * (0.5 * 0.5 + 0.25 * 0.75) / 2) + log((0.5**2 + 0.25**2) / 2):.4f}",
    ),
    # B is 5 from A, but 3 + 4 by Manhattan distance.
    OnSheet(
        "dbscan",
        "another-metric",
        exercise("dbscan", 'points = "A(0,0) B(3,4) C(2,0)"', "eps = 6", "min_points = 2"),
        "neighbours p0",
        "C",
    ),
    # 11/12 is 0.91666…, so this is neither rounded nor cut off.
    OnSheet(
        ANY_NUMBER, "rounding", exercise("dice", 'event = "sum < 11"'), "probability", "0.9168"
    ),
]


@pytest.mark.parametrize("example", ON_SHEETS, ids=lambda example: example.id)
def test_check_names_the_mistake(example):
    (part,) = parse_exercise(example.exercise, "test").parts
    (question,) = (asked for asked in questions(part) if asked.key == example.question)
    mark = question.mark(example.answer)
    assert mark.status == "wrong"
    assert [example.id] in [[mistake.id for mistake in found] for found in mark.explanations]


# Examples in code


class InCode(NamedTuple):
    method: str
    id: str
    program: str
    changes: dict[str, str]
    options: tuple[str, ...] = ()


DISTANCES = "np.sqrt(((X[:, None] - centroids) ** 2).sum(axis=2))"
MEAN = "X[labels == j].mean(axis=0)"
EM_BY_COMPONENT = """
import numpy as np


def density(X, mean, cov):
    gaps = X - mean
    squares = (gaps @ np.linalg.inv(cov) * gaps).sum(axis=1)
    return np.exp(-0.5 * squares) / np.sqrt(np.linalg.det(2 * np.pi * cov))


def e_step(X, weights, means, covs):
    table = np.array([w * density(X, m, c) for w, m, c in zip(weights, means, covs)])
    return table / table.sum(axis=0)


def em(X, k, n_iter=50):
    n, d = X.shape
    weights, means, covs = np.zeros(k), np.zeros((k, d)), np.zeros((k, d, d))
    resp = np.random.dirichlet(np.ones(k), n).T
    for iteration in range(n_iter):
        for j in range(k):
            share = resp[j]
            weights[j] = share.sum() / n
            means[j] = share @ X / share.sum()
            gaps = X - means[j]
            covs[j] = (share * gaps.T) @ gaps / share.sum()
        resp = e_step(X, weights, means, covs)
    return means, covs, weights
"""

IN_CODE = [
    InCode(
        "kmeans",
        "cosine-distance",
        programs.KMEANS_FUNCTION,
        {
            DISTANCES: "1 - X @ centroids.T / np.outer(norm(X, axis=1), norm(centroids, axis=1))",
            "import matplotlib": "from numpy.linalg import norm\nimport matplotlib",
            "    return 1 -": "    # Euclidean\n    return 1 -",
        },
    ),
    InCode(
        "kmeans",
        "minimum-not-reset",
        programs.KMEANS_FUNCTION,
        {
            "labels = distances(X, centroids).argmin(axis=1)": """\
labels, least = np.zeros(len(X), int), np.inf
        for i, row in enumerate(distances(X, centroids)):
            for j in range(k):
                if row[j] < least:
                    labels[i], least = j, row[j]"""
        },
    ),
    InCode(
        "kmeans",
        "moved-inside-assignment",
        programs.KMEANS_LISTS,
        {
            "        for point in points:\n": """\
        new = [list(centre) for centre in centres]
        for point in points:
""",
            "groups[nearest(point, centres) + 1].append(point)": """\
j = nearest(point, new)
            groups[j + 1].append(point)
            new[j] = [sum(c) / len(c) for c in zip(*groups[j + 1])]""",
            "new = [[sum(c) / len(group) for c in zip(*group)] for group in groups.values()]": "",
        },
    ),
    InCode(
        "kmeans",
        "old-centroid-in-sum",
        programs.KMEANS_FUNCTION,
        {MEAN: "(centroids[j] + X[labels == j].sum(axis=0)) / (labels == j).sum()"},
    ),
    InCode(
        "kmeans",
        "median-for-mean",
        programs.KMEANS_FUNCTION,
        {MEAN: "np.median(X[labels == j], axis=0)  # the mean"},
    ),
    InCode(
        "hierarchy",
        "duplicates-confused",
        programs.LINKAGE_MATRIX,
        {
            "    Z = []\n": """\
    Z, points = [], [tuple(point) for point in dataset]
    ids = [points.index(point) for point in points] + list(range(len(points), 2 * len(points)))
""",
            "[a, b, least,": "[ids[a], ids[b], least,",
        },
    ),
    InCode(
        "hierarchy",
        "average-ignores-sizes",
        programs.LINKAGE_TABLE,
        {"len(names[a]), len(names[b])": "1, 1"},
        ("--linkage", "average"),
    ),
    InCode(
        "gmm",
        "parameters-overwritten",
        EM_BY_COMPONENT,
        {"= resp[j]": "= resp[j] if iteration == 0 else e_step(X, weights, means, covs)[j]"},
    ),
]


@pytest.fixture
def debug(cli, write):
    """Runs `debug` on a right program with some changes, and returns its JSON."""

    def run(program, changes, *options, status=1):
        for old, new in changes.items():
            program = programs.changed(program, old, new)
        arguments = [write(program, "mine.py"), "--python", sys.executable, "--format", "json"]
        return json.loads(cli("debug", *arguments, *options, status=status).stdout)

    return run


@pytest.mark.parametrize("example", IN_CODE, ids=lambda example: example.id)
def test_debug_names_the_mistake(debug, example):
    result = debug(example.program, example.changes, *example.options)
    assert (result["algorithm"], result["verdict"]) == (example.method, "wrong")
    assert [example.id] in result["explanations"]


def test_a_column_that_is_left_out_gets_a_note_and_no_name(debug):
    result = debug(programs.KMEANS_FUNCTION, {"** 2).sum": "** 2)[:, :, :-1].sum"}, status=0)
    assert result["explanations"] == []
    assert any("leaves out the last column" in note for note in result["notes"])


# Examples in other files


class ExampleTable(NamedTuple):
    """The rows of a parametrized test that asserts, for each, that a command names its mistake."""

    test: str  # the file under tests/, and the function
    command: str
    id_column: int  # it holds an id, or a list of ids
    problem_column: int
    methods: dict[str, str]  # a pattern for the source of the problem column in each method's rows


TABLES = [
    ExampleTable(
        "coursework/sheets/test_check.py::test_a_planted_mistake_is_named",
        "check",
        id_column=0,
        problem_column=1,
        methods={
            "kmeans": "kmeans|LINE|TIE|ORPHAN|PLANE|MEDIANS",
            "hierarchy": "hierarchy|CITIES|AVERAGE|TABLE|SIMILAR",
            "gmm": "HW4|ROUND",
        },
    ),
    ExampleTable(
        "coursework/sheets/test_other_methods_sheets.py::test_a_mistake_is_named",
        "check",
        id_column=0,
        problem_column=1,
        methods={
            "dbscan": "dbscan|chain",
            "pam": "pam|build",
            "score": "score|table|three",
            "coins": "coins|unequal",
        },
    ),
    ExampleTable(
        "programs/debug/test_verdicts.py::test_a_planted_mistake_is_named_and_its_edit_works",
        "debug",
        id_column=0,
        problem_column=2,
        methods={
            "kmeans": "KMEANS|LISTS",
            "hierarchy": "HAC|LINKAGE",
            "gmm": "EM",
            ANY_PROGRAM: "",
        },
    ),
    ExampleTable(
        "math/test_derivatives.py::test_a_slip_is_named_only_if_it_gives_the_answer",
        "math",
        id_column=2,
        problem_column=0,
        methods={"derivative": ""},
    ),
    ExampleTable(
        "math/test_limits_of_functions.py::test_marking",
        "math",
        id_column=4,
        problem_column=0,
        methods={"limit": ""},
    ),
    ExampleTable(
        "math/test_dice.py::test_marking",
        "math",
        id_column=3,
        problem_column=0,
        methods={"dice": "", ANY_NUMBER: ""},
    ),
]
BATTERY_TEST = "programs/hw1/test_grade.py::test_each_mistake_is_named_and_no_other"


def parameters_of(test):
    """Return the syntax tree of a test's cases, having checked that nothing marks it to skip."""
    file, name = test.split("::")
    values, functions = {}, {}
    for node in ast.parse((ROOT / "tests" / file).read_text("utf-8")).body:
        if isinstance(node, ast.Assign):
            values[ast.unparse(node.targets[0])] = node.value
        elif isinstance(node, ast.FunctionDef):
            functions[node.name] = node
    assert "pytestmark" not in values
    assert any(isinstance(statement, ast.Assert) for statement in functions[name].body)
    (decorator,) = functions[name].decorator_list
    assert ast.unparse(decorator.func) == "pytest.mark.parametrize"
    cases = decorator.args[1]
    return values[cases.id] if isinstance(cases, ast.Name) else cases


def examples_in(table):
    """Yield the method, the id and the command of each example in a table."""
    for row in parameters_of(table.test).elts:
        if not isinstance(row, ast.Tuple):  # such as a pytest.param, which may be skipped
            continue
        ids = ast.literal_eval(row.elts[table.id_column])
        problem = ast.unparse(row.elts[table.problem_column])
        for method, pattern in table.methods.items():
            if re.search(rf"(?<![A-Za-z])({pattern})(?![A-Za-z])" if pattern else "", problem):
                for id in [ids] if isinstance(ids, str) else ids:
                    yield method, id, table.command


@pytest.fixture(scope="module")
def examples():
    """The method, the id and the command of every example, here or elsewhere."""
    found = {(example.method, example.id, "check") for example in ON_SHEETS}
    found |= {(example.method, example.id, "debug") for example in IN_CODE}
    found |= {example for table in TABLES for example in examples_in(table)}

    # That test goes through the catalogue itself, and plants each bug in hw1_program.py.
    planted = ast.unparse(parameters_of(BATTERY_TEST))
    assert planted == "[mistake.id for mistake in KMEANS.under(USUAL).mistakes]"
    return found | {("kmeans", mistake.id, "grade") for mistake in KMEANS.under(USUAL).mistakes}


# The list is whole, and each entry has an example


def test_every_mistake_has_an_example(examples):
    lacking = [
        (mistake.method, mistake.id)
        for mistake in KNOWN
        if not any(
            (mistake.method, mistake.id, command) in examples for command in mistake.commands
        )
    ]
    assert lacking == []


def test_the_mistakes_listed_for_sheets_are_those_with_an_example_on_a_sheet(examples):
    clustering = [mistake for mistake in KNOWN if "math" not in mistake.commands]
    listed = [(m.method, m.id) for m in clustering if "check" in m.commands]
    assert listed == [(m.method, m.id) for m in clustering if (m.method, m.id, "check") in examples]


def test_the_list_has_every_mistake_in_the_source():
    """A mistake is in a catalogue, or is a constant. One that a function makes has a literal id."""
    defined, literal_ids = [], set()
    for path in (ROOT / "kmtrace").rglob("*.py"):
        source = path.read_text("utf-8")
        if not re.search(r"\b(Mistake|Slip|Catalogue)\b|\.mistakes import", source):
            continue
        literal_ids |= set(re.findall(r'\b(?:Mistake|Slip)\(\s*(?:id=)?"([^"]+)"', source))
        module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
        for value in vars(module).values():
            if isinstance(value, Catalogue):
                defined += value.mistakes
            elif isinstance(value, Mistake | Slip):
                defined.append(value)

    named = {(m.id, m.message, m.hint) for m in defined}
    assert named == {(m.id, m.message, m.hint) for m in KNOWN}
    assert literal_ids <= {mistake.id for mistake in KNOWN}
