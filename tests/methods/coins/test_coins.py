"""EM for coins against a plain reference in fractions."""

import json
from fractions import Fraction
from math import log, prod

import numpy as np
import pytest

from kmtrace import InputError, trace_coins


def e_step(rows, tosses, weights, biases):
    def chance(row, coin):
        return prod(p**h * (1 - p) ** (tosses - h) for h, p in zip(row, coin, strict=True))

    joint = [
        [w * chance(row, coin) for w, coin in zip(weights, biases, strict=True)] for row in rows
    ]
    return [[x / sum(row) for x in row] for row in joint], sum(log(sum(row)) for row in joint)


def m_step(rows, tosses, shares, biases):
    sizes = [sum(column) for column in zip(*shares, strict=True)]
    heads = np.transpose(shares) @ np.array(rows, dtype=object)
    fitted = [
        list(h / (tosses * n)) if n else old for h, n, old in zip(heads, sizes, biases, strict=True)
    ]
    return [size / len(rows) for size in sizes], fitted


@pytest.mark.parametrize("fixed", ["", "weights", "biases"])
def test_it_agrees_with_the_reference_at_biases_of_0_and_1_too(fixed):
    draw, runs = np.random.default_rng(0), 0
    for _ in range(120):
        n, d, k, tosses = (int(draw.integers(1, most)) for most in (6, 3, 4, 4))
        rows = draw.integers(0, tosses + 1, (n, d)).tolist()
        biases = [[Fraction(int(x), 4) for x in coin] for coin in draw.integers(0, 5, (k, d))]
        weights, arguments = [Fraction(1, k)] * k, {"tosses": tosses, "fixed": fixed, "max_iter": 2}
        arguments |= {"biases": np.array(biases, float), "tol": 0}
        try:
            shares, total = e_step(rows, tosses, weights, biases)
        except ZeroDivisionError:
            with pytest.raises(InputError, match="could have given row"):
                trace_coins(rows, **arguments)
            continue
        for _ in range(2):
            fitted = m_step(rows, tosses, shares, biases)
            weights = weights if fixed == "weights" else fitted[0]
            biases = biases if fixed == "biases" else fitted[1]
            shares, total = e_step(rows, tosses, weights, biases)
        trace, runs = trace_coins(rows, **arguments), runs + 1
        json.dumps(trace.to_dict(), allow_nan=False)
        expected = {"weights": weights, "biases": biases, "responsibilities": shares}
        for key, value in (expected | {"log_likelihood": total}).items():
            assert trace.result[key] == pytest.approx(np.array(value, float), abs=1e-12)
    assert runs > 60


def test_long_rows_do_not_underflow():
    result = trace_coins([2000, 2010, 7000], [0.4, 0.6], tosses=10_000).result
    assert np.ravel(result["biases"]) == pytest.approx([0.2005, 0.7])


def test_a_start_from_responsibilities_begins_with_an_m_step():
    trace = trace_coins([1, 3], responsibilities=[[1, 0], [0.5, 0.5]], tosses=4, max_iter=1)
    assert np.ravel(trace[1].mixture.biases) == pytest.approx([2.5 / 6, 0.75])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"biases": [0.5], "tosses": 1}, "--tosses"),
        ({"biases": [0.5, 1.5]}, "from 0 to 1"),
        ({"biases": [0.2, 0.5], "weights": [1]}, "1 weight for 2 coins"),
        ({"responsibilities": [[1, 0], [1, 0]]}, "coin has no share"),
        ({"responsibilities": [[1, 0], [0, 1]], "fixed": "weights"}, "--biases"),
        ({}, "Start from"),
    ],
)
def test_bad_input_has_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        trace_coins([0, 2], **{"tosses": 2} | arguments)


def test_the_m_step_does_not_say_that_a_fixed_weight_changes(cli):
    start = "--tosses", "5", "--biases", "[0.4 0.7]", "--max-iter", "1"
    words = " ".join(cli("coins", "[1 4]", *start, "--fixed", "weights").stdout.split())
    assert "Its weight is fixed. Its new bias" in words
