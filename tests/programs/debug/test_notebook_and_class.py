"""`kmtrace.debug`, and the command over a class."""

import csv
import json
import sys

import numpy as np
import pytest
import student_programs as programs
from student_programs import changed

import kmtrace

RIGHT = programs.KMEANS_FUNCTION
WRONG = changed(RIGHT, ".astype(float)", "")
CALLS = []


def nearest(point, centroids):
    return ((point - centroids) ** 2).sum(axis=1).argmin()


def kmeans(points, k):
    CALLS.append(k)
    centroids = points[:k]
    for _ in range(10):
        labels = np.array([nearest(point, centroids) for point in points])
        centroids = np.array(
            [points[labels == j].sum(axis=0) / len(points) for j in range(k) if j < 9]
        )
    return centroids


class KMeans:
    def __init__(self, k):
        self.k = k

    def fit(self, points):
        self.centroids = points[: self.k]
        for _ in range(10):
            labels = np.array([nearest(point, self.centroids) for point in points])
            self.centroids = np.array([points[labels == j].mean(axis=0) for j in range(self.k)])


def test_a_live_function_is_judged_in_another_process():
    report = kmtrace.debug(kmeans)
    assert (report.verdict, report.to_dict()["explanations"], CALLS) == (
        "wrong",
        [["wrong-count"]],
        [],
    )
    assert "Look in kmeans" in repr(report)
    assert "Look in kmeans" in report._repr_html_()


def test_a_function_whose_text_is_lost_is_judged_by_its_results():
    exec(
        changed(WRONG, "import matplotlib.pyplot as plt", "").partition("    fig,")[0]
        + "    return centroids",
        names := {"__name__": "__main__"},
    )
    assert kmtrace.debug(names["kmeans"]).to_dict()["explanations"] == [["integer-means"]]


def test_a_live_class():
    assert kmtrace.debug(KMeans, k=2, data=[[0, 0], [5, 5], [1, 0], [6, 4], [2, 2]]).correct


@pytest.mark.parametrize("code", [len, "mine.py", None])
def test_what_is_not_python_code_is_refused(code):
    with pytest.raises(kmtrace.InputError, match="a function or a class"):
        kmtrace.debug(code)


@pytest.mark.usefixtures("bubblewrap")
def test_a_class_gets_its_marks(cli, tmp_path):
    files = {
        "ada/hw.py": RIGHT,
        "ada/notes.py": "print('hello')",
        "bo.py": WRONG,
        "cy/hw.py": "x = 1",
        "di/hw.pdf": "",
    }
    for name, text in files.items():
        (path := tmp_path / "handins" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    marks = tmp_path / "marks.csv"
    options = "--each", tmp_path / "handins", "--csv", marks, "--python", sys.executable
    assert "1 of 4 submissions is right" in cli("debug", *options, status=1).stdout
    rows = csv.DictReader(marks.read_text("utf-8-sig").splitlines())
    assert [(row["submission"], row["score"], row["mistakes"]) for row in rows] == [
        ("ada", "1", ""),
        ("bo.py", "0", "integer-means"),
        ("cy", "", ""),
        ("di", "", ""),
    ]


@pytest.mark.parametrize(("text", "score"), [(RIGHT, 1), (WRONG, 0)], ids=["right", "wrong"])
def test_gradescope_gets_the_score_and_the_report(debug, tmp_path, text, score):
    debug(text, "--unconfined", "--gradescope", str(path := tmp_path / "results.json"))
    (test,) = json.loads(path.read_text("utf-8"))["tests"]
    assert (test["score"], test["max_score"]) == (score, 1)
    assert ("line 11" in test["output"]) == (score == 0)


@pytest.mark.parametrize("reveal", [[], ["--reveal"]])
def test_a_class_is_shown_the_edit_only_on_request(debug, tmp_path, reveal):
    debug(WRONG, "--unconfined", "--gradescope", str(path := tmp_path / "results.json"), *reveal)
    assert ("False)].astype(float)" in path.read_text("utf-8")) == bool(reveal)


def test_an_old_copy_in_a_hidden_folder_is_not_judged(cli, tmp_path):
    (checkpoints := tmp_path / ".ipynb_checkpoints").mkdir()
    (checkpoints / "hw-checkpoint.py").write_text(WRONG)
    (tmp_path / "hw.py").write_text(RIGHT)
    assert cli("debug", tmp_path, "--python", sys.executable).stdout.startswith("Right")
