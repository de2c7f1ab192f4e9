"""Finding the code in a file, calling it, and what is said when it will not run."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import student_programs as programs
from student_programs import changed

KMEANS, HAC = programs.KMEANS_FUNCTION, programs.LINKAGE_MATRIX
TRUNCATING = changed(KMEANS, ".astype(float)", "")
RECURSIVE = """
import numpy as np

def kmeans(X, centroids, depth=0):
    labels = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
    new = np.array([X[labels == j].sum(axis=0) for j in range(len(centroids))])
    new = new / (np.bincount(labels, minlength=len(new))[:, None] + 1)
    if np.allclose(new, centroids) or depth > 20:
        return new, labels
    return kmeans(X, new, depth + 1)
"""
MISSPELT_STEP = """
import numpy as np

def assign(data, cents):
    return np.array([np.argmin(((p - cents) ** 2).sum(axis=1)) for p in data])

def update(data, labels, k):
    return np.array([data[lables == j].mean(axis=0) for j in range(k)])
"""


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": ["# k-means"]}, *code]})


def line_of(text, result):
    return text.splitlines()[result["findings"][0]["line"] - 1].strip()


def test_a_notebooks_place_is_its_cell_and_the_line_in_it(debug):
    head, body = TRUNCATING.split("def kmeans")
    cells = (
        "%matplotlib inline\n!pip install numpy" + head,
        "this is ( no code",
        "def kmeans" + body,
    )
    result = debug(notebook(*cells), name="hw.ipynb")
    (finding,) = result["findings"]
    assert (result["explanations"], finding["cell"], finding["line"]) == ([["integer-means"]], 3, 2)
    assert "Left out, as not valid Python: code cell 2." in result["notes"]


@pytest.mark.parametrize("text", [KMEANS, programs.KMEANS_SCRIPT])
def test_the_rest_of_the_top_level_is_not_run(debug, tmp_path, text):
    trace = tmp_path / "ran"
    assert debug(changed(text, '"ran-the-top-level"', repr(str(trace))))["verdict"] == "right"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.py"]


def test_a_module_beside_it_is_edited_too(debug, write):
    write(
        "def mean(rows):\n    centre = rows.sum(axis=0) // len(rows)\n    return centre\n", "a.py"
    )
    text = "from a import mean\n" + changed(
        KMEANS, "X[labels == j].mean(axis=0)", "mean(X[labels == j])"
    )
    (edit,) = debug(text)["fix"]
    assert (edit["file"], edit["new"]) == ("a.py", "    centre = rows.sum(axis=0) / len(rows)")


def test_the_authors_own_call_is_used(debug):
    text = changed(HAC, "def hac(dataset)", "def hac(how, dataset)", "= apart(", "= how(")
    result = debug(text + "print(hac(lambda a, b: apart(b, a), [(0, 1), (2, 3), (9, 9)]))")
    assert (result["verdict"], result["call"]) == (
        "right",
        ["result = hac(lambda a, b: apart(b, a), X)"],
    )


def test_the_entry_can_be_named(debug):
    text = KMEANS + changed(TRUNCATING, "def kmeans", "def second_try")
    assert debug(text)["verdict"] == "right"
    assert debug(text, entry=":second_try")["explanations"] == [["integer-means"]]


def test_the_smallest_input_shows_the_fault_when_the_student_runs_it(debug):
    text = changed(HAC, "if i < j:", "if i < j and clusters[i] != clusters[j]:")
    points = debug(text)["findings"][0]["input"]["points"]
    exec(text, names := {})
    assert len(points) <= 5
    assert len(set(map(tuple, points))) < len(points)
    assert names["hac"](points)[0][2] > 0


def test_ones_own_table_is_the_input_if_it_shows_the_fault(debug):
    text = changed(TRUNCATING, "np.random.choice(len(X), k, replace=False)", "list(range(k))")
    result = debug(text, "--data", "[0 0; 9 1; 1 0; 8 0; 1 1; 7 2]", "-k", "2")
    (finding,) = result["findings"]
    assert finding["input"]["points"][:2] == [[0, 0], [9, 1]]
    assert finding["values"][1][1:] == ["(0, 0)", "(0.66667, 0.33333)"]


def test_a_linkage_is_wrong_only_if_another_was_asked_for(debug):
    text = changed(HAC, "return min(", "return max(")
    assert debug(text, "--linkage", "complete")["verdict"] == "right"
    assert debug(text, "--linkage", "single")["explanations"] == [["complete-linkage"]]


def test_a_crash_is_a_finding_with_its_line(debug):
    result = debug(text := changed(KMEANS, "old = centroids.copy()", "old = centriods.copy()"))
    assert (result["verdict"], line_of(text, result)) == ("wrong", "old = centriods.copy()")
    assert "NameError" in result["findings"][0]["message"]


def test_a_loop_that_never_ends_gets_its_edit(debug):
    result = debug(changed(programs.KMEANS_LISTS, "< 0.01", "< 0"))
    assert (result["verdict"], result["findings"][0]["step"]) == ("wrong", "the loop")
    assert "<= 0" in result["fix"][0]["new"]


@pytest.mark.parametrize(
    "text",
    [
        TRUNCATING,
        changed(programs.KMEANS_LISTS, "math.inf", "9999"),
        changed(HAC, "math.inf", "1000"),
        changed(programs.EM_FUNCTION, "-0.5 * squares", "-squares"),
    ],
    ids=["for", "while", "linkage", "em"],
)
def test_the_reproducer_fails_until_the_edit_is_made_in_it(debug, tmp_path, text):
    script = tmp_path / "show.py"
    (edit,) = debug(text, "--reproducer", str(script))["fix"]
    assert "kmtrace" not in script.read_text("utf-8")

    def status():
        return subprocess.run(
            [sys.executable, script], cwd=tmp_path, capture_output=True
        ).returncode

    assert status() == 1
    script.write_text(changed(script.read_text("utf-8"), edit["old"], edit["new"]), "utf-8")
    assert status() == 0


def test_f_strings_that_only_a_newer_python_reads(debug):
    newer = next((x for x in ("python3.14", "python3.13", "python3.12") if runs(x)), None)
    if not newer:
        pytest.skip("needs Python 3.12 or later")
    text = changed(HAC, "    return Z", """    print(f"{", ".join(map(str, Z))}")\n    return Z""")
    assert debug(text, "--python", newer)["verdict"] == "right"


def runs(python):
    return (
        shutil.which(python) and not subprocess.run([python, "-V"], capture_output=True).returncode
    )


def test_a_syntax_error_has_its_line(debug):
    result = debug(text := changed(KMEANS, "range(k):", "range(k)"))
    assert (result["verdict"], line_of(text, result)) == ("undecided", "for j in range(k)")


ODD_BUT_RIGHT = {
    "coordinates in two lists": changed(
        programs.KMEANS_LISTS,
        "def cluster(points, n):",
        "def cluster(xs, ys, n):\n    points = [(xs[i], ys[i]) for i in range(len(xs))]",
    ),
    "a word for the start": changed(
        KMEANS,
        "k, max_iter=100):\n    centroids =",
        'k, starting, max_iter=100):\n    if starting == "random":\n        centroids =',
    ),
    "a k that is written in": changed(
        programs.EM_FUNCTION,
        "    for _ in range(n_iter):",
        "    k = 2\n    for _ in range(n_iter):",
    ),
    "the clusters themselves as the result": changed(
        programs.LINKAGE_CLASS, "return labels", "return [X[rows] for rows in groups]"
    ),
}


@pytest.mark.parametrize("name", ODD_BUT_RIGHT)
def test_an_odd_signature_is_called(debug, name):
    assert debug(ODD_BUT_RIGHT[name])["verdict"] == "right"


ONE_LOOP = """
import math, sys
data = read("points.csv")
method = ""
if sys.argv[1] == "s":
    method = "single"
clusters = [[tuple(point)] for point in data]
while len(clusters) > 1:
    closest = math.inf, 0, 1
    for b in range(len(clusters)):
        for a in range(b):
            if method == "single":
                d = min(math.dist(p, q) for p in clusters[a] for q in clusters[b])
                closest = min(closest, (d, a, b))
    merged = clusters.pop(closest[2])
    clusters[closest[1]] = clusters[closest[1]] + merged
"""


def test_a_script_gets_its_linkage_from_the_command_line(debug):
    assert debug(ONE_LOOP, name="linkage.py")["verdict"] != "wrong"
    text = changed(ONE_LOOP, '== "s"', '== "single"')
    assert debug(text, "--linkage", "single", name="linkage.py")["verdict"] == "right"


@pytest.mark.parametrize(
    ("text", "entry", "call", "algorithm"),
    [
        (KMEANS, "kmeans(X, k,", "kmeans({'rows': X, 'count': k})", "kmeans"),
        (HAC, "hac(dataset", "hac({'rows': X.tolist(), 'count': k})", "hierarchy"),
        (programs.EM_FUNCTION, "em(X, k,", "em({'rows': X, 'count': k})", "gmm"),
    ],
    ids=["kmeans", "hierarchy", "gmm"],
)
def test_the_adapter_that_is_printed_works(debug, text, entry, call, algorithm):
    name = entry.partition("(")[0]
    head = next(line for line in text.splitlines() if line.startswith(f"def {entry}"))
    body = "    X = dataset = job['rows']\n    k, max_iter, n_iter = job['count'], 20, 20"
    text = changed(text, head, f"def {name}(job):\n{body}")
    result = debug(text, entry=f":{name}")
    assert (result["verdict"], result["algorithm"]) == ("undecided", algorithm)
    text += "\n" + re.sub(r"= \w+\(X.*", f"= {call}", result["adapter"])
    assert debug(text, "--algorithm", algorithm, entry=":adapter")["verdict"] == "right"


def test_the_python_is_the_one_on_the_path(cli, write, monkeypatch, tmp_path):
    program = write(KMEANS, "mine.py")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Name one with --python" in cli("debug", program, status=2).stderr
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    assert cli("debug", program).stdout.startswith("Right")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("hw.ipynb", "import numpy", "not a notebook"),
        ("mine.py:kmean", KMEANS, "kmeans"),
    ],
)
def test_bad_input_has_its_cause(cli, write, name, text, cause):
    file, colon, entry = name.partition(":")
    assert cause in cli("debug", write(text, file) + colon + entry, status=2).stderr


ONE_COLUMN_EM = """
import numpy as np

x, K = np.loadtxt("heights.txt"), 2
mu, sigma, pi = np.random.choice(x, K), np.ones(K) * x.std(), np.ones(K) / K
for _ in range(50):
    r = pi * np.exp(-((x[:, None] - mu) ** 2) / (2 * sigma**2)) / sigma
    r = r / r.sum(axis=1, keepdims=True)
    Nk = r.sum(axis=0)
    mu = r.T @ x / Nk
    sigma = (r * (x[:, None] - mu) ** 2).sum(axis=0) / Nk
    pi = Nk / len(x)
"""


def test_deviations_are_shown_as_the_program_holds_them(debug, tmp_path):
    result = debug(ONE_COLUMN_EM, "--reproducer", str(script := tmp_path / "show.py"))
    assert result["findings"][0]["message"].endswith("its standard deviations are not.")
    assert "Nk = k" not in result["call"]
    (edit,) = result["fix"]
    script.write_text(changed(script.read_text("utf-8"), edit["old"], edit["new"]), "utf-8")
    assert subprocess.run([sys.executable, script], capture_output=True).returncode == 0


def test_a_reproducer_that_cannot_tell_a_fix_says_so(debug, tmp_path):
    text = changed(KMEANS, "centroids.copy()", "centroids")
    debug(text, "--reproducer", str(script := tmp_path / "show.py"))
    shown = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert "cannot tell if a change has fixed that" in shown.stdout + shown.stderr


@pytest.mark.parametrize(
    ("text", "fault"),
    [(RECURSIVE, "do not move to the means"), (MISSPELT_STEP, "name 'lables' is not defined")],
    ids=["recursion", "our loop"],
)
def test_a_reproducer_shows_the_fault_of_a_program_with_no_main_loop(debug, tmp_path, text, fault):
    debug(text, "--reproducer", str(script := tmp_path / "show.py"))
    shown = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert fault in shown.stdout + shown.stderr


def test_a_part_that_we_ran_by_itself_is_not_blamed(debug):
    text = """
import numpy as np

def run(config):
    data = np.array([[r["height"], r["weight"]] for r in config["people"]], dtype=float)
    k = config["groups"]
    cents = data[:k].copy()
    for i in range(config["steps"]):
        labels = np.array([np.argmin(((cents - p) ** 2).sum(axis=1)) for p in data])
        for j in range(k):
            cents[j] = data[labels == j].mean(axis=0)
    return cents, labels
"""
    result = debug(text)
    assert (result["verdict"], result["findings"]) == ("undecided", [])
    assert result["adapter"].startswith("def adapter")


def test_either_of_two_steps_that_we_call_in_turn_may_be_at_fault(debug):
    text = """
import numpy as np

def assign(data, cents):
    return [int(np.argmin([np.sum((p - c) ** 2) for c in cents])) for p in data]

def update(data, labels, k):
    cents = np.zeros((k, data.shape[1]))
    for p, label in zip(data, labels):
        cents[label] += p
    return cents / len(data)
"""
    assert debug(text)["findings"][0]["function"] == "assign or update"


def test_options_may_be_parsed_as_notebooks_do_it(debug):
    head = """
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--rounds", type=int, default=20)
options = parser.parse_args(args=[])
"""
    text = head + changed(KMEANS, "range(max_iter)", "range(options.rounds)")
    assert debug(text)["verdict"] == "right"


def test_the_command_for_an_adapter_quotes_the_files_name(cli, write):
    shown = cli("debug", write("x = 1", "HW 4 (1).py"), "--python", sys.executable, status=1)
    assert re.search(r"""kmtrace debug ['"]HW 4 \(1\)\.py:adapter['"] --""", shown.stdout)
