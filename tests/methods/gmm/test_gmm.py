"""EM against known answers and scikit-learn."""

import json
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.mixture import GaussianMixture
from sweeps import sweep

from kmtrace import InputError, trace_gmm

HW4 = [1, 10, 20], [[1, 0], [0.4, 0.6], [0, 1]]
KINDS = ["full", "diag", "spherical"]


def test_the_one_round_of_cs165b():
    trace = trace_gmm(*HW4, max_iter=1)
    result = trace.result
    assert [step.kind for step in trace] == ["start", "m", "e"]
    assert_allclose(result["weights"], [7 / 15, 8 / 15], rtol=1e-15)
    assert_allclose(result["means"], [[25 / 7], [65 / 4]], rtol=1e-15)
    assert_allclose(result["covariances"], [[[810 / 49]], [[375 / 16]]], rtol=1e-15)
    new = [[0.991857, 0.008143], [0.407180, 0.592820], [0.000400, 0.999600]]
    assert_allclose(result["responsibilities"], new, atol=5e-7)
    assert result["log_likelihood"] == pytest.approx(-10.135009, abs=5e-7)


def test_carried_on_it_crosses_a_plateau_and_collapses():
    end = trace_gmm(*HW4).end
    assert (end.kind, end.component, end.members) == ("collapse", 0, (0,))
    assert 20 < end.iteration < 30


def test_mathematics_for_machine_learning():
    points = [-3, -2.5, -1, 0, 2, 4, 5]
    trace = trace_gmm(points, weights=[1 / 3] * 3, means=[-4, 0, 8], variances=[1, 0.2, 3])
    assert [step.kind for step in trace[:4]] == ["start", "e", "m", "e"]
    first, fifth = trace[2].mixture, trace[10].mixture
    assert_allclose([trace[1].log_likelihood, trace[3].log_likelihood], [-28.3, -14.4], atol=0.05)
    assert_allclose(first.means.ravel(), [-2.7, -0.4, 3.7], atol=0.05)
    assert_allclose(first.covariances.ravel(), [0.14, 0.44, 1.53], atol=0.005)
    assert_allclose(first.weights, [0.29, 0.29, 0.42], atol=0.005)
    assert_allclose(fifth.means.ravel(), [-2.75, -0.5, 3.64], atol=0.005)
    assert_allclose(fifth.covariances.ravel(), [0.06, 0.25, 1.63], atol=0.005)


def test_a_collapse_keeps_what_could_be_computed():
    trace = trace_gmm([0, 2, 10], [[1, 0], [1, 0], [0, 1]])
    assert (trace.end.component, trace.end.members) == (1, (2,))
    assert trace.result == {
        "weights": [2 / 3, 1 / 3],
        "means": [[1], [10]],
        "covariances": [[[1]], [[0]]],
        "responsibilities": None,
        "log_likelihood": None,
        "iterations": 1,
        "stopped": "collapsed",
    }


@pytest.mark.parametrize(
    "points",
    [[0.1, 0.1, 0.1, 5, 7, 9], [[0.1, 0.3], [0.2, 0.6], [0.7, 2.1], [5, 0], [7, 1], [9, 9]]],
    ids=["equal points", "points on a line"],
)
def test_rounding_does_not_hide_a_collapse(points):
    end = trace_gmm(points, [[1, 0]] * 3 + [[0, 1]] * 3).end
    assert (end.kind, end.iteration, end.members) == ("collapse", 1, (0, 1, 2))


def test_an_empty_component_has_no_mean():
    result = trace_gmm([0, 1, 2], means=[1, 1e6], variances=1).result
    assert (result["stopped"], result["weights"]) == ("emptied", [1, 0])
    assert result["means"][1] is result["covariances"][1] is None


def test_a_floor_raises_only_what_is_below_it():
    result = trace_gmm([0, 2, 100], [[1, 0], [1, 0], [0, 1]], variance_floor=0.25).result
    assert (result["stopped"], result["covariances"]) == ("converged", [[[1]], [[0.25]]])


def test_densities_that_underflow():
    result = trace_gmm([0, 2, 100], means=[0, 2], variances=[1, 1], max_iter=0).result
    assert_allclose(result["responsibilities"][2], [1.022569e-86, 1], rtol=5e-7)
    assert result["log_likelihood"] == pytest.approx(-4806.582, abs=5e-4)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(6))
def test_it_agrees_with_scikit_learn_from_the_same_start(kind, seed):
    draw = np.random.default_rng(seed)
    d, k = draw.integers(1, 5), draw.integers(1, 4)
    points = draw.normal(size=(200, d)) + 2 * draw.normal(size=(k, d))[draw.integers(k, size=200)]
    weights = draw.dirichlet([5] * k)
    ones = {"full": [np.eye(d)] * k, "diag": np.ones((k, d)), "spherical": np.ones(k)}[kind]
    theirs = GaussianMixture(
        k,
        covariance_type=kind,
        reg_covar=0,
        tol=0,
        max_iter=8,
        init_params="random",
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):
        theirs.set_params(weights_init=weights, means_init=points[:k], precisions_init=ones).fit(
            points
        )
    ours = trace_gmm(
        points, weights=weights, means=points[:k], variances=1, covariance=kind, tol=0, max_iter=8
    ).result
    covariances = [c if kind == "full" else c * np.eye(d) for c in theirs.covariances_]
    assert_allclose(ours["weights"], theirs.weights_, rtol=1e-9)
    assert_allclose(ours["means"], theirs.means_, rtol=1e-9)
    assert_allclose(ours["covariances"], covariances, rtol=1e-9)
    assert_allclose(ours["responsibilities"], theirs.predict_proba(points), atol=1e-9)
    assert ours["log_likelihood"] == pytest.approx(theirs.score(points) * 200, rel=1e-12)


@pytest.mark.parametrize("floor", [None, 0.05])
@pytest.mark.parametrize("kind", KINDS)
def test_the_likelihood_never_falls_and_nothing_is_nan(kind, floor):
    endings = set()
    for seed in range(sweep(60, short=15)):
        draw = np.random.default_rng(seed)
        n, k = draw.integers(3, 15), draw.integers(1, 4)
        points = draw.integers(0, 9, size=(n, draw.integers(1, 4))) / 10
        shares = draw.dirichlet([0.5] * k, size=n)
        trace = trace_gmm(points, shares, covariance=kind, variance_floor=floor, max_iter=40)
        assert all(step.gain > -1e-9 for step in trace[3:] if step.kind == "e"), seed
        json.dumps(trace.to_dict(), allow_nan=False)
        endings.add(trace.result["stopped"])
    assert ("collapsed" in endings) == (floor is None)


def test_rounded_weights_are_scaled_to_one():
    start = trace_gmm([0, 1, 5], weights=[0.33] * 3, means=[0, 1, 5], max_iter=0).start
    assert (start.rescaled, start.mixture.weights.tolist()) == (True, [1 / 3] * 3)


@pytest.mark.parametrize(
    "variances",
    [[2, 3], [[2, 2], [3, 3]], [[2, 0], [0, 2], [3, 0], [0, 3]], [2 * np.eye(2), 3 * np.eye(2)]],
)
def test_the_forms_of_variances(variances):
    points = [[0, 0], [1, 5]]
    mixture = trace_gmm(points, means=points, variances=variances, max_iter=0).start.mixture
    assert mixture.covariances.tolist() == [[[2, 0], [0, 2]], [[3, 0], [0, 3]]]


PLANE = {"points": [[0, 0], [1, 5], [2, 1]], "means": [[0, 0]]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Say how to start"),
        ({"responsibilities": [[1, 0], [0.5, 0.6]]}, "Row 2 of the responsibilities sums to 1.1"),
        ({"responsibilities": [[1, 0], [0.33, 0.65]]}, "sums to 0.98"),
        ({"responsibilities": [[1, 1, 0], [1, 0, 0]]}, "Row 1 .* sums to 2"),
        ({"responsibilities": [[0, 0], [1, 0]]}, "Row 1 .* sums to 0"),
        ({"responsibilities": [[1.5, -0.5], [1, 0]]}, "-0.5, which is negative"),
        ({"responsibilities": [[1, 0]]}, "1 row for 2 points"),
        ({"responsibilities": [[1], [1]], "means": [1]}, "not from both"),
        ({"means": [1, 2], "weights": [0.5, 0.4]}, "weights sums to 0.9"),
        ({"means": [1, 2], "weights": [1]}, "1 weight for 2 means"),
        ({"means": [1, 2], "variances": [1, 0]}, "2nd component is 0"),
        ({"means": [1, 2], "variances": [1, 1, 1]}, "3 variances for 2 components"),
        ({"means": [1e9], "variances": 1e-295}, "larger variances"),
        ({"means": [1, 2], "k": 3}, "k is 3"),
        ({"k": 3}, "2 distinct points"),
        ({"k": 1, "covariance": "tied"}, "full, diag or spherical"),
        ({"k": 1, "max_iter": 0}, "1 or more"),
        ({**PLANE, "variances": [[1, 2], [2, 1]]}, "not positive definite"),
        ({**PLANE, "variances": [[2, 1], [0, 2]]}, "not symmetric"),
        ({**PLANE, "variances": [[2, 1], [1, 2]], "covariance": "diag"}, "not diag"),
        ({**PLANE, "means": [[0, 0], [1, 1]], "variances": [[2, 1], [1, 2]]}, "shared matrix"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        trace_gmm(**{"points": [1, 2], **arguments})
