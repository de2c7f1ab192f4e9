"""EM with fixed parameters, and with standard deviations, against the textbook's formulas."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sweeps import sweep

from kmtrace import InputError, trace_gmm
from kmtrace.methods.em.algorithm import expectation_maximization
from kmtrace.methods.gmm.rules import Rules
from kmtrace.methods.gmm.steps import GmmTrace

PARAMETERS = ("weights", "means", "variances")
FIXED = [names for size in range(3) for names in combinations(PARAMETERS, size)]
every_choice = pytest.mark.parametrize("fixed", FIXED, ids=lambda names: "+".join(names) or "free")
every_kind = pytest.mark.parametrize("kind", ["full", "diag", "spherical"])


def of_kind(matrix, kind):
    spherical = np.eye(len(matrix)) * matrix.diagonal().mean()
    return {"full": matrix, "diag": np.diag(matrix.diagonal()), "spherical": spherical}[kind]


def reference_em(points, weights, means, variances, kind, fixed):
    """For each round: the parameters, and the responsibilities and log-likelihood under them."""
    while True:
        parts = zip(weights, means, variances, strict=True)
        joint = np.array([w * multivariate_normal(m, v).pdf(points) for w, m, v in parts])
        shares = joint / joint.sum(axis=0)
        yield weights, means, variances, shares.T, np.log(joint.sum(axis=0)).sum()
        if "weights" not in fixed:
            weights = shares.mean(axis=1)
        if "means" not in fixed:
            means = [r @ points / r.sum() for r in shares]
        if "variances" not in fixed:
            variances = [
                of_kind((r * (points - m).T) @ (points - m) / r.sum(), kind)
                for r, m in zip(shares, means, strict=True)
            ]


def problem(seed, kind):
    """Points in one or two dimensions, and parameters to start from."""
    draw, d, k = np.random.default_rng(seed), 1 + seed % 2, 2 + seed % 3 // 2
    points = np.round(draw.normal(size=(30, d)) + 2 * draw.integers(0, k, (30, 1)), 2)
    factors = draw.integers(-1, 2, (k, d, d))
    return points, {
        "weights": draw.permutation([[0.3, 0.7], [0.2, 0.3, 0.5]][k - 2]),
        "means": points[:k] + 0.5,
        "variances": np.array([of_kind(f @ f.T + 2 * np.eye(d), kind) for f in factors]),
    }


def rounds(trace):
    steps = [step for step in trace if step.kind == "e"]
    return [(*s.mixture.parameters, s.responsibilities, s.log_likelihood) for s in steps]


def assert_close(found, expected):
    """`expected` may go on for ever."""
    for one, other in zip(found, expected, strict=False):
        for value, wanted in zip(one, other, strict=True):
            np.testing.assert_allclose(value, wanted, rtol=1e-8, atol=1e-11)


@every_kind
@every_choice
def test_every_round_equals_the_reference(fixed, kind):
    for seed in range(sweep(6)):
        points, start = problem(seed, kind)
        trace = trace_gmm(points, **start, covariance=kind, fixed=fixed, max_iter=4)
        assert trace.end.iteration == 4 or trace.end.stopped == "converged", seed
        assert_close(rounds(trace), reference_em(points, **start, kind=kind, fixed=fixed))


@every_kind
@every_choice
def test_the_likelihood_never_falls_and_nothing_fixed_moves(fixed, kind):
    for seed in range(sweep(4)):
        points, start = problem(seed, kind)
        found = rounds(trace_gmm(points, **start, covariance=kind, fixed=fixed, max_iter=30))
        assert all(new[-1] > old[-1] - 1e-9 for old, new in pairwise(found)), seed
        for i in map(PARAMETERS.index, fixed):
            assert all(np.array_equal(later[i], found[0][i]) for later in found), seed


@every_kind
@every_choice
def test_the_plain_rules_give_the_same_rounds(fixed, kind):
    for seed in range(sweep(4)):
        points, start = problem(seed, kind)
        trace = trace_gmm(points, **start, covariance=kind, fixed=fixed, max_iter=4)
        rules = Rules(trace.start.points.values, trace.start.settings)
        plain = GmmTrace.record(expectation_maximization(trace.start, rules))
        assert [step.kind for step in plain] == [step.kind for step in trace]
        assert_close(rounds(plain), rounds(trace))


@pytest.mark.parametrize("fixed", [(), ("variances",)])
@pytest.mark.parametrize(
    ("d", "kind", "sd", "diagonals"),
    [
        (1, "full", 1.5, [[2.25], [2.25]]),
        (1, "full", [1.1, 2], [[1.21], [4]]),
        (1, "diag", [1.1, 2], [[1.21], [4]]),
        (1, "spherical", [1.1, 2], [[1.21], [4]]),
        (2, "spherical", [1.1, 2], [[1.21, 1.21], [4, 4]]),
        (2, "diag", [[1.1, 2], [3, 1]], [[1.21, 4], [9, 1]]),
        (2, "full", [[1.1, 2], [3, 1]], [[1.21, 4], [9, 1]]),
    ],
)
def test_standard_deviations_are_squared_as_typed(d, kind, sd, diagonals, fixed):
    points, start = problem(d - 1, kind)
    del start["variances"]
    trace = trace_gmm(points, **start, sd=sd, covariance=kind, fixed=fixed, max_iter=3)
    variances = [np.diag(row) for row in diagonals]
    assert_close(
        rounds(trace), reference_em(points, **start, variances=variances, kind=kind, fixed=fixed)
    )
    assert np.array_equal(trace.start.mixture.covariances, variances)


def test_a_variance_is_taken_about_the_fixed_mean():
    result = trace_gmm([1, 2, 6], means=[0], variances=[1], fixed="means", max_iter=1).result
    assert result["covariances"] == [[[pytest.approx(41 / 3)]]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"means": [1, 8], "fixed": PARAMETERS}, "everything fixed"),
        ({"means": [1, 8], "fixed": ["spreads"]}, "spreads"),
        ({"k": 2, "fixed": "means"}, "start gives"),
        ({"responsibilities": [[1, 0], [1, 0], [0, 1], [0, 1]], "fixed": "weights"}, "start gives"),
        ({"means": [1, 8], "fixed": "variances", "variance_floor": 1}, "no floor"),
        ({"means": [1, 8], "sd": [1, 1], "variances": [1, 1]}, "not both"),
        ({"means": [1, 8], "sd": [1, -1]}, "standard deviation"),
        ({"means": [1, 8], "sd": [1, 0]}, "standard deviation"),
        ({"means": [1, 8], "sd": [1, 2, 3]}, "standard deviation"),
        ({"k": 2, "sd": [1, 1]}, "how to start"),
    ],
)
def test_what_has_no_meaning_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        trace_gmm([1, 2, 8, 9], **arguments)
