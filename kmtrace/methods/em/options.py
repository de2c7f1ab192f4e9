"""The options that say when EM stops, and how a question sheet states them."""

from collections.abc import Iterator

from kmtrace.explain import numbers
from kmtrace.framework.options import Amount, Option, Whole
from kmtrace.framework.task import Task
from kmtrace.methods.em.algorithm import DEFAULT_MAX_ITER, DEFAULT_TOL
from kmtrace.words import count


def _state_stop_rule(task: Task) -> Iterator[str]:
    """Yield the sentence of a question sheet that says when to stop."""
    limit = count(task["max_iter"], "M step")
    is_e_step_asked = task.asks is None or any(x.topic == "responsibilities" for x in task.asks)
    stop = f"Stop at the E step after {limit}" if is_e_step_asked else f"Stop after {limit}"
    if task["tol"] and task["max_iter"]:
        gain = f"the log-likelihood gains less than {numbers.given(task['tol'])}"
        yield f"{stop}, or sooner if {gain}."
    else:
        yield f"{stop}."


MAX_ITER = Option("max_iter", Whole(0), "Stop after N M steps.", DEFAULT_MAX_ITER, _state_stop_rule)
TOL = Option(
    "tol", Amount(), "Stop when the total log-likelihood gains less.", DEFAULT_TOL, _state_stop_rule
)
