"""Choosing k, and reading the clusters."""

import json

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

from kmtrace import find_elbow, trace_kmeans
from kmtrace.methods.kmeans.story.profile import profile_cluster, profile_row
from kmtrace.tables import read_table


def test_numbers_that_numpy_made():
    plain = {"k": 3, "seed": 2, "restarts": 2, "max_iter": 5}
    ours, theirs = (
        find_elbow([1, 4, 9, 20], **{key: kind(x) for key, x in plain.items()}).to_dict()
        for kind in (int, np.int64)
    )
    assert json.dumps(ours) == json.dumps(theirs)


def test_each_trial_can_be_repeated_and_agrees_with_scikit_learn():
    points = np.random.default_rng(0).normal(size=(40, 3))
    for trial in find_elbow(points, [2, 5, 25], init="random", restarts=4).trials:
        runs = [trace_kmeans(points, k=trial.k, init="random", seed=s).end for s in range(4)]
        assert (
            trial.sum_of_squares == runs[trial.seed].distortion == min(r.distortion for r in runs)
        )
        assert trial.silhouette == pytest.approx(silhouette_score(points, runs[trial.seed].labels))


@pytest.mark.parametrize(("k", "dimensions"), [(2, 1), (3, 2), (5, 10), (7, 2)])
def test_planted_clusters_give_a_clear_elbow(k, dimensions):
    points, _ = make_blobs(200, dimensions, centers=k, cluster_std=0.5, random_state=k)
    suggestion = find_elbow(points, restarts=5).suggestion
    assert (suggestion.k, suggestion.is_clear) == (k, True)


@pytest.mark.parametrize("dimensions", [1, 2, 8])
def test_shapeless_data_gives_a_weak_elbow(dimensions):
    points = np.random.default_rng(dimensions).random((150, dimensions))
    assert not find_elbow(points, restarts=3).suggestion.is_clear


def test_copies_of_three_points_are_three_clusters():
    assert find_elbow([0, 5, 9] * 4).suggestion.k == 3


POINTS = [[0, 100], [1, 100], [5, 106], [20, 90], [24, 104]]  # the columns' means are 10 and 100


def test_a_clusters_profile():
    profile = profile_cluster(trace_kmeans(POINTS, start=[0, 3]).end, 1)
    assert profile.members == [3, 4]
    found = [(d.column, d.centre, d.overall, d.difference) for d in profile.differences]
    assert found == [(0, 22, 10, 12), (1, 97, 100, -3)]
    assert profile.differences[0].deviations == pytest.approx(12 / np.std([0, 1, 5, 20, 24]))


def test_a_standardized_profile_keeps_the_users_units():
    end = trace_kmeans(POINTS, labels=[0, 0, 0, 1, 0], standardize=True).end
    assert [(d.column, d.centre) for d in profile_cluster(end, 1).differences] == [(1, 90), (0, 20)]


def test_a_rows_profile():
    profile = profile_row(trace_kmeans(POINTS, start=[0, 3]).end, 0)  # its centre is (2, 102)
    assert (profile.cluster, profile.rank, profile.distance) == (0, 2, 8**0.5)
    assert [near.row for near in profile.neighbours] == [1, 2, 3, 4]
    assert [(near.row, near.distance) for near in profile.least_typical][:2] == [
        (2, 5),
        (0, 8**0.5),
    ]


@pytest.mark.parametrize("seed", [0, 100, 200])
def test_a_lucky_start_at_a_large_k_is_not_an_elbow(seed):
    points = read_table("countries").values
    suggestion = find_elbow(points, 50, init="random", restarts=1, seed=seed).suggestion
    assert suggestion.k < 10
