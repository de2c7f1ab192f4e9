"""The options of EM for Gaussians, and how a question sheet states each."""

from collections.abc import Iterator

import numpy as np

from kmtrace.explain import numbers
from kmtrace.explain.document import Block
from kmtrace.explain.formulas import letter
from kmtrace.framework.options import Amount, Choice, Option, Role, Several, Whole
from kmtrace.framework.statements import given_rows, given_table, seed_option
from kmtrace.framework.task import SecondTable, Task
from kmtrace.methods.em.options import MAX_ITER, TOL
from kmtrace.methods.gmm.api import trace_gmm
from kmtrace.methods.gmm.mixture import COVARIANCES, covariance_title
from kmtrace.methods.gmm.rules import PARAMETERS
from kmtrace.words import count, listing


def _state_start(task: Task) -> Iterator[str | Block]:
    """Yield the sentences, formulas and tables with which a question sheet gives EM's start."""
    weights, means, variances = task["weights"], task["means"], task["variances"]
    if weights is not None:
        yield from given_rows(task, lambda j: letter("w", j), weights.reshape(-1, 1))
    if means is not None:
        yield from given_rows(task, lambda j: letter("μ", j), means)
    if variances is not None and variances.shape[1] > 1:
        yield given_table(
            "Covariances", [""] * variances.shape[1], [""] * len(variances), variances
        )
    elif variances is not None:
        yield from given_rows(task, lambda j: letter("σ", j) ** 2, variances)
    if task["sd"] is not None:
        yield from _deviations(task)
    shares = task["responsibilities"]
    if shares is None and means is None and task["k"]:
        yield f"Start from the {count(task['k'], 'cluster')} of k-means++ with seed {task['seed']}."
        arguments = task.method.arguments(task)
        arguments["max_iter"] = 1
        shares = trace_gmm(**arguments).start.responsibilities
    if shares is not None:
        components = [task.notation.cluster(j) for j in range(shares.shape[1])]
        yield given_table("Responsibilities", components, task.names, shares)
    if means is not None and weights is None:
        yield "The weights start equal."
    if means is not None and variances is None and task["sd"] is None:
        yield "Each component starts with the variance of all the points, dividing by n."


def _deviations(task: Task) -> Iterator[Block]:
    """Return a formula for each component's starting standard deviation."""
    table, k = task["sd"], len(task["means"])
    rows = table if len(table) == k else np.broadcast_to(table.reshape(-1, 1), (k, 1))
    return given_rows(task, lambda j: letter("σ", j), rows)


def _state_model(task: Task) -> Iterator[str]:
    """Yield a question sheet's sentences on the covariances' form, and on what is held fixed."""
    if task.data.width > 1:
        yield f"The covariances are {covariance_title(task['covariance'])}."
    if task["fixed"]:
        yield f"Hold the {listing(task['fixed'])} fixed."


def _state_floor(task: Task) -> Iterator[str]:
    """Yield a question sheet's sentence on the smallest variance allowed, if one is set."""
    if task["variance_floor"]:
        yield f"No variance may fall below {numbers.given(task['variance_floor'])}."


OPTIONS = (
    Option(
        "responsibilities",
        SecondTable(),
        "Start from these, a row for each point. M comes first.",
        states=_state_start,
        role=Role.START,
    ),
    Option(
        "means",
        SecondTable(is_centres=True),
        "Start from these means, one a row. E comes first.",
        states=_state_start,
        role=Role.START,
    ),
    Option(
        "weights",
        SecondTable(),
        "With --means (default equal).",
        states=_state_start,
        role=Role.WITH_START,
    ),
    Option(
        "variances",
        SecondTable(),
        "With --means: a number or a matrix for each component, not standard deviations (default "
        "the data's own).",
        states=_state_start,
        role=Role.WITH_START,
    ),
    Option(
        "sd",
        SecondTable(),
        "In place of --variances: a standard deviation for each component, or a row of them.",
        states=_state_start,
        role=Role.WITH_START,
    ),
    Option(
        "k",
        Whole(1),
        "Start from the K clusters of k-means.",
        states=_state_start,
        role=Role.START,
        metavar="K",
        suggested=3,
    ),
    seed_option(_state_start),
    Option(
        "covariance",
        Choice(COVARIANCES),
        "The form of each covariance.",
        COVARIANCES[0],
        _state_model,
    ),
    Option(
        "fixed",
        Several(PARAMETERS),
        "Hold any of weights, means and variances as they start.",
        states=_state_model,
    ),
    MAX_ITER,
    TOL,
    Option(
        "variance_floor", Amount(), "Keep every variance at least this large.", states=_state_floor
    ),
)
