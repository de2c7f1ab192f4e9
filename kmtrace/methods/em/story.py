"""What to say about the iterations of EM, whatever is mixed."""

from collections.abc import Sequence
from typing import Any

from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Paragraph, Table, cells
from kmtrace.explain.pictures import Plot, course_of
from kmtrace.words import count

PLACES = 6
MOST_ROWS = 30


def stop_rule(tol: float, max_iter: int) -> str:
    gain = f"the log-likelihood gains less than {numbers.given(tol)}"
    return f"It stops when {gain}, or after {count(max_iter, 'M step')}."


def stop_test(e_step: Any, tol: float) -> list[Block]:
    if e_step.gain is None:
        return []
    verdict = "is below" if e_step.stopped == "converged" else "is not below"
    return [Paragraph(f"Stop test: the gain {verdict} {numbers.given(tol)}.")]


def likelihood_in_words(e_step: Any) -> str:
    """'-12.5, a gain of 0.3'."""
    gain = "" if e_step.gain is None else f", a gain of {numbers.decimal(e_step.gain)}"
    return numbers.decimal(e_step.log_likelihood, PLACES) + gain


def ending(e_step: Any) -> str:
    is_converged = e_step.stopped == "converged"
    why = "the gain fell below the tolerance" if is_converged else "that is the limit"
    return f"Stopped after {count(e_step.iteration, 'M step')}: {why}."


def likelihood_course(steps: Sequence[Any], index: int) -> Plot | None:
    values = {i: step.log_likelihood for i, step in enumerate(steps) if step.kind == "e"}
    return course_of("log-likelihood", values, index)


def iteration_table(steps: Sequence[Any]) -> list[Block]:
    rows = [
        cells(
            str(step.iteration),
            f"{index - 1}-{index}" if step.iteration else str(index),
            numbers.decimal(step.log_likelihood, PLACES),
            "" if step.gain is None else numbers.decimal(step.gain),
        )
        for index, step in enumerate(steps)
        if step.kind == "e"
    ]
    if len(rows) > MOST_ROWS:
        rows[15:-5] = [cells("…", "", "", "")]
    return [Table("", cells("iteration", "steps", "log-likelihood", "gain"), rows)] if rows else []
