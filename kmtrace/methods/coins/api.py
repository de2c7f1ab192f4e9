"""`trace_coins`, which checks a caller's arguments and runs EM for coins."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.checks import not_negative, some_of, whole_number
from kmtrace.engine.points import Points, as_points
from kmtrace.engine.trace import Snapshot
from kmtrace.errors import InputError
from kmtrace.methods.coins.rules import PARAMETERS, Coins, Settings
from kmtrace.methods.coins.steps import CoinsTrace, Start
from kmtrace.methods.em.algorithm import DEFAULT_MAX_ITER, DEFAULT_TOL, expectation_maximization
from kmtrace.methods.em.shares import given_shares, given_weights
from kmtrace.words import count, ordinal

MOST_TOSSES = 10**9


def trace_coins(
    points: ArrayLike,
    biases: ArrayLike | None = None,
    *,
    tosses: int = 1,
    weights: ArrayLike | None = None,
    responsibilities: ArrayLike | None = None,
    fixed: Iterable[str] | str = (),
    max_iter: int = DEFAULT_MAX_ITER,
    tol: float = DEFAULT_TOL,
    names: Iterable[object] | None = None,
    column_names: Iterable[object] | None = None,
    on_step: Callable[[Snapshot], object] | None = None,
) -> CoinsTrace:
    """Fit a mixture of coins by EM, and keep every step.

    Each row holds the heads in `tosses` tosses of one coin; several columns are independent. Start
    from `biases`, with `weights` if they are not equal, or from `responsibilities` (n × k). `fixed`
    may hold the weights or the biases as they start.

    >>> trace_coins([0, 3, 4], [0, 0.5], tosses=4, fixed="weights", max_iter=1).result["biases"][0]
    [0.0]
    """
    data = as_points(points, names, column_names)
    settings = Settings(
        whole_number(tosses, "The number of tosses", least=1),
        not_negative(tol, "tol"),
        whole_number(max_iter, "max_iter", least=1 if biases is None else 0),
        some_of(fixed, PARAMETERS, "What is fixed"),
    )
    _check_heads(data, settings.tosses)
    if settings.fixed == PARAMETERS:
        raise InputError("With everything fixed, there is nothing to fit. Use --max-iter 0.")
    if biases is not None and responsibilities is None:
        start = _from_biases(data, settings, biases, weights)
    elif biases is not None or responsibilities is None:
        raise InputError("Start from biases or from responsibilities, and not from both.")
    elif settings.fixed or weights is not None:
        raise InputError("Weights, and anything that is fixed, go with a start from --biases.")
    else:
        shares, _ = given_shares(data, responsibilities)
        start = Start(0, None, data, shares, settings)
        if not shares.any(axis=1).all():
            empty = ordinal(int(shares.any(axis=1).argmin()) + 1)
            raise InputError(f"The {empty} coin has no share of any row, so it can have no bias.")
    return CoinsTrace.record(expectation_maximization(start, start.rules), on_step)


def _check_heads(data: Points, tosses: int) -> None:
    """Check that every number of heads is a whole number from 0 to `tosses`."""
    heads = data.values
    if tosses > MOST_TOSSES:
        raise InputError(f"A row may have up to {MOST_TOSSES:,} tosses.")
    if (invalid := np.argwhere((heads < 0) | (heads % 1 != 0) | (heads > tosses))).size:
        row, value = invalid[0, 0] + 1, heads[tuple(invalid[0])]
        cure = " Say how many there were with --tosses." if value > tosses else ""
        among = count(tosses, "toss")
        raise InputError(
            f"Row {row} holds {value:g}, which is no number of heads in {among}.{cure}"
        )


def _from_biases(
    data: Points, settings: Settings, biases: ArrayLike, weights: ArrayLike | None
) -> Start:
    """Validate the starting biases and weights, and return the run's first snapshot."""
    table = data.centres(biases, "biases")
    if (invalid := table[(table < 0) | (table > 1)]).size:
        raise InputError(
            f"A bias is a chance of heads, from 0 to 1, so it cannot be {invalid[0]:g}."
        )
    coins = Coins(given_weights(weights, len(table), "coin")[0], table)
    start = Start(0, coins, data, None, settings)
    if (impossible := np.flatnonzero(start.rules.logs(coins).max(axis=0) == -np.inf)).size:
        raise InputError(
            f"None of the {count(len(table), 'coin')} could have given row {impossible[0] + 1}: "
            "with a bias of 0 there are no heads, and with 1 no tails. Start a bias between them."
        )
    return start
