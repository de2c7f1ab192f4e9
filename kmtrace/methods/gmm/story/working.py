"""The formulas of the E and M steps, in letters and in numbers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import exp, floor, log
from typing import Any

import numpy as np

from kmtrace.engine.frozen import Ints
from kmtrace.explain import numbers
from kmtrace.explain.document import (
    Block,
    Cell,
    Formula,
    Highlight,
    Lazy,
    Paragraph,
    Row,
    Table,
    cells,
    lazy_row,
)
from kmtrace.explain.formulas import (
    COMMA,
    GIVEN,
    Binding,
    Term,
    UserText,
    Written,
    added,
    bars,
    beside,
    brackets,
    call,
    equation,
    function,
    letter,
    line,
    numeral,
    words,
)
from kmtrace.methods.em.story import PLACES
from kmtrace.methods.gmm.fast import log_weighted_densities
from kmtrace.methods.gmm.rules import PARAMETERS
from kmtrace.methods.gmm.steps import EStep
from kmtrace.methods.gmm.story.board import TIED, GmmBoard

MOST_TERMS = 10

Weighted = Callable[[Callable[[Term], Term]], Term]  # ∑ᵢ rᵢⱼ f(xᵢ), for a given f


# The letters of the general formulas: i is a point, and j a component.
X, R, MEAN = letter("x", "i"), letter("r", "ij"), letter("μ", "j")
WEIGHT, TOTAL = letter("w", "j"), letter("N", "j")
OVER_POINTS, OVER_COMPONENTS = letter("∑", "i"), letter("∑", "j")

DENSITY_ON_A_LINE = Written(
    "N(x | μ, σ²) = exp(−(x − μ)² / (2σ²)) / √(2πσ²)",
    latex=r"N(x \mid \mu, \sigma^2) = \frac{1}{\sqrt{2\pi\sigma^2}}"
    r"\exp\left(-\frac{(x-\mu)^2}{2\sigma^2}\right)",
)
DENSITY = Written(
    "N(x | μ, Σ) = exp(−(x − μ)ᵀ Σ⁻¹ (x − μ) / 2) / √det(2πΣ)",
    latex=r"N(x \mid \mu, \Sigma) = \frac{1}{\sqrt{\det(2\pi\Sigma)}}"
    r"\exp\left(-\frac{1}{2}(x-\mu)^T\Sigma^{-1}(x-\mu)\right)",
)


def model(board: GmmBoard) -> list[Block]:
    """Return the formulas that define the model: the log-likelihood and the Gaussian density."""
    objective = beside(
        OVER_POINTS, function("ln"), OVER_COMPONENTS, _weighted_density(board, X, "j")
    )
    return [
        Paragraph(
            "EM increases the log-likelihood ℓ. Here w is a component's weight, and N its density:"
        ),
        Formula(equation(letter("ℓ"), objective)),
        Formula(DENSITY_ON_A_LINE if board.on_a_line else DENSITY),
    ]


def _density(point: Term, mean: Term, spread: Term) -> Term:
    """Return the formula N(point | mean, spread)."""
    return call("N", line(point, GIVEN, mean), spread)


def _weighted_density(board: GmmBoard, point: Term, j: int | str) -> Term:
    """Return the formula wⱼ N(point | μⱼ, Σⱼ), for component j's weighted density."""
    return beside(letter("w", j), _density(point, letter("μ", j), board.spread(j)))


def _sum(board: GmmBoard, term: Callable[[int], Term], rows: list[int] | None = None) -> Term:
    """Return the formula that adds a term for each point, or for `rows`. A long one is elided."""
    picked = list(range(len(board.points))) if rows is None else rows
    return added(Lazy(len(picked), lambda i: term(picked[i])), MOST_TERMS)


def _spread(board: GmmBoard, mean: Term, weighted: Weighted, total: Term, d: Term) -> Term:
    """Return the M step's formula for a variance or a covariance.

    `total` is the sum of the responsibilities, and `d` is that times the number of dimensions.
    """
    kind = board.trace.start.settings.covariance
    if board.on_a_line or kind == "diag":
        variances = weighted(lambda x: (x - mean) ** 2) / total
        return variances if board.on_a_line else call("diag", variances)
    if kind == "full":
        return weighted(lambda x: beside(brackets(x - mean), (x - mean) ** "T", gap="")) / total
    return letter("I") * weighted(lambda x: bars(x - mean) ** 2) / d


def m_formulas(board: GmmBoard) -> list[Block]:
    """Return the M step in general: the function Q that it maximises, and the update formulas."""
    assert board.shares is not None
    shares, k = board.shares, len(board.components)

    def term(cell: int) -> Term:
        row, j = divmod(cell, k)
        density = _weighted_density(board, board.position(row), board.id(j))
        return board.share(shares[row, j]) * call("ln", density)

    def weighted(term: Callable[[Term], Term]) -> Term:
        return beside(OVER_POINTS, R, term(X))

    objective = beside(
        OVER_POINTS, OVER_COMPONENTS, R, call("ln", _weighted_density(board, X, "j"))
    )
    spread = _spread(board, MEAN, weighted, TOTAL, beside(letter("d"), TOTAL))
    maxima = (
        equation(WEIGHT, TOTAL / letter("n")),
        equation(MEAN, weighted(lambda x: x) / TOTAL),
        equation(board.spread("j"), spread),
    )
    fixed = board.trace.start.settings.fixed
    return [
        Paragraph("We keep r fixed and maximise Q, with weights w that add up to 1:"),
        Formula(equation(letter("Q"), objective)),
        Formula(equation(letter("Q"), _sum(board, term, np.flatnonzero(shares.ravel()).tolist()))),
        Paragraph("Q is largest when:"),
        Formula(equation(TOTAL, beside(OVER_POINTS, R))),
        *(
            Formula(term)
            for name, term in zip(PARAMETERS, maxima, strict=True)
            if name not in fixed
        ),
    ]


def m_working(board: GmmBoard, j: int) -> list[Block]:
    """Return the M step's calculation of component j's parameters, with the numbers put in."""
    assert board.shares is not None and board.step.mixture is not None
    shares, mixture, i = board.shares[:, j], board.step.mixture, board.id(j)
    weights, means, covariances = board.parameters
    total, settings = board.term(shares.sum()), board.trace.start.settings
    sign = "=" if all(map(numbers.is_short, [shares.sum(), *means[j]])) else "≈"

    def weighted(term: Callable[[Term], Term]) -> Term:
        """Return the formula that sums `term` over the points, weighted by responsibility."""
        return brackets(
            _sum(board, lambda row: board.share(shares[row]) * term(board.position(row).held()))
        )

    def fitted(name: str, symbol: Term, working: Term, value: Any) -> Term:
        """Return one parameter's line: its calculation, or a note that it is held fixed."""
        if name in settings.fixed:
            return line(symbol, *board.equals(value), COMMA, words("held fixed"))
        return line(symbol, sign, working, *board.equals(value))

    summed = _sum(board, lambda row: board.share(shares[row]))
    lines = [
        line(letter("N", i), sign, summed, *board.equals(shares.sum())),
        fitted("weights", letter("w", i), total / len(shares), weights[j]),
    ]
    if j not in mixture.empty:
        is_spelt_out = board.on_a_line or settings.covariance == "diag"
        mean = board.term(means[j]) if is_spelt_out else letter("μ", i)
        spread = _spread(board, mean, weighted, total, numeral(str(len(means[j]))) * total)
        if j in mixture.floored:
            spread = call("max", spread, numbers.as_typed(settings.floor))
        lines += [
            fitted("means", letter("μ", i), weighted(lambda x: x) / total, means[j]),
            fitted("variances", board.spread(i), spread, covariances[j]),
        ]
        if board.on_a_line:
            lines.append(line(letter("σ", i), *board.deviation(covariances[j][0, 0])))
    return [Paragraph(f"Component {board.name(j)}:"), *(Formula(each, j) for each in lines)]


def e_formula(board: GmmBoard) -> Formula:
    """Return the E step's general formula for a responsibility."""
    total = replace(
        beside(letter("∑", "k"), _weighted_density(board, X, "k")), binding=Binding.ATOM
    )
    return Formula(equation(R, _weighted_density(board, X, "j") / total))


def e_working(board: GmmBoard, row: int) -> list[Formula]:
    """Return the E step's calculation of one point's responsibilities, with the numbers put in."""
    assert isinstance(board.step, EStep) and board.shares is not None
    weights, means, covariances = board.parameters
    logs = log_weighted_densities(board.points.values[[row]].T, board.step.mixture)[:, 0]
    total, name = _from_log(np.logaddexp.reduce(logs)), UserText(board.names[row])
    lines = [Formula(line(call("p", name), "≈", added(list(map(_from_log, logs))), "≈", total))]
    for j in board.components:
        density = _density(board.position(row), board.term(means[j]), board.term(covariances[j]))
        sides = (
            call("r", name, letter("c", board.id(j))),
            board.term(weights[j]) * density / call("p", name),
            _from_log(logs[j]) / total,
            _from_log(logs[j] - np.logaddexp.reduce(logs)),
        )
        lines.append(Formula(equation(*sides, relation="≈"), j))
    return lines


def density_table(board: GmmBoard) -> Table:
    """Return the table of each component's weighted density at each point, and their total p."""
    assert isinstance(board.step, EStep)
    logs = log_weighted_densities(board.points.values.T, board.step.mixture).T
    rows = [
        cells(name, *map(_from_log, row), _from_log(np.logaddexp.reduce(row)))
        for name, row in zip(board.names, logs, strict=True)
    ]
    components = (Cell(board.name(j), cluster=j) for j in board.components)
    return Table("Weight × density", (Cell("point"), *components, Cell("total p")), rows)


def likelihood_working(board: GmmBoard) -> Formula:
    """Return the calculation of an E step's log-likelihood, with a term for each point."""
    assert isinstance(board.step, EStep)
    mixture, likelihood = board.step.mixture, board.step.log_likelihood

    def term(row: int) -> Term:
        logs = log_weighted_densities(board.points.values[[row]].T, mixture)
        return beside(function("ln"), _from_log(np.logaddexp.reduce(logs[:, 0])))

    return Formula(line(letter("ℓ"), "≈", _sum(board, term), *board.equals(likelihood)))


def _from_log(logarithm: float) -> Term:
    """Format the number that has this natural logarithm, even if no double can hold it."""
    if abs(logarithm) < 700:
        return numeral(numbers.decimal(exp(logarithm), PLACES))
    if abs(logarithm) > 1e8:
        return call("exp", numeral(f"{logarithm:.6g}")) if np.isfinite(logarithm) else numeral("0")
    power = floor(logarithm / log(10))
    return numeral(f"{numbers.decimal(exp(logarithm - power * log(10)))}e{power}")


def share_table(board: GmmBoard, labels_before: Ints | None = None) -> Table:
    """Return the table of responsibilities, with each point's largest highlighted.

    A point is marked as changed if its likeliest component is not that in `labels_before`.
    """
    shares = board.shares
    assert shares is not None
    is_new = isinstance(board.step, EStep)

    def cell(row: int, j: int) -> Cell:
        largest = np.flatnonzero(shares[row] >= shares[row].max() * (1 - TIED)).tolist()
        mark = Highlight.of(j, board.labels[row], largest)
        if labels_before is not None and j == board.labels[row] != labels_before[row]:
            mark |= Highlight.CHANGED
        working = partial(e_working, board, row) if is_new else None
        term = board.share(shares[row, j])
        return Cell.of(term, mark, j if mark else None, working)

    def row_of(row: int) -> Row:
        return lazy_row(
            cells(board.names[row], board.position(row)), len(board.components), partial(cell, row)
        )

    header = (*cells("point", "at"), *(Cell(board.name(j), cluster=j) for j in board.components))
    return Table("Responsibilities", header, Lazy(len(shares), row_of), "the largest")
