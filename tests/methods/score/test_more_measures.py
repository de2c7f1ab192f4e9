"""Precision, recall and F for each class, and cohesion and separation from distances."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import entropy
from sklearn.metrics import precision_recall_fscore_support

from kmtrace import trace_score
from kmtrace.methods.registry import story_of
from kmtrace.render.terminal import document_lines

DISTANCES = squareform([0.1, 0.65, 0.55, 0.7, 0.6, 0.3]).tolist()


def text_of(trace, kind):
    index = [step.kind for step in trace].index(kind)
    return "\n".join(map(str, document_lines([story_of(trace).step(index)], 200)))


@pytest.mark.parametrize(("n", "k"), [(12, 3), (400, 15)])
def test_each_cell_is_scikit_learns_score_of_that_cluster_for_that_class(n, k):
    draw = np.random.default_rng(n)
    labels, classes = (draw.permutation(np.arange(n) % size) for size in (k, k - 1))
    trace = trace_score(labels=labels, classes=classes)
    expected = np.zeros((k, k - 1, 3))
    for j, kind in np.ndindex(k, k - 1):
        scores = precision_recall_fscore_support(classes == kind, labels == j, average="binary")
        expected[j, kind] = scores[:3]
    for place, key in enumerate(("precisions", "recalls", "f_scores")):
        assert np.array(trace.result[key]) == pytest.approx(expected[..., place])
    f_measure = np.average(expected[..., 2].max(axis=0), weights=np.bincount(classes))
    assert trace.result["f_measure"] == pytest.approx(f_measure)
    assert float(text_of(trace, "matches").split()[-1]) == pytest.approx(f_measure, abs=5e-5)


def test_an_empty_cluster_or_class_scores_0():
    trace = trace_score(contingency=[[0, 0, 0], [0, 3, 1], [0, 2, 5]])
    assert trace.result["f_scores"][0] == [0, 0, 0]
    assert trace.result["recalls"][1] == pytest.approx([0, 3 / 5, 1 / 6])
    assert "P = 3 / 4 = 0.75" in text_of(trace, "matches")


@pytest.mark.parametrize("n", [7, 20, 90])
@pytest.mark.parametrize("as_table", [False, True])
def test_cohesion_and_separation_are_sums_of_scipys_distances(n, as_table):
    points, labels = np.random.default_rng(n).normal(size=(n, 3)).round(2), np.arange(n) % 3
    labels[0] = 3  # a point that is alone
    given = {"distances": cdist(points, points)} if as_table else {"points": points}
    trace = trace_score(labels=labels, **given)
    cohesions = [pdist(points[labels == j]).sum() for j in range(4)]
    separations = [cdist(points[labels == j], points[labels != j]).sum() for j in range(4)]
    assert trace[-1].cohesions == pytest.approx(cohesions)
    assert trace[-1].separations == pytest.approx(separations)
    assert trace.result["cohesion"] == pytest.approx(sum(cohesions))
    assert trace.result["separation"] == pytest.approx(pdist(points).sum() - sum(cohesions))
    assert f"{cohesions[1]:.4f}".rstrip("0") in text_of(trace, "cohesion")


def test_the_working_has_each_distance_and_the_mean():
    text = text_of(trace_score(distances=DISTANCES, labels=[1, 1, 2, 2]), "cohesion")
    assert "separation(c1, c2) = 0.65 + 0.55 + 0.7 + 0.6 = 2.5" in text
    assert text.split()[-3:] == ["4", "2.5", "0.625"]


def test_a_sheet_has_them_only_if_it_asks(cli, write):
    keys = f'kind = "score"\ndistances = {DISTANCES}\nlabels = [0, 0, 1, 1]\n'
    keys += 'classes = ["x", "y", "y", "y"]\n'
    assert "cohesion" not in cli("solve", write(keys, "usual.toml"), "--questions").stdout
    asks = 'asks = ["precision", "recall", "f measure", "cohesion", "separation"]\n'
    exercise = write(keys + asks, "more.toml")
    assert "each pair counted once" in " ".join(
        cli("solve", exercise, "--questions").stdout.split()
    )
    sheet = (
        "cluster 0 precision = 1/2, 1/2\ncluster 0 recall = 1, 0.33\n"
        "cluster 1 precision = 0, 1\ncluster 1 recall = 0, 2/3\n"
        "F-measure = 0.767\ncohesion = 0.1, 0.3\nseparation = 2.5\n"
    )
    assert "7 of 7" in cli("check", exercise, write(sheet, "right.answers")).stdout
    wrong = write(sheet.replace("0.1, 0.3", "0.2, 0.6"), "wrong.answers")
    assert "6 of 7" in cli("check", exercise, wrong, status=1).stdout


def test_a_large_table_is_worked_from_its_own_counts():
    table = [[210, 14, 6], [33, 450, 117], [9, 27, 334]]
    trace = trace_score(contingency=table)
    assert "(450/600) log₂(450/600)" in text_of(trace, "information")
    assert f"≈ {entropy(table[1], base=2):.4f}" in text_of(trace, "information")
    assert not re.search(r"\d/\d", text_of(trace, "matches") + text_of(trace, "pairs"))


def test_distances_in_one_cluster_allow_no_measure_but_have_a_picture():
    story = story_of(trace_score(distances=DISTANCES, labels=[0, 0, 0, 0]))
    assert story.final_picture().points == 4


def test_a_large_table_is_drawn_with_the_classes_that_its_first_clusters_have():
    story = story_of(trace_score(labels=range(24), classes=range(23, -1, -1)))
    names = [tag.text for tag in story.final_picture().tags]
    assert names == [f"c{j}: class {23 - j}" for j in range(12)]
