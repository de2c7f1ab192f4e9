"""EM: share each point among the components (E), fit each component to its shares (M), repeat.

No round lowers the likelihood. But the likelihood has no ceiling: a component that shrinks onto
one point drives it to infinity. Nothing here prevents that unless the user asks, and the trace
ends by saying what happened.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

from kmtrace.methods.em.steps import EmRules, EmStart, EmStep, MixtureType

DEFAULT_TOL = 1e-6
DEFAULT_MAX_ITER = 1000


def expectation_maximization(
    start: EmStart[MixtureType, Any], rules: EmRules[MixtureType]
) -> Iterator[EmStep[MixtureType]]:
    """Run EM, and yield a snapshot of the start and of every E and M step.

    The `rules` do the arithmetic for Gaussians or for coins, and `start` makes the snapshots.
    """
    mixture, shares, last_log_likelihood = start.mixture, start.given_shares, None
    yield start

    # From responsibilities M comes first. From parameters there is an E step "0" before it.
    for iteration in count(1 if mixture is None else 0):
        if shares is not None:
            mixture = rules.m_step(shares, mixture)
            fitted, *collapse = start.m_step(iteration, mixture, shares)
            yield from (fitted, *collapse)
            if collapse:
                return

        assert mixture is not None
        shares, log_likelihood = rules.e_step(mixture)
        gain = None if last_log_likelihood is None else log_likelihood - last_log_likelihood
        stopped = _reason_to_stop(start.settings.tol, start.settings.max_iter, iteration, gain)
        yield start.e_step(iteration, mixture, log_likelihood, gain, stopped)
        if stopped:
            return
        last_log_likelihood = log_likelihood


def _reason_to_stop(tol: float, max_iter: int, iteration: int, gain: float | None) -> str | None:
    """Return 'converged' or 'max-iter' if the run ends at this E step, and otherwise None."""
    if gain is not None and abs(gain) < tol:
        return "converged"
    return "max-iter" if iteration >= max_iter else None
